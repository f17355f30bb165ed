"""`Graph`, the interface that the embedded graph and the remote graphs both implement."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from authoring.errors import NotFoundError, TooSlowError
from authoring.outside.graph import render
from authoring.outside.graph.articles import Article, parse_article
from authoring.outside.graph.asks import Answers, Cause, Found, GraphAsk
from authoring.outside.graph.counting import GraphCounter
from authoring.outside.graph.entities import Entity, GraphClaim, name_claims
from authoring.outside.graph.surveys import Survey
from authoring.outside.graph.vocabulary import Dialect, Rows, Vocabulary, is_item_id
from authoring.rules.text.words import fold
from schemas.graph import Item, Statement
from schemas.pattern import Pattern

_MAX_NAME_LENGTH = 250  # Wikibase's own limit
_MIN_SEARCH_RESULTS = 20
"""A search fetches at least this many items, because the graph's ranking differs from ours."""


class Graph(ABC):
    """A source of items, their facts, and counts of the items that fit a pattern.

    Threads may share one. Any method raises OutsideError if the graph could not be asked, so an
    empty result always means that the graph answered with nothing.
    """

    name: str
    """The graph's name as messages use it in mid-sentence, such as "Wikidata" or "this graph"."""

    def search(self, text: str, *, language: str = "en", limit: int = 10) -> list[Item]:
        """Find items by label or alias. Exact matches come first, then the better known items."""
        text = " ".join(text.encode(errors="ignore").decode().split())
        if not text or len(text) > _MAX_NAME_LENGTH or limit < 1:
            return []
        matched = self._find(text, language, max(limit, _MIN_SEARCH_RESULTS))
        items = self.items(list(matched), language=language)
        found = {item.id: item.but(found_as=matched[asked]) for asked, item in items.items()}
        key = fold(text)

        def rank(item: Item) -> tuple[bool, int, bool]:
            return key not in map(fold, item.known_as), -item.sitelinks, key != fold(item.label)

        return sorted(found.values(), key=rank)[:limit]

    def may_have_name(self, name: str) -> bool:
        """Tell, at almost no cost, whether a search could find an item with exactly this name."""
        return True

    def items(self, ids: Sequence[str], *, language: str = "en") -> dict[str, Item]:
        """Return those of these items that exist, under the id asked for even if it redirects."""
        wanted = [item_id for item_id in dict.fromkeys(ids) if is_item_id(item_id)]
        found = self._entities(wanted, language)
        return {item_id: found[item_id].item(language) for item_id in wanted if item_id in found}

    def by_article(self, url: str, *, language: str = "en") -> Item | None:
        """Return the item that the Wikipedia article at this address is about, if there is one."""
        article = parse_article(url)
        item_id = self._subject_of(article) if article else None
        return self.items([item_id], language=language).get(item_id) if item_id else None

    def statements(self, item_id: str, *, language: str = "en") -> list[Statement]:
        """Return an item's facts, sorted by property.

        Facts whose value is an identifier, a web address, a media file or coordinates are left out.
        """
        claims = self.claims([item_id]) if is_item_id(item_id) else []
        # Only an id with no claims costs a request to learn whether it is merged or missing.
        claims = claims or self.claims([self._resolve(item_id)])
        return self.named(sorted(claims, key=_property_number), language=language)

    def incoming(self, item_id: str, *, language: str = "en", limit: int = 50) -> list[Statement]:
        """Return up to `limit` facts whose value is this item, taking each property in turn."""
        item_id, vocabulary = self._resolve(item_id), self._vocabulary()
        links = defaultdict(list)
        for row in self._select_with_prefixes(
            render.pointing_to(item_id, vocabulary, limit=limit * 20)
        ):
            subject = vocabulary.id_in("wd", row.get("subject", row["holder"]))
            property_id = vocabulary.id_in("ps" if "subject" in row else "wdt", row["link"])
            if subject and property_id and is_item_id(subject):
                links[property_id].append((subject, property_id))
        in_turn = chain.from_iterable(zip_longest(*links.values()))
        chosen = set(list(dict.fromkeys(filter(None, in_turn)))[:limit])
        claims = [
            claim
            for claim in self.claims(sorted({subject for subject, _ in chosen}))
            if (claim.subject, claim.property) in chosen and claim.value == item_id
        ]
        return self.named(sorted(claims, key=_property_number)[:limit], language=language)

    def answers(self, *groups: Iterable[GraphAsk]) -> Iterator[Answers]:
        """Answer groups of asks, yielding all the answers so far whenever more arrive.

        Earlier groups are answered first.

        A timeout makes only the counts that needed that query unknown. After any other failure,
        asking again costs only what was still missing.
        """
        return self._counter().answers(groups, self._vocabulary())

    def ask_all(self, asks: Iterable[GraphAsk]) -> Answers:
        """Wait for the answers to all of these asks. A count that timed out is unknown."""
        return deque(self.answers(asks), maxlen=1).pop()

    def lists(self, asks: Sequence[GraphAsk]) -> list[Found]:
        """Return the answers in the asks' order, for work that cannot do without any of them.

        Raises TooSlowError if one timed out. An ask that was too broad to list raises nothing, and
        its count is unknown.
        """
        answers = self.ask_all(asks)
        for found in answers.values():
            if not found.is_known and found.cause is not Cause.TOO_BROAD:
                raise TooSlowError(found.count.problem)
        return [answers[ask] for ask in asks]

    def survey(self) -> Survey:
        """Return the means to browse the graph. A service that others use is read less of."""
        if self._counter().limits.is_shared:
            return Survey(self.select, self._vocabulary(), max_rows=20_000, max_items=500)
        return Survey(self.select, self._vocabulary(), max_rows=300_000, max_items=5_000)

    def forget_timeouts(self) -> None:
        """Let the queries that timed out be tried again."""
        self._counter().memory.forget_timeouts()

    def sparql(self, pattern: Pattern) -> str:
        """Return a complete query, in plain SPARQL 1.1, for every `?answer` that fits a pattern."""
        vocabulary = self._vocabulary()
        return vocabulary.declare(render.portable_query(pattern, vocabulary))

    def between(self, pairs: Sequence[tuple[str, str]], limit: int = 20) -> list[str]:
        """Return the ids of up to `limit` items whose facts point to both items of some pair."""
        if not (pairs := [pair for pair in pairs if all(map(is_item_id, pair))]):
            return []
        vocabulary = self._vocabulary()
        rows = self._select_with_prefixes(render.pointing_to_both(pairs, vocabulary, limit=limit))
        return list(filter(None, (vocabulary.id_in("wd", row["item"]) for row in rows)))

    def named(self, claims: Sequence[GraphClaim], *, language: str = "en") -> list[Statement]:
        """Turn claims, which hold only ids, into statements with names in this language."""
        ids = dict.fromkeys(entity_id for claim in claims for entity_id in claim.ids())
        identifier_properties = {key for claim in claims for key, _ in claim.identifiers}
        return name_claims(claims, self._names(ids, identifier_properties, language), language)

    @property
    def cap(self) -> int:
        """The number of items at which counting stops. A larger count is given as "over" it."""
        return self._counter().limits.cap

    @property
    def dialect(self) -> Dialect:
        """Whether the graph has full statements, or only each item's best values."""
        return self._vocabulary().dialect

    @abstractmethod
    def claims(self, item_ids: Collection[str]) -> list[GraphClaim]:
        """Return the facts of many items with ids only, which saves the cost of fetching names."""

    @abstractmethod
    def select(self, query: str) -> Rows:
        """Run a SELECT query and return its rows as text. Unbound variables are left out."""

    @abstractmethod
    def check(self) -> None:
        """Quickly test each of the graph's services, bypassing caches. Raises OutsideError."""

    @abstractmethod
    def _counter(self) -> GraphCounter:
        """Return the object that answers this graph's asks and remembers the results."""

    @abstractmethod
    def _vocabulary(self) -> Vocabulary:
        """Return the URI prefixes, dialect and engine for which queries must be written."""

    @abstractmethod
    def _find(self, text: str, language: str, limit: int) -> dict[str, str]:
        """Search by name, likeliest item first. Each id maps to the name that matched."""

    @abstractmethod
    def _subject_of(self, article: Article) -> str | None:
        """Return the id of the item that a Wikipedia article is about, or None if it has none."""

    @abstractmethod
    def _entities(self, ids: Collection[str], language: str) -> dict[str, Entity]:
        """Return those of these items and properties that exist, under the id asked for."""

    def _names(
        self, ids: Collection[str], identifier_properties: Collection[str], language: str
    ) -> dict[str, Entity]:
        """Fetch the names of these ids, and the URL formatters of the identifier properties."""
        return self._entities([*ids, *identifier_properties], language)

    def _select_with_prefixes(self, query: str) -> Rows:
        return self.select(self._vocabulary().declare(query))

    def _resolve(self, item_id: str) -> str:
        """Return an item's id after any redirect. Raises NotFoundError if it is missing."""
        if not (item := self.items([item_id]).get(item_id)):
            raise NotFoundError(f"There is no item {item_id} in {self.name}. Search by name.")
        return item.id


def _property_number(claim: GraphClaim) -> int:
    return int(claim.property[1:])
