import re
from datetime import timedelta
from pathlib import Path

import pytest

import authoring
from authoring.checks.due_work import run_due, work_on
from authoring.checks.forecast import forecast
from authoring.checks.probes import probing_of
from authoring.coauthor.batch_records import work_of_batch
from authoring.coauthor.hardening import hardening_work
from authoring.evaluation import runs
from authoring.people.permissions import OWNER
from authoring.questions import access, editing, views
from authoring.questions.backlog import SMALL_BACKLOG, StillCountingError, leaving_backlog
from authoring.questions.lists import Filter, count_questions, find_ids
from authoring.review.blind import finish, next_puzzle
from authoring.review.studies import start_study
from authoring.sets import costs
from authoring.sets.bulk_actions import retire_many
from authoring.sets.costs import Cost
from authoring.sets.delivery import delivery_of, falls_by_check
from authoring.sets.difficulty import HIDDEN, UNTRIED, difficulties
from authoring.sets.importing import import_questions
from authoring.sets.upkeep import backlog_of, catch_up
from authoring.store.tables import now
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import started
from schemas.draft import Draft
from tests.builders import ANN, ANSWER, REWORDED, SET, SOLVERS, VERA, saying, showing
from tests.many import fill


def lead(team, use_case):
    return use_case(team.workspace, OWNER, SET)


def how_hard(team, actor=OWNER):
    return difficulties(team.workspace, actor, SET, [team.id])[team.id]


def test_the_day_that_a_question_first_became_ready_never_moves(team, monkeypatch):
    today = now()
    monkeypatch.setattr(editing, "now", lambda: today - timedelta(20))
    team.demand(samples=1, attempts=2)
    team.write()
    for days, step in ((9, team.check), (8, team.submit), (5, lambda: team.attempts("Olaf", None))):
        monkeypatch.setattr(access, "now", lambda days=days: today - timedelta(days))
        step()
    monkeypatch.undo()
    team.demand(samples=2, attempts=2)
    assert not lead(team, delivery_of).made_here
    team.check()
    found = lead(team, delivery_of)
    assert found.pace.history == [((today - timedelta(5)).date(), 1)]
    assert found.minutes["solving"] == 16


def test_imports_that_pass_unedited_are_in_neither_the_pace_nor_the_cost_of_each(team):
    fill(team, 3)
    edited, checked, _ = find_ids(team.workspace, OWNER, SET, Filter())
    team.id = edited
    team.edit(OWNER, question=REWORDED)
    for team.id in (edited, checked):
        team.do(run_due, OWNER)
    team.edit(OWNER, topic="Art")  # An edit after it passed does not make it the team's work.
    team.demand()
    import_questions(team.workspace, OWNER, SET, [(1, Draft(question="Who?", answer="Olaf"))])
    found = lead(team, delivery_of)
    assert (found.pace.ready, found.made_here) == (4, 1)


def test_a_draft_falls_at_its_first_failed_check_even_once_retired(team):
    team.demand(samples=1, searches=1)
    team.write(question="")
    team.model, team.engine = saying(ANSWER), showing(ANSWER)
    team.write()
    team.check()
    fell = {"wording": 1, "unique": 0, "search": 1, "models": 0}
    assert lead(team, falls_by_check) == fell
    retire_many(team.workspace, OWNER, SET, [team.id])
    assert lead(team, falls_by_check) == fell
    assert team.freeze().edition.fell == {"wording": 1, "search": 1}


def test_costs_name_only_kinds_of_work_that_exist():
    source = "".join(
        path.read_text("utf-8") for path in Path(authoring.__file__).parent.rglob("*.py")
    )
    kinds = set(re.findall(r'(?:\bWork\(|"kind": )"([^"]+)"', source))
    assert {*costs._PURPOSES, *costs._AFTER_RELEASE} <= kinds


def test_every_call_that_makes_questions_is_costed_and_no_unknown_price_is_zero(team):
    team.write()
    unpriced = team.workspace.settings.models["model"]
    priced = unpriced.model_copy(update={"input_price": 100_000, "output_price": 0})
    for work, model in (
        (work_on(team.id), priced),
        (work_of_batch("b"), priced),
        (hardening_work(team.id), priced),
        (probing_of(team.id), unpriced),
        (runs.work_on("r"), priced),
    ):
        with started(team.workspace, OWNER, work) as runner:
            ModelCalls(runner, Material(SET, team.id)).ask(model, "Who?")
    found = lead(team, delivery_of)
    labels = {purpose: cost.label() for purpose, cost in found.costs.items()}
    assert labels == {
        "Checks": "$1.10",
        "Batches": "$1.10",
        "Hardening": "$1.10",
        "Probes": "unknown",
    }
    assert (found.cost.calls, found.cost.label(2)) == (4, "at least $1.65")
    assert found.cost.unpriced_models == ("openai-chat:model",)


@pytest.mark.parametrize(
    ("cost", "label"),
    [
        (Cost(), "no calls"),
        (Cost(1, 0), "$0.00"),
        (Cost(1, 0.001), "under $0.01"),
        (Cost(2, 0, 2), "unknown"),
        (Cost(2, 0, 1), "partly unknown"),
        (Cost(200, 0.001, 1), "at least $0.0010"),
        (Cost(2, 0.019, 1), "at least $0.01"),
    ],
)
def test_a_cost_claims_no_more_than_is_known(cost, label):
    assert cost.label() == label


def test_difficulty_follows_the_tries_at_the_present_wording(team):
    team.demand(samples=1, searches=1, attempts=3)
    team.write()
    assert how_hard(team) == UNTRIED
    team.check()
    assert how_hard(team) == ("models missed 1 try", "hard")
    team.submit()
    team.attempts(ANSWER, "Olaf", None)
    assert how_hard(team) == ("1 of 3 people solved it", "mixed")
    assert {how_hard(team, person) for person in (*SOLVERS, VERA)} == {HIDDEN}
    team.do(views.show, SOLVERS[0])
    assert how_hard(team, SOLVERS[0]) == how_hard(team, ANN) == how_hard(team)
    team.edit(question=REWORDED)
    assert how_hard(team) == UNTRIED
    team.model = saying(ANSWER)
    team.check()
    assert how_hard(team) == ("a model solved it", "easy")
    team.engine = showing(ANSWER)
    team.edit(question="Which ferry captain later painted?")
    team.check()
    assert how_hard(team) == ("a search finds it", "easy")


def test_a_studys_tier_is_hidden_from_its_solver(team):
    team.write()
    team.freeze()
    start_study(team.workspace, OWNER, SET, 1, 120, 1)
    next_puzzle(team.workspace, SOLVERS[0], SET)
    team.do(finish, SOLVERS[0], "answered", ANSWER)
    assert how_hard(team, ANN) == ("easy in a study", "easy")
    assert how_hard(team, SOLVERS[0]) == HIDDEN


def test_a_screen_leaves_a_large_backlog_to_upkeep_and_is_told_so(team):
    fill(team, size := SMALL_BACKLOG + 1)
    lead(team, forecast)
    team.demand()

    def stages():
        return {group.stage for group in lead(team, count_questions)}

    with leaving_backlog() as reading:
        assert stages() == {"draft"}
        assert reading.is_behind
        with pytest.raises(StillCountingError):  # What is stored was due under the old protocol.
            lead(team, forecast)
    assert len(lead(team, backlog_of).ids) == size
    catch_up(team.workspace)
    assert lead(team, backlog_of) is None
    with leaving_backlog() as reading:
        assert stages() == {"ready"}
        assert not lead(team, forecast).due
        assert not reading.is_behind
