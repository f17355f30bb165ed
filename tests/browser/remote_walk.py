"""Boyle's question from seed to export, on a remote graph that misbehaves as Wikidata does."""

import json
import re

from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.sets.sets import create_set
from authoring.workspace import make_workspace
from schemas.protocol import PRESETS
from tests.browser.driver import app_on
from tests.servers.chat import chat
from tests.servers.searxng import searxng
from tests.servers.web import serving

QUESTION = (
    "Who was educated at the University of Southern California, was nominated for the Academy "
    "Award for Best Production Design, and died in the 2010s?"
)
CLUES = ("2010s", "Southern", "Academy")
_MISS = "Explanation: I thought about it.\nExact Answer: Henry Bumstead\nConfidence: 40%"


def walk(open_tab, root, graph, pause):
    """`graph` is a `MoodyGraph`. It times out on dates, and pauses once for so many seconds."""
    graph.time_out_on_scans_of_dates()
    with (
        serving(graph) as address,
        serving(chat(_MISS)) as model,
        serving(searxng(lambda query: [("https://films.test/", "Films", "Sets.")])) as engine,
    ):
        root.mkdir(parents=True)
        (root / "backtrail.toml").write_text(
            f'contact = "lead@example.org"\n[fetch]\narchive_url = "off"\n'
            f'[graph]\nsparql_url = "{address}"\napi_url = "{address}"\n'
            f'[search]\nengine = "searxng"\nurl = "{engine}"\n'
            f'[models.m]\nmodel = "openai-chat:m"\nbase_url = "{model}/v1"\n'
            '[[panel]]\nmodel = "m"\n'
        )
        closed_book = PRESETS["solo"].but(name="solo (changed)", searching=False)
        create_set(make_workspace(root), OWNER, "films", closed_book)
        with app_on(root) as url:
            tab = open_tab(url)
            _write(tab, graph, pause)
            _export(tab)
    assert graph.failed.count(429) == 1


def _write(tab, graph, pause):
    def counts(clue):
        """How many fit a clue alone, and how many are left after it."""
        return re.findall(r"\d+|unknown|…", tab.on_trail(clue).locator(".count").inner_text())

    tab.go("Write")
    tab.page.get_by_role("button", name="New question").click()
    tab.fill("Seed fact", "Robert F. Boyle", then="Enter")
    tab.click("Choose", tab.row("Candidates", "Robert F. Boyle"))
    tab.make_clues("date of death", "University of Southern California", "Best Production Design")
    tab.picture("counting")
    tab.sees("1 match in Wikidata · 3 of 3 clues counted")
    expect(tab.page.locator(".working")).to_have_count(0)
    arrived = [counts(clue)[0] for clue in CLUES[1:]]
    assert all(count.isdecimal() for count in arrived)
    expect(tab.page.get_by_role("list", name="Trail")).not_to_contain_text(re.compile(r"over \d"))

    tab.click("blur", tab.on_trail("2010"))
    graph.pause_once(pause, after=1)
    tab.click("Use", tab.row("Choices", "in the 2010s"))
    tab.sees("has asked for a pause. Going on in")
    tab.picture("paused")
    assert [counts(clue)[0] for clue in CLUES[1:]] == arrived
    tab.sees("1 match in Wikidata · 3 of 3 clues counted")
    expect(tab.page.locator(".working")).to_have_count(0)
    assert counts("Academy")[1] == "1"
    assert [counts(clue)[0] for clue in CLUES] == ["unknown", *arrived]
    tab.sees("which blocks nothing")
    expect(tab.page.get_by_text("narrower clue")).to_have_count(0)
    tab.picture("counted")
    tab.click("Back to the list")
    tab.sees("not known to fit")
    tab.picture("near")


def _export(tab):
    tab.fill("Question", QUESTION)
    tab.click("Run checks")
    tab.sees("Go to Release")
    tab.has_passed("unique", "1 match in Wikidata")
    tab.picture("checked")
    expect(tab.on_trail("2010s")).not_to_contain_text("narrower than counted")
    tab.click("Go to Release")
    tab.click("Make a release")
    tab.select("Format", "jsonl")
    files = tab.export()
    [manifest] = (json.loads(text) for name, text in files.items() if "manifest" in name)
    assert [(row["waived"], row["clues_not_counted"]) for row in manifest["rows"]] == [([], 0)]
