"""In the app, no action changes a decision that the teacher did not mean to change."""

import sqlite3
from contextlib import closing

import pytest
from app_support import CLASS, WORKSHEET, text
from support import zipped

from lsa_index import Essay
from lsa_index.app.workspace.uploads import keep_files
from lsa_index.language.words import get_language
from lsa_index.marking.markbook.wording import exact_wording, is_same_wording
from lsa_index.marking.names import NameCover

A, B, C, D = (f"Student {name}" for name in "ABCD")
DIFFERENT = [
    ("O(n)", "O(n!)"),
    ("Bb", "bb"),
    ("CO", "Co"),
    ("5 mW", "5 MW"),
    ("sulfate", "sulfite"),
    ("vitamin A", "vitamin"),
    ("-5", "5"),
    ("1.5", "15"),
    (".5", "5"),
    ("x > 2", "x < 2"),
    ("hypotonic", "hypertonic"),
    ("biotic", "abiotic"),
    ("cats chase dogs", "dogs chase cats"),
]


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_texts_that_may_differ_in_meaning_are_neither_equal_answers_nor_the_same_point(one, other):
    assert exact_wording(Essay.from_text("a", one)) != exact_wording(Essay.from_text("b", other))
    assert not is_same_wording(one, other, get_language())


def test_only_equal_answers_are_ticked_and_near_ones_are_offered(teachers):
    her = teachers().set_up({"e.csv": "id,text\na,5 mW\nb,5  mW.\nc,5 MW\nd,6 mW"}, "")
    page = her.open(her.address_of("a"))
    boxes = page.xpath("//input[@name='together']")
    assert [(box.checked, box.xpath("../../a/text()")) for box in boxes] == [
        (True, ["b"]),
        (False, ["c"]),
    ]
    her.total("a", "4", together=boxes[0].value)
    assert her.marks() == {"a": "4", "b": "4", "c": "not marked", "d": "not marked"}


def test_a_conflict_shows_both_values_and_sending_again_overwrites_nothing(her):
    stale = her.form(her.address_of(A), "set-total")
    her.total(A, "1")
    for _ in range(2):
        her.send(stale, 409, total="2")
    assert her.reply["ask"]["shown"] == [
        ["Saved there", "a total of 1"],
        ["Yours here", "a total of 2"],
    ]
    mine = her.reply["ask"]["choices"][1]
    her.total(A, "1.5")
    her.send(stale, 409, total="2", **{mine["name"]: mine["value"]})
    her.send(stale, total="2", overwrite=her.reply["ask"]["choices"][1]["value"])
    assert her.marks()[A] == "2"


def test_undo_takes_back_only_its_own_tabs_work(her):
    her.total(A, "1")
    her.tab = "second"
    her.total(B, "2")
    her.tab = "first"
    her.undo()
    assert (her.marks()[A], her.marks()[B]) == ("3?", "2")
    her.undo("redo")
    her.tab = "second"
    her.total(A, "0.5")
    her.tab = "first"
    assert "changed again in another tab" in her.undo(status=400)
    her.tab = "third"
    assert "another tab" in her.undo(status=409)
    assert (her.marks()[A], her.marks()[B]) == ("0.5", "2")


def test_an_emptied_part_mark_confirms_nothing(her):
    her.send(her.open(her.address_of(A)).xpath("//form[starts-with(@id, 'mark-')]")[0], mark=" ")
    assert her.sheet("key points") == []


def test_evidence_changes_no_mark(her):
    grid = "Criterion,Good (10),Fair (7),Weak (4),None (0)\nDiet,They eat eucalypt leaves,Names a food,Vague,No food"
    her.send(her.form("setup", "edit"), files={"grid.csv": grid})
    assert "mark first" in her.decide(C, 1, "evidence", evidence="[1, 0, 7]", status=400)
    her.decide(C, 1, "mark:4")
    her.decide(C, 1, "evidence", evidence="[1, 0, 7]")
    her.decide(C, 1, "mark:7")
    her.decide(C, 1, "mark:4")
    assert [(row["mark"], row["evidence"]) for row in her.sheet("key points")] == [(4, "Student")]


def test_each_decision_says_who_made_it_and_when(her):
    her.decide(A, 1)
    [row] = her.sheet("key points")
    assert row["marker"] == "First marker" and row["marked at"].startswith("20")


def reworded(her, *texts, **more):
    her.send(her.form("setup", "edit"), point__text=[*texts, ""], **more)
    return [(row["point"], row["verdict"]) for row in her.sheet("key points")]


def test_verdicts_follow_swapped_points_and_a_typo_and_a_new_meaning_is_asked_about(her):
    home, diet = "They live in dry eucalypt forest.", "They eat eucalypt leaves."
    her.decide(B, 1, "missing")
    her.decide(B, 2, "covered")
    assert reworded(her, diet, home) == [(diet, "covered"), (home, "missing")]
    slip = "they eat eucalypt laeves"
    assert reworded(her, slip, home)[0] == (slip, "covered")
    assert reworded(her, diet, "They live in wet eucalypt forest.", status=409)[1] == (
        home,
        "missing",
    )
    other = her.reply["ask"]["choices"][1]
    assert reworded(
        her, diet, "They live in wet eucalypt forest.", **{other["name"]: other["value"]}
    ) == [(diet, "covered")]


def test_a_concept_row_is_changed_wherever_it_now_stands(her):
    links = "subject,relation,object\nbee,makes,honey\ncow,gives,milk\nhen,lays,eggs"
    her.send(her.form("concepts", "add-concepts"), files={"m.csv": links})
    stale = her.form("concepts", "concepts")
    her.send(stale, link__subject=["", "cow", "hen", "", "", ""])
    her.send(stale, link__object=["honey", "cream", "eggs", "", "", ""])
    cells = her.open("concepts").xpath("//textarea[starts-with(@name, 'link')]/text()")
    assert cells == ["cow", "gives", "cream", "hen", "lays", "eggs"]
    assert "another tab" in her.send(
        stale, 400, link__object=["honey", "butter", "eggs", "", "", ""]
    )


def stored(her):
    return b"".join(path.read_bytes() for path in her.workspace.folder.glob("*.lsa-index"))


def test_removed_files_can_be_erased_and_orphans_go_at_the_next_start(
    her, teachers, write, tmp_path
):
    her.send(her.form("setup", "add-essays"), files={"late.txt": "A quokka wrote this."})
    her.send(her.open("setup").xpath("//form[@class='aside']")[1])
    assert b"quokka" in stored(her)
    her.send(her.form("setup", "erase"))
    her.send(her.form("back", "gradebook"), 400, {"wrong.csv": "a,b\nquoll,2"})
    assert b"quokka" not in stored(her) and b"quoll" not in stored(her)
    assert her.marks()[A] == "3?"
    her.workspace.close()
    [path] = her.workspace.folder.glob("*.lsa-index")
    keep_files(path, [write("killed.txt", "A numbat wrote this.")], tmp_path)
    again = teachers()
    again.root = her.root
    assert len(again.marks()) == 4 and b"numbat" not in stored(her)


def test_a_saved_copy_has_no_gradebook(her):
    her.send(her.form("back", "gradebook"), files={"g.csv": WORKSHEET})
    assert b"Maximum grade" in stored(her) and b"Maximum grade" not in her.get("copy").data


def test_next_year_gets_only_comments_that_were_for_several_students_and_name_no_one(her):
    for form in her.open(her.address_of(A)).xpath("//form[starts-with(@id, 'comment')]"):
        her.send(form, text="Sorry about your illness.")
    for name, words in ((B, "Say more."), (C, "Say more.")):
        her.comment(name, words)
        her.send(her.form(her.address_of(name), "comment-"), text="Ask Student A.")
    her.send(her.form("/", "new"), title="Next year", like=her.root.split("/")[3])
    her.send(her.form("setup", "add-essays"), files={"a.txt": "Leaves."})
    assert her.open(her.address_of("a")).xpath("//datalist/option/@value") == ["Say more."]


@pytest.mark.parametrize(
    ("name", "written", "covered"),
    [
        ("Testa McSample", "By Testa McSample.", "By ••••• ••••••••."),
        ("Testa McSample", "by testa mcsample", "by ••••• ••••••••"),
        ("Testa Exampel", "I, Tésta, agree.", "I, •••••, agree."),
        ("Testa O'Sample", "O’Sample's view", "••••••••'s view"),
        ("mcsampletesta", "Testa McSample, year 9", "••••• ••••••••, year 9"),
        ("mcsampletesta", "name: testa mcsample", "name: ••••• ••••••••"),
        ("samplexampeltesta", "Testa Sample-Xampel", "••••• ••••••-••••••"),
        ("Testa Sample", "Mail t.s9@example.org now", "Mail •••••••••••••••• now"),
        ("Testa Sample", "I worked with Proba and Green.", "I worked with ••••• and Green."),
        ("Testa Sample", "With proba green.", "With ••••• •••••."),
        ("Testa Wood", "Wood burns, as wood does.", "•••• burns, as wood does."),
        ("测试", "我是测试。", "我是••。"),
    ],
)
def test_names_are_covered_and_ordinary_words_are_not(name, written, covered):
    names = {"1": [name], "2": ["Proba Green"]}
    cover = NameCover(names, {"1": [written]}, ["Why does green wood burn?"], get_language())
    assert cover.covered(written, "1") == covered


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Łukasz Nowak", "Lukasz"),
        ("Søren Müller", "Soren"),
        ("Søren Müller", "Mueller"),
        ("Łukasz Nowak", "lnowak"),
        ("Zoë van der Berg", "ZoeVanDerBerg"),
    ],
)
def test_a_name_is_covered_as_it_is_typed_on_another_keyboard(name, written):
    cover = NameCover({"1": [name]}, {"1": [written]}, [], get_language())
    assert cover.covered(written, "1") == "•" * len(written)


def test_hidden_names_are_covered_in_comments_and_search_and_are_not_lost(teachers):
    her = teachers().set_up(
        {
            "c.zip": zipped(
                {
                    "sampletesta_51_901_a.txt": "Testa Sample: leaves.",
                    "probaxampel_52_902_a.txt": "No.",
                }
            )
        }
    )
    her.comment("sampletesta", "Good, Testa.")
    address = her.address_of("sampletesta")
    her.send(her.form("essays", "names"), names="hide")
    assert not any(
        "testa" in her.get(page).text.lower() for page in (address, "essays", "points", "back")
    )
    assert not her.open("essays?find=testa").xpath("//tbody/tr")
    her.send(her.open(address).get_element_by_id("comment"), text="Very good, •••••!")
    assert [row["comment"] for row in her.sheet("marks") if row["comment"]] == ["Very good, Testa!"]


def test_it_says_when_names_are_not_known(teachers):
    her = teachers().set_up({"e.csv": "id,text\n41,Leaves.\n42,No."})
    her.send(her.form("essays", "names"), names="hide")
    assert "names of 2 students are not known" in text(her.open("essays"))
    her.send(her.form("back", "gradebook"), files={"g.csv": WORKSHEET})
    assert "not known" not in text(her.open("essays"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-4096],
        lambda data: data.replace(b'["Their home', b'["Their hope'),
        lambda data: data.replace(b'"mark": 2.0', b'"mark": 1.0'),
    ],
    ids=["cut in half", "cut at the end", "an essay", "a mark"],
)
def test_a_damaged_assignment_is_noticed_on_opening(her, teachers, damage):
    her.confirm(A)
    data = damage(her.get("copy").data)
    assert "damaged" in her.send(her.form("/", "open"), 400, {"x.lsa-index": data})
    (her.workspace.folder / "cut.lsa-index").write_bytes(data)
    response = her.get("/secret/a/cut/essays")
    assert (response.status_code, "damaged" in response.text) == (400, True)


def test_a_damaged_original_is_not_handed_out(her):
    original = her.open(her.address_of(A)).xpath("//*[@id='originals']/a/@href")[0]
    [path] = her.workspace.folder.glob("*.lsa-index")
    with closing(sqlite3.connect(path)) as base, base:
        base.execute("UPDATE files SET data = ?", [next(iter(CLASS.values())).upper().encode()])
    assert "damaged" in her.get(original).text
