"""What an author can learn from, and do with, a question that a model solves."""

from dataclasses import replace
from urllib.parse import unquote

from authoring.checks.running import run_due
from authoring.errors import InputError
from authoring.gate.case import Case
from authoring.gate.stretches import stretch_of
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, open_question
from authoring.questions.editing import save
from authoring.questions.views import show
from authoring.settings import PanelMember
from authoring.text.words import fold, keywords
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Call, Guess, Reply, ResultsPage, Sent, Solver, Support, Verdict


def try_one(workspace: Workspace, actor: Actor, question_id: str, member: Solver) -> None:
    """Ask one member now, before any citing. Its reply counts like any other."""
    save(workspace, actor, question_id)
    if not (wording := show(workspace, actor, question_id).gate["wording"]).clears:
        raise InputError(wording.reason)
    alone = (PanelMember(model=member.name, mode=member.mode),)
    settings = workspace.settings.model_copy(update={"panel": alone})
    run_due(replace(workspace, settings=settings), actor, question_id, ["models"])


def clues_used(draft: Draft, call: Call) -> list[int]:
    """The numbers of the clues, at least half of whose telling words are in a tool's input."""
    typed = set(fold(unquote(" ".join(call.arguments.values()))).split())
    used = []
    for number, clue in enumerate(draft.clues, 1):
        span = stretch_of(draft, clue)
        telling = set(
            fold(" ".join(keywords(draft.question[slice(*span)] if span else clue.text))).split()
        )
        if telling and 2 * len(telling & typed) >= len(telling):
            used.append(number)
    return used


def move(workspace: Workspace, actor: Actor, question_id: str, set_name: str) -> None:
    """Put a question in another set, with all its records. That set's protocol judges it."""
    save(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        question.set = find_set(question.db, actor, set_name, Action.WRITE)
        question.row.set_name = set_name
        question.case = replace(question.case, protocol=question.set.protocol)
        question.changed = True


def services_shown(case: Case) -> list[str]:
    """The outside services that have been given any wording of the question, or its evidence."""
    seen = []
    for body in (record.body for record in case.records):
        if isinstance(body, Reply | Guess):
            seen.append(body.solver.model or f"{body.solver.name} (by hand)")
            seen += ["the agent's search engine"] * (body.solver.mode == "agent")
        elif isinstance(body, ResultsPage):
            if body.page and body.page.backend:  # an engine that refused was still sent the search
                seen += [body.page.but(backend=name).engine_label for name in body.page.degraded]
            seen.append(body.page.engine_label if body.page else "the search engine")
        elif isinstance(body, Support) or (isinstance(body, Verdict) and body.grader == "judge"):
            seen.append("the judge")
        elif isinstance(body, Sent):
            seen.append(body.service)
    return list(dict.fromkeys(seen))
