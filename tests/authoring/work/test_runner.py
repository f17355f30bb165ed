import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from app.cli.main import run as command
from authoring.checks import bulk
from authoring.errors import OutsideError
from authoring.people.permissions import OWNER
from authoring.work import model_calls
from tests.authoring.work.kinds import KINDS, ids, reply_to, run_to_its_end
from tests.builders import SET, guessing, saying
from tests.calling import calls_in
from tests.many import fill
from tests.servers.chat import chat
from tests.servers.web import Response

ROOT = Path(__file__).parents[3]


def charge(team, cap):
    """Make every call cost $3, and have one made at a time."""
    models = team.workspace.settings.model_dump(exclude_none=True)["models"]
    priced = {name: one | {"input_price": 0, "output_price": 1e6} for name, one in models.items()}
    team.configure(models=priced, judge={"model": "judge"}, spending_cap=cap, concurrency=1)


def check(team, **options):
    return bulk.check_many(team.workspace, OWNER, ids(team.workspace), set_name=SET, **options)


def limited(seconds):
    return Response({"error": {"message": "Slow down."}}, 429, {"Retry-After": str(seconds)})


@pytest.mark.long
@pytest.mark.parametrize("kind", KINDS)
def test_a_run_that_is_killed_and_started_again_does_not_spend_its_cap_twice(team, kind):
    charge(team, cap=12)
    KINDS[kind].prepare(team)
    fourth_is_asked, killed = threading.Event(), threading.Event()

    def model(request):
        if len(team.calls) == 4:
            fourth_is_asked.set()
            killed.wait(120)
        return chat(reply_to)(request)

    team.model = team.judge = model
    words = [sys.executable, "-m", "tests.authoring.work.kinds", kind, team.workspace.root]
    with subprocess.Popen(words, cwd=ROOT) as process:
        while process.poll() is None and not fourth_is_asked.wait(0.1):
            pass
        process.kill()
    killed.set()
    assert len(team.calls) == 4

    # Three calls were counted, so the cap leaves room only to repeat the one that was in flight.
    run_to_its_end(kind, team.workspace)
    assert len(team.calls) == 5
    if KINDS[kind].is_job:  # A worker may die after a job's end, and before it has recorded that.
        run_to_its_end(kind, team.workspace)
        assert len(team.calls) == 5


def test_an_interrupted_run_keeps_its_count_and_one_that_ended_does_not(team):
    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    fill(team, 12)
    charge(team, cap=15)
    with pytest.raises(KeyboardInterrupt):
        check(team, on_progress=interrupt)
    assert (check(team).spent, len(team.calls)) == (15, 5)
    assert (check(team).spent, len(team.calls)) == (15, 10)


def test_the_judge_of_the_checks_counts_towards_the_cap(team):
    fill(team, 5)
    charge(team, cap=12)
    team.model = saying("Olaf Berg")
    progress = check(team)
    assert (progress.stopped, progress.spent, team.calls) == ("cap", 12, ["model", "judge"] * 2)


def test_a_long_retry_after_pauses_the_whole_run_and_says_until_when(team, monkeypatch, capsys):
    monkeypatch.setattr(model_calls, "SHORT_PAUSE", 0.1)
    fill(team, 3)
    team.configure(concurrency=2, panel=[{"model": "model"}, {"model": "judge"}])
    times, is_paused = [], threading.Event()

    def model(request):
        times.append(time.monotonic())
        if len(times) == 1:
            return limited(2)
        # The call that was already in flight is answered once the pause has begun.
        while not is_paused.is_set():
            if bulk.progress_of_check(team.workspace, OWNER, SET).paused_until:
                is_paused.set()
        return guess(request)

    guess = guessing()
    team.model = team.judge = model
    assert command(["check", "--set", SET, "--workspace", str(team.workspace.root)]) == 0
    assert len(times) == 7
    assert min(times[2:]) - times[0] >= 2
    assert capsys.readouterr().err.count("UTC, because openai-chat:model is limiting") == 1


def test_a_paused_run_shows_the_pause_and_can_be_cancelled(team):
    shown = []

    def cancel_when_paused(progress):
        if progress.pause_notice and not shown:
            shown.append(bulk.summary_of(bulk.progress_of_check(team.workspace, OWNER, SET)))
            bulk.cancel(team.workspace, OWNER, SET)

    fill(team, 20)
    team.configure(concurrency=1)
    team.model = lambda request: limited(300)
    assert check(team, on_progress=cancel_when_paused).stopped == "cancelled"
    assert "Paused until" in shown[0]
    assert team.calls == ["model"]


def test_a_pause_of_over_an_hour_ends_the_run_and_holds_for_the_next(team):
    fill(team, 20)
    team.configure(concurrency=1)
    team.model = lambda request: limited(7200)
    for _ in range(2):
        progress = check(team)
        assert (progress.done, progress.stopped) == (0, "fault")
        assert "asked for a pause until" in bulk.summary_of(progress)
    assert team.calls == ["model"]


def test_a_single_call_does_not_wait_for_a_long_pause(team):
    team.model = lambda request: limited(300)
    for _ in range(2):
        with pytest.raises(OutsideError, match=r"pause until \d\d:\d\d:\d\d UTC"):
            calls_in(team.workspace).ask(team.workspace.settings.models["model"], "Who?")
    assert team.calls == ["model"]
