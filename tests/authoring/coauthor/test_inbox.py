"""Who may do what with a draft by the co-author, before and after somebody takes it."""

import pytest

from app.cli.main import run
from authoring.coauthor.inbox import deliver
from authoring.coauthor.inbox_claims import (
    give_back,
    list_inbox,
    open_draft,
    opened_draft,
    reject_draft,
    take_draft,
)
from authoring.errors import ConflictError, NotAllowedError
from authoring.people.permissions import OWNER
from authoring.questions.editing import revise
from authoring.questions.views import has_seen, list_questions, show
from authoring.review.blind import count_to_solve, record_attempt
from authoring.review.verification import APPROVAL, vote
from authoring.review.verifier_queue import to_verify
from authoring.team.members import add_person
from tests.authoring.coauthor.inboxed import BO, CY, ZEPPELIN, add_authors, take, waiting
from tests.builders import ANN, SET, VERA, saying
from tests.promises.tour import command


@pytest.fixture
def workspace(team):
    add_authors(team.workspace)
    add_person(team.workspace, OWNER, ANN.name, "reviewer")
    return team.workspace


def test_the_taker_is_the_author_and_only_those_who_opened_it_lose_their_blindness(team, workspace):
    team.demand(approvals=1, attempts=2)
    draft_id = waiting(workspace, asked_by=ANN)
    open_draft(workspace, CY, draft_id)
    give_back(workspace, CY, draft_id)
    take(workspace, BO, draft_id)

    view = show(workspace, BO, draft_id)
    assert (view.author, view.stage, list_inbox(workspace, BO, SET)) == ("bo", "in_review", [])
    assert [to_verify(workspace, one, SET) for one in (ANN, BO)] == [[draft_id], []]
    with pytest.raises(NotAllowedError, match="their own"):
        vote(workspace, BO, draft_id, APPROVAL, seen_revision=view.revision)
    vote(workspace, VERA, draft_id, APPROVAL, seen_revision=view.revision)
    assert [count_to_solve(workspace, one, SET) for one in (ANN, BO, CY)] == [1, 0, 0]


@pytest.mark.parametrize(
    ("guess", "stage"), [("Olaf", "in_review"), ("Silver Heron", "needs_work")]
)
def test_a_taken_draft_reaches_review_only_by_passing_the_checks(team, workspace, guess, stage):
    team.demand(samples=1, approvals=1)
    team.model = saying(guess)
    team.id = waiting(workspace)
    take(workspace, ANN, team.id)
    assert (team.view.stage, to_verify(workspace, VERA, SET)) == ("draft", [])
    team.check()
    assert team.view.stage == stage


def test_nobody_reads_changes_verifies_or_attempts_a_waiting_draft_by_its_id(workspace):
    draft_id = waiting(workspace, asked_by=ANN)
    assert opened_draft(workspace, BO, draft_id) is None
    with pytest.raises(ConflictError, match="Open this draft"):
        take_draft(workspace, BO, draft_id, seen_revision=2, send=True)
    open_draft(workspace, CY, draft_id)
    for refused in (
        lambda: show(workspace, ANN, draft_id),
        lambda: show(workspace, VERA, draft_id),
        lambda: revise(workspace, CY, draft_id, lambda draft: draft.but(answer="Mine")),
        lambda: vote(workspace, OWNER, draft_id, APPROVAL, seen_revision=2),
        lambda: record_attempt(workspace, OWNER, draft_id, VERA.name, None, 5),
    ):
        with pytest.raises(NotAllowedError, match="a draft by the co-author"):
            refused()


def test_a_draft_that_changed_while_it_was_read_is_not_taken(workspace):
    draft_id = waiting(workspace)
    open_draft(workspace, BO, draft_id)
    seen = opened_draft(workspace, BO, draft_id).revision
    revise(workspace, OWNER, draft_id, lambda draft: draft.but(answer="Grey Heron"))
    with pytest.raises(ConflictError, match="Read it again"):
        take_draft(workspace, BO, draft_id, seen_revision=seen, send=True)


def test_a_resumed_batch_cannot_bring_back_what_is_settled(workspace):
    rejected, kept = (waiting(workspace, ZEPPELIN.but(topic="No such topic")) for _ in range(2))
    reject_draft(workspace, BO, rejected)
    for draft_id in (rejected, kept):
        deliver(workspace, ANN, draft_id, ZEPPELIN)
    assert [(one.id, one.topic) for one in list_inbox(workspace, BO, SET)] == [(kept, "Other")]


def test_the_commands_list_topics_and_check_take_and_reject_by_id(team, workspace, capsys):
    team.demand(samples=1, approvals=1)
    first, second = waiting(workspace), waiting(workspace)

    def do(*words, expect=(0,)):
        return command(*words, "--workspace", workspace.root, expect=expect)

    listed = do("inbox", "--set", SET)["drafts"]
    assert [(one["id"], one["topic"]) for one in listed] == [
        (first, "History"),
        (second, "History"),
    ]
    assert run(["inbox", "--set", SET, "--workspace", str(workspace.root)]) == 0
    printed = capsys.readouterr().out + str(listed)
    assert "2 drafts in the inbox" in printed
    assert not [word for word in ("zeppelin", "Heron") if word in printed]
    assert not has_seen(workspace, OWNER, first)

    assert do("show", second)["answer"] == ZEPPELIN.answer
    assert has_seen(workspace, OWNER, second)
    assert do("check", second)["questions"][0]["checks"]["models"]["status"] == "passed"
    assert do("inbox", "--set", SET, "--reject", second)["rejected"] == second
    assert do("inbox", "--set", SET, "--take", first)["questions"][0]["stage"] == "in_review"
    assert [one["id"] for one in do("list", "--set", SET)["questions"]] == [first]
    for wrong in (["--take", second], ["--take", first, "--reject", first]):
        do("inbox", "--set", SET, *wrong, expect=[2])


@pytest.mark.parametrize("name", ["probe", "harden"])
def test_a_lead_probes_or_hardens_a_waiting_draft_and_is_exposed(practice, name):
    ready = next(one for one in list_questions(practice, OWNER, "practice") if one.stage == "ready")
    draft_id = waiting(practice, show(practice, OWNER, ready.id).draft, OWNER, "practice")
    printed = command(name, draft_id, "--workspace", practice.root, expect=(0, 1))
    assert printed["id"] == draft_id
    assert has_seen(practice, OWNER, draft_id)
    assert [one.id for one in list_inbox(practice, OWNER, "practice")] == [draft_id]
