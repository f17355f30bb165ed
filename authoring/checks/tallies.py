"""The calls of the `unique` check, which count in the graph what the clues leave."""

from authoring.checks.observed import KeyedBodies
from authoring.errors import OutsideError
from authoring.inversion.funnel import count_total
from authoring.outside.background import BackgroundWork, in_background
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate import unique
from authoring.rules.gate.case import Case
from authoring.work.model_calls import ModelCalls
from schemas.pattern import Count
from schemas.records import Tally


def calls_due(case: Case) -> Sums:
    """Return no calls: queries of the graph cost nothing, so a forecast leaves them out."""
    return Sums()


def make_calls(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Count the items that fit all the clues, unless that count is on record."""
    workspace = calls.workspace
    key, latest = unique.tally_key(case), unique.latest_tally(case)
    if not (case.protocol.funnel and key) or (latest and _is_known(latest[1])):
        return
    try:
        if latest:  # The count on record is unknown, so whoever runs the checks asks for a retry.
            workspace.graph.forget_timeouts()
        with in_background(BackgroundWork()):
            result = count_total(workspace, case.draft)
    except OutsideError as error:
        result = Tally(graph=workspace.graph.name, count=Count(number=None, problem=str(error)))
    if result:
        yield result, key


def _is_known(tally: Tally) -> bool:
    return all(count.number is not None for count in (tally.count, tally.without_video) if count)
