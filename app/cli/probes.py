"""The `probe` command, which shows what gives a question away."""

from typing import TYPE_CHECKING, Any

from app.cli.command import Invocation, QuestionId
from app.cli.output import DONE, INCONCLUSIVE, Coloured, CommandResult, Line, note
from authoring.errors import InputError

if TYPE_CHECKING:
    from authoring.rules.probes.results import ProbeResult


def probe(call: Invocation, question_id: QuestionId) -> CommandResult:
    """Ask a model about each clue, node and link, to see what gives a question away."""
    from authoring.checks.probes import case_to_probe, cost_in_words, run_probes
    from authoring.rules.probes.advice import weakest_point
    from authoring.rules.probes.results import probe_results

    arguments = (call.workspace, call.actor, question_id)
    case, _ = case_to_probe(*arguments)
    if not (results := probe_results(case)):
        raise InputError(
            "A question needs an answer and clues to be probed. Mark its clues in the app, or "
            "give it an outline with 'backtrail add --replace'."
        )
    note(f"Due: {cost_in_words(call.workspace, case, results)}.")
    progress = run_probes(*arguments)
    results = probe_results(case_to_probe(*arguments)[0])

    lines = [line for result in results for line in _lines(result)]
    weak, unanswered = weakest_point(results), sum(result.is_due for result in results)
    if progress.stopped:
        lines.append(progress.stop_notice("Probe again to go on."))
    elif unanswered:
        lines.append(f"{unanswered} of {len(results)} probes have no result, and stay due.")
    if weak:
        lines.append(f"Next: {weak.text}")
    elif not unanswered:
        lines.append(f"No probe found a way in. Next: {call.hint('check', question_id)}")

    def of_kind(kind: str) -> list[dict[str, Any]]:
        return [_fields(result) for result in results if result.probe.kind == kind]

    fields = {
        "id": question_id,
        "clues": of_kind("clue"),
        "nodes": of_kind("node"),
        "links": of_kind("link"),
        "evidence": next(iter(of_kind("evidence")), None),
        "advice": weak.text if weak else None,
        "calls": progress.done,
        "cost": None if progress.unpriced else progress.spent,
    }
    return CommandResult(fields, lines, INCONCLUSIVE if unanswered else DONE)


def _lines(result: "ProbeResult") -> list[Line]:
    from authoring.rules.probes.advice import remark_on, result_in_words, subject_in_words

    words = f", “{result.probe.words[0]}”" if result.probe.kind == "clue" else ""
    text = f"{subject_in_words(result)}{words}: {result_in_words(result)}"
    is_giveaway = result.guessed and result.probe.seeks_giveaway
    remark = remark_on(result)
    return [Coloured(text, "red") if is_giveaway else text, *([f"  {remark}"] if remark else [])]


def _fields(result: "ProbeResult") -> dict[str, Any]:
    """Return a probe's JSON. What it showed is null unless it has a readable reply."""
    probe, asked = result.probe, result.probe.asked.label if result.probe.asked else None
    named = [node.label for node in (*result.guessed, *result.listed)]
    reply = result.reply if result.is_answered else None
    about: dict[str, Any]
    shown: dict[str, Any] = {
        "gives_away": named,
        "only_listed": [node.label for node in result.listed],
    }
    if probe.kind == "clue":
        about = {"words": probe.words[0]}
    elif probe.kind == "node":
        about = {"name": asked, "clues": list(probe.numbers)}
    elif probe.kind == "link":
        assert probe.given
        about = {"words": probe.words[0], "from": probe.given.label, "to": asked}
        shown = {"known": bool(named)}
    else:
        about, shown = {}, {"reaches_answer": bool(result.guessed)}
    return {
        **about,
        **(shown if result.is_answered else dict.fromkeys(shown)),
        "answer": reply.answer if reply else None,
        "confidence": reply.confidence if reply else None,
        "others": list(result.others),
        "reason": result.reason,
    }
