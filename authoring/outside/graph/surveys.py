"""Bounded queries for browsing a graph: samples, profiles of items, and common values.

Each query starts from listed items or reads a limited number of rows, so its cost does not grow
with the graph.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from authoring.outside.background import stop_if_dropped
from authoring.outside.graph import render
from authoring.outside.graph.branches import branches_of, starts_of
from authoring.outside.graph.counting import IncompleteReplyError
from authoring.outside.graph.entities import NOT_EVIDENCE
from authoring.outside.graph.lookups import JoinLookup, SizeLookup
from authoring.outside.graph.steps import QueryStep
from authoring.outside.graph.vocabulary import ABOUT, Rows, Vocabulary, is_item_id
from schemas.pattern import Pattern

_ITEMS_PER_REQUEST = 500
_REFERENCE = "http://www.w3.org/ns/prov#wasDerivedFrom"
_WIKIMEDIA_PAGE = "[./]wiki(pedia|data|media)[.]org/w"
_SISTER_SITE = "[./]wiki(media|data|source|quote|voyage|news|books|versity)[.]org/"
_SAYS_LITTLE = ("P31", "P21", "P734", "P735", "P1412", "P103", "P910", "P1343", "P5008", "P6104")
"""Properties that make no clue: kind, sex, names, languages and Wikimedia's own housekeeping."""


@dataclass(frozen=True)
class ItemProfile:
    """How much the graph says about an item, and how well known that makes it."""

    sitelinks: int = 0
    """How many encyclopedias have an article on it: Wikipedias, or a team's own."""
    facts: int = 0
    """How many of its statements could make a clue: those that give an item, a date or a number."""
    has_references: bool = False
    """Whether a statement cites something beyond Wikipedia. A truthy graph has no references."""
    is_person: bool = False


class Survey:
    """Sends these queries to one graph."""

    def __init__(
        self, select: Callable[[str], Rows], vocabulary: Vocabulary, max_rows: int, max_items: int
    ) -> None:
        """A query reads at most `max_rows` of an index, and a sample has at most `max_items`."""
        self._select, self._vocabulary = select, vocabulary
        self._max_rows, self._max_items = max_rows, max_items

    def sample(self, pattern: Pattern) -> tuple[list[str], bool]:
        """Return the ids of items that fit a pattern, and whether those are all of them.

        The pattern must name an item, and the join starts from the narrowest one. Unlike a count,
        it reads only each item's best values, which is a fraction of the work of full statements.
        """
        truthy = replace(self._vocabulary, dialect="truthy")
        starts = starts_of(branches_of(pattern))
        sizes = [SizeLookup(start, self._max_rows) for start in starts if start.is_constant]
        replies = self._ask([size.queries(truthy) for size in sizes], max_rows=0)
        size, start = min(
            (
                (size.read(rows, truthy), size.start)
                for size, rows in zip(sizes, replies, strict=True)
            ),
            key=lambda pair: (not pair[0].is_exact, pair[0].count.number or 0),
        )
        join = JoinLookup(
            pattern, start, self._max_items, self._max_rows, not size.is_exact, lists=True
        )
        [rows] = self._ask([join.queries(truthy)], self._max_items)
        found = join.read(rows, truthy)
        return sorted(found.ids)[: self._max_items], size.is_exact and found.is_exact

    def profiles(self, item_ids: Collection[str]) -> dict[str, ItemProfile]:
        """Return the profile of each of these items."""
        ids = sorted(filter(is_item_id, item_ids))
        measures = self._measures()
        found: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(measures, 0))
        for start in range(0, len(ids), _ITEMS_PER_REQUEST):
            batch = ids[start : start + _ITEMS_PER_REQUEST]
            queries = [self._count_for_each(batch, steps) for steps in measures.values()]
            answers = self._numbers(queries, len(batch) * len(queries))
            for measure, numbers in zip(measures, answers, strict=True):
                for item_id, number in numbers.items():
                    found[item_id][measure] = number
        return {
            item_id: ItemProfile(
                sitelinks=found[item_id]["sitelinks"],
                facts=found[item_id]["facts"],
                has_references=bool(found[item_id].get("references")),
                is_person=bool(found[item_id]["person"]),
            )
            for item_id in ids
        }

    def has_property(self, property_id: str) -> bool:
        """Return whether any statement in the graph has this property."""
        query = f"SELECT ?item WHERE {{ ?item wdt:{property_id} ?value }} LIMIT 1"
        return bool(self._select(self._vocabulary.declare(query)))

    def values_in_use(self, property_ids: Sequence[str], item_ids: Sequence[str]) -> list[str]:
        """Return those of these items that are the value of one of these properties, in order."""
        pairs = [(item, link) for item in item_ids if is_item_id(item) for link in property_ids]
        queries = [
            f"SELECT (wd:{item} AS ?answer) (1 AS ?n) WHERE {{ ?item wdt:{link} wd:{item} }} "
            "LIMIT 1"
            for item, link in pairs
        ]
        return list(
            dict.fromkeys(item for used in self._numbers(queries, len(pairs)) for item in used)
        )

    def common_values(self, property_id: str, likely: Sequence[str], limit: int) -> list[str]:
        """Return up to `limit` items that are often this property's value, the commonest first.

        An engine reads a property's statements in the order of their values, so a part of them
        says little about the whole. Where there are too many to read, the result is therefore
        those of the `likely` items that the graph uses, and only failing that the part's values.
        """
        rows = f"SELECT ?answer WHERE {{ ?item wdt:{property_id} ?answer }} LIMIT {self._max_rows}"
        commonest = (
            f"SELECT ?answer (COUNT(*) AS ?n) WHERE {{ {{ {rows} }} }} "
            f"GROUP BY ?answer ORDER BY DESC(?n) LIMIT {limit:d}"
        )
        size = f"SELECT (wd:Q1 AS ?answer) (COUNT(*) AS ?n) WHERE {{ {{ {rows} }} }}"
        counts, sizes = self._numbers([commonest, size], limit + 1)
        counted = sorted(counts, key=lambda item: (-counts[item], item))
        if sum(sizes.values()) < self._max_rows:
            return counted
        return self.values_in_use([property_id], likely)[:limit] or counted

    def _measures(self) -> dict[str, list[str]]:
        """Return the steps, by the name of what they measure, that give one row for each count."""
        iri = self._vocabulary.iri
        is_clue = (
            f'STRSTARTS(STR(?link), "{iri("wdt")}P") '
            f"&& ?link NOT IN ({', '.join(f'wdt:{link}' for link in _SAYS_LITTLE)}) "
            f"&& IF(isLiteral(?value), isNumeric(?value) || DATATYPE(?value) = xsd:dateTime, "
            f'STRSTARTS(STR(?value), "{iri("wd")}Q"))'
        )
        measures = {
            "sitelinks": [
                f'?page <{ABOUT}> ?answer . FILTER (!REGEX(STR(?page), "{_SISTER_SITE}"))'
            ],
            "facts": [f"?answer ?link ?value . FILTER ({is_clue})"],
            "person": ["?answer wdt:P31 wd:Q5 ."],
        }
        if self._vocabulary.dialect == "statements":
            imported = ", ".join(f"pr:{link}" for link in sorted(NOT_EVIDENCE))
            measures["references"] = [
                f'?answer ?link ?statement . FILTER (STRSTARTS(STR(?link), "{iri("p")}P"))',
                f"?statement <{_REFERENCE}> ?reference .",
                "?reference ?cites ?source . FILTER (?cites IN (pr:P854, pr:P248) "
                f'&& !REGEX(STR(?source), "{_WIKIMEDIA_PAGE}"))',
                f"FILTER NOT EXISTS {{ ?reference ?how ?origin . FILTER (?how IN ({imported})) }}",
            ]
        return measures

    def _count_for_each(self, item_ids: Sequence[str], steps: Sequence[str]) -> str:
        """Return a query for how many rows these steps give for each of these items."""
        given = f"VALUES ?answer {{ {' '.join(f'wd:{item}' for item in item_ids)} }}"
        body = render.in_order([QueryStep(text) for text in (given, *steps)], self._vocabulary)
        return f"SELECT ?answer (COUNT(*) AS ?n) WHERE {{ {body} }} GROUP BY ?answer"

    def _numbers(self, queries: Sequence[str], max_rows: int) -> list[dict[str, int]]:
        """Send queries for `?answer` and `?n` as one, and return each one's numbers by item."""
        return [
            {
                item_id: int(row["n"])
                for row in rows
                if (item_id := self._vocabulary.id_in("wd", row.get("answer", "")))
                and row.get("n", "").isdecimal()
            }
            for rows in self._ask([[query] for query in queries], max_rows)
        ]

    def _ask(self, groups: Sequence[Sequence[str]], max_rows: int) -> list[Rows]:
        """Send groups of queries as one request, and return each group's rows.

        Each query may give one row, and all of them together `max_rows` more.
        """
        if not groups:
            return []
        stop_if_dropped()
        parts = [(number, query) for number, group in enumerate(groups) for query in group]
        batch = render.batch(parts, self._vocabulary, max_rows=max_rows + len(parts))
        rows: dict[str, Rows] = defaultdict(list)
        for row in self._select(self._vocabulary.declare(batch)):
            rows[row.get("part", "")].append(row)
        if render.LAST_PART not in rows:
            raise IncompleteReplyError("The graph's reply was incomplete. Try again.")
        return [rows[str(number)] for number in range(len(groups))]
