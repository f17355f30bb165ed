"""The newcomer's way through the practice workspace."""

import json
import re

from playwright.sync_api import expect

QUESTION = "Who studied at Orvane College, won the Auberon Medal and died in the 1930s?"


def start_practice_question(tab):
    tab.sees("Start for real")
    tab.picture("welcome")
    tab.click("Practice")
    tab.sees("everything here is invented")
    tab.sees("From there to a download")
    tab.picture("home")
    tab.page.get_by_role("button", name="New question").click()
    tab.click("Isaude Quennerby")
    tab.picture("anchor")
    tab.click("Choose", tab.row("Candidates", "Isaude Quennerby"))


def approve(tab):
    """By keyboard: the four points of the checklist, and then the vote."""
    tab.sees("The wording is clear")
    tab.page.evaluate("document.activeElement.blur()")
    for key in "1234a":
        tab.page.keyboard.press(key)
        tab.settle()


def from_seed_to_download(tab):
    start_practice_question(tab)
    tab.make_clues("Orvane College", "Auberon Medal", "date of death")
    tab.picture("facts")
    tab.blur("1935", "in the 1930s")
    tab.sees("1 match in this graph")
    tab.fill("Question", QUESTION)
    tab.picture("invert")
    tab.send_to_review()
    for check in ("search", "models"):
        tab.has_passed(check)
    tab.picture("check")
    tab.click("Go on as the verifier")
    tab.click("Start verifying")
    tab.sees("Isaude Quennerby · educated at · Orvane College")
    tab.picture("verify")
    approve(tab)
    assert tab.was_sent("Quennerby")
    tab.received.clear()
    tab.click("Go on as the solver")
    tab.click("Start the clock")
    tab.sees(QUESTION)
    assert not tab.was_sent("Quennerby")
    tab.picture("solve")
    tab.click("Give up")
    tab.click("Go on to the release")
    tab.sees("2 questions ready")
    tab.click("Make a release")
    tab.sees("Held back")
    tab.picture("release")
    lines = [json.loads(line) for line in tab.export()["questions.jsonl"].splitlines()]
    (ours,) = [line for line in lines if line["question"] == QUESTION]
    assert (ours["answer"], ours["release"], ours["waived"]) == ("Isaude Quennerby", 1, [])
    assert {check["status"] for check in ours["checks"].values()} == {"passed"}


def with_the_co_author(tab):
    """From Home's invitation to a drafted question that is in review."""
    tab.go("Home")
    tab.click("Let the co-author draft one", exact=False)
    take = tab.page.get_by_role("button", name=re.compile("^Take"))
    expect(take).to_be_visible()
    tab.picture("proposal")
    take.click()
    tab.sees("by a model")
    tab.click("4 Check")
    tab.send_to_review()
    tab.sees("Go on as the verifier")
