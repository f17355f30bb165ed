import itertools
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.errors import ConflictError, InputError, NotAllowedError, OutsideError
from authoring.people.permissions import OWNER, Actor
from authoring.reports import releases, tasks, topic_quotas, weights
from authoring.reports.criteria import propose_criteria
from authoring.sets.sets import change_protocol, create_set, list_sets, what_is_lacking
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import make_workspace, open_workspace
from exports.queries import read_queries
from schemas.protocol import Protocol
from schemas.records import Vote
from schemas.reports import DIMENSIONS, Criterion
from tests.servers.chat import completion

ANN, BOB, VERA = map(Actor, ("ann", "bob", "vera"))
WHOLE = {
    "prompt": "Compare tidal and wave power.",
    "reference": "Tides are predictable.",
    "weights": dict.fromkeys(DIMENSIONS, 0.25),
    "criteria": dict.fromkeys(DIMENSIONS, (Criterion(criterion="Costs", weight=1),)),
}
CRITERIA = json.dumps(
    {
        "criteria": [
            {"criterion": c, "explanation": "", "weight": w} for c, w in [("A", 3), ("B", 1)]
        ]
    }
)


class Desk:
    def __init__(self, root, serve):
        self.workspace, self.serve = open_workspace(root), serve

    def do(self, function, actor, *arguments, **options):
        return function(self.workspace, actor, "s", *arguments, **options)

    def model(self, reply):
        """`reply` is given the first prompt, also when it is told to mend what it said."""
        url = self.serve(lambda r: completion(reply(r.json()["messages"][0]["content"])))
        model = {"model": "openai-chat:scripted", "base_url": f"{url}/v1"}
        self.workspace = configure(self.workspace, OWNER, models={"m": model})

    def edit(self, actor=ANN, **fields):
        self.do(tasks.change_task, actor, 1, lambda task: task.but(**fields))

    def vote(self, actor=VERA, approves=True, **fields):
        vote = Vote(approves=approves, **{"revision": self.state.revision, **fields})
        self.do(tasks.vote_on_task, actor, 1, vote)

    @property
    def state(self):
        return self.do(tasks.list_tasks, OWNER)[1]


@pytest.fixture(scope="module")
def first_root(tmp_path_factory):
    workspace = make_workspace(tmp_path_factory.mktemp("tasks"))
    create_set(workspace, OWNER, "s", Protocol(), kind="reports")
    assert what_is_lacking(workspace, OWNER, "s") == ["1 more person"]
    for name, role in [("ann", "author"), ("bob", "author"), ("vera", "reviewer")]:
        add_person(workspace, OWNER, name, role, "s")
    tasks.new_task(workspace, ANN, "s", "Health")
    workspace.database.engine.dispose()
    return workspace.root


@pytest.fixture
def desk(first_root, tmp_path, serve):
    return Desk(shutil.copytree(first_root, tmp_path / "workspace"), serve)


def test_a_task_goes_from_draft_to_a_release_that_later_edits_do_not_reach(desk):
    with pytest.raises(InputError, match="needs a prompt, a reference report, criteria"):
        desk.do(tasks.submit_tasks, ANN, [1])
    desk.edit(**WHOLE)
    desk.do(tasks.submit_tasks, ANN, [1])
    assert desk.state.waits_for("vera")
    with pytest.raises(InputError, match="No task of s is approved"):
        desk.do(releases.release_tasks, OWNER)
    desk.vote(approves=False, comment="Name the coast.")
    desk.vote(OWNER)
    assert desk.state.stage == "needs_work"
    desk.vote()
    assert [desk.do(releases.release_tasks, OWNER).release for _ in range(2)] == [1, 1]
    desk.edit(reference="Waves are not.")
    assert (desk.state.stage, set(desk.state.earlier)) == ("draft", {"vera", "owner"})
    desk.vote()
    assert desk.do(releases.release_tasks, OWNER).release == 2
    frozen = [desk.do(releases.bundle_tasks, OWNER, n).tasks[0].reference for n in (1, 2)]
    assert frozen == [WHOLE["reference"], "Waves are not."]
    desk.do(tasks.retire_task, ANN, 1)
    assert desk.state.stage == "retired"


def test_nobody_approves_their_own_work_or_what_they_have_not_read(desk):
    desk.edit(**WHOLE)
    with pytest.raises(NotAllowedError, match="it is ann's"):
        desk.edit(BOB, prompt="Mine")
    seen = desk.state.revision
    desk.edit(OWNER, prompt="Compare tidal and wind power.")
    with pytest.raises(NotAllowedError, match="wrote or changed it"):
        desk.vote(OWNER)
    with pytest.raises(ConflictError):
        desk.vote(revision=seen)
    desk.do(change_protocol, OWNER, Protocol(approvals=2))
    desk.vote()
    desk.vote()
    assert desk.state.stage == "in_review"


def test_with_no_approvals_a_task_is_ready_only_when_its_author_says_so(desk):
    desk.do(change_protocol, OWNER, Protocol(approvals=0))
    desk.edit(**WHOLE)
    assert desk.state.stage == "draft"
    desk.do(tasks.submit_tasks, ANN, [1])
    assert desk.state.stage == "ready"
    desk.edit(weights=dict.fromkeys(DIMENSIONS, 0.3))
    assert "add up to 100%" in desk.state.lacking[0]


def test_the_weights_are_the_mean_of_five_samples(desk):
    samples = iter([(1, 0, 0, 0), (0, 100, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0.5, 0.5)])

    def reply(prompt):
        assert WHOLE["reference"] not in prompt
        if "4 to 8 criteria" in prompt:
            return f"Here {{they}} are:\n```json\n{CRITERIA}\n```"
        return json.dumps(dict(zip(DIMENSIONS, next(samples), strict=True)))

    desk.model(reply)
    desk.edit(**WHOLE)
    desk.do(propose_criteria, ANN, 1, "m")
    task = desk.state.task
    assert list(task.weights.values()) == [0.2, 0.4, 0.3, 0.1]
    assert [one.weight for one in task.criteria["insight"]] == [0.75, 0.25]
    assert task.machine_drafted


@pytest.mark.parametrize(
    ("for_weights", "for_criteria"),
    [
        ("All four matter.", CRITERIA),
        ('{"insight": 1}', CRITERIA),
        (json.dumps(dict.fromkeys(DIMENSIONS, 0)), CRITERIA),
        (json.dumps(WHOLE["weights"]), '{"criteria": []}'),
        (json.dumps(WHOLE["weights"]), CRITERIA.replace("3", "-3")),
        (json.dumps(WHOLE["weights"]), CRITERIA.replace("B", "a")),
    ],
)
def test_an_unreadable_proposal_is_an_error_and_changes_nothing(desk, for_weights, for_criteria):
    desk.model(lambda prompt: for_criteria if "4 to 8 criteria" in prompt else for_weights)
    desk.edit(**WHOLE)
    with pytest.raises(OutsideError, match="could not be read"):
        desk.do(propose_criteria, ANN, 1, "m")
    assert desk.state.revision == 2


def test_a_proposal_does_not_replace_what_was_typed_while_it_was_made(desk):
    calls = itertools.count()

    def reply(prompt):
        if not next(calls):
            desk.edit(prompt="Compare dams.")
        return CRITERIA if "4 to 8 criteria" in prompt else json.dumps(WHOLE["weights"])

    desk.model(reply)
    desk.edit(**WHOLE)
    with pytest.raises(ConflictError):
        desk.do(propose_criteria, ANN, 1, "m")
    assert not desk.state.task.machine_drafted


def test_quotas_follow_the_queries_that_need_research_and_a_failed_batch_is_asked_again(desk):
    queries = [
        f"{w} {n}" for w, many in [("tides", 10), ("hi", 15), ("flu", 5)] for n in range(many)
    ]
    queries += ["tides 0"] * 5
    asked, broken = [], {"flu"}

    def reply(prompt):
        batch = json.loads(prompt.partition("Queries:")[2].partition("\n\n")[0])
        asked.extend(batch.values())
        said = {n: ["hi", "tides", "flu"].index(text.split()[0]) for n, text in batch.items()}
        numbers = {n: 9 if broken and topic == 2 else topic for n, topic in said.items()}
        return json.dumps({"topics": numbers})

    desk.model(reply)
    desk.do(topic_quotas.set_topics, OWNER, ["Energy", "", "Health"])
    with pytest.raises(OutsideError, match="could not be read"):
        desk.do(topic_quotas.sort_queries, OWNER, queries, "m")
    with pytest.raises(InputError, match="10 queries are not sorted"):
        desk.do(topic_quotas.allot_quotas, OWNER, queries, "m", 8)
    broken.clear()
    asked.clear()
    desk.do(topic_quotas.sort_queries, OWNER, queries, "m")
    desk.do(topic_quotas.allot_quotas, OWNER, queries, "m", 8)
    (task_set,) = list_sets(desk.workspace, OWNER)
    assert (len(asked), task_set.quotas) == (10, {"Energy": 6, "Health": 2})
    short = [(one.topic, one.short) for one in tasks.topic_progress(task_set, [desk.state])]
    assert short == [("Energy", 6), ("Health", 1)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Query\r\nTides, or waves?\r\n\r\n潮汐\r\n潮汐"),
        ("a.csv", 'id,User_Query,count\n1,"Tides, or waves?",1\n2,潮汐,2\n'),
        ("a.jsonl", '{"prompt": "Tides, or waves?"}\n' + '{"prompt": "潮汐"}\n' * 2),
    ],
)
def test_queries_are_read_from_text_and_tables(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    assert read_queries(tmp_path / name) == ["Tides, or waves?", "潮汐", "潮汐"]


def test_an_attached_reference_keeps_its_markdown_and_an_empty_one_is_refused():
    text = "# Tides\n\n| a | b |\n|---|---|\n\n[1] https://example.org/a\n"
    assert tasks.reference_from("a.md", text.encode("utf-16")) == text
    with pytest.raises(InputError, match="cannot be read"):
        tasks.reference_from("a.md", b"")


@given(st.lists(st.floats(0, 1e6), min_size=1, max_size=20).filter(any))
def test_scaled_weights_add_up_to_one_and_keep_their_proportions(given_weights):
    shares = weights.scale_to_one(given_weights)
    assert sum(shares) == pytest.approx(1)
    assert shares == pytest.approx([w / sum(given_weights) for w in given_weights], abs=0.0101)
