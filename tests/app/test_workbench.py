"""The workbench's three screens, in Chromium."""

import re

import pytest
from app_support import CLASS
from model_server import serving
from playwright.sync_api import expect
from rdflib import OWL, Graph, URIRef
from support import KOALA, NEWSPAPER, UNIVERSITY, turtle
from test_app import MARKUP, app, go, keys, page, set_up, settled, upload

__all__ = ["app", "page"]


@pytest.fixture
def example(page):
    page.get_by_role("button", name="Try the workbench").click()
    page.wait_for_selector("#relations")
    settled(page)
    return page


def start(page, *files):
    page.get_by_label("Its name").fill("Mine")
    keys(page, "Enter")
    for name, content in files:
        upload(page, "Drop ontologies", name, content)


def typed(page, label, text):
    page.get_by_label(label).fill(text)
    keys(page, "Enter")


def downloaded(page, role, name):
    with page.expect_download() as download:
        page.get_by_role(role, name=name).click()
    return download.value.path()


def test_a_question_is_read_corrected_and_answered(example):
    page, first = example, example.locator("#relations tbody th").first
    expect(page.get_by_label("It was read as")).to_have_value("live_in(koala, jungle)")
    expect(first).to_have_text("Koala livesIn EucalyptForest")
    assert "koalas" in page.locator(".found mark").all_inner_texts()
    assert "?" not in page.locator(".found").first.inner_text()
    typed(page, "It was read as", "eats(koala, leaf)")
    expect(first).to_have_text("Koala eats EucalyptLeaf")
    typed(page, "A question", "Why do volcanoes erupt?")
    expect(page.get_by_text("The ontologies have nothing on this question")).to_be_visible()


def test_exploring_zooms_to_a_class_and_changes_the_rank(example):
    page = example
    go(page, "Explore")
    colours = page.eval_on_selector_all(
        ".space circle", "dots => dots.map(dot => getComputedStyle(dot).fill)"
    )
    assert len(set(colours)) == 4
    page.locator(".space text", has_text="Cassowary").first.click()
    settled(page)
    expect(page.get_by_text("Its pseudo-document")).to_be_visible()
    expect(page.locator("#nearest-class tbody th").first).to_contain_text("Cassowary")
    typed(page, "A word", "leaves")
    words = page.locator("#nearest-word tbody th").all_inner_texts()
    assert "energy" in words and "energi" not in words
    expect(page.locator("#nearest-paragraph")).to_contain_text("essay-")
    typed(page, "Rank", "3")
    expect(page.get_by_text(re.compile("terms in 3 dimensions"))).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    settled(page)
    expect(page.get_by_label("Rank")).to_have_value("")


def test_from_her_own_files_to_a_mapping_by_keyboard(page):
    start(page, *((path.name, path.read_bytes()) for path in (NEWSPAPER, UNIVERSITY, KOALA)))
    go(page, "Integrate")
    keys(page, "x", "a", "a", "u")
    expect(page.locator("#count")).to_contain_text("Accepted: 1. Rejected: 1.")
    page.get_by_label("First ontology").select_option("newspaper.ttl")
    page.get_by_label("Second ontology").select_option("university.ttl")
    page.get_by_label("First label").fill("editor")
    typed(page, "Second label", "Student")
    expect(page.locator("#effects")).to_contain_text(re.compile("Editor = Student"))
    rows = downloaded(page, "button", "The mapping as SSSOM").read_text().splitlines()
    rows = [row for row in rows if not row.startswith("#")][1:]
    assert len(rows) == 3 and sum("\tNot\t" in row for row in rows) == 1
    merged = Graph().parse(downloaded(page, "button", "The merged ontology"), format="turtle")
    editor = URIRef("http://example.org/newspaper#Editor")
    assert list(merged.objects(editor, OWL.equivalentClass))
    with serving(lambda prompt: {"answer": "different"}) as server:
        page.get_by_text("Ask a language model about").click()
        page.get_by_label("Its server").fill(server.url)
        page.get_by_label("Model", exact=True).fill("m")
        keys(page, "Enter")
        expect(page.locator("#reason")).to_contain_text("The model says: different")


def test_files_are_text_and_can_be_removed_erased_and_saved(page):
    body = f':A a owl:Class ; rdfs:label "koala {MARKUP}" . :B a owl:Class ; rdfs:label "tree" .'
    start(page, ("odd.ttl", turtle(body)), ("broken.ttl", "@prefix : <"))
    expect(page.locator("main")).to_contain_text("Not read.")
    page.locator(".card", has_text="broken.ttl").get_by_role("button", name="Remove").click()
    settled(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Erase them").click()
    settled(page)
    expect(page.locator("#erase")).to_have_count(0)
    upload(page, "Drop texts", "a.txt", "A koala sleeps in a tree.")
    page.get_by_label("Title").fill("Trees")
    keys(page, "Tab")
    saved = downloaded(page, "link", "Save the workbench").read_bytes()
    go(page, "All projects")
    upload(page, "Open a", "copy.lsa-index", saved)
    go(page, "Explore")
    typed(page, "A word", "koala")
    expect(page.locator("#nearest-class")).to_contain_text(MARKUP)
    expect(page.locator("#nearest-paragraph")).to_contain_text("A koala sleeps in a tree.")
    assert page.title().count("Trees") == 1


def test_an_assignments_essays_can_be_asked_with_the_names_hidden(page):
    set_up(page, CLASS)
    go(page, "Ask")
    typed(page, "A question", "What do koalas eat?")
    expect(page.locator(".found").first).to_contain_text("leaves")
    expect(page.locator(".found b").first).to_contain_text("Student ")
    names = set(page.locator(".found b").all_inner_texts())
    page.get_by_role("button", name="Hide names").click()
    settled(page)
    assert names.isdisjoint(page.locator(".found b").all_inner_texts())
