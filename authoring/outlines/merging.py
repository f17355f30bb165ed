"""Merges an outline into a draft, verifying whatever it adds. An empty draft gives a new one.

The outline is compared with the draft's own. What is the same in both is not touched, and neither
is anything that an outline cannot say.
"""

from dataclasses import dataclass

from authoring.errors import InputError
from authoring.evidence.sources import drop_source
from authoring.outlines.clues import MergedClues, match_clues
from authoring.outlines.corrected_files import with_corrected_files
from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.graph_values import with_graph_values
from authoring.outlines.nodes import MergedNodes, OpenGraph
from authoring.outlines.problems import Problem, problems_in
from authoring.outlines.quotes import MergedCitations
from authoring.outlines.sources import OutlineSources, StoreSource, save_named_sources
from authoring.questions.held_texts import HeldTexts
from authoring.rules.text.words import fold
from authoring.rules.trail.phrases import phrase
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.outline import Outline
from schemas.sets import OTHER_TOPIC, QuestionSet
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation
from schemas.trail import Clue, Link


@dataclass(frozen=True)
class MergedOutline:
    """The draft that an outline gives, and the outline's problems in the order of its clues."""

    draft: Draft
    problems: list[Problem]
    withheld: dict[int | None, list[Citation]]
    """The true quotes that are not cited because another failed, by their clue's number."""


def merge_outline(
    workspace: Workspace,
    question_set: QuestionSet,
    outline: Outline,
    base: Draft,
    store: StoreSource,
    open_graph: OpenGraph,
) -> MergedOutline:
    """Merge an outline into `base`. `store` and `open_graph` decide what may be reached."""
    for key in ("question", "answer"):
        if getattr(base, key).strip() and not getattr(outline, key).strip():
            raise InputError(f"The outline's {key} is empty. Write it.")
    base, outdated = with_corrected_files(workspace, outline, base, store)
    before = DraftAsOutline(base)
    outline = with_graph_values(outline, before.outline, open_graph, question_set.language)
    sources = save_named_sources(workspace, outline, before, store)
    nodes = MergedNodes(outline, before, open_graph, question_set.language)
    # Every name is found first, since an unknown one adds a node that any clue's links may need.
    ends = _ends_of_clues(outline, before.outline, nodes)
    answer_of = nodes.find(outline.answer_of, None) if outline.answer_of.strip() else None
    clues = MergedClues(workspace, before, nodes, open_graph, question_set.language)
    held = HeldTexts(workspace.root, workspace.files)
    quotes = MergedCitations(held, outline, before, sources)
    matches = match_clues(outline.clues, before)
    for number, (entry, old) in enumerate(zip(outline.clues, matches, strict=True), 1):
        clues.add(entry, *ends[number - 1], old)
        parts, former_parts = clues.clues[-1].needs_citing, old[0].needs_citing if old else ()
        is_reworded = not old or entry.words != old[1].words
        quotes.cite(number, entry.evidence, parts, former_parts, is_reworded=is_reworded)
    is_reworded = outline.answer != base.answer
    quotes.cite(None, outline.answer_evidence, [THE_ANSWER], [THE_ANSWER], is_reworded=is_reworded)
    links = _needed_links(before, nodes, clues, answer_of)
    draft = _assemble(sources, nodes, links, clues, quotes).but(
        question=outline.question,
        answer=outline.answer,
        aliases=outline.aliases,
        topic=_topic(outline.topic, base, question_set),
        why_one=outline.why_one,
    )
    draft = draft.but(clues=[_with_mark(base, _worded(draft, base, one)) for one in draft.clues])
    for source_id in outdated - {citation.source for citation in draft.citations}:
        draft = drop_source(draft, source_id)
    problems = [*nodes.problems, *clues.problems, *quotes.problems]
    reported = {problem.message for problem in problems}
    problems += [
        Problem("source_not_saved", None, message)
        for message in sources.failed.values()
        if message not in reported
    ]
    problems += list(problems_in(draft, outline, problems))
    problems.sort(key=lambda problem: (problem.clue is None, problem.clue or 0))
    return MergedOutline(draft, list(dict.fromkeys(problems)), quotes.withheld)


def _ends_of_clues(
    outline: Outline, own: Outline, nodes: MergedNodes
) -> list[tuple[str | None, str | None]]:
    """Return the ids of the nodes that each clue is about and leads to.

    A new clue that links or claims something, and does not say of what, is about the answer.
    """
    ends = []
    for number, entry in enumerate(outline.clues, 1):
        about = nodes.find(entry.about, number) if entry.about.strip() else None
        to = nodes.find(entry.to, number) if entry.to.strip() else None
        if not about and (to or entry.property) and entry not in own.clues:
            about = nodes.answer_id()
        ends.append((about, to))
    return ends


def _needed_links(
    before: DraftAsOutline, nodes: MergedNodes, clues: MergedClues, answer_of: str | None
) -> list[Link]:
    """Return the links of the clues, those that were in no clue, and the one for `answer_of`."""
    unwanted = {link for clue in before.draft.clues for link in clue.links}
    unwanted -= {link for clue in clues.clues for link in clue.links}
    links, old = list(clues.links.values()), before.answer_link
    wanted_ends = (answer_of, nodes.answer_id()) if answer_of else None
    if wanted_ends != (old and (old.subject, old.object)):
        unwanted |= {old.id} if old else set()
        if answer_of and answer_of == nodes.answer:
            message = "answer_of names the answer itself. Name another node, or leave it out."
            nodes.problems.append(Problem("unknown_node", None, message))
        elif answer_of:
            links.append(Link(subject=answer_of, label="", object=nodes.answer_id()))
    return [
        link
        for link in links
        if link.id not in unwanted and not any(map(nodes.is_dropped, (link.subject, link.object)))
    ]


def _assemble(
    sources: OutlineSources,
    nodes: MergedNodes,
    links: list[Link],
    clues: MergedClues,
    quotes: MergedCitations,
) -> Draft:
    """Put the merged parts into one draft, leaving out whatever belonged only to removed parts."""
    base, anchor = sources.draft, nodes.anchor()
    needed = _nodes_in(links) | {nodes.answer, anchor.node if anchor else None}
    needed |= {end for clue in clues.clues for end in (clue.node, clue.to)}
    # A node that was on no link, and that the outline could not list, has no reason to go.
    loose = {node.id for node in base.nodes} - _nodes_in(list(base.links))
    needed |= {node_id for node_id in loose if not nodes.is_dropped(node_id)}
    parts = {THE_ANSWER, *(link.id for link in links), *(clue.id for clue in clues.clues)}
    citations = [citation for _, citation in clues.cited_statements]
    citations = [one for one in (*quotes.citations, *citations) if one.supports in parts]
    unused = {one.source for one in base.citations} - {one.source for one in citations}
    return base.but(
        anchor=anchor,
        nodes=nodes.in_order(needed),
        answer_node=nodes.answer,
        links=links,
        clues=clues.clues,
        citations=citations,
        sources=[
            source
            for source in (*base.sources, *(source for source, _ in clues.cited_statements))
            if source.format != GRAPH_STATEMENT or source.id not in unused
        ],
    )


def _nodes_in(links: list[Link]) -> set[str | None]:
    return {
        node_id
        for link in links
        for node_id in (link.subject, link.object, *(one.node for one in link.qualifiers))
    }


def _with_mark(base: Draft, clue: Clue) -> Clue:
    """Keep the name of the model that wrote a clue, however an outline changes the clue."""
    return clue.but(
        written_by=next((old.written_by for old in base.clues if old.id == clue.id), "")
    )


def _worded(draft: Draft, base: Draft, clue: Clue) -> Clue:
    """Write a fact's text afresh if its links or their nodes have changed."""
    if not clue.links:
        return clue
    old = next((old for old in base.clues if old.id == clue.id), None)
    is_same_fact = old and (old.links, old.text) == (clue.links, clue.text)
    if old and is_same_fact and base.nodes_of(old) == draft.nodes_of(clue):
        return clue
    text = phrase(draft, list(map(draft.link, clue.links)), about=clue.node)
    if old and not clue.stretch and text != clue.text:
        # The old text may have been all that tied the clue to the question.
        clue = clue.but(stretch=DraftAsOutline(base).outline.clues[base.clues.index(old)].words)
    return clue.but(text=text)


def _topic(given: str, base: Draft, question_set: QuestionSet) -> str:
    """Return the topic in the set's spelling. An outline that gives none leaves it as it is."""
    if given == base.topic or not given.strip():
        return base.topic
    known = (topic for topic in (*question_set.topics, OTHER_TOPIC) if fold(topic) == fold(given))
    return next(known, given.strip())
