"""RACE's own cost: five systems on the 100 real tasks, with real texts and a scripted judge."""

import json
import os
import re
import tempfile
import time
from pathlib import Path

from authoring.people.permissions import OWNER
from authoring.reports.human_ratings import next_to_rate
from authoring.reports.race_runs import leaderboard, run_race
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.reports import Criterion, Task
from tests.authoring.reports.judged import SET, fill
from tests.servers.chat import chat
from tests.servers.web import serving

KEYS = ("criterion", "explanation", "weight")


def rows(name):
    file = Path(os.environ["BACKTRAIL_TEST_DATA"]) / "question-sets" / f"drb_{name}.jsonl"
    with file.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def judge(prompt):
    count = int(re.search(r"exactly (\d+) lines", prompt)[1])
    return "\n".join(f"{n} | {'A reason. ' * 20} | {n % 11} | 6" for n in range(1, count + 1))


def timed(what, work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"{what}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s of CPU")
    return result


def main():
    texts = [row["article"] for row in rows("model_reports_raw")]
    tasks = [
        Task(
            id=row["id"],
            prompt=row["prompt"],
            reference=texts[row["id"] % 20],
            weights=row["dimension_weight"],
            criteria={
                name: [Criterion(**{k: one[k] for k in KEYS}) for one in listed]
                for name, listed in row["criterions"].items()
            },
        )
        for row in rows("criteria")
    ]
    systems = {f"s{n}": {t.id: texts[(t.id + n) % 20] for t in tasks} for n in range(1, 6)}
    with tempfile.TemporaryDirectory() as folder, serving(chat(judge)) as url:
        models = {"j": {"model": "openai-chat:j", "base_url": f"{url}/v1"}}
        workspace = make_workspace(Path(folder))
        workspace = configure(workspace, OWNER, models=models, judge={"model": "j"})
        fill(workspace, tasks, **systems)
        ran = timed("judging", lambda: run_race(workspace, OWNER, SET))
        print(f"scored: {sum(len(one.scores) for one in ran.board.entrants)} of 500")
        timed("the leaderboard", lambda: leaderboard(workspace, OWNER, SET))
        timed("the next report to rate", lambda: next_to_rate(workspace, OWNER, SET))
    print(f"load: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
