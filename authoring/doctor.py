"""Trying each configured part for real."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from authoring.errors import BacktrailError, CutOffError, OutsideError
from authoring.outside.corpus import Corpus
from authoring.outside.models import ask
from authoring.outside.search.engines import search
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.solving.grader import grade
from authoring.solving.solver import STAND_IN, prompt_for, read_reply
from authoring.text.words import counted
from authoring.workspace import Workspace
from schemas.records import Solver

_EASY = {
    "In which year did the Berlin Wall fall?": ("1989",),
    "What is the capital of the country whose largest city is Sydney?": ("Canberra",),
    "In which year was the author of Pride and Prejudice born?": ("1775",),
}


@dataclass(frozen=True)
class Diagnosis:
    part: str
    ok: bool
    message: str


def parts(workspace: Workspace) -> dict[str, Callable[[Workspace], str]]:
    models = {f"model {name}": partial(_model, name) for name in workspace.settings.models}
    return {"storage": _storage, "graph": _graph, "search": _search, **models}


def diagnose(workspace: Workspace, actor: Actor, part: str) -> Diagnosis:
    """Try one part. No question of the workspace's is sent anywhere."""
    authorise(workspace, actor, Action.LEAD, None)
    try:
        return Diagnosis(part, True, parts(workspace)[part](workspace))
    except BacktrailError as error:
        return Diagnosis(part, False, str(error))


def _storage(workspace: Workspace) -> str:
    with workspace.database.transaction() as db:
        kind = db.connection().dialect.name
    workspace.files.get(workspace.files.put(b""))
    return f"The {kind} database and the folder of files can be written."


def _graph(workspace: Workspace) -> str:
    graph = workspace.graph
    graph.check()
    holds = "full statements" if graph.dialect == "statements" else "only best-ranked values"
    return f"The graph answers, and holds {holds}."


def _search(workspace: Workspace) -> str:
    settings = workspace.settings.search
    page = search(settings, workspace.root, "history of the bicycle")
    if settings.engine == "corpus":
        return f"The corpus holds {counted(len(Corpus(workspace.root)), 'document')}."
    if not page.hits:
        raise OutsideError(f"{page.engine} found nothing for an easy search. Try another engine.")
    return f"{page.engine} gave {counted(len(page.hits), 'result')} for a test search."


def _model(name: str, workspace: Workspace) -> str:
    model = workspace.settings.models[name]
    if model.model == STAND_IN and workspace.settings.practice:
        return "It is a stand-in that answers from the corpus, not a real model."
    # A server of one's own may be slow. A hosted model is fast, but spends tokens on reasoning.
    brief = model.but(max_tokens=min(model.max_tokens, 200 if model.base_url else 2000))
    solver = Solver(name=name, model=model.model, mode="closed-book")
    version, right, cut_off = model.model, 0, 0
    for question, answers in _EASY.items():
        try:
            completion = ask(brief, prompt_for(question))
        except CutOffError:
            cut_off += 1
            continue
        version = completion.model_version
        right += grade(question, answers, read_reply(solver, completion.text).answer) == "correct"
    message = f"{version} replied, and got {right} of {len(_EASY)} easy questions right."
    if cut_off:
        message += f" It was cut off at {brief.max_tokens:,} tokens on {cut_off} of them."
    if right < len(_EASY) - 1:
        message += " Warning: it may be too weak for its misses to prove that a question is hard."
    return message
