"""This module draws the reader, which shows a whole saved source and lets words be selected in it.

The text goes to the browser once, from a private address. Each run of the page sends only the
marks and the offers, so it never disturbs scrolling, a selection or typing.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from app.context import PageContext
from app.routes import grant_content
from app.widgets.actions import run_action
from app.widgets.table import on_new_clicks
from app.widgets.text import component, note
from authoring.errors import InputError
from authoring.evidence.source_text import SourceText, open_source_text
from authoring.rules.gate.keys import digest
from schemas.sources import Source

_reader = component("reader", "reader_pages.js", "reader_find.js", "reader_selection.js")
_CHARACTERS_BEFORE = 60


class Mark(NamedTuple):
    """A quote to highlight: one that is cited, or one of the best passages for a clue."""

    quote: str
    locator: str
    label: str = ""
    kind: Literal["cited", "best"] = "cited"


class Selection(NamedTuple):
    """The source's own words that a person selected, where they are, and what was typed."""

    words: str
    locator: str
    typed: str = ""
    before: str = ""
    """The text just before them, which tells apart two places that have the same words."""


class Offer(NamedTuple):
    """A button in the toolbar that appears beside a selection."""

    label: str
    act: Callable[[Selection], object]
    asks: str = ""
    """If given, the button opens a text box with this placeholder, and Enter then acts."""
    for_names: bool = False
    """Whether it is offered only for a selection that is short enough to be a name."""
    key: str = ""
    """One key that presses the button."""


def draw_reader(
    context: PageContext,
    question_id: str,
    source: Source,
    *,
    marks: Sequence[Mark] = (),
    go_to: Mark | None = None,
    go_to_count: int = 0,
    offers: Sequence[Offer] = (),
    height: str = "100%",
) -> None:
    """Draw a source's whole text, in a box whose `height` is a CSS length.

    The reader scrolls to `go_to` each time that it or `go_to_count` changes. If its quote is empty
    or not found, the reader goes to its locator. Without `offers`, the reader is read-only.
    """
    text = open_source_text(context.workspace, context.actor, question_id, source)
    if not text:
        note("This workspace has no copy of the source, so it cannot be read here.")
        return
    if not text.reading.passages:
        note(text.reading.problem or "No text was found in it.")
        return
    key = f"reader-{digest(question_id, source.id, source.reading)[:12]}"
    data = {
        "url": grant_content(key, "text.json.gz", text.document, "application/gzip"),
        "title": source.title,
        "problem": text.reading.problem,
        "height": height,
        "marks": [
            {"span": span, "label": mark.label, "kind": mark.kind}
            for mark in dict.fromkeys(marks)
            if (span := text.span_of(mark.quote, mark.locator))
        ],
        "goTo": _destination(text, go_to, go_to_count) if go_to else None,
        "offers": [
            {"label": one.label, "asks": one.asks, "forNames": one.for_names, "key": one.key}
            for one in offers
        ],
    }
    on_clicks = on_new_clicks(key, lambda click: run_action(partial(_act, text, offers, click)))
    _reader(key=key, data=data, on_clicks_change=on_clicks)


def _destination(text: SourceText, mark: Mark, count: int) -> dict[str, object]:
    """Describe where the reader is to scroll, under an id that changes when it must go again."""
    span = text.span_of(mark.quote, mark.locator)
    is_missing = bool(mark.quote) and not span
    if not span and (offset := text.offset_of(mark.locator)) is not None:
        span = (offset, offset)
    return {"id": digest(mark, count), "span": span, "isMissing": is_missing}


def _act(text: SourceText, offers: Sequence[Offer], click: dict[str, Any]) -> None:
    """Carry out the offer that was chosen for a selection."""
    if not (offer := next((one for one in offers if one.label == click["offer"]), None)):
        raise InputError(f"“{click['offer']}” is no longer on offer. Select the words again.")
    quote = text.quote_between(*click["span"])
    before = text.text[: click["span"][0]][-_CHARACTERS_BEFORE:]
    offer.act(Selection(quote.text, quote.locator, click["typed"].strip(), before))
