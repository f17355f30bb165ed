"""The facts around an item that the table of properties allows as clues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from authoring.outside.graph.asks import Ask
from authoring.outside.graph.base import Graph
from authoring.outside.graph.records import Claim
from authoring.rules.text.properties import Rule, Rules
from schemas.pattern import Constant, Pattern, Term, Triple, Variable
from schemas.values import Date, DateRange, Precision

ANSWER, _BETWEEN, _END = (Variable(name=name) for name in ("answer", "between", "end"))
_MOST_NEIGHBOURS = 50  # what a Wikibase gives in one reply
_MOST_DIRECT, _MOST_NESTED, _MOST_OF_A_PROPERTY = 24, 16, 6
_MOST_POINTING = 200
_MOST_TO_HIDE_AMONG = 3  # "played for a team in Italy" says little of somebody with ten teams
_DECADES_FROM, _CENTURIES_UNTIL = 1500, 1900
_COUNTRY, _BIRTHPLACE, _BORN, _FOUNDED = "P17", "P19", "P569", "P571"
_CIRCA = "P1480"  # also "presumably" and "disputed"
_HOMES = ("P495", _COUNTRY)
_LAST_DATES = ("P570", "P576", "P577", "P585")

Claims = dict[str, dict[str, list[Claim]]]
"""By item, then by property."""


@dataclass(frozen=True)
class Fact:
    """One possible clue: a claim about the item, perhaps with another about its hidden far end."""

    claims: tuple[Claim, ...]
    rules: tuple[Rule, ...]
    incoming: bool = False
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
        return len(self.claims) == 1 and not self.blur and self.properties != (_COUNTRY,)

    @property
    def is_specific(self) -> bool:
        """It gives the solver something to look up, which a date or a country does not."""
        return not self.blur and self.properties[-1] != _COUNTRY

    @property
    def can_contradict(self) -> bool:
        """Whether an item with another value is known not to fit."""
        return not self.incoming and all(rule.single or rule.closed for rule in self.rules)

    def pattern(self, *, any_value: bool = False) -> Pattern:
        """What fits it; or, with `any_value`, what has anything recorded in its place."""
        end: Term = _END if any_value else self.blur or Constant(item=str(self.claims[-1].value))
        first, *second = self.properties
        triples = []
        if second:
            one, other = (_BETWEEN, ANSWER) if self.incoming else (ANSWER, _BETWEEN)
            triples.append(Triple(subject=one, property=first, object=other))
        last = Triple(
            subject=_BETWEEN if second else ANSWER,
            property=self.properties[-1],
            object=end,
            reach="somewhere_in" if self.rules[-1].within and not any_value else "direct",
        )
        return Pattern(target=ANSWER, triples=(*triples, last))


def read_claims(graph: Graph, items: Sequence[str]) -> Claims:
    found: Claims = defaultdict(lambda: defaultdict(list))
    for claim in graph.claims(list(dict.fromkeys(items))[:_MOST_NEIGHBOURS]):
        # Naming a qualifier's item would cost requests, and no suggestion tells one.
        plain = tuple(q for q in claim.qualifiers if q[0] == _CIRCA or not isinstance(q[1], str))
        found[claim.subject][claim.property].append(replace(claim, qualifiers=plain))
    return found


def usable(claims: Claims, item: str, table: Rules) -> Iterator[tuple[Claim, Rule]]:
    """Claims that are allowed, stable and sure, and neither in conflict nor one of many."""
    for property_id, group in claims[item].items():
        rule = table.get(property_id, Rule())
        if not rule.allow or rule.changes or any(_CIRCA in dict(c.qualifiers) for c in group):
            continue
        if all(isinstance(claim.value, Date) for claim in group):
            if len({getattr(claim.value, "year", None) for claim in group}) == 1:
                yield group[0], rule
            continue
        distinct = {claim.value: claim for claim in group}
        if len(distinct) <= (1 if rule.single else rule.most or len(distinct)):
            for claim in list(distinct.values())[:_MOST_OF_A_PROPERTY]:
                if isinstance(claim.value, str) and claim.value != item:
                    yield claim, rule


def is_anachronism(claims: Claims, claim: Claim) -> bool:
    """Its value came into being after its subject's time: a Roman born in modern Italy."""

    def years(item: object, properties: Sequence[str]) -> list[int]:
        values = (c.value for p in properties for c in claims[str(item)].get(p, ()))
        return [value.year for value in values if isinstance(value, Date)]

    then = years(claim.subject, [_BORN] if claim.property == _BIRTHPLACE else _LAST_DATES)
    founded = years(claim.value, [_FOUNDED, _BORN])
    return bool(then and founded) and min(founded) > max(then)


def _is_abroad(claims: Claims, claim: Claim) -> bool:
    """Not known to be in its subject's own country, like a Hollywood film's Hungarian agent."""
    home = {other.value for p in _HOMES for other in claims[claim.subject].get(p, ())}
    return home.isdisjoint(other.value for other in claims[str(claim.value)].get(_COUNTRY, ()))


def facts_around(graph: Graph, item: str, claims: Claims, table: Rules) -> list[Fact]:
    """Given the item's own claims. Those of its neighbours are added to them."""
    own = list(usable(claims, item, table))
    inward = [p for p, rule in table.items() if rule.allow and rule.incoming and not rule.changes]
    pointing = graph.lists([Ask(_pointing_to(item, p), _MOST_POINTING) for p in inward])
    works = [sorted(members.ids)[:_MOST_OF_A_PROPERTY] for members in pointing]
    neighbours = [claim.value for claim, _ in own if isinstance(claim.value, str)]
    claims |= read_claims(graph, [*neighbours[: _MOST_NEIGHBOURS - 12], *chain(*works)])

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
        if rule.hide and len(claims[item][claim.property]) <= _MOST_TO_HIDE_AMONG
    ] + [
        (claim, table[property_id], work)
        for property_id, group in zip(inward, works, strict=True)
        for work in group
        for claim in claims[work].get(property_id, ())
        if claim.value == item
    ]
    nested = [
        Fact((claim, onward), (rule, its_rule), incoming=claim.subject != item, blur=blur)
        for claim, rule, between in hops
        for onward, its_rule in usable(claims, between, table)
        if its_rule.describes and onward.value != item and not is_anachronism(claims, onward)
        for blur in _blurs(onward, 1)
        if claim.subject == item or rule.closed or _is_telling(claims, onward, its_rule)
    ]
    return _spread(direct, _MOST_DIRECT) + _spread(nested, _MOST_NESTED)


def _is_telling(claims: Claims, claim: Claim, rule: Rule) -> bool:
    """Any actor appeared in a film of the 1990s, one set in London, or one with twenty awards."""
    alike = claims[claim.subject][claim.property]
    return isinstance(claim.value, str) and not rule.within and len(alike) <= _MOST_TO_HIDE_AMONG


def _pointing_to(item: str, property_id: str) -> Pattern:
    triple = Triple(subject=ANSWER, property=property_id, object=Constant(item=item))
    return Pattern(target=ANSWER, triples=(triple,))


def _blurs(claim: Claim, most: int) -> Sequence[DateRange | None]:
    """The ways to give its value: an item by name, a date no finer than it is known."""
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
    return [date.within(way) for way in ways[:most]]


def _spread(facts: Sequence[Fact], most: int) -> list[Fact]:
    """No two that say the same, and every property's first before any property's second."""
    groups = defaultdict(list)
    for fact in {fact.pattern(): fact for fact in facts}.values():
        groups[fact.properties[0]].append(fact)
    return [fact for fact in chain(*zip_longest(*groups.values())) if fact][:most]
