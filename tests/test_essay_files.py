import io
import os
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas
from support import KOALA, docx, run_of, zipped

from lsa_index import InputError, read_essays
from lsa_index.base import limits

PARAGRAPHS = [
    " ".join(
        f"The {animal} was seen on day {day} beside the river, and then it walked away."
        for day in range(1, n)
    )
    for animal, n in (("koala", 5), ("wombat", 9), ("quokka", 4))
]


def paragraphs(write, name, content):
    [essay] = read_essays(write(name, content))
    assert not essay.problem
    return list(essay.paragraphs)


def pdf(texts, step=14, gap=0, indent=0, lines_a_page=8, **options):
    data = io.BytesIO()
    canvas, y, count = Canvas(data, **options), 760, 0

    def turn():
        canvas.drawString(72, 800, "Field notes, week 3")
        canvas.drawString(280, 40, f"Page {canvas.getPageNumber()}")
        canvas.showPage()

    for text in texts:
        for number, line in enumerate(text if isinstance(text, list) else textwrap.wrap(text, 75)):
            if count == lines_a_page:
                turn()
                y, count = 760, 0
            canvas.drawString(72 + indent * (number == 0), y, line)
            y, count = y - step, count + 1
        y -= gap
    turn()
    canvas.save()
    return data.getvalue()


@pytest.mark.parametrize(
    "layout", [{"gap": 10}, {"indent": 25}, {"step": 28, "indent": 25}, {"step": 28, "gap": 20}]
)
def test_pdf_paragraphs_run_across_pages_without_headers_or_numbers(write, layout):
    assert paragraphs(write, "a.pdf", pdf(PARAGRAPHS, **layout)) == PARAGRAPHS


def test_pdf_hyphenation_is_undone_but_real_hyphens_stay(write):
    lines = [
        "A well-known animal of the eastern forests is a marsu-",
        "pial that sleeps all day, and its diet is just as well-",
        "known.",
    ]
    expected = "A well-known animal of the eastern forests is a marsupial that sleeps all day, and its diet is just as well-known."
    assert paragraphs(write, "a.pdf", pdf([lines, PARAGRAPHS[1]], gap=12))[0] == expected


def test_word_files_are_read_with_changes_accepted(write):
    body = f"""<w:p>{run_of("They live in ")}<w:del><w:r><w:delText>jungle</w:delText></w:r></w:del>
    <w:ins>{run_of("forest.")}</w:ins><w:r><w:commentReference/></w:r></w:p>
    <w:p><w:moveFrom>{run_of("Moved.")}</w:moveFrom><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p>
    <w:sdt><w:sdtContent><w:p>{run_of("In a control.")}</w:p></w:sdtContent></w:sdt>
    <w:tbl><w:tr><w:tc><w:p>{run_of("In a cell.")}</w:p></w:tc></w:tr></w:tbl>"""
    assert paragraphs(write, "a.docx", docx(body)) == [
        "They live in forest.",
        "In a control.",
        "In a cell.",
    ]


def test_opendocument_files_are_read_with_changes_accepted(write):
    xml = """<o:document-content xmlns:o="urn:o" xmlns:t="urn:t"><o:body>
    <t:tracked-changes><t:deletion><t:p>jungle</t:p></t:deletion></t:tracked-changes><t:h>Koalas</t:h>
    <t:p>They<t:s/>live <o:annotation><t:p>Why?</t:p></o:annotation>in <t:span>dry</t:span> forest.</t:p>
    </o:body></o:document-content>"""
    assert paragraphs(write, "a.odt", zipped({"content.xml": xml})) == [
        "Koalas",
        "They live in dry forest.",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.html",
            "<title>x</title><style>p{}</style><p>One <b>is</b>\n &lt;b&gt;.<p>Two<del> "
            "not</del>.<i hidden>x</i>",
        ),
        ("a.html", "One is &lt;b&gt;.<br><br>Two."),
        (
            "a.html",
            "<p>One is &lt;b&gt;.<![ x]><p hidden>x<ul><li style='display:none'>y<li>Two.</ul>",
        ),
        (
            "a.md",
            "---\ntitle: x\n---\n# One *is* <b>.\n\n<!-- note -->\n\n- [Two](http://example.org).",
        ),
        ("a.TXT", "One is <b>.\r\nTwo.".encode("utf-16")),
    ],
)
def test_markup_is_not_part_of_the_text(write, name, content):
    assert paragraphs(write, name, content) == ["One is <b>.", "Two."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_are_recognised(write, encoding):
    text = "A naïve visitor’s “bear” è già un marsupiale."
    assert paragraphs(write, "a.txt", text.encode(encoding)) == [text]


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
        ("bad.pdf", pdf(PARAGRAPHS, encrypt="secret"), "encrypted"),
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


def test_a_scan_says_to_run_ocr(write):
    data = io.BytesIO()
    canvas = Canvas(data)
    canvas.rect(10, 10, 100, 100, fill=1)
    canvas.save()
    assert "OCR" in read_essays(write("scan.pdf", data.getvalue()))[0].problem


def test_duplicate_ids_are_named(cli, write):
    write("class/same.txt", "One.")
    write("class/same.md", "Two.")
    assert "same (class/same.md and class/same.txt)" in cli("paragraphs", "class").error


def test_a_zip_is_refused_past_the_limit_and_is_never_unpacked(write, tmp_path, monkeypatch):
    path = write("in/a.zip", zipped({"../out.txt": "word " * 1000}))
    assert read_essays(path)[0].essay_id == "out"
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_essays(path)


def test_a_picture_beside_an_essay_is_noted_but_alone_is_a_problem(write, caplog):
    export = {
        "A_1_assignsubmission_file/a.txt": "One.",
        "A_1_assignsubmission_file/a.png": "",
        "B_2_assignsubmission_file/b.jpg": "",
    }
    assert [bool(essay.problem) for essay in read_essays(write("m.zip", zipped(export)))] == [
        False,
        True,
    ]
    assert "a.png" in caplog.text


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
