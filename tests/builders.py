"""A team with one set, whose model, search engine and graph never leave this machine."""

import itertools

from authoring.anchors.item_facts import facts_of
from authoring.anchors.resolve import resolve
from authoring.anchors.seed import anchor_on
from authoring.checks.due_work import run_due
from authoring.evidence.graph_facts import follow_statement
from authoring.inversion.funnel import funnel_updates
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing, views
from authoring.releases.releases import freeze
from authoring.review.blind import record_attempt
from authoring.review.verification import APPROVAL, submit, vote
from authoring.rules.trail.clues import add_fact
from authoring.sets.sets import change_protocol, create_set
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.protocol import PRESETS
from tests.servers.chat import chat
from tests.servers.searxng import searxng

SET = "pilot"
QUESTION = "Which ferry captain studied at a northern college, and later painted lighthouses?"
REWORDED = "Which ferry captain went to a college, and later painted?"
ANSWER = "Marit Quillhaven"
ANN, VERA = Actor("ann"), Actor("vera")
SOLVERS = [Actor(f"solver{number}") for number in range(1, 7)]


def funnel(workspace, actor, set_name, draft):
    """Return the funnel once all of its counts have arrived."""
    *_, last = funnel_updates(workspace, actor, set_name, draft)
    return last


def saying(answer):
    return chat(f"Explanation: I thought about it.\nExact Answer: {answer}\nConfidence: 40%")


def guessing():
    """A model that names another wrong person each time, so that its guesses make no rival."""
    surnames = itertools.cycle(["Aune", "Eide", "Foss", "Holm", "Lund", "Moen", "Strand"])
    return lambda request: saying(f"Olaf {next(surnames)}")(request)


def showing(snippet):
    return searxng(lambda query: [("https://ferries.test/", "Ferries", snippet)])


class Team:
    """Ann writes, Vera verifies and six others solve. The protocol starts with no checks on.

    Assign a handler to `model`, `judge` or `engine` to change what that service does.
    """

    def __init__(self, root, serve):
        self.model, self.judge = guessing(), chat("attempt: yes\ncorrect: no")
        self.engine = showing("Timetables and fares.")
        self.calls = []
        self.workspace = make_workspace(root)
        self.configure(
            graph={"kind": "embedded"},
            search={"engine": "searxng", "url": serve(self._service("engine"))},
            models={
                name: {
                    "model": f"openai-chat:{name}",
                    "base_url": serve(self._service(name)) + "/v1",
                }
                for name in ("model", "judge")
            },
            panel=[{"model": "model"}],
        )
        create_set(self.workspace, OWNER, SET, PRESETS["difficulty-only"])
        self.demand()
        add_person(self.workspace, OWNER, ANN.name, "author")
        for person in (VERA, *SOLVERS):
            add_person(self.workspace, OWNER, person.name, "reviewer")

    def _service(self, name):
        def handler(request):
            self.calls.append(name)
            return getattr(self, name)(request)

        return handler

    def configure(self, **changes):
        self.workspace = configure(self.workspace, OWNER, **changes)

    def demand(self, **numbers):
        nothing = PRESETS["difficulty-only"].but(name="test", searches=0, samples=0, attempts=0)
        change_protocol(self.workspace, OWNER, SET, nothing.but(**numbers))

    def write(self, **fields):
        """Ann writes a question, which the other methods then act on."""
        self.id = editing.new_question(self.workspace, ANN, SET)
        self.edit(**{"question": QUESTION, "answer": ANSWER, **fields})
        return self.id

    def do(self, use_case, actor, *arguments, **options):
        return use_case(self.workspace, actor, self.id, *arguments, **options)

    def decide(self, use_case, actor, *arguments, **options):
        return self.do(use_case, actor, *arguments, seen_revision=self.view.revision, **options)

    def edit(self, actor=ANN, **changes):
        self.do(editing.change, actor, lambda draft: draft.but(**changes))
        self.do(editing.save, actor)

    def check(self):
        self.do(run_due, ANN)

    def submit(self):
        self.do(submit, ANN)

    def approve(self, actor=VERA):
        self.decide(vote, actor, APPROVAL)

    def attempts(self, *answers):
        """One solver for each answer, after eight minutes. None gives up."""
        for person, answer in zip(SOLVERS, answers, strict=False):
            self.do(record_attempt, OWNER, person.name, answer, 8)

    @property
    def view(self):
        return self.do(views.show, ANN)

    def status(self, check):
        return self.view.gate[check].status

    def freeze(self):
        return freeze(self.workspace, OWNER, SET)

    def released(self):
        return self.id in [entry.id for entry in self.freeze().entries]


class Author:
    """The owner of a copy of the practice workspace, writing one question."""

    def __init__(self, workspace, name="Isaude Quennerby"):
        self.workspace = workspace
        self.id = editing.new_question(workspace, OWNER, "practice")
        self.do(anchor_on, name, resolve(workspace, OWNER, name)[0])

    def do(self, use_case, *arguments, **options):
        return use_case(self.workspace, OWNER, self.id, *arguments, **options)

    def edit(self, edit, *arguments, **changes):
        return self.do(editing.change, lambda draft: edit(draft, *arguments, **changes))

    def node(self, label):
        return next(node for node in self.draft.nodes if node.label == label)

    def follow(self, label, start=None, **options):
        """Put the first fact with this property on the trail."""
        item = (self.node(start) if start else self.draft.nodes[0]).item
        facts = self.do(facts_of, item, **options)
        return self.do(
            follow_statement, next(fact for fact in facts if fact.property.label == label)
        )

    def clue(self, label, start=None, **options):
        link = self.follow(label, start, **options)
        self.edit(add_fact, link.id)
        return link

    @property
    def view(self):
        return self.do(views.show, working=True)

    @property
    def draft(self):
        return self.view.draft

    @property
    def funnel(self):
        return funnel(self.workspace, OWNER, "practice", self.draft)
