"""Suggests questions that name an anchor and follow unambiguous links to a different answer."""

from collections.abc import Sequence

from authoring.drafting.drafts import Branch, Suggestion
from authoring.drafting.facts import Claims, is_anachronism, read_claims, usable_claims
from authoring.drafting.traits import MAX_SUGGESTIONS, prepare
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.entities import GraphClaim
from authoring.people.permissions import Actor
from authoring.rules.text.properties import Rules
from authoring.rules.trail.patterns import pattern
from authoring.workspace import Workspace
from schemas.pattern import Count
from schemas.sources import Source

_MAX_STEPS, _MAX_PATHS_TRIED = 3, 8
# Anybody can guess a country (P17), a place lies in several areas (P131), and "location of
# formation" (P740) is also said of people.
_UNUSABLE_PROPERTIES = {"P17", "P131", "P740"}

_Path = tuple[GraphClaim, ...]


def suggest_paths(
    workspace: Workspace,
    actor: Actor,
    item_id: str,
    *,
    set_name: str | None = None,
    floor: int = 20,
    sources: Sequence[Source] = (),
) -> list[Suggestion]:
    """Suggest questions that lead from an item to an answer two or three links away, longest first.

    Each link has only one value, so `floor`, which limits how narrow a clue may be, has no effect.
    """
    item, language, drafter = prepare(workspace, actor, item_id, set_name, floor, sources)
    graph, table = workspace.graph, drafter.table
    claims = read_claims(graph, [item.id])
    level: list[_Path] = [(claim,) for claim in _unambiguous_claims(claims, item.id, table)]
    paths: list[_Path] = []
    for _ in range(_MAX_STEPS - 1):
        level = [path for path in level if isinstance(path[-1].value, str)]
        claims |= read_claims(graph, [str(path[-1].value) for path in level])
        level = [
            (*path, claim)
            for path in level
            if not is_anachronism(claims, path[-1])
            for claim in _unambiguous_claims(claims, str(path[-1].value), table)
            if all(
                claim.value != earlier.subject and claim.property != earlier.property
                for earlier in path
            )
        ]
        paths = level + paths
    # Keep one path for each first step and last property, so that the suggestions differ.
    paths = list({(path[0], path[-1].property): path for path in reversed(paths)}.values())
    paths = sorted(paths, key=len, reverse=True)[:_MAX_PATHS_TRIED]
    wanted = list(dict.fromkeys(claim for path in paths for claim in path))
    named = dict(zip(wanted, graph.named(wanted, language=language), strict=True))
    paths.sort(
        key=lambda path: (
            -len(path),
            -sum(drafter.support.supports(named[claim]) for claim in path),
        )
    )

    drafts = []
    for path in paths:
        branch = Branch([named[claim] for claim in reversed(path)])
        draft = drafter.draft(item, [branch], kind=None, as_path=True)
        if draft and (asked := pattern(draft, draft.clues)):
            if not isinstance(path[-1].value, str):
                label = named[path[-1]].property.label
                draft = draft.but(why_one=f"The graph records only one {label} for it.")
            drafts.append((draft, GraphAsk(asked)))
    replies = graph.lists([ask for _, ask in drafts])
    return [
        Suggestion(draft, {draft.clues[0].id: Count(number=1)})
        for (draft, _), members in zip(drafts, replies, strict=True)
        if members.count == Count(number=1)
    ][:MAX_SUGGESTIONS]


def _unambiguous_claims(claims: Claims, item: str, table: Rules) -> list[GraphClaim]:
    """Return those of an item's claims whose value is the only one that could be meant."""
    return [
        claim
        for claim, rule in usable_claims(claims, item, table)
        if (rule.single or rule.closed)
        and len(claims[item][claim.property]) == 1
        and claim.property not in _UNUSABLE_PROPERTIES
    ]
