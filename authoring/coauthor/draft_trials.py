"""Testing one draft of the hardening loop, cheapest test first, until one of them objects."""

from collections.abc import Callable
from dataclasses import replace

from authoring.checks.judge_calls import judge_answers
from authoring.checks.probes import ask_probes
from authoring.coauthor.hardening_log import TRIES_FOR_A_READABLE_REPLY, HardeningLog
from authoring.coauthor.second_answers import weakness_by_hunt
from authoring.errors import OutsideError, UnusableReplyError, outside_error
from authoring.outlines.describing import outline_of
from authoring.outlines.problems import Problem, problems_in
from authoring.rules.coauthor.weaknesses import (
    weakness_in_evidence,
    weakness_in_probes,
    weakness_in_solves,
)
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_check
from authoring.rules.probes.planning import PlannedProbe
from authoring.rules.probes.results import ProbeResult, probe_results, prober_for
from authoring.solving.solver import solve
from schemas.draft import Draft
from schemas.hardening import Weakness
from schemas.records import LoopTry, Reply, Solver

_NO_CLUES = Problem(
    "no_clues", None, "The question has no clues. Mark them, each with a quote, in its own words."
)


def find_weakness(log: HardeningLog, draft: Draft) -> Weakness | None:
    """Return what gives way first in a draft, or None if it is proven to pass every test.

    Raises OutsideError if nothing gave way, but something could not be asked or graded.
    """
    case = log.case(draft)
    if weakness := _weakness_in_outline(case) or weakness_in_solves(case):
        return weakness
    log.announce("Probing")
    probes = probed(log, draft)
    if weakness := weakness_in_evidence(probes) or weakness_in_probes(probes):
        return weakness
    gaps = [error_of_unanswered(result) for result in probes if result.is_due]
    for member in sorted(case.panel, key=lambda member: member.mode != "closed-book"):
        for with_video in (False, True) if draft.video and member.sees else (False,):
            gap = _try_once(log, draft, member, with_video=with_video)
            if weakness := weakness_in_solves(log.case(draft)):
                return weakness
            gaps += [gap] if gap else []
    if gaps:
        raise gaps[-1]
    return weakness_by_hunt(log, draft)


def problems_of(draft: Draft) -> list[Problem]:
    """List what a draft's own outline would be told to mend."""
    return [*problems_in(draft, outline_of(draft), ()), *([] if draft.clues else [_NO_CLUES])]


def probed(
    log: HardeningLog, draft: Draft, wanted: Callable[[PlannedProbe], bool] = lambda probe: True
) -> list[ProbeResult]:
    """Ask a draft's probes that are due, and once more those whose reply could not be read."""

    def results() -> list[ProbeResult]:
        return [one for one in probe_results(_case_to_probe(log, draft)) if wanted(one.probe)]

    found = results()
    due = {one.probe for one in found if one.is_due}
    for _ in range(TRIES_FOR_A_READABLE_REPLY):
        if not due:
            break
        if ask_probes(log.calls, lambda: _case_to_probe(log, draft), due.__contains__).stopped:
            log.calls.runner.checkpoint()
        found = results()
        if weakness_in_probes(found):
            break
        due = {one.probe for one in found if one.is_due and one.reply and not one.reply.problem}
    return found


def error_of_unanswered(result: ProbeResult) -> OutsideError:
    """Say why a probe has no result, naming no node: a batch tells this to a blind solver."""
    reply = result.reply
    return outside_error(
        f"A probe of the {result.probe.kind} has no result. {result.reason}",
        is_unusable_reply=reply is not None and _was_answered(reply),
    )


def _was_answered(reply: Reply) -> bool:
    """Tell whether the services worked, so that any fault lies in what the model replied."""
    return reply.is_unusable or not reply.problem


def _case_to_probe(log: HardeningLog, draft: Draft) -> Case:
    """Return the case, with the co-author as a prober if no member may be shown the trail."""
    case, settings = log.case(draft), log.workspace.settings
    if prober_for(case, "answers") or not (name := settings.author.model):
        return case
    # A member that searches comes last among the probers, and is asked without its tools.
    author = Solver(name=name, model=settings.models[name].model, mode="web-search")
    return replace(case, panel=(*case.panel, author))


def _weakness_in_outline(case: Case) -> Weakness | None:
    findings = ask_check(case, "wording").findings
    dismissed = {(one.code, one.message) for one in findings if not one.blocks_release}
    problems = [one for one in problems_of(case.draft) if (one.code, one.message) not in dismissed]
    if not problems:
        return None
    return Weakness(
        kind="problem",
        text=" ".join(problem.message for problem in problems),
        detail="Mend this first, and change nothing else. The wording may stay as it is.",
        resistance=-len(problems),
    )


def _try_once(
    log: HardeningLog, draft: Draft, member: Solver, *, with_video: bool
) -> OutsideError | None:
    """Have a member try a wording, unless it has. Say why that proved nothing, if it did not."""

    def tries(case: Case) -> list[Reply]:
        return [one for one in case.replies if (one.solver, one.with_video) == (member, with_video)]

    case = log.case(draft)
    if all(reply.problem or case.outcome(reply) == "no attempt" for reply in tries(case)):
        log.announce(f"Asking {member.label}")
        log.calls.runner.checkpoint()
        video = draft.video if with_video else None
        reply = solve(log.calls.showing("questions"), member, draft.question, video)
        if with_video:
            log.add(LoopTry(reply=reply.but(footage=case.footage)), case.wording)
        else:
            log.add(LoopTry(reply=reply), keys.text_key(draft))
    for verdict, key in judge_answers(log.calls, log.case(draft)):
        log.add(verdict, key)
    case = log.case(draft)
    outcomes = {case.outcome(reply) for reply in tries(case)}
    if "unread" in outcomes:
        why = "The judge gave no verdict." if case.judge else "Choose a judge in Settings."
        return UnusableReplyError(
            f"The reply of {member.label} is not graded. {case.grading_refusal or why}"
        )
    if "missed" in outcomes:
        return None
    last = tries(case)[-1]
    message = f"{member.label}: {last.problem or 'Its reply was no attempt.'}"
    return outside_error(message, is_unusable_reply=_was_answered(last))
