"""A class's files as they really arrive: nobody is lost, invented or counted twice in silence."""

import zipfile

import psutil
import pytest
from support import docx, run_of, zipped

from lsa_index import InputError, read_essays
from lsa_index.core.sources import find_sources

TEXT = "Koalas eat leaves."


def problems(essays):
    return {essay.essay_id: essay.problem.rpartition(": ")[2] for essay in essays}


def test_a_student_with_an_empty_folder_is_listed(write, tmp_path):
    files = {
        "A_1_assignsubmission_file/a.txt": TEXT,
        "A_1_assignsubmission_onlinetext/": "",
        "B_2_assignsubmission_file/": "",
    }
    empty = "the folder is empty; ask for the work"
    assert problems(read_essays(write("c.zip", zipped(files)))) == {"1": "", "2": empty}
    write("class/Ann/a.txt", TEXT)
    (tmp_path / "class/Bo").mkdir()
    (tmp_path / "class/Ann/drafts").mkdir()
    assert problems(read_essays(tmp_path / "class")) == {"a": "", "Bo": empty}


def test_a_zip_that_is_cut_short_is_refused(write):
    path, essay = write("c.zip", b""), docx(f"<w:p>{run_of(TEXT)}</w:p>")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_STORED) as archive:
        archive.writestr("a.docx", essay)
        archive.writestr("b.txt", TEXT * 100)
    with pytest.raises(InputError, match="cut short"):
        read_essays(write("c.zip", path.read_bytes()[: len(essay) + 500]))


def test_no_zip_stays_open(write):
    path = write("c.zip", zipped({"inner.zip": zipped({"a.txt": TEXT}), "bad.zip": "no zip"}))
    sources = find_sources(path)
    assert sources[1].read() == TEXT.encode()
    assert str(path) not in [file.path for file in psutil.Process().open_files()]


def test_joined_files_and_a_student_who_is_there_twice_are_named(write, caplog):
    files = {f"Ann Lee_1_assignsubmission_file/{n}.txt": f"Part {n}." for n in "ab"}
    read_essays(
        write("c.zip", zipped(files | {"Lee, Ann (1).txt": TEXT, "1 2.txt": "", "2 1.txt": ""}))
    )
    assert "several files were read as one essay for Ann Lee" in caplog.text
    assert "a student may be here twice: Ann Lee (1) and Lee, Ann (1)\n" in caplog.text


@pytest.mark.parametrize(
    "book",
    [
        "Identifier,Full name,Grade,Maximum grade\nParticipant 1,A,,10.00",
        "Student,ID,SIS Login ID,Section,Essay (8)\n    Points Possible,,,,20\nA,1,a,x,",
        "Last Name,First Name,Username,Essay [Total Pts: 100 Score] |77\nA,B,a,",
    ],
)
def test_a_gradebook_among_the_essays_is_no_student(write, tmp_path, book):
    write("class/a.txt", TEXT)
    with pytest.raises(InputError, match="it is a gradebook"):
        read_essays(write("class/grades.csv", book))
    assert problems(read_essays(tmp_path / "class")) == {"a": ""}


@pytest.mark.parametrize(
    ("text", "is_elsewhere"),
    [
        ("Koalas eat eucalypt leaves (https://example.org/k).", False),
        ("They eat leaves. Source: https://example.org/k", False),
        ("Here is my essay: https://example.org/k", True),
        ("My essay (https://example.org/k)", True),
        ("I wrote it online. https://docs.google.com/d/1", True),
    ],
)
def test_a_link_that_is_cited_is_not_work_elsewhere(write, text, is_elsewhere):
    assert bool(read_essays(write("a.txt", text))[0].problem) == is_elsewhere


def test_ids_that_a_spreadsheet_took_for_numbers(cli, write):
    write("e.csv", f"essay_id,question_id,text\n101,1,{TEXT}\n007,1,They sleep.")
    write("q.csv", f"question_id,question,reference\n1,What do they eat?,{TEXT}")
    write("g.csv", "essay_id,question_id,grade\n101.0,1.0,3\n7.0,1.0,1")
    write("v.csv", "essay_id,question_id,point_id,verdict\n101.0,1.0,1.0,missing")
    score = "score", "e.csv", "--questions", "q.csv"
    assert [row["grade"] for row in cli(*score, "--grades", "g.csv").rows] == ["3", "1"]
    first = cli(*score, "--verdicts", "v.csv", "--by-point").rows[0]
    assert (first["verdict"], first["source"]) == ("missing", "teacher")


def test_a_raised_number_in_plain_text_is_not_part_of_its_word(cli, write):
    write("r.txt", "The pancreas secretes insulin.")
    essay = write("a.txt", "The pancreas secretes insulin¹² after a meal.")
    done = cli("score", essay, "--question", "What is made?", "--reference", "r.txt", "--by-point")
    assert done.rows[0]["verdict"] == "covered"
