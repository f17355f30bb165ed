"""Telling from a record of the checks whether its call failed, and at which service."""

from authoring.settings import Settings
from schemas.records import Body, Guess, Reply, ResultsPage, Support, Tally, Verdict

NO_ATTEMPT = "It replied with no attempt at the question, such as a refusal or an error."


def search_label(settings: Settings) -> str:
    """Name the search engine, as lists of calls do. A panel member has a `label` of its own."""
    return f"{settings.search.engine} (searches)"


def judge_label(settings: Settings) -> str:
    """Name the judge, as lists of calls do."""
    return f"{settings.judge.model} (judge)"


def graph_label(settings: Settings) -> str:
    """Name the graph, as lists of calls do."""
    return f"{settings.graph.kind} (graph)"


def failure_in(settings: Settings, body: Body) -> tuple[str, str] | None:
    """Return the service and the reason, if this is the record of a call that failed."""
    match body:
        case Reply() | Guess() if body.problem:
            return body.solver.label, body.problem
        case ResultsPage() if body.problem:
            return search_label(settings), body.problem
        case Support() if body.problem:
            return judge_label(settings), body.problem
        case Verdict(grader="judge", grade="unsure", attempted=True):
            return judge_label(settings), body.reason
        case Tally():
            counts = (count for count in (body.count, body.without_video) if count)
            problem = next((count.problem for count in counts if count.problem), "")
            return (graph_label(settings), problem) if problem else None
    return None
