"""The menu, Home and Settings, drawn without a browser."""

import shutil
from types import SimpleNamespace

import pytest

from app.context import PageContext
from app.menu import screens_in_menu
from app.old_addresses import new_address
from authoring.anchors.pool import add_links
from authoring.coauthor.tasks import WritingTask
from authoring.errors import InputError, NotFoundError
from authoring.jobs.jobs import Jobs
from authoring.people.permissions import OWNER, Actor
from authoring.practice import samples
from authoring.practice.reading import read_world_page, search_world
from authoring.practice.walk import Walk, walk_so_far
from authoring.questions.lists import count_questions
from authoring.review.blind import count_to_solve, next_puzzle
from authoring.review.solver_queue import available_questions
from authoring.review.verifier_queue import count_to_verify, to_verify
from authoring.sets.sets import create_set, list_sets
from authoring.team import model_setup
from authoring.team.members import add_person
from authoring.workspace import make_workspace, open_workspace
from schemas.protocol import PRESETS
from tests.app.test_grading_screens import click, screen_of, shown


@pytest.fixture
def new(tmp_path):
    """A new workspace with one empty set, called `s`."""
    workspace = make_workspace(tmp_path / "new")
    create_set(workspace, OWNER, "s", PRESETS["small-team"])
    return SimpleNamespace(workspace=workspace)


@pytest.fixture
def practice(practice_root, tmp_path):
    return SimpleNamespace(workspace=open_workspace(shutil.copytree(practice_root, tmp_path / "p")))


def test_the_menu_offers_only_what_a_person_and_a_set_use(new):
    def menu(actor):
        context = PageContext(new.workspace, actor, list_sets(new.workspace, actor)[0])
        return [screen.title for screen in screens_in_menu(context).values()]

    add_person(new.workspace, OWNER, "vera", "reviewer")
    assert menu(Actor("vera")) == ["Home", "Verify", "Solve", "Delivery", "Questions"]
    assert not {"Videos", "New set"} & {*menu(OWNER)}
    add_links(new.workspace, OWNER, "s", "Art", "http://127.0.0.1/clip.mp4")
    assert menu(OWNER)[:3] == ["Home", "Write", "Videos"]


@pytest.mark.parametrize(
    ("path", "query", "words"),
    [
        ("settings", {"part": "Graph"}, "Items and facts come from"),
        ("settings", {"part": "Search"}, "Searches go to"),
        ("settings", {"part": "Doctor"}, "Test everything"),
        ("settings", {"part": "Protocol"}, "Save the protocol"),
        ("settings", {"part": "Privacy"}, "what each service may see"),
        ("settings", {"part": "New set"}, "Make the set"),
        ("set", {"show": "Quotas"}, "Questions wanted"),
        ("set", {"show": "Guidelines"}, "Everybody in this set can read them"),
    ],
)
def test_an_old_address_leads_to_its_form(new, path, query, words):
    path, query = new_address(path, query)
    assert new_address(path, query) is None
    screen = screen_of(new, f"screens.{path}", set_name="s")
    screen.query_params.update(query)
    assert words in shown(screen.run())


def test_the_checklist_lands_on_each_form_and_goes_when_all_is_done(new):
    def home():
        new.workspace = new.workspace.reloaded()
        return screen_of(new, "screens.home", set_name="s").run()

    def form_behind(label):
        click(screen := home(), label)
        path, query = screen.session_state["destination"]
        screen = screen_of(new, f"screens.{path}", set_name="s", choices={})
        screen.query_params.update(query)
        return shown(screen.run())

    assert "0 of 5 done" in shown(home())
    assert "Add your first model" in form_behind("Add a model")
    assert "so add one first" in form_behind("Choose the judge")
    who, modes = (new.workspace, OWNER), ("closed-book", "agent")
    name = model_setup.add_model(*who, "openai-chat", "m", "http://127.0.0.1/v1", modes=modes)
    assert "It grades the replies" in form_behind("Choose the judge")
    assert "It proposes clues" in form_behind("Choose the co-author")
    assert "Add to this set" in form_behind("Add people")
    model_setup.set_judge(new.workspace, OWNER, name)
    model_setup.set_co_author(new.workspace.reloaded(), OWNER, name)
    for person in "abc":
        add_person(*who, person, "reviewer")
    assert "still needs 1 more person" in shown(home())
    add_person(*who, "d", "reviewer")
    assert "4 of 5 done" in shown(home())
    click(home(), "Write one")
    assert "Set up" not in shown(home())


def test_a_lead_can_hide_the_checklist(new):
    screen = screen_of(new, "screens.home", set_name="s", choices={}).run()
    click(screen, "Hide the checklist")
    assert "Set up" not in shown(screen)


def test_practice_opens_on_an_invitation(practice, monkeypatch):
    asked = []
    monkeypatch.setattr(Jobs, "enqueue", lambda *arguments: asked.append(arguments[-1]))
    assert count_questions(practice.workspace, OWNER, samples.SET).total() == samples.SAMPLE_COUNT
    assert walk_so_far(practice.workspace, OWNER) == Walk()
    home = screen_of(practice, "screens.home", set_name=samples.SET, choices={}).run()
    assert "Came back" not in shown(home)
    solver = screen_of(practice, "screens.home", set_name=samples.SET, actor=samples.SOLVER)
    assert "**1** question to solve" in shown(solver.run())
    for _ in samples.SEEDS:
        click(home, "Let the co-author draft one")
    assert {*asked} == {WritingTask("draft", seed) for seed in samples.SEEDS}
    newest = walk_so_far(practice.workspace, OWNER).question_id
    assert home.session_state["destination"] == ("write", {"q": newest})


def test_a_solver_searches_and_reads_only_the_invented_world(practice, new):
    scope = (practice.workspace, samples.SOLVER, samples.SET)
    hit, *_ = search_world(*scope, samples.SEEDS[0])
    assert samples.SEEDS[0].split()[-1] in read_world_page(*scope, hit.url).text
    assert search_world(*scope, " ") == search_world(*scope, "zzzz (") == []
    with pytest.raises(NotFoundError):
        read_world_page(*scope, "https://nowhere.example/")
    with pytest.raises(InputError, match="Only practice"):
        search_world(new.workspace, OWNER, "s", "college")


def test_the_quick_counts_are_the_lengths_of_the_queues(practice):
    workspace = practice.workspace
    (question_set,) = list_sets(workspace, OWNER)

    def counts():
        found = []
        for actor in (OWNER, samples.VERIFIER, samples.SOLVER):
            scope = (workspace, actor, samples.SET)
            with workspace.database.transaction(writes=False) as db:
                listed = available_questions(workspace, db, actor, question_set, None)
            assert count_to_solve(*scope) == len(listed)
            assert count_to_verify(*scope) == len(to_verify(*scope))
            found.append((count_to_verify(*scope), len(listed)))
        return found

    assert counts() == [(0, 0), (1, 0), (1, 1)]
    next_puzzle(workspace, samples.SOLVER, samples.SET)
    assert counts()[2][1] == 0
