import io
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas
from support import docx, run_of, zipped

from lsa_index import InputError, read_essays
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.read import read_document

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


def test_a_scan_says_to_run_ocr(write):
    data = io.BytesIO()
    canvas = Canvas(data)
    canvas.rect(10, 10, 100, 100, fill=1)
    canvas.save()
    assert "OCR" in read_essays(write("scan.pdf", data.getvalue()))[0].problem


def read(text, name="a.html"):
    return read_document(text.encode(), name, ReadOptions())


@pytest.mark.parametrize(
    "page",
    [
        "<p class='a b'>Secret</p><style>/* x */ p.b { display: none }</style>",
        "<style>#a > b, .c { color: #FEFEFE }</style><p id=a><b>Secret</b></p>",
        "<style>div i { font-size: 1px !important }</style><div><p><i style='font-size:12pt'>Secret</i></div>",
        "<style>@media screen { [data-x] { visibility: hidden } }</style><p data-x>Secret</p>",
        "<p style='position: absolute; left: -9999px'>Secret</p>",
        "<p style='height: 0; overflow: hidden'>Secret</p>",
        "<p style='opacity: 0'>Secret</p>",
        "<p style='color: rgba(0, 0, 0, 0)'>Secret</p>",
        "<p style='background: black'>Secret</p>",
        "<p style='font-size: 50%'><span style='font-size: .4em'>Secret</span></p>",
        "<font color=white>Secret</font>",
    ],
)
def test_hidden_text_in_html_is_left_out_and_flagged(page):
    document = read(f"<p>Seen.</p>{page}")
    assert (document.paragraphs, document.flags) == (("Seen.",), ("hidden-text",))


@pytest.mark.parametrize(
    "page",
    [
        "<style>body { background: #222; color: white }</style><p>Seen.",
        "<p style='background: url(a.png); color: white'>Seen.",
        "<style>@media print { p { display: none } } p:hover, div p { color: white }</style><p>Seen.",
        "<style>.a { color: black } p { color: white }</style><p class=a>Seen.",
        "<div style='font-size: 0'><p style='font: bold 16px/1 serif'>Seen.",
        "<p>Seen.<span style='text-decoration: line-through'>Wrong.</span><script>var a</script>",
    ],
)
def test_ordinary_styles_raise_no_flag(page):
    document = read(page)
    assert (document.paragraphs, document.flags) == (("Seen.",), ())


def test_lists_keep_the_numbers_that_a_reader_sees():
    page = read("<h2>T</h2><ol start=3><li><p>x<p>x<ol type=a><li>x</ol><li>x<ul><li>x</ul></ol>")
    assert (page.numbers, page.headings) == ({1: "3.", 3: "a.", 4: "4."}, {0})
    markdown = read("1) x\n3) y\n\n- z", "a.md")
    assert (markdown.paragraphs, markdown.numbers) == (("x", "y", "z"), {0: "1)", 1: "3)"})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.html",
            '<meta http-equiv="Refresh" content="0; url=https://example.org"><h1>Essay: B</h1>',
        ),
        ("a.url", "[InternetShortcut]\nURL=https://example.org"),
        ("a.gdoc", "{}"),
        ("a.txt", "https://example.org/essay"),
    ],
)
def test_a_link_is_no_essay(name, content):
    with pytest.raises(InputError, match="link to work that was not read"):
        read(content, name)
