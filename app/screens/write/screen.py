"""This module holds the object that every part of the Write screen is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import streamlit as st

from app.context import PageContext, switch_context
from app.screens.write.state import WriteState
from authoring.jobs.jobs import JobProgress
from authoring.people.permissions import Actor
from authoring.questions.editing import change
from authoring.questions.views import QuestionView
from authoring.rules.gate.evidence import least_cited_part, still_to_cite
from authoring.rules.gate.keys import digest
from authoring.rules.probes.results import ProbeResult, probe_results
from authoring.rules.trail.clues import far_end
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Source
from schemas.trail import Clue, Node


@dataclass(frozen=True)
class WriteScreen:
    """The question that is open on Write, with the means to edit it and the screen's state.

    `checks` and `probing` are the progress of the jobs that run its checks and its probes.
    """

    context: PageContext
    view: QuestionView
    checks: JobProgress
    probing: JobProgress

    @property
    def draft(self) -> Draft:
        return self.view.draft

    @cached_property
    def state(self) -> WriteState:
        return WriteState(self.view.id)

    @cached_property
    def probes(self) -> list[ProbeResult]:
        return probe_results(self.view.case)

    @property
    def arguments(self) -> tuple[Workspace, Actor, str]:
        """The workspace, the actor and the question's id, which most use cases take first."""
        return self.context.workspace, self.context.actor, self.view.id

    def typing_key(self, name: str) -> str:
        """Return a key for an element whose unsaved text the browser keeps for this person."""
        return f"{self.state.key(name)}-{digest(self.context.actor.name)[:8]}"

    def apply(self, edit: Callable[..., Draft], *args: Any, **changes: Any) -> Draft:
        """Change the working copy to `edit(draft, *args, **changes)`, and return the new draft."""
        return change(*self.arguments, lambda draft: edit(draft, *args, **changes))

    def edit_callback(
        self, edit: Callable[..., Draft], *args: Any, **changes: Any
    ) -> Callable[..., Draft]:
        """Return a callback that makes this edit when it is called, such as on a click."""
        return partial(self.apply, edit, *args, **changes)

    @property
    def node(self) -> Node | None:
        """The node that the author has selected, or else the anchor or the first, if any."""
        nodes = [node for node in self.draft.trail_nodes if not node.value]
        wanted = (self.state.selected_node.get(), self.draft.anchor and self.draft.anchor.node)
        matches = (node for node_id in wanted for node in nodes if node.id == node_id)
        return next(matches, nodes[0] if nodes else None)

    @property
    def node_id(self) -> str | None:
        return self.node.id if self.node else None

    @property
    def saved_sources(self) -> list[Source]:
        """The pages and files that were saved for the question, without the graph's statements."""
        return [source for source in self.draft.sources if source.format != GRAPH_STATEMENT]

    @cached_property
    def uncited(self) -> list[str]:
        """The ids of the clues that need another citation, and `THE_ANSWER` if it needs one."""
        return still_to_cite(self.view.case)

    @property
    def being_cited(self) -> str | None:
        """The id of the selected clue or `THE_ANSWER`, or else the first that needs a citation."""
        known = {THE_ANSWER, *(clue.id for clue in self.draft.clues)}
        selected = self.state.selected_clue.get()
        return selected if selected in known else next(iter(self.uncited), None)

    @property
    def part_to_cite(self) -> str | None:
        """What a new citation would support: a sentence, a fact's weakest link, or the answer."""
        if not (clue_id := self.being_cited) or clue_id == THE_ANSWER:
            return clue_id
        clue = self.draft.clue(clue_id)
        return least_cited_part(self.view.case, clue)[1] if clue.needs_citing else None

    def label_of(self, clue_id: str) -> str:
        """Return words such as “clue 2” or “the answer”."""
        if clue_id == THE_ANSWER:
            return "the answer"
        return f"clue {self.draft.clues.index(self.draft.clue(clue_id)) + 1}"

    def open_to_broaden(self, clue: Clue) -> None:
        """Select a clue, and open the ways to blur a fact, or else a sentence's evidence."""
        self.state.open_clue(clue.id)
        if clue.links:
            self.state.open_blur_choices(far_end(self.draft, clue).id)

    def offer_practice(self) -> None:
        """Draw a button that opens the practice workspace, for when Wikidata cannot be reached."""
        if self.context.workspace.settings.graph.kind == "wikidata":
            st.button(
                "Practise offline instead", on_click=partial(switch_context, place="practice")
            )
