import pytest

from authoring.errors import ConflictError, InputError
from authoring.evaluation import audit, due_work, findings, runs
from authoring.evaluation.grading import results_of
from authoring.evaluation.scores import score
from authoring.evaluation.verdicts import answer_key
from authoring.evaluation.views import standing_of
from authoring.people.permissions import OWNER, Action, Actor
from authoring.questions import views
from authoring.questions.access import open_question
from authoring.releases.canaries import canary_for
from authoring.review.rivals import rule_out
from authoring.rules.gate.services_shown import services_shown
from authoring.rules.grading.candidates import Candidate
from authoring.sets.sets import create_set
from authoring.solving.solver import with_text
from authoring.store.tables import JudgementRow
from authoring.team.members import add_person
from authoring.work.progress import AT_CAP
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.records import Attempt, Call, Reply, Rival, Sent
from schemas.runs import Answered
from tests.authoring.evaluation.graded import SOLVER, sample
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, SET, saying, showing
from tests.servers.chat import chat, completion
from tests.servers.searxng import searxng
from tests.servers.web import Response

LEA = Actor("lea")


@pytest.fixture
def team(team):
    """With a release of one question, and a lead who has not seen its answer."""
    team.write()
    team.freeze()
    team.configure(concurrency=1)
    team.model = saying("Olaf Berg")
    add_person(team.workspace, OWNER, LEA.name, "lead")
    return team


@pytest.fixture
def few_failures(monkeypatch):
    monkeypatch.setattr(due_work, "MOST_FAILURES", 2)


def down(request):
    return Response({}, status=403)


def in_turn(*handlers):
    left = list(handlers)
    return lambda request: left.pop(0)(request)


def searching(text):
    """An agent that searches once, and then says this."""

    def handler(request):
        if request.json()["messages"][-1]["role"] == "tool":
            return completion(text)
        function = {"name": "search_text", "arguments": '{"query": "ferry captain"}'}
        call = {"id": "1", "type": "function", "function": function}
        return completion(None, "tool_calls", tool_calls=[call])

    return handler


def change_model(team, **changes):
    models = team.workspace.settings.model_dump(exclude_none=True)["models"]
    team.configure(models=models | {"model": models["model"] | changes})


def start(team, model="model", *mode, **options):
    return runs.new_run(team.workspace, LEA, SET, model, *mode, **options).id


def go(team, run_id, *, retry=False, cap=None):
    runs.reopen_run(team.workspace, LEA, run_id, cap)
    return outcomes(due_work.continue_run(team.workspace, LEA, run_id, retry))


def outcomes(results):
    return [sample.outcome for tried in results.questions for sample in tried.samples]


def test_a_run_leaves_the_gate_alone_but_records_who_saw_the_question(team):
    team.demand(samples=1)
    team.check()
    team.model = saying(ANSWER)
    assert go(team, run_id := start(team, samples=2)) == ["correct"] * 2
    assert team.status("models") == "passed"
    assert len(team.view.case.bodies(Reply)) == len(team.view.case.bodies(Sent)) == 1
    assert results_of(team.workspace, LEA, run_id).questions[0].samples[0].reply.seconds > 0
    assert not team.do(views.has_seen, LEA)


def test_the_cap_covers_the_whole_run_and_a_higher_one_lets_it_go_on(team):
    change_model(team, input_price=0, output_price=1e6)  # $3 a reply
    run_id = start(team, samples=4, cap=5)
    assert len(go(team, run_id)) == len(go(team, run_id)) == 2
    assert runs.progress_of(team.workspace, LEA, run_id) == runs.RunProgress(2, 4, 6, AT_CAP)
    assert len(go(team, run_id, cap=50)) == team.calls.count("model") == 4


def test_the_judge_counts_towards_the_cap_also_when_it_gives_no_verdict(team):
    models = team.workspace.settings.model_dump(exclude_none=True)["models"]
    models["judge"] |= {"input_price": 0, "output_price": 1e6}  # $3 a call
    team.configure(models=models, judge={"model": "judge"}, spending_cap=5)
    team.judge = in_turn(chat("Hm."), *[chat("correct: no")] * 3)
    said = [runs.Prediction(team.id, sample(name).reply) for name in ("Ines", "Nils", "Olaf")]
    run, _ = runs.add_predictions(team.workspace, LEA, SET, "mine", said)
    for _ in range(2):
        assert sorted(go(team, run.id)) == ["incorrect", "ungraded", "ungraded"]
        assert runs.progress_of(team.workspace, LEA, run.id) == runs.RunProgress(3, 3, 6, AT_CAP)
    assert go(team, run.id, cap=50) == ["incorrect"] * 3


def test_stopping_keeps_the_call_in_flight_and_nobody_else_may_run_it_meanwhile(team):
    def model(request):
        with pytest.raises(ConflictError, match="under way"):
            due_work.continue_run(team.workspace, LEA, run_id)
        runs.stop_run(team.workspace, LEA, run_id)
        return saying(ANSWER)(request)

    team.model, run_id = model, start(team, samples=3)
    assert go(team, run_id) == ["correct"]


def test_an_interruption_loses_no_reply(team):
    def crash(progress):
        if progress.done:
            raise KeyboardInterrupt

    team.model, run_id = saying(ANSWER), start(team, samples=6)
    with pytest.raises(KeyboardInterrupt):
        due_work.continue_run(team.workspace, LEA, run_id, on_progress=crash)
    assert runs.progress_of(team.workspace, LEA, run_id).done == len(team.calls) > 0
    assert len(go(team, run_id)) == len(team.calls) == 6


def test_only_errors_are_retried_and_mended_settings_are_recorded(team):
    team.model = in_turn(down, saying("Olaf"), saying(ANSWER))
    run_id = start(team, samples=2)
    assert go(team, run_id) == go(team, run_id) == ["error", "incorrect"]
    change_model(team, model="openai-chat:another")
    with pytest.raises(InputError, match="start a new run"):
        go(team, run_id, retry=True)
    change_model(team, model="openai-chat:model", max_tokens=99)
    assert go(team, run_id, retry=True) == ["correct", "incorrect"]
    settings = runs.list_runs(team.workspace, LEA, SET)[0].settings
    assert (settings["max_tokens"], settings["thinking"]) == (16_000, "high")
    assert list(settings.values())[-1] == {"max_tokens": 99, "max_tokens_when_reasoning": 99}


def test_a_service_that_is_down_ends_the_run(team, few_failures):
    team.model = down
    assert len(go(team, run_id := start(team, samples=500))) == due_work.MOST_FAILURES
    assert "errors in a row" in runs.progress_of(team.workspace, LEA, run_id).stopped


def test_a_set_of_report_tasks_has_no_runs(team):
    create_set(team.workspace, OWNER, "r", Protocol(), kind="reports")
    with pytest.raises(InputError, match="a set of report tasks"):
        runs.new_run(team.workspace, OWNER, "r", "model")
    with pytest.raises(InputError, match="a set of report tasks"):
        runs.add_predictions(team.workspace, OWNER, "r", "mine", [], drafts=True)


def test_settings_hold_no_key(team):
    change_model(team, base_url="http://me:hunter2@127.0.0.1:1/v1?key=hunter2")
    assert "hunter2" not in runs.new_run(team.workspace, LEA, SET, "model").model_dump_json()


def test_each_distinct_answer_is_judged_once_and_a_failure_is_ungraded(team):
    team.configure(judge={"model": "judge"})
    team.model = in_turn(*map(saying, ["Olaf", "OLAF", "The captain", ANSWER, "Olaf"]))
    captain, miss = ["correct: yes", "Hm."], "attempt: yes\ncorrect: no"
    team.judge = chat(lambda prompt: captain.pop() if "The captain" in prompt else miss)
    run_id = start(team, samples=4)
    assert go(team, run_id) == ["incorrect", "incorrect", "ungraded", "correct"]
    assert go(team, run_id) == ["incorrect", "incorrect", "correct", "correct"]
    assert go(team, start(team)) == ["incorrect"]
    assert team.calls.count("judge") == 3
    assert "openai-chat:judge, with its answer or evidence" in services_shown(team.view.case)

    assert not team.do(views.has_seen, LEA)
    while answered := audit.next_to_audit(team.workspace, LEA, SET):
        audit.give_verdict(team.workspace, LEA, SET, answered, correct=False)
    assert team.do(views.has_seen, LEA)
    report = audit.audit_of(team.workspace, LEA, SET)
    assert (report.audited, report.agreed, report.too_kind, report.too_harsh) == (2, 1, 1, 0)
    assert go(team, run_id) == ["incorrect"] * 3 + ["correct"]


def test_a_refusal_is_ungraded_until_it_is_read_and_then_an_error_that_casts_no_vote(team):
    busy = chat("All our workers are occupied, try later.")
    team.model = in_turn(busy, busy, saying(ANSWER), saying("Olaf"), saying("Nils"))
    run_id = start(team, samples=3)
    assert go(team, run_id) == ["ungraded", "ungraded", "correct"]
    team.configure(judge={"model": "judge"})
    team.judge = chat(lambda p: f"attempt: {'no' if 'occupied' in p else 'yes'}\ncorrect: no")
    assert go(team, run_id) == ["error", "error", "correct"]
    results = results_of(team.workspace, LEA, run_id)
    assert "no attempt" in results.questions[0].samples[0].reply.problem
    assert score(results).votes["majority"] == 1
    assert go(team, run_id, retry=True) == ["incorrect", "incorrect", "correct"]


def test_predictions_that_were_stored_with_their_tags_are_read_again(team):
    cells = [f"<think>Olaf?</think> <answer>{ANSWER}</answer>", "<think>Hm.</think> Olaf Berg"]
    said = [runs.Prediction(team.id, sample(cell).reply) for cell in cells]
    run, _ = runs.add_predictions(team.workspace, LEA, SET, "mine", said)
    results = results_of(team.workspace, LEA, run.id)
    assert outcomes(results) == ["correct", "incorrect"]
    assert [one.reply.answer for one in results.questions[0].samples] == [ANSWER, "Olaf Berg"]
    as_stored = Answered(id=team.id, question=QUESTION, answers=(ANSWER,), candidate=cells[1])
    audit.give_verdict(team.workspace, LEA, SET, as_stored, correct=True)
    assert outcomes(results_of(team.workspace, LEA, run.id)) == ["correct", "correct"]


def run_of(team, *texts):
    said = [runs.Prediction(team.id, with_text(Reply(solver=SOLVER), text)) for text in texts]
    return runs.add_predictions(team.workspace, LEA, SET, "mine", said)[0].id


def test_a_right_answer_that_may_be_taken_back_is_read_whole(team):
    texts = [
        f"Answer: {ANSWER}\n\nWait, that is wrong. It is Olaf Berg.",
        f"Answer: {ANSWER}\nNo: Olaf Berg.",
        f"<answer>{ANSWER}</answer> Nein, es war Olaf Berg.",
        f"<answer>{ANSWER}\n\nor Olaf Berg</answer>",
        f"<answer>Olaf Berg</answer> or <answer>{ANSWER}</answer>",
        f"Answer: {ANSWER}\n\nor\n\nOlaf Berg",
        f"Answer: {ANSWER}\n\n- Olaf Berg",
        f"Exact Answer: {ANSWER}\nExplanation: On reflection, no. Final Answer: Olaf Berg",
        f"Exact Answer: {ANSWER}\n\nFinal Answer: {ANSWER} or Olaf Berg",
        f"Exact Answer: {ANSWER}\nConfidence: 90%\nOn reflection it was Olaf Berg.",
        f"Exact Answer: {ANSWER}\nConfidence: 90%. No, Olaf Berg.",
        f"Exact Answer: {ANSWER}\n\nSources:\n- A log\n\nIt was Olaf Berg, though.",
        f"Exact Answer: {ANSWER}\n<think>Or was it",
    ]
    run_id = run_of(team, *texts)
    assert dict(zip(texts, go(team, run_id), strict=True)) == dict.fromkeys(texts, "ungraded")
    team.configure(judge={"model": "judge"})
    team.judge = chat("attempt: yes\ncorrect: no")
    assert go(team, run_id) == ["incorrect"] * len(texts)
    team.model = chat(texts[0])
    assert go(team, start(team)) == ["incorrect"]


def test_a_right_answer_with_its_confidence_reasons_or_sources_needs_no_judge(team):
    endings = [
        "\nConfidence: 90%",
        "\r\n\r\n**Confidence:** Very high (two logs agree).",
        " Confidence: 0.9",
        "\nConfidence: 95% - the log is clear",
        "\n\nExplanation: She painted.\nOlaf did not.",
        "\nExplanation: She painted.\n\nOlaf did not.\nConfidence: 80%",
        "\nConfidence: 80%\n\n### Sources\n\n1. The log\n\n2. [A page](https://ferries.test/)",
        "\nSources: the log",
        "\n\n[1] The log, https://ferries.test/log\nhttps://ferries.test/",
        f"\n\nIn short:\nFinal Answer: {ANSWER}.",
    ]
    texts = [f"{label}: {ANSWER}{end}" for label in ("Answer", "Exact Answer") for end in endings]
    texts += [
        f"<think>Answer: Olaf</think><answer>{ANSWER}</answer><confidence>90</confidence>",
        f"```\nExplanation: So.\nExact Answer: {ANSWER}\nConfidence: 90%\n```",
        f"- **Exact Answer:** {ANSWER}\n- **Explanation:** So.\n- **Confidence:** 90%",
        f"1. Explanation: So.\n2. Exact Answer: {ANSWER}\n3. Confidence: 90%",
    ]
    found = dict(zip(texts, go(team, run_of(team, *texts)), strict=True))
    assert [text for text in texts if found[text] != "correct"] == []


@pytest.mark.parametrize("line", ["The Latter", "See Above"])
def test_a_verdict_that_rests_on_one_reply_grades_no_other(team, line):
    right, wrong = (
        f"Explanation: Nils, or else {who}.\nExact Answer: {line}" for who in ("the painter", "Ola")
    )
    team.configure(judge={"model": "judge"})
    team.judge = chat(lambda p: f"attempt: yes\ncorrect: {'yes' if 'the painter.' in p else 'no'}")
    assert go(team, run_of(team, right, wrong)) == ["correct", "incorrect"]
    other = run_of(team, right, wrong.replace("Ola", "Ines"))
    assert outcomes(results_of(team.workspace, LEA, other)) == ["correct", "ungraded"]


def test_replies_with_one_plainly_wrong_answer_share_a_call_of_the_judge(team):
    team.configure(judge={"model": "judge"})
    team.judge = chat("attempt: yes\ncorrect: no")
    texts = [f"Explanation: Page {n} says so.\nExact Answer: Olaf Berg" for n in range(3)]
    finished = [f"{text}\nConfidence: 40%" for text in texts]
    assert (go(team, run_of(team, *finished)), team.calls) == (["incorrect"] * 3, ["judge"])
    # With no confidence, each may have been cut off in its answer, and is read by itself.
    assert (go(team, run_of(team, *texts)), team.calls) == (["incorrect"] * 3, ["judge"] * 4)


def test_a_verdict_of_the_first_release_still_counts_until_it_is_audited(team):
    old = Answered(id=team.id, question=QUESTION, answers=(ANSWER,), candidate="The captain")
    key = answer_key(QUESTION, (ANSWER,), Candidate(old.candidate))
    verdict = {"person": "lea", "grader": "judge", "grade": "correct"}
    with team.workspace.database.transaction() as db:
        db.add(JudgementRow(set_name=SET, key=key, document=old.model_dump_json(), **verdict))
    run_id = run_of(team, "Explanation: So.\nExact Answer: The captain")
    assert go(team, run_id) == ["correct"]
    audit.give_verdict(team.workspace, LEA, SET, old, correct=False)
    assert go(team, run_id) == ["incorrect"]


def test_a_run_is_renamed_hidden_and_shown_again(team):
    def listed(**options):
        return [run.name for run in runs.list_runs(team.workspace, LEA, SET, **options)]

    first, second = start(team, name="first"), start(team, name="second")
    team.model = saying("Olaf")
    go(team, first)
    assert standing_of(team.workspace, LEA, first).line.name == "first"
    runs.rename_run(team.workspace, LEA, first, " Best  try ")
    assert standing_of(team.workspace, LEA, first).line.name == "Best try"
    runs.hide_run(team.workspace, LEA, first)
    assert (listed(), listed(with_hidden=True)) == (["second"], ["Best try", "second"])
    assert not findings.findings_of(team.workspace, LEA, SET).unsolved
    for name, refusal in (("Best try", "Another run"), (" ", "Give the run a name")):
        with pytest.raises(InputError, match=refusal):
            runs.rename_run(team.workspace, LEA, second, name)
    runs.hide_run(team.workspace, LEA, first, hidden=False)
    assert listed() == ["Best try", "second"]
    assert findings.findings_of(team.workspace, LEA, SET).unsolved


def test_an_erratum_regrades_old_runs_unless_the_wording_changed(team):
    team.model = saying("Olaf Berg")
    run_id = start(team)
    assert go(team, run_id) == ["incorrect"]
    team.edit(answer="Olaf Berg")
    assert outcomes(results_of(team.workspace, LEA, run_id)) == ["incorrect"]
    team.freeze()
    team.edit(question=REWORDED, answer="Nils Dahl")
    team.freeze()
    results = results_of(team.workspace, LEA, run_id)
    assert (outcomes(results), results.key_release, team.calls) == (["correct"], 2, ["model"])


def test_a_canary_deep_in_a_tool_result_marks_the_sample(team):
    canary = canary_for(team.workspace, OWNER, SET, 1)
    hits = [(f"https://ferries.test/{n}", "Ferries", "Fares. " * 40) for n in range(8)]

    team.engine = in_turn(
        searxng(lambda _: [*hits, ("https://leak.test/", "A leak", canary)]),
        showing("Order 12345678-1234-1234-1234-123456789abc"),
    )
    team.model = in_turn(*[searching(f"Exact Answer: {a}") for a in (ANSWER,) * 2 + ("Olaf",) * 2])
    go(team, run_id := start(team, "model", "agent", samples=2))
    results = results_of(team.workspace, LEA, run_id)
    leaked, clean = results.questions[0].samples
    assert canary[-36:] not in leaked.reply.trace[0].result
    assert (leaked.contaminated, clean.contaminated) == (True, False)
    assert (score(results).accuracy, score(results).clean_accuracy) == (0.5, 0)


def test_two_solvers_that_agree_give_one_rival(team):
    def agreed():
        return [(a.answer, a.status) for a in findings.findings_of(team.workspace, LEA, SET).agreed]

    team.model, team.judge = saying("Olaf Berg"), saying("OLAF BERG.")
    go(team, start(team))
    go(team, start(team))
    assert not agreed()
    go(team, start(team, "judge"))
    assert agreed() == [("Olaf Berg", "new")]
    assert team.do(views.has_seen, LEA)
    for _ in range(2):
        team.do(findings.open_rival, LEA, "Olaf Berg")
    assert (len(team.view.case.bodies(Rival)), team.status("unique")) == (1, "failed")
    team.do(rule_out, ANN, "Olaf Berg", None, "He never painted.")
    team.do(findings.open_rival, LEA, "Olaf Berg")
    assert (agreed(), team.status("unique")) == ([("Olaf Berg", "ruled out")], "passed")


@pytest.mark.parametrize(
    ("text", "grade"),
    [
        (f"Explanation: See https://ferries.test\nExact Answer: {ANSWER}", "correct"),
        (f"Explanation: See https://invented.test/\nExact Answer: {ANSWER}", "unsure"),
        ("Exact Answer: not confirmed", "incorrect"),
        (
            f"Explanation: It was not {ANSWER}.\nExact Answer: Nils Dahl\nConfidence: 9%",
            "incorrect",
        ),
        (f"Explanation: It was not {ANSWER}.\nExact Answer: Nils Dahl", "unsure"),
    ],
)
def test_given_the_answer_a_model_must_cite_a_page_that_it_found(team, text, grade):
    go(team, start(team))
    with pytest.raises(InputError, match="a model that searches"):
        findings.give_answers(team.workspace, LEA, SET)
    team.configure(panel=[{"model": "model", "mode": "agent"}])
    team.model = searching(text)
    for _ in range(2):
        findings.give_answers(team.workspace, LEA, SET)
    [one] = findings.findings_of(team.workspace, LEA, SET).unsolved
    assert (one.test.grade, team.calls.count("engine")) == (grade, 1)
    assert ANSWER in one.test.reply.prompt
    assert not team.view.case.bodies(Reply)


def test_an_error_is_no_miss_and_a_solve_ends_the_doubt(team):
    team.model = in_turn(down, saying("Olaf"), saying(ANSWER))
    for expected in (0, 1, 0):
        go(team, start(team))
        assert len(findings.findings_of(team.workspace, LEA, SET).unsolved) == expected


def test_a_search_engine_that_is_down_ends_the_run_though_the_model_replies(team, few_failures):
    team.engine, team.model = down, searching("Exact Answer: Olaf")
    assert go(team, start(team, "model", "agent", samples=4)) == ["error"] * 2


def test_errors_that_always_recur_keep_no_other_sample_from_being_asked(team, few_failures):
    team.model, run_id = down, start(team, samples=3)
    assert go(team, run_id) == ["error"] * 2
    team.model = in_turn(saying(ANSWER), down, down)
    assert go(team, run_id, retry=True) == ["error", "error", "correct"]


def test_answers_that_the_judge_always_fails_on_keep_no_other_from_it(team, few_failures):
    team.configure(judge={"model": "judge"})
    team.judge = chat(lambda prompt: "correct: no" if "Olaf" in prompt else "Hm.")
    said = [runs.Prediction(team.id, sample(name).reply) for name in ("Ines", "Nils", "Olaf")]
    run, _ = runs.add_predictions(team.workspace, LEA, SET, "mine", said)
    assert any("incorrect" in go(team, run.id) for _ in range(30))


def test_an_erratum_keeps_the_solves_of_people_at_the_gate(team):
    team.demand(attempts=3)
    with open_question(team.workspace, OWNER, team.id, Action.LEAD) as question:
        for person, answer in (("x", ANSWER), ("y", "Olaf"), ("z", "Ines")):
            attempt = Attempt(person=person, outcome="answered", answer=answer, seconds=400)
            question.add(attempt, question.case.wording)
    team.freeze()
    run_id = start(team)
    team.edit(aliases=("Quillhaven",))
    team.freeze()
    found = standing_of(team.workspace, LEA, run_id)
    assert (found.key_release, found.people[0].accuracy.value) == (3, 1 / 3)


@pytest.mark.parametrize(
    ("text", "failure", "grade"),
    [
        ("See (https://www.ferries.test/log/).\nExact Answer: Oslo", "", "correct"),
        ("See [the log](https://ferries.test/log#top)\nExact Answer: Oslo", "", "correct"),
        ("See https://ferries.test/log/invented\nExact Answer: Oslo", "", "unsure"),
        ("See https://ferries.test/log\nExact Answer: Oslo", "HTTP 404", "unsure"),
        ("See https://ferries.test/log\nExact Answer: Not confirmed.", "", "incorrect"),
        ("I must decline to look into this.", "", "unsure"),
        ("Our servers are at capacity. See https://ferries.test/log", "", "unsure"),
        ("Explanation: I cannot help.\nExact Answer: N/A", "", "unsure"),
        ("<think>Perhaps Bergen", "", "unsure"),
    ],
)
def test_evidence_is_the_very_page_that_a_call_found(text, failure, grade):
    call = Call(tool="read_page", urls=("https://ferries.test/log",), failure=failure)
    reply = with_text(Reply(solver=SOLVER, trace=(call,)), text)
    assert (
        findings._grade_test(Draft(question="Where was it built?", answer="Oslo"), reply) == grade
    )


@pytest.mark.parametrize("text", ["Hard to say, really.", "Exact Answer: Quillhaven"])
def test_a_persons_verdict_is_named_on_its_sample_and_can_be_changed_at_any_time(team, text):
    def samples():
        return results_of(team.workspace, LEA, run_id).questions[0].samples

    run_id = run_of(team, text, "Exact Answer: Olaf Berg")
    (answered,) = results_of(team.workspace, LEA, run_id).waiting
    for person, verdict, outcome in (
        (LEA, {"correct": True}, "correct"),
        (OWNER, {"correct": False, "attempted": False}, "error"),
        (LEA, {"correct": False}, "incorrect"),
    ):
        audit.give_verdict(team.workspace, person, SET, answered, **verdict)
        assert (samples()[0].outcome, samples()[0].by_hand.person) == (outcome, person.name)
        answered = samples()[0].by_hand.answered
    team.configure(judge={"model": "judge"})
    assert (go(team, run_id), samples()[1].by_hand) == (["incorrect"] * 2, None)
