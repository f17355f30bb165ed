"""What the stand-in can see of the practice world: its graph, and the pages of its corpus."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from authoring.outside.corpus import Corpus, IndexedDocument
from authoring.outside.graph.asks import GraphAsk
from authoring.rules.text.quotes import sentences
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF
from authoring.workspace import Workspace
from schemas.graph import Item, Statement
from schemas.pattern import Constant, Pattern, Triple, Variable
from schemas.values import DateRange, years

LIFE_DATES = {"P569": "born", "P570": "died"}
"""The dates that the graph lacks for some people, with the word by which a page gives each."""
NAME = re.compile(r"\b(?=([A-Z][a-z]+ [A-Z][a-z]+)\b)")
"""Finds every two capitalised words in a row, as the name of an invented person is written."""
_MOST_LISTED = 5_000


class WorldReader:
    """Reads the graph and the corpus for one task, and remembers what it has read."""

    def __init__(self, workspace: Workspace) -> None:
        self.graph, self.corpus = workspace.graph, Corpus(workspace.root)
        self.statements = cache(self.graph.statements)
        self.page = cache(self.corpus.get)
        self._matches = cache(self._list_matches)
        self._years_on_pages = cache(self._read_missing_years)

    def item(self, item_id: str | None) -> Item | None:
        return self.graph.items([item_id]).get(item_id) if item_id else None

    def named(self, name: str) -> list[Item]:
        """List the items that have exactly this name, in any case."""
        wanted = name.strip().casefold()
        return [one for one in self.graph.search(name) if wanted in map(str.casefold, one.known_as)]

    def value(self, item: Item, property_id: str) -> Item | None:
        """Return the item's first value for a property, if that is an item."""
        values = (one.value for one in self.statements(item.id) if one.property.id == property_id)
        return next((value for value in values if isinstance(value, Item)), None)

    def is_person(self, item: Item) -> bool:
        kind = self.value(item, INSTANCE_OF)
        return kind is not None and kind.id == HUMAN

    def people_in(self, text: str) -> list[Item]:
        """List the people whom a text names, the most often named first."""
        names = NAME.findall(text)
        by_count = sorted(dict.fromkeys(names), key=lambda name: -names.count(name))
        known = (name for name in by_count if self.graph.may_have_name(name))
        return [item for name in known for item in self.named(name) if self.is_person(item)]

    def pages_cited_by(self, statements: Iterable[Statement]) -> list[IndexedDocument]:
        """List the documents of the corpus that the graph gives as evidence for these facts."""
        addresses = dict.fromkeys(url for one in statements for url in one.references)
        return [page for url in addresses if (page := self.page(url))]

    def pages_on(self, item: Item) -> list[IndexedDocument]:
        """List the pages that the graph cites for an item. Those of a namesake are not there."""
        return self.pages_cited_by(self.statements(item.id))

    def fitting(self, pattern: Pattern) -> frozenset[str]:
        """Return the ids of the items that fit a pattern.

        Where the graph lacks a person's date of birth or death, their pages decide.
        """
        target, found = pattern.target, list[frozenset[str]]()
        others = []
        for triple in pattern.triples:
            span = triple.object
            is_life_date = triple.subject == target and triple.property in LIFE_DATES
            if is_life_date and isinstance(span, DateRange):
                on_pages = self._years_on_pages(triple.property).items()
                inside = {id_ for id_, year in on_pages if span.start <= (year, 7, 1) < span.end}
                found.append(self._matches(Pattern(target=target, triples=(triple,))) | inside)
            else:
                others.append(triple)
        if any(target in (triple.subject, triple.object) for triple in others):
            found.append(self._matches(pattern.but(triples=others)))
        return frozenset.intersection(*found) if found else frozenset()

    def _list_matches(self, pattern: Pattern) -> frozenset[str]:
        return self.graph.lists([GraphAsk(pattern, listed=_MOST_LISTED)])[0].ids

    def _read_missing_years(self, property_id: str) -> dict[str, int]:
        """Return the year that the pages give for each person whose date the graph lacks."""
        person = Variable(name="person")

        def having(property_id: str, value: Constant | DateRange) -> frozenset[str]:
            triple = Triple(subject=person, property=property_id, object=value)
            return self._matches(Pattern(target=person, triples=(triple,)))

        undated = having(INSTANCE_OF, Constant(item=HUMAN)) - having(property_id, years(1, 2999))
        said = re.compile(rf"\b{LIFE_DATES[property_id]}\b[^.]*?\b(\d{{4}})\b")
        found: dict[str, int] = {}
        for claim in self.graph.claims(sorted(undated)):
            for url in () if claim.subject in found else claim.references:
                if (page := self.page(url)) and (year := said.search(page.text)):
                    found[claim.subject] = int(year[1])
        return found


def sentences_of(pages: Sequence[IndexedDocument]) -> list[tuple[str, str]]:
    """List every sentence of these pages, each after its page's address."""
    return [
        (page.url, sentence.strip())
        for page in pages
        for paragraph in page.text.split("\n\n")
        for sentence in sentences(paragraph)
    ]
