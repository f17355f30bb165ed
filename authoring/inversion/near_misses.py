"""Finds near misses: items that match two or more clues, and that no other clue rules out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from authoring.outside.graph.asks import Answers, Found, GraphAsk
from authoring.rules.text.properties import is_single_valued
from authoring.rules.trail.patterns import pattern, with_leading_links
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.pattern import Constant, Pattern, Term, Triple, Variable
from schemas.trail import Clue
from schemas.values import DateRange, NumberRange

_MAX_ITEMS_TESTED = 400
_HUGE_NUMBER = 10**15
_OTHER = Variable(name="other")


@dataclass(frozen=True)
class NearMisses:
    """The items that might fit every clue, although the graph does not show that they do."""

    lacks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each item, nearest first, the ids of the clues that it is not shown to fit."""
    partial: bool = False
    """Whether there may be more near misses, because a list was too long or timed out."""
    misfits: tuple[str, ...] = ()
    """The ids of the clues that the intended item itself does not fit."""

    @property
    def groups(self) -> Counter[tuple[str, ...]]:
        """The number of near misses for each combination of clues that they lack."""
        return Counter(self.lacks.values())


@dataclass(frozen=True)
class ContradictionTest:
    """The asks that show which of some items have a fact that contradicts a clue."""

    fits: GraphAsk
    """Asks which of the items fit the clue."""
    against: list[GraphAsk]
    """These ask which items have a recorded value that may conflict with the clue."""
    excuses: list[GraphAsk]
    """These ask which items have a value that is compatible with the clue after all."""

    @property
    def asks(self) -> list[GraphAsk]:
        return [self.fits, *self.against, *self.excuses]

    def contradicted(self, found: Answers) -> set[str]:
        """Return the items that contradict the clue, or none if an excuse could not be checked."""
        excuses = [found[ask] for ask in (self.fits, *self.excuses)]
        if not all(excuse.is_known for excuse in excuses):
            return set()
        against = {item for ask in self.against for item in found[ask].ids}
        return against.difference(*(excuse.ids for excuse in excuses))


def find_near_misses(
    workspace: Workspace,
    draft: Draft,
    intended: str,
    clues: Sequence[Clue],
    lists: Sequence[Found],
) -> NearMisses:
    """Find the near misses among `lists`, each of which holds items that fit two or more clues.

    Only a limited number of items are tested, and those that occur in the most lists come first.
    """
    occurrences = Counter(item for found in lists for item in sorted(found.ids))
    items = [item for item, _ in occurrences.most_common(_MAX_ITEMS_TESTED) if item != intended]
    among = (intended, *sorted(items))
    tests = {
        clue.id: contradiction_test(workspace, clue_pattern, among)
        for clue in clues
        if (clue_pattern := pattern(draft, with_leading_links(draft, [clue])))
    }
    all_clues = pattern(draft, clues)
    whole = [GraphAsk(all_clues, among=among)] if all_clues else []
    asks = [ask for test in tests.values() for ask in test.asks]
    found = workspace.graph.ask_all([*whole, *asks])
    excluded = {item for test in tests.values() for item in test.contradicted(found)}
    excluded.update(*(found[ask].ids for ask in whole))  # These are matches, not near misses.
    fitting = {clue_id: found[test.fits] for clue_id, test in tests.items()}

    def lacks(item: str) -> tuple[str, ...]:
        return tuple(clue_id for clue_id, fits in fitting.items() if item not in fits.ids)

    remaining = sorted(
        (item for item in items if item not in excluded), key=lambda item: len(lacks(item))
    )
    return NearMisses(
        {item: lacks(item) for item in remaining},
        len(occurrences) > _MAX_ITEMS_TESTED
        or not all(answer.is_exact for answer in (*lists, *fitting.values())),
        tuple(clue_id for clue_id in lacks(intended) if fitting[clue_id].is_known),
    )


def contradiction_test(
    workspace: Workspace, clue: Pattern, among: tuple[str, ...]
) -> ContradictionTest:
    """Build the asks that show which of the items in `among` contradict a clue.

    Only a chain of single-valued properties, such as the date of birth, can contradict a clue. The
    values of any other property may be incomplete, so a missing one proves nothing.
    """
    chain: list[Triple] = []
    chain_end: Term = clue.target
    within = False
    for triple in clue.triples:
        if triple.subject != chain_end:
            continue
        if triple.reach == "somewhere_in" and not triple.property and chain:
            chain_end, within = triple.object, True
        elif triple.property and is_single_valued(triple.property, workspace.property_table):
            chain.append(triple.but(qualifiers=(), reach="direct"))
            chain_end, within = triple.object, triple.reach == "somewhere_in"

    def ask(end: Term, *more: Triple) -> GraphAsk:
        triples = (*chain[:-1], chain[-1].but(object=end), *more)
        return GraphAsk(Pattern(target=clue.target, triples=triples), among=among)

    fits = GraphAsk(clue, among=among)
    if isinstance(chain_end, DateRange | NumberRange):
        outside = _ranges_outside(chain_end, whole_years=workspace.graph.dialect == "truthy")
        return ContradictionTest(fits, [ask(part) for part in outside], [ask(chain_end)])
    if isinstance(chain_end, Constant):
        # Born in Manhattan, or in the United States, does not contradict born in New York.
        nested = [(_OTHER, chain_end), (chain_end, _OTHER)]
        inside = [
            Triple(subject=inner, property=None, object=outer, reach="somewhere_in")
            for inner, outer in nested
        ]
        # A place that is not known to lie anywhere may yet lie in the one that is asked for.
        in_a_region = Triple(subject=_OTHER, property="P131", object=Variable(name="region"))
        placed = [in_a_region] if within else []
        return ContradictionTest(
            fits, [ask(_OTHER, *placed)], [ask(_OTHER, triple) for triple in inside]
        )
    return ContradictionTest(fits, [], [])


def _ranges_outside(span: DateRange | NumberRange, *, whole_years: bool) -> list[Term]:
    """Return the range below a span and the range above it.

    With `whole_years`, a span of dates is first widened to whole years.
    """
    if isinstance(span, NumberRange):
        return [
            span.but(low=-_HUGE_NUMBER, high=span.low),
            span.but(low=span.high, high=_HUGE_NUMBER),
        ]
    start, end = span.start, span.end
    if whole_years:  # where precision is lost, 1 January may be any day of its year
        end_year = end[0] if end[1:] == (1, 1) else end[0] + 1
        start, end = (start[0], 1, 1), (end_year, 1, 1)
    first, last = (min(start[0], 0) - 9_000, 1, 1), (max(end[0] + 1, 9_001), 1, 1)
    return [span.but(start=first, end=start), span.but(start=end, end=last)]
