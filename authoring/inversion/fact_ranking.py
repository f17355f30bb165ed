"""Ranks an item's facts by their use as clues, with the number of items that share each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from authoring.anchors.item_facts import facts_of
from authoring.errors import OutsideError
from authoring.outside.graph.asks import GraphAsk
from authoring.people.permissions import Actor
from authoring.rules.text.properties import Rule, Rules
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.links import node_for
from authoring.workspace import Workspace
from schemas.graph import Item, Statement
from schemas.pattern import Constant, Count, Pattern, Triple, Variable
from schemas.values import Date, Number, Range, Text

_MAX_COUNTED = 60
_MAX_RANGES_COUNTED = 4
"""A count of a range may read every value of its property, and takes a request of its own."""
_BROAD_FROM, _BEST_COUNT = 5, 100
_KINDS = {"P21", "P31", "P279"}
_NAMES = {"P734", "P735", "P1448", "P1449", "P1476", "P1477", "P1559", "P1705", "P1813"}
_CATALOGUING = {"P1343", "P1889", "P2354", "P2959", "P5008", "P6104", "P6216", "P7763"}
_WIKI_PAGES = ("Category:", "Template:", "Portal:", "Wikipedia:")
_PERSONAL = {"P91", "P102", "P140", "P172", "P509", "P1050", "P1196"}
_VAGUE = {"P27", "P30", "P103", "P106", "P364", "P407", "P495", "P1412", "P6886"}
_SHARING = Variable(name="answer")


class _Use(Enum):
    """How useful a fact is as a clue, the best first, with the remark that the author sees."""

    GOOD = 0, ""
    FAIR = 1, ""
    NARROW = 2, "few others fit"
    VAGUE = 3, "vague"
    CHANGING = 4, "may change"
    PERSONAL = 5, "personal"
    GIVEAWAY = 6, "gives it away"
    KIND = 7, "says little"
    HOUSEKEEPING = 8, "not a clue"

    def __init__(self, place: int, remark: str) -> None:
        self.place, self.remark = place, remark


@dataclass(frozen=True)
class RankedFact:
    """A fact about an item, with what it would be worth as a clue."""

    statement: Statement
    count: Count | None
    """How many items share the fact. None until that is known, or if it is not worth counting."""
    blur: Range | None
    """The range that is counted in place of a date or a number, such as its decade."""
    use: str
    """A short remark such as "gives it away", or "" if nothing speaks against the fact."""


def ranked_facts(
    workspace: Workspace, actor: Actor, question_id: str, item: str, *, incoming: bool = False
) -> Iterator[list[RankedFact]]:
    """Yield an item's facts, the best clues first: at once, and again as their counts arrive.

    The order changes only once, with the last list. If the graph fails while counting, the facts
    stay, and the missing counts say why.
    """
    table = workspace.property_table
    facts = facts_of(workspace, actor, question_id, item, incoming=incoming)
    facts.sort(key=lambda fact: _use_of(fact, None, table).place)
    asks = _asks(facts, table, incoming)
    counts: dict[Statement, Count] = {}

    def listed() -> list[RankedFact]:
        return [
            RankedFact(
                fact, counts.get(fact), _blur(fact), _use_of(fact, counts.get(fact), table).remark
            )
            for fact in facts
        ]

    yield listed()
    try:
        for answers in workspace.graph.answers(asks.values()):
            arrived = {fact: answers[ask].count for fact, ask in asks.items() if ask in answers}
            # A count of 0 misses the item itself, so the graph counted something else.
            if (arrived := {f: n for f, n in arrived.items() if n.number != 0}) != counts:
                counts = arrived
                yield listed()
    except OutsideError as error:
        counts = dict.fromkeys(asks, Count(number=None, problem=str(error))) | counts
    facts.sort(key=lambda fact: _place(fact, counts.get(fact), table))
    yield listed()


def _asks(facts: Sequence[Statement], table: Rules, incoming: bool) -> Mapping[Statement, GraphAsk]:
    """Return the ask that counts each fact, for as many of the first as are worth a query."""
    useful = [fact for fact in facts if _use_of(fact, None, table).place < _Use.GIVEAWAY.place]
    too_many = [fact for fact in useful if _blur(fact)][_MAX_RANGES_COUNTED:]
    asks = {}
    for fact in [fact for fact in useful if fact not in too_many][:_MAX_COUNTED]:
        value = Constant(item=fact.value.id) if isinstance(fact.value, Item) else _blur(fact)
        if incoming:
            subject = Constant(item=fact.subject.id)
            triple = Triple(subject=subject, property=fact.property.id, object=_SHARING)
        elif value:
            triple = Triple(subject=_SHARING, property=fact.property.id, object=value)
        else:
            continue
        asks[fact] = GraphAsk(Pattern(target=_SHARING, triples=(triple,)), effort="bound")
    return asks


def _blur(fact: Statement) -> Range | None:
    """Return a date's decade, or its century if no more is known, or a round range for a number."""
    if isinstance(date := fact.value, Date):
        is_coarse = date.precision in ("century", "millennium")
        return date.within(date.precision if is_coarse else "decade")
    if isinstance(fact.value, Number):
        return next(iter(blur_choices(node_for(fact.value))[-2:]), None)
    return None


def _use_of(fact: Statement, count: Count | None, table: Rules) -> _Use:
    """Judge a fact by its property and, once that is known, by how many items share it."""
    key, rule = fact.property.id, table.get(fact.property.id, Rule())
    exact = count.number if count and not count.capped else None
    if key in _NAMES or exact == 1:
        return _Use.GIVEAWAY
    is_wiki_page = any(end.label.startswith(_WIKI_PAGES) for end in (fact.subject, fact.value))
    if key in _CATALOGUING or is_wiki_page or isinstance(fact.value, Text):
        return _Use.HOUSEKEEPING
    if rule.changes:
        return _Use.CHANGING
    for keys, use in ((_KINDS, _Use.KIND), (_PERSONAL, _Use.PERSONAL), (_VAGUE, _Use.VAGUE)):
        if key in keys and not rule.allow:
            return use
    if exact and exact < _BROAD_FROM:
        return _Use.NARROW
    return _Use.GOOD if rule.allow else _Use.FAIR


def _place(fact: Statement, count: Count | None, table: Rules) -> tuple[int, float]:
    """Return a sort key: the fact's use, and then how far it is from being broad but telling."""
    distance = abs(math.log(count.number / _BEST_COUNT)) if count and count.number else math.inf
    return _use_of(fact, count, table).place, distance
