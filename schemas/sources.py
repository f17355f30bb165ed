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
"""What a person has to do to reach a source's content."""
Via = Literal["fetch", "browser", "archive", "upload", "corpus"]
"""How the saved copy of a source was obtained."""
UNKNOWN_ORIGIN = "origin unknown"
"""The publisher of a source for which none can be identified."""
WIKIMEDIA = "Wikimedia"
"""The publisher of Wikipedia, Wikidata and the sites that copy them."""
GRAPH_STATEMENT = "graph statement"
"""The format of a source that is a saved statement of the graph."""
THE_ANSWER = "answer"
"""What a citation `supports` when it is cited for the answer itself."""


class Correction(Model):
    """The author's correction of a source's modality and kind of access.

    The correction counts only once a verifier has ticked it.
    """

    modality: Modality
    access: Access


class Source(Model):
    """A saved copy of a page or file, with its address, publisher and time of saving."""

    id: PartId
    sha256: Sha256
    reading: Sha256 = Field(description="The hash of the stored text that was read from it.")
    url: str = Field(description="The address as it was given; empty for an upload.")
    final_url: str = Field(description="The address that answered, after redirects.")
    title: str
    name: str = Field(default="", description="For an upload, the name of its file.")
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
    """A quote from a source that supports one link, one sentence clue, or the answer."""

    source: PartId
    supports: PartId = Field(description='The id of the link or clue, or else "answer".')
    quote: str
    locator: str = Field(default="", description='Where it is: "page 3", "Sheet1!B4", "1:05".')
    described: bool = Field(
        default=False,
        description="Whether `quote` is the author's description, which a verifier must tick, and"
        " not the source's own words.",
    )
    sole: str = Field(
        default="",
        description="The author's reason why this primary source needs no second publisher.",
    )


class Apart(Model):
    """A person's statement that two sources, which the rules counted as one, are independent."""

    sources: tuple[PartId, PartId]
    by: str
    reason: str


class Passage(Model):
    """A paragraph, table row or subtitle of a source, with its position in that source."""

    text: str
    locator: str


class Reading(Model):
    """The text that was extracted from a file, as passages, with the file's format and title."""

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
    """The top results of one engine for one search.

    If there are no hits, the engine answered and found nothing; it did not fail.
    """

    engine: str
    hits: tuple[Hit, ...]
    answer_box: str = Field(default="", description="Answers and infoboxes shown beside the hits.")
    region: str = ""
    rewritten: str = Field(
        default="",
        description="What the engine searched for, if that was not the query it was given.",
    )
    degraded: tuple[str, ...] = Field(
        default=(), description="The engines behind a metasearch engine that were down."
    )
    backend: str = Field(default="", description="For ddgs, the engine that answered.")

    @property
    def engine_label(self) -> str:
        """The engine's name as it is shown, such as "mojeek through ddgs"."""
        return f"{self.backend} through {self.engine}" if self.backend else self.engine
