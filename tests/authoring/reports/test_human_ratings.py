import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr

from authoring.errors import ConflictError, InputError
from authoring.people.permissions import OWNER, Actor
from authoring.reports.agreement import Correlation, Pairs, agreement_of, correlate
from authoring.reports.human_ratings import next_to_rate, rate, record_unblinding
from authoring.reports.race import OVERALL
from authoring.reports.race_runs import run_race
from authoring.reports.tasks import vote_on_task
from authoring.team.members import add_person
from schemas.records import Vote
from schemas.reports import DIMENSIONS
from tests.authoring.reports.judged import SET, add, fill, judging, task, worth
from tests.builders import SOLVERS, VERA
from tests.servers.chat import chat


def rate_all(team, person, opinion):
    """`opinion` gives this person's score for a text of each worth. Gives the keys, by worth."""
    keys = {}
    while report := next_to_rate(team.workspace, person, SET).next:
        assert "Zephyr" not in repr(report)
        judged = next(one for one in opinion if report.text == worth(one))
        keys[judged] = report.key
        rate(team.workspace, person, SET, report.key, dict.fromkeys(DIMENSIONS, opinion[judged]))
    return keys


def test_agreement_worked_by_hand(team):
    team.configure(judge={"model": "judge"})
    team.judge = chat(judging)
    systems = {f"Zephyr {n}": {1: worth(n)} for n in (2, 4, 9)}
    fill(team.workspace, [task(1)], **systems)
    keys = rate_all(team, VERA, {2: 10, 4: 5, 8: 7, 9: 8})
    rate(team.workspace, VERA, SET, keys[2], dict.fromkeys(DIMENSIONS, 1))  # replaces the 10
    rate_all(team, SOLVERS[0], {2: 6, 4: 3, 8: 7, 9: 7})
    before = agreement_of(team.workspace, OWNER, SET)
    assert (before.raters, before.ratings, before.unjudged) == (2, 8, 3)
    assert before.figures[OVERALL].with_judge.share is None

    run_race(team.workspace, OWNER, SET)
    # Vera orders all six pairs as the judge does. The other turns one round, and ties one.
    judge = [2 / 10, 4 / 12, 9 / 17]
    people = [(1 / 8 + 6 / 13) / 2, (5 / 12 + 3 / 10) / 2, (8 / 15 + 7 / 14) / 2]
    for figures in agreement_of(team.workspace, OWNER, SET).figures.values():
        assert (figures.with_judge, figures.among_people) == (Pairs(10, 12), Pairs(4, 6))
        assert figures.by_report.pearson == pytest.approx(pearsonr(judge, people).statistic)
        assert figures.by_system.spearman == pytest.approx(1)


def test_rating_stays_blind_and_complete(team):
    fill(team.workspace, [task(1)], Zephyr={1: worth(2)})
    add_person(team.workspace, OWNER, (lead := Actor("lena")).name, "lead")
    key = next_to_rate(team.workspace, lead, SET).next.key
    points = dict.fromkeys(DIMENSIONS, 5)
    for wrong in ({"insight": 5}, points | {"insight": None}, points | {"insight": 11}):
        with pytest.raises(InputError, match="each of the four"):
            rate(team.workspace, lead, SET, key, wrong)
    record_unblinding(team.workspace, lead, SET, 1)
    vote_on_task(team.workspace, SOLVERS[0], SET, 1, Vote(approves=True, revision=1))
    for knowing in (lead, SOLVERS[0], OWNER):  # saw it by name, approved it, wrote it
        pile = next_to_rate(team.workspace, knowing, SET)
        assert (pile.next, pile.not_blind) == (None, 1)
        with pytest.raises(ConflictError):
            rate(team.workspace, knowing, SET, key, points)
    assert rate_all(team, VERA, {2: 2, 8: 8}).keys() == {2, 8}
    add(team.workspace, Zephyr={1: worth(3)})
    assert rate_all(team, VERA, {3: 3}).keys() == {3}


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 10)), max_size=12))
def test_correlations_are_scipys(pairs):
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    found = correlate(pairs)
    if len(pairs) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1:
        assert found == Correlation(len(pairs))
    else:
        expected = pearsonr(xs, ys).statistic, spearmanr(xs, ys).statistic
        assert (found.pearson, found.spearman) == pytest.approx(expected, abs=1e-9)
