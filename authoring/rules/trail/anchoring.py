"""This module holds the edits that give a draft another anchor, and keep the author's work."""

from authoring.rules.trail.clues import (
    called_in_video,
    change_node,
    choose_answer,
    is_name_of,
    with_node,
)
from authoring.rules.trail.fact_words import renew_fact_words
from authoring.rules.trail.implied import has_implied_anchor
from authoring.rules.trail.links import page_citations
from authoring.rules.trail.nodes import (
    adopt_loose_sentences,
    answer_if_typed,
    clues_through,
    is_authors_work,
    node_named,
    remove_node,
    with_hidden_node,
)
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import Kind, SeedAnchor, VideoAnchor


def with_seed(draft: Draft, seed: str, thing: Item | str, kind: Kind | None = None) -> Draft:
    """Anchor a draft on an item or a name. It becomes the answer, unless the author chose one."""
    draft, node_id = _with_anchor_node(draft, thing, kind)
    return _with_answer(draft.but(anchor=SeedAnchor(seed=seed, node=node_id)), node_id)


def with_video_item(draft: Draft, item: Item, kind: Kind | None = None) -> Draft:
    """Say which item a draft's video shows. It becomes the answer, unless the author chose one."""
    draft, node_id = _with_anchor_node(draft, item, kind)
    draft = _with_answer(draft.but(anchor=draft.video and draft.video.but(node=node_id)), node_id)
    if draft.answer_node == node_id:
        return draft
    return renew_fact_words(draft, with_node(draft, called_in_video(draft.node(node_id))))


def with_video(draft: Draft, anchor: VideoAnchor) -> Draft:
    """Start a draft from a video, whose item is yet to be chosen."""
    return _without_unused_anchor(draft).but(anchor=anchor)


def without_seed(draft: Draft) -> Draft:
    """Take a draft's anchor away. Its node stays if the author has written or cited any of it."""
    return _without_unused_anchor(draft).but(anchor=None)


def _with_anchor_node(draft: Draft, thing: Item | str, kind: Kind | None) -> tuple[Draft, str]:
    """Return a draft that has a node for its new anchor, and that node's id."""
    former = draft.anchor_node
    if former and not (node_named(draft, thing) or has_implied_anchor(draft)):
        name = thing if isinstance(thing, str) else thing.label
        if draft.video or is_name_of(former, name):
            # The wrong item was picked, so what the author wrote is about the new one.
            draft, node = with_hidden_node(draft, thing)
            draft = draft.but(
                clues=[
                    clue.but(
                        node=node.id if clue.node == former.id and not clue.links else clue.node,
                        to=node.id if clue.to == former.id else clue.to,
                    )
                    for clue in draft.clues
                ]
            )
        draft = _without_unused_anchor(draft)
    draft, node = with_hidden_node(draft, thing)
    if kind and not node.kind:
        draft = change_node(draft, node.id, kind=kind)
    return adopt_loose_sentences(draft, node.id), node.id


def _without_unused_anchor(draft: Draft) -> Draft:
    """Drop the anchor's node with its facts, unless the author has written or cited anything of it.

    If the answer is only that node's names, it goes too, unless the author typed it first.
    """
    if not (node := draft.anchor_node) or has_implied_anchor(draft):
        return draft
    links = [link for link in draft.links if node.id in (link.subject, link.object)]
    if any(is_authors_work(draft, clue) for clue in clues_through(draft, node.id)) or any(
        not link.property or page_citations(draft, link.id) for link in links
    ):
        return draft
    if draft.answer_node == node.id and set(draft.answers) <= set(node.names):
        draft = draft.but(answer="", aliases=())
    return remove_node(draft, node.id)


def _with_answer(draft: Draft, node_id: str) -> Draft:
    """Make the anchor the answer if there is none, or if the typed answer names it."""
    if not draft.answer.strip():
        return choose_answer(draft, node_id)
    return answer_if_typed(draft, node_id)
