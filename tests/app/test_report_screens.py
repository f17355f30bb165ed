"""Reports are scored, read, rated and downloaded."""

import json
import re

from authoring.people.permissions import OWNER
from authoring.reports.race import title
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.reports import DIMENSIONS
from tests.authoring.reports.judged import fill, judging, task, worth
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


def three_systems(root, serve):
    """A workspace with two tasks, and reports that have not been scored."""
    address = serve(site)
    workspace = configure(
        make_workspace(root),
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
    return workspace


def test_reports_are_scored_read_and_rated_blind(tmp_path, serve, visit):
    workspace = three_systems(tmp_path, serve)
    add_person(workspace, OWNER, "vera", "reviewer")
    tab = visit(workspace, "Evaluate")
    tab.sees("4 comparisons to make")
    tab.click("Score the reports")
    assert "48.1 | 54.5 | 41.7 | 50.0 | 46.7" in tab.row("Leaderboard", "Zephyr")
    assert "1 of 2 tasks scored · 1 missing" in tab.row("Leaderboard", "Zephyr")
    assert " | 50.0" * 5 in tab.row("Leaderboard", "Equal")
    tab.sees("Judge: openai-chat:umpire · 50 = the reference")
    assert "1 failed" in tab.row("Leaderboard", "Broken")
    assert "50.0 | 48.1" in tab.row("By topic", "Travel")
    assert "50.0%" in tab.row("Citations", "Zephyr")
    assert "33.3%" in tab.row("Citations", "Zephyr")
    rows = tab.download("Download the file").splitlines()
    assert [json.loads(row)["overall_score"] for row in rows] == [0.5, 0.5]

    tab.click("Open", tab.row("Leaderboard", "Broken"))
    assert "outside 0 to 10" in tab.row("Reports", "bay 1")
    tab.select("System", "Zephyr")
    tab.click("Read", tab.row("Reports", "bay 2"))
    assert "here. | 60% | 8.0 | 6.0" in tab.row("Comprehensiveness", "every route")
    tab.sees('<img src="a.png">')
    tab.pick("Citations")
    ((box, report),) = tab.elements("cited")
    number = re.search(r'value="(\d+)" title="Citation 1: supported"', report["html"])[1]
    tab.click_in(box, int(number))
    tab.sees("It sails from the north pier")
    tab.pick("Leaderboard")
    tab.pick("Reports")
    tab.sees("It sails from the north pier")  # the reader's place is kept

    tab.act_as("vera")
    tab.received.clear()
    tab.go("Evaluate")
    for place in (1, 2):
        tab.sees(f"Report {place} of 2")
        points = 3 if "Skerry" in tab.text else 7
        for name in DIMENSIONS:
            tab.pick(points, title(name))
        tab.click("Save and go on")
    tab.sees("You have rated 2,")
    assert tab.was_sent("Ferries are slow")
    assert not [word for word in ("Zephyr", "Broken", "umpire", "48.1") if tab.was_sent(word)]

    tab.act_as("owner")
    tab.go("Evaluate")
    tab.pick("Agreement")
    assert "100% of 1 pair" in tab.row("Agreement", "Overall")

    tab.go("Release")
    assert {"query.jsonl", "reports/Zephyr.jsonl"} < tab.export().keys()
