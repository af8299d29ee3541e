"""The pages, in a real browser."""

import csv
import shutil

import pytest
from support import ESSAYS, GRADES, KOALA, NEWSPAPER, QUESTIONS, UNIVERSITY

MARKUP = "</script><img src=x onerror=document.title='ran'>"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, cli, tmp_path):
    page, troubles = browser.new_page(), []
    page.on("pageerror", troubles.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:")) or troubles.append(request),
    )

    def open_page(*arguments):
        assert cli(*arguments, "-o", "page.html").status == 0
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert not troubles


def shown(page):
    return page.locator("article:visible h3").inner_text().strip()


def test_the_report_shows_evidence_what_is_missing_and_a_heat_map(opened):
    page = opened("score", ESSAYS, "--questions", QUESTIONS)
    assert page.locator(".strip a").count() == 5 * 12
    page.locator(".list").get_by_text("essay-02").click()
    assert (
        "It lives in dry eucalypt forest along the east of Australia."
        in page.locator("article:visible mark").all_inner_texts()
    )
    assert "bushfires threaten them.\tmissing" in page.locator("article:visible").inner_text()
    page.locator(".strip a[title=essay-05]").first.click()
    assert shown(page) == "essay-05"
    assert page.locator("article:visible mark.denied").inner_text() == "Koalas live in the jungle."


def test_marks_are_typed_by_keyboard_survive_a_reload_and_come_back_as_grades(opened, cli):
    page = opened("score", ESSAYS, "--questions", QUESTIONS)
    page.get_by_role("button", name="Essay").press("Enter")
    page.locator(".list input").first.focus()
    for mark in ("10", "8", "7,5", "3", "1"):
        page.keyboard.type(mark)
        page.keyboard.press("Enter")
    assert shown(page) == "essay-06"
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").press("Enter")
    download.value.save_as("grades.csv")
    rows = cli("score", ESSAYS, "--questions", QUESTIONS, "--grades", "grades.csv").rows
    assert [row["grade"] for row in rows if row["graded_by"] == "teacher"] == [
        "10",
        "8",
        "7.5",
        "3",
        "1",
    ]


def test_a_mark_that_is_no_number_stops_the_download(opened):
    page = opened("score", ESSAYS, "--questions", QUESTIONS, "--grades", GRADES)
    page.get_by_label("Your mark for essay-03").fill("B+")
    page.get_by_role("button", name="Download").click()
    assert "essay-03 is not a number" in page.get_by_role("status").inner_text()


def test_printing_shows_every_essay(opened):
    page = opened("score", ESSAYS, "--questions", QUESTIONS)
    page.emulate_media(media="print")
    assert page.locator("article:visible").count() == 12


@pytest.mark.parametrize("command", ["score", "index"])
def test_markup_in_an_essay_its_id_or_a_question_stays_text(opened, command):
    def table(name, *rows):
        with open(name, "w", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    essays = table("e.csv", ["id", "text"], ['"' + MARKUP, f"Koalas eat {MARKUP} leaves."])
    questions = table(
        "q.csv",
        ["question", "reference"],
        [MARKUP, f"Koalas eat {MARKUP} leaves."],
        ["Koalas?", ""],
    )
    page = opened(command, essays, "--questions", questions, "--ontology", KOALA)
    assert page.locator("img").count() == 0
    assert MARKUP in page.locator("article:visible .paragraph").inner_text()
    page.get_by_label("Question").select_option(index=1)
    assert page.locator("h2:visible").inner_text() == "Koalas?"


def test_a_thousand_essays_can_be_sorted_and_only_one_is_drawn(opened, write):
    table = write(
        "e.csv", "id,text\n" + "".join(f"s{n},Koalas eat {n} leaves.\n" for n in range(1000))
    )
    page = opened("score", table, "--questions", QUESTIONS)
    for _ in range(2):
        page.get_by_role("button", name="Essay").click()
    page.locator(".list tbody a").first.click()
    assert shown(page) == "s999"


def test_the_comparison_can_be_searched_and_filtered_by_cell(opened):
    page = opened("compare", NEWSPAPER, UNIVERSITY, "--top", 1)
    page.get_by_role("searchbox").fill("newspaper#editor")
    assert all("Editor" in text for text in page.locator("#pairs tr").all_inner_texts())
    assert page.locator("#pairs tr").count() >= 1
    page.get_by_role("searchbox").fill("")
    cells = page.locator(".heat button")
    cells.nth(
        max(range(cells.count()), key=[float(t) for t in cells.all_inner_texts()].__getitem__)
    ).click()
    assert 1 <= page.locator("#pairs tr").count() <= 2


def test_thousands_of_classes_are_clustered_and_paged(opened, write):
    sides = [
        write(
            f"{s}.csv", "term\n" + "".join(f"<img>kind{n % 70} part{n % 53}\n" for n in range(1500))
        )
        for s in "ab"
    ]
    page = opened("compare", *sides, "--rank", 40)
    assert 100 < page.locator(".heat button").count() <= 30 * 30
    assert (page.locator("#pairs tr").count(), page.locator("img").count()) == (100, 0)


def test_feedback_shows_nothing_of_the_others(cli, write, tmp_path):
    odd = write("odd.csv", "id,text\n../up,Koalas eat eucalypt leaves.\n..?up,Koalas sleep.")
    for _ in range(2):
        assert cli("score", ESSAYS, odd, "--questions", QUESTIONS, "--feedback", "out").status == 0
    assert len(list((tmp_path / "out").iterdir())) == 14
    page = (tmp_path / "out/essay-02.html").read_text(encoding="utf-8")
    assert "Points to check" in page
    assert "essay-12" not in page
    assert "duplicate" not in page
