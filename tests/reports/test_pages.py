"""The pages, in a real browser."""

import csv
import re

import pytest
from playwright.sync_api import expect
from support import ESSAYS, KOALA, NEWSPAPER, QUESTIONS, UNIVERSITY

MARKUP = "</script><img src=x onerror=document.title='ran'>"


@pytest.fixture
def opened(browser, cli, tmp_path):
    page, troubles = browser.new_context().new_page(), []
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
    page.context.close()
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


def test_the_report_takes_no_marks_and_offers_those_that_earlier_reports_kept(opened, write, cli):
    command = "score", write("e.csv", "id,text\na,Leaves.\nb,Fruit."), "--question", "Their diet?"
    page = opened(*command)
    assert not page.locator("input:not([type=search])").count()
    assert not page.get_by_role("link", name="Download them").count()
    kept = {
        "lsa-index-book:x": {"question": "What is their diet?"},
        "lsa-index-mark:lsa-index-book:x:c15d63b623817c9e86c2": {"typed": "7,5", "known": []},
        "lsa-index:2d98f36d093a35d1ee48": ["4"],
    }
    page.evaluate(
        "kept => Object.entries(kept).forEach(([k, v]) => localStorage.setItem(k, JSON.stringify(v)))",
        kept,
    )
    page.reload()
    found = []
    for link in page.get_by_role("link", name="Download them").all():
        with page.expect_download() as download:
            link.click()
        download.value.save_as("grades.csv")
        found.append([row["grade"] for row in cli(*command, "--grades", "grades.csv").rows])
    assert found == [["7.5", ""], ["", "4"]]


def test_printing_gives_the_open_essay_alone(opened):
    page = opened("score", ESSAYS, "--questions", QUESTIONS)
    page.locator(".list").get_by_text("essay-02").click()
    page.emulate_media(media="print")
    assert set(re.findall(r"essay-\d+", page.locator("body").inner_text())) == {
        "essay-02",
        "essay-12",
    }
    assert (shown(page), page.locator(".list:visible").count()) == ("essay-02", 0)


def test_search_links_and_the_keyboard_lead_to_essays_and_a_reload_keeps_the_place(opened):
    page = opened("score", ESSAYS, "--questions", QUESTIONS)
    page.get_by_role("button", name="who missed 3").click()
    listed = page.locator(".list tbody tr:visible th").all_inner_texts()
    assert "essay-09" in listed and "essay-01" not in listed
    page.get_by_role("button", name="Show all").click()
    page.get_by_label("Find a student").fill("Y-12")
    assert shown(page) == "essay-12"
    page.locator("article:visible").get_by_role("link", name="essay-02").click()
    page.reload()
    assert shown(page) == "essay-02"
    page.set_viewport_size({"width": 1000, "height": 300})
    page.locator("[data-id=essay-02] a").focus()
    before = page.evaluate("scrollY")
    page.keyboard.press("PageDown")
    assert page.evaluate("scrollY") > before
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.tagName") == "ARTICLE"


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
    assert page.locator("h2:visible").first.inner_text() == "Koalas?"


def test_a_thousand_essays_can_be_sorted_and_only_one_is_drawn(opened, write):
    table = write(
        "e.csv", "id,text\n" + "".join(f"s{n},Koalas eat {n} leaves.\n" for n in range(1000))
    )
    page = opened("score", table, "--questions", QUESTIONS)
    for _ in range(2):
        page.get_by_role("button", name="Essay").click()
    page.locator(".list tbody a").first.click()
    assert shown(page) == "s999"


def test_the_comparison_leads_from_a_name_to_its_neighbours_and_back(opened, write):
    page = opened(
        "compare", NEWSPAPER, UNIVERSITY, write("far.csv", "term\nzebu\nquagga"), "--top", 2
    )
    expect(page.locator(".notice").last).to_contain_text(
        "far.csv: none of its 2 classes has a neighbour"
    )
    page.get_by_role("searchbox").fill("article")
    assert page.locator("#pairs a").first.inner_text() == "Article"
    page.locator("#pairs a").first.click()
    expect(page.locator(":focus")).to_have_text("Neighbours of Article (newspaper.ttl)")
    assert page.locator("#pairs a").nth(1).inner_text() == "JournalArticle"
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("article")
    for cell in page.locator(".heat td button").all()[:3]:
        cell.click()
        expect(page.locator("#pairs .number")).to_have_text([re.compile(cell.inner_text()[-2:])])
    page.set_viewport_size({"width": 400, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_a_mapping_is_reviewed_by_keyboard_and_the_next_run_keeps_the_decisions(opened, cli, write):
    sides = (
        write("a.csv", f'term,definition\nriver bank,"{MARKUP}"\nlake,\nhill,'),
        write("b.csv", "term\nriver bank edge\nlake\nhill"),
    )
    page = opened("align", *sides, "--threshold", 0.7)
    expect(page.locator("#claim")).to_have_text("Is river bank the same as river bank edge?")
    assert MARKUP in page.locator(".cards").inner_text()
    page.keyboard.press("a")
    rejected = page.locator("#claim").inner_text().split()[1]
    for key in "xau":
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#pairs td:last-child")).to_have_text(["accepted", "rejected", "match"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as("mine.sssom.tsv")
    assert download.value.path().read_text(encoding="utf-8").count("skos:exactMatch") == 2
    rows = cli("align", *sides, "--decisions", "mine.sssom.tsv").rows
    [other] = {"lake", "hill"} - {rejected}
    assert {row["subject_label"]: row["status"] for row in rows} == {
        "river bank": "accepted",
        other: "match",
    }


def test_thousands_of_classes_are_clustered_and_paged(opened, write):
    sides = [
        write(
            f"{s}.csv", "term\n" + "".join(f"<img>kind{n % 70} part{n % 53}\n" for n in range(1500))
        )
        for s in "ab"
    ]
    page = opened("compare", *sides, "--rank", 40)
    assert 20 < page.locator(".heat td button").count() <= 30 * 30
    assert (page.locator("#pairs tr").count(), page.locator("img").count()) == (25, 0)
    page.locator(".heat tbody th button").first.click()
    expect(page.locator("#view")).to_contain_text("more")


def test_feedback_shows_nothing_of_the_others(cli, write, tmp_path):
    odd = write("odd.csv", "id,text\n../up,Koalas eat eucalypt leaves.\n..?up,Koalas sleep.")
    for _ in range(2):
        assert cli("score", ESSAYS, odd, "--questions", QUESTIONS, "--feedback", "out").status == 0
    assert len(list((tmp_path / "out").iterdir())) == 14
    page = (tmp_path / "out/essay-02.html").read_text(encoding="utf-8")
    assert "Points to check" in page
    assert "essay-12" not in page
    assert "duplicate" not in page


def test_the_index_page_leads_from_a_link_to_the_paragraphs_that_state_or_deny_it(opened, write):
    write("map.csv", "subject,relation,object\nmass,affects,period\nlength,affects,period\n")
    write("class/a.txt", "We swung a bob.\n\nMass does not affect the period.")
    write(
        "class/b.txt",
        "\n\n".join(f"Trial {n} went well." for n in range(60)) + "\n\nMass affects the period.",
    )
    page = opened(
        "index", "class", "--ontology", "map.csv", "--question", "What affects the period?"
    )
    page.locator(".list").get_by_role("link", name="b", exact=True).click()
    expect(page.locator("article:visible .best")).to_be_in_viewport()
    assert page.locator("article:visible .best mark").all_inner_texts() == ["Mass", "period"]
    page.locator(".map a", has_text="1 denied").click()
    expect(page.locator("details[open] summary")).to_have_text(
        "mass affects period stated in 1, denied in 1"
    )
    page.get_by_role("link", name="a ¶2").click()
    for _ in range(2):
        assert shown(page) == "a"
        expect(page.locator(":focus")).to_contain_text("Mass does not affect")
        page.reload()
    page.go_back()
    expect(page.locator("details[open] summary")).to_be_in_viewport()
    page.set_viewport_size({"width": 400, "height": 700})
    number = page.locator(".list tbody td").last.bounding_box()
    assert (
        number["x"] + number["width"]
        <= 400
        >= page.evaluate("document.documentElement.scrollWidth")
    )
