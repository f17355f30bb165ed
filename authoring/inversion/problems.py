"""What is wrong with a funnel, in plain words, and a clue that would help."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from authoring.evidence.graph_facts import follow
from authoring.inversion.funnel import Funnel
from authoring.inversion.near_misses import contradiction_test
from authoring.outside.graph.asks import Ask
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.questions.editing import change
from authoring.rules.text.properties import Rule
from authoring.rules.trail.blur import blurs
from authoring.rules.trail.clues import add_fact, change_node
from authoring.rules.trail.patterns import counted_node, paths_from, pattern
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.graph import Item, Statement
from schemas.pattern import Constant, Count, Pattern, Term, Triple, Variable
from schemas.trail import Node
from schemas.values import Date, DateRange, NumberRange

BROAD = 20


def problems(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft, funnel: Funnel
) -> list[Finding]:
    """Advice only: none of these blocks. A clue that removes nobody is never one of them."""
    language = authorise(workspace, actor, Action.READ, set_name)
    found = [*_of_counts(draft, funnel), *_of_last_hop(workspace, draft, funnel, language)]
    return [Finding(code=code, message=message, blocking=False) for code, message in found]


def confirms(funnel: Funnel, clue_id: str) -> bool:
    """It removes nobody here, but may be what excludes the rivals that the graph lacks."""
    left = [step.so_far for step in funnel.steps.values()]
    place = list(funnel.steps).index(clue_id)
    return bool(place and _is(left[place - 1], left[place].number) and not left[place].capped)


def _is(count: Count | None, number: int | None) -> bool:
    return bool(count and count.number is not None and count == Count(number=number))


def _of_counts(draft: Draft, funnel: Funnel) -> Iterator[tuple[str, str]]:
    number = {clue.id: n for n, clue in enumerate(draft.clues, 1)}
    if not (funnel.tally and (node := counted_node(draft))):
        return
    if funnel.tally.fits is False:
        misfits = funnel.near.misfits if funnel.near else ()
        which = ", ".join(f"clue {number[key]}" for key in misfits)
        yield "misfit", f"In the graph, {node.label} does not fit {which or 'the clues together'}."
        return
    if _is(funnel.tally.without_video, 1):
        yield "skippable", "The clues leave one answer without the video, so it can be skipped."
    if draft.video and draft.video.node == node.id:
        return  # the video alone settles it
    start = (draft.anchor_node or node).id
    away = {link.id for link in paths_from(start, draft.links).get(node.id, ())}
    # A path from the anchor is meant to end at one item.
    paths = {key for key in funnel.steps if away & set(draft.clue(key).links)}
    telling = {key for key, step in funnel.steps.items() if _is(step.alone, 1)}
    for key in sorted(telling - paths, key=number.__getitem__):
        yield "gives_away", f"Clue {number[key]} alone gives the answer away. Blur or replace it."
    for (one, other), count in funnel.pairs.items():
        if _is(count, 1) and len(draft.clues) > 2 and not {one, other} & (telling | paths):
            yield (
                "pair",
                f"Clues {number[one]} and {number[other]} together already leave only the "
                "answer, so a solver can ignore the rest. Blur one of them.",
            )
    for key, step in funnel.steps.items():
        if key in paths and _is(step.without, 1):
            yield "skippable", f"The path in clue {number[key]} can be skipped: the rest is enough."
        elif _is(step.shortened, 1) and not _is(step.without, 1):
            last = draft.link(draft.clue(key).links[-1]).label
            yield "skippable", f"The hop “{last}” in clue {number[key]} can be skipped."


def _of_last_hop(
    workspace: Workspace, draft: Draft, funnel: Funnel, language: str
) -> Iterator[tuple[str, str]]:
    """The path's last link gives several values, and no other clue chooses among them."""
    if not (draft.anchor_node and draft.answer_node):
        return
    answer = draft.node(draft.answer_node)
    for link in paths_from(draft.anchor_node.id, draft.links).get(answer.id, ())[-1:]:
        forward = link.object == answer.id
        holder = draft.node(link.subject if forward else link.object)
        chosen = answer.item and funnel.tally and _is(funnel.tally.count, 1)
        if link.property and holder.item and not chosen:
            read = workspace.graph.statements if forward else workspace.graph.incoming
            values = dict.fromkeys(
                (fact.value if forward else fact.subject).label
                for fact in read(holder.item, language=language)
                if fact.property.id == link.property
            )
            if len(values) > 1:
                some = "; ".join(list(values)[:4]) + "; …" * (len(values) > 4)
                yield (
                    "several_values",
                    f"{holder.label} is linked by “{link.label}” to several things ({some}). "
                    "Add a clue that says which one.",
                )


@dataclass(frozen=True)
class Offer:
    fact: Statement
    blur: DateRange | NumberRange | None
    alone: Count
    contradicts: int


def offer(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft, funnel: Funnel
) -> Offer | None:
    """The broad fact that contradicts the most near misses; the broadest of equals."""
    language, graph = authorise(workspace, actor, Action.READ, set_name), workspace.graph
    node, whole = counted_node(draft), pattern(draft, draft.clues)
    if not (node and node.item and whole and funnel.near and funnel.near.lacks):
        return None
    target = Variable(name=node.id)
    own = [triple for triple in whole.triples if triple.subject == target]
    kinds = [
        triple for triple in own if node.kind and triple.object == Constant(item=node.kind.item)
    ]
    trials = []
    for fact in graph.statements(node.item, language=language):
        rule = workspace.property_table.get(fact.property.id, Rule())
        if rule.single and rule.allow and all(t.property != fact.property.id for t in own):
            for term in _ways_to_tell(fact):
                triple = Triple(subject=target, property=fact.property.id, object=term)
                asked = Pattern(target=target, triples=(triple, *kinds))
                test = contradiction_test(workspace, asked, tuple(funnel.near.lacks))
                trials.append((fact, term, Ask(asked, effort="bound"), test))
    tested = graph.ask_all([ask for *_, test in trials for ask in test.asks])
    ranked = [(len(test.contradicted(tested)), fact, term, ask) for fact, term, ask, test in trials]
    ranked.sort(key=lambda trial: -trial[0])
    # Showing that a fact is broad may take a scan, so only the most useful are counted.
    for contradicts, group in groupby(ranked, key=lambda trial: trial[0]):
        equals = list(group) if contradicts else []
        alone = graph.ask_all([ask for *_, ask in equals])
        offers = [
            Offer(fact, _blur_in(term), alone[ask].count, contradicts)
            for _, fact, term, ask in equals
            if (alone[ask].count.number or 0) >= BROAD
        ]
        if offers:
            return max(offers, key=lambda one: one.alone.number or 0)
    return None


def _blur_in(term: Term) -> DateRange | NumberRange | None:
    return term if isinstance(term, DateRange | NumberRange) else None


def take(workspace: Workspace, actor: Actor, question_id: str, offered: Offer) -> None:
    link = follow(workspace, actor, question_id, offered.fact)

    def add(draft: Draft) -> Draft:
        return change_node(add_fact(draft, link.id), link.object, blur=offered.blur)

    change(workspace, actor, question_id, add)


def _ways_to_tell(fact: Statement) -> list[Term]:
    if isinstance(fact.value, Item):
        return [Constant(item=fact.value.id)]
    ranges = blurs(Node(label="", value=fact.value))
    return [*(ranges[-3:] if isinstance(fact.value, Date) else ranges)]
