"""What is handed back is what the teacher decided, in the app and on the command line."""

import csv
import io
import re
import zipfile

import lxml.html
import pytest
from app_support import CLASS, QUESTION, RUBRIC, WORKSHEET, text
from support import DATA, ESSAYS, GRADES, QUESTIONS, needs_data, zipped

A, B, C, D = (f"Student {name}" for name in "ABCD")
CANVAS = (
    "Student,ID,Section,Essay (7)\nPoints Possible,,,{}\n"
    + '"A, Student",41,x,{}\n"B, Student",42,x,{}\n'
)
BLACKBOARD = (
    'Last Name,First Name,Username,"Essay [Total Pts: 6 {}] |9"\nA,Student,41,\nB,Student,42,\n'
)
VERDICTS = "essay_id,point_id,mark\n41,1,2\n41,2,0\n"


@pytest.fixture
def score(cli, write):
    write("class.zip", zipped(dict(list(CLASS.items())[:3])))
    write("rubric.txt", RUBRIC)
    return lambda *more: cli(
        "score", "class.zip", "--question", QUESTION, "--reference", "rubric.txt", *more
    )


@pytest.fixture
def filled(score, write, tmp_path):
    def run(sheet, *more, column=-1):
        run.done = score("--gradebook", write("g.csv", sheet), *more)
        assert run.done.status == 0, run.done.err
        rows = csv.reader(io.StringIO((tmp_path / "g-marked.csv").read_text()))
        return [row[column] for row in rows][1:]

    return run


def test_only_her_own_marks_are_filled_in_unless_she_asks(filled, write):
    hers = "--verdicts", write("v.csv", VERDICTS + "42,2,1\n")
    assert filled(WORKSHEET, *hers, column=2) == ["4", "", "", ""]
    assert re.search("left out: 2 .*give --suggested", filled.done.err)
    assert filled(WORKSHEET, *hers, "--suggested", column=2) == ["4", "2", "0", ""]
    assert "may skip; if so, enter it by hand: Student C" in filled.done.err
    assert "upload the worksheet first" in filled.done.err


def test_a_filled_gradebook_is_replaced_only_while_she_has_not_edited_it(filled, score, tmp_path):
    assert filled(WORKSHEET, column=2) == ["", "", "", ""]
    assert filled(WORKSHEET, "--suggested", column=2) == ["6", "2", "0", ""]
    output = tmp_path / "g-marked.csv"
    output.write_text(edited := output.read_text().replace(",2,", ",2.5,"))
    assert "not replaced" in score("--gradebook", "g.csv", "--suggested").error
    assert output.read_text() == edited


def test_a_canvas_upload_has_no_cell_that_could_undo_a_newer_mark(filled, write):
    hers = "--verdicts", write("v.csv", VERDICTS)
    assert filled(CANVAS.format(6, "", ""), *hers) == ["6", "4"]
    assert filled(CANVAS.format(6, "", "EX"), *hers, "--suggested") == ["6", "4"]


def test_a_column_worth_no_points_takes_her_marks_unscaled_and_no_suggestion(filled, write):
    hers = "--verdicts", write("v.csv", VERDICTS)
    assert filled(CANVAS.format("0.00", "", ""), *hers, "--suggested") == ["0.00", "2"]


@pytest.mark.parametrize(
    "sheet",
    [
        CANVAS.format(6, "", "B+"),
        CANVAS.format(6, "complete", ""),
        CANVAS.format(6, "", "80%"),
        BLACKBOARD.format("Letter"),
        BLACKBOARD.format("Complete/Incomplete"),
    ],
)
def test_a_column_that_takes_no_numbers_is_refused(score, write, tmp_path, sheet):
    assert "not numbers" in score("--gradebook", write("g.csv", sheet), "--suggested").error
    assert not (tmp_path / "g-marked.csv").exists()


def test_a_blackboard_column_of_percentages_gets_percentages(filled, write):
    assert filled(BLACKBOARD.format("Percentage"), "--suggested") == ["100", "33.33"]
    assert filled(
        BLACKBOARD.format("Percentage"), "--grades", write("h.csv", "id,grade\n41,3")
    ) == ["50", ""]


@pytest.mark.parametrize("grades", ["id,grade,out of\n41,5,20", "id,grade\n41,25%"])
def test_a_grade_that_says_its_scale_is_scaled(filled, write, grades):
    assert filled(WORKSHEET, "--grades", write("h.csv", grades), column=2)[0] == "1.5"


def test_suggested_grades_in_our_own_table_do_not_become_hers(cli):
    asked = "score", ESSAYS, "--questions", QUESTIONS
    cli(*asked, "--grades", GRADES, "-o", "scores.csv")
    done = cli(*asked, "--grades", "scores.csv")
    assert sum(row["graded_by"] == "teacher" for row in done.rows) == 7
    assert "a program suggested are left out: 5" in done.err


def test_markers_who_disagree_get_no_mark_even_with_suggestions(filled, write):
    one, two = write("one.csv", "id,grade\n41,5\n42,1"), write("two.csv", "id,grade\n41,3\n42,1")
    more = "--verdicts", write("v.csv", VERDICTS), "--suggested"
    for first, second in ((one, two), (two, one)):
        assert filled(WORKSHEET, "--grades", first, "--grades", second, *more, column=2)[:2] == [
            "",
            "1",
        ]
        assert "the markers disagree: Student A" in filled.done.err


EXAM = "question_id,question,reference\n1,Diet?,Leaves. (3 marks)\n2,Home?,Trees. (3 marks)"
ANSWERS = "id,question_id,text\n41,1,Leaves.\n42,1,Bark.\n42,2,Trees."


def test_a_student_with_no_row_for_a_question_is_handed_back_once_she_gives_0(cli, write, tmp_path):
    def grade(rows):
        table = write("h.csv", f"id,question_id,grade\n{rows}")
        asked = "--questions", write("q.csv", EXAM), "--gradebook", write("g.csv", WORKSHEET)
        cli("score", write("e.csv", ANSWERS), *asked, "--grades", table)
        return (tmp_path / "g-marked.csv").read_text().splitlines()[1].split(",")[2]

    assert (grade("41,1,3"), grade("41,1,3\n41,2,0")) == ("", "3")


def test_the_app_lists_the_answers_that_are_absent_and_gives_them_0(teachers):
    her = teachers()
    her.send(her.form("/", "new"), title="Exam")
    her.send(her.form("setup", "add-questions"), files={"q.csv": EXAM})
    her.send(her.form("setup", "add-essays"), files={"e.csv": ANSWERS})
    her.confirm("41")
    assert her.sheet("marks")[0]["grade"] is None
    assert "41, question 2" in text(her.form("back", "absent"))
    her.send(her.form("back", "absent"))
    assert [her.sheet("marks")[0][column] for column in ("grade", "out of", "status")] == [
        3,
        6,
        "confirmed",
    ]
    assert "No answer to this question was found" in text(her.feedback("41"))


CHOICE = "They live in forest. (4 marks)\nAny two of: (2 marks)\n- They eat leaves.\n- They sleep by day.\n- They climb trees.\nMisconception: They eat bamboo."


@pytest.fixture
def page(score, write, tmp_path):
    def run(rows, *more):
        write("rubric.txt", CHOICE)
        table = write(
            "v.csv", "essay_id,point_id,verdict,comment\n" + "".join(f"41,{row}\n" for row in rows)
        )
        assert score("--verdicts", table, "--feedback", "pages", *more).status == 0
        return lxml.html.fromstring((tmp_path / "pages/41.html").read_bytes()).find("body")

    return run


def listed(page):
    return sum(map(float, page.xpath("//@data-mark")))


def test_feedback_on_a_choice_adds_up_and_asks_for_nothing_more(page):
    all_three = page(["1,yes,", "2,yes,", "3,yes,", "4,yes,"])
    assert ("6 of 6" in text(all_three), listed(all_three)) == (True, 6)
    two = page(["1,yes,", "2,yes,", "3,yes,", "4,no,"])
    assert ("6 of 6" in text(two), listed(two)) == (True, 6)
    assert "climb" not in text(two) and "missing" not in text(two)
    one = page(["1,yes,", "2,yes,", "3,no,", "4,no,"])
    assert ("5 of 6" in text(one), listed(one), "climb" in text(one)) == (True, 5, True)


def test_feedback_explains_a_grade_or_a_suggestion_that_the_points_do_not(page, write):
    graded = page(["1,yes,"], "--grades", write("h.csv", "id,grade,out of\n41,5,6"))
    assert ("your teacher gave: +1" in text(graded), listed(graded)) == (True, 5)
    suggested = page(["1,no,"], "--suggested")
    assert ("suggested for the other points: +1" in text(suggested), listed(suggested)) == (True, 1)


def test_every_comment_is_shown_and_none_as_a_point_to_check(page):
    shown = text(page(["m1,no,Well avoided.", "3,,Nicely put."]))
    before, _, to_check = shown.partition("Points to check")
    assert "Well avoided." in before and "Nicely put." in before
    assert to_check and "sleep by day" not in to_check


def test_feedback_has_the_gradebooks_name_and_scale(score, write, tmp_path):
    write(
        "class.zip", zipped({"astudent_41_9001_a.txt": "Leaves.", "bstudent_42_9002_a.txt": "No."})
    )
    sheet = write("g.csv", CANVAS.format(30, "", ""))
    score("--verdicts", write("v.csv", VERDICTS), "--gradebook", sheet, "--feedback", "pages")
    shown = text(lxml.html.fromstring((tmp_path / "pages/41.html").read_bytes()))
    assert "Feedback for A, Student" in shown and "In the gradebook: 20 of 30" in shown


def test_with_nothing_confirmed_the_app_says_that_there_is_no_feedback(her):
    her.send(her.form("back", "gradebook"), files={"g.csv": WORKSHEET})
    page = text(her.open("back"))
    assert "no feedback to hand back" in page and "Upload the worksheet first" in page
    assert her.get("download?what=feedback").status_code == 400


def test_a_scored_class_opens_in_the_app_with_her_marks(score, write, teachers, tmp_path):
    one, two = write("one.csv", "id,grade\n42,5\n43,1"), write("two.csv", "id,grade\n43,2")
    given = "--verdicts", write("v.csv", VERDICTS), "--grades", one, "--grades", two
    score(*given, "-o", "class.lsa-index", "--gradebook", write("g.csv", WORKSHEET))
    path = tmp_path / "class.lsa-index"
    her = teachers().open_copy({path.name: path.read_bytes()})
    her.send(her.form("back", "gradebook"), files={"g.csv": WORKSHEET})
    assert her.download("gradebook") == (tmp_path / "g-marked.csv").read_bytes()
    assert her.marks() == {A: "2", B: "5 as a grade", C: "0?"}
    her.send(her.open("back").xpath("//*[@id='disagreements']//form")[1], take="theirs")
    her.send(her.form("setup", "edit"), question_id="7")
    assert [row["grade"] for row in her.sheet("marks")] == [2, 5, 2]
    assert [row["marker"] for row in her.sheet("marks")] == ["v", "one", "two"]
    assert score("-o", path).status == 0
    path.write_bytes(path.read_bytes() + b"changed")
    assert "not replaced" in score("-o", path).error


@needs_data
@pytest.mark.slow
def test_a_real_class_gets_the_same_marks_through_the_app_and_the_command_line(
    teachers, cli, write, tmp_path
):
    folder = DATA / "essays/coaster"

    def rows(name):
        with (folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    essays = {row["essay_id"]: (4000 + n, row["text"]) for n, row in enumerate(rows("answers.csv"))}
    files = zipped(
        {f"Pupil {n}_{n}_assignsubmission_file/a.txt": words for n, words in essays.values()}
    )
    sheet = WORKSHEET.splitlines(True)[0] + "".join(
        f"Participant {n},Pupil {n},,30.00,-,\n" for n, _ in essays.values()
    )
    question = (folder / "question.txt").read_text(encoding="utf-8").strip()
    labels = [row for row in rows("verdicts.csv") if essays[row["essay_id"]][0] < 4012]
    her = teachers()
    her.send(her.form("/", "new"), title="Coaster")
    her.send(
        her.form("setup", "add-question"),
        text=question,
        files={"rubric.csv": (folder / "rubric.csv").read_bytes()},
    )
    her.send(her.form("setup", "add-essays"), files={"class.zip": files})
    her.send(her.form("back", "gradebook"), files={"g.csv": sheet})
    for number in range(4000, 4012):
        page = her.open(her.address_of(f"Pupil {number}"))
        for label in (row for row in labels if essays[row["essay_id"]][0] == number):
            [form] = page.xpath("//li[@data-point=$id]/form", id=label["point_id"])
            her.send(form, choice=label["verdict"])
    table = "essay_id,point_id,verdict\n" + "".join(
        f"{essays[r['essay_id']][0]},{r['point_id']},{r['verdict']}\n" for r in labels
    )
    command = (
        "score",
        write("class.zip", files),
        "--question",
        question,
        "--reference",
        folder / "rubric.csv",
    )
    command += (
        "--verdicts",
        write("v.csv", table),
        "--gradebook",
        write("g.csv", sheet),
        "--feedback",
        "pages.zip",
    )
    assert cli(*command, "--suggested").status == 0
    assert her.download("gradebook", "yes") == (tmp_path / "g-marked.csv").read_bytes()
    assert cli(*command).status == 0
    assert her.download("gradebook") == (tmp_path / "g-marked.csv").read_bytes()
    grades = [
        row["Grade"] for row in csv.DictReader(io.StringIO(her.download("gradebook").decode()))
    ]
    ticks = [
        sum(essays[r["essay_id"]][0] == n and r["verdict"] == "covered" for r in labels)
        for n in range(4000, 4012)
    ]
    assert grades == [str(5 * count) for count in ticks] + [""] * 87
    with (
        zipfile.ZipFile(io.BytesIO(her.download("moodle"))) as app,
        zipfile.ZipFile("pages.zip") as ours,
    ):
        assert len(app.namelist()) == 12
        for name in app.namelist():
            marks = (
                re.findall(r"<b[^>]*>[\d.]+ of \d+</b>", z.read(name).decode()) for z in (app, ours)
            )
            assert next(marks) == next(marks)


def test_a_mark_inside_a_band_has_a_key_and_gets_that_bands_words(teachers):
    grid = "Criteria\tGood (3-4)\tWeak (1-2)\nAnalysis\tWeighs causes\tOnly narrates"
    her = teachers().set_up({"class.zip": zipped(CLASS)}, grid)
    assert her.open(her.address_of(A)).xpath("//button[@data-key='3']/@value") == ["mark:3"]
    her.decide(A, 1, "mark:3")
    assert "Weighs causes" in text(her.feedback(A)) and "narrates" not in text(her.feedback(A))


def test_a_question_with_no_rubric_is_out_of_the_marks_that_it_states(teachers):
    her = teachers().set_up({"class.zip": zipped(CLASS)}, "", "Where do koalas live? (2 marks)")
    her.total(A, "2")
    her.send(her.form("back", "gradebook"), files={"w.csv": WORKSHEET})
    assert next(csv.DictReader(io.StringIO(her.download("gradebook").decode("utf-8-sig"))))[
        "Grade"
    ] in ("6", "6.00")
