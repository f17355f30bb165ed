"""Items that match two clues or more, and that the graph neither confirms nor contradicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from authoring.outside.graph.asks import Answers, Ask, Found
from authoring.rules.text.properties import is_single_valued
from authoring.rules.trail.patterns import pattern
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.pattern import Constant, Pattern, Term, Triple, Variable
from schemas.trail import Clue
from schemas.values import DateRange, NumberRange

_MOST = 400
_FAR = 10**15
_OTHER = Variable(name="other")


@dataclass(frozen=True)
class NearMisses:
    lacks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By item, nearest first: the clues that the graph does not show it to fit."""
    partial: bool = False
    """There may be more, since a list was too long or timed out."""
    misfits: tuple[str, ...] = ()
    """The clues that the intended item itself does not fit."""

    @property
    def groups(self) -> Counter[tuple[str, ...]]:
        return Counter(self.lacks.values())


@dataclass(frozen=True)
class ContradictionTest:
    """What to ask of some items, to learn which of them a clue contradicts."""

    fits: Ask
    against: list[Ask]
    excuses: list[Ask]

    @property
    def asks(self) -> list[Ask]:
        return [self.fits, *self.against, *self.excuses]

    def contradicted(self, found: Answers) -> set[str]:
        excuses = [found[ask] for ask in (self.fits, *self.excuses)]
        if not all(one.is_known for one in excuses):
            return set()
        against = {item for ask in self.against for item in found[ask].ids}
        return against.difference(*(one.ids for one in excuses))


def find_near_misses(
    workspace: Workspace,
    draft: Draft,
    intended: str,
    clues: Sequence[Clue],
    lists: Sequence[Found],
) -> NearMisses:
    """Among `lists` of items that fit two clues or more. Those in most lists are tried first."""
    often = Counter(item for found in lists for item in sorted(found.ids))
    items = [item for item, _ in often.most_common(_MOST) if item != intended]
    among = (intended, *sorted(items))
    tests = {
        clue.id: contradiction_test(workspace, asked, among)
        for clue in clues
        if (asked := pattern(draft, [clue]))
    }
    whole = [Ask(asked, among=among) for asked in filter(None, [pattern(draft, clues)])]
    asks = [ask for test in tests.values() for ask in test.asks]
    found = workspace.graph.ask_all([*whole, *asks])
    gone = {item for test in tests.values() for item in test.contradicted(found)}
    gone.update(*(found[ask].ids for ask in whole))  # These are matches, not near misses.
    fitting = {key: found[test.fits] for key, test in tests.items()}

    def lacks(item: str) -> tuple[str, ...]:
        return tuple(key for key, fits in fitting.items() if item not in fits.ids)

    left = sorted((item for item in items if item not in gone), key=lambda item: len(lacks(item)))
    return NearMisses(
        {item: lacks(item) for item in left},
        len(often) > _MOST or not all(one.is_exact for one in (*lists, *fitting.values())),
        tuple(key for key in lacks(intended) if fitting[key].is_known),
    )


def contradiction_test(
    workspace: Workspace, clue: Pattern, among: tuple[str, ...]
) -> ContradictionTest:
    """Only a chain of single-valued properties can contradict: any other list is open."""
    chain: list[Triple] = []
    here: Term = clue.target
    within = False
    for triple in clue.triples:
        if triple.subject != here:
            continue
        if triple.reach == "somewhere_in" and not triple.property and chain:
            here, within = triple.object, True
        elif triple.property and is_single_valued(triple.property, workspace.property_table):
            chain.append(triple.but(qualifiers=(), reach="direct"))
            here, within = triple.object, triple.reach == "somewhere_in"

    def ask(end: Term, *more: Triple) -> Ask:
        triples = (*chain[:-1], chain[-1].but(object=end), *more)
        return Ask(Pattern(target=clue.target, triples=triples), among=among)

    fits = Ask(clue, among=among)
    if isinstance(here, DateRange | NumberRange):
        outside = _outside(here, whole_years=workspace.graph.dialect == "truthy")
        return ContradictionTest(fits, [ask(part) for part in outside], [ask(here)])
    if isinstance(here, Constant):
        # Born in Manhattan, or in the United States, does not contradict born in New York.
        nested = [(_OTHER, here), (here, _OTHER)]
        inside = [
            Triple(subject=a, property=None, object=b, reach="somewhere_in") for a, b in nested
        ]
        # A place that is not known to lie anywhere may yet lie in the one that is asked for.
        placed = [Triple(subject=_OTHER, property="P131", object=Variable(name="region"))] * within
        return ContradictionTest(
            fits, [ask(_OTHER, *placed)], [ask(_OTHER, triple) for triple in inside]
        )
    return ContradictionTest(fits, [], [])


def _outside(span: DateRange | NumberRange, *, whole_years: bool) -> list[Term]:
    if isinstance(span, NumberRange):
        return [span.but(low=-_FAR, high=span.low), span.but(low=span.high, high=_FAR)]
    start, end = span.start, span.end
    if whole_years:  # where precision is lost, 1 January may be any day of its year
        start, end = (start[0], 1, 1), (end[0] + (end[1:] != (1, 1)), 1, 1)
    first, last = (min(start[0], 0) - 9_000, 1, 1), (max(end[0] + 1, 9_001), 1, 1)
    return [span.but(start=first, end=start), span.but(start=end, end=last)]
