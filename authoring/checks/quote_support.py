"""The calls of the `evidence` check, which ask the graph and the judge about quotes."""

from authoring.checks.observed import KeyedBodies
from authoring.errors import InputError, OutsideError
from authoring.evidence.graph_facts import statement_text
from authoring.people.permissions import Action
from authoring.questions.access import authorise
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate import evidence
from authoring.rules.gate.case import Case
from authoring.rules.gate.quotes import statement_key
from authoring.rules.trail.links import is_link_for
from authoring.solving.support import judge_support
from authoring.work.model_calls import ModelCalls
from schemas.records import Recheck
from schemas.sources import Citation


def calls_due(case: Case) -> Sums:
    """Count the quotes that the judge has yet to read."""
    if not case.judge or case.services.judge_refusal():
        return Sums()
    return Sums({("judge",): len(list(evidence.unjudged_citations(case)))})


def make_calls(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Ask the judge whether each quote that it has not seen supports what it is cited for."""
    yield from _find_statements(calls, case)
    draft, model = case.draft, calls.workspace.settings.judge_model
    if model is None or case.services.judge_refusal():
        return
    for citation in evidence.unjudged_citations(case):
        claim, title = draft.claim(citation.supports), draft.source(citation.source).title
        working = evidence.working_for(draft, citation)
        support = judge_support(calls, model, claim, citation.quote, title, working=working)
        yield support, evidence.support_key(draft, citation)


def _find_statements(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Look in the graph for each cited statement that arrived without its saved copy."""
    if not (calls.material and (due := evidence.unheld_statements(case))):
        return
    workspace, draft = calls.workspace, case.draft
    language = authorise(workspace, calls.runner.actor, Action.READ, calls.material.set_name)

    def is_in_graph(citation: Citation) -> bool:
        return any(
            is_link_for(draft, link, statement) and statement_text(statement) == citation.quote
            for link in draft.links
            if link.id == citation.supports and (item := draft.node(link.subject).item)
            # A suggested question has English labels, whatever its set's language.
            for spoken in dict.fromkeys((language, "en"))
            for statement in workspace.graph.statements(item, language=spoken)
        )

    for citation in due:
        calls.runner.checkpoint()
        try:
            if is_in_graph(citation):
                found = Recheck(status="unchanged", detail="The graph has this statement.")
                yield found, statement_key(draft, citation)
        except InputError:
            continue  # The graph has no such item.
        except OutsideError:
            return  # The quotes go on waiting for a verifier's tick, or for the next run.
