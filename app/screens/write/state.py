"""This module holds what the Write screen remembers about a question: what is open, and where.

The state lasts as long as the browser session, and none of it is saved with the question.
"""

from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

import streamlit as st

from authoring.questions.guidance import WriteStep
from schemas.draft import Draft

T = TypeVar("T")

EvidenceTab = Literal["Facts", "Sources", "Cited", "Trail"]
SourceTab = Literal["Passages", "Items in it", "About it"]
InvertTab = Literal["Hide and blur", "Near misses", "Suggest"]
CheckTab = Literal["Searches", "Models", "Rival", "Waive"]


class Removal(NamedTuple):
    """The draft before and after something was removed from it, kept so that it can be undone."""

    before: Draft
    after: Draft


class RewriteRequest(NamedTuple):
    """The author's request that a model reword or translate the question."""

    question: str
    model: str
    language: str


@dataclass(frozen=True)
class SessionValue(Generic[T]):
    """One typed entry of Streamlit's session state. A widget that is given `key` shows it."""

    key: str
    default: T

    def get(self) -> T:
        """Return the stored value, or the default if there is none."""
        value: T | None = st.session_state.get(self.key)
        return self.default if value is None else value

    def set(self, value: T) -> None:
        st.session_state[self.key] = value

    def pop(self) -> T:
        """Return what `get` would, and forget the stored value."""
        value = self.get()
        st.session_state.pop(self.key, None)
        return value

    def key_with_default(self) -> str:
        """Store the default if nothing is stored, so that a widget shows it, and return the key."""
        if st.session_state.get(self.key) is None:
            self.set(self.default)
        return self.key


class WriteState:
    """The Write screen's state for one question, with methods that open each part of the screen."""

    def __init__(self, question_id: str) -> None:
        self._question_id = question_id
        key = self.key

        self.step_to_open = SessionValue[WriteStep | None](key("step"), None)
        """The step that the next run of the page should switch to."""
        self.step_control_number = SessionValue(key("step control"), 0)
        """How many controls for choosing the step have been made. Each switch makes a new one."""
        self.step_control_default = SessionValue[WriteStep](key("opened step"), "Anchor")

        self.clue_being_reworded = SessionValue[str | None](key("rewording clue"), None)
        self.last_removal = SessionValue[Removal | None](key("undo"), None)
        self.rewrite_request = SessionValue[RewriteRequest | None](key("rewording"), None)

        self.seed = SessionValue(key("seed"), "")
        self.video_subject = SessionValue(key("item"), "")
        """The name that the author typed for the item that a video's cues point to."""

        self.evidence_tab = SessionValue[EvidenceTab](key("part"), "Facts")
        self.selected_node = SessionValue[str | None](key("node"), None)
        """The id of the node whose facts and sources the Evidence step shows."""
        self.part_to_cite = SessionValue[str | None](key("citing"), None)
        """The id of the link, sentence or answer for which evidence is being sought."""
        self.last_hop = SessionValue[str | None](key("hop"), None)
        """The id of the node that the author last reached from a source, with a cited sentence."""
        self.source_query = SessionValue[str | None](key("searched"), None)
        """The last search for sources that the author ran."""
        self.open_source_id = SessionValue[str | None](key("source"), None)
        self.source_tab = SessionValue[SourceTab](key("looking"), "Passages")
        self.passage_filter = SessionValue(key("words"), "")
        """The words that the author is looking for in the open source."""

        self.invert_tab = SessionValue[InvertTab](key("inverting"), "Hide and blur")
        self.node_being_blurred = SessionValue[str | None](key("telling"), None)

        self.check_tab = SessionValue[CheckTab | None](key("detail"), None)

    def key(self, name: str) -> str:
        """Return a key for a widget or form that differs from one question to the next."""
        return f"{name}-{self._question_id}"

    def chosen_step(self) -> SessionValue[WriteStep | None]:
        """Return the value of the current control for choosing the step."""
        return SessionValue(self.key(f"step {self.step_control_number.get()}"), None)

    def search_box(self, node_id: str, default: str) -> SessionValue[str]:
        """Return the text of the box that searches for sources. Each node has its own."""
        return SessionValue(self.key(f"query {node_id}"), default)

    def open_facts(self) -> None:
        """Switch to the Evidence step's list of the selected node's facts."""
        self.step_to_open.set("Evidence")
        self.evidence_tab.set("Facts")

    def open_sources_for(self, part_id: str) -> None:
        """Switch to the Evidence step's sources, to cite this link, sentence or answer."""
        self.step_to_open.set("Evidence")
        self.evidence_tab.set("Sources")
        self.part_to_cite.set(part_id)
        self._show_all_passages()

    def open_source(self, source_id: str) -> None:
        """Show a saved source's passages in place of the list of sources."""
        self.open_source_id.set(source_id)
        self._show_all_passages()

    def open_blur_choices(self, node_id: str) -> None:
        """Switch to the Invert step's list of ways to name, blur or hide this node."""
        self.step_to_open.set("Invert")
        self.invert_tab.set("Hide and blur")
        self.node_being_blurred.set(node_id)

    def open_suggestions(self) -> None:
        """Switch to the Invert step's suggested questions."""
        self.step_to_open.set("Invert")
        self.invert_tab.set("Suggest")

    def open_model_replies(self) -> None:
        """Switch to the Check step's list of what the models replied."""
        self.step_to_open.set("Check")
        self.check_tab.set("Models")

    def _show_all_passages(self) -> None:
        self.source_tab.set("Passages")
        self.passage_filter.set("")
