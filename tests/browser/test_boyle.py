"""A real question, on the real slice of Wikidata and real articles, with a real small model."""

import base64
import csv
import hashlib
import io
import json
import shutil
import subprocess

from playwright.sync_api import expect

from tests.browser.driver import BACKTRAIL, app_on
from tests.browser.walks import approve
from tests.servers.llama import llama_server

QUESTION = (
    "A graduate of the University of Southern California lost his job in the Depression and "
    "worked as a film extra. He was later nominated for the art-direction Oscar, and died in "
    "the 2010s. Who was he?"
)


def decoded(cell, canary):
    key = hashlib.sha256(canary.encode()).digest()
    return bytes(byte ^ key[n % 32] for n, byte in enumerate(base64.b64decode(cell))).decode()


def test_boyle_from_seed_to_csv(data, slice_root, tmp_path, open_tab):
    """Two things in the `browsecomp` preset are relaxed, in a copy that the export names.

    No model has to search, since the small model cannot. And no searches are required: among
    only 5,591 articles Boyle's own comes first, which the test first sees the check catch.
    """
    root = tmp_path / "workspace"
    shutil.copytree(slice_root, root)
    (root / "backtrail.toml").write_text('[graph]\nkind = "embedded"\n')
    articles = data / "wikipedia" / "articles.jsonl.gz"
    subprocess.run([BACKTRAIL, "corpus", "load", articles, "--workspace", root], check=True)
    with llama_server() as model, app_on(root) as url:
        with (root / "backtrail.toml").open("a") as settings:
            settings.write(
                f'\n[models.smol]\nmodel = "openai-chat:smol"\nbase_url = "{model}"\n'
                '\n[[panel]]\nmodel = "smol"\n'
            )
        lead = open_tab(url)
        set_up(lead)
        write(lead)
        check(lead)
        question_id = lead.page.url.split("q=")[1]
        review(open_tab(url))
        # A miss counts only after five minutes, so these four are entered as made elsewhere.
        for n in range(1, 5):
            attempt = ["attempt", question_id, "--by", f"solver {n}", "--give-up", "--minutes", "9"]
            subprocess.run([BACKTRAIL, *attempt, "--workspace", root], check=True)
        lead.page.reload()
        lead.has_passed("reviewers", "1 of 5 solved it")
        lead.go("Release")
        lead.click("Make a release")
        lead.select("Format", "browsecomp")
        files = lead.export()
    (row,) = csv.DictReader(io.StringIO(files["questions.csv"].decode()))
    notes = json.loads(files["questions.csv.manifest.json"])
    assert decoded(row["problem"], row["canary"]) == QUESTION
    assert decoded(row["answer"], row["canary"]) == "Robert F. Boyle"
    assert row["problem_topic"] == "Film and TV"
    assert notes["protocol"]["name"] == "browsecomp (changed)"
    assert [(r["waived"], r["verified"], r["clues_not_counted"]) for r in notes["rows"]] == [
        ([], True, 1)
    ]


def set_up(tab):
    tab.click("Start for real")
    tab.picture("start")
    tab.click("Start")
    tab.sees("6 more people")
    tab.click("Add a model")
    tab.click("Test")
    tab.sees("replied")
    tab.picture("models")
    tab.pick("People")
    for name in ("verifier", *(f"solver {n}" for n in range(5))):
        tab.fill("Name", name, then="Enter")
        expect(tab.row("People", name)).to_be_visible()


def write(tab):
    tab.go("Write")
    tab.page.get_by_role("button", name="New question").click()
    tab.fill("Seed fact", "Robert F. Boyle designed North by Northwest", then="Enter")
    expect(tab.row("Candidates", "North by Northwest")).to_be_visible()
    tab.picture("candidates")
    tab.click("Choose", tab.row("Candidates", "Robert F. Boyle"))
    tab.select("Topic", "Film and TV")
    tab.make_clues("date of death", "University of Southern California", "Best Production Design")
    tab.picture("facts")
    tab.blur("2010", "in the 2010s")
    tab.fill("A clue in your own words", "worked as a film extra", then="Enter")
    for clue, alone, left in (("2010s", 682, 682), ("Southern", 100, 3), ("Academy", 48, 1)):
        expect(tab.on_trail(clue).locator(".count")).to_have_text(f"{alone} fit, {left} left")
    tab.sees("1 match in this graph · 3 of 4 clues counted")
    tab.click("Back to the list")
    tab.sees("4 not known to fit clue 1")
    tab.sees("would rule out")
    tab.picture("near")

    tab.open_evidence("film extra")
    tab.click("Search")
    tab.picture("results")
    tab.click("Read", tab.row("Results", "Robert F. Boyle"))
    tab.click("Next best passage")
    tab.picture("reader")
    tab.click("Cite for clue 4")
    tab.has_cited("film extra")
    tab.picture("cited")

    tab.fill("Question", f"{QUESTION} Not Robert F. Boyle?")
    tab.sees("names the answer")
    expect(tab.page.get_by_role("button", name="Run checks")).to_be_disabled()
    tab.click("3 Invert")
    tab.unfold("A drawing of the trail")
    tab.picture("leak")
    tab.fill("Question", QUESTION)


def check(tab):
    address = tab.page.url
    tab.click("Run checks")
    tab.sees("Checking:")
    expect(tab.row("Checks", "smol (closed-book)")).to_be_visible(timeout=180_000)
    expect(tab.row("Checks", "Searching for")).to_contain_text("too easy")
    tab.unfold("What the searches found")
    tab.picture("checked")
    tab.go("Settings")
    tab.page.get_by_text("Protocol", exact=True).click()
    tab.page.get_by_text("A model that searches must have tried").click()
    tab.page.get_by_role("spinbutton", name="Searches that must").fill("0")
    tab.picture("protocol")
    tab.click("Save the protocol")
    tab.page.goto(address)
    tab.click("Send to review")


def review(tab):
    tab.act_as("verifier")
    tab.click("1 question to verify")
    tab.click("Start verifying")
    expect(tab.page.locator("blockquote mark").last).to_contain_text("extra")
    tab.picture("verify")
    # A small model seldom keeps to the three lines. A person then reads its whole reply.
    while (unread := tab.page.get_by_text("replied:")).count():
        before = unread.count()
        tab.click("Mark wrong")
        expect(unread).to_have_count(before - 1)
    approve(tab)
    tab.act_as("solver 0")
    tab.received.clear()
    tab.page.reload()
    tab.go("Solve")
    tab.click("Start the clock")
    tab.sees("Who was he?")
    assert not tab.was_sent("Boyle")
    tab.fill("Your answer", "robert boyle", then="Enter")
    tab.sees("Your attempt is recorded")
