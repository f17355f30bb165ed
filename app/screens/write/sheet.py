"""The question being written, as every part of the screen sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import streamlit as st

from app.desk import Desk, choose
from app.screens.write.state import Removal, WriteState
from authoring.jobs.jobs import Progress
from authoring.people.permissions import Actor
from authoring.questions.editing import change
from authoring.questions.views import QuestionView
from authoring.workspace import Workspace
from schemas.draft import Draft


@dataclass(frozen=True)
class Sheet:
    desk: Desk
    view: QuestionView
    checks: Progress

    @property
    def draft(self) -> Draft:
        return self.view.draft

    @cached_property
    def state(self) -> WriteState:
        return WriteState(self.view.id)

    @property
    def who(self) -> tuple[Workspace, Actor, str]:
        """The first three arguments of most use cases."""
        return self.desk.workspace, self.desk.actor, self.view.id

    def apply(self, edit: Callable[..., Draft], *args: Any, **changes: Any) -> Draft:
        return change(*self.who, lambda draft: edit(draft, *args, **changes))

    def edit(self, edit: Callable[..., Draft], *args: Any, **changes: Any) -> Callable[..., Draft]:
        """`apply`, for later: on a click."""
        return partial(self.apply, edit, *args, **changes)

    def remove(self, edit: Callable[[Draft, str], Draft], part: str) -> None:
        """An edit that can be undone until the next one."""
        before = self.apply(lambda draft: draft)
        self.state.last_removal.set(Removal(before, after=self.apply(edit, part)))

    def offer_practice(self) -> None:
        if self.desk.workspace.settings.graph.kind == "wikidata":
            st.button("Practise offline instead", on_click=partial(choose, place="practice"))
