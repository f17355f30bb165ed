"""Questions that start at a named anchor and lead, one sure step at a time, to another answer."""

from collections.abc import Sequence

from authoring.drafting.drafts import Branch, Suggestion
from authoring.drafting.facts import Claims, is_anachronism, read_claims, usable
from authoring.drafting.traits import MOST_SUGGESTIONS, prepare
from authoring.outside.graph.asks import Ask
from authoring.outside.graph.records import Claim
from authoring.people.permissions import Actor
from authoring.rules.text.properties import Rules
from authoring.rules.trail.patterns import pattern
from authoring.workspace import Workspace
from schemas.pattern import Count
from schemas.sources import Source

_MOST_STEPS, _MOST_TRIED = 3, 8
# Anybody can guess a country, a place lies in several areas, and P740 is also said of people.
_LEAD_NOWHERE = {"P17", "P131", "P740"}

_Path = tuple[Claim, ...]


def suggest_paths(
    workspace: Workspace,
    actor: Actor,
    item_id: str,
    *,
    set_name: str | None = None,
    floor: int = 20,
    sources: Sequence[Source] = (),
) -> list[Suggestion]:
    """Longest first. Each step has one value, so `floor`, which is about breadth, has no effect."""
    item, language, drafter = prepare(workspace, actor, item_id, set_name, floor, sources)
    graph, table = workspace.graph, drafter.table
    claims = read_claims(graph, [item.id])
    level: list[_Path] = [(claim,) for claim in _steps(claims, item.id, table)]
    paths: list[_Path] = []
    for _ in range(_MOST_STEPS - 1):
        level = [path for path in level if isinstance(path[-1].value, str)]
        claims |= read_claims(graph, [str(path[-1].value) for path in level])
        level = [
            (*path, claim)
            for path in level
            if not is_anachronism(claims, path[-1])
            for claim in _steps(claims, str(path[-1].value), table)
            if all(claim.value != old.subject and claim.property != old.property for old in path)
        ]
        paths = level + paths
    # One for each first step and kind of answer, so that they differ.
    paths = list({(p[0], p[-1].property): p for p in reversed(paths)}.values())
    paths = sorted(paths, key=len, reverse=True)[:_MOST_TRIED]
    wanted = list(dict.fromkeys(claim for path in paths for claim in path))
    named = dict(zip(wanted, graph.named(wanted, language=language), strict=True))
    paths.sort(key=lambda p: (-len(p), -sum(drafter.library.supports(named[c]) for c in p)))

    drafts = []
    for path in paths:
        branch = Branch([named[claim] for claim in reversed(path)])
        draft = drafter.draft(item, [branch], kind=None, away=True)
        if draft and (asked := pattern(draft, draft.clues)):
            if not isinstance(path[-1].value, str):
                label = named[path[-1]].property.label
                draft = draft.but(why_one=f"The graph records only one {label} for it.")
            drafts.append((draft, Ask(asked)))
    replies = graph.lists([ask for _, ask in drafts])
    return [
        Suggestion(draft, {draft.clues[0].id: Count(number=1)})
        for (draft, _), members in zip(drafts, replies, strict=True)
        if members.count == Count(number=1)
    ][:MOST_SUGGESTIONS]


def _steps(claims: Claims, item: str, table: Rules) -> list[Claim]:
    """The claims whose value is the only one that could be meant."""
    return [
        claim
        for claim, rule in usable(claims, item, table)
        if (rule.single or rule.closed)
        and len(claims[item][claim.property]) == 1
        and claim.property not in _LEAD_NOWHERE
    ]
