"""A person's search for the evidence of one cell. No page that it opens joins the draft."""

from authoring.errors import InputError
from authoring.evidence.discovery import search_with_phrases
from authoring.evidence.proposals import ProposedPassage, propose
from authoring.evidence.sources import from_address
from authoring.people.permissions import Actor
from authoring.review.grid.cells import open_grid
from authoring.rules.gate.case import Case
from authoring.rules.text.words import collapse_spaces, keywords
from authoring.work.disclosure import Material, require_allowed
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.grid import GridSearch
from schemas.sources import FirstPage, Source
from schemas.trail import Clue, Node

_MOST_KEYWORDS = 8


def suggested_query(name: str, clue_words: str) -> str:
    """Return a search for a candidate's name as a phrase, with the main words of a clue."""
    phrase = collapse_spaces(name.replace('"', " "))
    return " ".join([f'"{phrase}"', *keywords(clue_words)[:_MOST_KEYWORDS]])


def search_for_cell(workspace: Workspace, actor: Actor, question_id: str, query: str) -> FirstPage:
    """Run a search if the set allows the engine, and record it once it has worked."""
    with open_grid(workspace, actor, question_id, writes=False) as question:
        material = Material(question.set.name, question_id)
        require_allowed(question.db, material, workspace.settings.search.engine)
    if not (query := collapse_spaces(query)):
        raise InputError("Type what to search for.")
    page = search_with_phrases(workspace, query)
    with open_grid(workspace, actor, question_id) as question:
        search = GridSearch(query=query, engine=page.engine_label)
        if (actor.name, search) not in question.case.on_review(GridSearch):
            question.add(search, question.case.review)
    return page


def describe_searches(case: Case, person: str) -> str:
    """Say which searches this person ran on the present revision, or return "" if none."""
    own = [search for by, search in case.on_review(GridSearch) if by == person]
    engines = ", ".join(dict.fromkeys(search.engine for search in own))
    return f"Searched ({engines}): {'; '.join(one.query for one in own)}" if own else ""


def open_page(workspace: Workspace, actor: Actor, question_id: str, url: str) -> Source:
    """Store the page at an address, from the corpus or the web, without adding it to the draft."""
    with open_grid(workspace, actor, question_id, writes=False):
        pass
    return from_address(workspace, url)


def passages_about(
    workspace: Workspace, source: Source, name: str, clue_words: str
) -> list[ProposedPassage]:
    """Propose the passages of a stored page that best show whether a candidate fits a clue."""
    node = Node(label=name)
    clue = Clue(kind="sentence", text=clue_words, node=node.id)
    return propose(workspace, Draft(nodes=(node,), clues=(clue,), sources=(source,)), clue.id, 2)
