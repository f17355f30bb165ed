"""This module keeps a screen quick while a large set is read again, and says that it is."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import streamlit as st

from app.context import PageContext
from app.widgets.actions import watch_progress
from app.widgets.text import escape_markdown, note
from authoring.errors import BacktrailError
from authoring.questions.backlog import StillCountingError, leaving_backlog
from authoring.sets.upkeep import Backlog, backlog_of, catch_up
from authoring.workspace import Workspace

T = TypeVar("T")
_faults: dict[Path, str] = {}
"""Why the last try at catching up failed, by workspace, until a screen has shown it."""


@contextmanager
def without_waiting(context: PageContext) -> Iterator[None]:
    """Draw a block from the stages that are stored, under a notice if those are out of date."""
    notice = st.empty()
    with leaving_backlog() as reading:
        yield
    if reading.is_behind:
        with notice.container():
            _draw_notice(context)


def when_counted(load: Callable[[], T]) -> T | None:
    """Return a set's figures, or draw a remark and return None if they are still being counted."""
    try:
        return load()
    except StillCountingError:
        note("Still being counted.")
        return None


def _draw_notice(context: PageContext) -> None:
    """Show how far the work has got, and draw the page again after each of its steps."""
    workspace = context.workspace
    if fault := _faults.pop(workspace.root, ""):
        st.error(escape_markdown(fault))
        st.button("Try again", key="catch up again")
        return
    look = partial(backlog_of, workspace, context.actor, context.set.name)
    first = latest = look()

    def is_at_same_step() -> bool:
        nonlocal latest
        latest = look()
        if not (first and latest) or latest.measure != first.measure or workspace.root in _faults:
            return False
        # Usually the worker is at it, and this ends at once.
        threading.Thread(target=_catch_up, args=[workspace], daemon=True).start()
        return True

    watch_progress(is_at_same_step, lambda: _describe(latest) if latest else "")


def _catch_up(workspace: Workspace) -> None:
    try:
        catch_up(workspace)
    except BacktrailError as error:
        _faults[workspace.root] = str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("Could not bring the sets up to date.")
        # The error's own text may quote an answer.
        _faults[workspace.root] = (
            f"An unexpected {type(error).__name__} stopped the counting, so this page may be "
            "out of date. Nothing is lost. The details are in the output of the server."
        )


def _describe(backlog: Backlog) -> str:
    done = f"{backlog.total - len(backlog.ids):,} of {backlog.total:,} questions"
    if backlog.measure:
        return f"Working out {backlog.subject}: {done}. The page fills in by itself."
    return f"The rules or settings changed, so stages may be out of date. Read again: {done}."
