"""No sequence of edits loses a clue or a citation, and Undo restores the draft exactly."""

from collections import Counter
from random import Random

import pytest
from pydantic import ValidationError

from authoring.errors import InputError
from authoring.questions.changes import changes
from authoring.questions.editing import change, discard, read_working_copy, save
from authoring.questions.undo import redo, undo
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate
from authoring.rules.trail.implied import implied_node_id
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.trail import Node, SeedAnchor
from tests.authoring.questions.edit_walk import assert_nothing_is_lost, random_edit
from tests.authoring.rules.trail.drafts import GRAPH, facts, prose
from tests.builders import ANN

STARTS = [Draft(), GRAPH, facts("died", "founded", question="Who died in the 1950s?")]
TERN = Node(id=implied_node_id(), label="Morning Tern", hidden=True)
STARTS.append(
    prose("Which ship [sank twice]?").but(
        answer=TERN.label,
        nodes=[TERN],
        answer_node=TERN.id,
        anchor=SeedAnchor(seed=TERN.label, node=TERN.id),
    )
)


def test_no_sequence_of_edits_loses_anything():
    made = Counter()
    for seed in range(90):
        random, draft = Random(seed), STARTS[seed % len(STARTS)]
        for _ in range(50):
            name, target, edit = random_edit(random, draft)
            try:
                after = edit(draft)
            except InputError:
                continue
            except (KeyError, ValidationError):
                assert not (draft.clues and draft.links and draft.nodes), (seed, name)
                continue
            assert_nothing_is_lost(name, target, draft, after)
            if after != draft:
                made[name] += 1
                changes(draft, after)
                ask_gate(Case(PRESETS["solo"], after))
            draft = after
    assert made.total() > 2000
    assert len(made) == 28, "every kind of edit changed some draft"


@pytest.mark.parametrize("seed", range(2))
def test_undo_and_redo_restore_the_draft_exactly(team, seed):
    team.write(**dict(STARTS[2]))
    random, current = Random(seed), team.view.draft
    undoable, redoable = [], []
    for _ in range(150):
        chance = random.random()
        if chance < 0.25 and undoable:
            redoable.append(current)
            current = undoable.pop()
            assert team.do(undo, ANN) == current
        elif chance < 0.4 and redoable:
            undoable.append(current)
            current = redoable.pop()
            assert team.do(redo, ANN) == current
        elif chance > 0.95:
            team.do(save, ANN)
        else:
            try:
                if chance > 0.92:
                    team.do(discard, ANN)
                else:
                    team.do(change, ANN, random_edit(random, current)[2])
            except InputError:
                assert team.do(read_working_copy, ANN) == current
            if (after := team.do(read_working_copy, ANN)) != current:
                undoable, redoable, current = [*undoable, current], [], after
    assert len(undoable) > 10
    for earlier in reversed(undoable):
        team.do(undo, ANN)
        assert team.do(read_working_copy, ANN) == earlier
