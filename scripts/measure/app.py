"""Times the app in Chromium, while a class is marked by keyboard with its graders' own marks.

Usage: python -m measure.app FOLDER, where FOLDER is the pendulum set.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

MARKED_FIRST, TIMED = 180, 20  # essays: learning takes longer as more are marked
DONE, LEARNED = "body:not([data-waiting])", "body:not([data-waiting]) #page:not([data-busy])"
# Timed in the page, from the key to the change, as asking from outside would add its own delay.
_TIME_KEY = """selector => { window.took = new Promise(done => addEventListener("keydown", () => {
    const start = performance.now();
    const check = () => document.querySelector(selector)
        ? done((performance.now() - start) / 1000) : requestAnimationFrame(check);
    requestAnimationFrame(check);
}, { once: true })) }"""


def timed_key(page: Page, key: str, selector: str) -> float:
    page.evaluate(_TIME_KEY, selector)
    page.keyboard.press(key)
    return float(page.evaluate("took"))


def set_up(page: Page, folder: Path) -> None:
    page.get_by_label("Title").fill("Pendulum")
    page.keyboard.press("Enter")
    page.get_by_label("The question").fill((folder / "question.txt").read_text(encoding="utf-8"))
    page.get_by_label("Or choose its file").set_input_files(folder / "rubric.csv")
    page.get_by_role("button", name="Add the question").click()
    page.get_by_label("Drop the class's files").set_input_files(folder / "answers.csv")
    page.get_by_role("link", name="Start marking").click()
    page.wait_for_selector(f"{LEARNED} .marking")


def marker(folder: Path) -> Callable[[Page], None]:
    with (folder / "marks.csv").open(encoding="utf-8", newline="") as file:
        marks = {(row["essay_id"], row["point_id"]): row["mark"] for row in csv.DictReader(file)}

    def mark(page: Page) -> None:
        essay_id = page.locator("h1").inner_text()
        for point in page.locator(".point.suggested").evaluate_all(
            "x => x.map(p => p.dataset.point)"
        ):
            page.keyboard.type(f"p{marks[essay_id, point]}\n")
        page.wait_for_selector(f"{DONE} #total.confirmed")

    return mark


def time_of_score(folder: Path) -> float:
    """What one more correction costs with no app: the whole command again."""
    asked = "--question", (folder / "question.txt").read_text(encoding="utf-8")
    given = folder / "answers.csv", *asked, "--reference", folder / "rubric.csv"
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "lsa_index", "score", *given], capture_output=True, check=True
    )
    return time.perf_counter() - start


def measure(page: Page, folder: Path) -> None:
    peer, start = time_of_score(folder), time.perf_counter()
    print(f"  the peer, `score` with the same class and rubric: {peer:.1f} s")
    set_up(page, folder)
    print(f"  from the upload to the first suggestions: {time.perf_counter() - start:.1f} s")
    mark, opening, following = marker(folder), [], []
    for number in range(MARKED_FIRST + TIMED):
        if number >= MARKED_FIRST:
            page.wait_for_selector(LEARNED)
            following.append(timed_key(page, "m", LEARNED))
            page.keyboard.press("ArrowUp")
            page.keyboard.press("Backspace")
            page.wait_for_selector(DONE)
        mark(page)
        opening.append(timed_key(page, "n", DONE))  # while it is still learning, as in real use
    for name, times in (("next essay", opening[-TIMED:]), ("suggestions follow", following)):
        usual = median(times)
        print(
            f"  {name}: {usual:.3f} s, at worst {max(times):.3f} s; {usual / peer:.3f} x the peer"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        command = [sys.executable, "-m", "lsa_index", "app", scratch, "--port=0", "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as app:
            try:
                tab = playwright.chromium.launch(
                    executable_path=shutil.which("chromium")
                ).new_page()
                tab.set_default_timeout(120_000)
                tab.goto(app.stdout.readline().decode())
                measure(tab, Path(sys.argv[1]))
            finally:
                app.terminate()
