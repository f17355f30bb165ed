from datetime import timedelta

import pytest

from authoring.errors import ConflictError, InputError
from authoring.people.permissions import OWNER
from authoring.questions import undo_steps
from authoring.questions.editing import (
    change,
    discard,
    revise,
    save,
    set_answer_text,
    set_question_text,
)
from authoring.questions.undo import redo, undo
from authoring.questions.views import show
from tests.authoring.rules.trail.drafts import facts, said
from tests.builders import ANN, QUESTION, REWORDED


def mine(team):
    return team.do(show, ANN, working=True)


def test_a_burst_of_typing_is_one_step_and_steps_are_bounded(team, monkeypatch):
    team.write(**dict(facts("died", "studied", question="Who died in the 1950s?")))
    start = team.view.draft
    for text in ("Who died in the?", "Who died in the fifties?"):
        team.do(set_question_text, ANN, text, [mine(team).draft.question])
    typed = mine(team).draft
    assert said(typed)[0] == "died in the fifties"
    for text in ("Varn", "Varn College", "Varn College Press"):
        team.do(set_answer_text, ANN, text)
    assert mine(team).draft.nodes == start.nodes
    assert [team.do(undo, ANN), team.do(undo, ANN)] == [typed, start]
    assert (mine(team).unsaved, mine(team).can_redo) == (False, True)
    assert not team.do(show, OWNER, working=True).can_redo

    monkeypatch.setattr(undo_steps, "PAUSE_IN_TYPING", timedelta(seconds=-1))
    monkeypatch.setattr(undo_steps, "MAX_STEPS", 2)
    for why in "abc":
        team.do(change, ANN, lambda draft, why=why: draft.but(why_one=why), typing="why")
    assert [team.do(undo, ANN).why_one for _ in range(2)] == ["b", "a"]
    assert not mine(team).can_undo
    with pytest.raises(InputError, match="nothing to undo"):
        team.do(undo, ANN)


def test_undo_never_overwrites_what_somebody_else_saved(team):
    team.write()
    team.edit(question=REWORDED)
    team.edit(OWNER, topic="Art")
    assert team.do(undo, ANN).question == QUESTION
    with pytest.raises(ConflictError, match="owner saved"):
        team.do(save, ANN)
    assert team.do(redo, ANN).topic == "Art"
    assert not mine(team).unsaved

    team.do(undo, ANN)
    team.do(discard, ANN)
    assert team.do(undo, ANN).question == QUESTION
    assert mine(team).conflict
    team.do(save, ANN, overwrite=True)
    team.do(undo, ANN)
    assert not mine(team).conflict, "she has already chosen her version"


def test_undo_goes_back_past_saves_but_asks_before_reverting_ones_own_command(team):
    team.write()
    team.edit(question=REWORDED)
    team.do(revise, ANN, lambda draft: draft.but(why_one="From a script"))
    team.edit(topic="Art")
    team.edit(topic="Music")
    for _ in range(2):
        assert team.do(undo, ANN).why_one == "From a script"
        assert not mine(team).conflict
    assert team.do(undo, ANN).question == QUESTION
    with pytest.raises(ConflictError, match="You, with a command"):
        team.do(save, ANN)
