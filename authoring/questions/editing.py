"""Creating and editing questions.

An edit changes the actor's private working copy. Saving makes that copy the next revision.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from pydantic import ValidationError
from sqlmodel import Session

from authoring.errors import ConflictError, InputError, NotAllowedError
from authoring.people.effort import record_effort
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions import likeness_index, word_index
from authoring.questions.access import (
    OpenQuestion,
    blank_case,
    find_set,
    open_question,
    shown_question,
)
from authoring.questions.held_texts import scan_ahead
from authoring.questions.indexed_columns import settings_digest
from authoring.questions.inserting import (
    NewQuestion,
    insert_questions,
    prepare_questions,
    word_rows,
)
from authoring.questions.pool_claims import settle_claims
from authoring.questions.undo_steps import carry_steps_over_save, last_step, open_burst, record_edit
from authoring.rules.gate import keys, search
from authoring.rules.grading.candidates import Candidate
from authoring.rules.grading.grader import grade
from authoring.rules.trail.answers import set_answer
from authoring.rules.trail.replacing import Replacement, replacement_in, with_replacement
from authoring.rules.trail.retyping import retype_question
from authoring.settings import explain_validation_error
from authoring.store.tables import WorkingCopyRow, now
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.hardening import EditWritten, HardeningStep, RunBegun
from schemas.sets import OTHER_TOPIC, QuestionSet

Edit = Callable[[Draft], Draft]


def add_question(
    workspace: Workspace, db: Session, actor: Actor, question_set: QuestionSet, draft: Draft
) -> str:
    """Add a question with this draft to a set, and return its id. The caller checks permission."""
    draft = draft.but(topic=draft.topic or OTHER_TOPIC)
    case = replace(blank_case(workspace, question_set), draft=draft)
    prepared = prepare_questions([NewQuestion(new_id(), now(), case)])
    insert_questions(db, actor, question_set.name, settings_digest(case), prepared)
    word_index.insert(db, word_rows(prepared))
    likeness_index.insert(db, ((prepared[0].id, key) for key in prepared[0].likeness_keys))
    return prepared[0].id


def new_question(workspace: Workspace, actor: Actor, set_name: str) -> str:
    """Add an empty question to a set, and return its id."""
    with workspace.database.transaction() as db:
        question_set = find_set(db, actor, set_name, Action.WRITE)
        return add_question(workspace, db, actor, question_set, Draft())


def working_copy(question: OpenQuestion) -> WorkingCopyRow | None:
    """Return the row of the actor's working copy, or None if they have no unsaved changes."""
    return question.db.get(WorkingCopyRow, (question.row.id, question.actor.name))


def read_working_copy(workspace: Workspace, actor: Actor, question_id: str) -> Draft:
    """Return the draft that the actor's next edit would start from, without changing it.

    That is their working copy, or the latest revision if they have none. The actor must be
    allowed to write the question, and is recorded as having seen its answer.
    """
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        copy = working_copy(question)
        return Draft.model_validate_json(copy.document) if copy else question.case.draft


def copy_to_edit(question: OpenQuestion) -> WorkingCopyRow:
    """Return the actor's working copy, or else a new one of the latest revision, not yet stored."""
    return working_copy(question) or WorkingCopyRow(
        question_id=question.row.id,
        person=question.actor.name,
        base=question.row.revision,
        document=question.case.draft.model_dump_json(),
    )


def store_working_copy(question: OpenQuestion, copy: WorkingCopyRow, draft: Draft) -> None:
    """Put a draft into a working copy, or delete the copy if that is the latest revision."""
    settle_claims(question, Draft.model_validate_json(copy.document), draft)
    copy.document = draft.model_dump_json()
    if draft != question.case.draft:
        question.db.add(copy)
    elif copy in question.db:
        question.db.delete(copy)


def change(
    workspace: Workspace, actor: Actor, question_id: str, edit: Edit, *, typing: str = ""
) -> Draft:
    """Apply an edit to the actor's working copy as one step that can be undone, and return it.

    `typing` names the field that is being typed in, if any. A burst of typing in it is one step.
    """
    edit = prepare_edit(workspace, actor, question_id, Action.WRITE, edit, working=True)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        return _change_open(question, edit, typing)


def save(workspace: Workspace, actor: Actor, question_id: str, *, overwrite: bool = False) -> None:
    """Store the actor's working copy, if they have one, as the question's next revision.

    Unless `overwrite`, this is refused if somebody has saved another version since the copy was
    begun. After any refusal the working copy is kept.
    """
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        if not (copy := working_copy(question)):
            return
        draft = Draft.model_validate_json(copy.document)
        is_behind = copy.base != question.row.revision
        if is_behind and draft != question.case.draft and not overwrite:
            person = question.revisions()[-1].person
            who = "You, with a command or on another screen," if person == actor.name else person
            raise ConflictError(
                f"{who} saved this question while you were editing. "
                "Your work is kept: choose which version stands."
            )
        revise_open(question, draft)
        if overwrite or not is_behind:
            carry_steps_over_save(question, copy.base)
        question.db.delete(copy)


def set_question_text(
    workspace: Workspace, actor: Actor, question_id: str, text: str, bases: Collection[str]
) -> None:
    """Set the question's text in the working copy, and the words of the clues that were typed in.

    `bases` are the texts that the typist may have started from. If the copy holds none of them,
    another browser tab has changed it. That version is then saved as a revision before the text is
    set, and ConflictError is raised afterwards to tell the typist.
    """
    is_current = read_working_copy(workspace, actor, question_id).question in (text, *bases)
    if not is_current:
        save(workspace, actor, question_id, overwrite=True)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        _type_in_question(question, text)
    if not is_current:
        raise ConflictError(
            "The question had been changed elsewhere. That version is under History."
        )


def set_answer_text(workspace: Workspace, actor: Actor, question_id: str, text: str) -> Draft:
    """Set the answer that is being typed, and return the working copy.

    A burst of typing counts as one edit, so a node whose name is typed on the way is not affected.
    """
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        start = _before_typing(question, "answer")
        return _change_open(question, lambda draft: set_answer(start or draft, text), "answer")


def discard(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Drop the working copy, and go back to the latest revision. This too can be undone."""
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        if copy := working_copy(question):
            record_edit(question, copy)
            store_working_copy(question, copy, question.case.draft)


def _change_open(question: OpenQuestion, edit: Edit, typing: str) -> Draft:
    expose(question.db, question.actor, question.row.id)
    record_effort(question.db, question.actor, question.row.id, "writing")
    copy = copy_to_edit(question)
    before = Draft.model_validate_json(copy.document)
    if (draft := _apply(edit, before)) != before:
        record_edit(question, copy, typing)
    store_working_copy(question, copy, draft)
    return draft


def _type_in_question(question: OpenQuestion, text: str) -> None:
    """Set the question's text. A clue that is being replaced is remembered in the undo step.

    So the replacing outlasts a pause, and ends with any other edit or with a new revision.
    """
    copy, step = copy_to_edit(question), last_step(question, is_redo=False)
    before, ongoing, after_pause = Draft.model_validate_json(copy.document), None, False
    if step and step.replacing and step.base == copy.base:
        ongoing = Replacement.model_validate_json(step.replacing)
        after_pause = not open_burst(question, copy, step.typing)
    text = _apply(lambda draft: draft.but(question=text), before).question  # as it will be stored
    is_changed = text != before.question
    if is_changed and (found := replacement_in(before, text, ongoing, after_pause=after_pause)):
        field = f"clue {found.clue.id}"
        _change_open(question, lambda draft: with_replacement(draft, text, found), field)
        if step := last_step(question, is_redo=False):
            step.replacing = found.model_dump_json()
    else:
        start = _before_typing(question, "question") if is_changed else None
        _change_open(question, lambda draft: retype_question(draft, text, start), "question")


def _before_typing(question: OpenQuestion, field: str) -> Draft | None:
    """Return the draft from before the burst of typing that is going on in a field, if one is."""
    burst = open_burst(question, copy_to_edit(question), field)
    return Draft.model_validate_json(burst.document) if burst else None


def revise(workspace: Workspace, actor: Actor, question_id: str, edit: Edit) -> None:
    """Edit the latest revision directly, leaving every working copy as it is."""
    edit = prepare_edit(workspace, actor, question_id, Action.WRITE, edit)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        expose(question.db, actor, question_id)
        revise_open(question, _apply(edit, question.case.draft))


def prepare_edit(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    action: Action,
    edit: Edit,
    *,
    working: bool = False,
) -> Edit:
    """Work out an edit before the write lock is taken, since it may search a large source.

    It starts from the latest revision or, with `working`, from the actor's working copy. The edit
    that is returned does the work again only if that draft has changed meanwhile.
    """
    with open_question(workspace, actor, question_id, action, writes=False) as question:
        copy = working_copy(question) if working else None
    before = Draft.model_validate_json(copy.document) if copy else question.case.draft
    after = _apply(edit, before)
    if not working:  # The gate is not asked about a working copy until it is saved.
        scan_ahead(replace(question.case, draft=after))
    return lambda draft: after if draft == before else edit(draft)


def _apply(edit: Edit, draft: Draft) -> Draft:
    """Apply an edit to a draft, and turn the ways in which it can fail into errors for the user."""
    try:
        return edit(draft).with_valid_unicode()
    except KeyError as error:
        raise ConflictError("That part of the trail is gone: another tab removed it.") from error
    except ValidationError as error:
        raise InputError(
            f"That change cannot be made: {explain_validation_error(error, Draft)}"
        ) from error


def revise_open(question: OpenQuestion, draft: Draft) -> None:
    """Store a draft as the next revision of an open question, if it differs from the latest.

    Only a lead may change answers or sources so that a solve or a search hit no longer counts.
    """
    if draft == question.case.draft:
        return
    is_lead = allowed(question.db, question.actor, Action.LEAD, question.row)
    if not is_lead and (undone := _undone_solves(question, draft)):
        raise NotAllowedError(
            f"This change to the answer, its aliases or its sources would undo a result against "
            f"the same wording: {undone[0]} Reword the question too, or ask a lead to make the "
            "change."
        )
    former = question.case.draft
    question.revise(draft)
    settle_claims(question, former, draft)


def earlier_drafts(question: OpenQuestion) -> Iterator[Draft]:
    """Yield the revisions, newest first, and then the hardening loop's drafts, oldest first."""
    for revision in reversed(question.revisions()):
        yield Draft.model_validate_json(revision.document)
    for record in question.case.bodies(HardeningStep):
        if isinstance(record.step, RunBegun | EditWritten) and record.step.draft:
            yield record.step.draft


def _undone_solves(question: OpenQuestion, draft: Draft) -> list[str]:
    """Describe the solves and search hits that saving this draft would stop from counting.

    The draft is compared with the last revision that had the same wording or, failing that, with
    the draft in which the hardening loop first had it.
    """
    after = replace(question.case, draft=draft)
    for earlier in earlier_drafts(question):
        if keys.wording_key(earlier) in after.wordings:
            break
    else:
        return []
    before = replace(after, draft=earlier)
    if (set(earlier.answers), earlier.sources) == (set(draft.answers), draft.sources):
        return []
    remaining_hits = {hit.id for hit in search.answer_hits(after)}
    undone_hits = [
        hit.message for hit in search.answer_hits(before) if hit.id not in remaining_hits
    ]
    if set(earlier.answers) == set(draft.answers):
        return undone_hits

    def stops_counting(candidate: Candidate) -> bool:
        old_grade = before.grade(candidate.text)
        if candidate.is_whole_reply:
            return old_grade == "correct" and after.grade(candidate.text) != "correct"
        new_grade = grade(draft.question, draft.answers, candidate.text)
        if new_grade == "incorrect":
            return old_grade != "incorrect"
        return new_grade == "unsure" and old_grade == "correct"

    return undone_hits + [
        f"“{before.final_answer(text) or text[:80]}” would no longer count as a solve."
        for text, candidate in before.candidates.items()
        if stops_counting(candidate)
    ]
