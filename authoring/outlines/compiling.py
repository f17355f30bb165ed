"""Turns an outline into a draft, its problems and proposed passages, and stores no question."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from authoring.errors import InputError
from authoring.evidence.proposals import propose
from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.merging import MergedOutline, merge_outline
from authoring.outlines.problems import Problem
from authoring.outlines.sources import store_from_corpus, store_page_or_file
from authoring.outside.graph.base import Graph
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, refuse_reports
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.outline import Outline
from schemas.sets import QuestionSet

_PROPOSED_FOR_A_CLUE = 3


@dataclass(frozen=True)
class ProposedQuote:
    """A passage that may support an uncited clue. It is no citation until somebody accepts it."""

    clue: int
    """The number of the clue, from 1."""
    source: str
    """The source's address or file name, as an outline gives it."""
    quote: str


@dataclass(frozen=True)
class Compiled:
    """The draft that an outline gives, what is wrong with it, and passages that may help."""

    draft: Draft
    problems: list[Problem]
    proposed: list[ProposedQuote]


def compile_outline(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    outline: Outline,
    base: Draft,
    folder: Path | None,
) -> Compiled:
    """Merge an outline into `base`, saving its sources and verifying its quotes and facts.

    For a new question, `base` is an empty draft. A file that is not yet among its sources is read
    from beneath `folder`, so pass None for an outline that came from a screen or a model.
    """
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(question_set := find_set(db, actor, set_name, Action.WRITE))
    store = partial(store_page_or_file, workspace, folder)
    merged = merge_outline(workspace, question_set, outline, base, store, lambda: workspace.graph)
    return Compiled(merged.draft, merged.problems, list(_proposed(workspace, merged)))


def compile_without_fetching(
    workspace: Workspace, question_set: QuestionSet, outline: Outline, base: Draft
) -> MergedOutline:
    """Merge an outline into `base` using only the corpus and an embedded graph, for an import."""

    def open_graph() -> Graph:
        if workspace.settings.graph.kind != "embedded":
            raise InputError("An import asks no outside service.")
        return workspace.graph

    store = partial(store_from_corpus, workspace)
    return merge_outline(workspace, question_set, outline, base, store, open_graph)


def _proposed(workspace: Workspace, merged: MergedOutline) -> Iterator[ProposedQuote]:
    """Yield the best passages for each uncited clue, starting with its own true quotes."""
    draft, names = merged.draft, DraftAsOutline(merged.draft).source_names
    for number, clue in enumerate(draft.clues, 1):
        quotes = [(one.source, one.quote) for one in merged.withheld.get(number, ())]
        for part in clue.needs_citing:
            if not draft.citations_of(part):
                found = propose(workspace, draft, part, _PROPOSED_FOR_A_CLUE)
                quotes += [(one.source.id, one.quote) for one in found if one.source.id in names]
        for source_id, quote in list(dict.fromkeys(quotes))[:_PROPOSED_FOR_A_CLUE]:
            yield ProposedQuote(number, names[source_id], quote)
