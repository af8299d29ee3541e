import io
import os

import pytest
from reportlab.pdfgen.canvas import Canvas
from support import KOALA, zipped

from lsa_index import InputError, read_essays
from lsa_index.core import limits


def encrypted_pdf():
    data = io.BytesIO()
    canvas = Canvas(data, encrypt="secret")
    canvas.drawString(72, 760, "Koalas eat leaves.")
    canvas.save()
    return data.getvalue()


def test_ids_are_file_names_with_a_folder_only_where_needed(write, tmp_path):
    for name in (
        "x/essay.txt",
        "y/essay.txt",
        "y/007.v2.txt",
        "y/.DS_Store",
        "y/~$essay.docx",
        "y/Thumbs.db",
    ):
        write(name, "Text.")
    assert sorted(essay.essay_id for essay in read_essays(tmp_path)) == [
        "007.v2",
        "x/essay",
        "y/essay",
    ]


def test_moodle_files_are_joined_by_participant(write):
    export = {
        "Student A_41_assignsubmission_file/one.txt": "One.",
        "Student A_41_assignsubmission_file/more.zip": zipped(
            {"two.txt": "Two.", "__MACOSX/._two.txt": "x"}
        ),
        "Student B_42_assignsubmission_onlinetext_onlinetext.html": "<p>Three.</p>",
    }
    found = [
        (e.essay_id, e.name, sorted(e.paragraphs))
        for e in read_essays(write("m.zip", zipped(export)))
    ]
    assert found == [("41", "Student A", ["One.", "Two."]), ("42", "Student B", ["Three."])]


def test_canvas_files_are_joined_by_user_without_canvas_own_heading(write):
    page = '<head><title>Essay: B</title></head><body><h1>Essay: B</h1><div style="width: 600px;">Three.</div>'
    export = {
        "studenta_LATE_51_9001_a_1.txt": "One.",
        "studenta_LATE_51_9002_b.txt": "Two.",
        "studentb_52_text.html": page,
    }
    found = [
        (e.essay_id, e.name, e.paragraphs) for e in read_essays(write("c.zip", zipped(export)))
    ]
    assert found == [("51", "studenta", ("One.", "Two.")), ("52", "studentb", ("Three.",))]


@pytest.mark.parametrize(
    "names",
    [
        "koala_2024_101_x wombat_2024_102_x",
        "bio_101_2024_a bio_101_2025_b",
        "bio_101_777_a bio_101_777_b",
        "lab_3_001_a lab_3_002_b",
    ],
)
def test_ordinary_numbered_names_are_not_taken_for_canvas(write, names):
    export = {f"{name}.txt": "One." for name in names.split()}
    assert len(read_essays(write("c.zip", zipped(export)))) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.docx", b"PK\x03\x04 cut short", "corrupt"),
        ("bad.doc", b"\xd0\xcf\x11\xe0 old", "old .doc"),
        ("bad.pdf", b"%PDF-1.4 cut short", "corrupt"),
        ("bad.pdf", encrypted_pdf(), "encrypted"),
        ("bad.pages", b"anything", "not read"),
        ("bad.zip", b"not a zip", "corrupt"),
        (
            "bad.zip",
            zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"e.txt": "Deep."})})})}),
            "nested",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_essay_is_listed_and_is_never_a_zero(cli, write, name, content, cause):
    write("class/good.txt", "Koalas eat leaves.")
    write(f"class/{name}", content)
    for command, column in (("score", "score"), ("index", "relevance")):
        done = cli(command, "class", "--ontology", KOALA, "--question", "What do koalas eat?")
        bad, good = done.rows
        assert (done.status, bad[column], good["problem"]) == (3, "", "")
        assert cause in bad["problem"]
        assert cause in done.err.splitlines()[-1]


def test_duplicate_ids_are_named(cli, write):
    write("class/same.txt", "One.")
    write("class/more.csv", "id,text\nsame,Two.")
    assert "same (class/more.csv row 2 and class/same.txt)" in cli("paragraphs", "class").error


@pytest.mark.parametrize("folder", ["", "A_41_assignsubmission_file/"])
def test_the_same_essay_in_two_formats_is_read_once(write, folder):
    files = {f"{folder}a.txt": "Koalas eat leaves.", f"{folder}a.html": "<p>Koalas eat leaves.</p>"}
    [essay] = read_essays(write("c.zip", zipped(files)))
    assert (essay.paragraphs, essay.problem) == (("Koalas eat leaves.",), "")


def test_two_texts_under_one_name_are_reported_and_do_not_stop_the_class(write):
    a, b = read_essays(write("c.zip", zipped({"a.txt": "One.", "a.md": "Two.", "b.txt": "Three."})))
    assert a.unreadable and "a.md, c.zip/a.txt have one name but different texts" in a.problem
    assert b.paragraphs == ("Three.",)


def test_a_name_may_start_with_a_dot_but_system_files_are_no_essays(write):
    essays = ["...And Why.txt", ".net essay.txt", ".notes.md", "..Drafts/b.txt"]
    litter = [".DS_Store", "._a.txt", ".~lock.a.odt#", ".git/config", "~$a.docx", ".a.txt.swp"]
    found = read_essays(write("c.zip", zipped(dict.fromkeys(essays + litter, "One."))))
    assert {essay.essay_id for essay in found} == {"...And Why", ".net essay", ".notes", "b"}


@pytest.mark.parametrize("table", ["not a workbook", "id,text\n,No id.", "x,y\n1,2"])
def test_one_bad_table_in_a_folder_does_not_stop_the_class(write, tmp_path, table):
    write("a.txt", "One.")
    write("c.xlsx" if table.startswith("not") else "c.csv", table)
    assert [(e.essay_id, e.unreadable) for e in read_essays(tmp_path)] == [
        ("a", False),
        ("c", True),
    ]


def test_a_zip_is_refused_past_the_limit_and_is_never_unpacked(write, tmp_path, monkeypatch):
    path = write("in/a.zip", zipped({"../out.txt": "word " * 1000}))
    assert read_essays(path)[0].essay_id == "out"
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_essays(path)


def test_a_picture_or_a_link_beside_some_text_is_work_that_was_not_read(write):
    export = {
        "A_1_assignsubmission_file/a.txt": "Page one.",
        "A_1_assignsubmission_file/page two.png": "",
        "B_2_assignsubmission_onlinetext/t.html": "<p>Here it is: https://example.org/d/1</p>",
    }
    a, b = read_essays(write("m.zip", zipped(export)))
    assert a.paragraphs == ("Page one.",) and "page two.png" in a.problem
    assert "a link" in b.problem


def test_a_file_named_inside_a_moodle_folder_keeps_its_student(write):
    assert read_essays(write("A_41_assignsubmission_file/essay.txt", "One."))[0].essay_id == "41"


def test_ids_have_one_form_however_the_name_was_stored(write):
    unflagged = zipped({"MXXller.txt": "One."}).replace(b"XX", "ü".encode())
    for path in (write("Mu\u0308ller.txt", "One."), write("a.zip", unflagged)):
        assert read_essays(path)[0].essay_id == "Müller"


@pytest.mark.skipif(os.name != "posix", reason="it needs links and POSIX limits")
def test_linked_folders_and_hundreds_of_zips_are_all_read(write, tmp_path):
    import resource

    for number in range(300):
        write(f"elsewhere/{number}.zip", zipped({f"{number}.txt": "One."}))
    write("class/a.txt", "One.")
    (tmp_path / "class/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "class/loop").symlink_to(tmp_path / "class")
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        assert [essay.paragraphs for essay in read_essays(tmp_path / "class")] == [("One.",)] * 301
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
