"""Asking the co-author for a proposal about a working copy, and reading, taking or leaving it.

A person has at most one proposal for a question, which nobody else sees. It changes nothing until
they take it.
"""

from dataclasses import dataclass, replace

from authoring.coauthor.briefs import prompt_text
from authoring.coauthor.model import co_author, is_stand_in
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.vetting import Request, StoredChoice, StoredProposal, leaks_in, vetted
from authoring.coauthor.writing import write_outline
from authoring.errors import ConflictError, InputError
from authoring.outlines.problems import Problem
from authoring.people.permissions import Action, Actor
from authoring.questions.access import OpenQuestion, find_question, open_question, shown_question
from authoring.questions.editing import change, copy_to_edit
from authoring.questions.held_texts import HeldTexts
from authoring.rules.coauthor.changes import (
    ProposedChange,
    Quote,
    changes_between,
    place_of,
    quotes_of,
)
from authoring.rules.coauthor.taking import has_clue, with_choice, with_proposal
from authoring.rules.text.words import fold
from authoring.rules.trail.stretches import words_of
from authoring.store.tables import ProposalRow
from authoring.work.disclosure import Material, require_allowed
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work, request_run
from authoring.work.runner import resumed
from authoring.workspace import Workspace
from schemas.draft import Draft


@dataclass(frozen=True)
class OfferedClue:
    """One proposed clue or hop, which is taken or left by itself."""

    id: str
    words: str
    about: str
    """The node that it is about, and any that it leads to: "Olaf Berg → Ada Lind"."""
    quotes: tuple[Quote, ...]
    reason: str
    """For a hop, what its source adds to the question, which is why it has its rank."""
    problems: tuple[Problem, ...]
    conflict: str
    """Why it cannot be taken into the working copy as that is now, or nothing."""


@dataclass(frozen=True)
class Proposal:
    """A proposal as its author reads it. It has `choices` if its task offers any, or `changes`."""

    id: str
    task: WritingTask
    writer: str
    is_pasted: bool
    note: str
    """What the model says that it did, which nothing has verified."""
    cost: float | None
    changes: tuple[ProposedChange, ...]
    """What taking it would change in the working copy as that is now."""
    choices: tuple[OfferedClue, ...]
    problems: tuple[Problem, ...]
    ignored: tuple[str, ...]
    """What the reply changed although its task may not. None of it can be taken."""
    conflict: str
    """Why it cannot be taken, or nothing. `changes` are then from the copy as it was when asked."""

    @property
    def can_be_taken(self) -> bool:
        """Whether `take_proposal` would change anything. Choices have `take_choice`."""
        return bool(self.changes) and not self.conflict


def proposing_for(question_id: str) -> Work:
    """Return the `Work` under which the runner tracks the proposals for one question."""
    return Work("proposal", question_id)


def missing_for(task: WritingTask, draft: Draft) -> str:
    """Say what the author must do before a task can be asked about a draft, or return ""."""
    source_ids = {source.id for source in draft.sources}
    has_start = draft.nodes or draft.sources or fold(draft.question) or fold(draft.answer)
    if task.kind == "clues" and task.source_id is None:
        return "Open a source under Evidence first. The clues are proposed from it."
    if task.source_id is not None and task.source_id not in source_ids:
        return "That source is no longer in this question. Open another under Evidence."
    if task.kind == "hops" and not has_start:
        return "There is nothing to hop from yet. Choose an anchor, or add a source."
    if task.kind == "wording" and not (draft.clues or fold(draft.question)):
        return "There are no clues to word a question from. Add a clue first."
    if task.kind in ("split", "harden") and not fold(draft.question):
        return "The question is empty. Type or paste it first."
    if task.kind in ("wording", "split", "harden") and not fold(draft.answer):
        return "Give the answer first, so that the co-author knows what the question asks for."
    if task.kind == "instruction" and not fold(task.details):
        return "Type what the co-author should do."
    if task.kind == "draft" and not (fold(task.details) or has_start):
        return "Say in a few words what the question should be about, or add a source."
    return ""


def request_proposal(
    workspace: Workspace, actor: Actor, question_id: str, task: WritingTask
) -> tuple[str]:
    """Store a request about the working copy as it is now, and return the arguments of its job.

    A request that cannot be met is refused here, before anything is paid for.
    """
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        request, model = request_in(workspace, question, task), co_author(workspace)
        if not is_stand_in(workspace):
            require_allowed(question.db, Material(question.set.name, question_id), model.service)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        row_of(question).asked = request.model_dump_json()
        request_run(question.db, proposing_for(question_id))
    return (request.id,)


def propose(workspace: Workspace, actor: Actor, question_id: str, request_id: str) -> None:
    """Have the co-author answer a request, unless that is done or a later one has replaced it."""
    with workspace.database.transaction(writes=False) as db:
        set_name = find_question(db, actor, question_id, Action.WRITE).set_name
        row = db.get(ProposalRow, (question_id, actor.name))
    asked = row.asked if row else ""
    if not asked or (request := Request.model_validate_json(asked)).id != request_id:
        return
    work, cap = proposing_for(question_id), workspace.settings.spending_cap
    with resumed(workspace, actor, work, cap) as runner:
        calls = ModelCalls(runner, Material(set_name, question_id))
        proposal = vetted(request, write_outline(calls, request.task, request.base))
        with open_question(workspace, actor, question_id, Action.WRITE) as question:
            row = row_of(question)
            row.document = proposal.with_valid_unicode().model_dump_json()
            row.asked = "" if row.asked == asked else row.asked


def proposal_stage(workspace: Workspace, actor: Actor, question_id: str) -> tuple[bool, bool]:
    """Tell cheaply whether the actor has an unanswered request, and whether a proposal waits."""
    with workspace.database.transaction(writes=False) as db:
        find_question(db, actor, question_id, Action.WRITE)
        row = db.get(ProposalRow, (question_id, actor.name))
    return bool(row and row.asked), bool(row and row.document)


def read_proposal(workspace: Workspace, actor: Actor, question_id: str) -> Proposal | None:
    """Return the proposal that waits for the actor, set against their present working copy."""
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        stored, now = _stored(question), _working_copy(question)
    if not stored:
        return None
    task, base, proposed = stored.request.task, stored.request.base, stored.draft
    changes, choices, conflict, problems = [], [], "", list(stored.problems)
    if proposed and task.offers_choices:
        choices = [
            _choice(now, base, proposed, one)
            for one in stored.choices
            if not has_clue(now, proposed, proposed.clue(one.clue_id))
        ]
    elif proposed:
        try:
            result = with_proposal(now, base, proposed)
        except ConflictError as error:
            changes, conflict = changes_between(base, proposed), str(error)
        else:
            changes, listed = changes_between(now, result), {one.message for one in problems}
            if now != base:  # The author may have typed the answer, or hidden a node, since.
                problems += (one for one in leaks_in(result) if one.message not in listed)
    return Proposal(
        id=stored.id,
        task=task,
        writer=stored.writer,
        is_pasted=stored.is_pasted,
        note=stored.note,
        cost=stored.cost,
        changes=tuple(changes),
        choices=tuple(choices),
        problems=tuple(problems),
        ignored=stored.ignored,
        conflict=conflict,
    )


def take_proposal(workspace: Workspace, actor: Actor, question_id: str, proposal_id: str) -> Draft:
    """Apply a whole proposal to the working copy, as one step of Undo, and return the copy.

    If that would overwrite what the actor has done since asking, ConflictError is raised, and the
    proposal is kept.
    """
    stored = _expected(workspace, actor, question_id, proposal_id)
    base, proposed = stored.request.base, stored.draft
    if not proposed:
        raise InputError("The reply had no outline, so there is nothing to take. Ask again.")
    if stored.request.task.offers_choices:
        raise InputError("These are alternatives. Take them one by one.")
    draft = change(workspace, actor, question_id, lambda now: with_proposal(now, base, proposed))
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        row = row_of(question)
        if row.copied and Request.model_validate_json(row.copied).id == stored.request.id:
            # A corrected reply from the same chat then builds on what was taken.
            row.copied = stored.request.but(base=proposed).model_dump_json()
        _drop(question, proposal_id)
    return draft


def take_choice(
    workspace: Workspace, actor: Actor, question_id: str, proposal_id: str, choice_id: str
) -> Draft:
    """Add one proposed clue or hop to the working copy, as one step of Undo, and return the copy.

    The question's text is not changed. The other choices go on waiting.
    """
    stored = _expected(workspace, actor, question_id, proposal_id)
    base, proposed = stored.request.base, stored.draft
    if not proposed or all(choice.clue_id != choice_id for choice in stored.choices):
        raise ConflictError("That choice has been taken or left already.")
    draft = change(
        workspace, actor, question_id, lambda now: with_choice(now, base, proposed, choice_id)
    )
    leave_choice(workspace, actor, question_id, proposal_id, choice_id)
    return draft


def leave_choice(
    workspace: Workspace, actor: Actor, question_id: str, proposal_id: str, choice_id: str
) -> None:
    """Take one choice off a proposal. With its last choice, the proposal goes too."""
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        if (stored := _stored(question)) and stored.id == proposal_id:
            rest = [choice for choice in stored.choices if choice.clue_id != choice_id]
            if len(rest) < len(stored.choices):
                document = stored.but(choices=rest).model_dump_json()
                row_of(question).document = document if rest else ""


def leave_proposal(workspace: Workspace, actor: Actor, question_id: str, proposal_id: str) -> None:
    """Forget a proposal. If a newer one has arrived meanwhile, that stays."""
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        _drop(question, proposal_id)


def request_in(workspace: Workspace, question: OpenQuestion, task: WritingTask) -> Request:
    """Return a request about the actor's working copy, or raise InputError if it is too bare."""
    base = _working_copy(question)
    if missing := missing_for(task, base):
        raise InputError(missing)
    if task.kind == "clues" and task.source_id:
        reading = HeldTexts(workspace.root, workspace.files).reading(base.source(task.source_id))
        if not (reading and reading.passages):
            raise InputError("No text could be read from the open source. Open another.")
    if task.kind == "draft" and not fold(task.details):
        task = replace(task, details=prompt_text("subject_in_outline"))
    return Request(task=task, base=base).with_valid_unicode()


def row_of(question: OpenQuestion) -> ProposalRow:
    """Return the row of the actor's requests and proposal, which is added if there is none."""
    row = question.db.get(ProposalRow, (question.row.id, question.actor.name))
    if row is None:
        question.db.add(row := ProposalRow(question_id=question.row.id, person=question.actor.name))
    return row


def _working_copy(question: OpenQuestion) -> Draft:
    return Draft.model_validate_json(copy_to_edit(question).document)


def _stored(question: OpenQuestion) -> StoredProposal | None:
    row = question.db.get(ProposalRow, (question.row.id, question.actor.name))
    return StoredProposal.model_validate_json(row.document) if row and row.document else None


def _expected(
    workspace: Workspace, actor: Actor, question_id: str, proposal_id: str
) -> StoredProposal:
    """Return the waiting proposal, if it is the one that the actor was reading."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        stored = _stored(question)
    if not stored:
        raise ConflictError("That proposal has been taken or left already.")
    if stored.id != proposal_id:
        raise ConflictError("A newer proposal has arrived. Read it before you take it.")
    return stored


def _drop(question: OpenQuestion, proposal_id: str) -> None:
    if (stored := _stored(question)) and stored.id == proposal_id:
        row_of(question).document = ""


def _choice(now: Draft, base: Draft, proposed: Draft, stored: StoredChoice) -> OfferedClue:
    clue = proposed.clue(stored.clue_id)
    words = words_of(proposed, clue)
    try:
        result, conflict = with_choice(now, base, proposed, clue.id), ""
    except ConflictError as error:
        result, conflict = now, str(error)
    return OfferedClue(
        id=clue.id,
        words=words,
        about=place_of(proposed, clue),
        quotes=quotes_of(proposed, clue),
        reason=stored.reason,
        problems=(*stored.problems, *leaks_in(result.but(question=words))),
        conflict=conflict,
    )
