"""From each system's download to its upload. The layouts are in docs/course-systems.md."""

import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import zipped

from lsa_index import read_essays
from lsa_index.formats.course_systems.sheet import EditableTable
from lsa_index.formats.course_systems.times import parse_time

GOOD, POOR = "Koalas eat leaves.", "It rains."
MOODLE = {
    "Student A_41_assignsubmission_file/a.txt": GOOD,
    "Student B_42_assignsubmission_file/a.txt": POOR,
}
GROUPS = {
    "Team A_12_assignsubmission_file/a.txt": GOOD,
    "Team B_13_assignsubmission_file/a.txt": POOR,
    "Default group_assignsubmission_file/a.txt": GOOD,
}
GROUP_ROWS = "{0}12,One,x,Team B,,10.00,-\n{0}13,Two,x,Team A,,10.00,-\n{0}14,Three,x,Team A,,10.00,-\n{0}15,Four,x,Default group,,10.00,-\n"
GROUP_HEADER = "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)\n"
FULL_HEADER = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Online text,Last modified (grade),Feedback comments\n"
RECEIPT = "Name: Student A ({})\nAssignment: Essay_1\nCurrent Grade: Needs Grading\n\nSubmission Field:\n{}\n\nComments:\nSorry it is late.\n\nFiles:\n{}"
NOTHING_TYPED = "There is no student submission text data for this assignment."


@pytest.fixture
def score(cli, write):
    write("answer.txt", GOOD)

    def run(essays, *more):
        path = write("class.zip", zipped(essays)) if isinstance(essays, dict) else essays
        return cli(
            "score", path, "--question", "Diet?", "--reference", "answer.txt", "--suggested", *more
        )

    return run


@pytest.fixture
def filled(score, write, tmp_path):
    def run(essays, sheet, *more):
        done = score(essays, "--gradebook", write("g.csv", sheet), *more)
        assert done.status in (0, 3), done.err
        return list(csv.reader(io.StringIO((tmp_path / "g-marked.csv").read_text("utf-8"))))[1:]

    return run


@pytest.mark.parametrize(
    ("header", "word"),
    [
        (GROUP_HEADER, "Participant "),
        ("Tunniste,Koko nimi,Tila,Ryhmä,Arvosana,Maksimi,Muokattu (arviointi)\n", "Osallistuja"),
    ],
)
def test_each_member_of_a_moodle_group_gets_that_groups_mark(filled, header, word):
    assert [row[4] for row in filled(GROUPS, header + GROUP_ROWS.format(word))] == [
        "0",
        "10",
        "10",
        "10",
    ]


def test_before_moodle_4_1_each_member_has_a_folder(filled):
    export = {
        "Team B-One_12_assignsubmission_file_/a.txt": POOR,
        "Team A-Two_13_assignsubmission_file_/a.txt": GOOD,
    }
    assert [row[4] for row in filled(export, GROUP_HEADER + GROUP_ROWS.format("Participant "))] == [
        "0",
        "10",
        "",
        "",
    ]


def test_a_group_that_handed_nothing_in_does_not_get_the_mark_of_the_group_with_its_number(filled):
    export = {"Team A_12_assignsubmission_file/a.txt": GOOD}
    assert [row[4] for row in filled(export, GROUP_HEADER + GROUP_ROWS.format("Participant "))] == [
        "",
        "10",
        "10",
        "",
    ]


@pytest.mark.parametrize(
    ("header", "word"),
    [
        (
            "Identifiant,Nom complet,Statut,Note,Note maximale,Dernière modification (note)",
            "Participant",
        ),
        (
            "Identificatie,Volledige naam,Status,Cijfer,Maximumcijfer,Laatst gewijzigd (cijfer)",
            "Deelnemer",
        ),
        ("ID,氏名,ステータス,評点,最大評点,最終更新日時 (評定)", "参加者"),
        (
            "Идентификатор,Полное имя,Статус,Оценка,Максимальная оценка,Изменено (оценка)",
            "Участник",
        ),
    ],
)
def test_a_worksheet_in_any_language_is_filled(filled, header, word):
    sheet = f'{header}\n{word}41,Student A,x,,"7,50",-\n{word}42,Student B,x,,"7,50",-\n'
    assert [row[3] for row in filled(MOODLE, sheet)] == ["7,5", "0"]


def test_hidden_names_in_an_unknown_language_still_match(filled):
    export = {"Uczestnik_41_assignsubmission_file/a.txt": GOOD}
    sheet = "Identyfikator,Status,Ocena,Maks,Zmiana (ocena)\nUczestnik 41,Przesłane,,10.00,-\n"
    assert filled(export, sheet)[0][2] == "10"


def test_the_worksheet_is_both_the_essays_and_the_gradebook(filled, tmp_path):
    rows = 'Participant 41,A,Submitted,,10.00,Yes,-,"<p dir=""ltr"">Koalas eat&nbsp;leaves.</p>",-,\nParticipant 42,B,No submission,,10.00,Yes,-,,-,\n'
    assert [row[3] for row in filled(tmp_path / "g.csv", FULL_HEADER + rows)] == ["10", ""]
    [essay] = read_essays(tmp_path / "g.csv")
    assert (essay.essay_id, essay.name, essay.paragraphs) == ("41", "A", (GOOD,))


def test_locked_rows_and_drafts_are_left_and_comments_go_in_as_text(filled, write):
    export = MOODLE | {"Student C_43_assignsubmission_file/a.txt": GOOD}
    rows = (
        "Participant 41,Student A,Submitted,,10.00,No,-,,-,\n"
        "Participant 42,Student B,Submitted,,10.00,Yes,-,,-,\n"
        "Participant 43,Student C,Draft (not submitted),,10.00,Yes,-,,-,\n"
    )
    verdicts = write(
        "v.csv", 'essay_id,point_id,comment\n41,1,Good.\n42,1,"Say <b>what</b>, please"\n'
    )
    found = filled(export, FULL_HEADER + rows, "--verdicts", verdicts)
    assert [row[3] for row in found] == ["", "0", ""]
    assert [row[-1] for row in found] == [
        "",
        f"<p>{GOOD} – Say &lt;b&gt;what&lt;/b&gt;, please</p>",
        "",
    ]


def test_a_named_scale_is_refused(score, write):
    sheet = write("g.csv", 'Identifier,Grade,Scale\nParticipant 41,,"Fail\nPass"\n')
    assert "named scale" in score(MOODLE, "--gradebook", sheet).error


def test_the_feedback_zip_has_a_folder_that_moodle_takes_for_each_member(score, write, tmp_path):
    sheet = write("g.csv", GROUP_HEADER + GROUP_ROWS.format("Participant ").replace("One", "O_ne"))
    score(GROUPS, "--gradebook", sheet, "--feedback", "back.zip")
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        pages = {name.split("_", 4)[1]: archive.read(name).decode() for name in archive.namelist()}
        assert "O ne_12_assignsubmission_file/feedback.html" in archive.namelist()
    assert {number: POOR in page for number, page in pages.items()} == {
        "12": True,
        "13": False,
        "14": False,
        "15": False,
    }
    score(GROUPS, "--feedback", "plain.zip")  # a group's number must not pass for a student's
    with zipfile.ZipFile(tmp_path / "plain.zip") as plain:
        assert plain.namelist() and not any("assignsubmission" in n for n in plain.namelist())
    assert "is not feedback" in score(GROUPS, "--feedback", "class.zip").error


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (
            "a_5201_9001_a.txt b_5202_9001_a.txt 2024001_5203_9003_a.txt शर्मा_5204_2015_a.txt",
            "5201 5202 5203 5204",
        ),
        ("team_1_5201_9001_a.txt team_2_LATE_5202_9002_a.txt", "5201 5202"),
        ("a_51_9001_2024_essay.txt b_52_9002_2024_essay.txt", "51 52"),
        ("lee_ann71_question_72_9001_e.txt", "71"),
        ("essay_1_101_a.txt essay_1_102_b.txt", "essay_1_101_a essay_1_102_b"),
        ("李明_51_text.html anon_Ab3xZ_9001_a.txt", "51 Ab3xZ"),
    ],
)
def test_canvas_ids_are_found_whatever_the_name(write, names, ids):
    essays = read_essays(write("c.zip", zipped(dict.fromkeys(names.split(), GOOD))))
    assert sorted(essay.essay_id for essay in essays) == ids.split()


CANVAS = "Student,ID,SIS Login ID,Section,Essay (8),Current Score\n,,,,Manual Posting,\n    Points Possible,,,,20.00,(read only)\n{}"


def test_a_canvas_gradebook_gives_grades(score, write):
    export = {
        f"s_5{n}_900{n}_a.txt".replace("s_", "abcdef"[n] + "_"): [POOR, GOOD][n % 2]
        for n in range(6)
    }
    rows = "".join(
        f"S,5{n},u{n},x,{grade},0\n"
        for n, grade in enumerate(["2", "18.50", "EX", "", "3", "20", "11"])
    )
    done = score(export, "--grades", write("g.csv", CANVAS.format(rows)))
    assert {r["essay_id"]: r["grade"] for r in done.rows if r["graded_by"] == "teacher"} == {
        "50": "2",
        "51": "18.5",
        "54": "3",
        "55": "20",
    }
    assert "S (52): EX" in done.err and "(no essay): S (56)" in done.err


def test_a_canvas_group_has_its_name_beside_a_students_id(filled):
    assert (
        filled({"team1_51_9001_a.txt": GOOD}, CANVAS.format('"A, Student",51,u,x,,0\n'))[-1][4]
        == "20"
    )


@pytest.mark.parametrize("table", [CANVAS.format("S,41,u,x,21,0\n"), "id,grade,out of\n41,21,20\n"])
def test_a_grade_above_the_maximum_is_an_error(score, write, table):
    assert "above the maximum of 20" in score(MOODLE, "--grades", write("g.csv", table)).error


def test_grades_may_be_percentages_if_all_are(score, write):
    done = score(MOODLE, "--grades", write("g.csv", "id,grade\n41,80%\n42,5 %"))
    assert [row["grade"] for row in done.rows] == ["80", "5"]
    assert "80%" in score(MOODLE, "--grades", write("g.csv", "id,grade\n41,80%\n42,0.5")).error


def test_a_mark_above_the_maximum_is_an_error_even_for_a_row_that_is_marked(score, write, tmp_path):
    sheet = write("g.csv", CANVAS.format("S,41,u,x,5,0\n"))
    done = score(
        MOODLE,
        "--grades",
        write("m.csv", "id,grade\n41,25\n"),
        "--gradebook",
        sheet,
        "-o",
        "r.html",
    )
    assert "25, above the maximum" in done.error
    assert not (tmp_path / "g-marked.csv").exists()


def test_blackboard_from_the_zip_to_the_grade_centre(score, write, tmp_path):
    first, last = (
        "Essay_1_a_b_attempt_2026-03-02-10-00-00",
        "Essay_1_a_b_attempt_2026-03-10-09-00-00",
    )
    listed = "\tOriginal filename: a.txt\n\tFilename: x_a.txt\n"
    export = {
        f"{first}.txt": RECEIPT.format("a_b", NOTHING_TYPED, listed),
        f"{first}_a.txt": POOR,
        f"{last}.txt": RECEIPT.format("a_b", NOTHING_TYPED, listed),
        f"{last}_a.txt": GOOD,
        "Essay_1_u2_attempt_2026-03-02-10-00-00.txt": RECEIPT.format("u2", f"<p>{POOR}</p>", ""),
        "Essay_1_u3_attempt_2026-03-02-10-00-00.txt": RECEIPT.format("u3", NOTHING_TYPED, listed),
    }
    found = {
        e.essay_id: (e.paragraphs, bool(e.problem))
        for e in read_essays(write("b.zip", zipped(export)))
    }
    assert found == {"a_b": ((GOOD,), False), "u2": ((POOR,), False), "u3": ((), True)}
    sheet = '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 50 Score] |1"\t"Essay 1 [Total Pts: 50 Score] |22"\r\n"A"\t"Student"\t"A_B"\t""\t{}\r\n"A"\t"Student"\t"u3"\t""\t"Needs Grading"\r\n'
    score(export, "--gradebook", write("g.xls", sheet.format('"Needs Grading"').encode("utf-16")))
    assert (tmp_path / "g-marked.xls").read_bytes() == sheet.format("50").encode("utf-16")


def test_blackboard_usernames_with_underscores_stay_apart_without_receipts(write):
    export = {f"Essay_1_{user}_attempt_2026-03-02-10-00-00_a.txt": GOOD for user in ("a_x", "b_x")}
    assert [essay.essay_id for essay in read_essays(write("b.zip", zipped(export)))] == [
        "a_x",
        "b_x",
    ]


def test_brightspace_takes_the_last_submission_and_matches_by_name(filled):
    export = {
        "index.html": "<table><tr><td>A, Student</td></tr></table>",
        "3001-44 - Student A - Mar 9, 2026 926 PM/essay.txt": POOR,
        "3001-44 - Student A - Mar 10, 2026 801 AM/essay.txt": GOOD,
        "3002-44 - Student B - Mar 9, 2026 1226 AM - my - essay.txt": POOR,
        "3003-44 - Student C - Mar 9, 2026 926 PM/essay.txt": GOOD,
    }
    sheet = (
        "OrgDefinedId,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
        "#3002,A,Student,,#\n#8,B,Student,,#\n#9,C,Student,,#\n#10,C,Student,,#\n"
    )
    assert [row[3] for row in filled(export, sheet)] == ["10", "0", "", ""]


def test_a_last_attempt_that_only_adds_a_remark_is_reported(write):
    export = {
        "1-2 - A - Mar 9, 2026 926 PM/a.txt": GOOD * 9,
        "1-2 - A - Mar 9, 2026 930 PM/b.txt": "Sorry, late.",
    }
    assert "far shorter" in read_essays(write("d.zip", zipped(export)))[0].problem


def test_attempts_that_cannot_be_put_in_order_are_reported(write):
    export = {f"1-2 - A - {day}-03-2026 1000/a.txt": GOOD for day in ("01", "02")}
    assert "which attempt" in read_essays(write("d.zip", zipped(export)))[0].problem


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Mar 9, 2026 926 PM", (2026, 3, 9, 21, 26, 0)),
        ("Dec 1, 2025 1205 AM", (2025, 12, 1, 0, 5, 0)),
        ("5 März 2026  14:07", (2026, 3, 5, 14, 7, 0)),
        ("2026-03-02-10-00-09", (2026, 3, 2, 10, 0, 9)),
        ("2026/01/01 9:05:01 p.m. GMT", (2026, 1, 1, 21, 5, 1)),
        ("01/02/2026 9:00", None),
    ],
)
def test_times(text, time):
    assert parse_time(text) == time


def test_partly_read_essays_and_weak_predictions_get_no_mark(score, filled, write):
    texts = [GOOD, POOR] * 4
    export = {f"S_{n}_assignsubmission_file/a.txt": text for n, text in enumerate(texts)}
    export["S_6_assignsubmission_file/b.jpg"] = "x"
    sheet = "Identifier,Grade,Maximum grade\n" + "".join(
        f"Participant {n},,10.00\n" for n in range(8)
    )

    def grades(*values):
        return write("m.csv", "id,grade\n" + "".join(f"{n},{v}\n" for n, v in enumerate(values)))

    assert [row[1] for row in filled(export, sheet, "--grades", grades(9, 2, 9, 2, 9, 2))][6:] == [
        "",
        "2",
    ]
    assert score(export, "--grades", "m.csv").rows[6]["grade"] == ""
    assert "too weak" in score(export, "--grades", grades(9, 2, 5, 6, 8, 5)).err
    assert [row[1] for row in filled(export, sheet, "--grades", "m.csv")][5:] == ["5", "", ""]


CELLS = st.text('ab ,;"\né', max_size=5).map(str.strip)


@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4),
    CELLS,
    st.integers(0, 2),
)
def test_changing_a_cell_changes_no_other(rows, value, column):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    changed = EditableTable(text.getvalue(), "utf-8", ",").changed({(0, column): value}).data
    rows[0][column] = value
    assert list(csv.reader(io.StringIO(changed.decode(), newline=""))) == rows


def test_feedback_hides_no_essay_and_replaces_no_report(score, write, tmp_path):
    for name in ("report", "group/b", "語" * 80):
        write(f"class/{name}.txt", GOOD)
    for _ in range(2):
        done = score(
            tmp_path / "class", "--feedback", "class/group", "-o", "class/group/report.html"
        )
        assert done.status == 0
    assert "Marking report" in (tmp_path / "class/group/report.html").read_text("utf-8")
    assert len(list((tmp_path / "class/group").glob("*.html"))) == 1 + 3
