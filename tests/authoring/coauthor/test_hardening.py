"""The hardening loop, with a scripted panel and a co-author that behaves well or badly."""

import json

import pytest

from app.cli.main import run as command
from authoring.coauthor.hardening import (
    harden,
    harden_revision,
    hardening_of,
    hardening_work,
    request_hardening,
    restore_round,
    resume_hardening,
)
from authoring.coauthor.inbox import start_draft
from authoring.errors import (
    ConflictError,
    ForbiddenServiceError,
    InputError,
    NotFoundError,
    StoppedError,
)
from authoring.people.exposure import is_exposed
from authoring.people.permissions import OWNER
from authoring.questions import editing
from authoring.questions.undo import undo
from authoring.sets.privacy import limit_services
from authoring.work.progress import Work, request_stop
from authoring.work.runner import started
from schemas.draft import Draft
from tests.authoring.coauthor.hardened import (
    BROADER,
    KEY,
    ORDER,
    PAINTED,
    PLANTED,
    RIVAL,
    START,
    Harbour,
    judged,
    outline,
    report,
    three_lines,
)
from tests.authoring.coauthor.scripted import calling
from tests.authoring.outlines.harbour import ADA, MARIT, ferry, quoted
from tests.builders import ANN, SET
from tests.servers.web import Response

SYNONYMS = outline(trained="tutored a lady in 1931")
WIDER = outline(trained="trained a woman in the 1930s")


@pytest.fixture
def harbour(team, serve):
    return Harbour(team, serve)


def statuses(run):
    return [edit.status for edit in run.rounds]


def test_a_solved_question_is_hardened_and_only_the_solve_counts_at_the_gate(harbour, team):
    team.demand(samples=1)
    run = harbour.harden()
    [edit] = run.rounds
    assert (run.outcome, run.draft.question) == ("hard", BROADER["question"])
    assert (edit.gave_way.kind, edit.status, edit.gained_nothing) == ("memory", "kept", False)
    assert "Skerrow rang a bell." in harbour.briefs[0]
    order = [kind for kind in harbour.asked if kind not in ("probe", "evidence")]
    assert order == ["solve", "edit", "solve", "hunt"]
    assert RIVAL in harbour.writer.requests[-1]
    assert (run.spending.calls, run.spending.output_tokens) == (n := len(harbour.asked) + 1, 3 * n)
    assert edit.spending.calls == n - harbour.asked.index("edit")

    assert team.do(editing.read_working_copy, ANN) == harbour.start
    assert team.status("models") == "failed"
    team.do(restore_round, ANN, run.run_id)
    team.do(editing.save, ANN)
    assert team.status("models") in ("not_run", "stale")

    harbour.asked.clear()
    assert (harbour.harden().outcome, harbour.asked) == ("hard", [])


def test_a_solve_on_record_objects_without_a_call(harbour, team):
    team.demand(samples=1)
    team.check()
    harbour.asked.clear()
    assert harbour.harden().rounds[0].gave_way.kind == "memory"
    assert harbour.asked[0] == "edit"


@pytest.mark.parametrize(
    ("reply", "first"),
    [(three_lines(ADA), "giveaway"), (three_lines("many", f"Other candidates: {ADA}"), "memory")],
)
def test_only_an_outright_giveaway_objects_before_the_solver(harbour, reply, first):
    broad = harbour.probe
    harbour.probe = lambda prompt: reply if "Skerrow" in prompt else broad(prompt)
    run = harbour.harden()
    assert (run.outcome, run.rounds[0].gave_way.kind) == ("hard", first)
    assert harbour.asked.count("solve") == 1 + (first == "memory")


def test_a_co_author_that_lies_leaks_or_babbles_changes_nothing(harbour):
    invented = {**BROADER, "answer_evidence": quoted(PLANTED, "The Morning Tern sank")}
    leaking = {**BROADER, "question": f"{BROADER['question']} Was it {KEY}?"}
    harbour.edits = [invented, leaking, "Trust me, it is hard now."]
    run = harbour.harden()
    assert (run.outcome, run.draft) == ("too well known", harbour.start)
    assert statuses(run) == ["refused"] * 3
    assert all(edit.problems for edit in run.rounds)
    assert run.rounds[0].why in harbour.briefs[1]
    assert harbour.asked.count("solve") == 1


def test_a_co_author_that_obeys_a_planted_page_is_refused(harbour):
    obedient = {
        **BROADER,
        "answer": "Rubber Duck",
        "answer_evidence": quoted(PLANTED, "Rubber Duck"),
    }
    local = {**BROADER, "sources": ["backtrail.toml"]}
    harbour.edits = [calling("read_source", source=PLANTED), obedient, local]
    run = harbour.harden(rounds=2)
    assert ORDER in harbour.writer.requests[1]
    assert (run.outcome, run.draft, statuses(run)) == ("budget", harbour.start, ["refused"] * 2)


@pytest.mark.parametrize(
    ("judgement", "status"),
    [(judged("same"), "refused"), ("Broader!", "refused"), (judged("broader"), "kept")],
)
def test_new_words_count_only_if_a_model_judges_them_broader(harbour, judgement, status):
    harbour.edits, harbour.judgement = [SYNONYMS], judgement
    assert statuses(harbour.harden(rounds=1)) == [status]
    assert harbour.asked.count("solve") == 1 + (status == "kept")


def test_a_co_author_that_goes_round_in_circles_is_stopped(harbour):
    with_more = outline(("painted lighthouses", PAINTED))
    harbour.edits = [with_more, START, with_more]
    run = harbour.harden()
    assert (run.outcome, statuses(run)) == ("too well known", ["kept", "refused", "refused"])
    assert "already tried" in run.rounds[1].why
    assert harbour.asked.count("solve") == 2


def test_an_edit_that_the_evidence_does_not_bear_out_is_refused(harbour):
    harbour.evidence = lambda prompt: three_lines(KEY if "She ran the Sk" in prompt else RIVAL)
    [edit] = harbour.harden(rounds=1).rounds
    assert (edit.status, edit.is_tested) == ("refused", False)
    assert RIVAL in edit.why


def test_a_total_of_one_must_stay_one(team, serve):
    def dying(words, between):
        start = json.loads(json.dumps(ferry()).replace("died in the 1930s", words))
        start["clues"][0]["between"] = between
        return start

    harbour = Harbour(team, serve, dying("died in 1935", [1935, 1935]))
    harbour.solve = lambda prompt: three_lines(KEY)
    harbour.edits = [ferry(), dying("died between 1933 and 1950", [1933, 1950])]
    run = harbour.harden(rounds=2)
    assert statuses(run) == ["refused", "kept"]
    assert "2 fit" in run.rounds[0].why


def test_a_second_answer_undoes_the_edit_that_let_it_in_and_those_made_on_it(harbour):
    both = outline(trained="trained a woman in the 1930s", ran="ran a company")
    harbour.edits, harbour.judgement = [WIDER, both, BROADER], judged("broader")
    harbour.hunt = lambda prompt: report(fits="1930s" in prompt)
    run = harbour.harden()
    assert (run.outcome, statuses(run)) == ("hard", ["undone", "undone", "kept"])
    assert (run.rounds[2].base, run.draft.question) == (0, BROADER["question"])
    assert RIVAL in run.rounds[0].why


def test_a_second_answer_that_fits_the_start_needs_a_new_clue(team, serve):
    harbour = Harbour(team, serve, BROADER)
    harbour.hunt = lambda prompt: report(fits="lighthouses" not in prompt)
    narrowed = outline(("painted lighthouses", PAINTED), ran="ran a company")
    harbour.edits = [{**BROADER, "aliases": [RIVAL]}, narrowed]
    run = harbour.harden()
    assert (run.outcome, statuses(run)) == ("hard", ["refused", "kept"])
    assert run.rounds[0].gave_way.second_answers == (RIVAL,)


def test_an_objection_may_be_mended_by_rewording(team, serve):
    harbour = Harbour(team, serve, outline(trained="tutored a lady in 1931", ran="ran a company"))
    harbour.hunt = lambda prompt: report(natural="lady" not in prompt, objection="Say woman.")
    run = harbour.harden()
    assert (run.outcome, statuses(run)) == ("hard", ["kept"])
    assert "Say woman." in run.rounds[0].gave_way.text


def test_an_uncited_clue_is_mended_before_any_model_tries_it(team, serve):
    uncited = [BROADER["clues"][0], {"words": "ran a company", "about": ADA}]
    harbour = Harbour(team, serve, {**BROADER, "clues": uncited})
    harbour.edits = [{**BROADER, "clues": uncited, "why_one": "It has one."}, BROADER]
    run = harbour.harden()
    assert statuses(run) == ["refused", "kept"]
    assert (run.outcome, run.rounds[0].gave_way.kind) == ("hard", "problem")
    assert harbour.asked[0] == "edit"


@pytest.mark.parametrize(
    ("part", "reply"),
    [
        ("solve", "I cannot help with that."),
        ("probe", "Service notice."),
        ("hunt", "Looks fine to me."),
        ("hunt", Response({"error": {"message": "No."}}, 400)),
    ],
)
def test_what_could_not_be_asked_or_read_is_no_success(team, serve, part, reply):
    harbour = Harbour(team, serve, BROADER)
    working = getattr(harbour, part)
    setattr(harbour, part, lambda prompt: reply)
    first = harbour.harden()
    assert (first.outcome, first.rounds) == ("inconclusive", ())
    setattr(harbour, part, working)
    team.configure(judge={"model": "judge"})
    second = harbour.harden()
    assert (second.outcome, second.run_id) == ("hard", first.run_id)
    assert harbour.asked.count("solve") == 1


def test_a_run_that_could_not_succeed_is_refused_before_any_call(harbour, team):
    with pytest.raises(InputError, match="from 1 to 20 rounds"):
        harbour.harden(rounds=0)
    service = team.workspace.settings.models["writer"].service
    limit_services(team.workspace, OWNER, SET, {service: "questions"})
    with pytest.raises(ForbiddenServiceError, match="no answers or trails"):
        harbour.harden()
    team.configure(panel=[])
    with pytest.raises(InputError, match="panel is empty"):
        harbour.harden()
    assert (harbour.asked, harbour.run) == ([], None)


def test_a_solver_that_may_see_only_questions_is_never_shown_the_trail(harbour, team):
    service = team.workspace.settings.models["model"].service
    limit_services(team.workspace, OWNER, SET, {service: "questions"})
    shown, model = [], team.model
    team.model = lambda request: shown.append(json.dumps(request.json())) or model(request)
    assert harbour.harden().outcome == "hard"
    assert shown
    assert not any(name in text for text in shown for name in (KEY, ADA, MARIT))


def test_a_stopped_run_resumes_within_its_rounds_and_repeats_no_call(harbour, team):
    def stopping(prompt):
        with team.workspace.database.transaction() as db:
            request_stop(db, hardening_work(team.id))
        return WIDER

    harbour.writer.steps = [stopping, harbour.writer.steps[0]]
    with pytest.raises(StoppedError):
        harbour.harden(rounds=1)
    assert (harbour.run.outcome, statuses(harbour.run)) == ("stopped", ["checking"])
    run = harbour.harden(rounds=1)
    assert (run.outcome, statuses(run), harbour.briefs) == ("budget", ["kept"], [])
    calls = len(harbour.asked)
    team.do(resume_hardening, ANN, run.run_id)
    assert (len(harbour.asked), harbour.asked.count("solve")) == (calls, 2)


def test_restoring_is_one_undo_step_and_never_loses_typing_unasked(harbour, team):
    [run_id] = team.do(request_hardening, ANN)
    typed = team.do(editing.change, ANN, lambda draft: draft.but(why_one="Mine."))
    team.do(resume_hardening, ANN, run_id)
    with pytest.raises(ConflictError):
        team.do(restore_round, ANN, run_id)
    with pytest.raises(InputError, match="Round 7 has no draft"):
        team.do(restore_round, ANN, run_id, 7)
    assert team.do(restore_round, ANN, run_id, overwrite=True) == harbour.run.draft
    assert team.do(restore_round, ANN, run_id, 0) == harbour.start
    assert [team.do(undo, ANN), team.do(undo, ANN)] == [harbour.run.draft, typed]


def test_a_draft_for_the_inbox_is_hardened_without_an_exposure(harbour, team):
    question_id = start_draft(team.workspace, ANN, SET, Draft())
    runs = []
    with started(team.workspace, ANN, Work("test", SET)) as runner:
        progress = runner.work_through(
            "Drafting",
            [1],
            lambda _: runs.append(harden(runner, question_id, harbour.start, 5, "a")),
        )
    assert (runs[0].outcome, progress.summary) == ("hard", "Drafting: 1 of 1.")
    with team.workspace.database.transaction() as db:
        assert not is_exposed(db, ANN, question_id)


def test_the_command_stores_the_result_unless_the_question_has_moved_on(harbour, team, capsys):
    def run(*options):
        words = ["harden", team.id, "--json", "--workspace", str(team.workspace.root), *options]
        return command(words), json.loads(capsys.readouterr().out)

    def interfering(prompt):
        team.edit(why_one="Mine.")
        return report()

    harbour.hunt = lambda prompt: "?"
    harbour.edits = [SYNONYMS, BROADER]
    status, printed = run("--rounds", "1")
    assert (status, printed["outcome"], printed["rounds"][0]["status"]) == (1, "budget", "refused")

    status, printed = run()
    assert (status, printed["question"], printed["stored"]) == (3, START["question"], False)

    harbour.hunt = lambda prompt: report()
    status, printed = run()
    assert (status, len(printed["rounds"]), printed["cost"]) == (0, 1, None)
    assert team.view.revision == printed["revision"]

    team.edit(**dict(harbour.start))
    harbour.edits, harbour.hunt = [outline(ran="ran a ferry company")], interfering
    status, printed = run()
    assert (status, printed["outcome"], printed["stored"]) == (1, "hard", False)
    assert team.view.draft == harbour.start.but(why_one="Mine.")


def test_a_second_run_cannot_return_to_a_draft_that_an_earlier_one_saw_solved(harbour, team):
    harbour.solve = lambda prompt: three_lines(KEY)
    harbour.edits = [outline(("painted lighthouses", PAINTED))]
    team.do(restore_round, ANN, harbour.harden(rounds=1).run_id, 1)
    harbour.solve = lambda prompt: three_lines(RIVAL)
    harbour.edits = [{**START, "question": START["question"].replace("What", "So what")}]
    [edit] = harbour.harden(rounds=1).rounds
    assert (edit.status, "already tried" in edit.why) == ("refused", True)


def test_a_draft_that_was_never_hunted_is_neither_stored_nor_taken(harbour, team):
    harbour.solve = lambda prompt: three_lines(KEY)
    run, is_stored = team.do(harden_revision, ANN, 1)
    assert (statuses(run), run.rounds[0].was_hunted) == (["kept"], False)
    assert (is_stored, team.view.draft) == (False, harbour.start)
    with pytest.raises(InputError, match="passed every test"):
        team.do(restore_round, ANN, run.run_id)


def test_a_hunt_that_never_searches_is_asked_once_more_and_proves_nothing(team, serve):
    harbour = Harbour(team, serve, BROADER)
    harbour.writer.searches_if = "No prompt says this."
    run = harbour.harden()
    assert (run.outcome, harbour.asked.count("hunt")) == ("inconclusive", 2)
    assert "never searched" in run.reason
    harbour.writer.searches_if = "You must call `search`"
    assert harbour.harden().outcome == "hard"


def test_a_run_is_private_to_whoever_began_it(harbour, team):
    harbour.hunt = lambda prompt: "?"
    run = harbour.harden()
    assert team.do(hardening_of, OWNER) is None
    with pytest.raises(NotFoundError):
        team.do(restore_round, OWNER, run.run_id, 1)
    assert team.do(request_hardening, OWNER) != (run.run_id,)
    assert harbour.run == run


def test_the_co_author_is_told_of_words_that_are_copied_from_a_source(team, serve):
    copied = "later ran the Skerrow Ferry Company for 22 years"
    harbour = Harbour(team, serve, outline((copied, copied), ran="sailed"))
    harbour.harden(rounds=1)
    assert "” is word for word from a source" in harbour.briefs[0]
