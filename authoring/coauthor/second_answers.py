"""The last test of a draft: whether another answer fits it, and whether it is fit to publish."""

from collections.abc import Sequence

from authoring.coauthor import stand_in
from authoring.coauthor.briefs import as_data, prompt_text
from authoring.coauthor.hardening_log import HardeningLog
from authoring.coauthor.model import co_author, is_stand_in
from authoring.coauthor.writing import consult
from authoring.errors import OutsideError, UnusableReplyError, outside_error
from authoring.inversion.funnel import TRY_LATER, count_total
from authoring.outlines.describing import outline_of
from authoring.outside.background import BackgroundWork, in_background
from authoring.rules.coauthor.opinions import HuntReport, read_hunt
from authoring.rules.coauthor.rounds import Hardening
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import is_an_answer, open_rivals
from authoring.rules.text.words import collapse_spaces, fold, join_with_and
from authoring.rules.trail.patterns import uncounted_clues
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.hardening import Weakness
from schemas.records import Tally

_MUST_SEARCH = (
    "Your last report was discarded, as you made no search. You must call `search` first."
)


def weakness_by_hunt(log: HardeningLog, draft: Draft) -> Weakness | None:
    """Test the solvers' wrong answers and earlier rivals against a draft, and hunt for another."""
    log.announce("Hunting for a second answer")
    candidates = [*_wrong_answers(log.case(draft)), *log.run().second_answers]
    hunt = _hunt(log, draft, list({fold(name): name for name in candidates}.values()))
    if found := hunt.second_answers:
        names = join_with_and([f"“{name}”" for name in found])
        return Weakness(
            kind="second answer",
            text=f"Another answer fits too: {names}.",
            detail=" ".join([*found.values(), "Add a clue that rules it out."]).strip(),
            resistance=-len(found),
            second_answers=tuple(found),
        )
    if weakness := _weakness_in_count(log.workspace, draft):
        return weakness
    if hunt.objections:
        return Weakness(
            kind="objection",
            text=" ".join(hunt.objections),
            detail="Mend this and nothing else. You may reword for it, or quote more.",
            resistance=-len(hunt.objections),
        )
    return None


def first_to_let_in(log: HardeningLog, run: Hardening, rivals: Sequence[str]) -> int | None:
    """Return the earliest kept round that let in one of the answers that fit the run's result.

    It is None if they all fitted the start. `rivals` is empty if the graph only counted them.
    """
    culprit, edits = None, list(zip(run.chain[1:], run.chain, strict=False))[::-1]
    if not rivals:
        drafts = ((number, run.draft_of(before)) for number, before in edits)
        return next(
            (n for n, draft in drafts if not _weakness_in_count(log.workspace, draft)), None
        )
    for number, before in edits:
        known = run.findings.get(before)
        fitting = set(map(fold, known.second_answers if known else ()))
        if not fitting.issuperset(map(fold, rivals)):
            fitting.update(map(fold, _hunt(log, run.draft_of(before), rivals).second_answers))
        if not fitting.issuperset(map(fold, rivals)):
            culprit = number
        if not (rivals := [rival for rival in rivals if fold(rival) in fitting]):
            break
    return culprit


def total_in_graph(workspace: Workspace, draft: Draft) -> Tally | None:
    """Count what fits a draft's clues. Raises OutsideError if the graph has a passing fault."""
    with in_background(BackgroundWork()):
        tally = count_total(workspace, draft)
    if tally and tally.count.problem.endswith(TRY_LATER):
        raise OutsideError(tally.count.problem.removesuffix(TRY_LATER).strip())
    return tally


def _weakness_in_count(workspace: Workspace, draft: Draft) -> Weakness | None:
    """Return the weakness of a draft whose clues are all counted, and fit several items."""
    if uncounted_clues(draft) or any(map(draft.is_narrower, draft.clues)):
        return None
    tally = total_in_graph(workspace, draft)
    if not tally or (number := tally.count.number or 0) <= 1:
        return None
    text = f"In the graph, {tally.count.label} items fit every clue."
    detail = "Add a clue that rules out the others."
    return Weakness(kind="second answer", text=text, detail=detail, resistance=-number)


def _wrong_answers(case: Case) -> list[str]:
    """List the wrong answers that were given to a wording, and the rivals that are still open."""
    given = [case.final_answer(text) for text in case.candidates if case.grade(text) == "incorrect"]
    return [*filter(is_an_answer, given), *(rival.answer for rival in open_rivals(case))]


def _hunt(log: HardeningLog, draft: Draft, candidates: Sequence[str]) -> HuntReport:
    """Hunt for answers that fit a draft. Raises OutsideError without a reply that can be read."""
    if is_stand_in(log.workspace):
        found = stand_in.find_second_answers(log.workspace, draft, list(candidates))
        return HuntReport(dict.fromkeys(found, ""))
    numbered = (f"{n}. {collapse_spaces(name)}" for n, name in enumerate(candidates, 1))
    prompt = prompt_text(
        "second_answer",
        question=as_data("The question and its proof", _proof(draft)),
        candidates=as_data("Candidates", "\n".join(numbered)) if candidates else "There are none.",
    )

    def ask() -> str:
        for asked in (prompt, f"{prompt}\n\n{_MUST_SEARCH}"):
            completion = consult(log.calls, asked, draft)
            searches = [call for call in completion.trace if call.tool.startswith("search")]
            is_blind = bool(searches) and all(call.failure for call in searches)
            if problem := completion.problem or (searches[-1].failure if is_blind else ""):
                message = f"The hunt for a second answer failed. {problem}"
                raise outside_error(message, is_unusable_reply=completion.is_unusable)
            if searches:
                return completion.text
        raise OutsideError(
            "The hunt for a second answer proves nothing: the co-author was asked twice, and never "
            "searched. It must be a model that can call tools."
        )

    model = co_author(log.workspace)
    hunt = log.opinion(model, prompt, ask, lambda text: read_hunt(text, draft, candidates))
    if hunt is None:
        raise UnusableReplyError("The co-author's report on second answers could not be read.")
    return hunt


def _proof(draft: Draft) -> str:
    """Write out a question with its answer, and each of its clues with its quotes."""
    outline = outline_of(draft)
    lines = [f"Question: {draft.question}", f"Intended answer: {'; '.join(draft.answers)}"]
    lines += [f"  Quote from {one.source}: {one.quote}" for one in outline.answer_evidence]
    lines += [f"  Why there is only one: {draft.why_one}"] if draft.why_one else []
    for number, (clue, entry) in enumerate(zip(draft.clues, outline.clues, strict=True), 1):
        ends = " → ".join(filter(None, (entry.about, entry.to))) or "the answer"
        lines.append(f"Clue {number}, about {ends}: {entry.words}")
        for citation in draft.citations_of(*clue.needs_citing):
            source = draft.source(citation.source)
            lines.append(f"  Quote from {source.url or source.title}: {citation.quote}")
        lines += [f"  Working: {clue.working}"] if clue.working else []
    return "\n".join(lines)
