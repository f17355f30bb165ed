"""A verifier and a blind solver, each with a login of their own."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from schemas.trail import Clue, Node
from tests.browser.driver import app_on, link_for
from tests.builders import ANSWER, QUESTION, SOLVERS, VERA, Team

HIDDEN, OTHERS_GUESS = "Orvane", "Olaf Vindstrom"
COMMENT = "sold for $40 in 1961 and $900 in 1988, *net*"


def test_a_verifier_loses_no_comment_and_a_solver_is_sent_no_secret(tmp_path, serve, open_tab):
    team = Team(tmp_path / "team", serve)
    team.demand(approvals=1, attempts=5)
    college = Node(label=HIDDEN, hidden=True)
    clue = Clue(kind="sentence", text="studied at a northern college", node=college.id)
    team.write(nodes=[college], clues=[clue])
    team.submit()
    team.approve()
    team.attempts(OTHERS_GUESS, ANSWER)
    team.write(question="Who built the pier?", answer="Nils Brattvik")
    team.submit()
    link_for(team.workspace, "", OWNER.name)
    with app_on(team.workspace.root) as url:
        solve(open_tab(link_for(team.workspace, url, SOLVERS[2].name)))
        send_back(team.workspace, open_tab(link_for(team.workspace, url, VERA.name)).join())
    assert team.view.stage == "needs_work"


def solve(tab):
    traffic = [tab.page.content().encode()]

    def record(route):
        reply = route.fetch(max_redirects=0)
        traffic.extend((route.request.url.encode(), str(reply.headers).encode(), reply.body()))
        route.fulfill(response=reply)

    # Streamlit's own files, the same for everybody, are left out.
    tab.page.route(re.compile(r"^(?!.*/static/)"), record)
    tab.join()
    for screen in ("Verify", "Questions", "Delivery"):
        tab.go(screen)
    for screen in ("Write", "Videos", "Release", "Evaluate", "Settings"):
        expect(tab.page.get_by_role("link", name=screen, exact=True)).to_have_count(0)
    tab.go("Solve")
    tab.click("Start the clock", exact=False)
    tab.sees(QUESTION)
    expect(tab.field("Your answer")).to_have_value("")
    tab.field("Your answer").fill("Ada Lind")
    tab.click("Submit")
    tab.sees("recorded")
    tab.go("Home")
    tab.page.unroute_all()
    tab.page.goto(f"{tab.url}/release")
    tab.sees("Only a lead")
    heard = b"".join((*traffic, tab.received)).lower()
    assert QUESTION.lower().encode() in heard
    for secret in (ANSWER, HIDDEN, OTHERS_GUESS, "Brattvik"):
        assert secret.split()[-1].lower().encode() not in heard


def send_back(workspace, vera):
    vera.go("Verify")
    vera.click("Start verifying")
    vera.field("Comment for the author").fill(COMMENT)
    vera.page.reload()
    expect(vera.field("Comment for the author")).to_have_value(COMMENT)
    vera.settle()
    with closing(sqlite3.connect(workspace.root / "backtrail.db", timeout=30)) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON record BEGIN DELETE FROM nowhere; END")
        vera.click("Return", exact=False)
        vera.sees("nothing was changed")
        expect(vera.field("Comment for the author")).to_have_value(COMMENT)
        db.execute("DROP TRIGGER full")
    vera.click("Return", exact=False)
    vera.sees("Nothing is waiting for you to verify")
