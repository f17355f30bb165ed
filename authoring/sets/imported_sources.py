"""Fetching the web addresses that came with imported questions, and saving them as sources."""

from dataclasses import dataclass, field

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from authoring.errors import BacktrailError, OutsideError
from authoring.evidence.sources import save_page
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, find_set
from authoring.questions.editing import read_working_copy, save
from authoring.rules.text.words import pluralise
from authoring.store.tables import QuestionRow, RevisionRow
from authoring.work.progress import Work
from authoring.work.runner import Runner, resumed, started
from authoring.workspace import Workspace
from schemas.draft import Draft


@dataclass
class SavedAddresses:
    """The outcome of saving a set's addresses: how many were saved, and which failed."""

    count: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """Why each address that failed could not be saved."""


def drafts_with_unsaved_addresses(
    workspace: Workspace, actor: Actor, set_name: str
) -> dict[str, Draft]:
    """Return the drafts, by id, that list an address which is not yet among their sources."""
    query = (
        select(QuestionRow.id, RevisionRow.document)
        .join(RevisionRow)
        .where(QuestionRow.set_name == set_name, RevisionRow.number == QuestionRow.revision)
        .where(QuestionRow.stage != "retired", _may_list_addresses())
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        drafts = ((id_, Draft.model_validate_json(text)) for id_, text in db.exec(query))
        return {id_: draft for id_, draft in drafts if _unsaved_addresses(draft)}


def saving_addresses_of(set_name: str) -> Work:
    """Identify the work of saving a set's addresses."""
    return Work("addresses", set_name)


def save_addresses(workspace: Workspace, actor: Actor, set_name: str) -> SavedAddresses:
    """Save each listed address as a source, making one new revision of each question.

    A second run tries only the addresses that are still unsaved.
    """
    authorise(workspace, actor, Action.LEAD, set_name)
    with started(workspace, actor, saving_addresses_of(set_name)) as runner:
        return _save_due_addresses(runner, set_name)


def save_addresses_or_raise(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Save a set's addresses as a job, which can report a failure only by raising an error."""
    authorise(workspace, actor, Action.LEAD, set_name)
    with resumed(workspace, actor, saving_addresses_of(set_name), cap=None) as runner:
        failed = _save_due_addresses(runner, set_name).failed
    if failed:
        examples = " ".join(f"{address}: {why}" for address, why in list(failed.items())[:3])
        raise OutsideError(
            f"{pluralise(len(failed), 'address', 'addresses')} not saved. {examples}"
        )


def _save_due_addresses(runner: Runner, set_name: str) -> SavedAddresses:
    workspace, actor = runner.workspace, runner.actor

    def save_for(id_: str, draft: Draft) -> dict[str, str]:
        """Save one question's addresses, and return the problem with each, or "" if it had none."""
        working, outcomes = read_working_copy(workspace, actor, id_), {}
        if working.but(sources=()) != draft.but(sources=()):
            return dict.fromkeys(
                _unsaved_addresses(draft), f"You have unsaved edits to {id_}. Save them first."
            )
        for address in _unsaved_addresses(working):
            try:
                save_page(workspace, actor, id_, address)
                outcomes[address] = ""
            except BacktrailError as error:
                outcomes[address] = str(error)
        try:
            save(workspace, actor, id_)
        except BacktrailError as error:
            return dict.fromkeys(_unsaved_addresses(draft), str(error))
        return outcomes

    due, result = drafts_with_unsaved_addresses(workspace, actor, set_name), SavedAddresses()
    outcomes_by_id: dict[str, dict[str, str]] = {id_: {} for id_ in due}
    runner.work_through(
        "Saving the pages of each question",
        due,
        lambda id_: outcomes_by_id[id_].update(save_for(id_, due[id_])),
    )
    for outcomes in outcomes_by_id.values():
        result.count += sum(not problem for problem in outcomes.values())
        result.failed |= {address: why for address, why in outcomes.items() if why}
    return result


def _may_list_addresses() -> ColumnElement[bool]:
    """Return an SQL condition that leaves out the revisions whose `addresses` are empty.

    It searches the stored JSON as text, because parsing every draft takes eight times as long: over
    a second for 10,000 questions. It is only a first filter, and the drafts that pass are parsed.
    """
    return col(RevisionRow.document).contains('"addresses":["')


def _unsaved_addresses(draft: Draft) -> list[str]:
    """Return the web addresses that a draft lists and has not saved as sources."""
    saved = {url for source in draft.sources for url in (source.url, source.final_url)}
    return [address for address in draft.addresses if "://" in address and address not in saved]
