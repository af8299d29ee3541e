"""PDFs and pictures: every page is read or reported, and a figure is neither."""

import base64
import io
import random
import shutil
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfgen.canvas import Canvas
from support import zipped

from lsa_index import InputError
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.ocr import check_ocr
from lsa_index.formats.documents.read import read_document

needs_ocr = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")

SEEN = "Koalas sleep for most of the day."
WRITTEN = (
    "Koalas do not live in the jungle. They live in dry forest in the east of the country, where "
    "they eat leaves. The leaves give little energy, so they rest for most of the day. Roads and "
    "dogs are a danger to them."
)
ESSAY = " ".join([SEEN] * 10)


def read(data, name="a.pdf", **options):
    return read_document(data, name, ReadOptions(**options))


def pdf(*pages):
    data = io.BytesIO()
    canvas = Canvas(data)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def typed(canvas, text=SEEN, top=760, mode=0):
    lines = canvas.beginText(72, top)
    lines.setTextRenderMode(mode)
    lines.textLines(textwrap.wrap(text, 70))
    canvas.drawText(lines)


def page(*steps, text=SEEN):
    return lambda canvas: [typed(canvas, text), *(step(canvas) for step in steps)]


def note(kind, box, **entries):
    own = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray(box)}
    return lambda canvas: canvas._addAnnotation(PDFDictionary(own | entries))


def print_on_paper():
    image = Image.new("L", (1190, 1684), 255)
    lines = textwrap.fill(WRITTEN, 60)
    ImageDraw.Draw(image).text((144, 140), lines, font=ImageFont.load_default(28), spacing=8)
    return image


def scribbles():
    image, chance = Image.new("L", (1190, 1684), 225), random.Random(1)
    for y in range(200, 1400, 70):
        for left in range(100, 1000, 130):
            stroke = [(left + x, y + chance.randint(-16, 16)) for x in range(0, 100, 6)]
            ImageDraw.Draw(image).line(stroke, fill=40, width=2)
    return image


def chart():
    image = Image.new("L", (1200, 900), 255)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(28)
    draw.text((300, 20), "Koalas counted in each year of the survey", font=font)
    draw.line([(90, 80), (90, 800), (1150, 800)], width=3)
    for n in range(6):
        draw.rectangle((130 + 170 * n, 150 + 90 * n, 240 + 170 * n, 800), fill=110)
        draw.text((150 + 170 * n, 820), str(2010 + n), font=font)
    return image


def placed(image, box=(0, 0, 595, 842)):
    return lambda canvas: canvas.drawImage(ImageReader(image), *box)


def encoded(image, kind="PNG", **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def with_picture(suffix, text, image, width, height):
    """A document that shows a picture at this size in points."""
    png = encoded(image)
    if suffix == "pdf":
        return pdf(page(placed(image, (60, 20, width, height)), text=text))
    if suffix == "html":
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        return f'<p>{text}<img src="{source}" width={width / 0.75} height={height / 0.75}>'.encode()
    if suffix == "rtf":
        return rf"{{\rtf1 {text}\par{{\pict\picwgoal{20 * width}\pichgoal{20 * height} {png.hex()}}}}}".encode()
    if suffix == "odt":
        frame = f'<frame width="{width}pt" height="{height}pt"><image href="p.png"/></frame>'
        return zipped({"content.xml": f"<d><p>{text}{frame}</p></d>", "p.png": png})
    shown = (
        f'<inline><extent cx="{12700 * width}" cy="{12700 * height}"/><blip r:embed="p"/></inline>'
    )
    return zipped({
        "word/document.xml": f'<d xmlns:r="urn:/relationships"><p><r><t>{text}</t><drawing>{shown}</drawing></r></p></d>',
        "word/_rels/document.xml.rels": '<Links><Link Id="p" Target="p.png"/></Links>',
        "word/p.png": png,
    })  # fmt: skip


@pytest.mark.parametrize("suffix", ["pdf", "docx", "odt", "rtf", "html"])
@pytest.mark.parametrize(
    ("text", "image", "size", "reported"),
    [
        (ESSAY, chart, (450, 340), False),
        (SEEN, chart, (450, 340), False),
        (ESSAY, print_on_paper, (60, 80), False),
        (ESSAY, scribbles, (450, 640), True),
        (ESSAY, print_on_paper, (450, 640), True),
        ("Sam Roe, Essay 1", chart, (300, 220), True),
    ],
    ids=["chart", "short answer", "logo", "handwriting", "print", "only a name"],
)
def test_a_picture_is_reported_only_if_it_may_hold_work(suffix, text, image, size, reported):
    document = read(with_picture(suffix, text, image(), *size), f"a.{suffix}")
    assert document.paragraphs == (text,)
    assert ["--ocr" in message for message in document.unread] == [True] * reported


def test_scanned_pages_are_named_even_under_a_stamp_but_blank_ones_are_not():
    def stamped(canvas):
        placed(scribbles())(canvas)
        typed(canvas, "Scanned with a phone, and received on 2 March.", top=20)

    def in_strips(canvas):
        for n in range(40):
            placed(scribbles().crop((0, 42 * n, 1190, 42 * n + 42)), (0, 819 - 21 * n, 595, 21))(
                canvas
            )

    blank = placed(Image.new("L", (600, 800), 245))
    data = pdf(page(text=ESSAY), placed(scribbles()), stamped, blank, in_strips, lambda _: None)
    [message] = read(data).unread
    assert message.startswith("a.pdf: the scan or picture on pages 2-3, 5 was not read")


def test_writing_made_with_a_pen_is_reported_and_a_tick_is_not():
    def flattened(canvas):
        chance = random.Random(2)
        for y in range(300, 600, 30):
            for left in range(72, 500, 60):
                path = canvas.beginPath()
                path.moveTo(left, y)
                for x in range(3, 48, 3):
                    path.lineTo(left + x, y + chance.randint(-7, 7))
                canvas.drawPath(path)

    def ink(strokes):
        return note(
            "Ink",
            [72, 300, 400, 500],
            InkList=PDFArray([PDFArray([80, 310, 90, 330]) for _ in range(strokes)]),
        )

    documents = [read(pdf(page(step, text=ESSAY))) for step in (flattened, ink(30), ink(1))]
    assert [len(document.unread) for document in documents] == [1, 1, 0]


def test_a_scan_s_own_text_is_read_unless_it_is_nonsense():
    def scan(image, text):
        return lambda canvas: [placed(image)(canvas), typed(canvas, text, mode=3)]

    document = read(pdf(scan(print_on_paper(), WRITTEN)))
    assert (document.paragraphs, document.flags, document.unread) == ((WRITTEN,), (), ())
    nonsense = "Kealas ahye casteh frreat puathalia acalyrt icanes tnere bushiues eneryg " * 3
    assert "page 2" in read(pdf(page(), scan(print_on_paper(), nonsense))).unread[0]
    assert read(pdf(page(scan(Image.new("L", (9, 9), 255), WRITTEN)))).flags == ("hidden-text",)


@needs_ocr
def test_ocr_reads_print_in_its_place_and_leaves_handwriting_unread():
    data = pdf(page(), placed(print_on_paper()), placed(scribbles()), page(text="The end."))
    document = read(data, ocr=True)
    assert (document.paragraphs, document.flags) == ((SEEN, WRITTEN, "The end."), ("ocr",))
    assert "on page 3 was not read; OCR was not sure" in document.unread[0]


@needs_ocr
def test_ocr_reads_a_picture_file_and_one_in_a_document():
    tiff = encoded(print_on_paper(), "TIFF", save_all=True, append_images=[print_on_paper()])
    assert read(tiff, "a.tif", ocr=True).paragraphs == (WRITTEN, WRITTEN)
    data = with_picture("docx", "Sam Roe", print_on_paper(), 450, 640)
    assert read(data, "a.docx", ocr=True).paragraphs == ("Sam Roe", WRITTEN)


@needs_ocr
def test_ocr_names_a_language_that_it_lacks():
    with pytest.raises(InputError, match="data for the language 'xx'"):
        check_ocr("xx")


def test_without_ocr_or_tesseract_the_message_says_what_to_do(monkeypatch, tmp_path):
    with pytest.raises(InputError, match=r"a\.jpg: .*give --ocr"):
        read(encoded(print_on_paper(), "JPEG"), "a.jpg")
    with pytest.raises(InputError, match="could not be opened"):
        read(b"no picture", "a.heic")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="install it"):
        check_ocr("en")


def secret(canvas):
    canvas.drawString(72, 600, "Secret words")


def painted(grey):
    return lambda canvas: [canvas.setFillGray(grey), canvas.rect(60, 590, 300, 30, 0, 1)]


def in_grey(grey):
    return lambda canvas: canvas.setFillGray(grey)


def in_shrunken_group(canvas):
    canvas.beginForm("group")
    secret(canvas)
    canvas.endForm()
    canvas.scale(0.1, 0.1)
    canvas.doForm("group")


@pytest.mark.parametrize(
    "steps",
    [
        [in_grey(0.97), secret],
        [lambda canvas: canvas.setFontSize(1), secret],
        [lambda canvas: canvas.translate(0, 400), secret],
        [lambda canvas: canvas.setFillAlpha(0), secret],
        [lambda canvas: typed(canvas, "Secret words", 600, mode=3)],
        [painted(0), secret],
        [secret, painted(1)],
        [secret, placed(chart(), (50, 400, 400, 300))],
        [in_shrunken_group],
        [note("FreeText", [72, 500, 400, 600], Contents=PDFString("Secret"), DA=PDFString("1 g /Helv 12 Tf"))],
        [note("FreeText", [72, 500, 400, 600], Contents=PDFString("Secret"), F=2)],
    ],
    ids="white tiny outside clear unpainted black covered figure shrunken box unshown".split(),
)  # fmt: skip
def test_hidden_text_in_a_pdf_is_left_out_and_flagged(steps):
    document = read(pdf(page(*steps)))
    assert (document.paragraphs, document.flags) == ((SEEN,), ("hidden-text",))


def test_white_text_on_a_dark_ground_is_ordinary():
    document = read(pdf(page(painted(0.2), in_grey(1), secret)))
    assert (document.paragraphs, document.flags) == ((SEEN, "Secret words"), ())


def test_fields_and_typed_on_boxes_follow_their_questions():
    def form(canvas):
        canvas.drawString(72, 760, "1. Where do they live?")
        canvas.drawString(72, 600, "2. What do they eat?")
        note("FreeText", [72, 500, 400, 590], Contents=PDFString("Leaves."))(canvas)
        note("Text", [500, 500, 520, 520], Contents=PDFString("A comment."))(canvas)
        canvas.acroForm.textfield(name="a", value="In forest.", x=72, y=650, height=100)

    expected = ("1. Where do they live?", "In forest.", "2. What do they eat?", "Leaves.")
    assert read(pdf(form)).paragraphs == expected


def pieces(*runs, y=760):
    """Each run is its text, its size and how far it is raised."""

    def draw(canvas):
        x = 72
        for text, size, rise in runs:
            canvas.setFontSize(size)
            canvas.drawString(x, y + rise, text)
            x += canvas.stringWidth(text)

    return draw


def test_struck_out_words_go_but_underlined_ones_and_those_on_ruled_lines_stay():
    def draw(height, left=0, right=0):
        def on(canvas):
            typed(canvas, "They eat bamboo leaves.")
            start, end = (72 + canvas.stringWidth(t) for t in ("They eat ", "They eat bamboo"))
            canvas.line(start - left, 760 + height, end + right, 760 + height)

        return read(pdf(on)).paragraphs[0]

    assert draw(3.5) == "They eat leaves."
    assert draw(-1.5) == draw(3.5, 90, 300) == "They eat bamboo leaves."


def test_accents_join_their_letters_and_a_fraction_keeps_its_bar():
    def draw(canvas):
        typed(canvas, "Uber x^2, it`s ")
        canvas.drawString(74.3, 762.5, "¨")
        canvas.drawString(150, 767, "1")
        canvas.line(149, 764, 158, 764)
        canvas.drawString(150, 753, "2")

    assert read(pdf(draw)).paragraphs == ("Über x^2, it`s 1/2",)


def test_a_footnote_and_a_header_do_not_cut_a_sentence():
    def first(canvas):
        runs = ("They live in forest.", 12, 0), ("1", 8, 4), (" It has 10", 12, 0), ("6", 8, 4)
        pieces(*runs, (" trees, and the animals that live there", 12, 0), y=700)(canvas)
        typed(canvas, "climb up into the highest of them every night, so that they can", 686)
        pieces(("1", 6, 3), (" In the east.", 9, 0), y=80)(canvas)

    for header in ("Page 2", "Roe 2", "Koala essay, page 2 of 2", "Koala essay"):
        second = lambda c, header=header: [typed(c, header, 790), typed(c, "feed on leaves.", 700)]  # noqa: E731
        assert read(pdf(first, second)).paragraphs == (
            "They live in forest. It has 10^6 trees, and the animals that live there climb up into "
            "the highest of them every night, so that they can feed on leaves.",
            "In the east.",
        )


def test_an_answer_s_number_at_the_top_of_each_page_is_no_header():
    pages = [page(lambda c: typed(c, top=720), text=f"Question {n}") for n in (1, 2)]
    assert read(pdf(*pages)).paragraphs == ("Question 1", SEEN, "Question 2", SEEN)


def test_a_garbled_page_is_reported_and_a_gene_is_not():
    shifted = "".join(chr(ord(x) + 3) if x.isalpha() else x for x in WRITTEN)
    document = read(pdf(page(), page(text=shifted)))
    assert (document.paragraphs, document.flags) == ((SEEN,), ("garbled-text",))
    assert "garbled text on page 2" in document.unread[0]
    assert not read(pdf(page(text="ATGC GGCT TTGC CCGT GCTT CGCG TGTC GGGC CTTC GTGT"))).flags


def test_several_threads_read_pdfs_at_once():
    texts = [f"{ESSAY} Number {n}." for n in range(200)]
    files = [pdf(page(text=text)) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        assert [document.paragraphs for document in pool.map(read, files)] == [(t,) for t in texts]


@pytest.mark.parametrize("ascii85", [0, 1])
def test_a_pdf_with_a_flipped_bit_is_read_whole_or_reported(monkeypatch, ascii85):
    monkeypatch.setattr("reportlab.rl_config.useA85", ascii85)
    data = pdf(lambda canvas: typed(canvas, WRITTEN), typed)
    whole, start = read(data), data.index(b"stream") + 8
    assert not whole.unread
    for place in range(start, data.index(b"endstream"), 7):
        damaged = read(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :])
        assert damaged.unread or damaged.paragraphs == whole.paragraphs


def test_a_footnote_mark_after_a_short_word_is_left_out_and_its_note_follows():
    def draw(canvas):
        line = canvas.beginText(72, 760)
        line.textOut("Every cell of the body needs ATP")
        line.setRise(4)
        line.textOut("1")
        line.setRise(0)
        line.textOut(" to work.")
        canvas.drawText(line)
        typed(canvas, top=700)
        canvas.setFontSize(8)
        canvas.drawString(72, 60, "1 A small molecule.")

    expected = "Every cell of the body needs ATP to work.", "A small molecule.", SEEN
    assert read(pdf(draw)).paragraphs == expected


def test_rows_of_dots_in_a_scatter_plot_are_no_writing():
    image, chance = Image.new("RGB", (600, 450), "white"), random.Random(1)
    for _ in range(700):
        x, y = chance.uniform(40, 560), 50 * chance.randrange(1, 9) + chance.gauss(0, 4)
        ImageDraw.Draw(image).ellipse((x, y, x + 7, y + 7), "navy")

    def draw(canvas):
        typed(canvas, ESSAY)
        canvas.drawImage(ImageReader(image), 72, 200, 400, 300)

    assert not read(pdf(draw)).unread
