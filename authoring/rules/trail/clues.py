"""This module holds the edits that turn a trail into clues. Each returns a new draft.

None of them adds words to the question or changes the author's. For that, see `question_text.py`.
"""

from typing import Any

from authoring.errors import InputError
from authoring.rules.text.codes import codes_among
from authoring.rules.text.words import collapse_spaces, fold
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.fact_words import generated_clues, regenerate, renew_fact_words
from authoring.rules.trail.implied import unused_implied_answer
from authoring.rules.trail.patterns import clue_path, is_counted, paths_from
from authoring.rules.trail.stretches import own_span
from schemas.draft import Draft
from schemas.trail import Clue, Node, SeedAnchor


def choose_answer(draft: Draft, node_id: str) -> Draft:
    """Make a node the answer, and its other names aliases. Every clue keeps all of its links.

    The aliases that the author typed stay if the answer is still the same thing.
    """
    before, node, former = draft, draft.node(node_id), draft.answer_node
    is_same = is_name_of(node, draft.answer) or (former == node_id and not draft.answer.strip())
    typed = [draft.answer.strip(), *draft.aliases] if is_same else []
    aliases = [name for name in (*typed, *other_names(node)) if fold(name) != fold(node.label)]
    generated = generated_clues(draft)
    draft = with_node(draft, node.but(hidden=True, blur=None, called="")).but(
        answer_node=node_id,
        answer=node.label,
        aliases=list(dict.fromkeys(filter(None, aliases))),
        clues=[_facing(draft, clue, node_id, bool(generated)) for clue in draft.clues],
    )
    if former and former != node_id:
        draft = with_node(draft, _as_former_answer(draft, draft.node(former)))
        if unused_implied_answer(before):
            is_anchor = draft.anchor and draft.anchor.node == former
            draft = draft.but(
                nodes=[other for other in draft.nodes if other.id != former],
                anchor=SeedAnchor(seed=node.label, node=node_id) if is_anchor else draft.anchor,
            )
    bridge = _bridge(before, draft)
    draft = renew_fact_words(before, draft.but(clues=(*draft.clues, *bridge)))
    return regenerate(draft, generated | {bridge[0].id}) if generated and bridge else draft


def is_name_of(node: Node, text: str) -> bool:
    """Tell whether a text is one of a node's names, or some of its words, such as a surname."""
    typed = set(fold(text).split())
    return bool(typed) and any(typed <= set(fold(name).split()) for name in node.names)


def called_in_video(node: Node) -> Node:
    """Return a video's anchor, described as the question gives it when it is not the answer."""
    return node.but(called=f"the {node.kind.label if node.kind else 'subject'} in the video")


def other_names(node: Node) -> list[str]:
    """Return the node's aliases that count as right answers.

    Codes, which a node stored by an earlier version may have, are left out. So are names that
    differ from another only in case, accents or punctuation.
    """
    codes = codes_among(node.aliases, [node.label])
    names = {fold(name): name for name in reversed(node.names) if name not in codes}
    return [name for name in reversed(names.values()) if name != node.label]


def with_node(draft: Draft, node: Node) -> Draft:
    """Return the draft with a node in place of the one that has its id. No words change."""
    return draft.but(nodes=[node if old.id == node.id else old for old in draft.nodes])


def change_node(draft: Draft, node_id: str, told: bool | None = None, **changes: Any) -> Draft:
    """Change a node's fields, such as whether it is hidden or blurred, and reword its facts.

    `told` applies to a node that is a qualifier's value: it says whether clues mention it.
    """
    before, changed = draft, draft.node(node_id).but(**changes)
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
    return renew_fact_words(before, with_node(draft, changed))


def add_fact(draft: Draft, link_id: str) -> Draft:
    """Make a clue of the branch of links that ends in this one, hiding the nodes on the way.

    The branch starts at the answer, or as near to it as links go. If a clue in generated words is
    the start of the branch, that clue grows.
    """
    if any(link_id in clue.links for clue in draft.clues):
        return draft
    before, new = draft, _branch(draft, link_id)
    for between in clue_path(draft, new)[1:-1]:
        draft = with_node(draft, draft.node(between).but(hidden=True))
    for clue in draft.clues:
        is_start = clue.links and clue.links == new.links[: len(clue.links)]
        would_lose_words = own_span(draft, clue) and not draft.link(link_id).property
        if is_start and not clue.stretch and not would_lose_words:
            grown = change_clue(draft, clue.id, links=new.links, node=new.node)
            return renew_fact_words(before, grown)
    return renew_fact_words(before, draft.but(clues=(*draft.clues, new)))


def add_sentence(draft: Draft, words: str, node_id: str | None, to: str | None = None) -> Draft:
    """Add a sentence clue, which says something in prose about a node, and may lead to another."""
    clue = Clue(kind="sentence", text=collapse_spaces(words), node=node_id)
    return link_clue(_add(draft, clue), clue.id, to)


def change_clue(draft: Draft, clue_id: str, **changes: Any) -> Draft:
    return with_clue(draft, draft.clue(clue_id).but(**changes))


def with_clue(draft: Draft, clue: Clue) -> Draft:
    """Return the draft with a clue in place of the one that has its id."""
    return draft.but(clues=[clue if old.id == clue.id else old for old in draft.clues])


def remove_clue(draft: Draft, clue_id: str) -> Draft:
    """Remove a clue and its own citations. Its words stay in the question, as story.

    A fact's links stay on the trail, with their citations.
    """
    return draft.but(
        clues=[clue for clue in draft.clues if clue.id != clue_id],
        citations=[citation for citation in draft.citations if citation.supports != clue_id],
    )


def move_clue(draft: Draft, clue_id: str, node_id: str | None) -> Draft:
    """Have a sentence or a step be about another node, or about none. Its citations stay.

    A sentence that is moved to the node that it leads to is turned round.
    """
    clue = draft.clue(clue_id)
    if clue.kind == "fact":
        raise InputError("A fact belongs to the node that its link starts at. Add a sentence.")
    to = clue.node if clue.to == node_id else clue.to
    return change_clue(draft, clue_id, node=node_id, to=to if node_id else None)


def link_clue(draft: Draft, clue_id: str, to_id: str | None) -> Draft:
    """Have a sentence lead to another node, or with None, to no node."""
    clue = draft.clue(clue_id)
    if to_id and clue.kind != "sentence":
        raise InputError("Only a sentence can lead to a node that you choose. Add a sentence.")
    if to_id and not clue.node:
        raise InputError("Say which node this clue is about first, and then where it leads.")
    if to_id and to_id == clue.node:
        raise InputError(f"The clue is about {draft.node(to_id).label}. Lead it to another node.")
    return change_clue(draft, clue_id, to=to_id)


def set_working(draft: Draft, clue_id: str, working: str) -> Draft:
    """Set the reasoning that leads from a clue's quotes, or from the other clues, to its words."""
    return change_clue(draft, clue_id, working=working)


def make_step(draft: Draft, clue_id: str) -> Draft:
    """Turn an uncited sentence into a worked step."""
    clue = draft.clue(clue_id)
    if clue.kind == "fact" or draft.citations_of(clue_id):
        raise InputError("A fact or a cited clue cannot be a worked step. Give it a working.")
    if clue.to:
        name = draft.node(clue.to).label
        raise InputError(f"This clue leads to {name}, so it must be cited. Unlink it first.")
    return change_clue(draft, clue_id, kind="step")


def make_sentence(draft: Draft, clue_id: str) -> Draft:
    """Turn a worked step into a sentence, which must be cited."""
    if draft.clue(clue_id).kind == "fact":
        raise InputError("A fact stays a fact. To say it in your own words, reword it.")
    return change_clue(draft, clue_id, kind="sentence")


def far_end(draft: Draft, clue: Clue) -> Node:
    """Return the node that a fact clue's links lead to, from the node that it is about."""
    return draft.node(clue_path(draft, clue)[-1])


def _add(draft: Draft, clue: Clue) -> Draft:
    if not fold(clue.text):
        raise InputError("Write what the clue says.")
    return draft.but(clues=(*draft.clues, clue))


def _facing(draft: Draft, clue: Clue, answer: str, is_generated: bool) -> Clue:
    """Return a clue as it stands once this node is the answer.

    A fact that ends at the answer is turned round, unless the author's question already says it.
    """
    if not clue.links:
        return clue
    start, *_, end = clue_path(draft, clue)
    if start == answer:
        return clue if draft.answer_node == answer else clue.but(node=None)
    if end == answer and not clue.stretch and (is_generated or not own_span(draft, clue)):
        return clue.but(links=clue.links[::-1], node=None)
    return clue.but(node=start)


def _as_former_answer(draft: Draft, node: Node) -> Node:
    """Return the node that was the answer, as the question is now to give it."""
    if draft.video and draft.video.node == node.id:
        return called_in_video(node)
    links = [link for link in draft.connections if node.id in (link.subject, link.object)]
    is_described = any(
        node.id in (clue.node, clue.to) or (clue.stretch and node in draft.nodes_of(clue))
        for clue in draft.clues
    )
    if is_described or len(links) != 1 or not links[0].label:
        return node
    # Nothing else describes it, so it is named again, or blurred if it is a value.
    return node.but(hidden=False, kind=None, blur=next(iter(blur_choices(node)[-2:]), None))


def _bridge(before: Draft, after: Draft) -> list[Clue]:
    """Return the fact that joins a new answer to the former, if clues go uncounted without it."""
    if not (before.answer_node and after.answer_node) or all(
        is_counted(after, after.clue(clue.id)) for clue in before.clues if is_counted(before, clue)
    ):
        return []
    on_graph = [link for link in after.links if link.property]
    path = [link.id for link in paths_from(after.answer_node, on_graph).get(before.answer_node, ())]
    in_clues = {link for clue in after.clues for link in clue.links}
    return [] if in_clues.issuperset(path) else [Clue(kind="fact", text="", links=tuple(path))]


def _branch(draft: Draft, link_id: str) -> Clue:
    """Return a wordless fact whose links lead from the answer's side and end with this link.

    Links that the author has already put in their own words are not said again.
    """
    link = draft.link(link_id)
    worded = {part for clue in draft.clues if clue.stretch for part in clue.links}
    usable = [other for other in draft.links if other.label and other.id not in worded]
    joined = {*paths_from(link.subject, usable), *paths_from(link.object, usable)}
    anchor = draft.anchor.node if draft.anchor else None
    roots = filter(None, (draft.answer_node, anchor, link.subject))
    start = next(n for root in roots for n in paths_from(root, draft.connections) if n in joined)
    paths = paths_from(start, [other for other in usable if other != link])
    # A link that closes a cycle must not be reached through a node that another clue names.
    named = {far_end(draft, clue).id for clue in draft.clues if clue.links}
    ends = [end for end in (link.subject, link.object) if end in paths]
    near = min(ends, key=lambda end: (bool(paths[end]), end in named))
    links = (*(step.id for step in paths[near]), link_id)
    return Clue(
        kind="fact", text="", links=links, node=None if start == draft.answer_node else start
    )
