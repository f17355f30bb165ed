"""This module holds what the Write screen remembers about a question: what is open, and where.

The state lasts as long as the browser session, and none of it is saved with the question.
"""

from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

import streamlit as st

from app.widgets.reader import Mark
from authoring.coauthor.hardening import DEFAULT_ROUNDS
from authoring.coauthor.tasks import WritingTask
from authoring.evidence.source_names import NameFound
from authoring.questions.guidance import WriteStep

T = TypeVar("T")

Start = Literal["fact", "subject", "document", "video", "finished"]
Pane = WriteStep | Literal["Co-author"]


class Place(NamedTuple):
    """What fills the Evidence step. `subject` is the id of a source or clue, a query or a name."""

    kind: Literal["sources", "source", "facts", "clue", "search", "mentions"]
    subject: str = ""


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


class WriteState:
    """The Write screen's state for one question, with methods that open each part of the screen."""

    def __init__(self, question_id: str) -> None:
        self._question_id = question_id
        key = self.key

        self.step = SessionValue[Pane | None](key("step"), None)
        """What fills the right side. Until one is chosen, it is the step that the advice names."""

        self.start = SessionValue[Start](key("start"), "fact")
        self.seed = SessionValue(key("seed"), "")
        self.video_subject = SessionValue(key("item"), "")
        """The name that the author typed for the item that a video's cues point to."""

        self.selected_node = SessionValue[str | None](key("node"), None)
        """The id of the node that new clues are about, and whose facts are shown."""
        self.selected_clue = SessionValue[str | None](key("clue"), None)
        """The id of the clue that is being cited, or `THE_ANSWER`."""
        self.not_in_graph = SessionValue[frozenset[str]](key("unmatched"), frozenset())
        """The names for which the author has turned down the graph's items."""

        self.place = SessionValue[Place | None](key("place"), None)
        self.last_search = SessionValue[Place | None](key("searched"), None)
        self.quote_to_show = SessionValue[tuple[Mark | None, int]](key("quote"), (None, 0))
        """Where the reader is to scroll, and how many times it has been sent somewhere."""
        self.hop = SessionValue[NameFound | None](key("hop"), None)
        """The name in the open source that the author is about to lead the question to."""
        self.problems = SessionValue[tuple[str, ...]](key("problems"), ())
        """What went wrong when sources or an outline were last taken in."""
        self.uploads = SessionValue(key("uploads"), 0)
        """How many times files have been taken in. Each time empties the box for files."""

        self.node_being_blurred = SessionValue[str | None](key("telling"), None)
        self.shows_suggestions = SessionValue(key("suggesting"), default=False)

        self.asked = SessionValue[WritingTask | None](key("asked"), None)
        """What the co-author was last asked to propose."""
        self.rounds = SessionValue(key("rounds"), DEFAULT_ROUNDS)
        """The most rounds that Harden may take."""
        self.shows_hardening = SessionValue[bool | None](key("hardening"), None)
        """Whether the co-author's pane shows the last hardening, or None until that is decided."""

    def key(self, name: str) -> str:
        """Return a key for a widget or form that differs from one question to the next."""
        return f"{name}-{self._question_id}"

    def open_place(self, place: Place) -> None:
        """Switch to the Evidence step, and fill it with this."""
        self.step.set("Evidence")
        self.place.set(place)
        self.hop.set(None)
        if place.kind in ("search", "mentions"):
            self.last_search.set(place)

    def select_node(self, node_id: str | None) -> None:
        self.selected_node.set(node_id)
        self.selected_clue.set(None)

    def open_facts(self, node_id: str | None) -> None:
        self.select_node(node_id)
        self.open_place(Place("facts"))

    def open_clue(self, clue_id: str) -> None:
        """Show the citations and proposed passages of a clue, or of `THE_ANSWER`."""
        self.selected_clue.set(clue_id)
        self.open_place(Place("clue"))

    def open_source(self, source_id: str, at: Mark | None = None) -> None:
        """Open a saved source in the reader, at this quote if one is given."""
        self.open_place(Place("source", source_id))
        self.quote_to_show.set((at, self.quote_to_show.get()[1] + 1))

    def open_blur_choices(self, node_id: str | None) -> None:
        """Switch to the Invert step's list of ways to name, blur or hide this node."""
        self.step.set("Invert")
        self.shows_suggestions.set(False)
        self.node_being_blurred.set(node_id)

    def open_suggestions(self) -> None:
        """Switch to the Invert step's suggested questions."""
        self.step.set("Invert")
        self.shows_suggestions.set(True)

    def open_co_author(self, *, hardening: bool) -> None:
        """Switch to the co-author's pane, showing the last hardening or else any proposal."""
        self.step.set("Co-author")
        self.shows_hardening.set(hardening)

    def open_model_replies(self) -> None:
        """Switch to the Check step, with what the models replied unfolded."""
        self.step.set("Check")
        st.session_state[self.key("section replies")] = True

    def open_probes(self) -> None:
        """Switch to the Check step, with the probes' prompts unfolded."""
        self.step.set("Check")
        st.session_state[self.key("section probes")] = True
