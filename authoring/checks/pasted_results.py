"""Recording chat replies and search results that a person got elsewhere and pasted in."""

from authoring.checks.searches import results_page_record
from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.questions.editing import save
from authoring.rules.gate import queries, search
from authoring.rules.gate.keys import text_key
from authoring.rules.gate.sightings import sightings
from authoring.rules.text.words import collapse_spaces, fold
from authoring.solving.solver import with_text
from authoring.workspace import Workspace
from schemas.protocol import Mode
from schemas.records import Reply, ResultsPage, Solver
from schemas.sources import FirstPage, Hit


def paste_reply(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    product: str,
    mode: Mode,
    text: str,
    *,
    with_video: bool = False,
) -> None:
    """Record a chat product's reply to the actor's current wording of the question."""
    with open_question(workspace, actor, question_id, Action.WRITE):
        pass
    if not (fold(product) and fold(text)):
        raise InputError("Name the chat product, and paste its whole reply.")
    solver = Solver(name=collapse_spaces(product), model="", mode=mode)
    reply = with_text(Reply(solver=solver, with_video=with_video), text)
    _record(workspace, actor, question_id, reply)


def paste_page(
    workspace: Workspace, actor: Actor, question_id: str, engine: str, query: str, text: str
) -> None:
    """Record the pasted text of a search engine's first page of results."""
    if not (fold(engine) and fold(query) and fold(text)):
        raise InputError("Name the search engine, give the search, and paste its first page.")
    page = FirstPage(engine=collapse_spaces(engine), hits=(Hit(snippet=text),))
    save(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        draft = question.case.draft
    result = results_page_record(workspace, draft, collapse_spaces(query), page, pasted=True)
    is_hit = any(seen.what == "answer" for seen in (*sightings(draft, page), *result.seen))
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        # A page that shows the answer is recorded even if the same search was tried before.
        earlier = [] if is_hit else search.counted_searches(question.case)
        if why := queries.search_problem(draft, collapse_spaces(query), earlier):
            raise InputError(why)
        question.add(result, text_key(draft))


def _record(
    workspace: Workspace, actor: Actor, question_id: str, body: Reply | ResultsPage
) -> None:
    save(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        watched = isinstance(body, Reply) and body.with_video
        question.add(body, question.case.wording if watched else text_key(question.case.draft))
