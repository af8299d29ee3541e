"""Word, OpenDocument, PowerPoint and RTF files read as their programs show them."""

import io
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfbase.rl_codecs import RL_Codecs
from support import docx, run_of, zipped

from lsa_index import InputError
from lsa_index.core import limits
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.documents.read import document_paragraphs, document_tables, read_document

SPACES = (
    " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in "w m a p o s t d x wp wps".split())
    + ' xmlns:r="urn:/relationships"'
)


def read(data, name="a.docx"):
    return read_document(data, name, ReadOptions())


def xml(root, body):
    return f"<{root} {SPACES}>{body}</{root}>"


def links(**targets):
    """Each link's kind is its id."""
    each = (f'<Link Id="{key}" Type="x/{key}" Target="{to}"/>' for key, to in targets.items())
    return f"<Links>{''.join(each)}</Links>"


def word(body, styles="", numbering="", inner=None):
    parts = {
        "word/document.xml": xml("w:document", f"<w:body>{body}</w:body>"),
        "word/styles.xml": xml("w:styles", styles),
        "word/numbering.xml": xml("w:numbering", numbering),
    }
    if inner:
        parts |= {f"word/{inner[0]}": inner[1], "word/_rels/document.xml.rels": links(x=inner[0])}
    return zipped(parts)


def run(text, formatting=""):
    return f"<w:r><w:rPr>{formatting}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, formatting="", of_run=""):
    return f"<w:p><w:pPr>{formatting}</w:pPr>{run(text, of_run)}</w:p>"


def style(name, inside):
    return f'<w:style w:styleId="{name}">{inside}</w:style>'


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def fraction(above, below):
    return f"<m:f><m:num>{above}</m:num><m:den>{below}</m:den></m:f>"


@pytest.mark.parametrize(
    ("equation", "typed"),
    [
        (fraction(math(1), math(2)), "1/2"),
        (math(3) + fraction(math(1), math(2)) + math("x"), "3 1/2 x"),
        (fraction(math("a+b"), math("2a")), "(a+b)/(2a)"),
        (fraction(f"<m:d><m:e>{math('a+b')}</m:e></m:d>", math(4)), "(a+b)/4"),
        (fraction(math("(a)+(b)"), fraction(math(1), math(2))), "((a)+(b))/(1/2)"),
        (f"<m:sSup><m:e>{math('e')}</m:e><m:sup>{math('n+1')}</m:sup></m:sSup>", "e^(n+1)"),
        (f"<m:sSub><m:e>{math('CO')}</m:e><m:sub>{math(2)}</m:sub></m:sSub>", "CO2"),
        (f"<m:rad><m:deg/><m:e>{math('x+1')}</m:e></m:rad>", "√(x+1)"),
        (f"<m:rad><m:deg>{math(3)}</m:deg><m:e>{math(8)}</m:e></m:rad>", "8^(1/3)"),
    ],
)
def test_an_equation_reads_as_one_would_type_it(equation, typed):
    assert read(word(f"<w:p><m:oMath>{equation}</m:oMath></w:p>")).paragraphs == (typed,)


def test_symbol_fonts_and_powers_keep_their_meaning():
    runs = (
        run("10 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("m ")
        + '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>'
        + run(" b ", '<w:rFonts w:ascii="Symbol"/>') + run("10")
        + "".join(run(piece, '<w:vertAlign w:val="superscript"/>') for piece in "-12")
    )  # fmt: skip
    assert read(word(f"<w:p>{runs}</w:p>")).paragraphs == ("10 μm → β 10^-12",)


def test_the_symbol_font_agrees_with_adobe_s_table():
    RL_Codecs.register()
    codes = bytes([*b"ABGPSabcdegklpqrstw", 0xA3, 0xA5, 0xAE, 0xB0, 0xB1, 0xB3, 0xB9, 0xD6, 0xF2])
    text = "".join(chr(0xF000 + code) for code in codes)
    document = read(word(paragraph(text, of_run='<w:rFonts w:ascii="Symbol"/>')))
    assert document.paragraphs == (codes.decode("symbol"),)


@pytest.mark.parametrize("mark", ['<w:framePr w:dropCap="drop"/>', "<w:rPr><w:del/></w:rPr>"])
def test_a_drop_cap_or_a_deleted_paragraph_mark_runs_on(mark):
    body = paragraph("K", mark) + paragraph("oalas sleep.") + paragraph("Last.", mark)
    assert read(word(body)).paragraphs == ("Koalas sleep.", "Last.")


WHITE = '<w:color w:val="FFFFFF"/>'
STYLES = (
    style("Pale", f"<w:rPr>{WHITE}</w:rPr>")
    + style("Child", '<w:basedOn w:val="Pale"/>')
    + style("Gone", '<w:basedOn w:val="Gone"/><w:rPr><w:vanish/></w:rPr>')
    + '<w:style w:type="table" w:styleId="Banded"><w:tblStylePr><w:shd w:fill="000080"/></w:tblStylePr></w:style>'
)


def table(content, of_table="", of_cell=""):
    return f"<w:tbl><w:tblPr>{of_table}</w:tblPr><w:tr><w:tc><w:tcPr>{of_cell}</w:tcPr>{content}</w:tc></w:tr></w:tbl>"


def text_box(content, fill="", place=""):
    shape = (
        f"<wps:wsp><wps:spPr>{fill}</wps:spPr><w:txbxContent>{content}</w:txbxContent></wps:wsp>"
    )
    return f"<w:p><w:r><w:drawing><wp:anchor>{place}{shape}</wp:anchor></w:drawing></w:r></w:p>"


@pytest.mark.parametrize(
    "body",
    [
        paragraph("Secret", of_run='<w:color w:val="FAFAFA"/>'),
        paragraph("Secret", of_run='<w:sz w:val="2"/>'),
        paragraph("Secret", of_run='<w:w w:val="1"/>'),
        paragraph("Secret", of_run='<w:rStyle w:val="Gone"/>'),
        paragraph("Secret", '<w:pStyle w:val="Child"/>'),
        paragraph("Secret", of_run='<w:color w:val="000000"/><w:highlight w:val="black"/>'),
        table(paragraph("Secret", of_run=WHITE)),
        text_box(paragraph("Secret", of_run=WHITE), "<a:noFill/>"),
        text_box(paragraph("Secret"), place="<wp:positionH><wp:posOffset>90000000</wp:posOffset></wp:positionH>"),
        f"<w:p><m:oMath><m:r><w:rPr>{WHITE}</w:rPr><m:t>Secret</m:t></m:r></m:oMath></w:p>",
        f"<w:p>{''.join(run(letter, WHITE) for letter in 'Secret')}</w:p>",
    ],
    ids=range(11),
)  # fmt: skip
def test_hidden_text_in_word_is_left_out_and_flagged(body):
    document = read(word(paragraph("Seen.") + body, STYLES))
    assert (document.paragraphs, document.flags) == (("Seen.",), ("hidden-text",))


@pytest.mark.parametrize(
    "body",
    [
        paragraph("Seen.", '<w:shd w:fill="1F3864"/>', WHITE),
        paragraph("Seen.", '<w:shd w:fill="000000"/>'),
        paragraph("Seen.", '<w:pStyle w:val="Child"/>', '<w:color w:val="auto"/>'),
        paragraph("Seen.", '<w:pStyle w:val="Gone"/>', '<w:vanish w:val="0"/>'),
        table(paragraph("Seen.", of_run=WHITE), of_cell='<w:shd w:fill="000080"/>'),
        table(paragraph("Seen.", of_run=WHITE), '<w:tblStyle w:val="Banded"/>'),
        text_box(paragraph("Seen.", of_run=WHITE), '<a:solidFill><a:schemeClr val="accent1"/></a:solidFill>'),
        paragraph("Seen.") + paragraph("Wrong.", of_run="<w:dstrike/>") + paragraph(" ", of_run=WHITE),
    ],
    ids=range(8),
)  # fmt: skip
def test_white_on_dark_and_struck_out_text_raise_no_flag(body):
    document = read(word(body, STYLES))
    assert (document.paragraphs, document.flags) == (("Seen.",), ())


def test_a_table_s_white_header_is_kept_for_a_rubric():
    body = table(paragraph("Criterion", of_run=WHITE), of_cell='<w:shd w:fill="000080"/>')
    assert document_tables(word(body), "a.docx") == [[["Criterion"]]]


@given(st.lists(st.tuples(st.text("abcé", min_size=2), st.sampled_from(["", "<w:b/>", "<w:strike/>", "<w:vanish/>"]))))  # fmt: skip
def test_exactly_the_visible_runs_are_read(runs):
    document = read(word(f"<w:p>{''.join(run(*each) for each in runs)}</w:p>"))
    assert "".join(document.paragraphs) == "".join(t for t, kind in runs if kind in ("", "<w:b/>"))
    assert bool(document.flags) == any(kind == "<w:vanish/>" for _, kind in runs)


def test_word_s_list_numbers_stand_beside_the_text():
    def level(depth, kind, text):
        return f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'

    def item(list_id, depth=0):
        return paragraph(
            "x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        )

    numbering = f"""<w:abstractNum w:abstractNumId="0">{level(0, "decimal", "Question %1")}
    {level(1, "lowerLetter", "%1%2)")}{level(2, "bullet", "o")}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>"""
    styles = style(
        "H", '<w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    )
    by_style = paragraph("x", '<w:pStyle w:val="H"/>')
    body = (
        item(1) + item(1, 1) + item(1, 1) + item(1, 2) + by_style + item(1, 1) + item(2) + item(2)
    )
    document = read(word(body + item(0), styles, numbering))
    assert (document.paragraphs, document.headings) == (("x",) * 9, {4})
    assert document.numbers == {
        0: "Question 1", 1: "1a)", 2: "1b)", 4: "Question 2", 5: "2a)", 6: "Question 7", 7: "Question 8",
    }  # fmt: skip


@given(st.integers(1, 3999))
def test_a_roman_numeral_adds_up_to_its_number(number):
    worth = [
        dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))[x]
        for x in numeral(number, "I")
    ]
    assert sum(-a if a < b else a for a, b in zip(worth, [*worth[1:], 0], strict=True)) == number


@pytest.mark.parametrize(
    "inner",
    [
        ("c.html", "<p>Café.</p>"),
        ("c.txt", "Café."),
        ("c.rtf", r"{\rtf1 Caf\'e9.}"),
        ("c.docx", docx(f"<w:p>{run_of('Café.')}</w:p>")),
        ("c.mht", 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9.</p>\n--b--'),
    ],
    ids=lambda inner: inner[0],
)  # fmt: skip
def test_an_imported_chunk_is_read_in_its_place(inner):
    body = paragraph("One.") + '<w:altChunk r:id="x"/>' + paragraph("Three.")
    assert read(word(body, inner=inner)).paragraphs == ("One.", "Café.", "Three.")


def test_smart_art_is_read():
    nodes = xml("d:dataModel", "<d:t><a:p><a:r><a:t>Joey</a:t></a:r></a:p><a:p/></d:t>")
    body = '<w:p><w:r><w:drawing><d:relIds r:dm="x"/></w:drawing></w:r></w:p>'
    assert read(word(body, inner=("diagrams/data1.xml", nodes))).paragraphs == ("Joey",)


@pytest.mark.parametrize(
    ("program", "cause"), [("Package", "o.bin"), ("Equation.3", "equation"), ("Excel.Chart.8", "")]
)
def test_an_embedded_object_is_reported_unless_it_is_a_figure(program, cause, caplog):
    embedded = (
        f'<w:p><w:r><w:object><o:OLEObject ProgID="{program}" r:id="x"/></w:object></w:r></w:p>'
    )
    data = word(paragraph("One.") + embedded, inner=("o.bin", b"\xd0\xcf\x11\xe0"))
    assert [cause in message for message in read(data).unread] == [True] * bool(cause)
    assert document_paragraphs(data, "a.docx", None) == ["One."]
    assert len(caplog.records) == bool(cause)


def test_a_small_file_of_endless_paragraphs_is_refused_before_it_is_parsed():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b"<p/>" * (4 * limits.DOCUMENT_TAGS))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 3,000,000 tags"):
            read(data.getvalue())
        assert tracemalloc.get_traced_memory()[1] < 20 * limits.MB
    finally:
        tracemalloc.stop()


def open_document(body, styles="", **parts):
    content = f"<o:automatic-styles>{styles}</o:automatic-styles><o:body>{body}</o:body>"
    return read(zipped({"content.xml": xml("o:document-content", content)} | parts), "a.odt")


def test_opendocument_styles_hide_and_strike_out():
    def text_style(name, settings, parent=""):
        return f'<s:style s:name="{name}" s:family="text" s:parent-style-name="{parent}"><s:text-properties {settings}/></s:style>'

    styles = (
        text_style("white", 'x:color="#ffffff"') + text_style("child", "", "white")
        + text_style("dark", 'x:background-color="#000000"', "white")
        + text_style("tiny", 'x:font-size="10%"') + text_style("none", 't:display="none"')
        + text_style("struck", 's:text-line-through-style="solid"')
    )  # fmt: skip
    names = ("child", "dark", "tiny", "none", "struck")
    spans = "".join(f'<t:span t:style-name="{name}">{name}</t:span> ' for name in names)
    document = open_document(f"<t:p>{spans}end</t:p>", styles)
    assert (document.paragraphs, document.flags) == (("dark end",), ("hidden-text",))


def test_opendocument_lists_count_on_and_start_again():
    styles = """<t:list-style s:name="L"><t:n t:level="1" s:num-format="1" s:num-suffix="."/>
    <t:n t:level="2" s:num-format="a" s:num-suffix=")" t:display-levels="2"/></t:list-style>
    <t:outline-style s:name="Outline"><t:n t:level="1" s:num-format="I" s:num-prefix="Part "/></t:outline-style>"""
    item = "<t:list-item><t:p>x</t:p></t:list-item>"
    body = f"""<t:h>x</t:h><t:list t:style-name="L"><t:list-item><t:p>x</t:p><t:list>{item}</t:list></t:list-item></t:list>
    <t:p>x</t:p><t:list t:style-name="L" t:continue-numbering="true">{item}</t:list><t:h>x</t:h><t:list t:style-name="L">{item}</t:list>"""
    document = open_document(body, styles)
    assert document.numbers == {0: "Part I", 1: "1.", 2: "1.a)", 4: "2.", 5: "Part II", 6: "1."}
    assert document.headings == {0, 5}


def test_an_opendocument_equation_stays_in_its_sentence():
    equation = "<math><semantics><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>4</mn></mfrac><annotation>over</annotation></semantics></math>"
    body = '<t:p>It is <d:frame><d:object x:href="./Object 1"/><d:image/></d:frame>.</t:p>'
    document = open_document(body, **{"Object 1/content.xml": equation})
    assert (document.paragraphs, document.unread) == (("It is (a+b)/4.",), ())


def test_slides_come_in_their_order_with_the_speaker_s_notes():
    def shape(text, role="body", of_run=""):
        return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr><a:p><a:r><a:rPr>{of_run}</a:rPr><a:t>{text}</a:t></a:r></a:p></p:sp>'

    white = '<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>'
    parts = {
        "ppt/presentation.xml": xml("p:presentation", '<p:sldIdLst><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p:sldIdLst>'),
        "ppt/_rels/presentation.xml.rels": links(a="slides/1.xml", b="slides/2.xml"),
        "ppt/slides/1.xml": xml("p:sld", shape("Last") + shape("Secret", of_run=white)),
        "ppt/slides/2.xml": xml("p:sld", shape("Body") + shape("Title", "title") + shape("1", "sldNum")),
        "ppt/slides/_rels/2.xml.rels": links(notesSlide="../notes.xml"),
        "ppt/notes.xml": xml("p:notes", shape("Notes")),
    }  # fmt: skip
    document = read(zipped(parts), "a.pptx")
    assert (document.paragraphs, document.headings) == (("Title", "Body", "Notes", "Last"), {0})


def test_rtf_is_read_as_its_program_shows_it():
    text = r"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Arial;}}
{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}{\info{\title No}}{\header Page}{\*\generator No}
\pard\outlinelevel0 Caf\'e9 \u8364\'3f5 {\f2\'e4\'e0} \u-10179?\u-9176?\par
\pard{\listtext 2.\tab}10 {\f1 m}m{\strike  wide}{\deleted  no}{\cf1  white}{\v  gone}{\fs2  tiny} \{a\}{\footnote Note.}\par
{\cf1\highlight2 Seen} {\field{\*\fldinst HYPERLINK x}{\fldrslt link}} {\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 2}}}}}}"""
    document = read(text.encode(), "renamed.doc")
    assert document.paragraphs == ("Café €5 да 🐨", "10 μm {a}", "Note.", "Seen link 1/2")
    assert (document.numbers, document.headings, document.flags) == (
        {1: "2."},
        {0},
        ("hidden-text",),
    )
    assert "cut short" in read(text[:-40].encode(), "a.rtf").unread[0]


@given(st.lists(st.sampled_from(r"{ } \ \* \u \u-1 \'e \'e9 \bin9 \par \cell \pict \moMath \mr \mf \footnote \uc0 \cf9 \object \listtext a ;".split())))  # fmt: skip
def test_broken_rtf_is_read_or_refused_plainly(pieces):
    try:
        document = read(("{\\rtf1 " + " ".join(pieces)).encode(), "a.rtf")
    except InputError as error:
        assert str(error).startswith("a.rtf: ")
    else:
        assert all(text.encode() for text in document.paragraphs)


def field(inside):
    return f"<w:r><w:fldChar><w:ffData>{inside}</w:ffData></w:fldChar></w:r>"


def test_a_form_field_is_read_as_it_is_shown():
    entries = '<w:listEntry w:val="bamboo"/><w:listEntry w:val="leaves"/>'
    lists = [field(f"<w:ddList>{own}{entries}</w:ddList>") for own in ('<w:result w:val="1"/>', "")]
    empty, ticked = (
        field(f'<w:checkBox><w:default w:val="0"/>{own}</w:checkBox>')
        for own in ("", "<w:checked/>")
    )
    body = f"<w:p>{lists[0]}{run(', not ')}{lists[1]}</w:p>"
    body += f"<w:p>{run('They are ')}{empty}{run(' bears ')}{ticked}{run(' grey')}</w:p>"
    assert read(word(body)).paragraphs == ("leaves, not bamboo", "They are", "☐ bears", "☒ grey")


def test_a_box_after_its_text_or_in_a_cell_of_its_own_is_put_before_it():
    page = "<p>bears ☐ grey ☒</p><table><tr><td>They fly.<td>☐<tr><td>☒<td>They climb.</table>"
    texts = read(page.encode(), "a.html").paragraphs
    assert texts == ("☐ bears", "☒ grey", "☐ They fly.", "☒ They climb.")


@pytest.mark.parametrize(
    ("before", "raised", "expected"),
    [
        ("It makes insulin", ["12"], "It makes insulin"),
        ("It needs ATP", ["1", ",", "2"], "It needs ATP"),
        ("It is so.", ["[3]"], "It is so."),
        ("5 cm", ["2"], "5 cm2"),
        ("E = mass × speed", ["2"], "E = mass × speed^2"),
        ("10", ["-", "6"], "10^-6"),
        ("the 4", ["th"], "the 4th"),
    ],
)
def test_a_raised_citation_is_left_out_and_a_power_stays(before, raised, expected):
    runs = "".join(run(text, '<w:vertAlign w:val="superscript"/>') for text in raised)
    assert read(word(f"<w:p>{run(before)}{runs}</w:p>")).paragraphs == (expected,)


def test_a_footnote_follows_the_paragraph_that_has_its_mark():
    body = f'<w:p>{run("One.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>{paragraph("Two.")}'
    note = f'<w:footnote w:id="2">{paragraph("A note.")}</w:footnote>'
    data = word(body, inner=("footnotes.xml", xml("w:footnotes", note)))
    assert read(data).paragraphs == ("One.", "A note.", "Two.")
