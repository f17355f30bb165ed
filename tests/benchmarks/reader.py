"""Opening a 1,000-page PDF and a 50,000-row sheet from Verify in Chromium, and finding in them.

Each round has files of its own, so every opening is the first for the server and for the browser.
"""

import os
import random
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from authoring.evidence.citations import cite
from authoring.evidence.sources import save_upload, stored_reading
from authoring.people.permissions import OWNER
from authoring.questions import editing
from authoring.sets.sets import create_set
from authoring.workspace import make_workspace
from schemas.protocol import PRESETS
from schemas.trail import Clue
from tests.benchmarks._browser import tabs
from tests.benchmarks.reading import WORDS, pages
from tests.browser.driver import app_on
from tests.files import pdf, workbook

ROUNDS, PAGES, ROWS = 5, 1_000, 50_000
QUOTE = "Quillhaven Ærø ferry"
SEARCHES = {"a rare name": "quillhaven aero", "the letter e": "e", "absent words": "mill zebra"}
# Each script times one act in the page, up to the frame after its result has been drawn.
DRAWN = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
OPEN = f"""async (button) => {{
  const start = performance.now();
  const quote = () => document.querySelector('[role=dialog] [data-testid=stBidiComponentIsolated]')
    ?.shadowRoot?.querySelector("mark.visited");
  button.click();
  while (!quote()) await new Promise(requestAnimationFrame);
  {DRAWN}
  return performance.now() - start;
}}"""
FIND = f"""async (box, words) => {{
  const start = performance.now();
  box.value = words;
  box.dispatchEvent(new InputEvent("input"));
  {DRAWN}
  return performance.now() - start;
}}"""


def large_files(seed):
    """Both files end with the quote. The sheet has ten columns."""
    draw = random.Random(seed)
    rows = [
        {
            f"{column}{row}": " ".join(draw.choices(WORDS, k=2))
            if column < "F"
            else draw.randrange(100_000)
            for column in "ABCDEFGHIJ"
        }
        for row in range(1, ROWS + 1)
    ]
    rows[-1][f"C{ROWS}"] = QUOTE
    last_page = [f"Round {seed} ends with the {QUOTE}."]
    return {"book.pdf": pdf([*pages(PAGES - 1), last_page]), "sheet.xlsx": workbook(*rows)}


def question_citing(workspace, files):
    question = (workspace, OWNER, editing.new_question(workspace, OWNER, "large"))
    for name, content in files.items():
        source, clue = save_upload(*question, name, content), Clue(kind="sentence", text=name)
        reading = stored_reading(workspace, source)
        assert not reading.problem
        assert reading.passages[-1].locator in (f"page {PAGES}", f"Mills!A{ROWS}:J{ROWS}")

        def add(draft, source=source, clue=clue):
            draft = draft.but(question="Which ferry?", answer="Tern", clues=(*draft.clues, clue))
            return cite(draft, workspace, source.id, clue.id, QUOTE)

        editing.change(*question, add)
    editing.save(*question)
    return question[2]


def measure(tab, question_id, times):
    page = tab.page
    page.goto(f"{tab.url}/verify?q={question_id}")
    buttons = page.get_by_role("button", name="Open at the quote")
    for number, name in enumerate(("PDF", "sheet")):
        buttons.first.wait_for()
        tab.settle()
        times[f"{name}: open at its last quote"].append(buttons.nth(number).evaluate(OPEN))
        assert page.locator("mark.visited").inner_text() == QUOTE
        for label, words in SEARCHES.items():
            took = tab.field("Find in the source").evaluate(FIND, words)
            count = page.locator(".find .count").inner_text().rpartition("/")[2]
            assert (count == "Not found") == (label == "absent words")
            times[f"{name}: find {label}"].append(took)
        page.get_by_role("dialog").get_by_role("button", name="Close").click()


def main(root):
    workspace, times = make_workspace(root), defaultdict(list)
    create_set(workspace, OWNER, "large", PRESETS["difficulty-only"])
    questions = [question_citing(workspace, large_files(seed)) for seed in range(ROUNDS)]
    with app_on(root) as url, tabs() as open_tab:
        tab = open_tab(url, "reader")
        tab.page.wait_for_timeout(8000)  # The app starts its worker meanwhile.
        for question_id in questions:
            measure(tab, question_id, times)
    print(f"{ROUNDS} rounds, at a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for name, each in times.items():
        median = statistics.median(each)
        print(f"{name}: median {median:.0f} ms, from {min(each):.0f} to {max(each):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
