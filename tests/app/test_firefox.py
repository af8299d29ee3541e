"""The app's main path and the report, in Firefox."""

import shutil
import socket
from urllib.parse import urljoin, urlsplit

import pytest
from app_support import CLASS, QUESTION, RUBRIC, running_app
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from support import ESSAYS, QUESTIONS, zipped


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=program, headless=True, port=port, workspace=str(folder), gecko_log=str(folder / "log")
    )
    driver.start_session()
    driver.timeout.implicit = 60
    yield driver
    driver.cleanup()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def settled(firefox):
    find(firefox, "body:not([data-waiting]) #page:not([data-busy])")


def press(firefox, *keys):
    sequence = firefox.actions.sequence("key", "keyboard")
    for key in keys:
        sequence.key_down(key).key_up(key)
    sequence.perform()


def test_a_class_is_set_up_and_marked_and_outlasts_a_restart(firefox, write, tmp_path):
    with running_app(tmp_path / "data") as (_, address):
        firefox.navigate(urljoin(address, "/"))
        assert "cannot be shown" in find(firefox, "h1").text
        firefox.navigate(address)
        find(firefox, "[name=title]").send_keys("Koalas", Keys.ENTER)
        find(firefox, "#add-essays input").send_keys(str(write("class.zip", zipped(CLASS))))
        find(firefox, "#add-question [name=text]").send_keys(QUESTION)
        find(firefox, "#add-question [name=rubric]").send_keys(RUBRIC)
        find(firefox, "#add-question button").click()
        find(firefox, "#go a").click()
        find(firefox, ".marking")
        settled(firefox)
        press(firefox, Keys.ARROW_LEFT, Keys.ARROW_LEFT, "c", Keys.ENTER, "x", "u")
        settled(firefox)
        assert (find(firefox, "h1").text, find(firefox, "#total.confirmed").text) == (
            "Student B",
            "3 / 3",
        )
        essay = firefox.get_url()
    with running_app(tmp_path / "data", urlsplit(address).port) as (_, new_address):
        firefox.navigate(essay.replace(address, new_address))
        assert find(firefox, "#total.confirmed").text == "3 / 3"


def test_the_report_keeps_the_place(firefox, cli, tmp_path):
    cli("score", ESSAYS, "--questions", QUESTIONS, "-o", "page.html")
    firefox.navigate((tmp_path / "page.html").as_uri())
    find(firefox, "[data-id=essay-03] a").click()
    press(firefox, Keys.ARROW_DOWN, Keys.ARROW_UP)
    firefox.refresh()
    Wait(firefox).until(lambda _: find(firefox, "article:not([hidden]) h3").text == "essay-03")
