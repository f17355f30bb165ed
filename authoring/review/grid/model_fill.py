"""Having a searching model fill the empty cells of a grid, in one conversation for each row."""

from collections.abc import Sequence
from statistics import mean

from authoring.errors import InputError, OutsideError
from authoring.inversion.funnel import named_items
from authoring.inversion.graph_cells import graph_rows
from authoring.people.permissions import Actor
from authoring.questions.views import show
from authoring.review.grid.cells import open_grid, raise_if_it_fits
from authoring.review.grid.model_quotes import QuoteChecker
from authoring.review.grid.stand_in import stand_in_reply
from authoring.rules.gate.case import Case
from authoring.rules.grid.columns import Grid, grid_of
from authoring.rules.grid.contenders import gather_contenders
from authoring.rules.grid.model_replies import RowReply, read_row_reply, row_prompt
from authoring.rules.grid.rows import GridRow, row_for
from authoring.rules.text.words import pluralise
from authoring.solving.agent import run_agent
from authoring.solving.solver import STAND_IN
from authoring.store.tables import WorkRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work, WorkProgress, read_progress, request_run
from authoring.work.runner import resumed
from authoring.workspace import Workspace
from schemas.grid import Contender
from schemas.records import Reply, Solver
from schemas.sources import THE_ANSWER

_TOOL_CALLS_FOR_A_ROW, _SECONDS_FOR_A_ROW = 25, 600
_MOST_FAILURES = 5


def filling_of(question_id: str) -> Work:
    return Work("grid", question_id)


def searching_member(case: Case) -> Solver:
    """Return the panel's first searching model that may see the trail, or raise InputError."""
    members = [member for member in case.panel if member.mode != "closed-book"]
    if not members:
        raise InputError(
            "A model that searches could fill the grid. A lead can add one in Settings."
        )
    refusals = {member: case.services.member_refusal(member, "answers") for member in members}
    for member, refusal in refusals.items():
        if not refusal:
            return member
    raise InputError(f"No model may fill the grid. {refusals[members[0]]}")


def describe_cost(case: Case, member: Solver, rows: int, cap: float | None) -> str:
    """Say what filling so many rows takes, priced by this model's tries at the question."""
    costs = [r.cost for r in case.bodies(Reply) if r.solver == member and r.cost is not None]
    price = "Its price is not known yet."
    if member.model == STAND_IN:
        price = "The stand-in is free, and only matches words."
    elif costs:
        price = f"About ${rows * mean(costs):.2f}, by what its tries at this question cost."
    limit = "" if cap is None else f" It stops at the cap of ${cap:g}."
    conversations = pluralise(rows, "conversation")
    return f"{conversations} with {member.label}, which is shown the clues. {price}{limit}"


def request_fill(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    node_id: str = THE_ANSWER,
    item_ids: Sequence[str] = (),
    *,
    working: bool = False,
) -> tuple[str, list[str], bool]:
    """Ask for a node's grid to be filled, and return the further arguments of `fill_grid`.

    `item_ids` are the near misses to include. With `working`, the grid is the working copy's.
    """
    with open_grid(workspace, actor, question_id) as question:
        searching_member(question.case)
        request_run(question.db, filling_of(question_id))
    return node_id, list(item_ids), working


def fill_progress(workspace: Workspace, actor: Actor, question_id: str) -> WorkProgress | None:
    """Return how far the latest filling got, or None if none was ever asked for."""
    work = filling_of(question_id)
    with open_grid(workspace, actor, question_id, writes=False) as question:
        was_requested = question.db.get(WorkRow, (work.kind, work.subject))
        return read_progress(question.db, work) if was_requested else None


def fill_grid(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    node_id: str,
    item_ids: Sequence[str] = (),
    working: bool = False,
) -> None:
    """Ask the model about each cell that nobody has filled, and raise the rivals that it shows.

    A failed call, a missing verdict or a page that could not be reached is reported, and leaves
    its cells empty, so that they are asked about the next time.
    """
    with open_grid(workspace, actor, question_id, writes=False):
        pass
    cap = workspace.settings.spending_cap
    with resumed(workspace, actor, filling_of(question_id), cap) as runner:
        view = show(workspace, actor, question_id, working=working)
        grid, member = grid_of(view.draft, node_id), searching_member(view.case)
        items = named_items(workspace, actor, view.set.name, list(item_ids)) if item_ids else {}
        near = {Contender(name=item.label, item=key): "" for key, item in items.items()}
        contenders = list(gather_contenders(view.case, grid, near))
        graph = graph_rows(workspace, actor, view.set.name, grid, contenders)
        rows = [row_for(view.case, grid, one, graph.get(one)) for one in contenders]
        due = [row for row in rows if row.clues_due(grid)]
        calls = ModelCalls(runner, Material(view.set.name, question_id))
        runner.work_through(
            "Testing candidates",
            range(len(due)),
            lambda number: _fill_row(calls, question_id, member, grid, due[number]),
            failure_limit=_MOST_FAILURES,
        )


def _fill_row(
    calls: ModelCalls, question_id: str, member: Solver, grid: Grid, row: GridRow
) -> None:
    runner = calls.runner
    try:
        reply = _ask(calls, member, grid, row)
    except OutsideError as error:
        runner.count_failed_call(member.label, str(error))
        runner.note_outcome(str(error))
        return
    checker = QuoteChecker(calls.workspace, grid, row.contender, member)
    cells, destination, failures = [], None, []
    for clue in row.clues_due(grid):
        try:
            cells.append((checker.cell(reply, clue), grid.column_key(clue)))
        except OutsideError as error:
            failures.append(str(error))
    try:
        destination = checker.destination(reply)
    except OutsideError as error:
        failures.append(str(error))
    if problem := " ".join(dict.fromkeys(failures)):
        runner.count_failed_call(member.label, problem)
    runner.note_outcome("" if cells else problem)
    with open_grid(calls.workspace, runner.actor, question_id) as question:
        for cell, key in cells:
            question.add(cell, key)
        if destination:
            question.add(destination, grid.entry_key)
        raise_if_it_fits(question, grid, row.contender, row.graph, may_reopen=False)


def _ask(calls: ModelCalls, member: Solver, grid: Grid, row: GridRow) -> RowReply:
    """Return the model's reply about a row, or raise OutsideError if it gave none to read."""
    settings, name, clues = calls.workspace.settings, row.contender.name, row.clues_due(grid)
    if member.model == STAND_IN and settings.practice:
        return stand_in_reply(calls.workspace, grid, name, clues)
    model, prompt = (
        settings.models[member.name],
        row_prompt(grid, name, row.graph.description, clues),
    )
    if member.mode == "agent":
        completion = run_agent(
            calls, model, prompt, tool_calls=_TOOL_CALLS_FOR_A_ROW, seconds=_SECONDS_FOR_A_ROW
        )
    else:
        completion = calls.ask(model, prompt, search=True)
    if completion.problem:
        raise OutsideError(completion.problem)
    if not (reply := read_row_reply(completion.text)):
        raise OutsideError("Its reply was not in the form that was asked for.")
    return reply
