import json

from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.reports.race import title
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.reports import DIMENSIONS
from tests.authoring.reports.judged import fill, judging, task, worth
from tests.browser.driver import app_on
from tests.servers.chat import chat
from tests.servers.web import Response

PAGE = "The Skerry ferry carried 4,000 people in 1961. " + "It sails from the north pier. " * 12
REPORT = """# Ferries of the bay

The Skerry ferry carried 4,000 people in 1961 [1]. The Skerry ferry was built of gold [1].
A second ferry sank in the harbour in 1970 [2].

| year | fare |
|---|---|
| 1961 | $40 |
| 1988 | $900 |

<img src="a.png"> {worth}

## References
[1] {site}/ferry
[2] {site}/gone
"""


def site(request):
    if request.path != "/ferry":
        return Response("Not found", status=404)
    return Response(f"<html><title>The ferry</title><body><article><p>{PAGE}</p></article></html>")


def judge(prompt):
    if prompt.startswith("Decide whether"):
        return f"I read it.\nverdict: {'un' * ('gold' in prompt)}supported"
    return judging(prompt)


def test_reports_are_scored_read_and_rated_blind(tmp_path, serve, open_tab):
    address = serve(site)
    workspace = configure(
        make_workspace(tmp_path / "workspace"),
        OWNER,
        graph={"kind": "embedded"},
        search={"engine": "corpus"},
        fetch={"allow_hosts": [address.removeprefix("http://")], "archive_url": "off"},
        models={"j": {"model": "openai-chat:umpire", "base_url": serve(chat(judge)) + "/v1"}},
        judge={"model": "j"},
    )
    reference = worth(6, 6, 7, 9, 8)
    fill(
        workspace,
        [task(1, topic="Law"), task(2, reference=reference)],
        Zephyr={2: REPORT.format(site=address, worth=worth(8, 6, 5, 9, 7))},
        Equal={1: worth(8), 2: reference},
        Broken={1: worth(11)},
    )
    add_person(workspace, OWNER, "vera", "reviewer")
    with app_on(workspace.root) as url:
        tab = open_tab(url)
        tab.go("Evaluate")
        tab.sees("4 comparisons to make")
        tab.click("Score the reports")
        expect(tab.row("Leaderboard", "Zephyr")).to_contain_text("48.154.541.750.046.7")
        expect(tab.row("Leaderboard", "Zephyr")).to_contain_text("1 of 2 tasks scored · 1 missing")
        expect(tab.row("Leaderboard", "Equal")).to_contain_text("50.0" * 5)
        tab.sees("Judge: openai-chat:umpire · 50 = the reference")
        expect(tab.row("Leaderboard", "Broken")).to_contain_text("1 failed")
        expect(tab.row("By topic", "Travel")).to_contain_text("50.048.1")
        expect(tab.row("Citations", "Zephyr")).to_contain_text("50.0%")
        expect(tab.row("Citations", "Zephyr")).to_contain_text("33.3%")
        tab.picture("leaderboard")
        tab.click("Download the scores", exact=False)
        rows = tab.download("Download the file").splitlines()
        assert [json.loads(row)["overall_score"] for row in rows] == [0.5, 0.5]
        tab.page.keyboard.press("Escape")

        tab.click("Open", tab.row("Leaderboard", "Broken"))
        expect(tab.row("Reports", "bay 1")).to_contain_text("outside 0 to 10")
        tab.select("System", "Zephyr")
        tab.click("Read", tab.row("Reports", "bay 2"))
        expect(tab.row("Comprehensiveness", "every route")).to_contain_text("here.60%8.06.0")
        tab.sees('<img src="a.png">')
        tab.picture("report")
        tab.pick("Citations")
        tab.click("Citation 1: supported")
        tab.sees("It sails from the north pier")
        tab.picture("citations")
        tab.pick("Leaderboard")
        tab.pick("Reports")
        tab.sees("It sails from the north pier")  # the reader's place is kept

        tab.act_as("vera")
        tab.received.clear()
        tab.go("Evaluate")
        for place in (1, 2):
            tab.sees(f"Report {place} of 2")
            points = "3" if "Skerry" in tab.page.locator(".article").inner_text() else "7"
            for name in DIMENSIONS:
                scale = tab.page.get_by_role("radiogroup", name=title(name))
                scale.get_by_role("radio", name=points, exact=True).click()
            tab.picture("rate")
            tab.click("Save and go on")
        tab.sees("You have rated 2,")
        assert tab.was_sent("Ferries are slow")
        assert not [word for word in ("Zephyr", "Broken", "umpire", "48.1") if tab.was_sent(word)]

        tab.act_as("owner")
        tab.go("Evaluate")
        tab.pick("Agreement")
        expect(tab.row("Agreement", "Overall")).to_contain_text("100% of 1 pair")
        tab.picture("agreement")

        tab.go("Release")
        assert {"query.jsonl", "reports/Zephyr.jsonl"} < tab.export().keys()
