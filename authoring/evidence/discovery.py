"""Helps an author to find pages and passages that support a link, and further nodes in them.

In this module, `part` is the id of the link or sentence clue that the author is working on, or
else `THE_ANSWER`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter

from authoring.anchors.resolve import named_in
from authoring.errors import InputError
from authoring.evidence.citations import cite
from authoring.evidence.graph_facts import with_fact
from authoring.evidence.sources import read_source
from authoring.outside.search.engines import search
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_question, open_question
from authoring.questions.editing import change
from authoring.rules.grading.showing import find_answer
from authoring.rules.text import dates
from authoring.rules.text.names import find_names
from authoring.rules.text.passages import PassageIndex, search_terms
from authoring.rules.text.properties import Rule, property_rules
from authoring.rules.text.quotes import sentences
from authoring.rules.text.short_names import surname
from authoring.rules.text.words import keywords
from authoring.rules.trail.links import add_link, link_for, node_for
from authoring.work.disclosure import Material, require_allowed
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.sources import THE_ANSWER, Citation, FirstPage, Passage, Reading, Source
from schemas.trail import Node
from schemas.values import Date, Number

_MAX_LEADS = 40
_LONGEST_PASSAGE = 700
_PIECE = re.compile(
    rf"\S.{{0,{_LONGEST_PASSAGE}}}(?<=[^\s\d-])(?=\s|$)|\S.{{0,{_LONGEST_PASSAGE}}}"
)
_PASSAGES_FOR_ITEMS = 12


@dataclass(frozen=True)
class Lead:
    """A passage of a source that may be worth citing."""

    passage: Passage
    marks: tuple[tuple[int, int], ...]
    """The character spans to highlight, where the passage has a name or a word that was sought."""
    both_ends: bool
    """Whether the passage, together with the page's title, names both nodes of the link."""


def search_for_evidence(
    workspace: Workspace, actor: Actor, question_id: str, query: str
) -> FirstPage:
    """Run an author's own search for evidence. The search check never sees its results."""
    with workspace.database.transaction(writes=False) as db:
        set_name = find_question(db, actor, question_id, Action.WRITE).set_name
        require_allowed(db, Material(set_name, question_id), workspace.settings.search.engine)
    if not query.strip():
        raise InputError("Type what to search for.")
    return search(workspace.settings.search, workspace.root, query)


def suggested_searches(draft: Draft, node: Node | None, part: str | None) -> list[str]:
    """Suggest search queries: for the link or clue `part`, for the node, and for other media."""
    queries: list[str] = []
    if part == THE_ANSWER:
        queries += draft.answers[:1]
    elif part:
        ends = " ".join(end.label for end in _nodes_of_part(draft, part))
        clue_keywords = next(
            (" ".join(keywords(clue.text)[:8]) for clue in draft.clues if clue.id == part), ""
        )
        queries.append(f"{ends} {clue_keywords}".strip())
    if node:
        queries += [f"{node.label} {suffix}".strip() for suffix in ("", "archive", "pdf", "video")]
    return list(dict.fromkeys(queries))


def references_for(draft: Draft, node: Node | None, part: str | None) -> dict[str, str]:
    """Return the unsaved addresses that the graph cites, each with what it is a source for.

    The references of the link `part` come first, then those of the node's links, then Wikipedia
    articles.
    """
    links = [link for link in draft.links if node and node.id in (link.subject, link.object)]
    links = [link for link in draft.links if link.id == part] + links
    found: dict[str, str] = {}
    for link in links:
        for url in link.references:
            found.setdefault(url, draft.says(link))
    for about in (*(_nodes_of_part(draft, part) if part else ()), node):
        if about and about.article:
            found.setdefault(about.article, f"The article on {about.label}")
    saved = {source.url for source in draft.sources}
    return {url: about for url, about in found.items() if url not in saved}


def find_leads(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    draft: Draft,
    source: Source,
    part: str | None,
    typed: str = "",
) -> list[Lead]:
    """Return the sentences of a source that are most likely to support the link or clue `part`.

    Sentences that name both ends of the link come first, and otherwise those that share the rarest
    words with it. If the author `typed` words to look for, only sentences with those are returned.
    """
    passages = _sentences_of(read_source(workspace, actor, question_id, source))
    if part == THE_ANSWER and not typed:
        return _leads_to_answer(draft, passages)
    ends = [_spellings(node) for node in _nodes_of_part(draft, part)] if part and not typed else []
    wanted = keywords(typed or (draft.claim(part) if part else ""))
    terms = search_terms(*chain(wanted, *ends))
    index = PassageIndex(passage.text for passage in passages)
    order = index.ranked(terms)
    if typed:
        order = [n for n in order if index.contains_any(n, terms)]
    # A page about one end need not name it again.
    in_title = [bool(find_names(source.title, names)) for names in ends]
    ranked = []
    for n in order[: _MAX_LEADS * 10]:
        named = [find_names(passages[n].text, names) for names in ends]
        both = len(ends) == 2 and any(named) and all(map(any, zip(named, in_title, strict=True)))
        mentions = chain(*named, find_names(passages[n].text, wanted))
        marks = sorted({found[1:] for found in mentions}, key=lambda span: (span[0], -span[1]))
        priority = (both, both and all(named))
        ranked.append((priority, Lead(passages[n], tuple(marks), both)))
    ranked.sort(key=itemgetter(0), reverse=True)
    return [lead for _, lead in ranked[:_MAX_LEADS]]


def _sentences_of(reading: Reading) -> list[Passage]:
    """Split a source into its sentences, in order, and cut up those too long to show."""
    return [
        Passage(text=piece, locator=passage.locator)
        for passage in reading.passages
        for text in sentences(passage.text)
        for piece in ([text] if len(text) <= _LONGEST_PASSAGE else _PIECE.findall(text))
        if not re.fullmatch(r"\W*\d{0,2}\W*", piece)  # a line's number
    ]


def _leads_to_answer(draft: Draft, passages: Sequence[Passage]) -> list[Lead]:
    """Return the sentences that show the answer, those most like the question first."""
    index = PassageIndex(passage.text for passage in passages)
    leads = (
        Lead(passages[n], tuple(mention[1:] for mention in found), both_ends=False)
        for n in index.ranked(search_terms(draft.question))
        if (found := find_answer(passages[n].text, draft.answers))
    )
    return list(islice(leads, _MAX_LEADS))


def mentioned_items(
    workspace: Workspace, actor: Actor, question_id: str, draft: Draft, source: Source, node: Node
) -> list[tuple[Item, Passage]]:
    """Return the items that a source names and the trail lacks, each with a passage that names it.

    Items from passages that mention the node come first.
    """
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    about = find_leads(workspace, actor, question_id, draft, source, None, node.label)
    rest = find_leads(workspace, actor, question_id, draft, source, None)
    passages = list(dict.fromkeys(lead.passage for lead in (*about, *rest)))[:_PASSAGES_FOR_ITEMS]
    known = {on_trail.item for on_trail in draft.nodes}
    return [
        (item, passages[position])
        for position, item in named_in(workspace, [passage.text for passage in passages], language)
        if item.id not in known
    ]


def link_mentioned_item(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    start: Node,
    label: str,
    item: Item,
    source: Source,
    quote: str,
) -> str:
    """Link the node `start` to an item that a quote names, cite it, and return the item's node id.

    If the graph has a statement between the two, the link is that statement. Otherwise it is a link
    off the graph, with this `label`. If another sentence about the item says more of what the link
    does, that one is cited in place of the quote.
    """
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    pairs = [(start.item, item.id), (item.id, start.item)] if start.item else []
    facts = (
        fact
        for subject, value in pairs
        for fact in workspace.graph.statements(str(subject), language=language)
        if isinstance(fact.value, Item) and fact.value.id == value
    )
    fact = next(facts, None)
    if fact:
        rule = property_rules().get(fact.property.id, Rule())
        label = f"{label} {fact.property.label} {rule.cues}"
    passages = _sentences_of(read_source(workspace, actor, question_id, source))
    supporting = _supporting_sentence(passages, start, label, node_for(item), quote)

    def extend(draft: Draft) -> Draft:
        draft = (
            with_fact(workspace, draft, fact) if fact else add_link(draft, start.id, label, item)
        )
        link = (fact and link_for(draft, fact)) or draft.links[-1]
        return cite(draft, workspace, source.id, link.id, supporting.text, supporting.locator)

    draft = change(workspace, actor, question_id, extend)
    return next(node.id for node in draft.nodes if node.item == item.id)


def _supporting_sentence(
    passages: Sequence[Passage], start: Node, label: str, end: Node, quote: str
) -> Passage:
    """Return the words about the node `end` that have most of a link's label, or else the quote.

    A sentence may call the node "he" or "it", so each that names it is also tried with the next.
    """
    choices = [Passage(text=quote, locator="")]
    naming = [n for n, passage in enumerate(passages) if find_names(passage.text, _spellings(end))]
    choices += [passages[n] for n in naming]
    choices += [
        passages[n].but(text=f"{passages[n].text} {following.text}")
        for n in naming
        for following in passages[n + 1 : n + 2]
        if following.locator == passages[n].locator
    ]
    wanted = search_terms(label) - search_terms(*start.names, *end.names)

    def fit(passage: Passage) -> tuple[int, bool]:
        shared = len(wanted & search_terms(passage.text))
        return shared, bool(shared and find_names(passage.text, _spellings(start)))

    best = max(choices, key=lambda passage: fit(passage)[0])
    # Of equally good single sentences, one that names both ends is the better evidence.
    singles = [one for one in choices[: len(naming) + 1] if fit(one)[0] == fit(best)[0]]
    return max(singles, key=fit, default=best)


def is_unrelated(draft: Draft, citation: Citation) -> bool:
    """Return whether a quote shares no significant word with the link or clue that it supports."""
    if citation.supports == THE_ANSWER:
        return not find_answer(citation.quote, draft.answers)
    names = (name for node in _nodes_of_part(draft, citation.supports) for name in _spellings(node))
    wanted = search_terms(*names, *keywords(draft.claim(citation.supports)))
    return wanted.isdisjoint(search_terms(citation.quote))


def _nodes_of_part(draft: Draft, part: str) -> Sequence[Node]:
    """Return a link's two nodes, or the node of a sentence clue or the answer, if it has one."""
    for link in draft.links:
        if link.id == part:
            return [draft.node(link.subject), draft.node(link.object)]
    about = draft.answer_node if part == THE_ANSWER else draft.clue(part).node
    return [draft.node(about)] if about else []


def _spellings(node: Node) -> list[str]:
    """Return the ways in which a page might write a node's name, date or number."""
    if isinstance(node.value, Date):
        return [*dates.date_spellings(node.value), str(node.value.year)]
    if isinstance(node.value, Number):
        return [f"{node.value.amount.normalize():{comma}f}" for comma in ("", ",")]
    return [*node.names, *filter(None, [surname(node.label, person=False)])]
