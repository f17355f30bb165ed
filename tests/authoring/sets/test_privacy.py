from dataclasses import replace

import pytest

from app.cli.main import run as command
from authoring.checks.forecast import forecast
from authoring.checks.one_model import try_one_member
from authoring.checks.pasted_results import paste_page
from authoring.errors import ForbiddenServiceError, InputError
from authoring.evaluation import runs
from authoring.evaluation.due_work import continue_run
from authoring.evidence.discovery import search_for_evidence
from authoring.people.permissions import OWNER
from authoring.questions.views import list_questions
from authoring.review.answer_tests import run_answer_test
from authoring.rules.gate.services_shown import services_shown
from authoring.sets.privacy import (
    blocked_by_limits,
    co_author_blocked,
    limit_services,
    list_services,
)
from authoring.sets.sets import list_sets
from authoring.settings import ModelSettings
from authoring.team.audit import audit_log
from authoring.work.disclosure import Material
from tests.authoring.reports import judged
from tests.authoring.work.kinds import KINDS, reply_to, run_to_its_end
from tests.builders import ANN, QUESTION, SET, VERA, saying
from tests.calling import calls_in
from tests.many import fill
from tests.servers.chat import chat


def limit(team, name, to, set_name=SET):
    model = team.workspace.settings.models.get(name)
    limit_services(team.workspace, OWNER, set_name, {model.service if model else name: to})


def result(team, check):
    found = team.view.gate[check]
    return found.status, found.reason


@pytest.mark.parametrize(
    ("model", "base_url", "service"),
    [
        ("openai:a", None, "openai"),
        ("openai-chat:b", None, "openai"),
        ("vllm:c", "https://API.openai.com:443/v1", "openai"),
        ("openai:a", "https://eu.api.openai.com/v1", "openai"),
        ("vllm:a", "http://localhost:8080/v1", "127.0.0.1:8080"),
        ("anthropic:a", None, "anthropic"),
        ("openai-chat:a", "http://me:secret@127.0.0.1:8080/v1?key=secret", "127.0.0.1:8080"),
    ],
)
def test_a_service_is_whoever_receives_the_prompt(model, base_url, service):
    assert ModelSettings(model=model, base_url=base_url).service == service


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"grade"}))
def test_no_kind_of_run_reaches_a_forbidden_service(team, kind):
    team.configure(judge={"model": "judge"})
    team.model = team.judge = chat(reply_to)
    KINDS[kind].prepare(team)
    for each in list_sets(team.workspace, OWNER):
        for name in ("model", "judge"):
            limit(team, name, "nothing", each.name)
    run_to_its_end(kind, team.workspace)
    assert team.calls == []


@pytest.mark.parametrize("kind", ["given job", "judging predictions", "race", "fact"])
def test_no_run_shows_answers_to_a_service_that_may_see_only_questions(team, kind):
    team.configure(judge={"model": "judge"})
    KINDS[kind].prepare(team)
    for name in ("model", "judge"):
        limit(team, name, "questions", judged.SET if kind in ("race", "fact") else SET)
    run_to_its_end(kind, team.workspace)
    assert team.calls == []


def test_a_check_that_needs_a_forbidden_model_says_so_until_it_is_allowed(team):
    team.demand(samples=1)
    team.configure(panel=[{"model": "model"}, {"model": "judge"}])
    team.judge = saying("Nils Dahl")
    team.write()
    limit(team, "model", "nothing")
    assert forecast(team.workspace, OWNER, SET).due == {"judge (closed-book)": 1}
    team.check()
    status, reason = result(team, "models")
    assert (status, team.calls) == ("inconclusive", ["judge"])
    assert "It needs model (closed-book). This set forbids the service 127.0.0.1:" in reason
    assert list_questions(team.workspace, OWNER, SET)[0].stage != "ready"
    assert services_shown(team.view.case) == ["openai-chat:judge"]
    with pytest.raises(ForbiddenServiceError, match="Settings, This set"):
        team.do(try_one_member, ANN, team.workspace.panel[0])
    limit(team, "model", "questions")
    team.check()
    assert (team.status("models"), team.calls) == ("passed", ["judge", "model"])
    assert [event.detail[-14:] for event in audit_log(team.workspace, OWNER, SET)].count(
        "questions only"
    ) == 1


def test_an_answer_that_the_judge_may_not_see_waits_for_a_person(team):
    team.demand(samples=1)
    team.configure(judge={"model": "judge"})
    team.model = saying("Olaf Berg")
    team.write()
    limit(team, "judge", "questions")
    team.check()
    status, reason = result(team, "models")
    assert (status, team.calls) == ("inconclusive", ["model"])
    assert reason.startswith("A person must grade")
    assert "but no answers or trails" in reason


def test_a_limit_holds_from_the_next_call_of_a_run_that_is_under_way(team):
    fill(team, 3)
    team.demand()
    team.freeze()
    team.configure(concurrency=1)
    team.model = lambda request: limit(team, "model", "nothing") or saying("Olaf Berg")(request)
    run = runs.new_run(team.workspace, OWNER, SET, "model")
    with pytest.raises(ForbiddenServiceError):
        continue_run(team.workspace, OWNER, run.id)
    assert team.calls == ["model"]
    with pytest.raises(ForbiddenServiceError, match="cannot start"):
        runs.new_run(team.workspace, OWNER, SET, "model")


def test_a_forbidden_engine_gets_no_search_from_a_check_an_author_or_an_agent(team):
    team.demand(searches=1, samples=1, closed_book=False)
    team.configure(panel=[{"model": "model", "mode": "agent"}])
    team.write()
    limit(team, "searxng", "nothing")
    team.check()
    with pytest.raises(ForbiddenServiceError):
        team.do(search_for_evidence, ANN, "ferry captain")
    for check in ("search", "models"):
        status, reason = result(team, check)
        assert (status, "forbids the service searxng" in reason) == ("inconclusive", True)
    assert team.calls == []
    team.do(paste_page, ANN, "Our intranet", QUESTION, "Timetables and fares.")
    assert team.status("search") == "passed"


def test_an_engine_that_may_see_only_questions_gets_nothing_of_the_trail(team):
    team.demand(searches=2)
    team.configure(panel=[{"model": "model", "mode": "agent"}])
    team.write(searches=(f"{QUESTION} Skarvik",))
    limit(team, "searxng", "questions")
    team.check()
    assert "Or remove the search" in result(team, "search")[1]
    with pytest.raises(ForbiddenServiceError):
        team.do(search_for_evidence, ANN, "Skarvik")
    with pytest.raises(ForbiddenServiceError):
        team.do(run_answer_test, VERA, "second answer")
    assert team.calls == []
    team.edit(searches=())
    team.check()
    assert team.status("search") == "passed"


def test_a_model_is_recorded_once_as_shown_the_question_even_if_its_call_fails(team):
    team.write()
    team.model = chat(" ")
    calls = replace(calls_in(team.workspace), material=Material(SET, team.id, content="questions"))
    for _ in range(2):
        with pytest.raises(match="empty reply"):
            calls.ask(team.workspace.settings.models["model"], "Who?")
    assert [record.body.service for record in team.view.case.records] == ["openai-chat:model"]


def test_a_mistyped_service_is_refused_and_a_vendor_can_be_forbidden_in_advance(team):
    with pytest.raises(InputError, match=r"no service named 'opnai'.*openai"):
        limit_services(team.workspace, OWNER, SET, {"anthropic": "nothing", "opnai": "nothing"})
    with pytest.raises(InputError, match=r"is a model\. Name its service"):
        limit_services(team.workspace, OWNER, SET, {"judge": "nothing"})
    limit_services(team.workspace, OWNER, SET, {"openai": "nothing"})
    limited = [use for use in list_services(team.workspace, OWNER, SET) if use.limit]
    assert [(use.service, use.uses) for use in limited] == [("openai", [])]


def test_a_lead_is_told_what_the_limits_hold_up(team, capsys):
    team.demand(samples=1)
    team.configure(judge={"model": "judge"})
    team.write()
    assert blocked_by_limits(team.workspace, team.view.set) == []
    limit(team, "model", "nothing")
    limit(team, "judge", "questions")
    models, judge = blocked_by_limits(team.workspace, team.view.set)
    assert models.startswith("The check “Models fail it” cannot pass. It needs model")
    assert judge.startswith("Answers wait for a person")
    command(["check", "--set", SET, "--workspace", str(team.workspace.root)])
    printed = capsys.readouterr().out
    assert "The check “Models fail it” cannot pass." in printed
    assert "doctor" not in printed


def test_the_co_author_is_a_service_that_sees_answers(team):
    team.write()
    team.configure(author={"model": "judge"})
    uses = [use for one in list_services(team.workspace, OWNER, SET) for use in one.uses]
    assert "the model judge (the co-author)" in uses
    assert co_author_blocked(team.workspace, team.view.set) == ""
    limit(team, "judge", "questions")
    assert "no answers or trails" in co_author_blocked(team.workspace, team.view.set)


def test_eval_run_says_that_the_judge_may_not_be_asked(team, capsys):
    team.write()
    team.freeze()
    team.configure(judge={"model": "judge"})
    limit(team, "judge", "questions")
    team.model = saying("The captain")
    command(
        ["eval", "run", "--set", SET, "--model", "model", "--workspace", str(team.workspace.root)]
    )
    assert "no answers or trails" in " ".join(capsys.readouterr().out.split())
