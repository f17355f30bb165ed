import itertools

import pytest

from authoring.checks.due_work import run_due
from authoring.checks.one_model import try_one_member
from authoring.checks.pasted_results import paste_reply
from authoring.errors import InputError, NotAllowedError
from authoring.people.permissions import OWNER
from authoring.practice.samples import VERIFIER
from authoring.questions.editing import save
from authoring.questions.moving import move
from authoring.questions.views import list_questions
from authoring.review.answer_tests import latest_answer_test, outcome, run_answer_test
from authoring.review.rivals import raise_rival, rule_out
from authoring.rules.gate.services_shown import services_shown
from authoring.rules.gate.unique import open_rivals
from authoring.rules.trail.clues import change_node
from authoring.rules.trail.stretches import clues_used
from authoring.sets.sets import create_set
from authoring.team.setup import configure
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.records import Reply
from tests.builders import ANN, ANSWER, SET, VERA, saying
from tests.servers.chat import chat


@pytest.mark.parametrize(("rate", "status"), [(0, "failed"), (0.25, "passed")])
def test_one_right_answer_of_four_fails_unless_a_rate_allows_it(team, rate, status):
    team.demand(samples=4, model_rate=rate)
    answers = itertools.chain([ANSWER], itertools.repeat("Olaf Berg"))
    team.model = chat(lambda prompt: f"Exact Answer: {next(answers)}")
    team.write()
    team.check()
    assert (team.status("models"), team.calls.count("model")) == (status, 4)


def test_an_early_try_counts_and_a_solved_question_moves_with_its_records(team):
    team.demand(samples=1)
    team.model = saying(ANSWER)
    team.write()
    team.do(try_one_member, ANN, team.workspace.panel[0])
    team.check()
    assert (team.status("models"), team.calls) == ("failed", ["model"])
    assert services_shown(team.view.case) == ["openai-chat:model"]
    create_set(
        team.workspace,
        OWNER,
        "easy",
        PRESETS["difficulty-only"].but(samples=0, searches=0, attempts=0),
    )
    team.do(move, ANN, "easy")
    assert list_questions(team.workspace, ANN, SET) == []
    assert [one.stage for one in list_questions(team.workspace, ANN, "easy")] == ["ready"]


def test_a_search_is_traced_to_the_clues_that_it_used(author):
    for fact in ("educated at", "award received"):
        author.clue(fact)
    author.edit(Draft.but, question="Who studied at Orvane College?")
    author.do(try_one_member, author.workspace.panel[0])
    (reply,) = author.view.case.bodies(Reply)
    assert list(clues_used(author.draft, reply.trace[0].arguments["query"])) == [1]


def test_two_solvers_make_a_rival_which_the_graph_may_rule_out(author):
    link = author.clue("date of death")
    author.edit(
        change_node, link.object, blur=author.draft.node(link.object).value.within("decade")
    )
    author.edit(Draft.but, question="Who died in the 1930s?")
    for answer in ("Silvan Brackenyard", "Olaf Unheard", "I don't know"):
        for product in ("ChatCo", "ChatCo", "TalkInc"):
            assert answer not in [rival.answer for rival in open_rivals(author.view.case)]
            author.do(paste_reply, product, "closed-book", f"Exact Answer: {answer}")
    assert len(open_rivals(author.view.case)) == 2
    author.do(run_due, ["unique"])
    assert [rival.answer for rival in open_rivals(author.view.case)] == ["Olaf Unheard"]


def test_a_model_given_the_evidence_is_not_a_solver(author, serve):
    prompts = []
    url = serve(chat(lambda prompt: prompts.append(prompt) or "Exact Answer: Isaude Quennerby"))
    models = {"m": {"model": "openai-chat:m", "base_url": f"{url}/v1"}}
    author.workspace = configure(author.workspace, OWNER, models=models, panel=[{"model": "m"}])
    author.clue("educated at")
    author.edit(Draft.but, question="Who studied at Orvane College?")
    author.do(save)
    with pytest.raises(NotAllowedError):
        author.do(run_answer_test, "evidence")
    for _ in range(2):
        run_answer_test(author.workspace, VERIFIER, author.id, "evidence")
    assert ["educated at" in prompt for prompt in prompts] == [True]
    assert "reached the answer" in outcome(latest_answer_test(author.view.case, "evidence"))
    assert author.view.gate["models"].status != "failed"


def test_a_second_answer_from_a_searching_model_is_a_rival(author):
    author.edit(Draft.but, question="Who is like Aurelia Stormvogel?")
    author.do(save)
    run_answer_test(author.workspace, VERIFIER, author.id, "second answer")
    (rival,) = open_rivals(author.view.case)
    assert rival.answer == latest_answer_test(author.view.case, "second answer").reply.answer


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("I am sorry, but I cannot help with identifying people.", "inconclusive"),
        (
            f"Exact Answer: your short final answer\nExact Answer: Olaf\nExact Answer: {ANSWER}",
            "failed",
        ),
    ],
)
def test_a_refusal_is_no_miss_and_a_corrected_answer_is_a_solve(team, text, status):
    team.demand(samples=1)
    team.model = chat(text)
    team.write()
    team.check()
    assert team.status("models") == status


def test_blurring_the_clue_that_ruled_a_rival_out_opens_it_again(author):
    link = author.clue("date of death")
    author.do(raise_rival, "Olaf")
    author.do(rule_out, "Olaf", author.draft.clues[0].id, "")
    assert open_rivals(author.view.case) == []
    author.edit(
        change_node, link.object, blur=author.draft.node(link.object).value.within("century")
    )
    assert len(open_rivals(author.view.case)) == 1


def test_a_second_valid_answer_holds_it_back_and_is_no_failed_solve(team):
    team.demand(samples=1)
    team.model = saying("Wilhelm Grimm")
    team.write(question="Which brother collected those tales?", answer="Jacob Grimm")
    team.check()
    team.do(raise_rival, VERA, "Wilhelm Grimm")
    assert (team.status("unique"), team.released()) == ("failed", False)
    team.edit(aliases=["Wilhelm Grimm"])
    assert (team.status("unique"), team.status("models")) == ("passed", "failed")


def test_a_name_where_a_date_is_asked_never_reaches_review(team):
    team.write(question="On what date did the ferry first sail?", answer="Jules Verne")
    with pytest.raises(InputError, match="asks for a date"):
        team.submit()
