"""The one interface to a graph."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from authoring.errors import NotFoundError, TooSlowError
from authoring.outside.graph import render
from authoring.outside.graph.articles import Article, parse_article
from authoring.outside.graph.asks import Answers, Ask, Cause, Found
from authoring.outside.graph.counting import Counter
from authoring.outside.graph.records import Claim, Entity, name_claims
from authoring.outside.graph.vocabulary import Dialect, Rows, Vocabulary, is_item_id
from authoring.rules.text.words import fold
from schemas.graph import Item, Statement
from schemas.pattern import Pattern

_LONGEST_NAME = 250  # Wikibase's own limit
_SHORTLIST = 20  # A graph ranks by rules of its own, so the best may lie beyond a small limit.


class Graph(ABC):
    """Items, facts and counts. Threads may share one.

    Any method raises OutsideError if the graph could not be asked: an empty result always means
    that it answered with nothing.
    """

    name: str
    """What people call it, in the middle of a sentence."""

    def search(self, text: str, *, language: str = "en", limit: int = 10) -> list[Item]:
        """Items by label or alias: those with exactly this name first, then the better known."""
        text = " ".join(text.encode(errors="ignore").decode().split())
        if not text or len(text) > _LONGEST_NAME or limit < 1:
            return []
        matched = self._find(text, language, max(limit, _SHORTLIST))
        items = self.items(list(matched), language=language)
        found = {item.id: item.but(found_as=matched[asked]) for asked, item in items.items()}
        key = fold(text)

        def rank(item: Item) -> tuple[bool, int, bool]:
            return key not in map(fold, item.known_as), -item.sitelinks, key != fold(item.label)

        return sorted(found.values(), key=rank)[:limit]

    def items(self, ids: Sequence[str], *, language: str = "en") -> dict[str, Item]:
        """The items that exist, under the id asked for even if it redirects to another."""
        wanted = [item_id for item_id in dict.fromkeys(ids) if is_item_id(item_id)]
        found = self._entities(wanted, language)
        return {item_id: found[item_id].item(language) for item_id in wanted if item_id in found}

    def by_article(self, url: str, *, language: str = "en") -> Item | None:
        """The item that the Wikipedia article at this address is about."""
        article = parse_article(url)
        item_id = self._subject_of(article) if article else None
        return self.items([item_id], language=language).get(item_id) if item_id else None

    def statements(self, item_id: str, *, language: str = "en") -> list[Statement]:
        """An item's facts, by property. Identifiers, addresses, media and places are left out."""
        claims = self.claims([item_id]) if is_item_id(item_id) else []
        # Only an id with no claims costs a request to learn whether it is merged or missing.
        claims = claims or self.claims([self._resolve(item_id)])
        return self.named(sorted(claims, key=_by_property), language=language)

    def incoming(self, item_id: str, *, language: str = "en", limit: int = 50) -> list[Statement]:
        """Some facts whose value is this item, spread over their properties."""
        item_id, vocabulary = self._resolve(item_id), self._vocabulary()
        links = defaultdict(list)
        for row in self._ask(render.pointing_to(item_id, vocabulary, limit=limit * 20)):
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
        return self.named(sorted(claims, key=_by_property)[:limit], language=language)

    def answers(self, *groups: Iterable[Ask]) -> Iterator[Answers]:
        """Yield the answers so far, whenever more arrive. Earlier groups are answered first.

        A timeout makes only the counts that needed that query unknown. After any other failure,
        asking again costs only what was still missing.
        """
        return self._counter().answers(groups, self._vocabulary())

    def ask_all(self, asks: Iterable[Ask]) -> Answers:
        return deque(self.answers(asks), maxlen=1).pop()

    def lists(self, asks: Sequence[Ask]) -> list[Found]:
        """The answers in the asks' order, for work that cannot do without any of them.

        Raises TooSlowError if one timed out. One that was too broad to list is merely unknown.
        """
        answers = self.ask_all(asks)
        for found in answers.values():
            if not found.is_known and found.cause is not Cause.TOO_BROAD:
                raise TooSlowError(found.count.problem)
        return [answers[ask] for ask in asks]

    def forget_timeouts(self) -> None:
        """Let the queries that timed out be tried again."""
        self._counter().memory.forget_timeouts()

    def sparql(self, pattern: Pattern) -> str:
        """A whole query for every `?answer` that fits, in plain SPARQL 1.1."""
        vocabulary = self._vocabulary()
        return vocabulary.declare(render.portable_query(pattern, vocabulary))

    def between(self, pairs: Sequence[tuple[str, str]], limit: int = 20) -> list[str]:
        """Some items that have a statement pointing to each item of a pair."""
        if not (pairs := [pair for pair in pairs if all(map(is_item_id, pair))]):
            return []
        vocabulary = self._vocabulary()
        rows = self._ask(render.pointing_to_both(pairs, vocabulary, limit=limit))
        return list(filter(None, (vocabulary.id_in("wd", row["item"]) for row in rows)))

    def named(self, claims: Sequence[Claim], *, language: str = "en") -> list[Statement]:
        ids = dict.fromkeys(entity_id for claim in claims for entity_id in claim.ids())
        identifier_properties = {key for claim in claims for key, _ in claim.identifiers}
        return name_claims(claims, self._names(ids, identifier_properties, language), language)

    @property
    def cap(self) -> int:
        """The number past which a count says only "over"."""
        return self._counter().limits.cap

    @property
    def dialect(self) -> Dialect:
        """Whether the graph has full statements, or only each item's best values."""
        return self._vocabulary().dialect

    @abstractmethod
    def claims(self, item_ids: Collection[str]) -> list[Claim]:
        """The facts of many items, without the cost of naming them."""

    @abstractmethod
    def select(self, query: str) -> Rows:
        """The rows of a SELECT query, as text. Unbound variables are absent."""

    @abstractmethod
    def check(self) -> None:
        """Try every part of the graph quickly, past any cache. Raises OutsideError."""

    @abstractmethod
    def _counter(self) -> Counter: ...

    @abstractmethod
    def _vocabulary(self) -> Vocabulary: ...

    @abstractmethod
    def _find(self, text: str, language: str, limit: int) -> dict[str, str]:
        """Find items with a name like this, likeliest first: each id, and the name that matched."""

    @abstractmethod
    def _subject_of(self, article: Article) -> str | None: ...

    @abstractmethod
    def _entities(self, ids: Collection[str], language: str) -> dict[str, Entity]:
        """Those of these items and properties that exist, under the id asked for."""

    def _names(
        self, ids: Collection[str], identifier_properties: Collection[str], language: str
    ) -> dict[str, Entity]:
        """Read what statements need: the names of these ids, and the properties' formatters."""
        return self._entities([*ids, *identifier_properties], language)

    def _ask(self, query: str) -> Rows:
        return self.select(self._vocabulary().declare(query))

    def _resolve(self, item_id: str) -> str:
        if not (item := self.items([item_id]).get(item_id)):
            raise NotFoundError(f"There is no item {item_id} in {self.name}. Search by name.")
        return item.id


def _by_property(claim: Claim) -> int:
    return int(claim.property[1:])
