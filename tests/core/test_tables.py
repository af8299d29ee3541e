import csv
import io
import json
import zipfile
from datetime import date, datetime
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import zipped

from lsa_index import InputError, read_essays, read_rubric
from lsa_index.core import arrow_csv, grids
from lsa_index.core.cells import parse_number
from lsa_index.core.files import decode
from lsa_index.core.tables import Column, ReadOptions, read_table, table_rows
from lsa_index.formats.essays.grades import read_grades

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
    assert {key: mark.value for key, mark in read_grades(path, ReadOptions(), {}).items()} == {
        ("41", ""): 7.5,
        ("007", ""): 3,
    }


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


@pytest.fixture
def workbook(tmp_path):
    """`edits` change the sheet's XML, for what openpyxl does not write."""

    def make(rows, merged="", formats=(), edits=()):
        book, data = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        for cells in merged.split():
            book.active.merge_cells(cells)
        for cell, number_format in formats:
            book.active[cell].number_format = number_format
        book.save(data)
        archive = zipfile.ZipFile(data)
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
        for old, new in edits:
            assert any(old in part for part in parts.values())
            parts = {name: part.replace(old, new) for name, part in parts.items()}
        (tmp_path / "a.xlsx").write_bytes(zipped(parts))
        return tmp_path / "a.xlsx"

    return make


def cells_of(path, *names):
    rows = read_table(path, [Column(name) for name in names], ReadOptions())
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([["id", "grade"], ["a", 7], ["b"]], "B2:B3"),
        ([["Grade"], [], ["id", "grade"], ["a", 7], ["b", 7]], "A1:B2"),
        ([["id", "grade"], [], ["a", 7], ["b", 7]], "A1:A2 B1:B2"),
        ([["id", "grade"], [None, "out of 10"], ["a", 7], ["b", 7]], "A1:A2"),
        ([["id", "Essay"], [None, "grade", "note"], ["a", 7], ["b", 7]], "A1:A2 B1:C1"),
        ([["id", "grade"], ["a", 7], [], ["b", 7]], "A2:A3 B2:B3"),
        ([["id", "grade", "note"], ["a", 7, "x"], [None, None, "y"], ["b", 7]], "A2:A3 B2:B3"),
        ([["id", None, "grade"], ["a", None, 7], ["b"]], "A1:B1 A2:B2 C2:D3"),
        ([["Class 5", "id", "grade"], [None, "a", 7], [None, "b", 7]], "A1:A3"),
    ],
)
def test_merged_cells_read_as_the_plain_table(workbook, rows, merged):
    assert cells_of(workbook(rows, merged), "id", "grade") == [("a", "7"), ("b", "7")]


def test_a_value_hidden_under_a_merged_cell_is_not_read(workbook):
    merge = '</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>'
    path = workbook([["id", "grade"], ["a", 7], ["b", 2]], edits=[("</sheetData>", merge)])
    assert cells_of(path, "id", "grade") == [("a", "7"), ("b", "7")]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.8, "0%", "80%"),
        (1, "0%", "100%"),
        (0.285, "0%", "29%"),
        (0.075, "0.00%;[Red]-0.00%", "7.50%"),
        (80, '0"%"', "80"),
        (80, "0\\%", "80"),
        (1.1 * 3, "General", "3.3"),
        (True, "General", "TRUE"),
        (date(2024, 2, 1), "dd/mm/yy", "2024-02-01"),
        (datetime(2024, 2, 1, 9, 30), "m/d/yy h:mm", "2024-02-01 09:30:00"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(workbook, value, number_format, shown):
    assert cells_of(workbook([["x"], [value]], formats=[("A2", number_format)]), "x") == [(shown,)]


FORMULA = [["id", "grade"], ["a", "=3+4"]]
UNSTORED = '<c r="B2"><f>3+4</f><v></v></c>'
STORED_ZERO = UNSTORED, '<c r="B2"><f>3+4</f><v>0</v></c>'


@pytest.mark.parametrize("edits", [[], [(UNSTORED, '<c t="str"><f>3+4</f></c>')], [STORED_ZERO]])
def test_a_formula_never_calculated_is_refused_only_where_it_is_used(workbook, edits):
    path = workbook(FORMULA, edits=edits)
    assert cells_of(path, "id") == [("a",)]
    with pytest.raises(InputError, match=r"a\.xlsx: cell B2 .* no stored value"):
        cells_of(path, "id", "grade")


def test_a_header_that_was_never_calculated_is_named(workbook):
    with pytest.raises(InputError, match="cell B1"):
        cells_of(workbook([["id", '="grade"'], ["a", 7]]), "id", "grade")


@pytest.mark.parametrize(
    ("edits", "shown"),
    [
        ([(UNSTORED, '<c r="B2"><f>3+4</f><v>7</v></c>')], "7"),
        ([(UNSTORED, '<c r="B2" t="str"><f>""</f><v></v></c>')], ""),
        ([STORED_ZERO, ('fullCalcOnLoad="1"', "")], "0"),
    ],
)
def test_a_formula_gives_its_stored_value(workbook, edits, shown):
    assert cells_of(workbook(FORMULA, edits=edits), "id", "grade") == [("a", shown)]


EAT, LIVE = "Koalas eat leaves.", "Koalas live in forest."


@pytest.mark.parametrize(
    ("rows", "merged", "weights"),
    [
        ([["key point", "marks"], [EAT, 2], [LIVE]], "B2:B3", [2, 2]),
        (
            [["criterion", "description", "marks"], ["Facts", EAT, 3], [None, LIVE]],
            "A2:A3 C2:C3",
            [1.5, 1.5],
        ),
    ],
)
def test_a_merged_weight_gives_the_total_that_the_teacher_meant(workbook, rows, merged, weights):
    assert [point.weight for point in read_rubric(workbook(rows, merged)).points] == weights


def test_a_weight_merged_over_a_choice_counts_once(workbook):
    rows = [["key point", "marks"], ["Any one of:", 2], [EAT], [LIVE]]
    assert read_rubric(workbook(rows, "B2:B4")) == read_rubric(workbook(rows))


def test_weights_in_percent_are_read_as_shown(workbook):
    rows = [["key point", "weight"], [EAT, 0.6], [LIVE, 0.4]]
    rubric = read_rubric(workbook(rows, formats=[("B2", "0%"), ("B3", "0%")]))
    assert [point.weight for point in rubric.points] == [60, 40]


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([["Rubric"], ["Criterion", "Good (4)", "Poor (1)"], ["Diet", EAT, "No."]], "A1:C1"),
        ([["Criterion", "Good", "Poor"], [None, 4, 1], ["Diet", EAT, "No."]], "A1:A2"),
        (
            [["Criterion", "Levels"], [None, "Good (4)", "Poor (1)"], ["Diet", EAT, "No."]],
            "A1:A2 B1:C1",
        ),
        ([["Criterion", "Good", "Poor"], ["Diet", EAT, "No."], [None, 4, 1]], "A2:A3"),
        ([["Criterion", "Good", "Poor"], ["Diet", 4, 1], [None, EAT, "No."]], "A2:A3"),
    ],
)
def test_a_rubric_grid_with_merged_cells_keeps_its_levels(workbook, rows, merged):
    [point] = read_rubric(workbook(rows, merged)).points
    levels = [(level.name, level.mark, level.description) for level in point.levels]
    assert levels == [("Good", 4, EAT), ("Poor", 1, "No.")]


def test_an_absurd_number_is_no_number():
    assert [parse_number(text) for text in ("1e308", "-1e155", "9" * 400)] == [None] * 3
    assert parse_number("1e3") == 1000


@pytest.mark.parametrize("content", ['[{"id": 1, "text": "One."}', "[1, 2]", "[" * 100_000])
def test_a_broken_json_array_is_refused(write, content):
    with pytest.raises(InputError, match=r"a\.json: not a whole JSON array"):
        cells_of(write("a.json", content), "id")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["It needs CO₂ and H₂O.", "It is −70 mV.", "x ≥ 5 µm", "é"])
def test_a_text_with_few_special_signs_is_read_as_it_was_written(write, text, encoding):
    [essay] = read_essays(write("a.txt", text.encode(encoding)))
    assert essay.paragraphs == (text,)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_read_as_another_encoding(text):
    assert decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    assert decode(("word " * 100_000 + "café.").encode(encoding), "a.txt").endswith("café.")


CELLS = st.sampled_from(
    ["a", "é b", "", " c", '"d,\n""e"""', '"', 'f"g', '"h" i', "\r", "1.0", "NA"]
)
PLAIN_CELLS = st.sampled_from(["a", "é b", "", '"d,\r\n""e"""', "007", "NA", '""'])


@settings(max_examples=300)
@given(
    st.lists(
        st.lists(PLAIN_CELLS, min_size=2, max_size=2) | st.lists(CELLS, max_size=3), max_size=12
    ),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_arrow_gives_the_rows_and_the_errors_of_the_plain_reader(rows, ending, encoding):
    data = ending.join(map(",".join, [["x", "y"], *rows])).encode(encoding)

    def outcome(found):
        try:
            return [(number, cells) for number, cells in found if any(cells)]
        except InputError as error:
            return str(error)

    plain = grids.grids(io.BytesIO(data), "t.csv", "utf-8")[0].rows(lenient=False)
    with patch.object(arrow_csv, "BLOCK_BYTES", 24):
        assert outcome(grids._large_rows(io.BytesIO(data), "t.csv", ",", False)) == outcome(plain)


def test_a_stray_quote_deep_in_a_large_table_is_named(write):
    rows = [f'e{n},"{"word " * 200}"\n' for n in range(9000)]
    data = "essay_id,text\n" + "".join(rows)
    assert (
        sum(len(own) for own, _ in arrow_csv.regular_rows(io.BytesIO(data.encode()), ",")) == 9001
    )
    with pytest.raises(InputError, match="row 8002 has a stray quote"):
        read_essays(write("t.csv", data.replace('e8000,"word', 'e8000,"a "word')))
