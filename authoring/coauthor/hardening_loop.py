"""The hardening loop. Each turn reads the run's records and does what is due, so it can resume."""

from authoring.coauthor.briefs import as_data
from authoring.coauthor.draft_trials import find_weakness, problems_of
from authoring.coauthor.edit_rulings import rule_on_edit
from authoring.coauthor.hardening_log import HardeningLog
from authoring.coauthor.model import co_author, is_stand_in
from authoring.coauthor.second_answers import first_to_let_in
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.writing import write_outline
from authoring.errors import (
    ForbiddenServiceError,
    InputError,
    OutsideError,
    StoppedError,
    UnusableReplyError,
    outside_error,
)
from authoring.outlines.problems import GRAPH_NOT_ASKED
from authoring.rules.coauthor.rounds import PASSED, Hardening
from authoring.rules.coauthor.weaknesses import TOO_EASY
from authoring.rules.gate.advice import copied_phrase_warnings
from authoring.rules.gate.case import Case
from authoring.rules.service_limits import refusal
from authoring.rules.text.words import pluralise
from authoring.work.runner import Runner
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.hardening import DraftTested, EditRuled, EditWritten, RunEnded, Step, Weakness

HOW_TO_RESUME = "Harden it again to go on from here."
_MOST_EDITS_WITHOUT_GAIN = 3


def refuse_unless_ready(workspace: Workspace, case: Case, start: Draft) -> None:
    """Raise an error, before anything is paid for, if the loop could not succeed."""
    if not (start.question.strip() and start.answer.strip()):
        raise InputError("Write the question and its answer before hardening it.")
    refuse_unless_set_up(workspace, case)


def refuse_unless_set_up(workspace: Workspace, case: Case) -> None:
    """Raise an error unless there is a co-author and a panel, and the set lets them be asked."""
    author, services = co_author(workspace), case.services
    if not case.panel:
        raise InputError(
            "The panel is empty, so nothing could show that the question is hard. A lead can add "
            "a model to it in Settings."
        )
    refusals = [services.member_refusal(member) for member in case.panel]
    if not is_stand_in(workspace):
        refusals.append(refusal(services.limits, author.service, "answers"))
        refusals.append(services.search_refusal("answers"))  # The hunt must search.
    if reason := next(filter(None, refusals), ""):
        raise ForbiddenServiceError(f"This question cannot be hardened. {reason}")


def run_loop(runner: Runner, question_id: str, run_id: str) -> Hardening:
    """Take a run that has been begun to its end. Raises StoppedError at a stop or at the cap."""
    log = HardeningLog(runner, question_id, run_id)
    while not (run := log.run()).outcome:
        try:
            log.record(*_next_steps(log, run))
        except (OutsideError, ForbiddenServiceError) as error:
            end = RunEnded(
                outcome="inconclusive",
                reason=f"{error} {HOW_TO_RESUME}",
                is_unusable_reply=isinstance(error, UnusableReplyError),
            )
            log.record(end)
        except StoppedError as error:
            log.record(RunEnded(outcome="stopped", reason=str(error)))
            raise
    return run


def _next_steps(log: HardeningLog, run: Hardening) -> list[Step]:
    """Do the one thing that is due, and return the steps that record it."""
    if run.rounds and (edit := run.rounds[-1]).status == "checking":
        log.round = edit.number
        log.announce("Checking the edit")
        return [rule_on_edit(log, run, edit)]
    if run.chain[-1] not in run.findings:
        log.round = run.chain[-1]
        return _test_result(log, run)
    if not (weakness := run.weakness):
        return [RunEnded(outcome="hard", reason=PASSED)]
    if sum(edit.gained_nothing for edit in run.rounds) >= _MOST_EDITS_WITHOUT_GAIN:
        return [_giving_up(weakness, f"{_MOST_EDITS_WITHOUT_GAIN} edits gained nothing.")]
    if len(run.rounds) >= run.most_rounds:
        budget = pluralise(run.most_rounds, "round")
        return [
            RunEnded(outcome="budget", reason=f"It still gives way after {budget}. {weakness.text}")
        ]
    log.round = len(run.rounds) + 1
    return _ask_for_edit(log, run, weakness)


def _test_result(log: HardeningLog, run: Hardening) -> list[Step]:
    """Test the last kept draft. Undo the edit that let in a second answer, and those made on it."""
    weakness = find_weakness(log, run.draft)
    steps: list[Step] = [DraftTested(round=run.chain[-1], weakness=weakness)]
    if not weakness or weakness.kind != "second answer":
        return steps
    if culprit := first_to_let_in(log, run, weakness.second_answers):
        why = f"It let in a second answer. {weakness.text}"
        steps.append(EditRuled(round=culprit, status="undone", why=why))
        why = f"It was made on round {culprit}, which let in a second answer."
        steps += [EditRuled(round=n, status="undone", why=why) for n in run.chain if n > culprit]
    return steps


def _ask_for_edit(log: HardeningLog, run: Hardening, weakness: Weakness) -> list[Step]:
    log.announce("Asking the co-author for an edit")
    written = write_outline(log.calls, WritingTask("harden", _feedback(run, weakness)), run.draft)
    for problem in written.problems:
        if problem.code in ("no_reply", GRAPH_NOT_ASKED):  # That is no fault of the edit.
            raise outside_error(problem.message, is_unusable_reply=written.is_unusable_reply)
    known = {(problem.code, problem.message) for problem in problems_of(run.draft)}
    problems = written.problems or (problems_of(written.draft) if written.draft else [])
    edit = EditWritten(
        round=log.round,
        base=run.chain[-1],
        gave_way=weakness,
        draft=written.draft,
        note=written.note,
        problems=tuple(one.message for one in problems if (one.code, one.message) not in known),
    )
    if not any(problem.code == "declined" for problem in problems):
        return [edit]
    why = f"The co-author declined: {problems[0].message}"
    return [edit, EditRuled(round=log.round, status="refused", why=why), _giving_up(weakness, why)]


def _feedback(run: Hardening, weakness: Weakness) -> str:
    """Tell the co-author what gave way, and what became of its earlier edits."""
    parts = [weakness.text]
    if weakness.detail:
        # A solver's words may repeat what a page told it.
        is_solvers = weakness.kind in (*TOO_EASY, "evidence")
        parts.append(as_data("The solver", weakness.detail) if is_solvers else weakness.detail)
    if weakness.kind in TOO_EASY and (copied := copied_phrase_warnings(run.draft)):
        parts += (one.message.removesuffix(" Reword it.") for one in copied)
        parts.append("Say such a fact more broadly, or swap it. Synonyms alone are no edit.")
    if run.rounds:
        parts.append(f"The question began as: “{run.start.question}”")
        parts.append("Return neither to that nor to any of the edits so far:")
    for edit in run.rounds:
        wording = f" It read: “{edit.draft.question}”" if edit.draft else ""
        then = f" Then: {edit.then}" if edit.status == "kept" else ""
        parts.append(f"- Edit {edit.number} was {edit.status}. {edit.why}{wording}{then}")
    return "\n\n".join(parts)


def _giving_up(weakness: Weakness, why: str) -> RunEnded:
    if weakness.kind not in TOO_EASY:
        return RunEnded(outcome="not mended", reason=f"{why} This is left to mend: {weakness.text}")
    reason = (
        f"{why} The subject is too well known. Rest the question on a source beyond Wikipedia, or "
        "choose another subject."
    )
    return RunEnded(outcome="too well known", reason=reason)
