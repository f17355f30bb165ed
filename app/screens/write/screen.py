"""This module holds the object that every part of the Write screen is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import streamlit as st

from app.context import PageContext, switch_context
from app.screens.write.state import Removal, WriteState
from authoring.jobs.jobs import JobProgress
from authoring.people.permissions import Actor
from authoring.questions.editing import change, read_working_copy
from authoring.questions.views import QuestionView
from authoring.workspace import Workspace
from schemas.draft import Draft


@dataclass(frozen=True)
class WriteScreen:
    """The question that is open on Write, with the means to edit it and the screen's state.

    `checks` is the progress of the job that runs the question's checks.
    """

    context: PageContext
    view: QuestionView
    checks: JobProgress

    @property
    def draft(self) -> Draft:
        return self.view.draft

    @cached_property
    def state(self) -> WriteState:
        return WriteState(self.view.id)

    @property
    def arguments(self) -> tuple[Workspace, Actor, str]:
        """The workspace, the actor and the question's id, which most use cases take first."""
        return self.context.workspace, self.context.actor, self.view.id

    def apply(self, edit: Callable[..., Draft], *args: Any, **changes: Any) -> Draft:
        """Change the working copy to `edit(draft, *args, **changes)`, and return the new draft."""
        return change(*self.arguments, lambda draft: edit(draft, *args, **changes))

    def edit_callback(
        self, edit: Callable[..., Draft], *args: Any, **changes: Any
    ) -> Callable[..., Draft]:
        """Return a callback that makes this edit when it is called, such as on a click."""
        return partial(self.apply, edit, *args, **changes)

    def remove(self, edit: Callable[[Draft, str], Draft], part: str) -> None:
        """Remove the clue, link or source with the id `part`, with an undo until the next edit."""
        before = read_working_copy(*self.arguments)
        self.state.last_removal.set(Removal(before, after=self.apply(edit, part)))

    def offer_practice(self) -> None:
        """Draw a button that opens the practice workspace, for when Wikidata cannot be reached."""
        if self.context.workspace.settings.graph.kind == "wikidata":
            st.button(
                "Practise offline instead", on_click=partial(switch_context, place="practice")
            )
