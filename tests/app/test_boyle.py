"""A real question, on the real slice of Wikidata and real articles, with a real small model."""

import base64
import csv
import hashlib
import io
import json
import re
import shutil

from authoring.people.permissions import OWNER
from authoring.review.blind import record_attempt
from authoring.review.verification import CHECKLIST
from authoring.team.setup import add_to_corpus
from authoring.workspace import make_workspace
from tests.servers.llama import llama_server

QUESTION = (
    "A graduate of the University of Southern California lost his job in the Depression and "
    "worked as a film extra. He was later nominated for the art-direction Oscar, and died in "
    "the 2010s. Who was he?"
)


def decoded(cell, canary):
    key = hashlib.sha256(canary.encode()).digest()
    return bytes(byte ^ key[n % 32] for n, byte in enumerate(base64.b64decode(cell))).decode()


def test_boyle_from_seed_to_csv(data, slice_root, tmp_path, visit):
    """Two things in the `browsecomp` preset are relaxed, in a copy that the export names.

    No model has to search, since the small model cannot. And no searches are required: among
    only 5,591 articles Boyle's own comes first, which the test first sees the check catch.
    """
    root = tmp_path / "workspace"
    shutil.copytree(slice_root, root)
    (root / "backtrail.toml").write_text('[graph]\nkind = "embedded"\n')
    workspace = make_workspace(root)
    add_to_corpus(workspace, OWNER, [data / "wikipedia" / "articles.jsonl.gz"])
    with llama_server() as model:
        with (root / "backtrail.toml").open("a") as settings:
            settings.write(
                f'\n[models.smol]\nmodel = "openai-chat:smol"\nbase_url = "{model}"\n'
                '\n[[panel]]\nmodel = "smol"\n'
            )
        lead = visit(workspace)
        set_up(lead)
        write(lead)
        question_id = lead.app.query_params["q"]
        check(lead, question_id)
        review(visit(workspace, person="verifier"))
        # A miss counts only after five minutes, so these four are entered as made elsewhere.
        for n in range(1, 5):
            record_attempt(workspace.reloaded(), OWNER, question_id, f"solver {n}", None, 9)
        lead.run()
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
    tab.click("Start")
    tab.sees("6 more people")
    tab.click("Add a model")
    tab.click("Test")
    tab.sees("replied")
    tab.pick("People")
    for name in ("verifier", *(f"solver {n}" for n in range(5))):
        tab.fill("Name", name, then="Add to this set")
        assert tab.row("People", name)


def write(tab):
    tab.go("Write")
    tab.click("New question")
    tab.fill("Seed fact", "Robert F. Boyle designed North by Northwest")
    assert tab.row("Candidates", "North by Northwest")
    tab.click("Choose", tab.row("Candidates", "Robert F. Boyle"))
    tab.widget("Topic", "selectbox").set_value("Film and TV")
    tab.run()
    tab.make_clues("date of death", "University of Southern California", "Best Production Design")
    tab.blur("2010", "in the 2010s")
    tab.add_clue("worked as a film extra")
    for clue, alone, left in (("2010s", 682, 682), ("Southern", 100, 3), ("Academy", 48, 1)):
        assert f"| {alone} fit, {left} left" in tab.on_trail(clue)
    tab.sees("1 match in this graph · 3 of 4 clues counted")
    tab.click("Back to the list")
    tab.sees("4 not known to fit clue 1")
    tab.sees("would rule out")

    tab.open_evidence("film extra")
    tab.click("Search")
    tab.click("Read", tab.row("Results", "Robert F. Boyle"))
    tab.cite_best_passage()
    tab.has_cited("film extra")

    tab.fill("Question", f"{QUESTION} Not Robert F. Boyle?")
    tab.sees("names the answer")
    assert tab.widget("Run checks", "button").disabled
    tab.click("3 Invert")
    tab.unfold("A drawing of the trail")
    tab.fill("Question", QUESTION)


def check(tab, question_id):
    tab.click("Run checks")
    assert tab.row("Checks", "smol (closed-book)")
    assert "too easy" in tab.row("Checks", "Searching for")
    tab.unfold("What the searches found")
    tab.go("Settings")
    tab.pick("This set")
    tab.pick("Protocol")
    tab.widget("A model that searches must have tried", "checkbox", exact=False).uncheck()
    tab.field("Searches that must", exact=False).set_value(0)
    tab.click("Save the protocol")
    tab.go("Write", q=question_id)
    tab.click("Send to review")


def review(tab):
    tab.click("1 question to verify")
    tab.click("Start verifying")
    assert re.search(rb"<mark>[^<]*extra", tab.received)
    # A small model seldom keeps to the three lines. A person then reads its whole reply.
    for _ in range(tab.text.count("replied:")):
        tab.click("Mark wrong")
    assert "replied:" not in tab.text
    for label in (*CHECKLIST.values(), "Approve"):
        tab.click(label)
    tab.act_as("solver 0")
    tab.received.clear()
    tab.go("Solve")
    tab.click("Start the clock")
    tab.sees("Who was he?")
    assert not tab.was_sent("Boyle")
    tab.fill("Your answer", "robert boyle", then="Submit")
    tab.sees("Your attempt is recorded")
