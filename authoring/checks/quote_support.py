"""The calls of the `evidence` check, which ask the judge about quotes."""

from authoring.checks.observed import Observed
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate import evidence
from authoring.rules.gate.case import Case
from authoring.solving.support import judge_support
from authoring.workspace import Workspace


def calls_due(case: Case) -> Sums:
    if not case.judge:
        return Sums()
    return Sums({("judge",): len(list(evidence.unjudged(case)))})


def make_calls(workspace: Workspace, case: Case) -> Observed:
    """Ask the judge whether each quote that it has not seen supports what it is cited for."""
    if not (name := workspace.settings.judge.model):
        return
    draft, model = case.draft, workspace.settings.models[name]
    for citation in evidence.unjudged(case):
        title = draft.source(citation.source).title
        support = judge_support(model, draft.claim(citation.supports), citation.quote, title)
        yield support, evidence.support_key(draft, citation)
