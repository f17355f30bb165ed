"""1,266 questions with 64 samples each, through `eval score` as a whole process.

The answers are invented names, numbers and dates. Then a loopback judge grades 40 of the questions.
"""

import contextlib
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from authoring.people.permissions import OWNER
from authoring.releases.releases import freeze
from authoring.sets.importing import import_questions
from schemas.draft import Draft
from tests.builders import SET, Team
from tests.servers.chat import chat
from tests.servers.web import serving

QUESTIONS, SAMPLES, WRONG, JUDGED, LIMIT = 1266, 64, 24, 40, 10
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]


def invent(draw, kind):
    if kind == 8:
        return str(draw.randrange(1, 5000))
    if kind == 9:
        return f"{draw.randrange(1, 29)} March {draw.randrange(1800, 2020)}"
    return " ".join("".join(draw.choices(SYLLABLES, k=k)).title() for k in (2, 3))


def predictions(draw, entries):
    """Each question has its own pass rate, and a long tail of wrong answers."""
    for entry in entries:
        kind, rate = int(entry.draft.question.split()[3]) % 10, draw.random()
        wrong = [invent(draw, kind) for _ in range(WRONG)]
        for answer in draw.choices(wrong, [1 / n for n in range(1, WRONG + 1)], k=SAMPLES):
            said = entry.draft.answer if draw.random() < rate else answer
            yield {"id": entry.id, "answer": said, "confidence": draw.randrange(101)}


def timed(team, path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    command = [Path(sys.executable).with_name("backtrail"), "eval", "score", path, "--json"]
    command += ["--set", SET, "--workspace", team.workspace.root]
    began, before = time.monotonic(), os.times()
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise SystemExit(done.stderr)
    found = json.loads(done.stdout)
    return found, time.monotonic() - began, sum(os.times()[2:4]) - sum(before[2:4])


def main():
    draw, asked = random.Random(1), []
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        team = Team(Path(folder) / "team", lambda handler: stack.enter_context(serving(handler)))
        drafts = (
            Draft(question=f"What did ferry {n} carry north?", answer=invent(draw, n % 10))
            for n in range(QUESTIONS)
        )
        import_questions(team.workspace, OWNER, SET, enumerate(drafts))
        rows = list(predictions(draw, freeze(team.workspace, OWNER, SET).entries))
        assert len(rows) == QUESTIONS * SAMPLES
        found, seconds, cpu = timed(team, Path(folder) / "rules.jsonl", rows)
        print(
            f"{len(rows):,} samples, {len({(r['id'], r['answer']) for r in rows}):,} distinct "
            f"answers: {seconds:.1f} s, {cpu:.1f} s of CPU, load {os.getloadavg()[0]:.1f}, "
            f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB\n"
            f"accuracy {found['accuracy']:.3f}, votes {found['votes']}"
        )
        team.configure(judge={"model": "judge"})
        team.judge = chat(lambda prompt: asked.append(prompt) or "attempt: yes\ncorrect: no")
        for name in ("judged.jsonl", "again.jsonl"):
            found, _, _ = timed(team, Path(folder) / name, rows[: JUDGED * SAMPLES])
        print(
            f"{JUDGED * SAMPLES:,} samples in each of two runs: {len(asked):,} calls to the "
            f"judge, {len(set(asked)):,} distinct, {found['ungraded']} left ungraded"
        )
    if seconds >= LIMIT or not asked or len(asked) != len(set(asked)) or found["ungraded"]:
        raise SystemExit(f"That is over {LIMIT} s, or an answer was not judged exactly once.")


if __name__ == "__main__":
    main()
