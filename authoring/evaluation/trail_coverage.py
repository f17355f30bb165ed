"""How far along the author's trail a trace got, and how much of the evidence it found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from urllib.parse import unquote

from authoring.evaluation.results import RunResults
from authoring.rules.text.addresses import host_of, split_address, unwrap_address, without_tracking
from authoring.rules.tracing.stops import stops_of
from schemas.draft import Draft
from schemas.records import Call, Reply
from schemas.sources import GRAPH_STATEMENT, Source

_TRAILING_PUNCTUATION = ".,;:!?)'*`。，"
"""The punctuation that may follow an address in a sentence."""


@dataclass(frozen=True)
class TrailStop:
    """A node or answer that the solver had to discover, and where its reply first reached it.

    Tool calls are numbered from 1.
    """

    label: str
    is_answer: bool
    seen: int | None
    """The number of the first call whose result names this stop."""
    used: int | None
    """The number of the first call whose input names this stop."""
    said: bool
    """Whether the reply's text or answer names this stop."""

    @property
    def reached(self) -> bool:
        return bool(self.seen or self.used or self.said)


def trail_stops(draft: Draft, reply: Reply) -> list[TrailStop]:
    """List the trail's stops, each with where the reply reached it.

    The stops farthest from the answer come first, and the answer comes last.
    """
    calls = list(enumerate(reply.trace, 1))
    return [
        TrailStop(
            stop.label,
            stop.is_answer,
            seen=next((n for n, call in calls if stop.page_showing(call) is not None), None),
            used=next((n for n, call in calls if stop.is_typed_in(call)), None),
            said=stop.is_in(f"{reply.text}\n{reply.answer}"),
        )
        for stop in stops_of(draft)
    ]


def evidence(draft: Draft) -> list[Source]:
    """Return the sources that the clues cite or, if they cite nothing, every saved source."""
    cited = {citation.source for citation in draft.clue_citations}
    return [source for source in draft.sources if not cited or source.id in cited]


def pages_found(draft: Draft, trace: Sequence[Call]) -> list[tuple[str, int | None]]:
    """Return each evidence page's title, with the number of the first call to list or open it."""
    return [(title, _first_call_to(pages, trace)) for title, pages in _evidence_pages(draft)]


def cites_found_page(reply: Reply) -> bool:
    """Say whether a reply gives the address of a page that one of its calls listed or opened."""
    written = re.findall(r"(?:https?://)?[\w-]+\.[\w.:-]+(?:[/?][^\s<>\"\]]*)?", reply.text)
    # The marks after an address may be the sentence's or its own, as in /Mercury_(planet).
    ends = (
        (url.rstrip(_TRAILING_PUNCTUATION), url.rstrip(_TRAILING_PUNCTUATION) + ")", url)
        for url in written
    )
    pages = {_page_key(url if "://" in url else f"https://{url}") for urls in ends for url in urls}
    return _first_call_to(pages, reply.trace) is not None


def recall(results: RunResults) -> float | None:
    """Return the share of a question's evidence pages that a sample found, averaged by question.

    The result is None if no trace holds an address, or no question has a page.
    """
    size, rates = results.run.samples, []
    traces = [[s.reply.trace for s in tried.samples[:size]] for tried in results.questions]
    if not any(call.urls for row in traces for trace in row for call in trace):
        return None
    for tried, row in zip(results.questions, traces, strict=True):
        if wanted := _evidence_pages(tried.entry.draft):
            found = sum(bool(_first_call_to(pages, trace)) for trace in row for _, pages in wanted)
            rates.append(found / (size * len(wanted)))
    return fmean(rates) if rates else None


def _evidence_pages(draft: Draft) -> list[tuple[str, set[str]]]:
    """Return each evidence page's title, with the normalised addresses that it is known by."""
    pages = {
        _page_key(source.final_url or source.url): (
            source.title or source.url,
            {_page_key(url) for url in (source.url, source.final_url) if url},
        )
        for source in evidence(draft)
        if (source.url or source.final_url) and source.format != GRAPH_STATEMENT
    }
    listed = {_page_key(url): (url, {_page_key(url)}) for url in draft.addresses}
    return list((pages or listed).values())


def _first_call_to(pages: set[str], trace: Sequence[Call]) -> int | None:
    """Return the number of the first successful call that met one of these pages, if any."""
    return next(
        (
            number
            for number, call in enumerate(trace, 1)
            if not call.failure and not pages.isdisjoint(map(_page_key, call.urls))
        ),
        None,
    )


@lru_cache(maxsize=65_536)
def _page_key(url: str) -> str:
    """Normalise an address, so that different forms of one page's address compare equal."""
    url = without_tracking(unwrap_address(url) or url)
    parts = split_address(url)
    return f"{host_of(url)}{unquote(parts.path).rstrip('/')}?{parts.query}" if parts.netloc else url
