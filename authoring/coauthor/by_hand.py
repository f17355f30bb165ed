"""Using a chat product as the co-author: the author copies a brief, and pastes the reply."""

from dataclasses import dataclass, replace

from authoring.coauthor.briefs import brief_for, prompt_text
from authoring.coauthor.proposals import Proposal, request_in, row_of
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.vetting import Request, vetted
from authoring.coauthor.writing import check_reply
from authoring.errors import InputError
from authoring.outside.corpus import Corpus, IndexedDocument
from authoring.people.permissions import Action, Actor
from authoring.questions.access import OpenQuestion, open_question, shown_question
from authoring.rules.gate.case import Case
from authoring.rules.probes.advice import weakest_point
from authoring.rules.probes.results import probe_results
from authoring.rules.text.words import collapse_spaces, fold, keywords
from authoring.rules.tracing.solves import solves_of
from authoring.store.tables import ProposalRow
from authoring.work.disclosure import Material, record_disclosure
from authoring.workspace import Workspace
from schemas.sources import GRAPH_STATEMENT

_ANY_PRODUCT = "Perhaps a chat product (a brief was copied)"
_PAGES_ABOUT_A_SUBJECT = 3


@dataclass(frozen=True)
class Brief:
    """The text to copy into a chat product, and the task that it sets."""

    task: WritingTask
    text: str
    has_sources: bool
    """Whether it holds the text of any source. If not, the chat product must find its own."""


def copy_brief(workspace: Workspace, actor: Actor, question_id: str, task: WritingTask) -> Brief:
    """Return the brief for a task, and remember the working copy that it was made from.

    Call this when the author asks for a brief, and not to draw it again: a pasted reply is compared
    with that working copy, which is how later typing is kept. A task to harden that has no
    `details` is given the question's weakest point. From now on, the question's records say that
    a chat product may have seen its answer.
    """
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        request = request_in(workspace, question, task)
        question_set, case = question.set, question.case
    if task.kind == "harden" and not fold(task.details):
        weakest = _weakest_point(replace(case, draft=request.base))
        request = request.but(task=replace(task, details=weakest))
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        row_of(question).copied = request.model_dump_json()
    found = _pages_about(workspace, task.details) if task.kind == "draft" else []
    text = brief_for(
        workspace, question_set, request.task, request.base, has_tools=False, found=found
    )
    record_disclosure(workspace, actor, Material(question_set.name, question_id), _ANY_PRODUCT)
    is_saved = any(source.format != GRAPH_STATEMENT for source in request.base.sources)
    return Brief(request.task, text, has_sources=is_saved or bool(found))


def paste_proposal(
    workspace: Workspace, actor: Actor, question_id: str, product: str, text: str
) -> None:
    """Verify a chat product's reply to the last brief, and store it as the actor's proposal.

    This saves the sources that the reply names, so it may be slow. The product is recorded as
    having been shown the answer.
    """
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        request, set_name = _copied(question), question.set.name
    if not request:
        raise InputError("Copy a brief first, and then paste the reply to it.")
    if not (fold(product) and fold(text)):
        raise InputError("Name the chat product, and paste its whole reply.")
    product, text = (one.encode(errors="replace").decode() for one in (product, text))
    writer = f"{collapse_spaces(product)} (by hand)"
    record_disclosure(workspace, actor, Material(set_name, question_id), writer)
    written = check_reply(workspace, actor, set_name, text, request.base, writer)
    proposal = vetted(request, written).but(is_pasted=True).with_valid_unicode()
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        row_of(question).document = proposal.model_dump_json()


def problems_as_text(proposal: Proposal) -> str:
    """Return a proposal's problems as a message for the chat product, or "" if it has none."""
    lines = [
        f"Clue {problem.clue}: {problem.message}" if problem.clue else problem.message
        for problem in proposal.problems
    ]
    lines += (f"“{one.words}”: {it.message}" for one in proposal.choices for it in one.problems)
    lines += (f"This was ignored, as it is outside the task. {one}" for one in proposal.ignored)
    listed = "\n".join(f"- {collapse_spaces(line)}" for line in lines)
    return prompt_text("problems_by_hand", problems=listed) if lines else ""


def _pages_about(workspace: Workspace, subject: str) -> list[IndexedDocument]:
    """Return the corpus's page at an address, or its best pages with every word of a subject."""
    corpus, subject = Corpus(workspace.root), subject.encode(errors="replace").decode().strip()
    if not (words := keywords(subject)):
        return []
    page = corpus.get(subject)
    return [page] if page else corpus.with_phrases(words, subject, _PAGES_ABOUT_A_SUBJECT)


def _copied(question: OpenQuestion) -> Request | None:
    row = question.db.get(ProposalRow, (question.row.id, question.actor.name))
    return Request.model_validate_json(row.copied) if row and row.copied else None


def _weakest_point(case: Case) -> str:
    """Say what the probes and the solvers have shown to give way in a wording."""
    found = [weak.text] if (weak := weakest_point(probe_results(case))) else []
    for solve in solves_of(case, quotes_people=False)[:1]:
        found += [solve.headline, *(step.sentence for step in solve.steps)]
    return "\n".join(found) or prompt_text("nothing_gave_way")
