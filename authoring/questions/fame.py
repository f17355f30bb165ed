"""Looks up how well known items are, and warns of a question whose subject is famous.

Fame is never stored with a question, so looking it up changes no key and voids no vote.
"""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from authoring.errors import InputError, OutsideError
from authoring.outside.graph.cached_only import cached_only
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.gate.ease import fame_warnings, is_barely_begun, source_warnings
from authoring.rules.trail.fame import FEW_SITELINKS, Fame, sought_items
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Finding


def statements_show_fame(workspace: Workspace) -> bool:
    """Return whether statements count towards fame in the workspace's graph.

    Wikidata has every sitelink, so they do not count there: an obscure paper has hundreds.
    """
    return workspace.settings.graph.kind != "wikidata"


def fame_of(workspace: Workspace, item_ids: Collection[str]) -> dict[str, Fame]:
    """Return the fame of those of these items that the graph has, by their ids."""
    items = workspace.graph.items(list(item_ids))
    statements: Counter[str] = Counter()
    if statements_show_fame(workspace):
        unclear = {item.id for item in items.values() if item.sitelinks <= FEW_SITELINKS}
        statements.update(claim.subject for claim in workspace.graph.claims(sorted(unclear)))
    return {asked: Fame(item.sitelinks, statements[item.id]) for asked, item in items.items()}


def look_up_fame_warnings(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft
) -> list[Finding]:
    """Warn if a draft's answer or a hidden node is famous, or if the graph could not say."""
    authorise(workspace, actor, Action.READ, set_name)
    if is_barely_begun(draft) or not (items := sought_items(draft)):
        return []
    try:
        return fame_warnings(draft, fame_of(workspace, items))
    except (InputError, OutsideError) as error:
        message = f"Whether the subject is famous is unknown. {error}"
        return [Finding(code="fame_unknown", message=message, blocking=False)]


def ease_warnings(workspace: Workspace, actor: Actor, set_name: str, draft: Draft) -> list[Finding]:
    """Return the warnings that a draft is probably easy, without a request to a remote graph.

    Fame comes from an embedded graph or from cached replies. Where it is unknown, nothing is said.
    """
    authorise(workspace, actor, Action.READ, set_name)
    fame: dict[str, Fame] = {}
    for item_id in sought_items(draft):
        with cached_only(), suppress(InputError, OutsideError):
            fame |= fame_of(workspace, [item_id])
    return [*source_warnings(draft), *fame_warnings(draft, fame)]
