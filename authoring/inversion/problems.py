"""Advises an author on the weaknesses that a funnel shows, and offers a clue that would help."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from authoring.evidence.graph_facts import with_fact_as_clue
from authoring.inversion.funnel import Funnel
from authoring.inversion.near_misses import contradiction_test
from authoring.outside.graph.asks import GraphAsk
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, open_question
from authoring.questions.editing import change
from authoring.rules.text.properties import Rule
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.patterns import counted_node, paths_from, pattern
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.graph import Item, Statement
from schemas.pattern import Constant, Count, Pattern, Term, Triple, Variable
from schemas.trail import Node
from schemas.values import Date, DateRange, NumberRange

_MIN_CANDIDATES_OF_OFFER = 20
"""A fact is offered as a clue only if by itself it leaves at least this many candidates."""


def funnel_problems(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft, funnel: Funnel
) -> list[Finding]:
    """Return advice on a draft's funnel, as findings that block nothing.

    A clue that removes no candidate is never reported as a problem.
    """
    language = authorise(workspace, actor, Action.READ, set_name)
    found = [
        *_count_problems(draft, funnel),
        *_last_hop_problems(workspace, draft, funnel, language),
    ]
    return [Finding(code=code, message=message, blocking=False) for code, message in found]


def only_confirms(funnel: Funnel, clue_id: str) -> bool:
    """Return whether a clue removes none of the candidates that the clues before it leave.

    Such a clue is still useful, because it may exclude rivals that the graph lacks.
    """
    left = [step.so_far for step in funnel.steps.values()]
    position = list(funnel.steps).index(clue_id)
    return bool(
        position
        and _is_exactly(left[position - 1], left[position].number)
        and not left[position].capped
    )


def _is_exactly(count: Count | None, number: int | None) -> bool:
    return bool(count and count.number is not None and count == Count(number=number))


def _count_problems(draft: Draft, funnel: Funnel) -> Iterator[tuple[str, str]]:
    """Yield a code and a message for each weakness that the funnel's counts show."""
    clue_numbers = {clue.id: n for n, clue in enumerate(draft.clues, 1)}
    if not (funnel.tally and (node := counted_node(draft))):
        return
    if funnel.tally.fits is False:
        misfits = funnel.near.misfits if funnel.near else ()
        which = ", ".join(f"clue {clue_numbers[clue_id]}" for clue_id in misfits)
        yield "misfit", f"In the graph, {node.label} does not fit {which or 'the clues together'}."
        return
    if _is_exactly(funnel.tally.without_video, 1):
        yield "skippable", "The clues leave one answer without the video, so it can be skipped."
    if draft.video and draft.video.node == node.id:
        return  # the video alone settles it
    start = (draft.anchor_node or node).id
    links_from_anchor = {link.id for link in paths_from(start, draft.connections).get(node.id, ())}
    # A path from the anchor is meant to end at one item.
    path_clues = {
        clue_id for clue_id in funnel.steps if links_from_anchor & set(draft.clue(clue_id).links)
    }
    counted = "the answer" if node.id == draft.answer_node else node.label
    giveaways = {clue_id for clue_id, step in funnel.steps.items() if _is_exactly(step.alone, 1)}
    for clue_id in sorted(giveaways - path_clues, key=clue_numbers.__getitem__):
        yield (
            "gives_away",
            f"Clue {clue_numbers[clue_id]} alone gives {counted} away. Blur or replace it.",
        )
    for (first, second), count in funnel.pairs.items():
        if (
            _is_exactly(count, 1)
            and len(draft.clues) > 2
            and not {first, second} & (giveaways | path_clues)
        ):
            yield (
                "pair",
                f"Clues {clue_numbers[first]} and {clue_numbers[second]} together already "
                f"leave only {counted}, so a solver can ignore the rest. Blur one of them.",
            )
    for clue_id, step in funnel.steps.items():
        if clue_id in path_clues and _is_exactly(step.without, 1):
            yield (
                "skippable",
                f"The path in clue {clue_numbers[clue_id]} can be skipped: the rest is enough.",
            )
        elif _is_exactly(step.shortened, 1) and not _is_exactly(step.without, 1):
            last_hop = draft.link(draft.clue(clue_id).links[-1]).label
            yield (
                "skippable",
                f"The hop “{last_hop}” in clue {clue_numbers[clue_id]} can be skipped.",
            )


def _last_hop_problems(
    workspace: Workspace, draft: Draft, funnel: Funnel, language: str
) -> Iterator[tuple[str, str]]:
    """Yield a code and a message if the path's last link has several possible values."""
    if not (draft.anchor_node and draft.answer_node):
        return
    answer = draft.node(draft.answer_node)
    if not (path := paths_from(draft.anchor_node.id, draft.connections).get(answer.id)):
        return
    link = path[-1]
    forward = link.object == answer.id
    holder = draft.node(link.subject if forward else link.object)
    clues_choose_one = answer.item and funnel.tally and _is_exactly(funnel.tally.count, 1)
    if not (link.property and holder.item) or clues_choose_one:
        return
    read = workspace.graph.statements if forward else workspace.graph.incoming
    values = dict.fromkeys(
        (fact.value if forward else fact.subject).label
        for fact in read(holder.item, language=language)
        if fact.property.id == link.property
    )
    if len(values) > 1:
        examples = "; ".join(list(values)[:4]) + ("; …" if len(values) > 4 else "")
        yield (
            "several_values",
            f"{holder.label} is linked by “{link.label}” to several things ({examples}). "
            "Add a clue that says which one.",
        )


@dataclass(frozen=True)
class ClueOffer:
    """A fact about the counted node that is proposed to the author as a further clue."""

    fact: Statement
    blur: DateRange | NumberRange | None
    """The range that the clue would give in place of a date or a number."""
    alone: Count
    """How many candidates the clue would leave by itself."""
    contradicts: int
    """How many near misses the clue would rule out."""


def offer_clue(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft, funnel: Funnel
) -> ClueOffer | None:
    """Return the broad fact that rules out the most near misses, or None if none rules out any.

    Of facts that rule out equally many, the one that leaves the most candidates alone is chosen.
    """
    language, graph = authorise(workspace, actor, Action.READ, set_name), workspace.graph
    node, whole = counted_node(draft), pattern(draft, draft.clues)
    if not (node and node.item and whole and funnel.near and funnel.near.lacks):
        return None
    target = Variable(name=node.id)
    own_triples = [triple for triple in whole.triples if triple.subject == target]
    kinds = [
        triple
        for triple in own_triples
        if node.kind and triple.object == Constant(item=node.kind.item)
    ]
    trials = []
    for fact in graph.statements(node.item, language=language):
        rule = workspace.property_table.get(fact.property.id, Rule())
        if (
            rule.single
            and rule.allow
            and all(triple.property != fact.property.id for triple in own_triples)
        ):
            for term in _clue_values(fact):
                triple = Triple(subject=target, property=fact.property.id, object=term)
                asked = Pattern(target=target, triples=(triple, *kinds))
                test = contradiction_test(workspace, asked, tuple(funnel.near.lacks))
                trials.append((fact, term, GraphAsk(asked, effort="bound"), test))
    tested = graph.ask_all([ask for *_, test in trials for ask in test.asks])
    ranked = [(len(test.contradicted(tested)), fact, term, ask) for fact, term, ask, test in trials]
    ranked.sort(key=lambda trial: -trial[0])
    # Showing that a fact is broad may take a scan, so only the most useful are counted.
    for contradicts, group in groupby(ranked, key=lambda trial: trial[0]):
        equals = list(group) if contradicts else []
        alone = graph.ask_all([ask for *_, ask in equals])
        offers = [
            ClueOffer(fact, _blur_in(term), alone[ask].count, contradicts)
            for _, fact, term, ask in equals
            if (alone[ask].count.number or 0) >= _MIN_CANDIDATES_OF_OFFER
        ]
        if offers:
            return max(offers, key=lambda candidate: candidate.alone.number or 0)
    return None


def _blur_in(term: Term) -> DateRange | NumberRange | None:
    return term if isinstance(term, DateRange | NumberRange) else None


def take_offered_clue(
    workspace: Workspace, actor: Actor, question_id: str, offered: ClueOffer
) -> None:
    """Add an offered fact to the question's working copy, as a new clue."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language

    def add(draft: Draft) -> Draft:
        return with_fact_as_clue(draft, workspace, offered.fact, language, offered.blur)

    change(workspace, actor, question_id, add)


def _clue_values(fact: Statement) -> list[Term]:
    """Return what a clue could give as this fact's value: its item, or ranges around the value."""
    if isinstance(fact.value, Item):
        return [Constant(item=fact.value.id)]
    ranges = blur_choices(Node(label="", value=fact.value))
    return [*(ranges[-3:] if isinstance(fact.value, Date) else ranges)]
