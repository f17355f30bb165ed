"""The `models` check, which passes if no model solves the question."""

from collections import Counter

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.text.words import pluralise
from schemas.gate import Result
from schemas.records import Reply, Solver

_EMPTY = "The panel is empty. Add a model in Settings, or paste a chat product's reply."
_NO_ATTEMPT = "Its reply was no attempt at the question, so it proves nothing."


def check(case: Case) -> Result:
    # The hardening loop's replies can fail the check or hold it up, but never help it to pass.
    outcomes = [(reply, case.outcome(reply)) for reply in case.replies]
    # A right answer stands even if its solver has since left the panel.
    solves = Counter((r.solver, r.with_video) for r, outcome in outcomes if outcome == "solved")
    for reply in (reply for reply, outcome in outcomes if outcome == "solved"):
        # A pasted reply is one try, however many misses are pasted beside it.
        tries = case.protocol.samples if reply.solver.model else 1
        if solves[reply.solver, reply.with_video] / tries > case.protocol.model_rate:
            blind = " without the video" if case.draft.video and not reply.with_video else ""
            how = f"{blind} during hardening" if reply in case.loop_replies else blind
            reason = f"{reply.solver.label} solved it{how}. Probe it to see what gives it away."
            return Result(status="failed", reason=reason)
    if unread := [reply for reply, outcome in outcomes if outcome == "unread"]:
        return Result(status="inconclusive", reason=_why_unread(case, unread[0]), waits=True)
    if not (replies := case.on_wording(Reply)):
        return case.nothing_yet(Reply, "Run the checks to ask the panel." if case.panel else _EMPTY)
    answered = [reply for reply in replies if _counts_as_try(case, reply)]
    solvers = [*case.panel, *dict.fromkeys(r.solver for r in answered if not r.solver.model)]
    if not solvers:
        if pasted := [reply for reply in replies if not reply.solver.model]:
            reason = f"{pasted[-1].solver.label}: {_NO_ATTEMPT} Ask it again, and paste the reply."
            return Result(status="inconclusive", reason=reason)
        return Result(status="not_run", reason=_EMPTY)
    if unheard := [member for member in case.panel if tries_left(case, member)]:
        latest = {reply.solver: reply for reply in replies}
        for member in unheard:
            if member in latest and not _counts_as_try(case, latest[member]):
                problem = latest[member].problem or f"{_NO_ATTEMPT} Run the checks to ask again."
                return Result(status="inconclusive", reason=f"{member.label}: {problem}")
        return Result(status="not_run", reason=f"Run the checks to ask {unheard[0].label}.")
    names = ", ".join(solver.label for solver in solvers)
    failed = f"{pluralise(len(solvers), 'model')} could not solve it: {names}."
    if solves:
        failed = (
            f"{pluralise(solves.total(), 'try', 'tries')} solved it, which is allowed: {names}."
        )
    if by_rules := len(case.misses_by_rules_alone):
        failed += f" Graded by rules alone: {pluralise(by_rules, 'reply', 'replies')}."
    lacking = []
    if case.draft.video:
        ways = {"with" if reply.with_video else "without" for reply in answered}
        failed += f" Tried {' and '.join(sorted(ways))} the video."
        if blind := ", ".join(member.label for member in case.panel if not member.sees):
            failed += f" Left out of the tries with the video, as they take no images: {blind}."
        solvers = [s for s in solvers if any(r.solver == s and r.with_video for r in answered)]
        if not solvers:
            lacking.append("a try with the video")
        if all(reply.with_video for reply in answered):
            lacking.append("a try without it")
    if lacking := lacking + missing_modes(case, solvers):
        reason = f"{failed} The protocol also needs {' and '.join(lacking)}: add or paste one."
        return Result(status="not_run", reason=reason)
    return Result(status="passed", reason=failed)


def _counts_as_try(case: Case, reply: Reply) -> bool:
    """Say whether a reply uses up one of its solver's tries. One that is unread does, for now."""
    return not reply.problem and case.outcome(reply) != "no attempt"


def _why_unread(case: Case, reply: Reply) -> str:
    """Say who must read a reply before it proves anything."""
    candidate, label = case.candidate_of(reply), reply.solver.label
    if candidate and (verdict := case.verdict(candidate.text)).grader == "judge":
        return (
            f"The judge could not grade the reply of {label}. {verdict.reason} "
            "Run the checks again, or have a verifier grade it. "
            "The judge is changed under Settings, Models."
        )
    if case.judge and case.services.judge_refusal():
        return f"A person must grade the reply of {label}."
    if case.judge:
        return f"The reply of {label} waits for the judge. Run the checks."
    return f"A person must grade the reply of {label}. A judge, chosen in Settings, could do it."


def tries_left(case: Case, member: Solver) -> list[bool]:
    """List a member's tries that are due. Each item says whether that try has the video."""
    done = Counter(
        reply.with_video
        for reply in case.on_wording(Reply)
        if reply.solver == member
        and reply.footage in ("", case.footage)
        and _counts_as_try(case, reply)
    )
    ways = (False, True) if case.draft.video and member.sees else (False,)
    return [way for way in ways for _ in range(case.protocol.samples - done[way])]


def missing_modes(case: Case, solvers: list[Solver]) -> list[str]:
    """Name each kind of model that the protocol demands, and that these solvers lack."""
    closed = {solver.mode == "closed-book" for solver in solvers}
    return [
        what
        for what, needed in (
            ("a closed-book model", case.protocol.closed_book and True not in closed),
            ("a model that searches", case.protocol.searching and False not in closed),
        )
        if needed
    ]


def _refusal(case: Case) -> str:
    waiting = (member for member in case.panel if tries_left(case, member))
    return next(filter(None, map(case.services.member_refusal, waiting)), case.grading_refusal)


CHECK = Check(
    title="Models fail it",
    rule=check,
    is_demanded=lambda protocol: protocol.samples > 0,
    waiver_key=keys.wording_and_answers_key,
    calls_module="panel",
    refusal=_refusal,
    grades_answers=True,
    mended_under="Check",
)
