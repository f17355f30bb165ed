"""This module holds the edits that turn a trail into clues. Each returns a new draft."""

from typing import Any

from authoring.errors import InputError
from authoring.rules.text.codes import codes_among
from authoring.rules.text.words import collapse_spaces, fold
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.patterns import paths_from
from authoring.rules.trail.phrases import phrase
from schemas.draft import Draft
from schemas.trail import Clue, Node


def choose_answer(draft: Draft, node_id: str) -> Draft:
    """Make a node the answer. Its other names become aliases, and fact clues now start at it."""
    node = draft.node(node_id)
    facts = [clue for clue in draft.clues if clue.kind == "fact"]
    former = draft.answer_node
    draft = draft.but(answer_node=node_id, answer=node.label, aliases=other_names(node))
    for clue in facts:
        draft = change_clue(draft, clue.id, links=_branch(draft, clue.links[-1]))
    ends = [end for link in draft.links for end in (link.subject, link.object)]
    if former and former != node_id and draft.video and former == draft.video.node:
        kind = draft.node(former).kind
        draft = change_node(
            draft, former, called=f"the {kind.label if kind else 'subject'} in the video"
        )
    elif former and former != node_id and ends.count(former) == 1:
        # Nothing else describes the former answer, so it is named again, or blurred if a value.
        vague = next(iter(blur_choices(draft.node(former))[-2:]), None)
        draft = change_node(draft, former, hidden=False, kind=None, blur=vague)
    return change_node(draft, node_id, hidden=True, blur=None, called="")


def other_names(node: Node) -> list[str]:
    """Return the node's aliases that count as right answers.

    Codes, which a node stored by an earlier version may have, are left out. So are names that
    differ from another only in case, accents or punctuation.
    """
    codes = codes_among(node.aliases, [node.label])
    names = {fold(name): name for name in reversed(node.names) if name not in codes}
    return [name for name in reversed(names.values()) if name != node.label]


def change_node(draft: Draft, node_id: str, told: bool | None = None, **changes: Any) -> Draft:
    """Change a node's fields, such as whether it is hidden or blurred, and reword the clues.

    `told` applies to a node that is a qualifier's value: it says whether clues mention it.
    """
    changed = draft.node(node_id).but(**changes)
    if node_id == draft.answer_node and (changed.blur or not changed.hidden):
        raise InputError("The answer is always hidden. Choose another answer first.")
    if told is not None and draft.node(node_id) not in draft.trail_nodes:
        links = [
            link.but(
                qualifiers=[q.but(told=told) if q.node == node_id else q for q in link.qualifiers]
            )
            for link in draft.links
        ]
        draft = draft.but(links=links)
    return reword_fact_clues(
        draft.but(nodes=[changed if n.id == node_id else n for n in draft.nodes])
    )


def add_fact(draft: Draft, link_id: str) -> Draft:
    """Make a clue of the branch from the answer to this link, hiding the nodes on the way."""
    if not draft.answer_node:
        raise InputError("Choose which node is the answer first, under Invert.")
    if any(link_id in clue.links for clue in draft.clues):
        return draft
    branch = _branch(draft, link_id)
    for near, far in zip(map(draft.link, branch), map(draft.link, branch[1:]), strict=False):
        for between in {near.subject, near.object} & {far.subject, far.object}:
            draft = change_node(draft, between, hidden=True)
    for clue in draft.clues:
        if clue.links and clue.links == branch[: len(clue.links)]:
            return reword_fact_clues(change_clue(draft, clue.id, links=branch))
    return reword_fact_clues(
        draft.but(clues=(*draft.clues, Clue(kind="fact", text="", links=branch)))
    )


def add_sentence(draft: Draft, text: str, node_id: str | None) -> Draft:
    """Add a sentence clue, which says something in prose about one node."""
    return _add(draft, Clue(kind="sentence", text=collapse_spaces(text), node=node_id))


def add_step(draft: Draft, text: str) -> Draft:
    """Add a worked step: a clue that the solver works out, and that needs no citation."""
    return _add(draft, Clue(kind="step", text=collapse_spaces(text)))


def change_clue(draft: Draft, clue_id: str, **changes: Any) -> Draft:
    changed = draft.clue(clue_id).but(**changes)
    return draft.but(clues=[changed if clue.id == clue_id else clue for clue in draft.clues])


def reword_clue(draft: Draft, clue_id: str, text: str) -> Draft:
    if not text.strip():
        raise InputError("Write what the clue says, or remove it.")
    return change_clue(draft, clue_id, text=collapse_spaces(text))


def remove_clue(draft: Draft, clue_id: str) -> Draft:
    """Remove a clue and its own citations. A fact's links stay on the trail, with theirs."""
    return draft.but(
        clues=[clue for clue in draft.clues if clue.id != clue_id],
        citations=[citation for citation in draft.citations if citation.supports != clue_id],
    )


def far_end(draft: Draft, clue: Clue) -> Node:
    """Return the node that a fact clue's links lead to, from the node that it is about."""
    here = clue.node or draft.answer_node
    for link in map(draft.link, clue.links):
        here = link.subject if link.object == here else link.object
    return draft.node(here or "")


def reword_fact_clues(draft: Draft) -> Draft:
    """Return the draft with each fact clue's text written afresh from its links and nodes."""
    return draft.but(
        clues=[
            clue.but(text=phrase(draft, [*map(draft.link, clue.links)], about=clue.node))
            if clue.links
            else clue
            for clue in draft.clues
        ]
    )


def _add(draft: Draft, clue: Clue) -> Draft:
    if not clue.text:
        raise InputError("Write what the clue says.")
    return draft.but(clues=(*draft.clues, clue))


def _branch(draft: Draft, link_id: str) -> tuple[str, ...]:
    """Return the ids of the links that lead from the answer to this link, ending with its own."""
    link = draft.link(link_id)
    others = [other for other in draft.links if other != link]
    paths = paths_from(draft.answer_node or link.subject, others)
    if not (ends := [end for end in (link.subject, link.object) if end in paths]):
        raise InputError("No chain of links leads from the answer to that fact. Follow one first.")
    # A link that closes a cycle must not be reached through a node that another clue names.
    named = {far_end(draft, c).id for c in draft.clues if c.links and link_id not in c.links}
    near = min(ends, key=lambda end: (bool(paths[end]), end in named))
    return (*(step.id for step in paths[near]), link_id)
