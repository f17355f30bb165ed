"""This module decides whether a citation really has its source's words, however it arrived."""

from collections.abc import Sequence
from typing import Literal

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.text.locators import first_cell, positions_at
from authoring.rules.text.quotes import FoundQuote, locate_quote, quotable_text
from authoring.rules.trail.links import is_link_for
from schemas.draft import Draft
from schemas.records import Recheck
from schemas.sources import GRAPH_STATEMENT, Citation, Passage

Standing = Literal["verified", "not in its source", "source not held", "described"]


def find_cited_quote(passages: Sequence[Passage], quote: str, locator: str) -> Passage | None:
    """Find a quote in a source's passages, looking first at the place that the locator names."""
    found = locate_cited_quote(passages, quote, locator)
    return found.passage if found else None


def locate_cited_quote(passages: Sequence[Passage], quote: str, locator: str) -> FoundQuote | None:
    """Find a quote as `find_cited_quote` does, and say exactly where it is."""
    if named := positions_at(passages, locator):
        cells = quotable_text(passages[named[0]].text).split("\t")
        column = start.column if (start := first_cell(locator)) else 1
        skip = sum(len(cell) + 1 for cell in cells[: column - 1])
        # A quote may run on into later passages, each of which has at least one of its characters.
        running_on = range(named[0], min(named[-1] + len(quote), len(passages)))
        for indexes in (named, running_on):
            if found := locate_quote([passages[index] for index in indexes], quote, skip):
                return found._replace(first=indexes[found.first])
    return locate_quote(passages, quote)


def standing_of(case: Case, citation: Citation) -> Standing:
    """Compare a citation with its source. A statement must also be that of the link it cites."""
    if citation.described:
        return "described"
    draft, source = case.draft, case.draft.source(citation.source)
    if (is_found := case.holdings.has_quote(source, citation)) is False:
        return "not in its source"
    if source.format != GRAPH_STATEMENT:
        return "verified" if is_found else "source not held"
    if is_found and (statement := case.holdings.statement(source)):
        links = (link for link in draft.links if link.id == citation.supports)
        is_own = any(is_link_for(draft, link, statement) for link in links)
        return "verified" if is_own else "not in its source"
    is_in_graph = case.bodies(Recheck, [statement_key(draft, citation)])
    return "verified" if is_in_graph else "source not held"


def statement_key(draft: Draft, citation: Citation) -> str:
    """Return the key of the record that the graph has a statement whose copy is not held."""
    ends = [
        (link.property, node.item, node.value)
        for link in draft.links
        if link.id == citation.supports
        for node in (draft.node(link.subject), draft.node(link.object))
    ]
    return keys.digest("statement", ends, citation.quote)
