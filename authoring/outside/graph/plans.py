"""Plans the lookups that answer one ask, at a cost that does not grow with the graph.

A plan is a generator. It yields the lookups that it needs next, is sent what they found, and
returns its answer. So `counting.py` can run many plans side by side, and share their requests.

1. Measure each start that names an item.
2. If any branch is narrow, list it, and test the other branches on its items. The items that an
   earlier ask found for some of the branches together serve as well.
3. Otherwise have the engine join the branches from the narrowest start. If that has too many rows
   to read, read some of them, which can prove a lower bound and nothing more.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from authoring.outside.graph.asks import Cause, Found, GraphAsk, counted, unknown
from authoring.outside.graph.branches import Breadth, Start, branches_of, points_inward, starts_of
from authoring.outside.graph.lookups import FitTest, JoinLookup, Lookup, SizeLookup
from authoring.outside.graph.vocabulary import is_item_id
from schemas.pattern import Count, Pattern

T = TypeVar("T")
Plan = Generator[Sequence[Lookup], list[Found], T]
Lists = dict[frozenset[Pattern], frozenset[str]]
"""Maps a set of branches to the ids of all the items that fit every branch in the set."""

NARROW = 1_000
"""A branch that has at most this many items is called narrow, and its items are listed in full."""
FEW_ROWS = 1_200
"""How many rows of a start are read at the first try: a few more than a remote graph's cap."""
MAX_ROWS = {"lists": 10_000, "several": 10_000, "bound": 10_000, "exact": 50_000}
"""How many rows of a start are read at the second and last try, for each level of effort."""
_LEAST_BOUND = 20  # "Over 3" would tell an author nothing.

TOO_BROAD = unknown(Cause.TOO_BROAD, "Counting it would mean reading too much of the graph.")
_NO_PATH = unknown(
    Cause.NO_PATH, "No clue that this graph can count leads to the answer. Add a fact."
)


@dataclass(frozen=True)
class Limits:
    """The limits on counting that differ from one graph to another."""

    cap: int
    """Counting stops past this many items."""
    is_shared: bool
    """Whether the graph is a remote service that others use. Our own is always counted exactly."""


def plan(
    ask: GraphAsk, limits: Limits, remembered: Callable[[frozenset[Pattern]], Lists]
) -> Plan[Found]:
    """Return the plan that answers an ask, by the steps in this module's docstring.

    Given a set of branches, `remembered` returns the cached lists for any of its subsets.
    """
    if not (branches := branches_of(ask.pattern)):
        return _NO_PATH
    if ask.among is not None:
        if items := frozenset(filter(is_item_id, ask.among)):
            # A list answers the test, which would otherwise read all that points to each item.
            yield from _list_narrow_branches(starts_of(tuple(filter(points_inward, branches))))
        return (yield from _test(branches, items, limit=len(items)))
    starts, limit = starts_of(branches), ask.listed or limits.cap
    lists = yield from _list_narrow_branches(starts)
    if lists := lists | remembered(frozenset(branches)):
        items, listed = frozenset.intersection(*lists.values()), frozenset().union(*lists)
        return (
            yield from _test([branch for branch in branches if branch not in listed], items, limit)
        )
    if ask.effort == "lists" and limits.is_shared:
        return TOO_BROAD
    return (yield from _join(ask, starts, limit, limits))


def _test(branches: Sequence[Pattern], items: frozenset[str], limit: int) -> Plan[Found]:
    """Find which of these items fit every branch."""
    for found in (yield [FitTest(branch, items) for branch in branches]):
        if not found.is_known:
            return found
        items &= found.ids
    return counted(len(items), limit, items)


def _list_narrow_branches(starts: Sequence[Start]) -> Plan[Lists]:
    """Measure the starts that name an item, and list the items of each narrow branch."""
    sizes = yield from _measure([start for start in starts if start.is_constant], FEW_ROWS)
    joins: dict[Pattern, JoinLookup] = {}
    for start, rows in _exact_sizes(sizes):
        if rows <= NARROW:
            joins.setdefault(
                start.branch, JoinLookup(start.branch, start, NARROW, rows, lists=True)
            )
    lists = yield list(joins.values())
    return {
        frozenset([branch]): found.ids
        for branch, found in zip(joins, lists, strict=True)
        if found.is_exact
    }


def _join(ask: GraphAsk, starts: Sequence[Start], limit: int, limits: Limits) -> Plan[Found]:
    """Have the engine join the branches, reading first a few rows of a start and then many.

    If the second try fails, a lower bound that the first one proved is still returned.
    """
    found = proven = TOO_BROAD
    for row_limit in (FEW_ROWS, MAX_ROWS[ask.effort]):
        sizes = yield from _measure_promising_starts(starts, row_limit)
        if not (
            measured := [start for start in starts if start in sizes and sizes[start].is_known]
        ):
            found = next(iter(sizes.values()))
            break
        if fully_measured := _exact_sizes(sizes):
            start, rows = fully_measured[0]
            join = JoinLookup(ask.pattern, start, limit, rows, lists=bool(ask.listed))
        elif row_limit != FEW_ROWS or _small_sample_may_suffice(ask, limits):
            join = JoinLookup(
                ask.pattern, measured[0], limit, row_limit, limits.is_shared, bool(ask.listed)
            )
        else:
            continue
        [found] = yield [join]
        if not (join.is_sample and found.is_exact):
            break  # The join failed, read all of the start's rows, or passed the limit.
        shows_several = (found.count.number or 0) > 1
        found = proven = _lower_bound(found)
        if (proven.is_known and ask.effort != "exact") or (
            ask.effort == "several" and shows_several
        ):
            break
        # A start that could not be measured may be narrow, so its failure is the true cause.
        if not found.is_known:
            found = next((size for size in sizes.values() if not size.is_known), found)
    return proven if proven.is_known and not found.is_known else found


def _small_sample_may_suffice(ask: GraphAsk, limits: Limits) -> bool:
    """Return whether a join over only `FEW_ROWS` of a larger start is worth a request.

    An exact count gains from one only if the sample passes the cap. That needs most of its rows to
    fit, which is likely for one clue and the answer's kind, but not for more branches.
    """
    return limits.is_shared and (ask.effort != "exact" or len(branches_of(ask.pattern)) <= 2)


def _measure_promising_starts(starts: Sequence[Start], row_limit: int) -> Plan[dict[Start, Found]]:
    """Measure the starts that name an item, and the others only if none of those is small enough.

    Measuring the others takes a scan, which is what a busy service times out on.
    """
    sizes = yield from _measure([start for start in starts if start.is_constant], row_limit)
    scans = [start for start in starts if not start.is_constant]
    if _exact_sizes(sizes) or not scans:
        return sizes
    if row_limit == FEW_ROWS and starts[0].breadth < Breadth.DATES:
        return sizes
    return sizes | (yield from _measure(scans[:1] if row_limit == FEW_ROWS else scans, row_limit))


def _measure(starts: Sequence[Start], row_limit: int) -> Plan[dict[Start, Found]]:
    """Count the rows of each start, up to `row_limit`."""
    sizes = yield [SizeLookup(start, row_limit) for start in starts]
    return dict(zip(starts, sizes, strict=True))


def _exact_sizes(sizes: dict[Start, Found]) -> list[tuple[Start, int]]:
    """Return each start whose size is exact, with its number of rows, the smallest first."""
    exact = [(start, size.count.number or 0) for start, size in sizes.items() if size.is_exact]
    return sorted(exact, key=lambda pair: pair[1])


def _lower_bound(sample: Found) -> Found:
    """Return the lower bound that a sample proves, or `TOO_BROAD` if it is too small to be useful.

    The bound is rounded down, so that nobody takes it for the count.
    """
    exceeded = (sample.count.number or 0) - 1
    if exceeded < _LEAST_BOUND:
        return replace(TOO_BROAD, ids=sample.ids)
    unit = 10 ** (len(str(exceeded)) - 1)
    return Found(Count(number=exceeded // unit * unit, capped=True), sample.ids)
