import json
import threading

import pytest

from app.cli.main import run
from authoring.checks.probes import case_to_probe, cost_in_words, paste_probe_reply, run_probes
from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.questions.editing import change
from authoring.questions.guidance import next_step, probe_advice
from authoring.questions.views import list_questions
from authoring.review.answer_tests import latest_answer_test, run_answer_test
from authoring.review.blind import next_puzzle
from authoring.rules.gate.services_shown import WITH_ANSWERS, services_shown
from authoring.rules.gate.unique import open_rivals
from authoring.rules.probes.advice import result_in_words, weakest_point
from authoring.rules.probes.results import probe_results
from authoring.rules.trail.phrases import question_from
from authoring.sets.privacy import limit_services
from tests.builders import ANN, SET, SOLVERS, VERA, Author, saying
from tests.probed import ADA, OLAF, TERN, WORDS, chain, cited, ferry, knowing, three_lines
from tests.servers.chat import chat, completion
from tests.servers.web import Response


@pytest.fixture
def prompts(team):
    """The prompts that the model gets, once Ann has written the question about the ferry."""
    team.model = knowing(found := [])
    cited(team, ferry())
    return found


def results(team):
    return probe_results(team.do(case_to_probe, ANN)[0])


def command(team, capsys, *options):
    status = run(["probe", team.id, "--workspace", str(team.workspace.root), *options])
    printed = capsys.readouterr().out
    return status, json.loads(printed) if options else printed


def limit(team, to):
    service = team.workspace.settings.models["model"].service
    limit_services(team.workspace, OWNER, SET, {service: to})


def test_the_command_names_the_giveaway_and_pays_only_once(team, prompts, capsys):
    status, said = command(team, capsys, "--json")
    assert (status, said["calls"]) == (0, 10)
    assert [clue["words"] for clue in said["clues"]] == list(WORDS)
    assert [clue["gives_away"] for clue in said["clues"]] == [[], [], [], ["Ada Lind"], []]
    assert said["clues"][3]["others"] == ["Ines Holm", "Tove Eide"]
    assert [node["gives_away"] for node in said["nodes"]] == [[], ["Ada Lind"]]
    assert [(link["to"], link["known"]) for link in said["links"]] == [
        ("Ada Lind", False),
        ("Morning Tern", False),
    ]
    assert said["evidence"]["reaches_answer"]
    assert f"Next: {said['advice']}" in command(team, capsys)[1]
    assert said["advice"].startswith("A model names Ada Lind from clue 4 alone.")
    assert len(prompts) == len(set(prompts)) == 10


def test_only_what_holds_a_changed_clue_is_asked_again_and_no_revision_is_made(team, prompts):
    team.do(run_probes, ANN)
    revision, edited = team.view.revision, ferry((*WORDS[:4], "kept animals"))
    team.do(change, ANN, lambda draft: draft.but(question=edited.question, clues=edited.clues))
    assert [one.probe.part for one in results(team) if one.is_due] == ["c5", "ada", "tern", "tern"]
    prompts.clear()
    team.do(run_probes, ANN)
    assert ["kept animals" in prompt for prompt in prompts] == [True] * 4
    assert team.view.revision == revision

    nodes = (OLAF.but(aliases=("O. Berg",)), ADA, TERN.but(label="Evening Tern"))
    back = {"question": ferry().question, "clues": ferry().clues, "nodes": nodes}
    team.do(change, ANN, lambda draft: draft.but(**back))
    assert team.do(run_probes, ANN).total == 0


@pytest.mark.parametrize(
    "fault",
    [
        lambda request: Response({"error": {"message": "No."}}, 401),
        lambda request: completion(three_lines("many"), "length"),
        lambda request: completion("", "content_filter"),
        chat("I'm sorry, but I can't help with that."),
    ],
)
def test_an_outage_or_a_refusal_is_unknown_and_is_asked_again(team, prompts, capsys, fault):
    working, team.model = team.model, fault
    status, said = command(team, capsys, "--json")
    assert status == 3
    assert {(one["gives_away"], one["answer"]) for one in said["clues"]} == {(None, None)}
    assert ({link["known"] for link in said["links"]}, said["advice"]) == ({None}, None)
    team.model = working
    assert (command(team, capsys)[0], len(prompts)) == (0, 10)


def test_no_probe_is_a_try_a_rival_or_the_verifiers_test(team, prompts):
    team.demand(samples=1, approvals=1)
    before = team.view
    for team.model in (saying("Morning Tern"), saying("Evening Gull")):
        team.do(change, ANN, lambda draft: draft.but(question=f"{draft.question} Say."))
        team.do(run_probes, ANN)
    after = team.view
    assert (after.gate, after.stage) == (before.gate, "draft")
    assert not open_rivals(after.case)
    assert not latest_answer_test(after.case, "evidence")


def test_the_verifier_pays_for_the_same_evidence_test_again(team, prompts):
    team.do(run_probes, ANN)
    team.do(run_answer_test, VERA, "evidence")
    assert prompts.count(prompts[-1]) == 2


def test_a_giveaway_blocks_nothing_and_reaches_no_solver_or_release(team, prompts):
    team.demand(attempts=1)
    team.do(run_probes, ANN)
    assert "clue 4" in probe_advice(team.view, results(team)).text
    assert next_step(team.view).action == "topic"
    team.submit()
    assert not probe_advice(team.view, results(team))
    puzzle = repr(next_puzzle(team.workspace, SOLVERS[1], SET))
    assert WORDS[0] in puzzle
    assert not [word for word in ("Lind", "Ines Holm", "Said of") if word in puzzle]
    team.attempts(None)
    (entry,) = team.freeze().entries
    assert "Ines Holm" not in entry.model_dump_json()


def test_a_service_sees_only_what_the_set_allows_and_that_is_recorded(team, prompts, capsys):
    limit(team, "nothing")
    status, said = command(team, capsys, "--json")
    assert (status, prompts, services_shown(team.view.case)) == (3, [], [])
    assert {clue["gives_away"] for clue in said["clues"]} == {None}
    assert "forbids the service" in said["clues"][0]["reason"]

    limit(team, "questions")
    team.do(run_probes, ANN)
    assert len(prompts) == 7
    assert not [name for name in ("Berg", "Lind", "Tern") if name in "".join(prompts)]
    assert services_shown(team.view.case) == ["openai-chat:model"]

    team.configure(panel=[{"model": "model"}, {"model": "judge", "mode": "agent"}])
    team.judge = knowing(others := [])
    team.do(run_probes, ANN)
    assert (len(prompts), len(others)) == (7, 3)
    assert services_shown(team.view.case)[1:] == [f"openai-chat:judge{WITH_ANSWERS}"]
    assert "engine" not in team.calls


def test_five_clues_take_at_most_fifteen_calls_which_are_all_made_at_once(team):
    cited(team, chain(5))
    everyone = threading.Barrier(15, timeout=60)

    def model(request):
        everyone.wait()
        return chat(three_lines("Ines Holm"))(request)

    team.model = model
    team.do(run_probes, ANN)
    assert len(team.calls) == 15
    assert not [result for result in results(team) if result.is_due]


def test_the_cost_is_shown_in_dollars_only_where_prices_are_known(team, prompts):
    def cost():
        return cost_in_words(team.workspace, team.view.case, results(team))

    assert cost() == "10 calls"
    model = team.workspace.settings.models["model"].model_dump(exclude_none=True)
    team.configure(models={"model": model | {"input_price": 0, "output_price": 20}})
    assert cost() == "10 calls, about $0.20"


def test_without_a_model_replies_can_be_pasted(team, prompts):
    team.configure(panel=[])
    prompt = results(team)[3].probe.prompt
    with pytest.raises(InputError, match="no attempt"):
        team.do(paste_probe_reply, ANN, prompt, "Chatty", "Sorry, I can't help.")
    with pytest.raises(InputError, match="has changed"):
        team.do(paste_probe_reply, ANN, "An old prompt", "Chatty", three_lines("many"))
    team.do(paste_probe_reply, ANN, prompt, "Chatty", three_lines("Ada Lind"))
    assert result_in_words(results(team)[3]) == "gives Ada Lind away"
    assert services_shown(team.view.case) == ["Chatty (by hand)"]


def test_the_stand_in_remembers_the_famous_and_not_the_obscure(practice):
    def probed(question_id):
        run_probes(practice, OWNER, question_id)
        return probe_results(case_to_probe(practice, OWNER, question_id)[0])

    (famous,) = list_questions(practice, OWNER, "practice", "Aurelia Stormvogel")
    assert "names Aurelia Stormvogel from clue" in weakest_point(probed(famous.id)).text
    author = Author(practice)
    for fact in ("educated at", "award received"):
        author.clue(fact)
    author.edit(lambda draft: draft.but(question=question_from(draft)))
    words = list(map(result_in_words, probed(author.id)))
    assert words == ["broad", "broad", "broad", "the quotes lead to the answer"]
