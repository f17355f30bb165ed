"""Computes the funnel: how many candidates a draft's clues leave, alone and together."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from authoring.errors import OutsideError
from authoring.inversion.near_misses import NearMisses, find_near_misses
from authoring.outside.graph.asks import Answers, Cause, Effort, Found, GraphAsk, unknown
from authoring.outside.graph.plans import TOO_BROAD
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.trail.patterns import (
    INSTANCE_OF,
    counted_links,
    counted_node,
    is_counted,
    pattern,
    pattern_without_video,
    with_leading_links,
)
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.pattern import Count, Pattern, Triple, Variable
from schemas.records import Tally
from schemas.trail import Clue, Link

PENDING = Count(number=None)
"""The placeholder for a count that has not arrived yet. A failed count has a `problem` instead."""
NO_ANSWER_YET = Found(PENDING)
NARROWING_ADVICE = "Add a clue that names something specific, such as a school or an award."
TRY_LATER = "Run the checks again later."
"""The end of the problem of a total that is unknown because of a passing fault."""
_NOT_ALONE = unknown(Cause.NOT_ALONE, "It counts only together with another clue.")
_SPLIT_GRAPH = unknown(
    Cause.SPLIT_GRAPH,
    "Wikidata keeps scholarly works in a graph of their own, and this endpoint does not hold "
    "every item of the trail. Set sparql_url to one that holds both.",
)
_HAS_A_CLASS = Pattern(
    target=Variable(name="item"),
    triples=(
        Triple(subject=Variable(name="item"), property=INSTANCE_OF, object=Variable(name="c")),
    ),
)
_AnswerTo = Callable[[GraphAsk | None], Found]
"""A function that returns an ask's answer. None stands for clues that make no pattern alone."""


@dataclass(frozen=True)
class ClueCounts:
    """The numbers of candidates that are shown beside one clue."""

    alone: Count
    """How many candidates this clue leaves by itself."""
    so_far: Count
    """How many candidates this clue and those before it leave."""
    without: Count | None
    """How many candidates the other clues leave, or None if they cannot be counted without it."""
    shortened: Count | None
    """How many candidates are left if this clue loses its last hop. None if it has only one."""


@dataclass(frozen=True)
class Funnel:
    """All the counts for one draft, some of which may still be pending."""

    tally: Tally | None = None
    """What all the clues leave together, or None if nothing can be counted."""
    steps: dict[str, ClueCounts] = field(default_factory=dict)
    """The counts beside each clue that can be counted, by the clue's id."""
    pairs: dict[tuple[str, str], Count] = field(default_factory=dict)
    """How many candidates each two clues leave, by the ids of the two."""
    others: tuple[str, ...] = ()
    """The ids of the items, other than the intended one, that fit every clue."""
    near: NearMisses | None = field(default_factory=NearMisses)
    """The near misses, or None until they have been looked for."""
    total_cause: Cause | None = None
    """Why the tally's count is unknown, if it is."""
    failures: dict[str, list[Found]] = field(default_factory=dict)
    """By clue id, the answers that say why its `alone`, `so_far` or `without` is unknown."""


def funnel_updates(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft
) -> Iterator[Funnel]:
    """Yield a draft's funnel again whenever more counts arrive. The total is counted first.

    If the graph fails on the way, the last funnel keeps what had arrived, and the rest is unknown.
    """
    authorise(workspace, actor, Action.READ, set_name)
    if not (total := _total_asks(workspace, draft)):
        yield Funnel()
        return
    asks = _ClueAsks(draft, workspace.graph.cap)
    answers: Answers = {}
    near = None

    def assembled(missing: Found) -> Funnel:
        """Build the funnel from the answers so far, with `missing` in place of each other one."""
        tally, cause = total.tally(answers, missing)
        if cause is Cause.SPLIT_GRAPH:
            return Funnel(tally, total_cause=cause)
        answer_to = asks.reader(answers, missing, Found(tally.count, cause=cause))
        everyone = answers.get(total.everyone, missing).ids
        return Funnel(
            tally=tally,
            steps=asks.steps(answer_to),
            pairs=asks.pairs(answer_to),
            others=tuple(sorted(everyone - {total.item})),
            near=near,
            total_cause=cause,
            failures=asks.failures(answer_to),
        )

    try:
        for answers in workspace.graph.answers(total.asks, asks.side_asks):
            yield assembled(NO_ANSWER_YET)
            if near is None and all(ask in answers for ask in (*total.asks, *asks.lists)):
                lists = [answers[ask] for ask in asks.lists]
                near = find_near_misses(workspace, draft, total.item, asks.clues, lists)
                yield assembled(NO_ANSWER_YET)
    except OutsideError as error:
        near = near or NearMisses(partial=True)
        yield assembled(unknown(Cause.INTERRUPTED, str(error)))


def count_total(workspace: Workspace, draft: Draft) -> Tally | None:
    """Count the items that fit all the clues, and test the intended item, for the `unique` check.

    The count is exact up to the graph's cap, or else it is unknown and its `problem` says what to
    do. Returns None if the draft has nothing that can be counted.
    """
    if not (total := _total_asks(workspace, draft)):
        return None
    result, cause = total.tally(workspace.graph.ask_all(total.asks), NO_ANSWER_YET)
    count = result.count
    is_only_a_bound = count.capped and count.number != workspace.graph.cap
    if cause is Cause.TOO_BROAD or is_only_a_bound:
        problem = f"{TOO_BROAD.count.problem} {NARROWING_ADVICE}"
        return result.but(count=Count(number=None, problem=problem))
    if cause not in (None, Cause.SPLIT_GRAPH):
        return result.but(count=count.but(problem=f"{count.problem} {TRY_LATER}"))
    return result


def count_again(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Let the next funnel retry the queries that timed out."""
    authorise(workspace, actor, Action.READ, set_name)
    workspace.graph.forget_timeouts()


def named_items(
    workspace: Workspace, actor: Actor, set_name: str, ids: list[str]
) -> dict[str, Item]:
    """Look up these items in the set's language, and return those that exist by their id."""
    return workspace.graph.items(ids, language=authorise(workspace, actor, Action.READ, set_name))


@dataclass(frozen=True)
class _TotalAsks:
    """The asks whose answers make up a draft's tally."""

    graph: str
    item: str
    """The id of the intended item, which is that of the counted node."""
    everyone: GraphAsk
    """Asks for all the items that fit every clue."""
    fits: GraphAsk
    """Asks whether the intended item fits every clue."""
    held: GraphAsk
    """Asks which of the trail's subjects the endpoint holds, since Wikidata is split in two."""
    without_video: GraphAsk | None
    """Asks how many items would fit for a solver who had not seen the video."""

    @property
    def asks(self) -> list[GraphAsk]:
        return [self.fits, self.held, self.everyone, *filter(None, [self.without_video])]

    def tally(self, answers: Answers, missing: Found) -> tuple[Tally, Cause | None]:
        """Return the tally, and why its count is unknown if it is.

        `missing` stands in for each answer that has not arrived.
        """
        fits, held = answers.get(self.fits, missing), answers.get(self.held, missing)
        if not fits.is_known:
            return self._unknown_tally(fits)
        # An item in the other half of Wikidata matches nothing, and causes no error.
        if not fits.count.number and not held.is_known:
            return self._unknown_tally(held)
        if not fits.count.number and held.count.number != len(self.held.among or ()):
            return self._unknown_tally(_SPLIT_GRAPH)
        everyone = answers.get(self.everyone, missing)
        unseen = answers.get(self.without_video, missing).count if self.without_video else None
        result = Tally(
            graph=self.graph,
            count=everyone.count,
            fits=bool(fits.count.number),
            without_video=unseen,
        )
        return result, everyone.cause

    def _unknown_tally(self, failure: Found) -> tuple[Tally, Cause | None]:
        return Tally(graph=self.graph, count=failure.count), failure.cause


def _total_asks(workspace: Workspace, draft: Draft) -> _TotalAsks | None:
    """Return the asks for a draft's tally, or None if the draft has nothing that can be counted."""
    node, whole = counted_node(draft), pattern(draft, draft.clues)
    if not (node and node.item and whole):
        return None
    subjects = {draft.node(link.subject).item for link in counted_links(draft, draft.clues)}
    may_be_split = workspace.settings.graph.kind == "wikidata"
    held = tuple(sorted(filter(None, subjects))) if may_be_split else ()
    unseen = pattern_without_video(draft)
    return _TotalAsks(
        graph=workspace.graph.name,
        item=node.item,
        everyone=GraphAsk(
            whole, _ids_to_list(counted_links(draft, draft.clues), workspace.graph.cap)
        ),
        fits=GraphAsk(whole, among=(node.item,)),
        held=GraphAsk(_HAS_A_CLASS, among=held),
        without_video=GraphAsk(unseen, effort="bound") if unseen else None,
    )


def _ids_to_list(links: Sequence[Link], cap: int) -> int:
    """Return how many ids to fetch along with the count for these links.

    A single link may match a whole decade or country, so it gets none. Otherwise the ids supply the
    near misses, and once a list is short, later counts are made by testing its items.
    """
    return cap if len(links) > 1 else 0


class _ClueAsks:
    """The asks for the counts that are shown beside each clue, and for each pair of clues."""

    def __init__(self, draft: Draft, cap: int) -> None:
        self._draft, self._cap = draft, cap
        self.clues = clues = [clue for clue in draft.clues if is_counted(draft, clue)]
        self._whole = self._ask(clues)
        self._by_clue = {clue.id: self._asks_for_clue(n) for n, clue in enumerate(clues)}
        self._pairs = {
            (first.id, second.id): self._ask(with_leading_links(draft, [first, second]), "several")
            for first, second in itertools.combinations(clues, 2)
        }
        without_each_clue = (without for _, _, without, _ in self._by_clue.values())
        lists = (*self._pairs.values(), *without_each_clue) if len(clues) > 2 else ()
        self.lists = [ask for ask in lists if ask and ask != self._whole]
        """The asks whose items fit two clues or more, and so may be near misses."""
        all_asks = (*self._pairs.values(), *itertools.chain(*self._by_clue.values()))
        self.side_asks = [ask for ask in all_asks if ask and ask != self._whole]

    def reader(self, answers: Answers, missing: Found, total: Found) -> _AnswerTo:
        """Return a function that gives each ask's answer, or `missing` if it has not arrived.

        The ask for all the clues together is not among `side_asks`, and gets `total` instead.
        """

        def answer_to(ask: GraphAsk | None) -> Found:
            if ask is None:
                return _NOT_ALONE
            return answers.get(ask) or (total if ask == self._whole else missing)

        return answer_to

    def steps(self, answer_to: _AnswerTo) -> dict[str, ClueCounts]:
        """Return the counts beside each clue, by the clue's id."""
        return {
            clue_id: ClueCounts(
                alone=answer_to(alone).count,
                so_far=answer_to(so_far).count,
                without=answer_to(without).count if without else None,
                shortened=answer_to(shortened).count if shortened else None,
            )
            for clue_id, (alone, so_far, without, shortened) in self._by_clue.items()
        }

    def pairs(self, answer_to: _AnswerTo) -> dict[tuple[str, str], Count]:
        """Return how many candidates each two clues leave, by the ids of the two."""
        return {pair: answer_to(ask).count for pair, ask in self._pairs.items()}

    def failures(self, answer_to: _AnswerTo) -> dict[str, list[Found]]:
        """Return, by clue id, the failed answers among the counts that the author is shown."""
        failures = {}
        for clue_id, (alone, so_far, without, _) in self._by_clue.items():
            shown = [alone, so_far, without] if without else [alone, so_far]
            failures[clue_id] = [found for found in map(answer_to, shown) if found.cause]
        return failures

    def _asks_for_clue(
        self, n: int
    ) -> tuple[GraphAsk | None, GraphAsk | None, GraphAsk | None, GraphAsk | None]:
        """Return the asks for the nth clue's `ClueCounts`, in the order of its fields."""
        clue, rest = self.clues[n], self.clues[:n] + self.clues[n + 1 :]
        shorter = clue.but(links=clue.links[:-1])
        return (
            self._ask(with_leading_links(self._draft, [clue])),
            self._ask(with_leading_links(self._draft, self.clues[: n + 1])),
            self._ask(rest),
            self._ask([*rest, shorter]) if is_counted(self._draft, shorter) else None,
        )

    def _ask(self, clues: Sequence[Clue], effort: Effort = "bound") -> GraphAsk | None:
        asked = pattern(self._draft, clues)
        listed = _ids_to_list(counted_links(self._draft, clues), self._cap)
        return GraphAsk(asked, listed, effort=effort) if asked else None
