"""Advice to an author on what to do next with a question."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from authoring.people.permissions import Action
from authoring.questions.views import QuestionView
from authoring.rules.gate.gate import CHECKS, title_of
from authoring.rules.probes.advice import WeakPoint, weakest_point
from authoring.rules.probes.results import ProbeResult, probe_results
from authoring.rules.text.words import join_with_and
from schemas.sets import OTHER_TOPIC

WriteStep = Literal["Anchor", "Evidence", "Invert", "Check"]

WAIT_FOR_OTHERS = "Wait for other people."


class Advice(NamedTuple):
    """The author's next task: the step of the Write screen, what to do, and any button to offer."""

    step: WriteStep
    text: str
    action: Literal["check", "submit", "topic", ""] = ""


def next_step(view: QuestionView) -> Advice:
    """Choose the most pressing thing for the author to do, from the results of the gate."""
    draft = view.draft
    unmet = {name: result for name, result in view.gate.items() if not result.allows_release}
    if view.stage == "retired":
        return Advice("Check", "Nothing: this question is retired.")
    lacks_anchor = "anchor" in unmet and unmet["anchor"].status == "failed"
    needs_video = draft.video or view.set.protocol.anchor == "video"
    if lacks_anchor and needs_video:
        return Advice("Anchor", unmet["anchor"].reason)
    if lacks_anchor and not (draft.clues or draft.question.strip()):
        if draft.sources:
            return Advice("Evidence", "Choose who or what in the source the question is about.")
        return Advice("Anchor", "Start from a fact, a document, a video or a finished question.")
    if "evidence" in unmet and not draft.clues:
        if draft.question.strip():
            return Advice("Evidence", "Select each clue in the question, and make it a clue.")
        return Advice("Evidence", "Make a clue of a fact, or of words that you select in a source.")
    # An author who began with the clues is asked to cite them before being sent back to the anchor.
    for name, result in sorted(
        unmet.items(), key=lambda one: one[0] not in ("wording", "evidence")
    ):
        if result.status == "failed" and name == "anchor":
            return Advice("Anchor", "Name the main thing that the clues are about, as the anchor.")
        if result.status == "failed" and name != "verification":
            if any(finding.blocks_release and finding.dismissed_by for finding in result.findings):
                return Advice("Check", "A verifier must agree that it is a coincidence.")
            probed = _after_probes(view) if name == "models" else ""
            return Advice(CHECKS[name].mended_under, probed or result.reason)
    for name, result in unmet.items():
        if not result.waits and name != "verification":
            return Advice("Check", result.reason, "check")
    if not unmet:
        if view.unsaved:
            return Advice("Check", "Run the checks to save this version.", "check")
        if waived := [title_of(name) for name, one in view.gate.items() if one.status == "waived"]:
            text = f"Nothing. Releases include it, with {join_with_and(waived)} waived."
            return Advice("Check", text)
        return Advice("Check", "Nothing. It has passed every check, so releases include it.")
    # Whoever attempted the question may not vouch for it, nor mark an answer wrong.
    if view.case.ungraded and view.may >= {Action.GRADE, Action.VOUCH}:
        return Advice("Check", "Mark each ungraded answer right or wrong, under Answers given.")
    if view.unsaved or not view.submitted:
        returned = unmet.get("verification")
        lacks_topic = draft.topic in ("", OTHER_TOPIC) and set(view.set.topics) - {OTHER_TOPIC}
        if returned and returned.status == "failed":
            text = f"{returned.reason} Mend it, or send it again."
        else:
            text = (
                "Choose a topic, then send it to review." if lacks_topic else "Send it to review."
            )
        return Advice("Check", text, "topic" if lacks_topic else "submit")
    return Advice("Check", f"{WAIT_FOR_OTHERS} {next(iter(unmet.values())).reason}")


def _after_probes(view: QuestionView) -> str:
    """Advise on a question that a model solved. There is no advice until it has been probed."""
    results = probe_results(view.case)
    if weak := weakest_point(results):
        return weak.text
    if any(one.is_due for one in results) or not any(one.is_answered for one in results):
        return ""
    return (
        "A model solved it, though no probe found a giveaway. Swap a clue for one from a source "
        "beyond Wikipedia, or choose a less known subject."
    )


def probe_advice(view: QuestionView, results: Sequence[ProbeResult]) -> WeakPoint | None:
    """Return the probes' advice, unless the question has left its author or its wording leaks."""
    has_left = view.stage in ("in_review", "ready", "retired") and not view.unsaved
    if has_left or view.gate["wording"].status == "failed":
        return None
    return weakest_point(results)


def is_ready_for_solvers(view: QuestionView) -> bool:
    """Return whether blind attempts are all that a question in review still waits for.

    Every other check must be met, and no answer may be waiting for a verifier to grade it.
    """
    unmet = [name for name, result in view.gate.items() if not result.allows_release]
    return view.stage == "in_review" and unmet == ["reviewers"] and not view.case.ungraded
