"""The app as a real process, in Chromium."""

import http.server
import socket
import subprocess
import sys
import threading
import time
from unittest.mock import ANY
from urllib.parse import urljoin, urlsplit

import psutil
import pytest
from app_support import CLASS, QUESTION, RUBRIC, WORKSHEET, running_app
from playwright.sync_api import expect
from support import zipped

MARKUP = "<img src=x onerror=document.title='ran'>"


@pytest.fixture
def app(tmp_path):
    with running_app(tmp_path / "data") as started:
        yield started


@pytest.fixture
def page(browser, app, request):
    context, troubles = browser.new_context(**getattr(request, "param", {})), []
    context.on("weberror", troubles.append)
    context.on(
        "request", lambda r: urlsplit(r.url).hostname == "127.0.0.1" or troubles.append(r.url)
    )
    context.on("console", lambda m: "Content Security" in m.text and troubles.append(m.text))
    page = context.new_page()
    page.goto(app[1])
    yield page
    context.close()
    assert not troubles


def settled(page):
    page.wait_for_selector("body:not([data-waiting]) #page:not([data-busy])", timeout=60_000)


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)
    settled(page)


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settled(page)


def upload(page, label, name, content):
    data = content if isinstance(content, bytes) else content.encode()
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )
    settled(page)


def example(page, essay):
    page.get_by_role("button", name="Try the example").click()
    page.wait_for_selector(".marking")
    go(page, "Essays")
    go(page, essay)


def set_up(page, files, rubric=RUBRIC):
    page.get_by_label("Title").fill("Koalas")
    keys(page, "Enter")
    upload(page, "Drop the class's files", "class.zip", zipped(files))
    page.get_by_label("The question").fill(QUESTION)
    page.get_by_label("Type or paste").fill(rubric)
    page.get_by_role("button", name="Add the question").click()
    settled(page)


def states(page):
    return [
        " ".join(text.split()) for text in page.locator(".point .state .chip").all_inner_texts()
    ]


def test_from_the_download_to_the_upload_by_keyboard(page):
    set_up(page, CLASS)
    expect(page.get_by_text("Not completely read: 1.")).to_be_visible()
    go(page, "Start marking")
    assert page.locator("h1").inner_text() == "Student D"  # it was not read, so it most needs her
    keys(page, "t", "1", "Enter", "ArrowLeft", "a", "ArrowLeft")
    assert states(page) == ["Suggested: missing", "Suggested: covered"]
    page.keyboard.press("e")
    page.get_by_label("Their home is open gum woodland.").press("Space")
    keys(page, "Enter")
    expect(page.locator("#text mark[data-chosen]")).to_have_text("Their home is open gum woodland.")
    keys(page, "p", "1", "Enter", "Enter", "f", *"Nice", "Escape")
    assert states(page) == ["Confirmed: partly covered", "Confirmed: covered"]
    assert page.locator("#total").inner_text() == "2 / 3"
    keys(page, "n", "x", "u", "a")
    assert (page.locator("h1").inner_text(), page.locator("#total").inner_text()) == (
        "Student A",
        "3 / 3",
    )
    page.get_by_label("Reuse a comment").select_option("Nice")
    page.get_by_role("button", name="Add", exact=True).click()
    keys(page, "n")
    upload(page, "Drop the gradebook", "g.csv", WORKSHEET)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the filled gradebook").click()
    rows = [line.split(",") for line in download.value.path().read_text().splitlines()[1:]]
    assert [(row[2], row[5]) for row in rows] == [
        ("6", "<p>Nice</p>"),
        ("4", "<p>Nice</p>"),
        ("0", ""),
        ("2", ""),
    ]


def test_markup_stays_text_and_a_selected_passage_becomes_the_evidence(page):
    essay = f"🐨 They eat eucalypt leaves. 🐨 {MARKUP} Gum woodland is home."
    set_up(page, {f"{MARKUP}.txt": essay, "b.txt": "No."}, f"{RUBRIC}\n{MARKUP} is true. (1 point)")
    for tab in ("Set up", "By point", "Class", "Hand back", "Essays", MARKUP):
        go(page, tab)
        assert page.locator("img").count() == 0
    page.evaluate("""() => {
        const walk = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
        while (!walk.nextNode().data.includes("Gum"));
        const node = walk.currentNode, start = node.data.indexOf("Gum");
        getSelection().setBaseAndExtent(node, start, node, start + 12);
    }""")
    page.get_by_role("button", name="Evidence").click()
    expect(page.locator(".point.confirmed blockquote")).to_have_text("Gum woodland")
    page.emulate_media(media="print")
    assert page.locator("#text").is_visible() and not page.locator("button:visible").count()


def test_a_bad_upload_gets_a_message_and_what_she_typed_stays(page):
    page.get_by_label("Title").fill("Koalas")
    keys(page, "Enter")
    page.get_by_label("The question").fill(QUESTION)
    upload(page, "Or choose its file", "rubric.docx", b"PK\x03\x04 cut short")
    page.get_by_role("button", name="Add the question").click()
    expect(page.get_by_role("alert")).to_contain_text("rubric.docx: the file is corrupt")
    dropped = page.evaluate_handle("""() => {
        const data = new DataTransfer();
        data.items.add(new File(["Leaves."], "a.txt"));
        return data;
    }""")
    page.dispatch_event("#add-essays", "drop", {"dataTransfer": dropped})
    expect(page.get_by_text("Students: 1.")).to_be_visible(timeout=60_000)
    assert page.get_by_label("The question").input_value() == QUESTION


def test_a_kill_loses_nothing_and_the_open_tab_says_so(page, app, tmp_path):
    example(page, "essay-02")
    keys(page, "c", "m")
    process, address = app
    process.kill()
    process.wait()
    page.get_by_label("Comment for the student").fill("Typed after the kill")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved")
    with running_app(tmp_path / "data", urlsplit(address).port) as (_, new_address):
        assert new_address != address
        other = page.context.new_page()
        other.goto(new_address)
        other.goto(page.url.replace(address, new_address))
        assert states(other)[:2] == ["Confirmed: covered", "Confirmed: missing"]
        assert page.get_by_label("Comment for the student").input_value() == "Typed after the kill"
        keys(page, "f", "!", "Escape")
        expect(other.get_by_label("Comment for the student")).to_have_value("Typed after the kill!")
        for _ in range(2):
            other.keyboard.press("u")
            other.get_by_role("button", name="Undo it").click()
            settled(other)
        assert states(other)[1].startswith("Suggested")


@pytest.fixture
def other(page):
    """A second tab, on the same essay of the example."""
    example(page, "essay-02")
    tab = page.context.new_page()
    tab.goto(page.url)
    settled(tab)
    return tab


@pytest.mark.parametrize(
    ("box", "theirs", "mine", "shown"),
    [
        ("Comment on key point 1", "Other", "Mine", ["Other", "Mine"]),
        (
            "Part mark for key point 1,",
            "0.25",
            "0.75",
            ["missing, 0.25 of 1", "covered, 0.75 of 1"],
        ),
        ("Your own total", "2", "5", ["a total of 2", "a total of 5"]),
    ],
)
def test_a_conflict_between_two_tabs_shows_both_values_and_waits_for_her(
    page, other, box, theirs, mine, shown
):
    def stored():
        other.reload()
        return other.locator("#rubric").inner_text() + other.get_by_label(box).input_value()

    page.get_by_label(box).fill(mine)
    other.get_by_label(box).fill(theirs)
    keys(other, "Enter")
    before = stored()
    for key in ("Enter", "Enter", "a"):  # the later keys were meant for the page
        page.keyboard.press(key)
    expect(page.locator("#ask dd")).to_have_text(shown)
    keys(page, "Escape")
    assert (page.get_by_label(box).input_value(), stored()) == (mine, before)
    page.get_by_label(box).press("Enter")
    page.get_by_role("button", name="Use mine").click()
    settled(page)
    assert mine in stored()


def test_she_can_keep_the_other_tabs_value_and_undo_takes_back_only_her_own(page, other):
    page.get_by_label("Comment for the student").fill("Mine")
    other.get_by_label("Comment for the student").fill("Other")
    keys(other, "Escape")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Keep that").click()
    expect(page.get_by_label("Comment for the student")).to_have_value("Other")
    keys(page, "m")
    keys(other, "ArrowDown", "x")
    keys(page, "u")
    assert [state.split(":")[0] for state in states(page)[:2]] == ["Suggested", "Confirmed"]
    keys(page, "x")  # it is for the point that was undone
    assert states(page)[:3] == ["Confirmed: contradicted", "Confirmed: contradicted", ANY]
    assert states(page)[2].startswith("Suggested")


def test_typed_concepts_stay_with_their_row_when_another_tab_removes_one(page, other):
    for tab in (page, other):
        go(tab, "Set up")
        go(tab, "Add or edit them, or draft them from your notes")
    second = [
        page.get_by_label(f"{part} of link 2", exact=True).input_value()
        for part in ("Concept", "Link")
    ]
    page.get_by_label("Other concept of link 2").fill("wombat")
    other.get_by_label("Concept of link 1", exact=True).fill("")
    for tab in (other, page, page):
        tab.get_by_role("button", name="Save", exact=True).click()
        settled(tab)
    other.reload()
    for tab in (page, other):
        cells = [box.input_value() for box in tab.locator("[name^=link]:visible").all()]
        assert (cells[:3], cells.count("wombat")) == ([*second, "wombat"], 1)


def test_fast_keys_lose_no_comment(page):
    set_up(page, {f"{name}.txt": f"{name} are eaten." for name in ("Buds", "Figs", "Nuts")})
    go(page, "Essays")
    go(page, "Buds")
    page.route("**/decide", lambda route: (time.sleep(0.2), route.continue_()))
    for words in ("One more", "Two"):
        page.keyboard.type(f"cw{words} here\nmf{words}.")
        page.keyboard.press("Escape")
        page.keyboard.press("ArrowRight")
    settled(page)
    for name, words in (("Buds", "One more"), ("Figs", "Two")):
        go(page, "Essays")
        go(page, name)
        assert page.get_by_label("Comment for the student").input_value() == f"{words}."
        assert page.get_by_label("Comment on key point 2").input_value() == f"{words} here"


@pytest.mark.parametrize("delay", [0, 120])
def test_a_sentence_outside_a_box_marks_nothing_and_one_slip_takes_nothing_back(page, delay):
    example(page, "essay-02")
    before = states(page)
    for sentence in (
        "a good try, 3 marks\n",
        "and more",
        "at last",
        "excellent work\n",
        "Nice, a lot",
        "more",
    ):
        page.keyboard.type(sentence, delay=delay)
        settled(page)
        assert (page.locator("h1").inner_text(), states(page)) == ("essay-02", before), sentence
        expect(page.locator("#saved")).to_contain_text("press f first")
        page.wait_for_timeout(1300)
    keys(page, "c", "m", "v")
    assert states(page)[:2] == ["Confirmed: covered", "Confirmed: missing"]


def test_a_word_that_starts_with_the_undo_key_keeps_her_last_verdict(page):
    example(page, "essay-02")
    keys(page, "m")
    before = states(page)
    page.wait_for_timeout(1300)
    page.keyboard.type("unclear", delay=150)
    settled(page)
    assert (page.locator("h1").inner_text(), states(page)) == ("essay-02", before)


def test_erasing_a_refused_mark_confirms_nothing(page):
    example(page, "essay-02")
    before = states(page)
    keys(page, "p", "9", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("from 0 to 1")
    keys(page, "Backspace", "Tab")
    assert states(page) == before


def test_rewording_a_marked_point_asks_whether_it_is_the_same(page):
    example(page, "essay-02")
    keys(page, "c")
    go(page, "Set up")
    page.get_by_label("Text of key point 1").fill("Koalas can swim.")
    page.get_by_role("button", name="Save the question").click()
    page.get_by_role("button", name="Another point").click()
    expect(page.get_by_role("alert")).to_contain_text("now gone: 1")


def test_another_local_server_receives_nothing_that_opens_the_app(page, app):
    received = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(f"{self.path} {self.headers}")
            self.send_error(404)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.evaluate(f"location.href = 'http://127.0.0.1:{server.server_port}/'")
        page.wait_for_url(f"**:{server.server_port}/")
        server.shutdown()
    token = urlsplit(app[1]).path.strip("/")
    assert received and len(token) > 30
    assert not any(token in request or "Cookie" in request for request in received)


@pytest.mark.parametrize(
    "page", [{"viewport": {"width": 768, "height": 1024}, "has_touch": True}], indirect=True
)
def test_on_a_tablet_every_screen_fits_and_every_control_has_a_label(page):
    example(page, "essay-02")
    page.locator(".point").nth(1).tap()
    page.get_by_role("button", name="Missing").tap()
    settled(page)
    assert states(page)[1] == "Confirmed: missing"
    for name in (
        "See it beside essay-12",
        "Essays",
        "Mark",
        "By point",
        "Class",
        "Hand back",
        "Set up",
    ):
        go(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        assert (
            page.evaluate("""[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
            .filter((control) => !control.labels.length && !control.ariaLabel).length""")
            == 0
        )
    go(page, "By point")
    group = page.locator(".point.covered").first
    group.get_by_role("checkbox").first.uncheck()
    count = group.locator(":checked").count()
    group.get_by_role("button", name="Confirm").tap()
    expect(page.locator("#count")).to_contain_text(f"{count} of 12 confirmed")
    expect(page.locator("[data-member]:not(:checked)")).to_have_count(1)  # in whichever group


def test_it_listens_on_loopback_only_wants_the_token_and_starts_once(browser, app, tmp_path):
    process, address = app
    listening = [
        c.laddr for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", urlsplit(address).port)]
    stranger = browser.new_page()
    assert stranger.goto(urljoin(address, "/")).status == 403
    stranger.close()
    command = [sys.executable, "-m", "lsa_index", "app", "--no-browser"]
    again = subprocess.run(
        [*command, tmp_path / "data"], capture_output=True, text=True, timeout=60
    )
    assert again.stdout.strip() == address
    with socket.create_server(("127.0.0.1", 0)) as taken:
        more = tmp_path / "other", "--port", str(taken.getsockname()[1])
        assert (
            "cannot be used"
            in subprocess.run([*command, *more], capture_output=True, text=True, timeout=60).stderr
        )


def test_totals_typed_without_a_pause_each_go_to_their_own_essay(page):
    set_up(page, {f"{name}.txt": f"{name} are eaten." for name in ("Buds", "Figs", "Nuts")}, "")
    go(page, "Start marking")
    keys(page, *"10", "Enter", *"7.5", "Enter", "3", "Enter")
    go(page, "Essays")
    assert page.locator("tbody .chip.confirmed").all_inner_texts() == ["10", "7.5", "3"]


def test_a_click_saves_what_was_under_it_and_stray_typing_marks_nothing(page):
    example(page, "essay-01")
    page.get_by_label("Part mark for key point 1,").fill("0.2")
    page.get_by_role("button", name="Missing").click(delay=300)
    settled(page)
    page.get_by_label("Part mark for key point 2,").fill("1.5")
    page.get_by_role("button", name="Confirm", exact=True).click()
    settled(page)
    page.get_by_role("button", name="Confirm", exact=True).dblclick()
    keys(page, "Shift+N", *"ice")
    assert states(page)[:4] == [
        "Confirmed: missing",
        "Confirmed: partly covered",
        "Confirmed: covered",
        "Suggested: covered",
    ]
    page.get_by_label("Part mark for key point 4,").fill("0")
    page.get_by_role("button", name="Confirm the ").click()
    expect(page.locator("#total.confirmed")).to_have_text("4.5 / 7")  # 0, 1.5, 2, 0 and 1
    page.get_by_label("Comment for the student").fill("Kept")
    page.go_back()
    settled(page)
    go(page, "essay-01")
    assert page.get_by_label("Comment for the student").input_value() == "Kept"


HOME, FOOD = "Where do koalas live?", "What do koalas eat?"
EXPORTS = {
    "moodle": f"Last name,First name,Email address,State,Started on,Completed,Time taken,Grade/10.00,Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2\nA,Student,a@example.org,Finished,x,x,x,-,{HOME},Forest.,-,{FOOD},Leaves.,-\nOverall average,,,,,,,-",
    "canvas": f"name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,11: {HOME},1.0,12: {FOOD},1.0,n correct,n incorrect,score\nStudent A,52,,S,1,,x,1,Forest.,0,Leaves.,0,0,2,0",
    "google": f"Timestamp,Email Address,Score,What is your name?,{HOME},{FOOD}\n2026/01/01 9:00,a@example.org,0 / 2,Student A,Forest.,Leaves.",
    "microsoft": f"ID,Start time,Completion time,Email,Name,{HOME},Points - {HOME},Feedback - {HOME},{FOOD},Points - {FOOD},{FOOD}2\n1,x,x,a@example.org,Student A,Forest.,,,,,Leaves.",
    "rows": f"Name,Question #,Question,Response\nStudent A,1,{HOME},Forest.\nStudent A,2,{FOOD},Leaves.",
}


@pytest.mark.parametrize("layout", EXPORTS)
@pytest.mark.parametrize("has_questions", [False, True])
def test_an_export_gives_the_right_answer_under_each_question(page, layout, has_questions):
    page.get_by_label("Title").fill("Quiz")
    keys(page, "Enter")
    if has_questions:
        upload(page, "Or add several", "q.csv", f"question\n{HOME}\n{FOOD}")
    upload(page, "Drop the class's files", "export.csv", EXPORTS[layout])
    if not has_questions:
        button = "Add these as questions" if layout == "rows" else "Use these columns"
        page.get_by_role("button", name=button).click()
    page.get_by_role("link", name="Start marking").click()
    for number, question, answer in (("1", HOME, "Forest."), ("2", FOOD, "Leaves.")):
        settled(page)
        page.locator("#questions").get_by_role("link", name=number).click()
        expect(page.locator(".asked")).to_have_text(question)
        expect(page.locator("#text p")).to_have_text(answer)
        expect(page.locator("h1")).to_have_text("Student A")


def test_a_rubric_is_typed_saved_and_reordered_with_no_complaint(page):
    set_up(page, CLASS, rubric="")
    page.get_by_label("Type or paste").first.fill(RUBRIC)
    for button in ("Save the question", "Move key point 2 up", "Save the question"):
        page.get_by_role("button", name=button).click()
        settled(page)
        expect(page.locator("#refused")).to_be_empty()
    expect(page.get_by_label("Text of key point 1")).to_have_value("They eat eucalypt leaves.")


def test_the_evidence_is_picked_with_the_arrow_keys_at_once(page):
    example(page, "essay-04")
    page.keyboard.press("e")
    page.wait_for_selector("#sentences[open]")
    keys(page, "ArrowDown", "Enter")
    chosen = page.locator("#text mark[data-chosen]")
    expect(chosen).to_have_text("Tourists love to take pictures of them.")
