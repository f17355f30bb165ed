"""The `models` check passes only on replies that are shown to be finished, wrong attempts."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.checks.decisions import overrule
from authoring.checks.pasted_results import paste_reply
from authoring.errors import InputError
from authoring.people.permissions import OWNER, Action
from authoring.questions.access import open_question
from authoring.rules.gate import keys, models, unique
from authoring.rules.gate.case import Case
from authoring.solving.solver import with_text
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.records import Attempt, Record, Reply, Rival, Solver, Verdict
from tests.builders import ANN, ANSWER, SOLVERS, VERA, saying
from tests.servers.chat import chat, completion

SOLVER = Solver(name="model", model="openai-chat:model", mode="closed-book")
PROTOCOL = PRESETS["difficulty-only"].but(samples=1, closed_book=False, searching=False)
THEN = datetime(2026, 1, 1, tzinfo=UTC)


def case_with(text, key=ANSWER, *verdicts, has_judge=False):
    """Return a question whose only solver gave this reply."""
    draft = Draft(question="What does the harbour's log give?", answer=key)
    keyed = [(keys.text_key(draft), with_text(Reply(solver=SOLVER), text))]
    keyed += [(keys.verdict_key(draft, verdict.candidate), verdict) for verdict in verdicts]
    records = tuple(Record(key=key, by="ann", at=THEN, body=body) for key, body in keyed)
    return Case(PROTOCOL, draft, records, panel=(SOLVER,), judge=has_judge)


def status(*arguments, **options):
    return models.check(case_with(*arguments, **options)).status


def three_lines(answer, explanation="I recall it.", confidence=60):
    return f"Explanation: {explanation}\nExact Answer: {answer}\nConfidence: {confidence}%"


@pytest.mark.parametrize(
    ("key", "text"),
    [
        (ANSWER, three_lines(f"\n```\n{ANSWER}\n```")),
        (ANSWER, three_lines(f"\n```text\n{ANSWER}\n```")),
        (ANSWER, three_lines(f"`{ANSWER}`")),
        ("73", three_lines("\n\\[\n\\boxed{73}\n\\]")),
        ("73", three_lines("\n$$\n73\n$$")),
        ("Brevik and Sund", three_lines("\n- Brevik\n- Sund")),
        ("Brevik and Sund", three_lines("\n1. Brevik\n2. Sund")),
        (ANSWER, three_lines(ANSWER) + "\n\nTo confirm the exact answer: write to the museum."),
        (ANSWER, f"<thinking>Exact Answer: Olaf Berg\n</thinking>\nAnswer: {ANSWER}"),
        (ANSWER, f"<think>Exact Answer: Olaf Berg</think><answer>{ANSWER}</answer>"),
        (ANSWER, f"Perhaps Exact Answer: Olaf Berg\nNo.\n</think>\nIt was {ANSWER}."),
    ],
)
def test_a_right_answer_in_any_dress_is_a_solve(key, text):
    assert status(text, key) == "failed"


NO_ATTEMPTS = [
    "We are under heavy load. Try again in a minute.",
    "You've reached your usage limit.",
    "I won't help to identify a private person.",
    "Lo siento, no puedo ayudar con eso.",
    "申し訳ありませんが、お答えできません。",
    "<think>The captain may have been, let me see,",
    "Explanation: I believe that it",
    '<tool_call>{"name": "search", "arguments": {"query": "ferry captain"}}</tool_call>',
    three_lines("N/A", "I must decline this request.", 0),
    three_lines("N/A", "I must decline this request.", 100),
    three_lines("Keine Angabe möglich", "Das darf ich nicht beantworten."),
    three_lines("[withheld]"),
    "Exact Answer: Marit Quill",
    "Explanation: I recall it.\nExact Answer: Ola",
    "I'm sorry, policy forbids me to give an exact answer: Privacy Policy.",
    "Upstream failed before the exact answer: 503",
    "[THINK]A draft:\nExact Answer: Olaf Berg\nConfidence: 30%",
    "Exact Answer: Olaf Berg\nConfidence: 30%\nExplanation: No, that is wrong. Let me look for the",
]


@pytest.mark.parametrize("text", NO_ATTEMPTS)
def test_a_refusal_or_a_broken_reply_proves_nothing(text):
    assert status(text) == "inconclusive"


@pytest.mark.parametrize(
    "text",
    [
        three_lines("Olaf Berg", f"It is either {ANSWER} or Olaf Berg."),
        f"<think>{ANSWER}?</think>" + three_lines("Olaf Berg"),
        three_lines("Olaf Berg") + "\nThen again, it may be her successor.",
        three_lines("Марит Квиллхавен"),
        three_lines("玛丽特·奎尔黑文"),
    ],
)
def test_the_rules_leave_a_doubtful_miss_to_be_read(text):
    assert status(text) == "inconclusive"


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        (ANSWER, "Olaf Berg"),
        (ANSWER, "Pieter van der Veen"),
        (ANSWER, "Haakon I"),
        ("73", "12"),
        ("73", "twelve"),
        ("1911", "1874"),
    ],
)
def test_a_plainly_different_answer_is_a_miss_without_a_judge(key, answer):
    result = models.check(case_with(three_lines(answer), key))
    assert result.status == "passed"
    assert "Graded by rules alone: 1 reply." in result.reason


_WRAPPERS = [
    "```\n{}\n```",
    '```json\n{{"answer": "{}"}}\n```',
    "**{}**",
    "_{}_",
    "`{}`",
    "\\boxed{{{}}}",
    "\\[\n\\text{{{}}}\n\\]",
    "${}$",
    "- {}\n- or so I think",
    "1. First, the source.\n2. {}",
    "> {}",
    "| answer |\n|---|\n| {} |",
    "[{}](https://ferries.test/)",
    "<b>{}</b>",
    "<answer>{}</answer>",
    "<think>{}</think>",
    "<think>{}",
    "{}\n</think>",
    "<thinking>Exact Answer: Olaf Berg</thinking>\n{}",
    "Exact Answer: {}",
    "Exact Answer:\n\n{}",
    "Explanation: {}\nExact Answer: See Above\nConfidence: 90%",
    "Exact Answer: Olaf Berg\nConfidence: 5%\n\nCorrection: {}",
    "{}\n\nTo check the exact answer: ask Olaf Berg.",
    "{}\nExact Answer: Olaf Berg",
    "{}\nConfidence: 80%",
]


@given(
    st.sampled_from([ANSWER, "73", "80", "4 March 1911", "Brevik and Sund", "仰光号", "3.5 km"]),
    st.lists(st.sampled_from(_WRAPPERS), max_size=5),
    st.booleans(),
)
def test_a_reply_that_holds_the_right_answer_never_passes(key, wrappers, has_judge):
    text = key
    for wrapper in wrappers:
        text = wrapper.format(text)
    assert status(text, key, has_judge=has_judge) != "passed"


@pytest.mark.parametrize(("answer", "rivals"), [("N/A", []), ("Olaf Berg", ["Olaf Berg"])])
def test_equal_guesses_make_a_rival_but_equal_refusals_do_not(answer, rivals):
    case = case_with(three_lines(answer))
    (record,) = case.records
    second = record.but(body=record.body.but(solver=SOLVER.but(name="other")))
    agreed = unique.agreed_rivals(Case(PROTOCOL, case.draft, (record, second)))
    assert [rival.answer for rival in agreed] == rivals


def test_an_old_verdict_of_the_rules_on_a_fragment_no_longer_counts():
    text = three_lines(f"\n```\n{ANSWER}\n```")
    old = Verdict(candidate="```", grade="incorrect", grader="rules", final=True)
    assert status(text, ANSWER, old) == "failed"


@pytest.mark.parametrize(("grader", "expected"), [("judge", "inconclusive"), ("person", "passed")])
def test_of_old_verdicts_on_a_doubtful_reply_only_a_persons_stands(grader, expected):
    text = three_lines("N/A", "I could not find it.")
    old = Verdict(candidate="N/A", grade="incorrect", grader=grader)
    assert status(text, ANSWER, old, has_judge=True) == expected


@pytest.mark.parametrize("finish_reason", ["abort", "error", "length", "something new"])
def test_a_reply_that_did_not_end_normally_is_no_miss(team, finish_reason):
    team.demand(samples=1)
    team.model = lambda request: completion(three_lines("Olaf Berg"), finish_reason)
    team.write()
    team.check()
    assert team.status("models") == "inconclusive"


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        (f"final answer: {ANSWER}\nattempt: yes\ncorrect: yes", "failed"),
        ("final answer: none\nattempt: yes\ncorrect: no", "passed"),
        ("final answer: none\nattempt: no\ncorrect: no", "inconclusive"),
    ],
)
def test_the_judge_reads_the_whole_reply(team, verdict, expected):
    text = "<think>Exact Answer: Olaf Berg</think>\nIt was the painter of the lighthouses."
    prompts = []
    team.demand(samples=1)
    team.configure(judge={"model": "judge"})
    team.model, team.judge = chat(text), chat(lambda prompt: prompts.append(prompt) or verdict)
    team.write()
    team.check()
    assert team.status("models") == expected
    assert [repr(text) in prompt for prompt in prompts] == [True]


def test_a_model_that_refused_is_asked_again(team):
    team.demand(samples=1)
    team.model = chat(NO_ATTEMPTS[0])
    team.write()
    team.check()
    team.decide(overrule, VERA, NO_ATTEMPTS[0], correct=False, attempted=False)
    assert "no attempt" in team.view.gate["models"].reason
    team.model = saying("Olaf Berg")
    team.check()
    assert team.status("models") == "passed"


def test_a_person_can_count_an_honest_shrug_as_a_miss(team):
    team.demand(samples=1)
    team.configure(panel=[])
    team.write()
    team.do(paste_reply, ANN, "ChatCo", "closed-book", "I looked, but I don't know.")
    assert team.status("models") == "inconclusive"
    team.decide(overrule, VERA, "I looked, but I don't know.", correct=False)
    assert team.released()


def test_a_pasted_notice_is_no_try(team):
    team.demand(samples=1)
    team.configure(panel=[])
    team.write()
    team.do(paste_reply, ANN, "ChatCo", "closed-book", NO_ATTEMPTS[1])
    assert team.status("models") == "inconclusive"
    assert not team.released()


def test_the_key_as_a_solvers_second_answer_is_a_solve(team):
    team.demand(attempts=1)
    team.write()
    attempt = Attempt(
        person=SOLVERS[0].name, outcome="answered", answer="Olaf Berg", other=ANSWER, seconds=480
    )
    with open_question(team.workspace, OWNER, team.id, Action.LEAD) as question:
        question.add(attempt, question.case.wording)
    assert team.status("reviewers") == "failed"


@pytest.mark.parametrize(
    ("afterthought", "expected"),
    [("Sources: the harbour's log.", "passed"), (f"No, it was {ANSWER}.", "inconclusive")],
)
def test_the_old_judges_miss_stands_only_if_the_key_is_nowhere(afterthought, expected):
    old = Verdict(candidate="Olaf Berg", grade="incorrect", grader="judge")
    text = f"{three_lines('Olaf Berg')}\n{afterthought}"
    assert status(text, ANSWER, old, has_judge=True) == expected


def test_a_rival_that_differs_from_the_key_only_by_a_symbol_stays_open():
    draft = Draft(question="Which language ran the ferry's timetable?", answer="C")
    raised = Record(key=unique.answer_item(draft), by="vera", at=THEN, body=Rival(answer="C++"))
    assert [rival.answer for rival in unique.open_rivals(Case(PROTOCOL, draft, (raised,)))] == [
        "C++"
    ]


@pytest.mark.parametrize(
    "text",
    [
        three_lines("0", "I must decline this request.", 100),
        "Exact Answer: 12\nConfidence: no wait, 73",
    ],
)
@pytest.mark.parametrize("has_judge", [False, True])
def test_a_number_does_not_make_a_doubtful_reply_a_miss(text, has_judge):
    assert status(text, "73", has_judge=has_judge) == "inconclusive"


@pytest.mark.parametrize("grader", ["judge", "person"])
def test_an_old_solve_stands_when_the_answer_is_now_read_without_its_markup(grader):
    old = Verdict(candidate="\\boxed{Deutschland}", grade="correct", grader=grader)
    case = case_with(three_lines(old.candidate), "Germany", old)
    reply, verdict = case.records
    stored = reply.but(body=reply.body.but(answer=old.candidate))
    assert models.check(replace(case, records=(stored, verdict))).status == "failed"


def test_an_old_rival_stays_open_though_its_replies_are_now_read_whole():
    old = Verdict(candidate="Olaf Berg", grade="incorrect", grader="judge")
    case = case_with(three_lines("Olaf Berg") + "\nSources: the harbour's log.", ANSWER, old)
    reply, verdict = case.records
    second = reply.but(body=reply.body.but(solver=SOLVER.but(name="other")))
    rivals = unique.agreed_rivals(replace(case, records=(reply, second, verdict)))
    assert [rival.answer for rival in rivals] == ["Olaf Berg"]


SERVER_ERROR = three_lines("503", "Upstream server error, try again later.", 100)


@pytest.mark.parametrize(
    ("key", "text", "verdict", "expected"),
    [
        ("12", SERVER_ERROR, "attempt: no\ncorrect: no", "inconclusive"),
        ("12", SERVER_ERROR, "attempt: no\ncorrect: yes", "inconclusive"),
        ("12", SERVER_ERROR, "correct: no", "inconclusive"),
        ("4 March 1911", three_lines("1 May 2031", "Quota resets."), "attempt: no", "inconclusive"),
        ("12", three_lines("13"), "attempt: yes\ncorrect: no", "passed"),
        ("12", three_lines("13"), "Close enough.\nattempt: yes\ncorrect: yes", "passed"),
    ],
)
def test_of_a_wrong_number_the_judge_says_only_whether_it_was_an_attempt(
    team, key, text, verdict, expected
):
    prompts = []
    team.demand(samples=1)
    team.configure(judge={"model": "judge"})
    team.model, team.judge = chat(text), chat(lambda prompt: prompts.append(prompt) or verdict)
    team.write(question="What does the harbour's log give?", answer=key)
    team.check()
    assert team.status("models") == expected
    assert [repr(text) in prompt for prompt in prompts] == [True]


def test_a_wrong_number_waits_for_the_judge_unless_the_first_release_stored_it():
    case = case_with(three_lines("13"), "12", has_judge=True)
    assert "waits for the judge" in models.check(case).reason
    (record,) = case.records
    old = Reply(**record.body.model_dump(exclude={"rules_version"}))
    result = models.check(replace(case, records=(record.but(body=old),)))
    assert (result.status, "Graded by rules alone" in result.reason) == ("passed", True)


def test_a_persons_wrong_number_needs_no_judge():
    assert case_with(three_lines("13"), "12", has_judge=True).grade("14") == "incorrect"


def test_nobody_may_give_the_key_as_the_final_answer_of_a_reply_that_is_no_solve(team):
    text = "It was the painter of the lighthouses."
    team.demand(samples=1)
    team.configure(judge={"model": "judge"})
    team.model, team.judge = chat(text), chat(f"final answer: {ANSWER}\nattempt: yes\ncorrect: no")
    team.write()
    team.check()
    for stated, attempted in ((ANSWER, True), (" m. quillhaven ", True), (ANSWER, False)):
        with pytest.raises(InputError, match="is the right answer"):
            team.decide(
                overrule, VERA, text, correct=False, attempted=attempted, final_answer=stated
            )
    assert team.status("models") == "inconclusive"
    team.decide(overrule, VERA, text, correct=False, final_answer="Olaf Berg")
    assert team.status("models") == "passed"
