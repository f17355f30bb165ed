"""Second answers in the practice world, which the stand-in really finds there."""

import json

import pytest

from authoring.checks.pasted_results import paste_reply
from authoring.coauthor import stand_in
from authoring.coauthor.hardening import harden_revision
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.writing import check_reply
from authoring.outlines.describing import outline_of
from authoring.people.permissions import OWNER
from authoring.practice.samples import SEEDS, SET
from authoring.questions.editing import new_question, revise
from authoring.questions.views import show
from schemas.draft import Draft

QUESTION = "Who studied at Orvane College, won the Auberon Medal and died in the 1930s?"


def by_stand_in(workspace, task, base):
    text = stand_in.reply(workspace, task, base)
    return check_reply(workspace, OWNER, SET, text, base, "stand-in").draft


def sample(workspace):
    return by_stand_in(workspace, WritingTask("split"), Draft(question=QUESTION, answer=SEEDS[0]))


def stored(workspace, draft):
    question_id = new_question(workspace, OWNER, SET)
    revise(workspace, OWNER, question_id, lambda _: draft)
    return question_id


@pytest.mark.parametrize("is_hunt_blind", [False, True])
def test_an_edit_that_lets_in_a_second_answer_is_undone(practice, monkeypatch, is_hunt_blind):
    """The clue that tells the people apart is not counted, so no total of 1 guards it."""
    written = outline_of(sample(practice)).as_written()
    died = written["clues"][-1]
    del died["property"], died["between"]
    start = check_reply(practice, OWNER, SET, json.dumps(written), Draft(), "").draft
    question_id = stored(practice, start)
    paste_reply(practice, OWNER, question_id, "Chat", "closed-book", f"Exact Answer: {SEEDS[0]}")
    loose = written | {
        "question": "Who studied at Orvane College and won the Auberon Medal?",
        "clues": written["clues"][:-1],
    }
    monkeypatch.setattr(stand_in, "reply", lambda *_: json.dumps(loose))
    if is_hunt_blind:  # The graph's count must then notice.
        monkeypatch.setattr(stand_in, "find_second_answers", lambda *_: [])

    run, _ = harden_revision(practice, OWNER, question_id, 1)

    [edit] = run.rounds
    assert (run.outcome, edit.status) == ("budget", "undone"), edit.then or run.reason
    assert bool(edit.weakness.second_answers) != is_hunt_blind
    assert show(practice, OWNER, question_id).draft == start


def test_a_question_that_several_items_fit_is_never_hard(practice, monkeypatch):
    loose = by_stand_in(practice, WritingTask("instruction", "drop the death"), sample(practice))
    monkeypatch.setattr(stand_in, "reply", lambda *_: "DECLINED: No.")
    run, _ = harden_revision(practice, OWNER, stored(practice, loose))
    assert (run.outcome, run.weakness.kind) == ("not mended", "second answer")
    assert run.weakness.second_answers[0] in run.reason
