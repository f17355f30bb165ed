import json

import pytest
from streamlit.testing.v1 import AppTest

from app.cli.main import run as command
from app.context import PageContext
from authoring.checks import bulk
from authoring.checks.failed_calls import failure_in
from authoring.jobs.jobs import JobProgress, Jobs
from authoring.people.permissions import OWNER
from authoring.review.blind import record_attempt
from authoring.sets.sets import list_sets
from authoring.settings import Settings
from authoring.work.progress import WorkProgress
from schemas.pattern import Count
from schemas.records import Support, Tally
from tests.builders import SET, saying
from tests.many import fill
from tests.servers.chat import chat
from tests.servers.web import Response


def down(request):
    return Response({}, 404)


def run(team):
    bulk.request_check(team.workspace, OWNER, SET)
    bulk.check_set(team.workspace, OWNER, SET)
    return bulk.progress_of_check(team.workspace, OWNER, SET)


def counts(progress):
    return {failed.service: failed.count for failed in progress.failed_calls}


def test_the_command_counts_failed_calls_by_service_and_says_why(team, capsys):
    fill(team, 3)
    team.demand(samples=1, searches=2)
    engine_that_works, team.model, team.engine = team.engine, down, down
    words = ["check", "--set", SET, "--workspace", str(team.workspace.root)]
    assert command(words) == 3
    printed = capsys.readouterr()
    assert "Went through 3 of 3 questions, but 6 calls failed." in printed.err
    assert "searxng (searches): 3 calls failed. SearXNG answered with HTTP 404." in printed.out

    assert command([*words, "--json"]) == 3
    model, engine = json.loads(capsys.readouterr().out)["failed_calls"]
    assert (model["service"], model["count"], engine["count"]) == ("model (closed-book)", 3, 3)
    assert ["was not found" in reason for reason in model["reasons"]] == [True]

    team.model, team.engine = saying("Olaf Berg"), engine_that_works
    assert command([*words, "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["failed_calls"] == []
    assert "Checked 3 of 3 questions." in printed.err


def _screen(context):
    from app.screens import bulk_checks

    bulk_checks.draw(context)


def test_a_judge_that_is_down_is_named_on_the_screen_and_in_the_check(team, monkeypatch):
    team.demand(samples=1)
    team.write()
    team.configure(judge={"model": "judge"})
    team.model, team.judge = saying("I could not find out"), down
    assert counts(run(team)) == {"judge (judge)": 1}
    assert "openai-chat:judge was not found" in team.view.gate["models"].reason

    monkeypatch.setattr(Jobs, "progress", lambda *arguments: JobProgress())  # no worker is needed
    context = PageContext(team.workspace, OWNER, list_sets(team.workspace, OWNER)[0])
    screen = AppTest.from_function(_screen, args=[context], default_timeout=60).run()
    shown = "".join(str(element.proto) for element in screen.get("html"))
    assert "Went through 1 of 1 question, but 1 call failed." in shown
    assert "judge (judge): 1 call failed. The model openai-chat:judge was not found." in shown


def test_a_reply_that_is_no_attempt_counts_against_its_model_and_not_the_judge(team):
    fill(team, 2)
    team.configure(judge={"model": "judge"})
    team.model, team.judge = chat("Too many users just now."), chat("attempt: no\ncorrect: no")
    for _ in range(2):  # The second run has the judge's verdict already.
        assert counts(run(team)) == {"model (closed-book)": 2}


@pytest.mark.parametrize(
    ("body", "failure"),
    [
        (Support(verdict="unknown", problem="Down."), ("wren (judge)", "Down.")),
        (Support(verdict="unknown"), None),
        (Tally(graph="", count=Count(number=None, problem="Down.")), ("embedded (graph)", "Down.")),
        (Tally(graph="", count=Count(number=0)), None),
    ],
)
def test_the_calls_about_quotes_and_counts_can_fail_too(body, failure):
    models = {"wren": {"model": "vllm:wren"}}
    settings = Settings(graph={"kind": "embedded"}, models=models, judge={"model": "wren"})
    assert failure_in(settings, body) == failure


def test_every_failure_is_counted_but_only_a_few_reasons_are_kept():
    progress = WorkProgress()
    for reason in "aabcde":
        progress = progress.with_failed_call("engine", reason)
    assert [(one.count, one.reasons) for one in progress.failed_calls] == [(6, ("a", "b", "c"))]


def test_a_persons_answer_that_the_judge_could_not_grade_says_why(team):
    team.demand(attempts=1)
    team.write()
    team.configure(judge={"model": "judge"})
    team.judge = down
    team.do(record_attempt, OWNER, "Solver1", "Olaf Berg", 8)
    assert counts(run(team)) == {"judge (judge)": 1}
    assert "openai-chat:judge was not found" in team.view.gate["reviewers"].reason
