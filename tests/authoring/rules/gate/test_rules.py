from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.gate import keys, reviewers
from authoring.rules.gate.case import Case
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.records import Attempt, Record, Verdict
from schemas.sources import Source

DRAFT = Draft(question="Who?", answer="right")
WHEN = datetime(2026, 3, 3, tzinfo=UTC)


def case_of(attempts, grades=(), /, **numbers):
    """Attempts are (outcome, answer, seconds). The answer "close" is ungraded unless given."""
    bodies = [
        (keys.verdict_key(DRAFT, answer), Verdict(candidate=answer, grade=grade, grader="person"))
        for answer, grade in [("right", "correct"), ("wrong", "incorrect"), *grades]
    ] + [
        (keys.wording_key(DRAFT), Attempt(person=str(n), outcome=o, answer=answer, seconds=seconds))
        for n, (o, answer, seconds) in enumerate(attempts)
    ]
    records = tuple(Record(key=key, by="lead", at=WHEN, body=body) for key, body in bodies)
    return Case(Protocol(**numbers), DRAFT, records)


@pytest.mark.parametrize(
    ("attempt", "counts_as"),
    [
        (("answered", "right", 1), "solve"),
        (("answered", "right", 600), "solve"),
        (("answered", "right", 601), "miss"),
        (("answered", "wrong", 299), None),
        (("answered", "wrong", 300), "miss"),
        (("answered", "close", 1), "ungraded"),
        (("gave_up", "", 299), None),
        (("gave_up", "", 300), "miss"),
        (("timed_out", "", 600), "miss"),
        (("skipped", "", 500), None),
        (("abandoned", "", 900), None),
    ],
)
def test_how_an_attempt_counts(attempt, counts_as):
    assert reviewers.attempt_outcomes(case_of([attempt])).get("0") == counts_as


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["answered"] * 4 + ["gave_up", "timed_out", "skipped", "abandoned"]),
            st.sampled_from(["right", "wrong", "close"]),
            st.sampled_from([5, 300, 600, 601]),
        ),
        min_size=4,
        max_size=10,
    ),
    st.integers(1, 6),
    st.sampled_from([0.1, 0.4, 0.5, 1]),
    st.sampled_from(["correct", "incorrect"]),
)
def test_a_settled_rate_survives_later_attempts_and_grading(attempts, size, bar, grade):
    def status(attempts, grades=()):
        return reviewers.check(
            case_of(attempts, grades, attempts=size, solve_rate_below=bar)
        ).status

    final = {status(attempts), status(attempts, [("close", grade)])}
    for length in range(len(attempts) + 1):
        if (early := status(attempts[:length])) in ("passed", "failed"):
            assert final == {early}


@given(st.text(), st.text(), st.lists(st.text(), max_size=3))
def test_a_wording_is_keyed_only_by_what_a_solver_is_given(question, answer, aliases):
    draft = Draft(question=f" {question}\n", answer=answer, aliases=aliases, topic="Art")
    assert keys.wording_key(draft) == keys.wording_key(Draft(question=question))
    assert keys.wording_key(draft) != keys.wording_key(Draft(question=question + "x"))
    assert keys.verdict_key(draft, "a") == keys.verdict_key(draft.but(aliases=aliases[::-1]), "a")
    assert keys.review_key("w", draft) != keys.review_key("w", draft.but(answer=answer + "x"))


def test_a_vote_is_not_about_the_topic_the_searches_or_a_source_that_is_not_cited():
    page = Source(
        id="s",
        sha256="0" * 64,
        reading="0" * 64,
        url="",
        final_url="",
        title="Unused",
        saved_at=WHEN,
        publisher="p",
        format="HTML",
    )
    later = DRAFT.but(topic="Art", searches=["who"], sources=[page])
    assert keys.review_key("w", later) == keys.review_key("w", DRAFT)


def test_stored_keys_never_change():
    found = keys.wording_key(DRAFT), keys.verdict_key(DRAFT, "a"), keys.review_key("w", DRAFT)
    assert [key[:12] for key in found] == ["060642f90bc0", "2b1ec5a20fa1", "275a0e1fd699"]
