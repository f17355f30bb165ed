"""Runs the plans of many asks side by side, so that their lookups share a few requests."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.background import stop_if_dropped
from authoring.outside.graph import render
from authoring.outside.graph.asks import Answers, Cause, Found, GraphAsk, unknown
from authoring.outside.graph.lookups import FitTest, JoinLookup, Lookup, SizeLookup
from authoring.outside.graph.memory import Memory, RunMemory, scanned_property
from authoring.outside.graph.plans import Limits, Plan, plan
from authoring.outside.graph.vocabulary import Rows, Vocabulary
from schemas.pattern import Pattern

_MAX_WORK_PER_REQUEST = 6_000
"""Lookups share a request up to about this many rows, which takes an engine under a second."""
_MAX_ITEMS_PER_TEST = 2_000
_MAX_TIMEOUTS_IN_A_ROW = 3
"""After this many timeouts in a row a run sends nothing more, and its other counts are unknown."""


class IncompleteReplyError(OutsideError):
    """Raised when the reply to a batch of lookups lacks the row that marks its end."""


class GraphCounter:
    """Answers asks on one graph, and caches what it learns. Threads may share one."""

    def __init__(self, select: Callable[[str], Rows], limits: Limits) -> None:
        self.memory = Memory()
        self.limits = limits
        self._select = select

    def answers(
        self, groups: Sequence[Iterable[GraphAsk]], vocabulary: Vocabulary
    ) -> Iterator[Answers]:
        """Yield the answers so far: first those in memory, then more as each request returns.

        A group's requests are all sent before the next group's.
        """
        ordered = [list(group) for group in groups]
        return _Run(self._select, self.limits, RunMemory(self.memory), vocabulary).answers(ordered)


class _Run:
    """The state of one call of `GraphCounter.answers`: the finished asks, and the waiting plans."""

    def __init__(
        self,
        select: Callable[[str], Rows],
        limits: Limits,
        run_memory: RunMemory,
        vocabulary: Vocabulary,
    ) -> None:
        self._select, self._limits, self._run_memory = select, limits, run_memory
        self._vocabulary = vocabulary
        self._found: dict[GraphAsk, Found] = {}
        self._waiting: dict[GraphAsk, tuple[Plan[Found], Sequence[Lookup]]] = {}
        self._suspects: set[Lookup] = set()
        """Lookups that shared a request that timed out. Each is sent again by itself."""
        self._timeouts: list[TooSlowError] = []

    def answers(self, groups: list[list[GraphAsk]]) -> Iterator[Answers]:
        for ask in dict.fromkeys(chain(*groups)):
            self._advance(ask, plan(ask, self._limits, self._run_memory.lists_within), None)
        yield dict(self._found)
        for group in groups:
            while waiting := [ask for ask in group if ask in self._waiting]:
                stop_if_dropped()
                needed = [lookup for ask in waiting for lookup in self._waiting[ask][1]]
                if missing := self._missing(needed):  # Another run may have found them all.
                    self._send(self._next_request(missing))
                answered = len(self._found)
                for ask, (ask_plan, lookups) in list(self._waiting.items()):
                    if (known := self._run_memory.recall(lookups)) is not None:
                        self._advance(ask, ask_plan, known)
                if len(self._found) > answered:
                    yield dict(self._found)

    def _advance(self, ask: GraphAsk, ask_plan: Plan[Found], known: list[Found] | None) -> None:
        """Run an ask's plan until it ends, or until it needs a lookup that has not been made.

        `known` holds the results that the plan was waiting for, or None if the plan is to be
        started.
        """
        try:
            lookups = next(ask_plan) if known is None else ask_plan.send(known)
            while (known := self._run_memory.recall(lookups)) is not None:
                lookups = ask_plan.send(known)
            self._waiting[ask] = (ask_plan, lookups)
        except StopIteration as end:
            self._waiting.pop(ask, None)
            self._found[ask] = end.value

    def _next_request(self, missing: Sequence[Lookup]) -> list[Lookup]:
        """Choose the lookups to send next: as many of the cheap ones as fit into one request.

        When none of those are left, suspects and then date scans are sent, one to a request.
        """
        alone = [
            lookup for lookup in missing if lookup in self._suspects or scanned_property(lookup)
        ]
        request: list[Lookup] = []
        for lookup in sorted((lookup for lookup in missing if lookup not in alone), key=_work):
            if request and sum(map(_work, request)) + lookup.work > _MAX_WORK_PER_REQUEST:
                break
            request.append(lookup)
        return request or [min(alone, key=lambda lookup: bool(scanned_property(lookup)))]

    def _missing(self, needed: Sequence[Lookup]) -> list[Lookup]:
        """Return the lookups that still have to be sent, with one merged test for each branch."""
        missing: list[Lookup] = []
        untested: dict[Pattern, set[str]] = defaultdict(set)
        for lookup in dict.fromkeys(needed):
            if self._run_memory.recall([lookup]) is not None:
                continue
            if isinstance(lookup, FitTest):
                untested[lookup.branch] |= self._run_memory.untested(lookup)
            else:
                missing.append(lookup)
        for branch, items in untested.items():
            missing.append(FitTest(branch, frozenset(sorted(items)[:_MAX_ITEMS_PER_TEST])))
        return missing

    def _send(self, request: Sequence[Lookup]) -> None:
        """Send these lookups as one query, and store their results or the fact that they failed."""
        if len(self._timeouts) >= _MAX_TIMEOUTS_IN_A_ROW:
            for lookup in request:
                self._run_memory.give_up(
                    lookup, unknown(Cause.QUERY_FAILED, str(self._timeouts[-1]))
                )
            return
        try:
            rows = self._rows_by_part(request)
        except TooSlowError as error:
            self._timeouts.append(error)
            if len(request) > 1:
                self._suspects.update(request)
            else:
                self._run_memory.time_out(request[0], unknown(Cause.QUERY_FAILED, str(error)))
            return
        self._timeouts.clear()
        for number, lookup in enumerate(request):
            self._run_memory.learn(lookup, lookup.read(rows[str(number)], self._vocabulary))

    def _rows_by_part(self, request: Sequence[Lookup]) -> dict[str, Rows]:
        """Run the lookups as one query, and group its rows by each lookup's position, as text."""
        vocabulary = self._vocabulary
        parts = [
            (n, query) for n, lookup in enumerate(request) for query in lookup.queries(vocabulary)
        ]
        max_rows = len(parts) + sum(map(_max_ids_returned, request))
        rows: dict[str, Rows] = defaultdict(list)
        batch = render.batch(parts, vocabulary, max_rows=max_rows)
        for row in self._select(vocabulary.declare(batch)):
            rows[row.get("part", "")].append(row)
        if render.LAST_PART not in rows:
            raise IncompleteReplyError("The graph's reply to a count was incomplete. Try again.")
        return rows


def _work(lookup: Lookup) -> int:
    return lookup.work


def _max_ids_returned(lookup: Lookup) -> int:
    """Return the largest number of item ids that a lookup's reply can hold."""
    match lookup:
        case FitTest():
            return len(lookup.items)
        case JoinLookup(lists=True):
            return lookup.limit + 1
        case JoinLookup() | SizeLookup():
            return 0
