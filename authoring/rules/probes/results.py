"""The state of each of a question's probes, worked out from its records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from authoring.rules.gate.case import Case
from authoring.rules.gate.keys import digest
from authoring.rules.grading.showing import find_answer
from authoring.rules.probes.hidden_names import hidden_nodes, is_value
from authoring.rules.probes.planning import PlannedProbe, plan_probes
from authoring.rules.probes.replies import SoughtName, read_probe_reply
from authoring.rules.service_limits import Content
from schemas.records import ProbeReply, Reply, Solver
from schemas.trail import Node

ProbeOutcome = Literal["skipped", "not asked", "unknown", "not named", "listed", "named"]
"""`named` is for a hidden thing that was the exact answer, and `listed` for one named otherwise."""

_BY_WEIGHT: tuple[ProbeOutcome, ...] = ("unknown", "not named", "listed", "named")
_NO_MODEL = "The panel has no model. Add one in Settings, or paste a chat product's replies."


@dataclass(frozen=True)
class ProbeResult:
    """One probe, with what its reply amounts to if it has one."""

    probe: PlannedProbe
    outcome: ProbeOutcome
    reason: str = ""
    """Why it is skipped, unknown or cannot be asked."""
    reply: Reply | None = None
    guessed: tuple[Node, ...] = ()
    """The hidden nodes that the reply gave as its exact answer."""
    listed: tuple[Node, ...] = ()
    """The hidden nodes that it named among other candidates, or in its explanation."""
    others: tuple[str, ...] = ()
    """The candidates that it named and that are not on the trail."""

    @property
    def is_due(self) -> bool:
        return self.outcome in ("not asked", "unknown")

    @property
    def is_answered(self) -> bool:
        return self.outcome in ("not named", "listed", "named")


def probe_key(model: str, prompt: str) -> str:
    """Return the key of a reply to a probe. The model is empty for a pasted reply."""
    return digest("probe", model, prompt)


def prober_for(case: Case, content: Content) -> Solver | None:
    """Return the panel's model that gets probes with this content, without its tools.

    It is the first that the set lets see the content, and closed-book members come first.
    """
    members = sorted(case.panel, key=lambda member: member.mode != "closed-book")
    without_tools = (member.but(mode="closed-book") for member in members)
    return next((m for m in without_tools if not case.services.member_refusal(m, content)), None)


def probe_results(case: Case) -> list[ProbeResult]:
    """Return the result of each probe that the case's draft has, in the order of the plan."""
    hidden = hidden_nodes(case.draft)
    return [_result(case, probe, hidden) for probe in plan_probes(case.draft)]


def calls_to_make(case: Case, results: Sequence[ProbeResult]) -> list[tuple[Solver, PlannedProbe]]:
    """List the probes that are due and that a model may be asked, with each prompt only once."""
    calls: dict[str, tuple[Solver, PlannedProbe]] = {}
    for result in results:
        if result.is_due and (prober := prober_for(case, result.probe.content)):
            calls.setdefault(result.probe.prompt, (prober, result.probe))
    return list(calls.values())


def named_by_probes(case: Case) -> dict[str, list[str]]:
    """Return the other candidates that current probes named for each hidden node, by its id.

    Those that were named for all of a node's clues together come first.
    """
    if not case.bodies(ProbeReply):
        return {}
    on_trail = {node.id for node in case.draft.nodes}
    named: dict[str, dict[str, None]] = defaultdict(dict)
    for result in sorted(probe_results(case), key=lambda result: result.probe.kind != "node"):
        if (asked := result.probe.asked) and asked.id in on_trail and result.others:
            named[asked.id].update(dict.fromkeys(result.others))
    return {node_id: list(names) for node_id, names in named.items()}


def result_of_reply(probe: PlannedProbe, reply: Reply, hidden: dict[str, Node]) -> ProbeResult:
    """Say what one reply to a probe amounts to. `hidden` is what `hidden_nodes` returns."""
    if reply.problem:
        return ProbeResult(probe, "unknown", reply.problem, reply)
    asked = [probe.asked] if probe.asked else list(hidden.values())
    sought = tuple(
        SoughtName(
            node.id, node.names, is_value(node) or bool(find_answer(probe.prompt, node.names))
        )
        for node in (hidden.values() if probe.seeks_giveaway else asked)
    )
    asked_names = tuple(name for node in asked for name in node.names)
    no_guess = "" if probe.kind == "evidence" else "unknown" if probe.given else "many"
    reading = read_probe_reply(reply.text, sought, asked_names, no_guess)
    if reading.problem:
        return ProbeResult(probe, "unknown", reading.problem, reply)
    guessed, listed = (tuple(hidden[id_] for id_ in ids) for ids in reading[:2])
    outcome: ProbeOutcome = "named" if guessed else "listed" if listed else "not named"
    return ProbeResult(probe, outcome, "", reply, guessed, listed, reading.others)


def _result(case: Case, probe: PlannedProbe, hidden: dict[str, Node]) -> ProbeResult:
    if probe.skipped:
        return ProbeResult(probe, "skipped", probe.skipped)
    prober = prober_for(case, probe.content)
    # What a model said before the set forbade it still holds.
    models = ["", *(member.model for member in ([prober] if prober else case.panel))]
    records = case.bodies(ProbeReply, {probe_key(model, probe.prompt) for model in models})
    if results := [result_of_reply(probe, record.reply, hidden) for record in reversed(records)]:
        return max(results, key=lambda result: _BY_WEIGHT.index(result.outcome))
    if prober:
        return ProbeResult(probe, "not asked")
    members = (member.but(mode="closed-book") for member in case.panel)
    refusals = (case.services.member_refusal(member, probe.content) for member in members)
    return ProbeResult(probe, "not asked", next(refusals, _NO_MODEL))
