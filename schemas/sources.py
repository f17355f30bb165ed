"""Saved pages and files, what was read from them, and search results."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from schemas.base import Model, PartId

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Modality = Literal["text", "image", "audio", "video"]
Access = Literal[
    "plain page",
    "download",
    "site search",
    "form or filter",
    "paging or scrolling",
    "interactive view",
    "media playback",
]
Via = Literal["fetch", "browser", "archive", "upload", "corpus"]
UNKNOWN_ORIGIN = "origin unknown"
GRAPH_STATEMENT = "graph statement"
"""The format of a source that is a saved statement of the graph."""


class Correction(Model):
    """What the author says that a source is. It counts once a verifier ticks it."""

    modality: Modality
    access: Access


class Source(Model):
    """A page or file, as it was when it was saved."""

    id: PartId
    sha256: Sha256
    reading: Sha256 = Field(description="The hash of the stored text that was read from it.")
    url: str = Field(description="The address as it was given; empty for an upload.")
    final_url: str = Field(description="The address that answered, after redirects.")
    title: str
    saved_at: datetime
    publisher: str
    modality: Modality = "text"
    format: str
    access: Access = "plain page"
    via: Via = "fetch"
    steps: str = Field(default="", description="What the author did to make the content appear.")
    correction: Correction | None = None
    repeats: tuple[str, ...] = Field(
        default=(), description="Other publishers that it credits, or shares long passages with."
    )


class Citation(Model):
    """A place in a source that supports one link, or one sentence clue."""

    source: PartId
    supports: PartId
    quote: str
    locator: str = Field(default="", description='Where it is: "page 3", "Sheet1!B4", "1:05".')
    described: bool = Field(
        default=False, description="`quote` is the author's description, for a verifier to tick."
    )
    sole: str = Field(default="", description="Why this primary source needs no second.")


class Apart(Model):
    """A person's word that two sources, which the rules took for one, are independent."""

    sources: tuple[PartId, PartId]
    by: str
    reason: str


class Passage(Model):
    """A paragraph, row or cue of a source, and where it is."""

    text: str
    locator: str


class Reading(Model):
    """What could be read from a file."""

    format: str
    modality: Modality = "text"
    title: str = ""
    passages: tuple[Passage, ...] = ()
    problem: str = Field(default="", description="Why all or part of it could not be read.")


class Hit(Model):
    """One search result."""

    url: str = ""
    title: str = ""
    snippet: str = ""


class FirstPage(Model):
    """The top results of one engine for one search. No hits means that it answered with nothing."""

    engine: str
    hits: tuple[Hit, ...]
    answer_box: str = Field(default="", description="Answers and infoboxes shown beside the hits.")
    region: str = ""
    rewritten: str = Field(default="", description="What it searched for, if not what was asked.")
    degraded: tuple[str, ...] = Field(default=(), description="Engines behind it that were down.")
    backend: str = Field(default="", description="For ddgs, the engine that answered.")

    @property
    def engine_label(self) -> str:
        """The engine's name as it is shown, such as "mojeek through ddgs"."""
        return f"{self.backend} through {self.engine}" if self.backend else self.engine
