import importlib
import inspect
import pkgutil
import shutil
import sqlite3
from collections.abc import Iterator

import pytest

import authoring
import exports
from authoring.anchors import item_facts, pool
from authoring.anchors.subjects import FoundSubject
from authoring.checks import bulk
from authoring.coauthor.batches import plan_batch
from authoring.coauthor.tasks import WritingTask
from authoring.drafting.drafts import Suggestion
from authoring.errors import BacktrailError, InputError, NotAllowedError
from authoring.evaluation.runs import new_run
from authoring.evidence import sources
from authoring.inversion.problems import ClueOffer
from authoring.jobs import jobs
from authoring.jobs.definitions import JOBS
from authoring.outside.graph.surveys import ItemProfile
from authoring.people.permissions import OWNER, Action, Actor
from authoring.practice.film import CLIP
from authoring.questions import editing, lists, views
from authoring.questions.cached_statistics import Measure, Sums
from authoring.questions.pool_claims import VIDEOS
from authoring.releases import releases
from authoring.releases.held_back import Obstacle
from authoring.review import blind, passes, rivals, rounds, studies, verification
from authoring.rules.grid.columns import grids_of
from authoring.rules.trail.subject_filters import SubjectFilter
from authoring.sets import bulk_actions, sets
from authoring.settings import FILE_NAME
from authoring.store.tables import now
from authoring.team import accounts, members, setup
from authoring.workspace import open_workspace
from exports.deep_research import TaskBundle
from exports.downloads import DownloadOptions
from schemas.grid import Contender
from schemas.outline import Outline
from schemas.protocol import Protocol
from schemas.runs import Answered
from tests.authoring.coauthor.inboxed import waiting
from tests.authoring.people.rules import ANYBODY, MEMBERS, RULES
from tests.builders import ANN, ANSWER, SET, SOLVERS, VERA, Author
from tests.servers.web import Response, serving

HERE = "practice"
OUTSIDERS = sorted(ANYBODY - MEMBERS)
PERMITTED = {
    f"{module}.{name}": who
    for module, rules in RULES.items()
    for who, names in rules.items()
    for name in names.split()
}


def discover():
    """Every public function and method that takes an actor, and no open transaction."""
    found = {}
    for info in (
        *pkgutil.walk_packages(authoring.__path__, "authoring."),
        *pkgutil.walk_packages(exports.__path__, "exports."),
    ):
        # Some modules are scripts for child processes, which must not be imported.
        if "actor" not in info.module_finder.find_spec(info.name).loader.get_source(info.name):
            continue
        # The runner only carries the actor of a use case, which has checked permission by then.
        if info.name.startswith("authoring.work."):
            continue
        module = importlib.import_module(info.name)
        for owner in (module, *filter(inspect.isclass, vars(module).values())):
            for name, function in inspect.getmembers(owner, inspect.isfunction):
                takes = set(inspect.signature(function).parameters)
                public = function.__module__ == info.name and not name.startswith("_")
                if (
                    public
                    and "actor" in takes
                    and takes & {"workspace", "self"}
                    and "db" not in takes
                ):
                    found[f"{info.name.removeprefix('authoring.')}.{name}"] = function
    for name in ("jobs.jobs.enqueue", "jobs.jobs.progress"):
        method = found.pop(name)
        found |= {f"{name}.{job.name}": for_job(method, job) for job in JOBS}
    stop = found.pop("jobs.jobs.request_stop")
    tracked = [job for job in JOBS if job.tracked_as]
    found |= {f"jobs.jobs.request_stop.{job.name}": for_job(stop, job) for job in tracked}
    return found


def for_job(method, job):
    """Make a use case of a method of Jobs and one job, with the job's own name for its subject."""

    def use_case(workspace, actor, **subject):
        options = (
            [WritingTask("hops")] if (method.__name__, job.name) == ("enqueue", "propose") else []
        )
        return method(jobs.Jobs(workspace), job, actor, *subject.values(), *options)

    use_case.__signature__ = inspect.signature(job.subject_key)
    return use_case


USE_CASES = discover()


def examples(workspace, url):
    """Set the scene, and give an argument for each name. `use_case.name` is for one use case."""
    author = Author(workspace)
    author.clue("place of birth")
    author.edit(lambda draft: draft.but(question="Who was born by the sea?", answer=ANSWER))
    source = author.do(sources.save_upload, "page.txt", b"Born by the sea.", url=url)
    author.do(editing.save)
    author.do(rivals.raise_rival, "Olaf")
    draft, funnel = author.draft, author.funnel
    fact = author.do(item_facts.facts_of, draft.nodes[0].item)[0]
    bulk_actions.hand_over(workspace, OWNER, HERE, [author.id], "author")
    passes.start_pass(workspace, OWNER, HERE)
    edition = releases.freeze(workspace, OWNER, HERE).edition
    studies.start_study(workspace, OWNER, HERE, edition.release, None, 1)
    with workspace.database.transaction() as db:
        study_id = rounds.rounds_of(db, HERE, "study")[0].id
        pass_id = rounds.rounds_of(db, HERE, "pass")[0].id
    (video_id,), _ = pool.add_links(workspace, OWNER, HERE, "Art", f"{url}/clip.mp4")
    video = pool.store_video(workspace, shutil.copy(CLIP, workspace.root / "clip.mp4"), "clip.mp4")
    draft_id = waiting(workspace, asked_by=Actor("author"), set_name=HERE)
    in_inbox = "deliver open_draft opened_draft give_back take_draft reject_draft"
    words = "reason text comment seed query label quote where finding doubt engine product claim"
    return dict.fromkeys(words.split(), "Some words") | {
        "workspace": workspace,
        "set_name": HERE,
        "question_id": author.id,
        **{f"{name}.question_id": draft_id for name in in_inbox.split()},
        "send": True,
        "ids": [author.id],
        "seen_revision": author.view.revision,
        **dict.fromkeys(["video_id", "entry_id"], video_id),
        "pool": VIDEOS,
        "find_subjects.wanted": SubjectFilter(),
        "choose_subject.subject": FoundSubject(fact.subject, ItemProfile()),
        "add_subjects.subjects": (),
        "facet": "kind",
        **dict.fromkeys(["request_proposal.task", "copy_brief.task"], WritingTask("hops")),
        **dict.fromkeys(["request_id", "proposal_id", "choice_id"], "gone"),
        "run_id": new_run(workspace, OWNER, HERE, "stand-in").id,
        "batch_id": plan_batch(workspace, Actor("author"), HERE, 1, about="zzzz"),
        "model": "stand-in",
        "paste_probe_reply.prompt": "Who?",
        "predictions": (),
        "limit_services.changes": {},
        "answered": Answered(id=author.id, question="Who?", answers=(ANSWER,), candidate="Olaf"),
        "round_id": pass_id,
        "pass_id": pass_id,
        "study_id": study_id,
        "draft": draft,
        "outline": Outline(question="Who sailed?", answer="Olaf"),
        **dict.fromkeys(["compile_outline.base", "check_reply.base"], draft),
        "writer": "A chat",
        **dict.fromkeys(["compile_outline.folder", "add_outline.folder"]),
        "start_from_finished.question": "Who sailed?",
        "addresses": (),
        "funnel": funnel,
        "grid": grids_of(draft)[0],
        "contender": Contender(name="Olaf"),
        "contenders": (),
        "mark_cell.clue": draft.clues[0],
        "fit": "unknown",
        "source": source,
        "video": video,
        "url": url,
        "node": draft.nodes[0],
        "start": draft.nodes[0],
        "node_id": draft.nodes[0].id,
        "statement": fact,
        "item": fact.subject,
        "choice": fact.subject,
        "item_id": fact.subject.id,
        **dict.fromkeys(["facts_of.item", "ranked_facts.item"], fact.subject.id),
        "offered": ClueOffer(fact, None, None, 0),
        "suggestion": Suggestion(draft, {}),
        "member": workspace.panel[0],
        "name": HERE,
        "person": "solver",
        "hand_over.person": "other author",
        **dict.fromkeys(["invite.name", "set_active.name", "remove_role.name"], "reviewer"),
        "role": "reviewer",
        "paste_reply.text": "Exact Answer: Olaf",
        "active": False,
        "action": Action.READ,
        "edit": lambda draft: draft,
        "started": print,
        "ballot": verification.APPROVAL,
        "protocol": Protocol(),
        "only": (),
        **dict.fromkeys(["find_questions.only", "find_ids.only"], lists.Filter()),
        "path": workspace.root / FILE_NAME,
        "content": b"Some words",
        "since": now(),
        "topic": "Art",
        "answer": "Olaf",
        "candidate": "Olaf",
        "correct": False,
        "check": "verification",
        "mode": "agent",
        "kind": "evidence",
        "outcome": "gave_up",
        "part": None,
        "proposals_for.part": "answer",
        "diagnose.part": "storage",
        "capture.where": url,
        "model_name": "stand-in",
        "thinking": "low",
        **dict.fromkeys(["is_on_panel", "images"], True),
        "prices": (1, 2),
        "language": "en",
        "provider": "openai",
        "contact": "me@example.org",
        "clue": None,
        "measure": Measure("any", lambda row, case: Sums()),
        "quotas": {"Art": 1},
        "prepare_download.options": DownloadOptions(),
        "export_tasks.bundle": TaskBundle(edition, [], []),
        "export_tasks.path": workspace.root.parent / "tasks.zip",
        **dict.fromkeys(["rows", "files", "paths", "sources", "bases", "texts"], ()),
        **dict.fromkeys(["number", "minutes", "floor", "release", "attempts", "old", "new"], 1),
        "count": 0,
        "recent_comments.limit": 5,
        "held_back_by.limit": 5,
        "obstacle": Obstacle("unchecked"),
        "rate.key": "",
        "rate.points": {},
        "give_up_blindness.task_id": 1,
        "checked_report.article": "Some words",
        "saved_passages.cited": None,
        **dict.fromkeys(["tasks", "reports", "pieces", "task_ids", "topics", "queries"], ()),
        **dict.fromkeys(["task_id", "total", "task_vote"], 1),
    }


class Scene:
    """A workspace with one person in each role, which can be put back as it was."""

    def __init__(self, root, url):
        fetch = {"allow_hosts": [url.removeprefix("http://")], "archive_url": url}
        self.workspace = workspace = setup.configure(open_workspace(root), OWNER, fetch=fetch)
        sets.create_set(workspace, OWNER, "elsewhere", Protocol())
        for name, role, where in [
            ("lead", "lead", HERE),
            ("author", "author", HERE),
            ("other author", "author", HERE),
            ("reviewer", "reviewer", HERE),
            ("lead elsewhere", "lead", "elsewhere"),
            ("deactivated", "lead", None),
        ]:
            members.add_person(workspace, OWNER, name, role, where)
        accounts.set_active(workspace, OWNER, "deactivated", active=False)
        accounts.invite(workspace, OWNER, OWNER.name)
        self.examples = examples(workspace, url)
        views.list_questions(workspace, OWNER, HERE)  # brings the index up to date
        self.database, self.saved = map(sqlite3.connect, (root / "backtrail.db", ":memory:"))
        self.database.backup(self.saved)
        self.settings = (root / FILE_NAME).read_text()

    def state(self):
        commits = self.database.execute("PRAGMA data_version").fetchone()
        files = [path for path in self.workspace.root.rglob("*") if path.is_file()]
        return commits, set(files), (self.workspace.root / FILE_NAME).read_text()

    def restore(self):
        self.saved.backup(self.database)
        (self.workspace.root / FILE_NAME).write_text(self.settings)

    def call(self, function, person):
        given, arguments = self.examples | {"actor": Actor(person)}, {}
        for name, parameter in inspect.signature(function).parameters.items():
            needed = (
                parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD
            )
            if needed or name == "set_name":
                key = f"{function.__name__}.{name}"
                assert key in given or name in given, f"Add {name!r} to examples()."
                arguments[name] = given.get(key, given.get(name))
        result = function(**arguments)
        if inspect.isgeneratorfunction(getattr(function, "__wrapped__", None)):
            with result:  # a context manager
                return None
        return list(result) if isinstance(result, Iterator) else result


@pytest.fixture(scope="module")
def scene(practice_root, tmp_path_factory):
    root = shutil.copytree(practice_root, tmp_path_factory.mktemp("roles") / "workspace")
    with serving(lambda request: Response(status=404)) as url:
        yield Scene(root, url)


class GotThrough(BaseException):
    """The use case went on to start a worker, which these tests have no need of."""


def test_every_use_case_has_a_rule():
    new, gone = sorted(USE_CASES.keys() - PERMITTED), sorted(PERMITTED.keys() - USE_CASES)
    assert not new + gone, f"In rules.py, add {new} and remove {gone}."


@pytest.mark.parametrize("name", sorted(USE_CASES.keys() & PERMITTED.keys()))
def test_a_use_case_refuses_exactly_whom_its_rule_leaves_out(scene, name, monkeypatch):
    def got_through(*arguments, **options):
        raise GotThrough

    monkeypatch.setattr(jobs.Jobs, "start", got_through)
    monkeypatch.setattr(jobs, "start_worker", got_through)
    permitted, refused = PERMITTED[name] or {OWNER.name}, {}
    for person in sorted(ANYBODY | permitted):
        before = scene.state()
        try:
            scene.call(USE_CASES[name], person)
        except NotAllowedError as error:
            # A permitted person may be told that the moment is wrong, which is no refusal of them.
            if person not in permitted or " may not " in str(error):
                refused[person] = scene.state() == before
        except (BacktrailError, GotThrough):
            pass
        finally:
            if not refused.get(person):
                scene.restore()
    assert refused.keys() == ANYBODY - permitted
    assert all(refused.values()), "A refusal changed something."


@pytest.mark.parametrize("person", OUTSIDERS)
def test_use_cases_that_refuse_nobody_tell_outsiders_nothing(scene, person):
    for name in (name for name, who in PERMITTED.items() if who == ANYBODY):
        told = scene.call(USE_CASES[name], person)
        assert not told or [one.name for one in told] == ["elsewhere"], name


def test_checking_another_authors_question_by_id_is_refused(scene):
    with pytest.raises(NotAllowedError):
        bulk.check_many(scene.workspace, Actor("other author"), scene.examples["ids"])
    scene.restore()


def test_seeing_an_answer_is_recorded_and_ends_blindness(team):
    team.write()
    team.do(views.show, SOLVERS[0])
    team.do(views.history, SOLVERS[1])
    views.list_questions(team.workspace, SOLVERS[2], SET, reveal=True)
    for person in SOLVERS[:3]:
        with pytest.raises(NotAllowedError, match="already knows the answer"):
            team.do(blind.record_attempt, OWNER, person.name, None, 8)
    releases.make_release(team.workspace, OWNER, SET)
    assert not team.do(views.has_seen, OWNER)
    team.freeze()
    assert team.do(views.has_seen, OWNER)


def test_a_list_neither_shows_nor_searches_an_unseen_answer(team):
    team.write()
    assert views.list_questions(team.workspace, VERA, SET)[0].answer is None
    assert not views.list_questions(team.workspace, VERA, SET, ANSWER)
    assert views.list_questions(team.workspace, ANN, SET, ANSWER)[0].answer == ANSWER
    assert not team.do(views.has_seen, VERA)


def test_a_refusal_does_not_give_the_answer_away(team):
    team.write(question=f"Is it {ANSWER}?")
    with pytest.raises(InputError, match="No leaks") as refusal:
        team.do(verification.submit, OWNER)
    assert ANSWER not in str(refusal.value)
