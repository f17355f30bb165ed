"""Collects the facts around an item that the table of properties allows as clues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.base import Graph
from authoring.outside.graph.entities import GraphClaim
from authoring.rules.text.properties import Rule, Rules
from schemas.pattern import Constant, Pattern, Term, Triple, Variable
from schemas.values import Date, DateRange, Precision

ANSWER, _BETWEEN, _END = (Variable(name=name) for name in ("answer", "between", "end"))
_MAX_NEIGHBOURS = 50  # what a Wikibase gives in one reply
_MAX_DIRECT_FACTS, _MAX_NESTED_FACTS, _MAX_PER_PROPERTY = 24, 16, 6
_MAX_INCOMING_ITEMS = 200
# "Played for a team in Italy" says little of somebody with ten teams.
_MAX_VALUES_TO_HIDE_AMONG = 3
_DECADES_FROM, _CENTURIES_UNTIL = 1500, 1900
_COUNTRY, _BIRTHPLACE, _BORN, _FOUNDED = "P17", "P19", "P569", "P571"
_CIRCA = "P1480"  # also "presumably" and "disputed"
_HOME_COUNTRY_PROPERTIES = ("P495", _COUNTRY)
_LAST_DATES = ("P570", "P576", "P577", "P585")

Claims = dict[str, dict[str, list[GraphClaim]]]
"""Claims grouped by the id of their subject, and then by the id of their property."""


@dataclass(frozen=True)
class Fact:
    """One possible clue: a claim that involves the item, or two that pass through a hidden node."""

    claims: tuple[GraphClaim, ...]
    rules: tuple[Rule, ...]
    """The row of the table of properties for each claim."""
    incoming: bool = False
    """Whether the item is the value of the first claim, and not its subject."""
    blur: DateRange | None = None

    @property
    def properties(self) -> tuple[str, ...]:
        return tuple(claim.property for claim in self.claims)

    @property
    def items(self) -> set[str]:
        ends = (end for claim in self.claims for end in (claim.subject, claim.value))
        return {end for end in ends if isinstance(end, str)}

    @property
    def names_a_neighbour(self) -> bool:
        """Whether the clue would name an item, other than a country, that is one link away."""
        return len(self.claims) == 1 and not self.blur and self.properties != (_COUNTRY,)

    @property
    def is_specific(self) -> bool:
        """Whether the clue gives the solver something to look up, unlike a date or a country."""
        return not self.blur and self.properties[-1] != _COUNTRY

    @property
    def can_contradict(self) -> bool:
        """Whether an item that has another value recorded is thereby known not to fit."""
        return not self.incoming and all(rule.single or rule.closed for rule in self.rules)

    def pattern(self, *, any_value: bool = False) -> Pattern:
        """Return the pattern of the items that fit this fact.

        With `any_value`, the pattern instead matches items that have any value at all in its place.
        """
        end: Term = _END if any_value else self.blur or Constant(item=str(self.claims[-1].value))
        first, *second = self.properties
        triples = []
        if second:
            subject, value = (_BETWEEN, ANSWER) if self.incoming else (ANSWER, _BETWEEN)
            triples.append(Triple(subject=subject, property=first, object=value))
        last = Triple(
            subject=_BETWEEN if second else ANSWER,
            property=self.properties[-1],
            object=end,
            reach="somewhere_in" if self.rules[-1].within and not any_value else "direct",
        )
        return Pattern(target=ANSWER, triples=(*triples, last))


def read_claims(graph: Graph, items: Sequence[str]) -> Claims:
    """Fetch the claims of as many of these items as fit into one request."""
    found: Claims = defaultdict(lambda: defaultdict(list))
    for claim in graph.claims(list(dict.fromkeys(items))[:_MAX_NEIGHBOURS]):
        # Naming a qualifier's item would cost requests, and no suggestion mentions one.
        plain = tuple(
            qualifier
            for qualifier in claim.qualifiers
            if qualifier[0] == _CIRCA or not isinstance(qualifier[1], str)
        )
        found[claim.subject][claim.property].append(replace(claim, qualifiers=plain))
    return found


def usable_claims(claims: Claims, item: str, table: Rules) -> Iterator[tuple[GraphClaim, Rule]]:
    """Yield each of an item's claims that can be a clue, with its row of the table of properties.

    Its property must be allowed and must not change with time. The value must not be marked as
    uncertain, conflict with another value, or be one of too many.
    """
    for property_id, group in claims[item].items():
        rule = table.get(property_id, Rule())
        if (
            not rule.allow
            or rule.changes
            or any(_CIRCA in dict(claim.qualifiers) for claim in group)
        ):
            continue
        if all(isinstance(claim.value, Date) for claim in group):
            if len({getattr(claim.value, "year", None) for claim in group}) == 1:
                yield group[0], rule
            continue
        distinct = {claim.value: claim for claim in group}
        if len(distinct) <= (1 if rule.single else rule.most or len(distinct)):
            for claim in list(distinct.values())[:_MAX_PER_PROPERTY]:
                if isinstance(claim.value, str) and claim.value != item:
                    yield claim, rule


def is_anachronism(claims: Claims, claim: GraphClaim) -> bool:
    """Return whether a claim's value came into being only after its subject's time.

    An example is an ancient Roman whose place of birth is given as modern Italy.
    """

    def years(item: object, properties: Sequence[str]) -> list[int]:
        values = (
            dated.value
            for property_id in properties
            for dated in claims[str(item)].get(property_id, ())
        )
        return [value.year for value in values if isinstance(value, Date)]

    subject_years = years(claim.subject, [_BORN] if claim.property == _BIRTHPLACE else _LAST_DATES)
    founded = years(claim.value, [_FOUNDED, _BORN])
    return bool(subject_years and founded) and min(founded) > max(subject_years)


def _is_abroad(claims: Claims, claim: GraphClaim) -> bool:
    """Return whether a claim's value is not known to be in its subject's own country.

    An example is the Hungarian distributor of a Hollywood film.
    """
    home = {
        other.value
        for property_id in _HOME_COUNTRY_PROPERTIES
        for other in claims[claim.subject].get(property_id, ())
    }
    return home.isdisjoint(other.value for other in claims[str(claim.value)].get(_COUNTRY, ()))


def facts_around(graph: Graph, item: str, claims: Claims, table: Rules) -> list[Fact]:
    """Return a varied selection of possible clues about an item, each of one or two links.

    `claims` must hold the item's own claims. Those of its neighbours are fetched and added to it.
    """
    own = list(usable_claims(claims, item, table))
    inward = [
        property_id
        for property_id, rule in table.items()
        if rule.allow and rule.incoming and not rule.changes
    ]
    pointing = graph.lists(
        [GraphAsk(_pointing_to(item, property_id), _MAX_INCOMING_ITEMS) for property_id in inward]
    )
    works = [sorted(members.ids)[:_MAX_PER_PROPERTY] for members in pointing]
    neighbours = [claim.value for claim, _ in own if isinstance(claim.value, str)]
    claims |= read_claims(graph, [*neighbours[: _MAX_NEIGHBOURS - 12], *chain(*works)])

    own = [
        (claim, rule)
        for claim, rule in own
        if not (is_anachronism(claims, claim) or (rule.at_home and _is_abroad(claims, claim)))
    ]
    direct = [
        Fact((claim,), (rule,), blur=blur) for claim, rule in own for blur in _blurs(claim, 3)
    ]
    hops = [
        (claim, rule, str(claim.value))
        for claim, rule in own
        if rule.hide and len(claims[item][claim.property]) <= _MAX_VALUES_TO_HIDE_AMONG
    ] + [
        (claim, table[property_id], work)
        for property_id, group in zip(inward, works, strict=True)
        for work in group
        for claim in claims[work].get(property_id, ())
        if claim.value == item
    ]
    nested = [
        Fact((claim, onward), (rule, onward_rule), incoming=claim.subject != item, blur=blur)
        for claim, rule, between in hops
        for onward, onward_rule in usable_claims(claims, between, table)
        if onward_rule.describes and onward.value != item and not is_anachronism(claims, onward)
        for blur in _blurs(onward, 1)
        if claim.subject == item or rule.closed or _is_distinctive(claims, onward, onward_rule)
    ]
    return _varied_selection(direct, _MAX_DIRECT_FACTS) + _varied_selection(
        nested, _MAX_NESTED_FACTS
    )


def _is_distinctive(claims: Claims, claim: GraphClaim, rule: Rule) -> bool:
    """Return whether a claim describes a hidden work closely enough to make a clue.

    A date, a place or one of many values does not: any actor has appeared in a film of the 1990s,
    in one set in London, or in one that has twenty awards.
    """
    alike = claims[claim.subject][claim.property]
    return (
        isinstance(claim.value, str) and not rule.within and len(alike) <= _MAX_VALUES_TO_HIDE_AMONG
    )


def _pointing_to(item: str, property_id: str) -> Pattern:
    triple = Triple(subject=ANSWER, property=property_id, object=Constant(item=item))
    return Pattern(target=ANSWER, triples=(triple,))


def _blurs(claim: GraphClaim, limit: int) -> Sequence[DateRange | None]:
    """Return up to `limit` ways to give a claim's value in a clue.

    A date gives ranges that are no finer than its precision. An item gives only None, meaning that
    it is named.
    """
    if not isinstance(date := claim.value, Date):
        return [None]
    # Where precision is lost, "the 20th century" reads as the year 1900 or 2000.
    if date.precision == "millennium" or (date.precision == "year" and date.year % 100 == 0):
        return []
    ways: list[Precision] = []
    if date.year >= _DECADES_FROM and date.precision != "century":
        ways += ["decade"] if date.precision == "decade" else ["decade", "year"]
    if date.year < _CENTURIES_UNTIL:
        ways.append("century")
    return [date.within(way) for way in ways[:limit]]


def _varied_selection(facts: Sequence[Fact], limit: int) -> list[Fact]:
    """Return up to `limit` distinct facts, taking one from each property in turn."""
    groups = defaultdict(list)
    for fact in {fact.pattern(): fact for fact in facts}.values():
        groups[fact.properties[0]].append(fact)
    return [fact for fact in chain(*zip_longest(*groups.values())) if fact][:limit]
