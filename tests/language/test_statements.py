"""What a sentence states, denies or reverses. The sentences and their labels are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_index
from lsa_index.core.ontology import IS_A, local_name
from lsa_index.core.tables import Row
from lsa_index.formats.ontology.tabular import ontology_from_rows
from lsa_index.language import text as texts
from lsa_index.language.relations.finder import StatementFinder
from lsa_index.language.words import get_language

LINKS = """length,increases,period; gravity,decreases,period; mass,affects,tension;
koala,eats,leaf; koala,is a,marsupial; gum leaf,is a,leaf; koala,has habitat,forest;
insulin,lowers,glucose; pancreas,secretes,insulin; liver,stores,glycogen; insulin,is a,hormone;
nucleus,is part of,cell; smoking,causes,cancer; France,capital,Paris; Germany,invaded,Poland;
Charles Darwin,wrote,Origin of Species; sun,is larger than,moon; water,turns into,steam;
wax,blocks,pores; sales,is driven by,fear; errors,are caused by too much,stress"""


class Reader:
    def __init__(self, links, language="en"):
        cells = (link.strip().split(",") for link in links.split(";"))
        rows = [
            Row(n, dict(zip(("subject", "relation", "object"), c, strict=True)))
            for n, c in enumerate(cells)
        ]
        ontology = ontology_from_rows(rows, "map.csv")
        self.labels = {e.iri: e.label for e in (*ontology.classes, *ontology.properties)} | {
            IS_A: "is a"
        }
        self.reader = texts.Reader(get_language(language), (ontology,))
        self.finder = StatementFinder(self.reader)

    def statements(self, text):
        return self.finder.find(self.reader.read([text]).sentences)

    def __call__(self, text):
        return {
            f"{s.stance} {self.labels[s.relation.subject]}>{self.labels[s.relation.object]}"
            for s in self.statements(text)
            if s.stance != "mentioned"
        }


@pytest.fixture(scope="module")
def read():
    return Reader(LINKS)


CASES = """
A greater length increases the period. | stated length>period
The period is increased by length. | stated length>period
The period rises with the length. | stated length>period
The longer the length, the longer the period. | stated length>period
When the length is reduced, the period falls. | stated length>period
Increasing the length made the period longer. | stated length>period
A shorter length gave a shorter period. | stated length>period
The period increased as the length increased. | stated length>period
Length does not increase the period. | denied length>period
A greater length decreases the period. | denied length>period
Length has no effect on the period. | denied length>period
The period does not depend on the length. | denied length>period
The period increases the length. | reversed length>period
We measured the length, the mass and the period. |
Does length increase the period? |
We tested whether length increases the period. |
Some people think that length increases the period. |
Length increases the period, but gravity reduces it. | stated length>period, stated gravity>period
Mass does affect the tension. | stated mass>tension
Mass does not affect the tension. | denied mass>tension
The tension depends on the mass. | stated mass>tension
More mass raises the tension. | stated mass>tension
Koalas eat leaves. | stated koala>leaf
Koalas eat gum leaves. | stated koala>leaf
Leaves are eaten by koalas. | stated koala>leaf
The leaves that koalas eat are poisonous. | stated koala>leaf
Koalas sleep all day. They eat leaves at night. | stated koala>leaf
Koalas eat fruit, not leaves. | denied koala>leaf
Koalas never eat leaves. | denied koala>leaf
Koalas do not eat gum leaves. |
Leaves eat koalas. | reversed koala>leaf
Koalas sleep among the leaves. |
Koalas eat a lot, and leaves fall in autumn. |
Possums eat leaves and koalas sleep. |
The koala is a small marsupial. | stated koala>marsupial
Marsupials such as koalas carry their young. | stated koala>marsupial
Koalas and other marsupials have pouches. | stated koala>marsupial
A koala is not a marsupial. | denied koala>marsupial
Marsupials are koalas. | reversed koala>marsupial
The koala is bigger than most marsupials. |
Koalas live in the forest. | stated koala>forest
Koalas live in a tall, dry forest. | stated koala>forest
The habitat of the koala is the forest. | stated koala>forest
Koalas do not live in forests. | denied koala>forest
Koalas and forests are in danger. |
Koalas fear the forest. |
Insulin, a hormone, lowers glucose. | stated insulin>hormone, stated insulin>glucose
The hormone insulin makes glucose fall. | stated insulin>hormone, stated insulin>glucose
The pancreas secretes insulin, which reduces glucose levels. | stated pancreas>insulin, stated insulin>glucose
Insulin from the pancreas lowers glucose. | stated insulin>glucose
Insulin helps to lower glucose. | stated insulin>glucose
Insulin raises glucose. | denied insulin>glucose
Glucose lowers insulin. | reversed insulin>glucose
Insulin is secreted by the pancreas. | stated pancreas>insulin
The secretion of insulin by the pancreas is fast. | stated pancreas>insulin
Glycogen is stored in the liver. | stated liver>glycogen
The liver makes and stores glycogen. | stated liver>glycogen
Muscles store glycogen and the liver makes bile. |
The nucleus is a part of the cell. | stated nucleus>cell
Every cell contains a nucleus. | stated nucleus>cell
The nucleus is found in the cell. | stated nucleus>cell
The cell is part of the nucleus. | reversed nucleus>cell
Smoking leads to cancer. | stated smoking>cancer
Cancer results from smoking. | stated smoking>cancer
Cancer is often caused by smoking. | stated smoking>cancer
Cancer causes smoking. | reversed smoking>cancer
It is false that smoking causes cancer. | denied smoking>cancer
Neither smoking nor drinking causes cancer. | denied smoking>cancer
Paris is the capital of France. | stated France>Paris
France is the capital of Paris. | reversed France>Paris
Paris is not the capital of France. | denied France>Paris
Poland was invaded by Germany in 1939. | stated Germany>Poland
Poland invaded Germany. | reversed Germany>Poland
Poland feared Germany. |
Darwin wrote the Origin of Species. | stated Charles Darwin>Origin of Species
The moon is smaller than the sun. | stated sun>moon
The moon is larger than the sun. | reversed sun>moon
Water turns into steam. | stated water>steam
Steam turns into water. | reversed water>steam
We predicted that length would increase the period, but it did not. |
We expected length to increase the period. |
Our hypothesis was that insulin lowers glucose. |
Hypothesis: insulin lowers glucose. |
The hypothesis that insulin lowers glucose was rejected. |
The hypothesis that insulin lowers glucose was not supported. |
The data support our hypothesis that insulin lowers glucose. | stated insulin>glucose
As we predicted, insulin lowers glucose. | stated insulin>glucose
I think that insulin lowers glucose. | stated insulin>glucose
I thought that insulin raises glucose, but insulin lowers glucose. | stated insulin>glucose
The idea that smoking causes cancer is false. |
I doubt that smoking causes cancer. |
I am not sure that smoking causes cancer. |
Smoking may cause cancer. |
Smoking can cause cancer. | stated smoking>cancer
Smoking causes cancer, which may kill. | stated smoking>cancer
In May Germany invaded Poland. | stated Germany>Poland
If smoking causes cancer, we should stop. |
If the length increases, the period increases. | stated length>period
The period increases if the length increases. | stated length>period
When insulin lowers glucose, we feel hungry. | stated insulin>glucose
The muscle, not the liver, stores glycogen. | denied liver>glycogen
The liver, not the muscle, stores glycogen. | stated liver>glycogen
Unlike the liver, the muscle stores glycogen. |
The muscle, unlike the liver, stores glycogen. | denied liver>glycogen
The brain, unlike the liver, does not store glycogen. | stated liver>glycogen
Removing insulin lowers glucose. | denied insulin>glucose
Blocking the insulin raised glucose. |
Insulin dosent lower glucose. | denied insulin>glucose
Insulin did'nt lower glucose. | denied insulin>glucose
The liver was removed so the muscle could store glycogen. |
The frog had no liver, so it stored glycogen in muscle. |
Wax blocks pores. | stated wax>pores
Wax does not block pores. | denied wax>pores
If wax blocks the pores, the flow should stop. |
Fear drives sales. | stated sales>fear
Sales drive fear. | reversed sales>fear
Stress causes errors. | stated errors>stress
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_sentence_is_read_as_a_teacher_would_read_it(read, case):
    text, expected = (part.strip() for part in case.split("|"))
    assert read(text) == set(filter(None, expected.split(", ")))


def test_a_statement_names_its_sentence(read):
    [found] = read.statements("Koalas sleep all day. They eat gum leaves.")
    assert found.span == (1, 22, 42)
    assert local_name(found.relation.predicate) == "eats"


def test_ends_that_only_stand_together_are_mentioned(read):
    assert [s.stance for s in read.statements("We timed the period for each length.")] == [
        "mentioned"
    ]


@pytest.mark.parametrize(
    ("language", "links", "text", "stance"),
    [
        ("de", "Koala,frisst,Blatt", "Der Koala frisst Blätter.", "stated"),
        ("de", "Koala,frisst,Blatt", "Der Koala frisst keine Blätter.", "denied"),
        ("es", "koala,come,hoja", "El koala no come hojas.", "denied"),
        ("fr", "koala,mange,feuille", "Le koala mange des feuilles.", "stated"),
    ],
)
def test_other_languages(language, links, text, stance):
    assert [s.stance for s in Reader(links, language).statements(text)] == [stance]


WORDS = "koala leaf eats is not a the by of , . ( ) and which they length period increases than Paris capital".split()


@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
def test_any_run_of_words_gives_statements_whose_sentence_is_in_the_text(read, text):
    for found in read.statements(text):
        assert 0 <= found.span.start < found.span.end <= len(text)


def test_every_job_reads_a_negation_and_a_name_in_the_same_way(write):
    terms = "term\ncough\nfever\nkidney cyst\n"
    glossary = lsa_index.read_ontology(write("glossary.csv", terms))
    essay = lsa_index.Essay("a", ("She has a cough rather than fever. Scans show renal cysts.",))
    space = lsa_index.SemanticSpace.build([glossary])
    mentions = lsa_index.annotate_concepts([essay], space)
    assert [(m.label, m.negated) for m in mentions] == [
        ("cough", False),
        ("fever", True),
        ("kidney cyst", False),
    ]
    assert [hit.label for hit in lsa_index.search_concepts(["cough rather than fever"], space)] == [
        "cough"
    ]
    question = lsa_index.Question("What is wrong?", reference="A kidney cyst.\nShe has fever.")
    [result] = lsa_index.score_essays([essay], question, space)
    assert [point.verdict == "covered" for point in result.points[:2]] == [True, False]
