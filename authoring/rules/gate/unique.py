"""`unique`: no rival is open, and the funnel or a person's hunt leaves the answer alone."""

import re

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.text.words import fold
from authoring.rules.trail.patterns import (
    counted_node,
    is_counted,
    not_counted,
    pattern,
    without_video,
)
from authoring.rules.trail.stretches import stretch_of
from schemas.draft import Draft
from schemas.gate import Result
from schemas.records import Attempt, Hunt, Record, Reply, Rival, Ruling, Tally
from schemas.trail import Node

_SHRUG = re.compile(
    r"(?:i (?:do not|don t|cannot|can t|could not|couldn t|am not|m not)|no (?:idea|answer|other)"
    r"|not (?:sure|found|known)|unable to|cannot be|(?:none|unknown|n a|nobody|idk|pass)$)"
)
_HUNT = "Somebody must hunt for a second answer, and say where."
_OR_HUNT = "Or somebody can hunt for a second answer, and say where."
_UNCOUNTED = Result(status="not_run", reason=f"No clue can be counted. {_HUNT}", waits=True)


def check(case: Case) -> Result:
    if rivals := open_rivals(case):
        names = ", ".join(f"“{rival.answer}”" for rival in rivals)
        reason = f"{names} may fit too. Rule it out by a clue, or accept it as an alias."
        return Result(status="failed", reason=reason)
    draft = case.draft
    node = draft.node(draft.answer_node) if draft.answer_node else None
    if node and not is_answer(node, draft.answer):
        reason = (
            f"The trail leads to {node.label}, but the answer is “{draft.answer}”. "
            "Mend the answer, or choose its node under Invert."
        )
        return Result(status="failed", reason=reason)
    if not case.protocol.funnel:
        return Result(status="passed", reason="No rival is open. Candidates were not counted.")
    key = tally_key(case)
    latest = _tally_under(case, key)
    result = _funnel(case, latest) if key else _UNCOUNTED
    if result.status in ("passed", "failed"):
        return result
    alone = latest[1].without_video if latest else None
    if draft.video and key and (not alone or alone.number is None):
        # No hunt can show that the video is needed.
        return result.but(
            waits=False, reason=result.reason.removesuffix(_OR_HUNT).removesuffix(_HUNT)
        )
    for person, hunt in case.on_review(Hunt):
        reason = f"{person} hunted for a second answer, and found none: {hunt.where}"
        return Result(status="passed", reason=reason)
    return result


def is_answer(node: Node, answer: str) -> bool:
    """The answer is one of the node's names, or a longer or shorter form of one."""
    if node.value:  # a value can be written in too many ways
        return True
    typed = set(fold(answer).split())
    names = (set(fold(name).split()) for name in node.names)
    return bool(typed) and any(typed <= name or name <= typed for name in names)


def answer_item(draft: Draft) -> str:
    """A rival is keyed by this, so that it does not follow a question to another answer."""
    return (draft.node(draft.answer_node).item or "") if draft.answer_node else ""


def is_an_answer(text: str) -> bool:
    """It names something, and is neither a shrug nor a whole paragraph."""
    return bool(fold(text)) and len(text) <= 120 and not _SHRUG.match(fold(text))


def agreed_rivals(case: Case) -> list[Rival]:
    """Wrong answers that two different solvers gave to this wording."""
    given = [(r.answer, r.solver.name) for r in case.on_wording(Reply)]
    given += [(a.answer, f"person {a.person}") for a in case.on_wording(Attempt)]
    solvers: dict[str, dict[str, str]] = {}
    for answer, solver in given:
        if is_an_answer(answer) and case.grade(answer) == "incorrect":
            solvers.setdefault(fold(answer), {})[solver] = answer
    return [
        Rival(answer=next(iter(said.values())), note=f"{len(said)} solvers gave this answer.")
        for said in solvers.values()
        if len(said) > 1
    ]


def ruling_key(draft: Draft, clue_id: str | None) -> str:
    """A ruling holds while its clue says the same: a blurred clue may let the rival back in."""
    return keys.digest(clue_id, draft.clue(clue_id).text) if clue_id else ""


def open_rivals(case: Case) -> list[Rival]:
    """Those that are not an alias, nor since ruled out by a clue that the question still has."""
    if not (case.candidates or case.bodies(Rival)):
        return []
    ruled = (None, *(clue.id for clue in case.draft.clues)) if case.bodies(Ruling) else ()
    clues = {ruling_key(case.draft, clue) for clue in ruled}
    rivals = {fold(rival.answer): rival for rival in agreed_rivals(case)}
    item = answer_item(case.draft)
    for key, body in ((record.key, record.body) for record in case.records):
        if isinstance(body, Rival) and (not (key and item) or key == item):
            rivals[fold(body.answer)] = body
        elif isinstance(body, Ruling) and key in clues:
            rivals.pop(fold(body.answer), None)
    accepted = {fold(answer) for answer in case.draft.answers}
    return [
        rival
        for name, rival in rivals.items()
        if name not in accepted and not (rival.blind and case.grade(rival.answer) == "correct")
    ]


def tally_key(case: Case) -> str | None:
    """The key of the count that this check needs; None if nothing can be counted."""
    node, asked = counted_node(case.draft), pattern(case.draft, case.draft.clues)
    if not (node and node.item and asked):
        return None
    return keys.digest(asked, without_video(case.draft), node.item, case.graph)


def latest_tally(case: Case) -> tuple[Record, Tally] | None:
    return _tally_under(case, tally_key(case))


def _tally_under(case: Case, key: str | None) -> tuple[Record, Tally] | None:
    return next(
        ((r, r.body) for r in reversed(case.records) if isinstance(r.body, Tally) and r.key == key),
        None,
    )


def _funnel(case: Case, latest: tuple[Record, Tally] | None) -> Result:
    draft, node = case.draft, counted_node(case.draft)
    if not (node and latest):
        return case.nothing_yet(Tally, "Run the checks, which put the count on record.")
    record, tally = latest
    if tally.count.number is None:
        reason = f"The count is unknown: {tally.count.problem} {_OR_HUNT}"
        return Result(status="inconclusive", reason=reason, waits=True)
    whole = len(draft.clues) - len(not_counted(draft))
    summary = (
        f"{tally.count.label} match{'es' * (tally.count.number != 1)} in {tally.graph} on "
        f"{record.at.day} {record.at:%B %Y}; {whole} of "
        f"{len(draft.clues)} clues counted."
    )
    if not tally.fits:
        return Result(status="failed", reason=f"{node.label} does not fit its own clues. {summary}")
    if (alone := tally.without_video) and alone.number is None:
        return Result(status="inconclusive", reason=f"{alone.problem} {_HUNT}", waits=True)
    if alone and alone.number == 1:
        reason = "The clues leave one answer without the video, so it is not needed. Blur one."
        return Result(status="failed", reason=reason)
    if tally.count.number > 1:
        return Result(status="not_run", reason=f"{summary} {_HUNT}", waits=True)
    if node.id != draft.answer_node and not draft.why_one.strip():
        reason = f"Say why {node.label} has only one such answer. {summary}"
        return Result(status="failed", reason=reason)
    # With no verifier, nobody else would notice that the question omits a clue that was counted.
    for number, clue in enumerate(() if case.protocol.approvals else draft.clues, 1):
        if is_counted(draft, clue) and not stretch_of(draft, clue):
            reason = f"Clue {number} is counted, but not found in the question. Select its words."
            return Result(status="failed", reason=reason)
    return Result(status="passed", reason=summary)


CHECK = Check(
    rule=check,
    is_demanded=lambda protocol: True,
    waiver_key=keys.review_key,
    calls_module="tallies",
    refusal=lambda case: "",
    grades_answers=False,
    mended_under="Check",
)
