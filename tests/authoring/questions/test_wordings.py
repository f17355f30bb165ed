from dataclasses import asdict

from authoring.checks.decisions import dismiss
from authoring.checks.pasted_results import paste_page
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.people.permissions import OWNER, Action
from authoring.questions import editing, views
from authoring.questions.access import open_question
from authoring.questions.wordings import earlier_solves, present_solves, wordings_of
from schemas.records import Attempt
from schemas.trail import Clue
from tests.authoring.solving.test_agent import one
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, VERA, guessing, saying
from tests.promises.tour import command

CLUES = [Clue(id="painted", kind="sentence", text="later painted lighthouses")]


def earlier(team):
    view = team.do(views.show, ANN, working=True)
    return [solve.by for solve in earlier_solves(view, lambda: team.do(views.history, ANN))]


def wordings(team, actor=ANN):
    return wordings_of(team.do(views.show, actor, working=True), team.do(views.history, actor))


def test_the_agent_records_a_name_far_down_a_page_without_being_given_it(team):
    url = "https://coast.test/7"
    text = "Painted lighthouses line the coast. " + "the tide came in. " * 200 + f"By {ANSWER}."
    build_corpus(team.workspace.root, [IndexedDocument(url, "Coast", text)])
    team.configure(search={"engine": "corpus"}, panel=[{"model": "model", "mode": "agent"}])
    team.demand(samples=1)
    turns = [one("search_text", query="painted lighthouses"), one("read_page", url=url)]
    team.model = lambda request: turns.pop(0) if turns else saying(ANSWER)(request)
    team.write(clues=CLUES)
    team.check()
    shown = command("show", team.id, "--workspace", team.workspace.root)
    (step,) = shown["solves"][0]["steps"]
    assert (step["how"], step["url"], step["from_memory"]) == ("page", url, False)
    assert (step["query"], step["clues"]) == ("painted lighthouses", [1])


def test_a_solve_stays_while_editing_until_its_solver_tries_again(team):
    team.demand(samples=1)
    team.model = saying(ANSWER)
    team.write()
    team.check()
    assert "solved it from memory" in present_solves(team.view)[0].headline
    assert earlier(team) == []
    team.do(editing.change, ANN, lambda draft: draft.but(question=REWORDED))
    assert earlier(team) == ["model (closed-book)"]
    assert (wordings(team)[0].revisions, wordings(team)[0].tallies) == ((), ())
    team.model = guessing()
    team.do(editing.save, ANN)
    team.check()
    assert earlier(team) == present_solves(team.view) == []
    new, old, *_ = wordings(team)
    assert (new.tallies, new.change.before) == (("Models missed 1 of 1 try.",), QUESTION)
    assert [solve.by for solve in old.solves] == ["model (closed-book)"]


def test_each_wording_is_listed_once_with_every_revision(team):
    team.write()
    for change in ({"topic": "Art"}, {"question": REWORDED}, {"question": QUESTION}):
        team.edit(**change)
    listed = wordings(team)
    assert [wording.text for wording in listed if wording.text] == [QUESTION, REWORDED]
    assert (len(listed[0].revisions), listed[0].change.before) == (3, REWORDED)
    numbers = sorted(revision.number for wording in listed for revision in wording.revisions)
    assert numbers == list(range(1, team.view.revision + 1))


def test_a_first_page_solves_it_until_the_hit_is_dismissed(team):
    team.demand(searches=1)
    team.write(clues=CLUES)
    team.do(paste_page, ANN, "Boogle", "captain painted lighthouses", f"The life of {ANSWER}")
    (solve,) = present_solves(team.view)
    assert (solve.kind, solve.by, solve.steps[0].clues[0].id) == ("search", "Boogle", "painted")
    assert wordings(team)[0].tallies == ("1 of 1 search shows the answer.",)
    for person in (ANN, VERA):
        team.do(dismiss, person, team.view.gate["search"].findings[0].id, "Another Marit.")
    assert present_solves(team.view) == []


def test_a_person_is_never_named_and_is_quoted_only_to_the_author_and_leads(team):
    team.demand(attempts=5)
    team.write()
    attempt = Attempt(person="solver1", outcome="answered", answer=ANSWER, seconds=60)
    with open_question(team.workspace, OWNER, team.id, Action.LEAD) as question:
        question.add(attempt.but(source="the parish book"), question.case.wording)
        question.add(attempt.but(person="solver2", source="a diary", study="s"), "s")
    for actor, is_quoted in ((ANN, True), (OWNER, True), (VERA, False)):
        wording = wordings(team, actor)[0]
        told = str([asdict(solve) for solve in wording.solves])
        assert wording.tallies == ("1 of 1 person solved it.",)
        assert ("parish book" in told, "solver1" in told, "diary" in told) == (is_quoted, 0, 0)
