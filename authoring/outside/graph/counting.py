"""Running the plans of many asks side by side, in few requests."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.background import stop_if_dropped
from authoring.outside.graph import render
from authoring.outside.graph.asks import Answers, Ask, Cause, Found, unknown
from authoring.outside.graph.lookups import Join, Lookup, Size, Test
from authoring.outside.graph.memory import Memory, Notes, scanned_property
from authoring.outside.graph.plans import Limits, Plan, plan
from authoring.outside.graph.vocabulary import Rows, Vocabulary
from schemas.pattern import Pattern

_MOST_WORK = 6_000
"""Lookups share a request up to about this many rows, which takes an engine under a second."""
_MOST_TESTED = 2_000
_MOST_TIMEOUTS = 3
"""After so many in a row, the service is left alone and the other counts are unknown."""


class IncompleteReplyError(OutsideError):
    pass


class Counter:
    """Answers asks on one graph, and remembers what it learns. Threads may share one."""

    def __init__(self, select: Callable[[str], Rows], limits: Limits) -> None:
        self.memory = Memory()
        self.limits = limits
        self._select = select

    def answers(self, groups: Sequence[Iterable[Ask]], vocabulary: Vocabulary) -> Iterator[Answers]:
        """Yield the answers so far: first those in memory, then more as each request returns.

        A group's requests are all sent before the next group's.
        """
        ordered = [list(group) for group in groups]
        return _Run(self._select, self.limits, Notes(self.memory), vocabulary).answers(ordered)


class _Run:
    """One call of `Counter.answers`."""

    def __init__(
        self, select: Callable[[str], Rows], limits: Limits, notes: Notes, vocabulary: Vocabulary
    ) -> None:
        self._select, self._limits, self._notes = select, limits, notes
        self._vocabulary = vocabulary
        self._found: dict[Ask, Found] = {}
        self._waiting: dict[Ask, tuple[Plan[Found], Sequence[Lookup]]] = {}
        self._suspects: set[Lookup] = set()
        """Lookups that shared a request that timed out. Each is sent again by itself."""
        self._timeouts: list[TooSlowError] = []

    def answers(self, groups: list[list[Ask]]) -> Iterator[Answers]:
        for ask in dict.fromkeys(chain(*groups)):
            self._advance(ask, plan(ask, self._limits, self._notes.lists_within), None)
        yield dict(self._found)
        for group in groups:
            while waiting := [ask for ask in group if ask in self._waiting]:
                stop_if_dropped()
                needed = [lookup for ask in waiting for lookup in self._waiting[ask][1]]
                if missing := self._missing(needed):  # Another run may have found them all.
                    self._send(self._next_request(missing))
                answered = len(self._found)
                for ask, (its_plan, lookups) in list(self._waiting.items()):
                    if (known := self._notes.recall(lookups)) is not None:
                        self._advance(ask, its_plan, known)
                if len(self._found) > answered:
                    yield dict(self._found)

    def _advance(self, ask: Ask, its_plan: Plan[Found], known: list[Found] | None) -> None:
        """Run a plan until it ends, or needs something that is not known yet."""
        try:
            lookups = next(its_plan) if known is None else its_plan.send(known)
            while (known := self._notes.recall(lookups)) is not None:
                lookups = its_plan.send(known)
            self._waiting[ask] = (its_plan, lookups)
        except StopIteration as end:
            self._waiting.pop(ask, None)
            self._found[ask] = end.value

    def _next_request(self, missing: Sequence[Lookup]) -> list[Lookup]:
        """The cheap lookups together; when there are none left, the others one at a time."""
        alone = [one for one in missing if one in self._suspects or scanned_property(one)]
        request: list[Lookup] = []
        for lookup in sorted((one for one in missing if one not in alone), key=_work):
            if request and sum(map(_work, request)) + lookup.work > _MOST_WORK:
                break
            request.append(lookup)
        return request or [min(alone, key=lambda one: bool(scanned_property(one)))]

    def _missing(self, needed: Sequence[Lookup]) -> list[Lookup]:
        """What is not known yet, with each branch's untested items gathered into one test."""
        missing: list[Lookup] = []
        untested: dict[Pattern, set[str]] = defaultdict(set)
        for lookup in dict.fromkeys(needed):
            if self._notes.recall([lookup]) is not None:
                continue
            if isinstance(lookup, Test):
                untested[lookup.branch] |= self._notes.untested(lookup)
            else:
                missing.append(lookup)
        for branch, items in untested.items():
            missing.append(Test(branch, frozenset(sorted(items)[:_MOST_TESTED])))
        return missing

    def _send(self, request: Sequence[Lookup]) -> None:
        if len(self._timeouts) >= _MOST_TIMEOUTS:
            for lookup in request:
                self._notes.give_up(lookup, unknown(Cause.QUERY_FAILED, str(self._timeouts[-1])))
            return
        try:
            rows = self._rows_by_part(request)
        except TooSlowError as error:
            self._timeouts.append(error)
            if len(request) > 1:
                self._suspects.update(request)
            else:
                self._notes.time_out(request[0], unknown(Cause.QUERY_FAILED, str(error)))
            return
        self._timeouts.clear()
        for number, lookup in enumerate(request):
            self._notes.learn(lookup, lookup.read(rows[str(number)], self._vocabulary))

    def _rows_by_part(self, request: Sequence[Lookup]) -> dict[str, Rows]:
        vocabulary = self._vocabulary
        parts = [(n, query) for n, one in enumerate(request) for query in one.queries(vocabulary)]
        most_rows = len(parts) + sum(map(_most_ids, request))
        rows: dict[str, Rows] = defaultdict(list)
        whole = render.batch(parts, vocabulary, most_rows=most_rows)
        for row in self._select(vocabulary.declare(whole)):
            rows[row.get("part", "")].append(row)
        if render.LAST_PART not in rows:
            raise IncompleteReplyError("The graph's reply to a count was incomplete. Try again.")
        return rows


def _work(lookup: Lookup) -> int:
    return lookup.work


def _most_ids(lookup: Lookup) -> int:
    match lookup:
        case Test():
            return len(lookup.items)
        case Join(lists=True):
            return lookup.limit + 1
        case Join() | Size():
            return 0
