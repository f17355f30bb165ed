"""Splits a pattern into independent branches, and finds the triples where a query can start."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from schemas.pattern import Constant, Pattern, Triple, Variable
from schemas.values import DateRange

# Each value of these is shared by a large part of any graph: kind, gender, country, language.
_WIDELY_SHARED = {"P31", "P21", "P17", "P27", "P495", "P1412", "P364", "P407"}


class Breadth(IntEnum):
    """How many statements a triple is likely to match, before anything has been measured."""

    ONE_ITEM = 0  # its subject is named
    SPECIFIC = 1  # educated at Princeton
    WITHIN = 2  # born somewhere in Peru
    DATES = 3  # died in the 2010s
    OTHER_VALUES = 4  # between 100 and 200 metres high
    WIDELY_SHARED = 5  # a citizen of Peru
    ANY_VALUE = 6  # educated somewhere


def breadth(triple: Triple) -> Breadth:
    """Estimate how many statements a triple matches, judging only by its shape and property."""
    if isinstance(triple.subject, Constant) or (triple.property, triple.reach) == (None, "direct"):
        return Breadth.ONE_ITEM
    if isinstance(triple.object, Variable):
        return Breadth.ANY_VALUE
    if isinstance(triple.object, DateRange):
        return Breadth.DATES
    if not isinstance(triple.object, Constant):
        return Breadth.OTHER_VALUES
    if triple.reach != "direct":
        return Breadth.WITHIN
    return Breadth.WIDELY_SHARED if triple.property in _WIDELY_SHARED else Breadth.SPECIFIC


@dataclass(frozen=True)
class Start:
    """A triple from which a query begins, with the branch that leads from it to the answer."""

    branch: Pattern
    triple: Triple

    @property
    def breadth(self) -> Breadth:
        return breadth(self.triple)

    @property
    def is_constant(self) -> bool:
        """Whether the triple names an item, so that an index finds its statements with no scan."""
        return isinstance(self.triple.subject, Constant) or isinstance(self.triple.object, Constant)


def variables_of(triple: Triple, *, qualifiers: bool = True) -> set[Variable]:
    """Return the variables in a triple, including those in its qualifiers unless told not to."""
    terms = [triple.subject, triple.object]
    if qualifiers:
        terms += [term for _, term in triple.qualifiers]
    return {term for term in terms if isinstance(term, Variable)}


@lru_cache(maxsize=1_000)
def branches_of(pattern: Pattern) -> tuple[Pattern, ...]:
    """Split a pattern into branches: sub-patterns that share no variable except the target.

    An item fits the pattern exactly when it fits every branch. There are none if no triple
    mentions the target.
    """
    groups: list[list[Triple]] = []

    def hidden_variables(triples: list[Triple]) -> set[Variable]:
        return {variable for triple in triples for variable in variables_of(triple)} - {
            pattern.target
        }

    def merge(variables: set[Variable], triples: list[Triple]) -> None:
        """Join `triples` with every group of triples so far that uses one of `variables`."""
        touched = [group for group in groups if hidden_variables(group) & variables]
        groups[:] = [group for group in groups if group not in touched]
        if merged := [*(triple for group in touched for triple in group), *triples]:
            groups.append(merged)

    for triple in dict.fromkeys(pattern.triples):
        merge(hidden_variables([triple]), [triple])
    for pair in pattern.distinct:
        merge(set(pair), [])

    def mentions_target(group: list[Triple]) -> bool:
        return any(pattern.target in variables_of(triple, qualifiers=False) for triple in group)

    attached = [group for group in groups if mentions_target(group)]
    if attached:  # A part that does not mention the target must still hold, so it joins another.
        attached[0] += [
            triple for group in groups if not mentions_target(group) for triple in group
        ]
    return tuple(
        Pattern(
            target=pattern.target,
            triples=tuple(group),
            distinct=tuple(
                pair
                for pair in pattern.distinct
                if set(pair) <= hidden_variables(group) | {pattern.target}
            ),
        )
        for group in attached
    )


def points_inward(branch: Pattern) -> bool:
    """Return whether the answer is the value of a hidden node's statement.

    An example is a country that is described through one of its citizens.
    """
    return any(
        triple.object == branch.target and isinstance(triple.subject, Variable)
        for triple in branch.triples
    )


def starts_of(branches: tuple[Pattern, ...]) -> list[Start]:
    """Return every triple where a query on these branches can start, likely narrowest first."""
    starts = [
        Start(branch, triple)
        for branch in branches
        for triple in branch.triples
        if variables_of(triple, qualifiers=False)
    ]
    return sorted(starts, key=lambda start: start.breadth)
