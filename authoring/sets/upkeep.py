"""Indexing and counting a set's questions ahead of time, so that no screen has to wait for that."""

import logging
import time
from contextlib import suppress
from typing import NamedTuple

from filelock import FileLock, Timeout
from sqlmodel import func, select

from authoring.checks.forecast import CALLS_DUE
from authoring.errors import BacktrailError
from authoring.evidence.source_rechecks import SOURCES
from authoring.people.permissions import OWNER, Action, Actor
from authoring.questions.access import find_set, reindex_stale, stale_ids
from authoring.questions.backlog import SMALL_BACKLOG
from authoring.questions.cached_statistics import Measure, cache_shares, uncached_ids
from authoring.sets.delivery import DELIVERY
from authoring.sets.progress import WORK
from authoring.sets.sets import list_sets
from authoring.store.tables import QuestionRow
from authoring.workspace import Workspace

_MEASURES = {
    DELIVERY: "the pace of delivery",
    WORK: "each person's work",
    SOURCES: "the spread of sources",
    CALLS_DUE: "which checks are due",
}
"""The figures that screens show, in words. The first that a lead sees, and the cheapest, lead."""
_QUESTIONS_AT_A_TIME = 200
_SECONDS_BETWEEN_LOOKS = 2
_SECONDS_AFTER_A_FAULT = 30


class Backlog(NamedTuple):
    """The next step in bringing a set up to date."""

    measure: Measure | None
    """What is to be counted, or None if stages are to be worked out again."""
    ids: list[str]
    """The questions that this step has yet to read."""
    total: int

    @property
    def subject(self) -> str:
        """What this step works out, in words."""
        return _MEASURES[self.measure] if self.measure else "each question's stage"


def backlog_of(workspace: Workspace, actor: Actor, set_name: str) -> Backlog | None:
    """Return the first step that has too many questions left for a screen to wait for, if any."""
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.READ)
        total = db.exec(select(func.count()).where(QuestionRow.set_name == set_name)).one()
        if total <= SMALL_BACKLOG:
            return None
        if len(stale := stale_ids(workspace, db, question_set)) > SMALL_BACKLOG:
            return Backlog(None, sorted(stale), total)
        for measure in _MEASURES:
            if len(ids := uncached_ids(db, set_name, measure)) > SMALL_BACKLOG:
                return Backlog(measure, sorted(ids), total)
    return None


def catch_up(workspace: Workspace) -> None:
    """Bring every set up to date, unless another thread or process is seeing to that."""
    with suppress(Timeout), _lock(workspace).acquire(timeout=0):
        _clear_backlogs(workspace)


def keep_up(workspace: Workspace) -> None:
    """Bring every set up to date whenever it falls behind. The app's worker runs this.

    It outlasts a fault that may pass, such as a busy database. An unexpected error would only
    happen again, so that is logged and ends it. Screens then do the work, and show any error.
    """
    while True:
        # After a fault the lock is left free, so that a screen tries too and can show the fault.
        try:
            with suppress(BacktrailError), _lock(workspace):
                while True:
                    workspace = _clear_backlogs(workspace)
                    time.sleep(_SECONDS_BETWEEN_LOOKS)
        except Exception:
            logging.getLogger(__name__).exception("Sets are no longer counted in the background.")
            return
        time.sleep(_SECONDS_AFTER_A_FAULT)


def _lock(workspace: Workspace) -> FileLock:
    return FileLock(workspace.root / "locks" / "upkeep")


def _clear_backlogs(workspace: Workspace) -> Workspace:
    """Work until no set has a backlog, and return the workspace with its latest settings."""
    while True:
        # Settings may change meanwhile, and indexing under the old ones would undo others' work.
        workspace = workspace.reloaded()
        names = [one.name for one in list_sets(workspace, OWNER) if one.kind == "questions"]
        if not sum(_work_on_backlog(workspace, name) for name in names):
            return workspace


def _work_on_backlog(workspace: Workspace, set_name: str) -> int:
    """Read the next few questions of a set's backlog, and return how many those were."""
    if not (backlog := backlog_of(workspace, OWNER, set_name)):
        return 0
    ids = backlog.ids[:_QUESTIONS_AT_A_TIME]
    if backlog.measure:
        cache_shares(workspace, OWNER, set_name, backlog.measure, ids)
    else:
        reindex_stale(workspace, OWNER, set_name, ids, Action.LEAD)
    return len(ids)
