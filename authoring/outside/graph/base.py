"""The one interface to a graph."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, zip_longest

from authoring.errors import NotFoundError
from authoring.outside.graph.articles import Article, parse_article
from authoring.outside.graph.batch import Ask, Batcher, Found
from authoring.outside.graph.records import Claim, Entity, name_claims
from authoring.outside.graph.render import render, render_incoming
from authoring.outside.graph.vocabulary import Dialect, Rows, Vocabulary, is_item_id
from authoring.text.words import fold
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
        prefix = "wdt" if vocabulary.dialect == "truthy" else "ps"
        links = defaultdict(list)
        for row in self._ask(render_incoming(item_id, vocabulary, limit * 20)):
            subject = vocabulary.id_in("wd", row["subject"])
            property_id = vocabulary.id_in(prefix, row["link"])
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

    def ask_all(self, asks: Iterable[Ask]) -> dict[Ask, Found]:
        """Counts and lists, from memory or else in one request. A timeout blanks only its own."""
        return self._batcher().ask(asks, self._vocabulary())

    def sparql(self, pattern: Pattern) -> str:
        """A whole query for every `?answer` that fits, in plain SPARQL 1.1."""
        vocabulary = self._vocabulary()
        return vocabulary.declare(render(pattern, vocabulary))

    def members(self, asks: Sequence[Ask], *, classes: bool = False) -> list[Found]:
        """Long lists of what fits each pattern, in one request. A timeout raises TooSlowError."""
        return self._batcher().members(asks, self._vocabulary(), classes=classes)

    def between(self, pairs: Sequence[tuple[str, str]], limit: int = 20) -> list[str]:
        """Some items that have a statement pointing to each item of a pair."""
        vocabulary = self._vocabulary()
        values = " ".join(f"(wd:{a} wd:{b})" for a, b in pairs if is_item_id(a) and is_item_id(b))
        if not values:
            return []
        rows = self._ask(
            f"SELECT DISTINCT ?item WHERE {{ VALUES (?a ?b) {{ {values} }} ?item ?p ?a ; ?q ?b . "
            f'FILTER (STRSTARTS(STR(?p), "{vocabulary.iri("wdt")}")) }} LIMIT {limit:d}'
        )
        return list(filter(None, (vocabulary.id_in("wd", row["item"]) for row in rows)))

    def named(self, claims: Sequence[Claim], *, language: str = "en") -> list[Statement]:
        ids = dict.fromkeys(entity_id for claim in claims for entity_id in claim.ids())
        identifier_properties = {key for claim in claims for key, _ in claim.identifiers}
        return name_claims(claims, self._names(ids, identifier_properties, language), language)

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
    def _batcher(self) -> Batcher: ...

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
