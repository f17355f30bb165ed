from datetime import timedelta

import pytest

from authoring.checks.due_work import work_on
from authoring.checks.forecast import forecast
from authoring.checks.probes import probing_of
from authoring.coauthor.batch_records import work_of_batch
from authoring.coauthor.hardening import hardening_work
from authoring.evaluation import runs
from authoring.people.permissions import OWNER
from authoring.questions import access, editing, views
from authoring.questions.backlog import SMALL_BACKLOG, StillCountingError, leaving_backlog
from authoring.questions.lists import count_questions
from authoring.review.blind import finish, next_puzzle
from authoring.review.studies import start_study
from authoring.sets.bulk_actions import retire_many
from authoring.sets.costs import Cost
from authoring.sets.delivery import delivery_of, falls_by_check
from authoring.sets.difficulty import HIDDEN, UNTRIED, difficulties
from authoring.sets.upkeep import backlog_of, catch_up
from authoring.store.tables import now
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import started
from tests.builders import ANSWER, REWORDED, SET, SOLVERS, VERA, saying, showing
from tests.many import fill


def lead(team, use_case):
    return use_case(team.workspace, OWNER, SET)


def how_hard(team, actor=OWNER):
    return difficulties(team.workspace, actor, SET, [team.id])[team.id]


def test_a_question_became_ready_with_the_last_record_that_it_needs(team, monkeypatch):
    today = now()
    monkeypatch.setattr(editing, "now", lambda: today - timedelta(20))
    team.demand(samples=1, attempts=2)
    team.write()
    for days, step in ((9, team.check), (8, team.submit), (5, lambda: team.attempts("Olaf", None))):
        monkeypatch.setattr(access, "now", lambda days=days: today - timedelta(days))
        step()
    monkeypatch.undo()
    # Neither later records nor a protocol that was changed and changed back move the day.
    team.approve()
    team.demand(samples=2, attempts=2)
    assert not lead(team, delivery_of).accepted
    team.demand(samples=1, attempts=2)
    found = lead(team, delivery_of)
    assert found.pace.history == [((today - timedelta(5)).date(), 1)]
    assert found.minutes["solving"] == 16


def test_questions_that_arrive_ready_make_no_pace(team):
    fill(team, 6)
    team.demand()
    pace = lead(team, delivery_of).pace
    assert (pace.ready, pace.recent) == (6, None)


def test_a_draft_falls_at_its_first_failed_check_even_once_retired(team):
    team.demand(samples=1, searches=1)
    team.write(question="")
    team.model, team.engine = saying(ANSWER), showing(ANSWER)
    team.write()
    team.check()
    fell = {"wording": 0, "unique": 0, "search": 1, "models": 0}
    assert lead(team, falls_by_check) == fell
    retire_many(team.workspace, OWNER, SET, [team.id])
    assert lead(team, falls_by_check) == fell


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
        (Cost(2, 0.001, 1), "unknown"),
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
    assert [how_hard(team, solver) for solver in SOLVERS[:2]] == [HIDDEN, HIDDEN]
    team.do(views.show, SOLVERS[0])
    assert how_hard(team, SOLVERS[0]) == how_hard(team, SOLVERS[2]) == how_hard(team)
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
    assert how_hard(team, VERA) == ("easy in a study", "easy")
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
