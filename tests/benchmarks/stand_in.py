"""Practice's stand-in co-author on 30 people drawn at random, from a name to the machine checks."""

import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from authoring.checks.due_work import run_due
from authoring.coauthor.hardening import harden_revision
from authoring.coauthor.stand_in.world import WorldReader
from authoring.people.permissions import OWNER
from authoring.practice.samples import SET
from authoring.practice.workspace import make_practice
from authoring.questions.editing import change, new_question, save
from authoring.questions.views import show
from schemas.pattern import Constant, Pattern, Triple, Variable
from tests.authoring.coauthor.test_stand_in import MACHINE_CHECKS, ask

SUBJECTS, SEED = 30, 7


def people(workspace):
    person = Variable(name="person")
    is_human = Triple(subject=person, property="P31", object=Constant(item="Q5"))
    everyone = sorted(WorldReader(workspace).fitting(Pattern(target=person, triples=(is_human,))))
    return workspace.graph.items(Random(SEED).sample(everyone, SUBJECTS)).values()


def steps_passed(workspace, item):
    """Yield each step that a draft about this person gets through, and print where it fell."""
    written = ask(workspace, "draft", details=f"{item.label} ({item.id})")
    if written.problems:
        print(item.label, written.problems[0].message)
        return
    yield "drafted with no problem"
    question_id = new_question(workspace, OWNER, SET)
    change(workspace, OWNER, question_id, lambda _: written.draft)
    save(workspace, OWNER, question_id)
    run, _ = harden_revision(workspace, OWNER, question_id)
    if run.outcome != "hard":
        print(item.label, run.outcome, run.reason)
        return
    yield "survived the loop"
    if run.rounds:
        yield "of which after an edit"
    run_due(workspace, OWNER, question_id, ())
    gate = show(workspace, OWNER, question_id).gate
    if reasons := [gate[name].reason for name in MACHINE_CHECKS if gate[name].status != "passed"]:
        print(item.label, *reasons)
        return
    yield "passed the machine checks"


def main():
    with tempfile.TemporaryDirectory() as folder:
        workspace, counts, seconds = make_practice(Path(folder) / "practice"), Counter(), []
        for item in people(workspace):
            start = time.monotonic()
            counts.update(steps_passed(workspace, item))
            seconds.append(time.monotonic() - start)
    for step, count in counts.items():
        print(f"{count} of {SUBJECTS} {step}")
    print(f"{statistics.median(seconds):.1f} s a subject, at the median")


if __name__ == "__main__":
    main()
