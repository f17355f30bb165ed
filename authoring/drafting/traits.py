"""Suggests questions whose answer is a given item, which several broad facts describe."""

from collections.abc import Sequence

from authoring.drafting.clue_sets import ClueSet, find_clue_sets
from authoring.drafting.drafts import Branch, Drafter, Suggestion
from authoring.drafting.facts import Fact, facts_around, read_claims
from authoring.drafting.options import Option, kind_pattern
from authoring.drafting.supporting_sentences import SupportFinder
from authoring.errors import InputError, NotFoundError
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.base import Graph
from authoring.outside.graph.entities import GraphClaim
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.questions.fame import fame_of
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF
from authoring.workspace import Workspace
from schemas.graph import Item
from schemas.pattern import Count
from schemas.sources import Source
from schemas.trail import Kind

MAX_SUGGESTIONS = 3
_MAX_SETS_TRIED = 12
_ORDER_OF_AREAS = {"birth": -2, "date": -2, "education": -1, "honours": 1, "death": 2, "end": 2}
_MAX_NAMES_FETCHED = 100  # two replies from a Wikibase


def suggest(
    workspace: Workspace,
    actor: Actor,
    item_id: str,
    *,
    set_name: str | None = None,
    floor: int = 20,
    sources: Sequence[Source] = (),
) -> list[Suggestion]:
    """Suggest up to three questions whose answer is this item, the best first.

    Each clue leaves at least `floor` candidates by itself. The list is empty if no set of clues
    obeys the rules. `sources` are saved pages in which to look for supporting sentences.
    """
    item, language, drafter = prepare(workspace, actor, item_id, set_name, floor, sources)
    graph = workspace.graph
    claims = read_claims(graph, [item.id])
    classes = {
        claim.value: claim for claim in claims[item.id][INSTANCE_OF] if isinstance(claim.value, str)
    }
    if not classes:
        return []
    facts = facts_around(graph, item.id, claims, drafter.table)
    if fame_of(workspace, [item_id])[item_id].is_very_famous:
        facts = [fact for fact in facts if not fact.names_a_neighbour]
    if len({fact.rules[0].area for fact in facts}) < 3:
        return []
    kind_id, clue_sets = find_clue_sets(graph, item.id, list(classes), facts, floor)
    if not clue_sets:
        return []

    clue_sets.sort(key=lambda clue_set: (clue_set.risk, -clue_set.space, len(clue_set.options)))
    clue_sets, wanted = _within_name_limit(clue_sets, classes[kind_id])
    named = dict(zip(wanted, graph.named(wanted, language=language), strict=True))
    label = "person" if kind_id == HUMAN else named[classes[kind_id]].value.label

    def is_cited(fact: Fact) -> bool:
        return all(drafter.support.supports(named[claim]) for claim in fact.claims)

    used = {option for clue_set in clue_sets for option in clue_set.options}
    cited = {option for option in used if is_cited(option.fact)}

    def rank(clue_set: ClueSet) -> tuple[int, float]:
        # Having no passage for a clue costs as much as halving `space`. Each clue costs half that.
        cost = sum(0.5 if option in cited else 1.5 for option in clue_set.options)
        return clue_set.risk.bit_length(), cost - clue_set.space.bit_length()

    clue_sets.sort(key=rank)
    suggestions: list[Suggestion] = []
    for _ in range(_MAX_SETS_TRIED):
        if not clue_sets or len(suggestions) == MAX_SUGGESTIONS:
            break
        best = clue_sets.pop(0)
        options = sorted(best.options, key=lambda option: _place_in_question(option.fact))
        branches = [
            Branch([named[claim] for claim in fact.claims], fact.blur, fact.rules[-1].within)
            for fact in (option.fact for option in options)
        ]
        counts = {option: _count(graph, option, kind_id, floor) for option in options}
        if narrow := {option for option, count in counts.items() if not _reaches(count, floor)}:
            clue_sets = [clue_set for clue_set in clue_sets if narrow.isdisjoint(clue_set.options)]
        elif draft := drafter.draft(item, branches, kind=Kind(item=kind_id, label=label)):
            by_clue = {
                clue.id: counts[option] for clue, option in zip(draft.clues, options, strict=True)
            }
            suggestions.append(Suggestion(draft, by_clue, best.space))
            clue_sets = [clue_set for clue_set in clue_sets if _differs(clue_set, best)]
    return suggestions


def _count(graph: Graph, option: Option, kind: str, floor: int) -> Count:
    """Return how many items of the kind fit a fact, asking the graph only if that is needed.

    The graph is not asked if the items were listed, or are already known to reach `floor`.
    """
    if option.is_listed or _reaches(option.count, floor):
        return option.count
    asked = option.fact.pattern()
    ask = GraphAsk(asked.but(triples=(*asked.triples, *kind_pattern(kind).triples)), effort="bound")
    return graph.ask_all([ask])[ask].count


def _reaches(count: Count, floor: int) -> bool:
    """Return whether a count proves that there are at least `floor` items."""
    return count.number is not None and count.number + (1 if count.capped else 0) >= floor


def prepare(
    workspace: Workspace,
    actor: Actor,
    item_id: str,
    set_name: str | None,
    floor: int,
    sources: Sequence[Source],
) -> tuple[Item, str, Drafter]:
    """Check a request for suggestions, and return the item, its labels' language and a drafter."""
    set_language = authorise(workspace, actor, Action.WRITE, set_name)
    language = "en"  # The wording is English whatever the set's language, so the labels are too.
    if floor < 1:
        raise InputError(f"A floor of {floor} means nothing. Give 1 or more.")
    if not (item := workspace.graph.items([item_id], language=language).get(item_id)):
        raise NotFoundError(
            f"There is no item {item_id} in {workspace.graph.name}. Search by name."
        )
    table = workspace.property_table
    support = SupportFinder(workspace, table, sources)
    return item, language, Drafter(workspace, table, support, set_language)


def _within_name_limit(
    clue_sets: Sequence[ClueSet], kind: GraphClaim
) -> tuple[list[ClueSet], list[GraphClaim]]:
    """Keep as many of the best clue sets as can have their names fetched in two requests.

    Returns those sets and their claims, which include the claim `kind`.
    """
    claims, ids, kept = {kind: None}, set(kind.ids()), []
    for clue_set in clue_sets[:500]:
        new = [
            claim
            for option in clue_set.options
            for claim in option.fact.claims
            if claim not in claims
        ]
        if len(more := ids.union(*(claim.ids() for claim in new))) <= _MAX_NAMES_FETCHED:
            claims |= dict.fromkeys(new)
            ids = more
            kept.append(clue_set)
    return kept, list(claims)


def _place_in_question(fact: Fact) -> tuple[int, int]:
    """Return a sort key that puts plain clues before nested ones, and a life's events in order."""
    return len(fact.claims), _ORDER_OF_AREAS.get(fact.rules[0].area, 0)


def _differs(clue_set: ClueSet, other: ClueSet) -> bool:
    """Return whether at least two of a set's clues use statements that the other set does not."""
    taken = {option.fact.claims for option in other.options}
    return sum(option.fact.claims not in taken for option in clue_set.options) >= 2
