"""What `align` takes from the files and from a person, and what it refuses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import turtle

from lsa_index import InputError, Ontology, align_ontologies, read_ontology
from lsa_index.core.ontology import Entity
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.mapping_files import read_decisions, read_mapping


@pytest.fixture
def files(write):
    def two(ours, theirs):
        return [
            write(f"{n}.ttl", turtle(body, f"urn:{n}:"))
            for n, body in zip("ab", (ours, theirs), strict=True)
        ]

    return two


def tree(*lines):
    """Each is "Class" or "Class Parent"."""
    return "".join(
        f":{own} a owl:Class {''.join(f'; rdfs:subClassOf :{p}' for p in up)} .\n"
        for own, *up in map(str.split, lines)
    )


def pairs(paths, **options):
    found = align_ontologies(*map(read_ontology, paths), **options)
    return {(m.subject_label, m.object_label): m for m in found}


def test_equal_labels_are_not_crossed(files):
    ours = tree("Unit", "ElectricResistance Unit", "Ohm ElectricResistance")
    theirs = tree(
        "Unit", "ElectricResistance", "ElectricResistivity Unit", "Ohm ElectricResistivity"
    )
    assert ("ElectricResistance", "ElectricResistance") in pairs(files(ours, theirs))


def test_declared_links_count_and_say_so_and_broad_synonyms_do_not(write):
    ours = write(
        "a.obo",
        '[Term]\nid: A:1\nname: heart attack\nxref: B:1\n\n[Term]\nid: A:2\nname: fit\nxref: MSH:D9\n\n[Term]\nid: A:3\nname: renal cyst\nsynonym: "kidney lesion" BROAD []\nxref: PMID:5\n',
    )
    theirs = write(
        "b.obo",
        "[Term]\nid: B:1\nname: infarction\n\n[Term]\nid: B:2\nname: seizure\nxref: MSH:D9\n\n[Term]\nid: B:3\nname: kidney lesion\nxref: PMID:5\n",
    )
    found = pairs([ours, theirs])
    assert {pair: m.reason for pair, m in found.items()} == {
        ("heart attack", "infarction"): "one has the other as an xref",
        ("fit", "seizure"): "both point to MSH:D9",
    }
    assert found["heart attack", "infarction"].subject_match_field == "oboInOwl:hasDbXref"
    assert (
        pairs([ours, theirs], broader=True)["renal cyst", "kidney lesion"].predicate_id
        == "skos:broadMatch"
    )


def test_a_stated_equivalence_outweighs_a_namesake(files):
    ours = tree("Bank") + ":Bank owl:equivalentClass <urn:b:Shore> ."
    assert list(pairs(files(ours, tree("Bank", "Shore")))) == [("Bank", "Shore")]


DISJOINT = tree("Person", "Document") + ":Person owl:disjointWith :Document ."


def test_a_match_that_makes_a_class_unsatisfiable_is_dropped_with_the_reason(files, cli):
    paths = files(DISJOINT + tree("Reader Person"), tree("Person", "Document", "Reader Document"))
    assert set(pairs(paths)) == {("Person", "Person"), ("Document", "Document")}
    assert (
        "dropped Reader = Reader: Reader would be both Document and Person"
        in cli("align", *paths).err
    )


@st.composite
def hierarchies(draw, name):
    labels = "apple brick cloud drum eagle fence".split()
    order = draw(st.permutations(labels))
    parents = {own: draw(st.sampled_from([None, *order[:n]])) for n, own in enumerate(order)}
    roots = [own for own in order if not parents[own]]
    return Ontology(
        name,
        tuple(
            Entity(
                f"urn:{name}:{own}",
                own,
                parents=(f"urn:{name}:{up}",) if up else (),
                disjoint=tuple(f"urn:{name}:{r}" for r in roots if r != own and not up),
            )
            for own, up in parents.items()
        ),
    )


@given(hierarchies("a"), hierarchies("b"))
def test_no_class_ends_up_under_two_disjoint_ones(ours, theirs):
    classes = ours.classes + theirs.classes
    above = {c.iri: {c.iri, *c.parents} for c in classes}
    found = align_ontologies(ours, theirs)
    for m in found:
        above[m.subject_id].add(m.object_id)
        above[m.object_id].add(m.subject_id)
    for middle in above:  # Warshall's closure
        for own in above.values():
            own |= above[middle] if middle in own else set()
    assert found and not any(
        {c.iri, d} <= own for own in above.values() for c in classes for d in c.disjoint
    )


def test_broader_classes_and_individuals_are_matched_on_request(files):
    ours = tree("Paper", "AcceptedPaper Paper", "City") + ":Rome a :City ."
    paths = files(ours, tree("Paper", "City", "Village City") + ":rome a :City .")
    assert set(pairs(paths)) == {("Paper", "Paper"), ("City", "City")}
    found = pairs(paths, broader=True, individuals=True)
    assert {
        pair: (m.predicate_id[5:], m.kind) for pair, m in found.items() if pair[0] != pair[1]
    } == {
        ("AcceptedPaper", "Paper"): ("broadMatch", "class"),
        ("City", "Village"): ("narrowMatch", "class"),
        ("Rome", "rome"): ("exactMatch", "individual"),
    }


@pytest.mark.parametrize(
    "table", ["trip,Ausflug\nboat,Boot", "My words\n\nen;de\nTRIP;ausflug;Reise\nboat;Boot\n"]
)
def test_a_table_of_synonyms_or_translations_joins_words(files, write, cli, table):
    paths = files(tree("BoatTrip", "Hill"), tree("BootAusflug", "Tal"))
    rows = cli("align", *paths, "--synonyms", write("words.csv", table)).rows
    assert [(row["subject_label"], row["object_label"]) for row in rows] == [
        ("BoatTrip", "BootAusflug")
    ]


def test_decisions_stand_in_either_direction_and_anchor_other_pairs(files, write):
    between = ":{0} a owl:Class . :Guide a owl:Class . :leads a owl:ObjectProperty ; rdfs:domain :Guide ; rdfs:range :{0} . :Bank a owl:Class ."
    paths = files(between.format("Trip"), between.format("Excursion"))
    assert set(pairs(paths)) == {("Guide", "Guide"), ("Bank", "Bank")}
    table = write(
        "d.csv",
        "subject_id;object_id;Status\nurn:b:Excursion;urn:a:Trip;Accepted\nurn:a:Bank;urn:b:Bank;rejected\nurn:a:Guide;urn:b:Bank;near-miss\n",
    )
    assert set(pairs(paths, decisions=table)) == {
        ("Guide", "Guide"),
        ("Trip", "Excursion"),
        ("leads", "leads"),
    }
    assert read_mapping(table, ReadOptions()) == {("urn:b:Excursion", "urn:a:Trip")}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("urn:a:Bank,urn:b:Bank,acepted", "has the status 'acepted'"),
        ("urn:a:Bank,urn:b:Bank,yes\nurn:b:Bank,urn:a:Bank,no", "both accepted and rejected"),
        ("urn:x:Bank,urn:y:Bank,yes", "none of the decisions is about"),
    ],
)
def test_unclear_decisions_are_refused(files, write, rows, message):
    with pytest.raises(InputError, match=message):
        pairs(
            files(tree("Bank", "Hill"), tree("Bank")),
            decisions=write("d.csv", "subject_id,object_id,status\n" + rows),
        )


def test_sssom_may_have_the_prefix_no_and_literal_rows(write):
    path = write(
        "m.sssom.tsv",
        "#curie_map:\n#  NO: http://example.org/no/\nsubject_id\tsubject_type\tpredicate_id\tobject_id\tmapping_justification\n"
        "\trdfs literal\tskos:exactMatch\tNO:1\tsemapv:LexicalMatching\nNO:2\t\tskos:exactMatch\towl:Thing\tsemapv:LexicalMatching\n"
        "NO:3\t\tskos:exactMatch\tNO:4\tsemapv:ManualMappingCuration\n",
    )
    assert {one[-4:] for one, _ in read_mapping(path, ReadOptions())} == {"no/2", "no/3"}
    assert [cell.subject[-4:] for cell in read_decisions(path, ReadOptions())] == ["no/3"]


def test_sssom_says_why_and_keeps_a_hyphen_but_no_formula(cli, write, tmp_path):
    terms = "term\n-OH group\n-1+SUM(A1)\n"
    cli("align", write("a.csv", terms), write("b.csv", terms), "-o", "m.sssom.tsv")
    rows = [line.split("\t") for line in (tmp_path / "m.sssom.tsv").read_text().splitlines()[-2:]]
    assert sorted(row[1] for row in rows) == ["'-1+SUM(A1)", "-OH group"]
    assert {(row[5], row[7], row[8]) for row in rows} == {
        ("semapv:LexicalMatching", "rdfs:label", "rdfs:label")
    }


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("PerishableGoods", "non_perishable_goods"),
        ("ShipmentWithInsurance", "ShipmentWithoutInsurance"),
        ("OnPeakDelivery", "OffPeakDelivery"),
        ("RoadToRailTransfer", "RailToRoadTransfer"),
        ("PaidSickLeaveRequestForm", "UnpaidSickLeaveRequestForm"),
        ("LeftFrontCargoDoorHinge", "RightFrontCargoDoorHinge"),
    ],
)
def test_a_class_is_not_matched_to_its_opposite(files, one, other):
    paths = files(tree("Port", one), tree("Port", other))
    assert set(pairs(paths, near_misses=True, broader=True)) == {("Port", "Port")}


@pytest.mark.parametrize(
    ("one", "other", "matches"),
    [
        ("isPartOf", "hasPart", False),
        ("shippedFrom", "shippedTo", False),
        ("isPartOf", "partOf", True),
        ("hasOwner", "owner", True),
        ("takesPartIn", "takesPart", True),
    ],
)
def test_a_property_is_not_matched_to_its_inverse(files, one, other, matches):
    ends = "a owl:ObjectProperty ; rdfs:domain :Port ; rdfs:range :Port ."
    found = pairs(files(*(f"{tree('Port')} :{name} {ends}" for name in (one, other))))
    assert ((one, other) in found) == matches
    assert not matches or "have the same main words" in found[one, other].reason


def test_a_synonym_of_a_whole_name_is_used_and_named(files):
    paths = files(tree("Port", "_3PL"), tree("Port", "ThirdPartyLogisticsProvider"))
    found = pairs(paths, synonyms={"3PL": "third party logistics provider"})
    assert "synonyms in your table" in found["_3PL", "ThirdPartyLogisticsProvider"].reason


def test_decisions_last_through_two_rounds(cli, files, write, tmp_path):
    paths = files(tree("Port", "Vessel", "Trip"), tree("Port", "Vessel", "Day_Excursion"))
    rejected = write("no.csv", "subject_id,object_id,status\nurn:a:Vessel,urn:b:Vessel,rejected\n")
    added = write("added.csv", "subject_id,object_id,status\ntrip,Day excursion,accepted\n")
    first, second = tmp_path / "first.sssom.tsv", tmp_path / "second.sssom.tsv"
    cli("align", *paths, "--decisions", rejected, "--decisions", added, "-o", first)
    cli("align", *paths, "--decisions", first, "-o", second)
    expected = {("urn:a:Port", "urn:b:Port"), ("urn:a:Trip", "urn:b:Day_Excursion")}
    assert read_mapping(first, ReadOptions()) == read_mapping(second, ReadOptions()) == expected


def test_a_curated_header_and_comment_are_kept(cli, files, write, tmp_path):
    curated = write(
        "curated.sssom.tsv",
        "#curie_map:\n#  orcid: https://orcid.org/\n#license: https://example.org/licence\n"
        "#creator_id:\n#  - orcid:0000\n"
        "subject_id\tobject_id\tcomment\nurn:a:Port\turn:b:Port\tby the standard\n",
    )
    out = tmp_path / "out.sssom.tsv"
    cli("align", *files(tree("Port"), tree("Port")), "--decisions", curated, "-o", out)
    lines = out.read_text().splitlines()
    assert '#license: "https://example.org/licence"' in lines
    assert {'#creator_id: ["orcid:0000"]', '#  "orcid": "https://orcid.org/"'} < set(lines)
    assert lines[-1].endswith("by the standard")


def test_decisions_that_cannot_be_used_are_named(files, write, caplog):
    paths = files(tree("Port", "Ship"), tree("Harbour", "Dock", "Boat"))
    rows = "Port,Harbour,yes", "Port,Dock,yes", "Ship,Boat,", "urn:a:Gone,urn:b:Boat,no"
    pairs(paths, decisions=write("d.csv", "\n".join(["subject_id,object_id,status", *rows])))
    assert "rows 4 are not used" in caplog.text
    assert "you accepted join Dock, Harbour of" in caplog.text
    assert "(rejected; not found: urn:a:Gone)" in caplog.text


@pytest.mark.parametrize(("method", "is_said"), [("combined", True), ("paper", False)])
def test_a_reason_speaks_of_neighbours_only_if_they_were_compared(files, method, is_said):
    paths = files(tree("Person", "Driver Person"), tree("Software", "Driver Software"))
    reason = pairs(paths, method=method, threshold=0.1)["Driver", "Driver"].reason
    assert ("parents and children do not match" in reason) == is_said
