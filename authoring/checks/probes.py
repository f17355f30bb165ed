"""Asking the probes that are due for an author's working copy, or recording a pasted reply."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from authoring.errors import InputError
from authoring.outside.models.prices import cost_of_tokens
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise_question, shown_question
from authoring.questions.advice_records import add_advice
from authoring.questions.editing import working_copy
from authoring.rules.gate.case import Case
from authoring.rules.probes.hidden_names import hidden_nodes
from authoring.rules.probes.planning import PlannedProbe, plan_probes
from authoring.rules.probes.results import (
    ProbeResult,
    calls_to_make,
    probe_key,
    probe_results,
    result_of_reply,
)
from authoring.rules.text.words import collapse_spaces, fold, pluralise
from authoring.solving.solver import STAND_IN, prompt_for, solve, with_text
from authoring.solving.stand_in_memory import recall
from authoring.work.disclosure import Material, record_disclosure
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work, WorkProgress
from authoring.work.runner import OnProgress, Runner, ignore_progress, resumed, started
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import ProbeReply, Reply, Solver

_CHARACTERS_IN_A_TOKEN = 4
_USUAL_REPLY_TOKENS = 1000
"""A guess that allows for some reasoning. It serves until the model has answered a probe."""


def probing_of(question_id: str) -> Work:
    """Return the `Work` under which the runner tracks one question's probes."""
    return Work("probes of a question", question_id)


def case_to_probe(workspace: Workspace, actor: Actor, question_id: str) -> tuple[Case, Material]:
    """Return the question as its probes see it: the actor's working copy, or else its revision."""
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        case, copy = question.case, working_copy(question)
        if copy:
            case = replace(case, draft=Draft.model_validate_json(copy.document))
        return case, Material(question.set.name, question_id)


def run_probes(
    workspace: Workspace, actor: Actor, question_id: str, on_progress: OnProgress = ignore_progress
) -> WorkProgress:
    """Ask the probes that are due, side by side, and return how far that got."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    with started(workspace, actor, probing_of(question_id), on_progress) as runner:
        return _ask_due(runner, question_id)


def resume_probes(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Ask the probes that are due, as the job that somebody asked for earlier."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    cap = workspace.settings.spending_cap
    with resumed(workspace, actor, probing_of(question_id), cap) as runner:
        if _ask_due(runner, question_id).stopped:
            runner.checkpoint()  # This raises the reason, which the screen then shows.


def paste_probe_reply(
    workspace: Workspace, actor: Actor, question_id: str, prompt: str, product: str, text: str
) -> None:
    """Record a chat product's reply to the probe that has this prompt."""
    case, material = case_to_probe(workspace, actor, question_id)
    probe = next((one for one in plan_probes(case.draft) if prompt and one.prompt == prompt), None)
    if not probe:
        raise InputError("The question has changed since that prompt was made. Copy it again.")
    if not (fold(product) and fold(text)):
        raise InputError("Name the chat product, and paste its whole reply.")
    solver = Solver(name=collapse_spaces(product), model="", mode="closed-book")
    shown = replace(material, content=probe.content)
    record_disclosure(workspace, actor, shown, f"{solver.name} (by hand)")
    reply = with_text(Reply(solver=solver, prompt=prompt_for(prompt)), text)
    if (result := result_of_reply(probe, reply, hidden_nodes(case.draft))).is_due:
        raise InputError(f"{result.reason} Ask again in a new chat, and paste the whole reply.")
    _store(workspace, actor, question_id, probe, reply)


def cost_in_words(workspace: Workspace, case: Case, results: Sequence[ProbeResult]) -> str:
    """Say what the probes that are due would cost: "9 calls", with dollars if prices are known."""
    due = calls_to_make(case, results)
    costs = [_likely_cost(workspace, case, solver, probe) for solver, probe in due]
    calls, total = pluralise(len(due), "call"), sum(filter(None, costs))
    if None in costs or not total:
        return calls
    return f"{calls}, about ${total:,.2f}" if total >= 0.01 else f"{calls}, under $0.01"


def _likely_cost(
    workspace: Workspace, case: Case, solver: Solver, probe: PlannedProbe
) -> float | None:
    if solver.model == STAND_IN:
        return 0
    earlier = (record.reply for record in case.bodies(ProbeReply))
    lengths = [one.output_tokens for one in earlier if one.solver == solver and one.output_tokens]
    return cost_of_tokens(
        workspace.settings.models[solver.name],
        len(prompt_for(probe.prompt)) // _CHARACTERS_IN_A_TOKEN,
        round(fmean(lengths or [_USUAL_REPLY_TOKENS])),
    )


def ask_probes(
    calls: ModelCalls,
    load_case: Callable[[], Case],
    wanted: Callable[[PlannedProbe], bool] = lambda probe: True,
) -> WorkProgress:
    """Ask the `wanted` probes that are due for any draft of the question that the calls are about.

    `load_case` must read the question's records afresh, and give them with that draft.
    """
    runner, workspace = calls.runner, calls.workspace
    question_id = calls.material.question_id if calls.material else None
    assert question_id

    def ask(call: tuple[Solver, PlannedProbe]) -> None:
        solver, probe = call
        if solver.model == STAND_IN and workspace.settings.practice:
            blank = Reply(solver=solver, prompt=prompt_for(probe.prompt), cost=0)
            reply = with_text(blank, recall(workspace, probe))
        else:
            reply = solve(calls.showing(probe.content), solver, probe.prompt)
        _store(workspace, runner.actor, question_id, probe, reply)

    # What is due is read under the lock, so that a second run does not pay for the same calls.
    with runner.holding_lock(f"probes of {question_id}"):
        case = load_case()
        due = calls_to_make(case, [one for one in probe_results(case) if wanted(one.probe)])
        if not runner.can_pause:
            return runner.work_through("Probing", due, ask, is_awaited=True)
        runner.side_by_side(due, ask)  # The question is one item of larger work.
        return runner.progress


def _ask_due(runner: Runner, question_id: str) -> WorkProgress:
    arguments = (runner.workspace, runner.actor, question_id)
    calls = ModelCalls(runner, case_to_probe(*arguments)[1])
    return ask_probes(calls, lambda: case_to_probe(*arguments)[0])


def _store(
    workspace: Workspace, actor: Actor, question_id: str, probe: PlannedProbe, reply: Reply
) -> None:
    key = probe_key(reply.solver.model, probe.prompt)
    add_advice(workspace.database, actor, question_id, key, ProbeReply(reply=reply))
