"""Stores an outline as a new question of a set, or as the next revision of one of its questions."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sqlmodel import Session, col, select

from authoring.errors import InputError
from authoring.outlines.compiling import Compiled, compile_outline
from authoring.outlines.pasting import unless_changed
from authoring.outlines.problems import Problem
from authoring.people.permissions import Action, Actor
from authoring.questions.access import blank_case, find_set
from authoring.questions.editing import add_question, revise
from authoring.questions.held_texts import scan_ahead
from authoring.questions.views import QuestionView, history, show
from authoring.rules.gate.gate import ask_gate, stage_of
from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import QuestionRow, RevisionRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.outline import Outline
from schemas.sets import OTHER_TOPIC, QuestionSet


@dataclass(frozen=True)
class AddedOutline:
    """What became of one outline or, in a dry run, what would."""

    outcome: Literal["added", "replaced", "unchanged"]
    view: QuestionView
    """The question as it then stands. In a dry run, a new question has an empty id."""
    compiled: Compiled


def add_outline(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    outline: Outline,
    folder: Path | None,
    *,
    replace_id: str | None = None,
    dry_run: bool = False,
) -> AddedOutline:
    """Add an outline to a set, whatever its problems, or merge it into the question `replace_id`.

    If the set has a question with these words, or had before an edit, nothing is added. That
    question is then shown, whoever wrote it, which is why this takes a lead.
    """
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        repeated = None if replace_id else _question_with_text(db, set_name, outline.question)
    if replace_id is not None:
        return _replace(workspace, actor, set_name, outline, folder, replace_id, dry_run=dry_run)
    if not (outline.question.strip() and outline.answer.strip()):
        raise InputError("The outline's question or answer is empty. Write both.")
    if repeated:
        return _compare(workspace, actor, set_name, outline, folder, repeated)
    compiled = compile_outline(
        workspace, actor, set_name, outline, Draft(topic=OTHER_TOPIC), folder
    )
    preview = _with_draft(_blank_view(workspace, actor, question_set), compiled.draft)
    if dry_run:
        return AddedOutline("added", preview, compiled)
    scan_ahead(preview.case)
    with workspace.database.transaction() as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        # Another command may have added it while its sources were being saved.
        repeated = _question_with_text(db, set_name, outline.question)
        question_id = repeated or add_question(workspace, db, actor, question_set, compiled.draft)
    if repeated:
        return _compare(workspace, actor, set_name, outline, folder, repeated)
    return AddedOutline("added", show(workspace, actor, question_id), compiled)


def _replace(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    outline: Outline,
    folder: Path | None,
    question_id: str,
    *,
    dry_run: bool,
) -> AddedOutline:
    view = show(workspace, actor, question_id)
    if view.set.name != set_name:
        raise InputError(f"{question_id} is in the set {view.set.name!r}. Name that set.")
    old = view.draft
    compiled = _without_dismissed(
        compile_outline(workspace, actor, set_name, outline, old, folder), view
    )
    if compiled.draft == old:
        return AddedOutline("unchanged", view, compiled)
    if dry_run:
        return AddedOutline("replaced", _with_draft(view, compiled.draft), compiled)
    revise(workspace, actor, question_id, lambda now: unless_changed(now, old, compiled.draft))
    return AddedOutline("replaced", show(workspace, actor, question_id), compiled)


def _compare(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    outline: Outline,
    folder: Path | None,
    question_id: str,
) -> AddedOutline:
    """Check an outline whose question the set has, and say so if it would have changed anything."""
    view = show(workspace, actor, question_id)
    first = history(workspace, actor, question_id)[0].draft
    differing: list[Compiled] = []
    for base in dict.fromkeys((view.draft, first)):
        compiled = compile_outline(workspace, actor, set_name, outline, base, folder)
        if compiled.draft == base:
            return AddedOutline("unchanged", view, _without_dismissed(compiled, view))
        differing.append(compiled)
    message = (
        f"The set already has this question, as {question_id}, and the outline differs from it. "
        f"Nothing was stored. To change it, use --replace {question_id}."
    )
    problems = [*differing[0].problems, Problem("already_in_set", None, message)]
    return AddedOutline("unchanged", view, replace(differing[0], problems=problems))


def _question_with_text(db: Session, set_name: str, question: str) -> str | None:
    """Return the id of a question of the set whose latest or first revision has these words."""
    wanted, in_set = collapse_spaces(question.replace("\0", "")), QuestionRow.set_name == set_name
    for question_id, text in db.exec(select(QuestionRow.id, QuestionRow.text).where(in_set)).all():
        if collapse_spaces(text) == wanted:
            return question_id
    # Parsing every first revision is slow, so SQL first looks for the question's longest word.
    word = max(filter(str.isalnum, question.split()), key=len, default="")
    first_revisions = (
        select(QuestionRow.id, RevisionRow.document)
        .join(RevisionRow)
        .where(in_set, QuestionRow.revision > 1, RevisionRow.number == 1)
        .where(col(RevisionRow.document).contains(word))
    )
    for question_id, document in db.exec(first_revisions).all():
        if collapse_spaces(Draft.model_validate_json(document).question) == wanted:
            return question_id
    return None


def _without_dismissed(compiled: Compiled, view: QuestionView) -> Compiled:
    """Leave out the wording problems that two people have dismissed, if the wording is the same."""
    findings = (
        view.gate["wording"].findings if compiled.draft.question == view.draft.question else ()
    )
    dismissed = {(one.code, one.message) for one in findings if not one.blocks_release}
    problems = [one for one in compiled.problems if (one.code, one.message) not in dismissed]
    return replace(compiled, problems=problems)


def _blank_view(workspace: Workspace, actor: Actor, question_set: QuestionSet) -> QuestionView:
    case = blank_case(workspace, question_set)
    return QuestionView("", question_set, actor.name, 0, case, {}, "draft", frozenset())


def _with_draft(view: QuestionView, draft: Draft) -> QuestionView:
    """Return the view that a question would have if this draft were its next revision."""
    gate = ask_gate(case := replace(view.case, draft=draft))
    stage = stage_of(case, gate)
    return replace(view, revision=view.revision + 1, case=case, gate=gate, stage=stage)
