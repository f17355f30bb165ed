import json
from functools import partial

import pytest

from app.cli.main import run
from authoring.errors import InputError, NotFoundError, OutsideError, StorageError
from authoring.jobs.definitions import SCORE_REPORTS
from authoring.jobs.jobs import Jobs
from authoring.people.permissions import OWNER
from authoring.reports import fact
from authoring.reports.access import scoring_of
from authoring.reports.fact_scores import figures, totals_of
from authoring.reports.tasks import retire_task
from authoring.sets.sets import create_set
from authoring.work.progress import row_of
from schemas.protocol import Protocol
from schemas.reports import Report, Task
from tests.authoring.reports.judged import put_in
from tests.servers.chat import chat
from tests.servers.web import Response

PAGE = "The ferry Quillhaven first sailed in 1961."


def test_the_published_formulas():
    first = ["supported"] * 3 + ["unsupported"] + ["unknown"] * 2
    totals = totals_of([first, ["supported"], []])
    assert (totals.accuracy, totals.effective_citations, totals.total_citations) == (0.8, 2, 2.5)


def test_each_way_of_averaging_accuracy_has_its_own_label():
    shown = figures(totals_of([["supported"], ["supported"] + ["unsupported"] * 8]))
    assert (shown["Accuracy, pooled"], shown["Accuracy, per report"]) == ("20.0%", "55.6%")


@pytest.mark.parametrize("reports", [[], [[]], [["unchecked", "judge_failed", "no_address"]]])
def test_nothing_judged_gives_no_figure(reports):
    assert set(figures(totals_of(reports)).values()) == {"–"}


def verdict(prompt):
    statement = prompt.partition("Statement:")[2].partition("\n")[0]
    if "muddle" in statement:
        return "I wonder."
    return f"I read it.\nverdict: {'supported' if '1961' in statement else 'unsupported'}"


class Reports:
    """A set of report tasks, a site, and a judge that believes in 1961."""

    def __init__(self, team, serve):
        self.team, self.asked = team, []
        self.statuses = {"/robots.txt": 404, "/gone": 404, "/busy": 503, "/private": 403}
        self.url, team.judge = serve(self.site), chat(verdict)
        self.fetch = {"allow_hosts": [self.url.removeprefix("http://")], "archive_url": self.url}
        team.configure(judge={"model": "judge"}, fetch=self.fetch)
        create_set(team.workspace, OWNER, "r", Protocol(), kind="reports")
        self.do(put_in, [Task(id=1, prompt="Ferries?")])

    def site(self, request):
        self.asked += [request.path] * (request.path != "/robots.txt")
        return Response(PAGE, self.statuses.get(request.path, 200), {"Content-Type": "text/plain"})

    def do(self, use_case, *arguments, **options):
        return use_case(self.team.workspace, OWNER, "r", *arguments, **options)

    def add(self, article, system="s"):
        self.article = article.replace("SITE", self.url)
        self.do(put_in, [Report(system=system, task=1, article=self.article)])

    def run(self, **options):
        self.asked.clear()
        self.team.calls.clear()
        return self.do(fact.run_fact, **options)["s"]

    @property
    def checked(self):
        return self.do(fact.checked_report, self.article)


@pytest.fixture
def reports(team, serve):
    return Reports(team, serve)


def test_each_way_to_fail_is_kept_apart_and_only_what_is_due_is_done_again(reports):
    reports.add(
        "It sailed in 1961. [1][2][3][4][5]\n\nIt sailed in 1961! [6]\n\nIt flew. [1]\n\n"
        "A muddle in 1961. [1]\n\n[1] SITE/page\n[2] SITE/gone\n[3] SITE/busy\n[4] SITE/private\n"
        "[6] SITE/page?utm_source=x#:~:text=ferry"
    )
    totals = reports.run()
    assert [claim.outcome for claim in reports.checked.claims] == [
        *("supported", "dead", "unreachable", "refused", "no_address"),
        *("unsupported", "judge_failed"),
    ]
    assert sorted(reports.asked) == ["/busy", "/gone", "/page", "/private"]  # and not the archive
    assert (totals.accuracy, totals.accuracy_with_dead_links) == (1 / 2, 1 / 3)
    assert (totals.effective_citations, totals.dead_link_share, totals.unfinished) == (1, 1 / 2, 2)
    assert reports.do(fact.saved_passages, reports.checked.claims[0]) == [PAGE]

    stamp, reports.statuses = reports.do(fact.fact_stamp), {"/robots.txt": 404}
    reports.team.judge = chat("Yes.\nverdict: supported")
    assert reports.run().unfinished == 0
    assert (reports.asked, reports.team.calls) == (["/busy"], ["judge"])  # the same bytes as /page
    assert stamp != reports.do(fact.fact_stamp)
    assert reports.run().counts["dead"] == 1
    assert reports.asked + reports.team.calls == []
    assert reports.run(retry=True).counts["supported"] == 5


def test_a_private_address_waits_until_it_is_allowed_and_a_new_judge_starts_afresh(reports):
    reports.add("It sailed in [1961](SITE/page).")
    reports.team.configure(fetch=reports.fetch | {"allow_hosts": []})
    assert (reports.run().counts["refused"], reports.asked) == (1, [])
    reports.team.configure(fetch=reports.fetch)
    assert reports.run().accuracy == 1
    reports.team.configure(judge={"model": "model"})
    assert reports.do(fact.fact_totals)["s"].counts["unchecked"] == 1
    assert (reports.run().counts["judge_failed"], reports.asked) == (1, [])


def test_a_model_finds_what_parsing_cannot_but_can_make_nothing_up(reports):
    reports.add("It sailed in 1961 (Li 2020).\n\n## References\nLi (2020). Ferries. SITE/page")
    assert reports.run().unread_reports == 1  # the judge's reply is no list
    true = {"quote": "It sailed in 1961", "url": f"{reports.url}/page"}
    listed = [true, true | {"quote": "It flew"}, true | {"url": f"{reports.url}/x"}]
    found = json.dumps({"citations": listed})
    reports.team.judge = chat(
        lambda text: f"```\n{found}\n```" if "JSON" in text else verdict(text)
    )
    totals = reports.run()
    assert (totals.effective_citations, totals.unfinished, reports.asked) == (1, 0, ["/page"])
    assert reports.checked.extracted.left_out == 2


def test_a_retired_task_is_in_no_figure(reports):
    reports.add("It sailed in [1961](SITE/page).")
    stamp = reports.do(fact.fact_stamp)
    reports.do(retire_task, 1)
    assert reports.do(fact.fact_totals) == {}
    assert reports.do(fact.fact_stamp) != stamp


def test_a_failing_judge_ends_the_run_and_the_next_begins_with_what_is_new(reports):
    reports.team.configure(concurrency=1)
    muddles = "".join(f"A [muddle](SITE/page) of {n}.\n" for n in range(11))
    reports.add(f"{muddles}It sailed in [1961](SITE/page).\nYes, in [1961](SITE/other).")
    with pytest.raises(OutsideError, match=r"10 errors in a row.*no verdict"):
        reports.run()
    assert len(reports.team.calls) == 10
    with pytest.raises(OutsideError):
        reports.run()
    assert reports.do(fact.fact_totals)["s"].counts["supported"] == 2


def test_a_run_stops_at_the_spending_cap(reports):
    judge = reports.team.workspace.settings.models["judge"].model_dump(exclude_defaults=True)
    priced = judge | {"input_price": 100_000, "output_price": 0}  # $1.10 a call
    reports.team.configure(models={"judge": priced}, panel=[], spending_cap=3)
    with reports.team.workspace.database.transaction() as db:  # as if RACE had spent it
        row_of(db, scoring_of("r")).spent = 1
    reports.add("".join(f"It sailed in [1961](SITE/page) on day {n}.\n" for n in range(4)))
    with pytest.raises(OutsideError, match="spending cap"):
        reports.run()
    assert len(reports.team.calls) == 2
    assert reports.run().counts["supported"] == 4


def test_nothing_more_is_paid_for_once_a_verdict_cannot_be_stored(reports, monkeypatch):
    def add_note(db, actor, set_name, kind, *rest, real=fact.add_note):
        if kind == fact.JUDGED:
            raise StorageError("The disk is full.")
        real(db, actor, set_name, kind, *rest)

    monkeypatch.setattr(fact, "add_note", add_note)
    reports.team.configure(concurrency=1)
    reports.add("It sailed in [1961](SITE/one).\nIt [flew](SITE/two).")
    with pytest.raises(StorageError):
        reports.run()
    assert reports.team.calls == ["judge"]


def test_a_stop_is_heard_between_the_statements_of_one_page(reports):
    reports.add("It sailed in [1961](SITE/page).\nIt [flew](SITE/page).")
    stop = partial(Jobs(reports.team.workspace).request_stop, SCORE_REPORTS, OWNER, "r")
    reports.team.judge = lambda request: stop() or chat(verdict)(request)
    with pytest.raises(OutsideError, match="Stopped"):
        reports.run()
    assert reports.do(fact.fact_totals)["s"].unfinished == 1


def test_the_command_says_what_is_missing_or_unfinished(reports, capsys):
    def say(status, *more):
        root = str(reports.team.workspace.root)
        assert run(["report", "fact", "--set", "r", "--workspace", root, *more]) == status
        return capsys.readouterr().out

    with pytest.raises(NotFoundError, match="no reports"):
        reports.run()
    reports.add("It sailed in [1961](SITE/page).")
    reports.add("It sailed in [1961](SITE/busy).", "other")
    assert json.loads(say(0, "--system", "s", "--json"))["systems"][0]["accuracy"] == 1
    said = say(3)
    assert all(part in said for part in ("openai-chat:judge", "HTTP 503", "Go on with"))
    reports.team.configure(judge={})
    with pytest.raises(InputError, match="needs a judge"):
        reports.run()
