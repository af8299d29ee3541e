"""What the app's operations do, through its forms. test_app.py has the browser."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing

import pytest
from app_support import CLASS, ORIGIN, QUESTION, RUBRIC, WORKSHEET, text
from hypothesis import given
from hypothesis import strategies as st
from support import ESSAYS, ROOT, zipped

from lsa_index.app.workspace import uploads
from lsa_index.app.workspace.store import Origin, Store
from lsa_index.marking.markbook.entries import Comment, Edit
from lsa_index.reports.concept_map import drawn

A, B, C, D = (f"Student {name}" for name in "ABCD")


def test_from_the_zip_to_the_gradebook_with_and_without_suggestions(her):
    assert "Student D: d.pages: .pages files are not read" in text(her.open("setup"))
    assert her.marks() == {A: "3?", B: "1?", C: "0?", D: "not marked"}
    her.confirm(A)
    her.send(
        her.open(her.address_of(A)).get_element_by_id("comment"),
        text="=Good <b>",
    )
    her.send(her.form("back", "gradebook"), files={"g.csv": WORKSHEET})

    def filled(suggestions):
        return list(csv.DictReader(io.StringIO(her.download("gradebook", suggestions).decode())))

    assert [row["Grade"] for row in filled("")] == ["6", "", "", ""]
    assert [row["Grade"] for row in filled("yes")] == ["6", "2", "0", ""]
    assert filled("")[0]["Feedback comments"] == "<p>=Good &lt;b&gt;</p>"
    assert [(r["grade"], r["status"]) for r in her.sheet("marks")][:2] == [
        (3, "confirmed"),
        (None, "suggested"),
    ]
    assert her.sheet("marks")[0]["comment"] == "=Good <b>"
    with zipfile.ZipFile(io.BytesIO(her.download("moodle"))) as archive:
        pages = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
    assert "3 of 3" in pages["41"] and "=Good &lt;b&gt;" in pages["41"]
    assert list(pages) == ["41"]
    with zipfile.ZipFile(io.BytesIO(her.download("feedback", "yes"))) as archive:
        assert b"1 of 3</b>. A program suggested" in archive.read("Student-B-42.html")
    assert "no students" in her.send(her.form("back", "gradebook"), 400, {"r.csv": "a,b\n1,2"})
    her.send(her.form(her.address_of(D), "set-total"), total="2,5")
    assert filled("")[3]["Grade"] == "5"


def test_the_app_and_the_command_line_give_the_same_results(teachers, cli, write):
    rubric, concepts = (
        ROOT / "essays/koala-rubric.txt",
        ROOT / "lsa_index/app/workspace/example/map.csv",
    )
    files = {path.name: path.read_bytes() for path in ESSAYS.iterdir()}
    her = teachers().set_up(files, rubric.read_text("utf-8"))
    her.send(her.form("concepts", "add-concepts"), files={"map.csv": concepts.read_bytes()})
    for name, point, choice in [
        ("03", 2, "covered"),
        ("03", 4, "covered"),
        ("02", 3, "mark:1"),
        ("06", 2, "missing"),
    ]:
        her.decide(f"essay-{name}", point, choice)
    verdicts = write("v.xlsx", her.download("key points"))
    asked = "--question", QUESTION, "--reference", rubric, "--ontology", concepts
    theirs = cli("score", ESSAYS, *asked, "--verdicts", verdicts, "--by-point").rows
    columns = "essay_id point_id verdict mark confidence source evidence".split()
    ours = [
        ["" if r[c] is None else str(r[c]) for c in columns] for r in her.sheet("key points", "yes")
    ]
    assert ours == [[row[c] for c in columns] for row in theirs if row["kind"] != "relation"]
    assert len(ours) == 12 * 9


def test_suggestions_follow_her_verdicts_and_an_undo_takes_the_lesson_back(teachers):
    rows = "".join(
        f"s{n},{name} is grey. They live in a eucalypt forest.\n"
        for n, name in enumerate(["Fur", "Its nose", "A joey", "Bark"])
    )
    her = teachers().set_up(
        {"e.csv": "id,text\n" + rows}, "They live in dry open eucalypt forest near the coast."
    )
    before = her.marks()
    assert before["s3"] != "0?"
    her.decide("s0", 1, "missing")
    her.decide("s1", 1, "missing")
    assert her.marks()["s3"] == "0?"
    assert "You kept" in text(her.open(her.address_of("s3")))
    assert her.undo() == "Undone: point 1, missing, 0 of 1."
    her.undo()
    assert her.marks() == before
    her.undo("redo")
    assert her.marks()["s0"] == "0"


def test_her_work_stays_through_a_new_weight_a_rewording_and_late_essays(her):
    her.decide(B, 1, "mark:1")
    her.decide(B, 2)
    her.send(her.form(her.address_of(B), "set-total"), total="2.5")
    assert her.marks()[B] == "2.5"
    texts = ["They live in eucalypt woodland.", "They eat eucalypt leaves.", ""]
    her.send(her.form("setup", "edit"), 409, point__text=texts, point__weight=["4", "1", ""])
    same = her.reply["ask"]["choices"][0]
    her.send(
        her.form("setup", "edit"),
        point__text=texts,
        point__weight=["4", "1", ""],
        **{same["name"]: same["value"]},
    )
    assert her.marks()[B] == "3.5"  # half of 4, and 1, and her 0.5 more
    her.send(
        her.form("setup", "edit"),
        rubric="They sleep by day. (1 point)\nThey eat eucalypt leaves. (3 points)",
    )
    rows = [(r["point"], r["mark"]) for r in her.sheet("key points")]
    assert rows == [("They eat eucalypt leaves.", 3)]
    her.undo()
    late = {
        "Student E_45_assignsubmission_file/e.txt": "Leaves.",
        "Student A_41_assignsubmission_file/a.txt": "No idea.",
    }
    her.confirm(A)
    her.send(her.form("setup", "add-essays"), files={"late.zip": zipped(late)})
    assert (her.marks()[B], her.marks()[A], len(her.marks())) == ("3.5", "0?", 5)
    assert "For the earlier text, you gave: covered" in text(her.open(her.address_of(A)))
    assert "It replaces the earlier essays of Student A" in text(her.open("setup"))


def test_a_typed_total_must_be_confirmed_again_when_the_rubrics_total_changes(her):
    her.send(her.form(her.address_of(C), "set-total"), total="1.5")
    her.send(her.form("setup", "edit"), point__weight=["5", "1", ""])
    assert her.marks()[C] == "3?"
    her.send(her.form(her.address_of(C), "set-total"), set="3")
    assert her.marks()[C] == "3"


def test_a_students_unread_file_can_be_replaced(her):
    her.send(
        her.form(her.address_of(D), "add-answer"),
        files={"any name.txt": "They eat eucalypt leaves."},
    )
    assert her.marks() == {A: "3?", B: "1?", C: "0?", D: "1?"}
    assert "d.pages" not in text(her.open("setup"))


def test_a_second_tab_overwrites_nothing(her):
    old = her.open(her.address_of(B))
    question = her.form("setup", "edit")
    her.decide(B, 1, "covered")
    stale = old.xpath("//form[starts-with(@id, 'decide')]")
    assert "another tab" in her.send(stale[0], 409, choice="contradicted")
    her.send(old.get_element_by_id("confirm-all"), 409, choice="confirm")
    her.send(her.form("setup", "edit"), text="Another question?")
    her.send(question, 409, text="A third?")
    her.send(stale[1], choice="confirm")
    assert her.marks()[B] == "3"


def test_bad_input_gets_a_message_and_changes_nothing(her, monkeypatch):
    before, total = her.marks(), her.form(her.address_of(A), "set-total")
    assert "from 0 to 3, not 180" in her.send(total, 400, total="180")
    assert "not a number" in her.send(total, 400, total="b")
    assert "from 0 to 2" in her.decide(A, 1, "mark:-1", status=400)
    assert "inside one paragraph" in her.decide(
        A, 1, "evidence", evidence="[1, 0, 999]", status=400
    )
    assert "above 0" in her.send(her.form("setup", "edit"), 400, point__weight=["x", "1", ""])
    essays = her.form("setup", "add-essays")
    assert her.send(essays, 400, {"../../c.zip": "not a zip"}).startswith(
        "c.zip: the zip is corrupt"
    )
    assert "is not an assignment" in her.send(
        her.form("back", "merge"), 400, {"x.lsa-index": "text" * 99}
    )
    monkeypatch.setattr(uploads, "UPLOAD_BYTES", 100)
    assert "limit" in her.send(essays, 400, {"big.zip": zipped({"a.txt": "word " * 99})})
    assert her.marks() == before
    assert not list((her.workspace.folder / ".lsa-index-scratch").iterdir())


def test_an_exams_table_gives_the_questions_and_equal_answers_are_marked_once(teachers):
    her = teachers()
    her.send(her.form("/", "new"), title="Quiz")
    answers = {"a": "The leaves", "b": "leaves.", "c": "Leavs", "d": "Not leaves"}
    table = "Timestamp,Name,What do koalas eat?,Where do they live?\n"
    her.send(
        her.form("setup", "add-essays"),
        files={"t.csv": table + "".join(f"x,{n},{a},Forest\n" for n, a in answers.items())},
    )
    her.send(her.form("setup", "columns"))
    offered = her.open(her.address_of("a")).xpath("//input[@name='together']")
    assert [box.checked for box in offered] == [False, False]
    together = [box.get("value") for box in offered]
    her.total("a", "8", together=together)
    assert her.marks() == {"a": "8", "b": "8", "c": "8", "d": "not marked"}
    her.total("b", "7")
    her.total("a", "9", together=together)
    assert list(her.marks().values())[:3] == ["9", "7", "9"]
    her.send(her.form("setup", "edit"), text="Name their food.")
    her.send(her.form("setup", "add-question"), text="Which no column answers?")
    assert list(her.marks().values())[:3] == ["9", "7", "9"]
    assert her.sheet("marks")[0]["grade"] is None  # its second question is not marked


def test_a_group_of_like_passages_is_confirmed_at_once_and_the_class_page_leads_to_essays(her):
    second = her.open("points").xpath("//nav[@id='point-list']/a/@href")[1]
    group = her.form(second, "decide")
    assert [text(link) for link in group.xpath(".//a")] == [A, B]
    assert her.send(group, choice="confirm") == "Saved: 2 verdicts."
    her.send(
        her.form("concepts", "add-concepts"),
        files={"m.csv": "subject,relation,object\nkoala,lives in,forest\nkoala,eats,bamboo"},
    )
    page = her.open("class")

    def behind(label):
        [address] = page.xpath("//a[@aria-label = $label]/@href", label=label)
        return her.open(address).xpath("//tbody/tr/th/a/text()")

    assert behind("2 missing 1") == [B, C]
    assert behind("1 stated koala lives in forest") == [A]
    assert page.xpath("//path[contains(@class, 'link')]/@class") == ["link used0", "link used1"]
    assert her.open("essays?find=WOODLAND").xpath("//tbody/tr/th/a/text()") == [B]
    assert her.open("essays?show=unread").xpath("//tbody/tr/th/a/text()") == [D]


def test_a_draft_from_notes_can_be_edited(her):
    notes = (
        "A marsupial is a mammal that has a pouch. The koala is a marsupial. Koalas eat eucalypt leaves.\n\n"
        * 3
    )
    her.send(her.form("concepts", "add-notes"), files={"notes.txt": notes})
    form = her.open("concepts").get_element_by_id("concepts")
    subjects = [box.text or "" for box in form.xpath(".//*[@name='link-subject']")]
    assert "koala" in subjects
    her.send(form, link__subject=["wombat" if name == "koala" else name for name in subjects])
    assert "wombat" in her.open("concepts").xpath("//textarea/text()")


def test_hidden_names_are_on_no_page(her):
    her.send(her.form("back", "gradebook"), files={"g.csv": WORKSHEET})
    essays = her.open("essays").xpath("//tbody/tr/th/a/@href")
    her.send(her.form("essays", "names"), names="hide")
    for address in ("setup", "essays", "points", "class", "back", *essays):
        assert not any(name in her.get(address).text for name in (A, B, C, D, "_41_"))


@pytest.fixture
def with_grid(teachers):
    her = teachers().set_up({"class.zip": zipped(CLASS)})
    grid = (
        "Criterion,Good (3),Fair (2),Poor (1)\nDiet,They eat eucalypt leaves,Names a food,No food"
    )
    her.send(her.form("setup", "edit"), files={"grid.csv": grid})
    return her


def feedback_of(her, name):
    return text(her.open(her.address_of(name).replace("mark?", "feedback?")).find(".//main"))


def test_a_levels_key_is_its_mark_and_feedback_describes_that_level(with_grid):
    page = with_grid.open(with_grid.address_of(A))
    assert page.xpath("//button[@data-key='3']/@value") == ["mark:3.0"]
    with_grid.decide(A, 1, "mark:2")
    shown = feedback_of(with_grid, A)
    assert "Diet: 2 of 3 (Fair)Names a food" in shown
    assert "For a higher mark: They eat eucalypt leaves" in shown
    assert "✓" not in shown


def test_feedback_explains_a_typed_total(her):
    her.confirm(A)
    for name in (A, B):
        her.send(her.form(her.address_of(name), "set-total"), total="2")
    assert "add up to 3. Your teacher adjusted the total: -1" in feedback_of(her, A)
    assert "2 of 3" in feedback_of(her, B)
    assert "program" not in feedback_of(her, B)


def test_a_rewritten_criterion_is_not_judged_by_its_old_text(with_grid):
    assert with_grid.marks()[C] == "1?"  # the lowest level
    with_grid.send(with_grid.form("setup", "edit"), point__text=["Koalas sleep a lot.", ""])
    assert (with_grid.marks()[A], with_grid.marks()[C]) == ("1?", "3?")


def test_next_year_gets_the_rubric_and_deleting_removes_the_essays(her):
    key = her.root.split("/")[3]
    her.send(her.form("/", "new"), title="Next year", like=key)
    assert RUBRIC.partition(" (")[0] in text(her.open("setup"))
    her.send(her.open("/").get_element_by_id(f"assignment-{key}").find(".//form"))
    assert her.get(f"/secret/a/{key}/essays").status_code == 404
    assert not any(
        b"woodland" in p.read_bytes() for p in her.workspace.folder.rglob("*") if p.is_file()
    )


def test_work_can_be_cancelled_and_started_again(teachers):
    her = teachers().set_up({"class.zip": zipped(CLASS)})
    her.send(her.open("setup", wait=False).get_element_by_id("work"), action="cancel")
    assert "You cancelled" in text(her.open("essays"))
    assert "3?" not in her.marks().values()
    her.send(her.form("essays", "work"), action="resume")
    assert her.marks()[A] == "3?"


def test_guards(her):
    client, form = her.client, her.form("/", "new")

    def status(method="GET", address="/secret/", **headers):
        sent = {name.replace("_", "-"): value for name, value in headers.items()}
        return client.open(
            address, method=method, base_url=ORIGIN, headers=sent, data={"title": "x"}
        ).status_code

    assert status() == status("POST", form.action, Origin=ORIGIN) == 200
    assert status(Host="example.org:8000") == 403
    assert (
        status("POST", form.action)
        == status("POST", form.action, Origin="http://127.0.0.1:9")
        == 403
    )
    original = her.get(her.open(her.address_of(A)).xpath("//*[@id='originals']/a/@href")[0])
    assert original.text == next(iter(CLASS.values()))
    assert original.headers["Content-Disposition"].startswith("attachment")
    assert "script-src 'self';" in her.get("/").headers["Content-Security-Policy"]
    assert "Set-Cookie" not in her.get("/").headers
    for address in ("/", "/wrong/", her.root.replace("/secret", "") + "essays"):
        assert status(address=address) == 403
        assert "secret" not in client.get(address, base_url=ORIGIN).text


def test_a_newer_file_is_refused_and_left_as_it_is(her, write):
    path = write("new.lsa-index", her.get("copy").data)
    with closing(sqlite3.connect(path)) as base:
        base.execute("PRAGMA user_version = 99")
    assert "newer" in her.send(her.form("/", "open"), 400, {path.name: path.read_bytes()})


@given(st.lists(st.tuples(st.sampled_from("ab"), st.none() | st.text(max_size=3)), max_size=5))
def test_every_state_comes_back_by_undo_and_redo_after_reopening(tmp_path_factory, changes):
    store = Store.create(tmp_path_factory.mktemp("store") / "a")
    states = [{}]
    for key, words in changes:
        store.change(
            "x", [Edit(Comment, (key,), None if words is None else Comment(words))], Origin()
        )
        expected = {k: v for k, v in (states[-1] | {key: words}).items() if v is not None}
        states += [expected] * (expected != states[-1])
    for back, order in ((True, states[-2::-1]), (False, states[1:])):
        for expected in order:
            store.travel(store.next_step("", back=back), Origin(), back=back)
            store = Store(store.path)
            assert {key: comment.text for (key,), comment in store.all(Comment).items()} == expected


@given(
    st.lists(
        st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")), min_size=1, max_size=8
    )
)
def test_any_map_is_drawn_inside_its_frame(links):
    drawing = drawn(tuple((one, "links to", other) for one, other in links))
    assert all(0 < box.x < drawing.width and 0 < box.y < drawing.height for box in drawing.boxes)
    assert len({(box.x, box.y) for box in drawing.boxes}) == len(
        {n for link in links for n in link}
    )
    assert not any("nan" in arrow.path for arrow in drawing.arrows)
