"""Questions whose answer is a given item, described by several broad facts."""

from collections.abc import Sequence

from authoring.drafting.clue_sets import Choice, search
from authoring.drafting.drafts import Branch, Drafter, Suggestion
from authoring.drafting.facts import Fact, facts_around, read_claims
from authoring.drafting.options import Option, kind_pattern
from authoring.drafting.passages import Library
from authoring.errors import InputError, NotFoundError
from authoring.outside.graph.asks import Ask
from authoring.outside.graph.base import Graph
from authoring.outside.graph.records import Claim
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF
from authoring.workspace import Workspace
from schemas.graph import Item
from schemas.pattern import Count
from schemas.sources import Source
from schemas.trail import Kind

MOST_SUGGESTIONS = 3
_MOST_TRIED = 12
_ORDER = {"birth": -2, "date": -2, "education": -1, "honours": 1, "death": 2, "end": 2}
_MOST_NAMES = 100  # two replies from a Wikibase
# A small copy of a graph has few sitelinks, so there the number of statements shows fame.
_FAMOUS_SITELINKS, _FAMOUS_STATEMENTS = 40, 60


def suggest(
    workspace: Workspace,
    actor: Actor,
    item_id: str,
    *,
    set_name: str | None = None,
    floor: int = 20,
    sources: Sequence[Source] = (),
) -> list[Suggestion]:
    """Best first; none if no set of clues obeys the rules. Each clue leaves at least `floor`."""
    item, language, drafter = prepare(workspace, actor, item_id, set_name, floor, sources)
    graph = workspace.graph
    claims = read_claims(graph, [item.id])
    classes = {c.value: c for c in claims[item.id][INSTANCE_OF] if isinstance(c.value, str)}
    if not classes:
        return []
    facts = facts_around(graph, item.id, claims, drafter.table)
    statements = sum(map(len, claims[item.id].values()))
    if item.sitelinks >= _FAMOUS_SITELINKS or (
        item.sitelinks <= 2 and statements >= _FAMOUS_STATEMENTS
    ):
        facts = [fact for fact in facts if not fact.names_a_neighbour]
    if len({fact.rules[0].area for fact in facts}) < 3:
        return []
    kind_id, choices = search(graph, item.id, list(classes), facts, floor)
    if not choices:
        return []

    choices.sort(key=lambda choice: (choice.risk, -choice.space, len(choice.options)))
    choices, wanted = _nameable(choices, classes[kind_id])
    named = dict(zip(wanted, graph.named(wanted, language=language), strict=True))
    label = "person" if kind_id == HUMAN else named[classes[kind_id]].value.label

    def is_cited(fact: Fact) -> bool:
        return all(drafter.library.supports(named[claim]) for claim in fact.claims)

    cited = {o for o in {o for c in choices for o in c.options} if is_cited(o.fact)}

    def rank(choice: Choice) -> tuple[int, float]:
        # A clue with no passage costs as much as halving the space; any further clue, half that.
        cost = sum(0.5 + (option not in cited) for option in choice.options)
        return choice.risk.bit_length(), cost - choice.space.bit_length()

    choices.sort(key=rank)
    found: list[Suggestion] = []
    for _ in range(_MOST_TRIED):
        if not choices or len(found) == MOST_SUGGESTIONS:
            break
        best = choices.pop(0)
        options = sorted(best.options, key=lambda option: _place_in_question(option.fact))
        branches = [
            Branch([named[claim] for claim in fact.claims], fact.blur, fact.rules[-1].within)
            for fact in (option.fact for option in options)
        ]
        counts = {option: _count(graph, option, kind_id, floor) for option in options}
        if narrow := {option for option, count in counts.items() if not _reaches(count, floor)}:
            choices = [choice for choice in choices if narrow.isdisjoint(choice.options)]
        elif draft := drafter.draft(item, branches, kind=Kind(item=kind_id, label=label)):
            by_clue = {clue.id: counts[o] for clue, o in zip(draft.clues, options, strict=True)}
            found.append(Suggestion(draft, by_clue, best.space))
            choices = [choice for choice in choices if _differs(choice, best)]
    return found


def _count(graph: Graph, option: Option, kind: str, floor: int) -> Count:
    """How many items of the kind a fact leaves. The graph is asked only if that is not proven."""
    if option.is_listed or _reaches(option.count, floor):
        return option.count
    asked = option.fact.pattern()
    ask = Ask(asked.but(triples=(*asked.triples, *kind_pattern(kind).triples)), effort="bound")
    return graph.ask_all([ask])[ask].count


def _reaches(count: Count, floor: int) -> bool:
    return count.number is not None and count.number + (1 if count.capped else 0) >= floor


def prepare(
    workspace: Workspace,
    actor: Actor,
    item_id: str,
    set_name: str | None,
    floor: int,
    sources: Sequence[Source],
) -> tuple[Item, str, Drafter]:
    """Check the request. Gives the item, the language of labels, and what writes the drafts."""
    set_language = authorise(workspace, actor, Action.WRITE, set_name)
    language = "en"  # The wording is English whatever the set's language, so the labels are too.
    if floor < 1:
        raise InputError(f"A floor of {floor} means nothing. Give 1 or more.")
    if not (item := workspace.graph.items([item_id], language=language).get(item_id)):
        raise NotFoundError(
            f"There is no item {item_id} in {workspace.graph.name}. Search by name."
        )
    table = workspace.property_table
    library = Library(workspace, table, sources)
    return item, language, Drafter(workspace, table, library, set_language)


def _nameable(choices: Sequence[Choice], kind: Claim) -> tuple[list[Choice], list[Claim]]:
    """As many of the best choices as can be named in two requests, and their claims."""
    claims, ids, kept = {kind: None}, set(kind.ids()), []
    for choice in choices[:500]:
        new = [c for option in choice.options for c in option.fact.claims if c not in claims]
        if len(more := ids.union(*(claim.ids() for claim in new))) <= _MOST_NAMES:
            claims |= dict.fromkeys(new)
            ids = more
            kept.append(choice)
    return kept, list(claims)


def _place_in_question(fact: Fact) -> tuple[int, int]:
    """Plain clues before nested ones, and a life in its order."""
    return len(fact.claims), _ORDER.get(fact.rules[0].area, 0)


def _differs(one: Choice, other: Choice) -> bool:
    """At least two of its clues rest on other statements."""
    taken = {option.fact.claims for option in other.options}
    return sum(option.fact.claims not in taken for option in one.options) >= 2
