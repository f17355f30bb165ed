"""A question's wordings with their results, so that its author sees which edits helped.

These functions only arrange what `views.show` and `views.history` gave to one person. Those two
check permission and record the exposure.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from authoring.people.permissions import Action
from authoring.questions.changes import Change
from authoring.questions.views import QuestionView, Revision
from authoring.rules.gate.keys import text_key, wording_key
from authoring.rules.probes.advice import giveaways_in_brief
from authoring.rules.probes.results import probe_results
from authoring.rules.tracing.solves import Solve, solves_of, tallies_of, was_tried_again
from schemas.draft import Draft
from schemas.records import Attempt, LoopTry, Reply, ResultsPage


@dataclass(frozen=True)
class Wording:
    """One wording of a question, with the revisions that have it and what its tries came to."""

    text: str
    change: Change | None
    """How it differs from the wording that it replaced. The first wording has none."""
    revisions: tuple[Revision, ...]
    """Newest first. There are none if the wording is only in the working copy."""
    solves: tuple[Solve, ...]
    tallies: tuple[str, ...]
    """Sentences that count its tries. There are none if it was never tried."""
    probed: str
    """A sentence on what the probes found for it. It is empty if none has a result."""


def present_solves(view: QuestionView) -> list[Solve]:
    """List the solves of the wording in view. Only its author and leads read what people said."""
    return solves_of(view.case, quotes_people=Action.WRITE in view.may)


def earlier_solves(view: QuestionView, revisions: Callable[[], Sequence[Revision]]) -> list[Solve]:
    """List the solves of the last wording that was tried, whose solvers have not tried this one.

    There are none once the question has left its author's hands. `revisions` gives the question's
    revisions, oldest first, and is called only if another wording was tried.
    """
    case = view.case
    tried = {
        record.key
        for record in case.records
        if isinstance(record.body, Reply | LoopTry | ResultsPage | Attempt)
    }
    tried -= case.wordings if tried else set()
    if not tried or view.stage in ("in_review", "ready", "retired"):
        return []
    for revision in reversed(revisions()):
        if tried & {wording_key(revision.draft), text_key(revision.draft)}:
            solves = present_solves(replace(view, case=replace(case, draft=revision.draft)))
            return [solve for solve in solves if not was_tried_again(case, solve)]
    return []


def wordings_of(view: QuestionView, revisions: Sequence[Revision]) -> list[Wording]:
    """List each distinct wording once, with the most recently used first.

    `revisions` are oldest first. A wording is graded by the answers of its latest version.
    """
    saved: dict[str, list[Revision]] = {}
    for revision in reversed(revisions):
        saved.setdefault(wording_key(revision.draft), []).append(revision)
    latest, replaced, previous = dict[str, Draft](), dict[str, str](), None
    for draft in (*(revision.draft for revision in revisions), view.draft):
        key = wording_key(draft)
        if previous and previous.question.strip() and key != wording_key(previous):
            replaced[key] = previous.question
        latest.pop(key, None)
        latest[key] = previous = draft
    wordings = []
    for key, draft in reversed(latest.items()):
        then = replace(view, case=replace(view.case, draft=draft))
        wordings.append(
            Wording(
                text=draft.question,
                change=Change("Question", replaced[key], draft.question)
                if key in replaced
                else None,
                revisions=tuple(saved.get(key, ())),
                solves=tuple(present_solves(then)),
                tallies=tuple(tallies_of(then.case)),
                probed=giveaways_in_brief(probe_results(then.case)),
            )
        )
    return wordings
