"""A lead, an author, a verifier and five solvers, each with a login of their own."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from authoring.people.permissions import OWNER, Actor
from authoring.questions.editing import change
from authoring.sets.sets import create_set, list_sets
from authoring.team.members import add_person
from authoring.workspace import open_workspace
from tests.browser.driver import app_on, link_for
from tests.browser.walks import approve

SET, ANSWER, HIDDEN = "a team", "Isaude Quennerby", "Orvane"
FIRST = "Who studied at a college, won the Auberon Medal and died in the 1930s?"
SECOND = "Which person studied at a college, won the Auberon Medal and died in the 1930s?"
COMMENT = "sold for $40 in 1961 and $900 in 1988, *net*"
GUESSES = ["Marit Quillhaven", ANSWER, "Olaf Vindstrom", None, None]


def test_a_team_takes_a_question_through_a_return_to_release(practice_root, tmp_path, open_tab):
    workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "workspace"))
    create_set(workspace, OWNER, SET, list_sets(workspace, OWNER)[0].protocol.but(attempts=5))
    solvers = [f"solver {number}" for number in range(1, 6)]
    for name in ("ann", "vera", *solvers):
        add_person(workspace, OWNER, name, "author" if name == "ann" else "reviewer", SET)
    lead_link = link_for(workspace, "", OWNER.name)
    with app_on(workspace.root) as url:
        lead = open_tab(url + lead_link).join()
        ann, vera = (open_tab(link_for(workspace, url, name)).join() for name in ("ann", "vera"))
        write(workspace, ann)
        send_back(workspace, vera)

        ann.go("Home")
        ann.click("Open", ann.row("Came back", "Auberon"))
        ann.sees(f"vera returned it: {COMMENT}. Clue 2: Say which year.")
        ann.picture("returned")
        ann.fill("Question", SECOND)
        ann.send_to_review()

        vera.go("Verify")
        vera.click("Start verifying")
        expect(vera.page.locator(".change mark")).to_have_text(["Who", "Which person"])
        vera.picture("changed")
        if vera.field("Where did you hunt for a second answer?").count():
            vera.fill("Where did you hunt for a second answer?", "The list", then="Enter")
        approve(vera)
        vera.sees("Nothing is waiting for you to verify")

        for name, guess in zip(solvers, GUESSES, strict=True):
            solve(open_tab, link_for(workspace, url, name), guess)

        lead.go("Release")
        lead.sees("1 question ready")
        lead.click("Make a release")
        (line,) = map(json.loads, lead.export()["questions.jsonl"].splitlines())
        assert (line["question"], line["answer"], line["release"]) == (SECOND, ANSWER, 1)
        assert line["checks"]["reviewers"]["reason"] == "1 of 5 solved it."


def write(workspace, ann):
    ann.page.get_by_role("button", name="New question").click()
    ann.click(ANSWER)
    ann.click("Choose", ann.row("Candidates", ANSWER))
    ann.make_clues("Orvane College", "Auberon Medal", "date of death")
    ann.blur("1935", "in the 1930s")
    change(
        workspace,
        Actor("ann"),
        ann.page.url.partition("q=")[2],
        lambda draft: draft.but(
            nodes=[n.but(hidden=n.hidden or HIDDEN in n.label) for n in draft.nodes]
        ),
    )
    ann.fill("Question", FIRST)
    ann.send_to_review()


def send_back(workspace, vera):
    vera.go("Verify")
    vera.click("Start verifying")
    vera.fill("Comment on clue 2", "Say which year.")
    vera.field("Comment for the author").fill(COMMENT)
    vera.page.reload()
    expect(vera.field("Comment for the author")).to_have_value(COMMENT)
    vera.settle()
    vera.picture("verify")
    with closing(sqlite3.connect(workspace.root / "backtrail.db", timeout=30)) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON record BEGIN DELETE FROM nowhere; END")
        vera.click("Return", exact=False)
        vera.sees("nothing was changed")
        expect(vera.field("Comment for the author")).to_have_value(COMMENT)
        db.execute("DROP TRIGGER full")
    vera.click("Return", exact=False)
    vera.sees("Nothing is waiting for you to verify")


def solve(open_tab, link, guess):
    tab = open_tab(link)
    traffic = [tab.page.content().encode()]

    def record(route):
        reply = route.fetch(max_redirects=0)
        traffic.extend((route.request.url.encode(), str(reply.headers).encode(), reply.body()))
        route.fulfill(response=reply)

    def heard():
        return b"".join((*traffic, tab.received)).lower()

    # Streamlit's own files, the same for everybody, are left out.
    tab.page.route(re.compile(r"^(?!.*/static/)"), record)
    tab.join()
    if guess == GUESSES[0]:
        for screen in ("Verify", "Questions", "Delivery"):
            tab.go(screen)
        for screen in ("Write", "Videos", "Release", "Evaluate", "Settings"):
            expect(tab.page.get_by_role("link", name=screen, exact=True)).to_have_count(0)
    tab.go("Solve")
    tab.click("Start the clock", exact=False)
    tab.sees(SECOND)
    expect(tab.field("Your answer")).to_have_value("")
    assert SECOND.lower().encode() in heard()
    assert b"quennerby" not in heard()
    if guess:
        tab.field("Your answer").fill(guess)
    tab.click("Submit" if guess else "Give up")
    tab.sees("recorded")
    tab.go("Home")
    if guess == GUESSES[0]:
        tab.page.unroute_all()
        tab.page.goto(f"{tab.url}/release")
        tab.sees("Only a lead")
    for secret in {ANSWER, HIDDEN, *filter(None, GUESSES)} - {guess}:
        assert secret.split()[-1].lower().encode() not in heard()
    tab.page.goto("about:blank")
