"""Deciding whether the hardening loop keeps an edit. The free tests come before the paid ones."""

from collections.abc import Sequence

from authoring.coauthor.briefs import as_data, prompt_text
from authoring.coauthor.draft_trials import error_of_unanswered, probed, problems_of
from authoring.coauthor.hardening_log import HardeningLog
from authoring.coauthor.model import co_author, is_stand_in
from authoring.coauthor.second_answers import total_in_graph
from authoring.rules.coauthor.edits import (
    MAY_BE_SYNONYMS,
    ONLY_REWORDS,
    WHAT_COUNTS,
    Rewording,
    compare,
    harm_done,
)
from authoring.rules.coauthor.opinions import read_real_changes
from authoring.rules.coauthor.rounds import Hardening, Round
from authoring.rules.coauthor.weaknesses import TOO_EASY, weakness_in_evidence, weakness_in_solves
from authoring.rules.gate.keys import text_key
from authoring.rules.text.words import fold, join_with_and
from authoring.rules.trail.patterns import pattern
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.hardening import EditRuled
from schemas.records import Tally

_RETURNS = f"It returns to a question that was already tried. {WHAT_COUNTS}"


def rule_on_edit(log: HardeningLog, run: Hardening, edit: Round) -> EditRuled:
    """Keep or refuse an edit. Raises OutsideError if a service that must be asked could not be."""
    old, new = edit.before, edit.draft
    if edit.problems or not new:
        return EditRuled(round=edit.number, status="refused", why=" ".join(edit.problems))
    refusal = (
        _why_no_use(edit, new)
        or harm_done(old, new, run.second_answers)
        or _why_no_real_change(log, run, edit, new)
        or _why_not_unique(log.workspace, old, new)
        or _why_not_answerable(log, new)
    )
    if refusal:
        return EditRuled(round=edit.number, status="refused", why=refusal)
    if moves := compare(old, new).moves:
        why = f"It {join_with_and(moves)}."
    elif edit.gave_way.kind in TOO_EASY:
        why = "A model judged that the new words are true of more things, or state another fact."
    else:
        why = "It is a repair, and no new problem arose."
    return EditRuled(round=edit.number, status="kept", why=why)


def _why_no_use(edit: Round, new: Draft) -> str:
    if new == edit.before:
        return "It changes nothing."
    if edit.gave_way.kind == "problem" and len(problems_of(new)) >= len(problems_of(edit.before)):
        return "It mends none of the problems."
    return ""


def _why_no_real_change(log: HardeningLog, run: Hardening, edit: Round, new: Draft) -> str:
    """Refuse an edit that tells a solver the same as some draft that gave way, in any run.

    A repair may reword, since its wording was not what gave way, unless that wording is solved.
    """
    if edit.gave_way.kind == "second answer" and not compare(edit.before, new).tells_more:
        return "It adds no clue that could rule out the second answer. Add one, with its own quote."
    if edit.gave_way.kind not in TOO_EASY and text_key(new) == text_key(edit.before):
        return ""
    easy: list[tuple[Draft, str]] = []
    for number, weakness in sorted(run.findings.items(), key=lambda item: item[0] != edit.base):
        tried = run.draft_of(number)
        refusal = ONLY_REWORDS if number == edit.base else _RETURNS
        was_easy = (weakness and weakness.kind in TOO_EASY) or weakness_in_solves(log.case(tried))
        has_lost = was_easy or (weakness and weakness.kind == "second answer")
        if has_lost and fold(tried.question) == fold(new.question):
            return refusal
        if was_easy:
            easy.append((tried, refusal))
    listed = {tried.question for tried, _ in easy}
    for tried in log.solved_drafts():
        # A repair is not to blame if the author's own draft already told the same as a solved one.
        is_to_blame = edit.gave_way.kind in TOO_EASY or compare(tried, edit.before).moves
        if tried.question not in listed and is_to_blame:
            easy.append((tried, _RETURNS))
    unproven: dict[tuple[Rewording, ...], str] = {}
    for tried, refusal in easy:
        comparison = compare(tried, new)
        if not (comparison.moves or comparison.doubts):
            return refusal
        if not comparison.moves:
            unproven.setdefault(comparison.doubts, refusal)
    if not unproven:
        return ""
    real = _real_changes(log, new, list(dict.fromkeys(one for some in unproven for one in some)))
    if real is None:
        return MAY_BE_SYNONYMS
    return next((why for doubts, why in unproven.items() if set(doubts).isdisjoint(real)), "")


def _real_changes(
    log: HardeningLog, new: Draft, doubts: Sequence[Rewording]
) -> list[Rewording] | None:
    """Ask which changes of words are more than synonyms. It is None if no model says.

    The judge is asked if it may be, since the co-author would be judging its own work.
    """
    judge = log.workspace.settings.judge_model
    if not judge or log.case(new).services.judge_refusal():
        if is_stand_in(log.workspace):
            return None
        judge = co_author(log.workspace)
    model = judge
    changes = (f"{n}. Old: {one.old}\n   New: {one.new}" for n, one in enumerate(doubts, 1))
    prompt = prompt_text("broader", changes=as_data("Changes", "\n".join(changes)))
    return log.opinion(
        model,
        prompt,
        lambda: log.calls.ask(model, prompt).text,
        lambda text: read_real_changes(text, doubts),
    )


def _why_not_unique(workspace: Workspace, old: Draft, new: Draft) -> str:
    """Refuse an edit after which the graph no longer shows the intended item to fit alone."""
    if pattern(old, old.clues) == pattern(new, new.clues):
        return ""
    after = total_in_graph(workspace, new)
    if _is_one(after) or not _is_one(total_in_graph(workspace, old)):
        return ""
    if not after:
        now = "nothing can be counted"
    elif after.fits is False:
        now = "the intended item does not fit"
    else:
        now = "too many fit to count" if after.count.number is None else f"{after.count.label} fit"
    return f"One item of the graph fitted the clues, and after this edit {now}."


def _is_one(tally: Tally | None) -> bool:
    return bool(tally and tally.fits and tally.count.number == 1 and not tally.count.capped)


def _why_not_answerable(log: HardeningLog, new: Draft) -> str:
    """Refuse an edit whose quotes do not lead a model to the answer."""
    if problems_of(new):
        return ""  # It is a partial repair. The evidence is probed once the rest is mended.
    results = probed(log, new, lambda probe: probe.kind == "evidence")
    for result in results:
        if result.is_due:
            raise error_of_unanswered(result)
    weakness = weakness_in_evidence(results)
    return f"The evidence does not lead to the answer. {weakness.text}" if weakness else ""
