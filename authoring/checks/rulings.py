"""Ruling out the rivals that the graph contradicts."""

from authoring.checks.observed import Observed
from authoring.errors import OutsideError
from authoring.inversion.near_misses import contradiction_test
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import agreed_rivals, open_rivals, ruling_key
from authoring.rules.text.words import fold
from authoring.rules.trail.patterns import counted_node, pattern
from authoring.workspace import Workspace
from schemas.records import Ruling


def rule_by_graph(workspace: Workspace, case: Case, language: str) -> Observed:
    """Only those that solvers agreed on: one that a person raised takes a person's ruling."""
    draft, node = case.draft, counted_node(case.draft)
    if not node or node.id != draft.answer_node:
        return
    for rival in set(open_rivals(case)) & set(agreed_rivals(case)):
        try:
            items = workspace.graph.search(rival.answer, language=language, limit=20)
            name = fold(rival.answer)
            among = tuple(i.id for i in items if name in map(fold, i.known_as))
            for clue in draft.clues if among else ():
                if asked := pattern(draft, [clue]):
                    test = contradiction_test(workspace, asked, among)
                    if test.contradicted(workspace.graph.ask_all(test.asks)) == set(among):
                        reason = f"It has another value in {workspace.graph.name}."
                        yield (
                            Ruling(answer=rival.answer, clue=clue.id, reason=reason),
                            ruling_key(draft, clue.id),
                        )
                        break
        except OutsideError:
            return  # the rivals stay open, which holds the question back
