import threading
import time

from authoring.jobs.definitions import CHECK_QUESTION
from authoring.jobs.jobs import Jobs
from tests.builders import ANN, saying


def test_a_killed_workers_job_resumes_and_repeats_only_the_call_in_flight(team):
    team.demand(searches=5, samples=1)
    question_id = team.write()
    asked, killed = threading.Event(), threading.Event()

    def stalling(request):
        asked.set()
        killed.wait(60)
        return saying("Olaf Berg")(request)

    team.model = stalling
    jobs = Jobs(team.workspace)
    try:
        jobs.enqueue(CHECK_QUESTION, ANN, question_id)
        jobs.enqueue(CHECK_QUESTION, ANN, question_id)
        assert asked.wait(120)
        jobs.stop()
        killed.set()
        deadline = time.monotonic() + 120
        while (
            jobs.progress(CHECK_QUESTION, ANN, question_id).running and time.monotonic() < deadline
        ):
            time.sleep(0.1)
    finally:
        jobs.stop()
    assert team.released()
    assert team.calls == ["engine"] * 5 + ["model"] * 2
