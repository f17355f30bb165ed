"""The `unique` check requires that the question has only one answer.

No rival may be open. Where the protocol asks for a funnel, the graph must also count one candidate,
or a person must have hunted for a second answer and found none.
"""

import re
from collections.abc import Hashable
from dataclasses import replace

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.separation import by_verifiers
from authoring.rules.grading.grader import normal_form
from authoring.rules.text.words import fold
from authoring.rules.trail.item_names import is_items_name
from authoring.rules.trail.meaning import words_of_other_meaning
from authoring.rules.trail.patterns import (
    clue_path,
    counted_node,
    is_counted,
    paths_from,
    pattern,
    pattern_without_video,
    uncounted_clues,
)
from authoring.rules.trail.stretches import stretch_of
from schemas.draft import Draft
from schemas.gate import Result
from schemas.records import Attempt, Hunt, Record, Rival, Ruling, Tally
from schemas.trail import Clue, Node

_NO_ANSWER = re.compile(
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
    if node and not answer_matches_node(node, draft.answer):
        reason = (
            f"The trail leads to {node.trusted_names[0]}, but the answer is “{draft.answer}”. "
            "Mend the answer, or choose its node under Invert."
        )
        return Result(status="failed", reason=reason)
    if not case.protocol.funnel:
        return Result(status="passed", reason="No rival is open. Candidates were not counted.")
    key = tally_key(case)
    latest = _tally_under(case, key)
    result = _funnel_result(case, latest) if key else _UNCOUNTED
    if result.status in ("passed", "failed"):
        return result
    count_without_video = latest[1].without_video if latest else None
    if draft.video and key and (not count_without_video or count_without_video.number is None):
        # No hunt can show that the video is needed.
        return result.but(
            waits=False, reason=result.reason.removesuffix(_OR_HUNT).removesuffix(_HUNT)
        )
    for person, hunt in by_verifiers(case, Hunt, case.reviews) if case.bodies(Hunt) else ():
        reason = f"{person} hunted for a second answer, and found none: {hunt.where}"
        return Result(status="passed", reason=reason)
    return result


def answer_matches_node(node: Node, answer: str) -> bool:
    """Tell whether the answer is a trusted name of the node, or a longer or shorter form of one."""
    if node.value:  # A date or number can be written in too many ways to compare.
        return True
    typed = set(fold(answer).split())
    names = (set(fold(name).split()) for name in node.trusted_names)
    is_form = bool(typed) and any(typed <= name or name <= typed for name in names)
    return is_form or (bool(node.graph_names) and is_items_name(node, answer))


def answer_item(draft: Draft) -> str:
    """Return the graph id of the answer's node, or "" if it has none.

    Rivals are keyed by this id, so that they lapse when the question gets another answer.
    """
    return (draft.node(draft.answer_node).item or "") if draft.answer_node else ""


def is_an_answer(text: str) -> bool:
    """Tell whether a text names something, and is neither "I don't know" nor a paragraph."""
    return bool(fold(text)) and len(text) <= 120 and not _NO_ANSWER.match(fold(text))


def agreed_rivals(case: Case) -> list[Rival]:
    """List as rivals the wrong answers that two or more solvers gave to this wording."""
    given = [
        (case.final_answer(candidate.text), reply.solver.name)
        for reply in case.replies
        if case.outcome(reply) == "missed" and (candidate := case.candidate_of(reply))
    ]
    given += [
        (attempt.answer, f"person {attempt.person}")
        for attempt in case.on_wording(Attempt)
        if attempt.answer and case.grade(attempt.answer) == "incorrect"
    ]
    solvers: dict[Hashable, dict[str, str]] = {}
    for answer, solver in given:
        if is_an_answer(answer):
            solvers.setdefault(normal_form(answer), {})[solver] = answer
    return [
        Rival(
            answer=next(iter(by_solver.values())),
            note=f"{len(by_solver)} solvers gave this answer.",
        )
        for by_solver in solvers.values()
        if len(by_solver) > 1
    ]


def where_solvers_found(case: Case, answer: str) -> list[str]:
    """List what the people who gave this answer, first or second, said about where they looked."""
    sources = (
        attempt.source
        for attempt in case.bodies(Attempt)
        if attempt.source
        and normal_form(answer) in (normal_form(attempt.answer), normal_form(attempt.other))
    )
    return list(dict.fromkeys(sources))


def ruling_key(draft: Draft, clue_id: str | None) -> str:
    """Return the key of a ruling that this clue excludes a rival.

    The key covers the clue's words, the nodes that it joins and the way to them from the answer,
    because a clue that says something else may let the rival back in.
    """
    if not clue_id:
        return ""
    clue = draft.clue(clue_id)
    nodes = clue_path(draft, clue)
    ways = paths_from(draft.answer_node, draft.connections) if draft.answer_node else {}
    way = [(link.id, link.label) for start in nodes[:1] for link in ways.get(start, ())]
    return keys.digest(clue_id, clue.text, fold(clue.stretch or clue.text), nodes, way)


def _first_ruling_key(clue: Clue) -> str:
    """Return the key that release 0.1.0 gave to a ruling, which covers only the clue's text."""
    return keys.digest(clue.id, clue.text)


def rivals_let_back_in(case: Case, former: Draft) -> list[Rival]:
    """List the rivals that a ruling of release 0.1.0 keeps out by a clue that has just changed.

    The key of such a ruling cannot tell, so these rivals must be raised again.
    """
    if not case.bodies(Ruling):
        return []
    unchanged = {ruling_key(former, clue.id) for clue in former.clues}
    changed = (
        clue for clue in case.draft.clues if ruling_key(case.draft, clue.id) not in unchanged
    )
    lapsed = set(map(_first_ruling_key, changed))
    without = replace(case, records=tuple(one for one in case.records if one.key not in lapsed))
    still_open = {normal_form(rival.answer) for rival in open_rivals(case)}
    return [rival for rival in open_rivals(without) if normal_form(rival.answer) not in still_open]


def open_rivals(case: Case) -> list[Rival]:
    """List the rivals that are neither accepted as an alias nor ruled out by a current clue."""
    if not (case.candidates or case.bodies(Rival)):
        return []
    current_ruling_keys = {ruling_key(case.draft, None)}
    for clue in case.draft.clues if case.bodies(Ruling) else ():
        current_ruling_keys |= {ruling_key(case.draft, clue.id), _first_ruling_key(clue)}
    rivals = {normal_form(rival.answer): rival for rival in agreed_rivals(case)}
    item = answer_item(case.draft)
    for key, body in ((record.key, record.body) for record in case.records):
        if isinstance(body, Rival) and (not (key and item) or key == item):
            rivals[normal_form(body.answer)] = body
        elif isinstance(body, Ruling) and key in current_ruling_keys:
            rivals.pop(normal_form(body.answer), None)
    accepted = {normal_form(answer) for answer in case.draft.answers}
    return [
        rival
        for name, rival in rivals.items()
        if name not in accepted and not (rival.blind and case.grade(rival.answer) == "correct")
    ]


def tally_key(case: Case) -> str | None:
    """Return the key of the candidate count that this check needs, or None if there is none."""
    node, asked = counted_node(case.draft), pattern(case.draft, case.draft.clues)
    if not (node and node.item and asked):
        return None
    return keys.digest(asked, pattern_without_video(case.draft), node.item, case.graph)


def latest_tally(case: Case) -> tuple[Record, Tally] | None:
    """Return the latest candidate count for the current clues, after its record, or None."""
    return _tally_under(case, tally_key(case))


def _tally_under(case: Case, key: str | None) -> tuple[Record, Tally] | None:
    return next(
        ((r, r.body) for r in reversed(case.records) if isinstance(r.body, Tally) and r.key == key),
        None,
    )


def _funnel_result(case: Case, latest: tuple[Record, Tally] | None) -> Result:
    """Decide from the latest candidate count whether the clues leave only the answer."""
    draft, node = case.draft, counted_node(case.draft)
    if not (node and latest):
        return case.nothing_yet(Tally, "Run the checks, which put the count on record.")
    record, tally = latest
    if tally.count.number is None:
        reason = f"The count is unknown: {tally.count.problem} {_OR_HUNT}"
        return Result(status="inconclusive", reason=reason, waits=True)
    clues_counted = len(draft.clues) - len(uncounted_clues(draft))
    noun = "match" if tally.count.number == 1 else "matches"
    summary = (
        f"{tally.count.label} {noun} in {tally.graph} on "
        f"{record.at.day} {record.at:%B %Y}; {clues_counted} of "
        f"{len(draft.clues)} clues counted."
    )
    if not tally.fits:
        return Result(status="failed", reason=f"{node.label} does not fit its own clues. {summary}")
    if (count_without_video := tally.without_video) and count_without_video.number is None:
        return Result(
            status="inconclusive", reason=f"{count_without_video.problem} {_HUNT}", waits=True
        )
    if count_without_video and count_without_video.number == 1:
        reason = "The clues leave one answer without the video, so it is not needed. Blur one."
        return Result(status="failed", reason=reason)
    if tally.count.number > 1:
        return Result(status="not_run", reason=f"{summary} {_HUNT}", waits=True)
    if node.id != draft.answer_node and not draft.why_one.strip():
        reason = f"Say why {node.label} has only one such answer. {summary}"
        return Result(status="failed", reason=reason)
    # With no verifier, nobody else would notice that the question departs from what was counted.
    clues = enumerate(() if case.protocol.approvals else draft.clues, 1)
    counted = [(number, clue) for number, clue in clues if is_counted(draft, clue)]
    for number, clue in counted:
        if not stretch_of(draft, clue):
            reason = f"Clue {number} is counted, but not found in the question. Select its words."
            return Result(status="failed", reason=reason)
    for number, clue in counted:
        if words_of_other_meaning(draft, clue):
            reason = (
                f"Clue {number} is counted as “{clue.text}”, which the question may not say. "
                f"Make the two agree. {_OR_HUNT}"
            )
            return Result(status="not_run", reason=reason, waits=True)
    return Result(status="passed", reason=summary)


CHECK = Check(
    title="One answer",
    rule=check,
    is_demanded=lambda protocol: True,
    waiver_key=keys.review_key,
    calls_module="tallies",
    refusal=lambda case: "",
    grades_answers=False,
    mended_under="Check",
)
