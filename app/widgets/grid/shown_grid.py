"""This module holds the object that every part of a grid on screen is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from app.context import PageContext
from app.widgets.actions import set_state, start_in_background
from app.widgets.text import escape_markdown
from authoring.people.permissions import Action, Actor
from authoring.questions.views import QuestionView
from authoring.rules.gate.separation import solvers_of
from authoring.rules.grid.columns import Grid
from authoring.workspace import Workspace
from schemas.grid import Contender


@dataclass(frozen=True)
class OpenCell:
    """The cell whose panel is open, and what has been searched for and opened in it."""

    question_id: str
    node: str
    contender: Contender
    clue_id: str | None
    """None for the panel that asks which answer the candidate leads to."""
    query: str = ""
    url: str = ""


def open_cell() -> OpenCell | None:
    cell: OpenCell | None = st.session_state.get("grid_cell")
    return cell


def change_open_cell(**changes: Any) -> None:
    if cell := open_cell():
        set_state(grid_cell=replace(cell, **changes))


def close_cell() -> None:
    set_state(grid_cell=None)


@dataclass(frozen=True)
class ShownGrid:
    """One grid of the question that is on screen."""

    context: PageContext
    view: QuestionView
    grid: Grid

    @property
    def arguments(self) -> tuple[Workspace, Actor, str]:
        """The workspace, the actor and the question's id, which most use cases take first."""
        return self.context.workspace, self.context.actor, self.view.id

    @property
    def may_fill(self) -> bool:
        has_role = bool(self.view.may & {Action.WRITE, Action.VERIFY})
        return has_role and self.context.actor.name not in solvers_of(self.view.case)

    def opener(self, contender: Contender, clue_id: str | None) -> Callable[[], None]:
        """Return a callback that opens the panel of a cell."""
        cell = OpenCell(self.view.id, self.grid.node, contender, clue_id)
        return partial(set_state, grid_cell=cell)

    def record(
        self, use_case: Callable[..., str], *args: Any, closes: bool = True, **options: Any
    ) -> None:
        """Start a change to the grid, which may ask the graph, and announce any rival it raises."""

        def finish(rival: str) -> None:
            if closes:
                close_cell()
            if rival:
                message = (
                    f"“{rival}” is now a rival. It holds the question back until it is settled."
                )
                st.toast(escape_markdown(message), icon=":material/warning:", duration="long")

        work = partial(use_case, *self.arguments, self.grid, *args, **options)
        start_in_background("Saving…", work, finish)
