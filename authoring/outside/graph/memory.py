"""Caches the results of lookups, so that after an edit only the changed clues are counted again."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from cachetools import TTLCache

from authoring.outside.graph.asks import Cause, Found, counted, unknown
from authoring.outside.graph.branches import Breadth, branches_of, breadth
from authoring.outside.graph.lookups import FitTest, JoinLookup, Lookup
from authoring.outside.graph.plans import NARROW, Lists
from schemas.pattern import Pattern

_FOUND_SECONDS, _TIMEOUT_SECONDS = 3_600, 600


def scanned_property(lookup: Lookup) -> str | None:
    """Return the property whose dates a lookup scans, or None if its start is no date range."""
    if isinstance(lookup, FitTest) or lookup.start.breadth != Breadth.DATES:
        return None
    return lookup.start.triple.property


@dataclass
class _Members:
    """Records which items were tested against one branch, and which of them fit it."""

    fitting: set[str] = field(default_factory=set)
    tested: set[str] = field(default_factory=set)
    is_listed: bool = False
    """Whether `fitting` holds every item of the graph that fits, so that no test is needed."""


class Memory:
    """The cache of one graph's lookup results in this process. Use it through `RunMemory`."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.found: TTLCache[Lookup, Found] = TTLCache(2_000, _FOUND_SECONDS)
        self.members: TTLCache[Pattern, _Members] = TTLCache(500, _FOUND_SECONDS)
        self.lists: TTLCache[frozenset[Pattern], frozenset[str]] = TTLCache(500, _FOUND_SECONDS)
        self.timeouts: TTLCache[Hashable, Found] = TTLCache(500, _TIMEOUT_SECONDS)

    def forget_timeouts(self) -> None:
        with self.lock:
            self.timeouts.clear()


class RunMemory:
    """One counting run's access to the shared `Memory`.

    A result that the run has seen stays available to it, even if the shared cache drops it.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._found: dict[Lookup, Found] = {}
        self._members: dict[Pattern, _Members] = {}
        self._failed_tests: dict[Pattern, Found] = {}
        self._timeouts: dict[Hashable, Found] = {}

    def recall(self, lookups: Sequence[Lookup]) -> list[Found] | None:
        """Return the results of these lookups, or None if any of them has yet to be sent."""
        known = []
        for lookup in lookups:
            found = (
                self._recall_test(lookup) if isinstance(lookup, FitTest) else self._recall(lookup)
            )
            if found is None:
                return None
            known.append(found)
        return known

    def lists_within(self, branches: frozenset[Pattern]) -> Lists:
        """Return the cached lists of items that fit one of these branches, or several together."""
        with self._memory.lock:
            lists = self._memory.lists
            return {
                group: lists[group] for group in list(lists) if group <= branches and group in lists
            }

    def untested(self, test: FitTest) -> frozenset[str]:
        """Return those of a test's items for which it is not yet known whether they fit."""
        members = self._members_of(test.branch)
        return frozenset() if members.is_listed else test.items - members.tested

    def learn(self, lookup: Lookup, found: Found) -> None:
        """Store a lookup's result, and what it shows about which items fit each branch."""
        if not found.is_known:
            self.give_up(lookup, found)
        elif isinstance(lookup, FitTest):
            members = self._members_of(lookup.branch)
            members.fitting |= found.ids  # first, since another thread may be reading
            members.tested |= lookup.items
        else:
            with self._memory.lock:
                self._found[lookup] = self._memory.found[lookup] = found
            if (
                isinstance(lookup, JoinLookup)
                and lookup.lists
                and found.is_exact
                and not lookup.is_sample
            ):
                self._learn_list(branches_of(lookup.pattern), found.ids)

    def _learn_list(self, branches: Sequence[Pattern], ids: frozenset[str]) -> None:
        """Store that `ids` are all of the items that fit these branches together."""
        if len(ids) <= NARROW:
            with self._memory.lock:
                self._memory.lists[frozenset(branches)] = ids
        for members in map(self._members_of, branches):
            members.fitting |= ids
            members.tested |= ids
            members.is_listed = members.is_listed or len(branches) == 1

    def time_out(self, lookup: Lookup, failure: Found) -> None:
        """Record a timeout, so that no run sends this lookup or a similar one for a while."""
        self.give_up(lookup, failure)
        self._timeouts[_timeout_key(lookup)] = failure
        earlier = (
            f"{failure.count.problem.removesuffix('.')} on a query like this a short while ago."
        )
        with self._memory.lock:
            self._memory.timeouts[_timeout_key(lookup)] = unknown(Cause.QUERY_FAILED, earlier)

    def give_up(self, lookup: Lookup, failure: Found) -> None:
        """Record `failure` as the lookup's result, so that this run does not send it again."""
        if isinstance(lookup, FitTest):
            self._failed_tests[lookup.branch] = failure
        else:
            self._found[lookup] = failure

    def _recall(self, lookup: Lookup) -> Found | None:
        if found := self._found.get(lookup):
            return found
        memory, key = self._memory, _timeout_key(lookup)
        with memory.lock:
            found = memory.found.get(lookup) or self._timeouts.get(key) or memory.timeouts.get(key)
        if found:
            self._found[lookup] = found
        return found

    def _recall_test(self, test: FitTest) -> Found | None:
        if not (untested := self.untested(test)):
            ids = test.items & self._members_of(test.branch).fitting
            return counted(len(ids), len(test.items), ids)
        with self._memory.lock:
            timeout = self._memory.timeouts.get(_timeout_key(FitTest(test.branch, untested)))
        return self._failed_tests.get(test.branch) or timeout

    def _members_of(self, branch: Pattern) -> _Members:
        if branch not in self._members:
            with self._memory.lock:
                self._members[branch] = self._memory.members.setdefault(branch, _Members())
        return self._members[branch]


def _timeout_key(lookup: Lookup) -> Hashable:
    """Return a key that similar lookups share, so that the timeout of one holds back the others.

    Each of them would cost the service another minute. Scans are similar if they read the same
    property. Joins are similar if they have the same start and properties, whatever their ranges.
    Tests are similar if they have the same branch and about as many items: one, a few, or many.
    """
    if isinstance(lookup, FitTest):
        return lookup.branch, len(lookup.items) > 1, len(lookup.items) > 100
    if scanned := scanned_property(lookup):
        return scanned
    if isinstance(lookup, JoinLookup):
        shape = frozenset((triple.property, breadth(triple)) for triple in lookup.pattern.triples)
        return lookup.start, shape
    return lookup
