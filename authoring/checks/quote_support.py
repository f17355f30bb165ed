"""The calls of the `evidence` check, which ask the judge about quotes."""

from authoring.checks.observed import KeyedBodies
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate import evidence
from authoring.rules.gate.case import Case
from authoring.solving.support import judge_support
from authoring.work.model_calls import ModelCalls


def calls_due(case: Case) -> Sums:
    """Count the quotes that the judge has yet to read."""
    if not case.judge or case.services.judge_refusal():
        return Sums()
    return Sums({("judge",): len(list(evidence.unjudged_citations(case)))})


def make_calls(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Ask the judge whether each quote that it has not seen supports what it is cited for."""
    draft, model = case.draft, calls.workspace.settings.judge_model
    if model is None or case.services.judge_refusal():
        return
    for citation in evidence.unjudged_citations(case):
        title = draft.source(citation.source).title
        support = judge_support(calls, model, draft.claim(citation.supports), citation.quote, title)
        yield support, evidence.support_key(draft, citation)
