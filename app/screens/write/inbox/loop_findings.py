"""This module draws what the hardening loop found in a draft, for the author who is to judge it."""

from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.questions.views import QuestionView
from authoring.rules.coauthor.rounds import latest_hardening
from authoring.rules.probes.advice import giveaways_in_brief
from authoring.rules.probes.results import probe_results

_TONES = {"kept": "good", "refused": "warn", "undone": "warn"}


def draw_loop_findings(view: QuestionView) -> None:
    """Draw how the latest run of the loop ended, and each edit with what had given way."""
    heading("What the loop found")
    run = latest_hardening(view.case)
    if not run or run.draft.question != view.draft.question:
        note("This wording has not been through the hardening loop.")
        return
    html('<div class="{}">{}</div>', "" if run.outcome == "hard" else "problem advice", run.reason)
    rows = [
        Row(
            one.gave_way.text,
            one.note if one.status == "kept" else one.why,
            lead=str(one.number),
            cells=[Cell(one.status, _TONES.get(one.status, ""))],
        )
        for one in run.rounds
    ]
    table("Rounds", rows, ["What gave way, and the edit", ""])
    if probed := giveaways_in_brief(probe_results(view.case)):
        note(probed)
