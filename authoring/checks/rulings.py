"""Ruling out the rivals that the graph contradicts."""

from authoring.checks.observed import KeyedBodies
from authoring.inversion.near_misses import contradiction_test
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import agreed_rivals, open_rivals, ruling_key
from authoring.rules.text.words import fold
from authoring.rules.trail.patterns import counted_node, pattern
from authoring.workspace import Workspace
from schemas.records import Ruling


def rule_by_graph(workspace: Workspace, case: Case, language: str) -> KeyedBodies:
    """Yield a ruling against each open rival that the graph shows to contradict a clue.

    Only rivals that solvers agreed on are tested. One that a person raised needs a person's ruling.
    If the graph cannot be asked, this raises OutsideError.
    """
    draft, node = case.draft, counted_node(case.draft)
    if not node or node.id != draft.answer_node:
        return
    for rival in set(open_rivals(case)) & set(agreed_rivals(case)):
        items = workspace.graph.search(rival.answer, language=language, limit=20)
        name = fold(rival.answer)
        item_ids = tuple(item.id for item in items if name in map(fold, item.known_as))
        for clue in draft.clues if item_ids else ():
            if clue_pattern := pattern(draft, [clue]):
                test = contradiction_test(workspace, clue_pattern, item_ids)
                if test.contradicted(workspace.graph.ask_all(test.asks)) == set(item_ids):
                    reason = f"It has another value in {workspace.graph.name}."
                    yield (
                        Ruling(answer=rival.answer, clue=clue.id, reason=reason),
                        ruling_key(draft, clue.id),
                    )
                    break
