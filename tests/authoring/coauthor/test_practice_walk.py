"""A newcomer's way through the co-author in practice, with no model and no network."""

import re
from itertools import pairwise

from sqlmodel import select

from authoring.checks.due_work import run_due
from authoring.coauthor.batch_figures import show_batch
from authoring.coauthor.batch_records import BatchPlan
from authoring.coauthor.batch_subjects import SubjectFinder
from authoring.coauthor.batches import PRACTICE_WORDS, continue_batch, plan_batch, request_batch
from authoring.coauthor.hardening import harden_revision
from authoring.coauthor.inbox_claims import list_inbox, open_draft, opened_draft, take_draft
from authoring.coauthor.stand_in.retellings import retold
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import SET, SOLVER, VERIFIER
from authoring.practice.walk import Walk, walk_so_far
from authoring.practice.world.sentences import _ANECDOTES
from authoring.questions.access import find_set
from authoring.questions.views import show
from authoring.releases.releases import freeze
from authoring.review.blind import record_attempt
from authoring.review.verification import APPROVAL, vote
from authoring.rules.text.words import keywords
from authoring.store.tables import QuestionRow
from tests.authoring.coauthor.test_stand_in import MACHINE_CHECKS


def test_a_few_words_become_a_question_that_is_ready(practice):
    batch_id = plan_batch(practice, OWNER, SET, 1, about="lighthouse keeper")
    request_batch(practice, OWNER, batch_id)
    continue_batch(practice, OWNER, batch_id)
    (question_id,) = show_batch(practice, OWNER, batch_id).question_ids
    open_draft(practice, OWNER, question_id)
    take_draft(
        practice,
        OWNER,
        question_id,
        seen_revision=opened_draft(practice, OWNER, question_id).revision,
        send=True,
    )
    run_due(practice, OWNER, question_id, ())
    assert walk_so_far(practice, OWNER) == Walk(question_id, 2)
    revision = show(practice, VERIFIER, question_id).revision
    vote(practice, VERIFIER, question_id, APPROVAL, seen_revision=revision)
    assert walk_so_far(practice, OWNER).steps_done == 3
    record_attempt(practice, OWNER, question_id, SOLVER.name, None, minutes=8)
    assert show(practice, OWNER, question_id).stage == "ready"
    assert walk_so_far(practice, OWNER).steps_done == 4
    freeze(practice, OWNER, SET)
    assert walk_so_far(practice, OWNER).steps_done == 5


def test_the_sample_that_the_panel_solves_can_be_hardened(practice):
    with practice.database.transaction(writes=False) as db:
        views = db.exec(select(QuestionRow.id)).all()
    views = {question_id: show(practice, OWNER, question_id) for question_id in views}
    (solved,) = (id_ for id_, view in views.items() if view.gate["models"].status == "failed")
    run, _ = harden_revision(practice, OWNER, solved)
    assert run.outcome == "hard", run.reason
    assert {edit.status for edit in run.rounds} == {"kept"}
    run_due(practice, OWNER, solved, ())
    gate = show(practice, OWNER, solved).gate
    assert [gate[name].reason for name in MACHINE_CHECKS if gate[name].status != "passed"] == []


def test_the_suggested_words_and_broad_trades_find_subjects_and_others_get_advice(practice):
    with practice.database.transaction(writes=False) as db:
        finder = SubjectFinder(practice, find_set(db, OWNER, SET, Action.WRITE))
    for words in (*re.split(", | or ", PRACTICE_WORDS), "scientists", "artists", "ferries"):
        assert next(finder.candidates(BatchPlan(count=1, about=words)), None), words
    batches = {}
    for words in ("painters", "film directors"):
        batch_id = plan_batch(practice, OWNER, SET, 1, about=words)
        request_batch(practice, OWNER, batch_id)
        continue_batch(practice, OWNER, batch_id)
        batches[words] = show_batch(practice, OWNER, batch_id)
    assert PRACTICE_WORDS in batches["painters"].notice
    assert [one.topic for one in list_inbox(practice, OWNER, SET)] == ["Film and TV"]
    view = show(practice, OWNER, *batches["film directors"].question_ids)
    assert not view.gate["wording"].findings
    assert view.draft.question.count("was born") < 2


def test_the_stand_in_retells_every_story_in_its_own_words():
    assert len({retold(story) for story in _ANECDOTES}) == len(_ANECDOTES)
    for story in _ANECDOTES:
        assert set(pairwise(keywords(story))).isdisjoint(pairwise(keywords(retold(story))))
