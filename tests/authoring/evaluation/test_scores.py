from collections import Counter
from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy import stats

from authoring.evaluation import scores, tables
from authoring.evaluation.calibration import calibration
from authoring.evaluation.scores import compare, pass_rates, permutation_p_value, score, spread
from authoring.evaluation.standings import standing
from authoring.evaluation.votes import curves, pass_at, votes
from authoring.rules.gate import keys
from authoring.rules.grading.grader import grade, normal_form
from schemas.protocol import Protocol
from schemas.records import Attempt, Record, Verdict
from tests.authoring.evaluation.graded import AT, KEY, results, sample, source, tried, with_rights


def test_the_interval_is_wilsons_over_questions_however_many_samples_repeat_them():
    expected = stats.binomtest(3, 10).proportion_ci(method="wilson")
    for size in (1, 16):
        found = score(with_rights([size] * 3 + [0] * 7, size))
        assert found.accuracy == pytest.approx(0.3)
        assert found.interval == pytest.approx((expected.low, expected.high))


def test_what_is_missing_failed_or_ungraded_is_not_right_and_is_counted_apart():
    odd = [sample(outcome="error"), sample(outcome="ungraded")]
    found = score(results([sample(), sample()], [sample()], [], odd))
    assert found.accuracy == pytest.approx(3 / 8)
    assert (found.missing, found.errors, found.ungraded) == (("q1", "q2"), 1, 1)


def test_clean_accuracy_leaves_contaminated_samples_out():
    dirty = sample(contaminated=True)
    found = score(results([dirty, dirty], [dirty, sample("Olaf")], [sample(), sample("Olaf")]))
    assert (found.accuracy, found.clean_accuracy) == pytest.approx((4 / 6, (0 + 1 / 2) / 2))
    assert found.contaminated == 3
    assert score(results([dirty])).clean_accuracy is None


def test_the_spread_counts_questions_by_their_right_samples():
    assert spread(with_rights([0, 3, 0, 1], 3)) == [2, 1, 0, 1]


def test_with_one_sample_the_paired_test_is_mcnemars():
    first, second = [1] * 9 + [0] * 2 + [1, 0], [0] * 9 + [1] * 2 + [1, 0]
    found = compare(*(pass_rates(with_rights(rights, 1)) for rights in (first, second)))
    assert found == pytest.approx((13, 7 / 13, 9, 2, stats.binomtest(2, 11).pvalue))


def test_with_unequal_samples_the_paired_test_is_scipys_permutation_test():
    first, second = [4, 3, 1, 0, 4, 2, 3], [1, 3, 0, 1, 2, 0, 1]
    expected = stats.permutation_test(
        ([n / 4 - m / 3 for n, m in zip(first, second, strict=True)],),
        lambda gaps, axis: gaps.mean(axis),
        permutation_type="samples",
    )
    found = compare(pass_rates(with_rights(first, 4)), pass_rates(with_rights(second, 3)))
    assert (found.difference, found.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_a_very_large_comparison_takes_the_normal_approximation(monkeypatch):
    gaps = [3] * 60 + [-2] * 70
    exact = permutation_p_value(gaps)
    monkeypatch.setattr(scores, "_MAX_STEPS", 0)
    assert permutation_p_value(gaps) == pytest.approx(
        2 * stats.norm.sf(40 / (60 * 9 + 70 * 4) ** 0.5)
    )
    assert permutation_p_value(gaps) == pytest.approx(exact, abs=0.02)


def test_runs_are_paired_by_id_and_wording():
    a, b = tried("a", [sample()]), tried("b", [sample("Olaf")])
    reworded = pass_rates(results(tried("a", [sample()], question="Who else?")))
    assert compare(pass_rates(results(a, b)), pass_rates(results(b, a))) == (2, 0, 0, 0, 1)
    assert compare(pass_rates(results(a, b)), reworded) is None


def test_each_vote_by_hand():
    def said(*pairs):
        return [sample(*pair) for pair in pairs]

    found = votes(
        results(
            said((KEY, 10), (KEY, 10), ("Olaf", 90)),  # only the majority is right
            said(("Olaf", 30), ("olaf.", 30), (KEY, 70)),  # only the majority is wrong
            said(("Olaf", 40), ("OLAF", 40), (KEY, 70)),  # only the most confident is right
            said(("Olaf", 50), ("Ines", 50), (KEY, 50)),  # a tie of three
        )
    )
    assert found == pytest.approx({"majority": 4 / 12, "weighted": 4 / 12, "best_of_n": 7 / 12})


def test_errors_and_admissions_cast_no_vote_but_ungraded_answers_do():
    silent = [sample("", 99, "error"), sample("I don't know", 99)] * 2
    assert set(votes(results([*silent, sample()])).values()) == {1}
    assert set(votes(results(silent)).values()) == {0}
    assert votes(results([sample("Olaf", outcome="ungraded")] * 2 + [sample()]))["majority"] == 0


def test_the_key_does_not_pick_which_replies_with_a_problem_vote_or_are_calibrated():
    wrong = sample("Olaf", 90, "error", problem="It never searched.")
    replies = [wrong, wrong, sample(KEY, 80, problem="It never searched.")]
    assert set(votes(results(replies)).values()) == {0}
    assert calibration(replies) is None


def test_the_key_does_not_join_two_right_answers_into_one_group():
    alias = sample("The Lighthouse Painter", outcome="correct")
    assert votes(results([sample(), alias, sample("Olaf"), sample("Olaf")]))["majority"] == 0


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("The Beatles", "beatles.", True),
        ("Tórshavn", "TORSHAVN", True),
        ("3 March 1987", "March 3rd, 1987", True),
        ("twenty-one", "21.0", True),
        ("1,200 m", "1200m", True),
        ("C++", "C", False),
        ("-5", "5", False),
        ("1.5", "15", False),
        ("1960s", "1960", False),
        ("3 March 1987", "4 March 1987", False),
    ],
)
def test_answers_are_grouped_as_the_grader_reads_them(one, other, same):
    assert (normal_form(one) == normal_form(other)) == same
    assert (grade("What?", [one], other) == "correct") == same


def test_pass_at_k_is_hypergeometric():
    assert pass_at(64, 5, 8) == pytest.approx(stats.hypergeom.sf(0, 64, 5, 8))


@given(some.lists(some.sampled_from([KEY, "Olaf", "Ines"]), min_size=1, max_size=6))
def test_a_curve_is_the_mean_over_every_choice_of_samples(answers):
    def majority(chosen):
        counts = Counter(chosen)
        return fmean(one == KEY for one in counts if counts[one] == max(counts.values()))

    for k, found in curves(results(list(map(sample, answers)))).items():
        choices = list(combinations(answers, k))
        assert found["majority"] == pytest.approx(fmean(map(majority, choices)))
        assert found["weighted"] == pytest.approx(found["majority"])
        assert found["best_of_n"] == pytest.approx(answers.count(KEY) / len(answers))
        assert found["pass_at_k"] == pytest.approx(fmean(KEY in chosen for chosen in choices))


def test_a_sampled_curve_is_seeded_and_near_the_exact_value():
    run = with_rights([10], 16)
    found = curves(run)
    right = stats.hypergeom(16, 10, 8)
    assert list(found) == [1, 2, 4, 8, 16]
    assert found[8]["majority"] == pytest.approx(right.sf(4) + right.pmf(4) / 2, abs=0.05)
    assert found == curves(run)


def test_calibration_keeps_the_most_confident_answers():
    modest = [sample(KEY, 10)] * 10 + [sample("Olaf", 10)] * 90
    found = calibration(modest + [sample("Olaf", 100)] * 100)
    assert (found.rms, found.ece, found.answers) == pytest.approx((0.70711, 0.5, 200), abs=1e-5)


def test_calibration_weighs_bins_by_size_and_takes_only_graded_answers_with_a_confidence():
    left_out = [sample(), sample(KEY, 50, "ungraded"), sample(KEY, 50, "error")]
    found = calibration([*left_out, sample(KEY, 90), sample("Olaf", 100), sample("Olaf", 0)])
    assert found.bins == ((0, 0, 1), pytest.approx((0.95, 0.5, 2)))
    assert (found.rms, found.ece) == pytest.approx(((2 / 3 * 0.45**2) ** 0.5, 0.3))
    assert calibration(left_out) is None


def test_accuracy_by_group_beside_people_with_marks_on_the_filtered():
    draft = tried("a", []).entry.draft

    def attempt(person, seconds, answer=""):
        outcome = "answered" if answer else "gave_up"
        body = Attempt(person=person, outcome=outcome, answer=answer, seconds=seconds)
        return Record(key=keys.wording_key(draft), by=person, at=AT, body=body)

    verdict = Verdict(candidate=KEY, grade="correct", grader="rules")
    records = (
        *(attempt("x", 60, KEY), attempt("y", 400), attempt("z", 400), attempt("too soon", 5)),
        Record(key=keys.verdict_key(draft, KEY), by="o", at=AT, body=verdict),
        Record(key=keys.wording_key(draft), by="o", at=AT, body=sample("Olaf").reply),
    )
    both = source("s1", format="PDF"), source("s2", format="PNG", modality="image")
    run = results(
        tried("a", [sample(), sample()], (2, 5), records, "low", topic="Art", sources=both),
        tried("b", [sample()], (0, 5), tier="high", topic="Art", sources=both[:1]),
        tried("c", [], topic="Music"),
    )
    found = standing(run, Protocol())
    groups = {
        row["group"]: (row["accuracy"], row["questions"])
        for row in tables.groups([found])
        if row["run"] == "run"
    }
    assert groups == {
        **dict.fromkeys(["Art", "text", "PDF"], (0.75, 2)),
        **dict.fromkeys(["low", "image", "PNG"], (1, 1)),
        "high": (0.5, 1),
        "Music": (0, 1),
    }
    board = tables.leaderboard([found])
    assert [(r["run"], r["accuracy"], r["questions"], r["filtered_against"]) for r in board] == [
        ("run", 0.5, 3, 1),
        ("People, in a study", 0.2, 2, 0),
        ("People, at the gate", 1 / 3, 1, 1),
    ]
    written = str([list(table([found, found])) for table in tables.TABLES])
    assert not any(text in written for text in (KEY, "Olaf", "Who is"))
