"""What the hardening loop's tries count for at the gate."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.checks.decisions import carry_over, overrule
from authoring.errors import NotAllowedError
from authoring.people.permissions import OWNER
from authoring.questions.wordings import present_solves
from authoring.rules.gate import keys, models, unique
from authoring.rules.gate.case import Case
from authoring.rules.gate.services_shown import services_shown
from authoring.rules.tracing.solves import tallies_of
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.records import Record
from tests.builders import ANSWER, QUESTION, REWORDED
from tests.hardened import MEMBER, loop_try, try_in_loop
from tests.servers.chat import chat

DRAFT = Draft(question=QUESTION, answer=ANSWER)
AT = datetime(2026, 1, 1, tzinfo=UTC)
MISS, SOLVE = loop_try("Olaf Berg"), loop_try(ANSWER)
HEDGE = f"It may be {ANSWER}, or else somebody whom I cannot recall."
SEARCHER = MEMBER.but(name="searcher", model="openai-chat:searcher", mode="agent")


def case_with(*bodies, **numbers):
    """Return a question with these records. A loop try's `.reply` is a try at the gate."""
    demands = {"samples": 1, "closed_book": False, "searching": False, **numbers}
    records = tuple(Record(key=keys.text_key(DRAFT), by="ann", at=AT, body=one) for one in bodies)
    return Case(PRESETS["difficulty-only"].but(**demands), DRAFT, records, panel=(MEMBER,))


def status(*bodies, **numbers):
    return models.check(case_with(*bodies, **numbers)).status


def test_a_solve_in_the_loop_counts_at_the_gate_and_a_miss_does_not(team):
    team.demand(samples=2)
    team.write()
    try_in_loop(team, "Ines Holm")
    try_in_loop(team, "Tove Berg")
    assert (team.status("models"), team.released()) == ("not_run", False)
    team.check()
    assert (team.calls.count("model"), team.status("models")) == (2, "passed")
    try_in_loop(team, ANSWER)
    assert (team.view.stage, team.released()) == ("needs_work", False)
    assert "solved it during hardening" in team.view.gate["models"].reason
    assert [solve.by for solve in present_solves(team.view)] == [MEMBER.label]
    assert tallies_of(team.view.case) == [
        "Models missed 2 of 2 tries.",
        "During hardening, models solved 1 of 3 tries.",
    ]


def test_a_solve_counts_once_the_author_takes_up_its_wording_or_a_lead_carries_it(team):
    team.demand(samples=1)
    team.write()
    try_in_loop(team, ANSWER, wording=REWORDED)
    assert team.status("models") == "not_run"
    team.edit(question=REWORDED)
    assert team.status("models") == "failed"
    team.edit(question=f"{REWORDED} Name her.")
    team.decide(carry_over, OWNER, "Only a typo.")
    assert team.status("models") == "failed"


def test_an_alias_makes_a_miss_a_solve_which_the_author_cannot_undo(team):
    team.demand(samples=1)
    team.write()
    try_in_loop(team, "Ines Holm")
    team.edit(aliases=("Ines Holm",))
    assert team.status("models") == "failed"
    with pytest.raises(NotAllowedError, match="would no longer count as a solve"):
        team.edit(aliases=())


def test_an_unread_reply_holds_the_question_until_a_person_or_the_judge_reads_it(team):
    team.demand(samples=1)
    team.write()
    try_in_loop(team, text=HEDGE)
    team.check()
    assert (team.status("models"), team.view.case.ungraded) == ("inconclusive", [HEDGE])
    team.decide(overrule, OWNER, HEDGE, "It commits to nobody.", correct=False)
    assert team.status("models") == "passed"
    try_in_loop(team, text=f"{HEDGE} I would bet on her.")
    team.judge = chat("attempt: yes\ncorrect: yes")
    team.configure(judge={"model": "judge"})
    team.check()
    assert team.status("models") == "failed"


def test_a_judge_must_read_a_miss_in_the_loop_as_it_must_any_other():
    assert replace(case_with(MISS), judge=True).ungraded == ["Olaf Berg"]


def test_a_solve_stands_though_its_model_is_not_on_the_panel():
    case = case_with(MISS.reply, loop_try(ANSWER, solver=SEARCHER))
    assert models.check(case).status == models.check(replace(case, panel=())).status == "failed"
    assert SEARCHER.model in services_shown(case)


def test_a_miss_supplies_no_kind_of_model_that_the_protocol_demands():
    assert status(MISS.reply, loop_try("Ines Holm", solver=SEARCHER), searching=True) == "not_run"


def test_solves_in_the_loop_and_at_the_gate_share_one_allowance():
    lenient, misses = {"samples": 4, "model_rate": 0.25}, [MISS.reply] * 3
    assert status(SOLVE, *misses, **lenient) == "not_run"
    assert status(SOLVE, *misses, MISS.reply, **lenient) == "passed"
    assert status(SOLVE, *misses, SOLVE.reply, *[MISS] * 20, **lenient) == "failed"


@given(
    at_gate=st.lists(st.sampled_from([MISS.reply, SOLVE.reply]), max_size=4),
    in_loop=st.lists(st.sampled_from([MISS, SOLVE, loop_try(text=HEDGE)]), max_size=4),
    samples=st.integers(1, 4),
    model_rate=st.sampled_from([0, 0.25, 0.5]),
)
def test_the_loop_never_helps_a_question_to_pass(at_gate, in_loop, samples, model_rate):
    numbers = {"samples": samples, "model_rate": model_rate}
    before, after = (case_with(*at_gate, *more, **numbers) for more in ([], in_loop))
    assert models.tries_left(after, MEMBER) == models.tries_left(before, MEMBER)
    assert models.check(after).status != "passed" or models.check(before).status == "passed"
    assert models.check(after).status == "failed" or models.check(before).status != "failed"


def test_a_wrong_answer_that_two_solvers_give_is_a_rival_wherever_they_gave_it():
    assert not unique.agreed_rivals(case_with(MISS, MISS.reply))
    (rival,) = unique.agreed_rivals(case_with(MISS.reply, loop_try("Olaf Berg", solver=SEARCHER)))
    assert rival.answer == "Olaf Berg"
