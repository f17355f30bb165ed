import pytest

from authoring.checks.due_work import run_due
from authoring.checks.pasted_results import paste_page, paste_reply
from authoring.errors import InputError
from authoring.questions.views import list_questions
from schemas.records import Reply
from tests.builders import ANN, ANSWER, SET, saying, showing
from tests.servers.chat import chat


def test_running_again_asks_only_what_is_due(team):
    team.demand(searches=2, samples=2)
    team.write(searches=["!", "ferry captain painter"])
    team.do(run_due, ANN, ["search"])
    team.check()
    team.check()
    assert team.calls == ["engine", "engine", "model", "model"]
    assert all(ANSWER not in reply.prompt for reply in team.view.case.bodies(Reply))


def test_a_wording_that_leaks_is_sent_nowhere(team):
    team.demand(searches=5, samples=1)
    team.write(question=f"Is it {ANSWER}?")
    team.check()
    assert team.calls == []


def test_half_a_character_from_a_service_loses_no_result(team):
    team.demand(searches=1, samples=1)
    team.engine, team.model = showing(f"{ANSWER} \ud83d"), saying(f"{ANSWER} \ud83d")
    team.write()
    team.check()
    assert (team.status("search"), team.status("models")) == ("failed", "failed")


def test_the_stage_in_a_list_follows_the_panel(team):
    team.demand(samples=1)
    team.write()
    team.check()
    assert list_questions(team.workspace, ANN, SET)[0].stage == "ready"
    team.configure(panel=[{"model": "model"}, {"model": "judge"}])
    assert list_questions(team.workspace, ANN, SET)[0].stage == "checking"


@pytest.mark.parametrize(
    ("verdict", "status"),
    [
        ("reasoning: is it incorrect: no, they match\ncorrect:\u200b yes", "failed"),
        ("**Attempt:** Yes\n**Correct:** No", "passed"),
        ("attempt: no\ncorrect: no", "inconclusive"),
        ("correct: no", "inconclusive"),
        ("correct: yes\ncorrect: no", "inconclusive"),
        ("", "inconclusive"),
    ],
)
def test_the_judge_decides_only_with_a_verdict_that_can_be_read(team, verdict, status):
    team.demand(samples=1)
    team.configure(judge={"model": "judge"})
    team.model, team.judge = saying(f"{ANSWER} or Olaf Berg"), chat(verdict)
    team.write()
    team.check()
    assert team.status("models") == status


def test_pasted_replies_fill_their_modes_and_are_marked(team):
    team.demand(samples=1, closed_book=True, searching=True)
    team.configure(panel=[])
    team.write()
    with pytest.raises(InputError, match="whole reply"):
        team.do(paste_reply, ANN, "ChatCo", "agent", " ")
    team.do(paste_reply, ANN, "ChatCo", "closed-book", "Exact Answer: Nils Dahl")
    assert team.status("models") == "not_run"
    team.do(paste_reply, ANN, "ChatCo", "web-search", "Exact Answer: Olaf Berg")
    assert "ChatCo (web-search, pasted)" in team.view.gate["models"].reason
    assert team.released()


def test_one_search_pasted_twice_counts_once(team):
    team.demand(searches=2)
    team.write()
    team.do(paste_page, ANN, "Engine", "ferry captain", "Timetables")
    with pytest.raises(InputError, match="repeats"):
        team.do(paste_page, ANN, "Engine", "Ferry  captain!", "Timetables")
    assert team.status("search") == "not_run"
    team.do(paste_page, ANN, "Engine", "lighthouse painter", "Galleries")
    assert team.released()
