import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_index import read_essays
from lsa_index.base.tables import Column, ReadOptions, table_rows
from lsa_index.essays.grades import read_grades

EXPECTED = [("007", ("One, two; three.",)), ("12", ("Four.",))]


def found(path, **options):
    return [(essay.essay_id, essay.paragraphs) for essay in read_essays(path, **options)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'essay_id,text\n007,"One, two; three."\n12,Four.'),
        (
            "a.csv",
            '\ufeffWeek 3, set B;\r\n;\r\nStudent ID;ESSAY\r\n007;"One, two; three."\r\n;\r\n12;Four.\r\n',
        ),
        ("a.csv", 'sep=,\nResponse, ID\n"One, two; three.", 007\nFour., 12\n'),
        ("a.tsv", "id\tanswer\n007\tOne, two; three.\n12\tFour.\n".encode("utf-16")),
        ("a.jsonl", '{"ID": "007", "text": "One, two; three."}\n\n{"text": "Four.", "id": 12}\n'),
    ],
)
def test_a_table_as_people_save_it_equals_the_clean_one(write, name, content):
    assert found(write(name, content)) == EXPECTED


def test_a_workbook_gives_ids_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Essays")
    for row in (["Week 3"], [], ["Student ID", "Essay"], [7, "One, two; three."], [12.0, "Four."]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert found(tmp_path / "a.xlsx") == EXPECTED


@given(
    st.lists(st.tuples(st.text("0a", min_size=1), st.text('a,;\t"\n|é ')), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("key", "value"), *rows])
    read = table_rows(
        io.BytesIO(text.getvalue().encode()),
        "a.csv",
        [Column("key"), Column("value")],
        ReadOptions("utf-8"),
    )
    assert [(row["key"], row["value"]) for row in read] == [
        (key, value.strip()) for key, value in rows
    ]


def test_a_long_cell_is_read_whole(write):
    assert len(found(write("a.csv", "id,text\n1," + "word " * 50_000))[0][1][0]) == 249_999


def test_an_ambiguous_table_lists_its_headers_and_an_option_settles_it(cli, write):
    path = write("a.csv", "id,Essay,Response\n1,One.,Two.\n")
    assert "id, Essay, Response" in cli("paragraphs", path).error
    assert cli("paragraphs", path, "--column", "text=response").rows[0]["text"] == "Two."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("who,what\n1,One.", "who, what"),
        ("id,text\n1,One, two.", "row 2 has more cells"),
        ('id,text\n1,"One.\n2,Two.\n', "row 2 has a stray quote"),
        ("id,text\n,One.", "row 2 has no essay_id"),
        ("id,text\n1,One.\n1,Two.", "duplicate essay ids: 1"),
        ("id,text\n", "no essay found"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(cli, write, content, cause):
    assert cause in cli("paragraphs", write("a.csv", content)).error


def test_one_student_may_answer_several_questions(write):
    assert len(found(write("a.csv", "id,question_id,text\n1,a,One.\n1,b,Two."))) == 2


def test_grades_take_decimal_commas_blanks_and_moodle_ids(write):
    path = write("g.csv", "Identifier;Grade\nParticipant 41;7,5\nParticipant 42;\n007;3\n")
    assert read_grades([path], ReadOptions()) == {("41", ""): 7.5, ("007", ""): 3}


def test_a_formula_stays_text_in_every_output(cli, write, tmp_path):
    path = write("a.csv", "id,text\n=1+1,@SUM(A1)\n-5,+cmd\n")
    assert [(r["essay_id"], r["text"]) for r in cli("paragraphs", path).rows] == [
        ("'=1+1", "'@SUM(A1)"),
        ("-5", "'+cmd"),
    ]
    cli("paragraphs", path, "-o", "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    cli("paragraphs", path, "-o", "out.json")
    assert [row["essay_id"] for row in json.loads((tmp_path / "out.json").read_text())] == [
        "=1+1",
        "-5",
    ]


def test_json_lines_keep_a_late_key_and_survive_half_a_character(write):
    lines = [f'{{"id": {n}, "text": "One."}}' for n in range(1500)] + [
        '{"id": "z", "question_id": "b", "text": "cut \\ud83d"}'
    ]
    last = read_essays(write("a.jsonl", "\n".join(lines)))[-1]
    assert (last.question_id, last.paragraphs) == ("b", ("cut ?",))
