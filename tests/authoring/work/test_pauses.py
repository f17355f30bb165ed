"""What may go wrong while a run waits: new limits, an agent's clock, locks and other runs."""

import json
import threading
from functools import partial

import pytest

from authoring.checks import bulk
from authoring.errors import ForbiddenServiceError, OutsideError
from authoring.people.permissions import OWNER
from authoring.rules.service_limits import refusal
from authoring.solving import solver
from authoring.work import model_calls
from tests.authoring.sets.test_privacy import limit, result
from tests.authoring.work.test_runner import charge, check, limited
from tests.builders import SET, saying
from tests.calling import calls_in
from tests.many import fill
from tests.servers.chat import completion

MISS = saying("Olaf Berg")


@pytest.fixture(autouse=True)
def every_pause_is_long(monkeypatch):
    monkeypatch.setattr(model_calls, "SHORT_PAUSE", 0.1)


def tool_call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": "call-1", "type": "function", "function": function}
    return completion(None, "tool_calls", tool_calls=[call])


def with_an_agent(team):
    team.demand(samples=1, closed_book=False)
    team.configure(panel=[{"model": "model", "mode": "agent"}])
    team.write()


def test_a_service_that_is_forbidden_during_a_pause_is_not_asked_after_it(team):
    team.demand(samples=1)
    team.write()
    team.model = lambda request: limited(1) if len(team.calls) == 1 else MISS(request)

    def forbid(progress):
        if progress.paused_until:
            limit(team, "model", "nothing")

    with pytest.raises(ForbiddenServiceError):
        check(team, on_progress=forbid)
    assert len(team.calls) == 1
    assert result(team, "models")[0] == "inconclusive"


def test_an_agent_whose_time_ran_out_in_a_pause_has_not_missed(team, monkeypatch):
    monkeypatch.setattr(solver, "run_agent", partial(solver.run_agent, seconds=2))
    with_an_agent(team)

    def model(request):
        if len(team.calls) == 1:
            return limited(2)
        is_last_turn = request.json().get("tool_choice") == "none"
        return MISS(request) if is_last_turn else tool_call("search_text", query="ferry")

    team.model = model
    check(team)
    status, reason = result(team, "models")
    assert status == "inconclusive"
    assert "time ran out while the run was paused" in reason


def test_an_agent_needs_the_engine_for_images_too(team, serve, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "made-up")
    with_an_agent(team)
    team.configure(search={"engine": "brave", "url": serve(team.engine)})
    limit(team, "ddgs", "nothing")
    team.check()
    status, reason = result(team, "models")
    assert (status, team.calls) == ("inconclusive", [])
    assert "forbids the service ddgs" in reason


def test_an_engine_that_is_forbidden_during_a_try_spoils_the_try(team):
    with_an_agent(team)

    def model(request):
        if len(team.calls) == 1:
            return tool_call("search_text", query="ferry")
        limit(team, "searxng", "nothing")
        return MISS(request)

    team.model = model
    team.check()
    assert result(team, "models")[0] == "inconclusive"


def test_a_limit_on_brave_holds_for_the_engine_that_may_ask_it():
    assert "on to Brave" in refusal({"brave": "nothing"}, "ddgs", "questions")
    assert not refusal({"ddgs": "nothing"}, "brave", "questions")


def test_one_question_does_not_wait_behind_a_paused_run(team):
    team.demand(samples=1)
    team.write()
    team.model, is_paused = lambda request: limited(600), threading.Event()
    whole_set = threading.Thread(
        target=partial(
            check, team, on_progress=lambda so_far: so_far.paused_until and is_paused.set()
        )
    )
    whole_set.start()
    try:
        assert is_paused.wait(60)
        with pytest.raises(OutsideError, match="asked for a pause until"):
            team.check()
    finally:
        bulk.cancel(team.workspace, OWNER, SET)
        whole_set.join()


def test_a_run_that_ends_meanwhile_does_not_reset_the_count_of_another(team):
    fill(team, 10)
    charge(team, cap=15)

    def model(request):
        if len(team.calls) == 1:
            bulk.check_many(team.workspace, OWNER, [], set_name=SET)
        return MISS(request)

    def interrupt(progress):
        if progress.done >= 2:
            raise KeyboardInterrupt

    team.model = model
    with pytest.raises(KeyboardInterrupt):
        check(team, on_progress=interrupt)
    check(team)
    assert len(team.calls) == 5


def test_a_late_success_does_not_hide_why_items_were_dropped(team):
    runner = calls_in(team.workspace).runner

    def fail_twice_and_succeed(item):
        for problem in ("It is down.", "It is down.", ""):
            runner.note_outcome(problem)

    progress = runner.work_through("Asking", range(50), fail_twice_and_succeed, failure_limit=2)
    assert progress.done < 50
    assert progress.stopped == "fault"
