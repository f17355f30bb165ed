import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext, job_queue_of
from authoring.checks import bulk, due_work
from authoring.checks.forecast import estimate, forecast
from authoring.errors import NotAllowedError, NotFoundError
from authoring.jobs.definitions import CHECK_SET
from authoring.people.permissions import OWNER
from authoring.releases.releases import release
from schemas.records import Reply
from tests.builders import ANN, ANSWER, SET, saying
from tests.many import check_command, fill


def cases(team):
    return bulk.cases_of(team.workspace, OWNER, SET)


def due(team, *only):
    found = estimate(team.workspace.settings, cases(team).values(), only)
    assert only or found == forecast(team.workspace, OWNER, SET).due
    return found


def run(team):
    bulk.request_check(team.workspace, OWNER, SET)
    return run_job(team)


def run_job(team):
    bulk.check_set(team.workspace, OWNER, SET)
    return bulk.progress_of_check(team.workspace, OWNER, SET)


def test_the_estimate_is_what_is_then_called(team):
    team.demand(searches=5, samples=2)
    team.write()
    team.write(question="")
    assert due(team) == {"searxng (searches)": 5, "model (closed-book)": 2}
    assert due(team, "models") == {"model (closed-book)": 2}
    assert "No price is known for openai-chat:model" in bulk.summary_of(run(team))
    assert team.calls.count("model") == 2
    assert not due(team)


def test_runs_side_by_side_pay_once(team):
    fill(team, 4)
    team.model = lambda request: time.sleep(0.2) or saying("Olaf Berg")(request)
    with ThreadPoolExecutor() as pool:
        one = pool.submit(due_work.run_due, team.workspace, OWNER, next(iter(cases(team))))
        for work in [one, pool.submit(run, team), pool.submit(run, team)]:
            work.result()
    assert team.calls == ["model"] * 4


def test_cancelling_keeps_the_call_in_flight_and_the_next_run_goes_on(team):
    fill(team, 3)
    team.demand(samples=2)
    team.configure(concurrency=1)
    team.model = lambda request: bulk.cancel(team.workspace, OWNER, SET) or saying("No")(request)
    assert run(team).stopped == "cancelled"
    assert due(team).total() == 5
    team.model = saying("Olaf Berg")
    assert run(team).done == 3
    assert len(team.calls) == 6


def test_the_cap_stops_a_run_and_outlasts_a_restart(team):
    fill(team, 5)
    priced = team.workspace.settings.models["model"].model_dump(exclude_none=True)
    priced |= {"input_price": 0, "output_price": 100_000}  # $0.30 for a reply of three tokens
    team.configure(concurrency=1, spending_cap=0.5, models={"model": priced})
    bulk.request_check(team.workspace, OWNER, SET)
    for _ in range(2):
        standing = run_job(team)
        assert (standing.stopped, standing.spent) == ("cap", pytest.approx(0.6))
        assert len(team.calls) == 2
    run(team)
    assert len(team.calls) == 4


def test_one_questions_error_holds_up_no_other(team):
    fill(team, 2)
    with pytest.raises(NotFoundError):
        bulk.check_many(team.workspace, OWNER, ["missing", *cases(team)])
    assert not due(team)


@pytest.mark.parametrize("use_case", [bulk.cases_of, bulk.cancel, bulk.progress_of_check])
def test_only_a_lead_handles_a_whole_set(team, use_case):
    with pytest.raises(NotAllowedError):
        use_case(team.workspace, ANN, SET)


def _screen(desk):
    from app.screens import bulk_checks

    bulk_checks.draw(desk)


def test_a_new_model_fells_questions_on_the_screen_but_not_in_past_releases(team):
    texts = fill(team, 3)
    run(team)
    before = team.freeze()
    assert len(before.entries) == 3
    team.judge = lambda r: saying(ANSWER if texts[1] in r.body.decode() else "Nils Dahl")(r)
    team.configure(panel=[{"model": "model"}, {"model": "judge"}])
    assert due(team) == {"judge (closed-book)": 3}

    jobs = job_queue_of(team.workspace)
    screen = AppTest.from_function(
        _screen, args=[PageContext(team.workspace, OWNER, before.edition.set)], default_timeout=60
    )
    try:
        screen.run().button[0].click().run()
        assert screen.button[0].label == "Cancel"
        deadline = time.monotonic() + 120
        while jobs.progress(CHECK_SET, OWNER, SET).running and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not screen.run().exception
    finally:
        jobs.stop()
    assert "Solved by a model: 1" in "".join(str(e.proto) for e in screen.main if e.proto)
    fallen = forecast(team.workspace, OWNER, SET).fallen
    fell = {cases(team)[one].draft.question: who for one, who in fallen.items()}
    assert fell == {texts[1]: ["judge (closed-book)"]}
    assert list(release(team.workspace, OWNER, SET, 1).entries) == list(before.entries)
    assert len(team.freeze().entries) == 2


def test_after_a_kill_in_the_middle_of_200_only_the_calls_in_flight_repeat(team):
    texts = fill(team, 200)
    asked, lock, all_held, killed = [], threading.Lock(), threading.Event(), threading.Event()

    def model(request):
        with lock:
            asked.append(next(text for text in texts if text in request.body.decode()))
            number = len(asked)
        if number == 108:  # each of the 8 threads now waits for a reply
            all_held.set()
        if number > 100:
            killed.wait(120)
        return saying("Olaf Berg")(request)

    team.model = model
    with subprocess.Popen(check_command(team), stderr=subprocess.DEVNULL) as process:
        all_held.wait(120)
        process.kill()
    killed.set()
    again = subprocess.run(check_command(team), capture_output=True, text=True, check=True)
    assert "Calls due: 100 to model (closed-book)." in again.stderr
    assert [len(case.bodies(Reply)) for case in cases(team).values()] == [1] * 200
    assert Counter(asked) == Counter(texts + asked[100:108])
