"""This module writes the sample questions, through the same use cases that people use."""

from collections.abc import Callable
from functools import partial

from authoring.anchors.item_facts import facts_of
from authoring.anchors.seed import anchor_on
from authoring.checks.decisions import retire
from authoring.checks.due_work import run_due
from authoring.evidence.graph_facts import follow_statement
from authoring.people.permissions import OWNER, Actor
from authoring.practice.film import FILMED_PERSON, write_video_question
from authoring.practice.world import Subject, World
from authoring.questions.editing import change, new_question, save
from authoring.questions.views import show
from authoring.review.blind import record_attempt
from authoring.review.rivals import raise_rival
from authoring.review.verification import APPROVAL, submit, vote
from authoring.rules.trail.clues import add_fact, add_sentence, change_node
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Vote
from schemas.values import Date

SET = "practice"
VERIFIER, SOLVER = Actor("verifier"), Actor("solver")
SEEDS = ("Isaude Quennerby", "Mirabeth Oxlowe", "Sunniva Thrushcombe")
"""No sample is about these people, so a newcomer can start a question from them."""
SAMPLE_COUNT = 14
"""How many samples there are. They are the oldest questions of the practice set."""


def write_samples(workspace: Workspace, world: World) -> None:
    """Write a sample question at every stage, and one that fails each check."""
    subjects = (
        subject for subject in world.subjects if subject.name not in (*SEEDS, FILMED_PERSON)
    )

    def written(topic: str, subject: Subject | None = None) -> "_Sample":
        return _Sample(workspace, subject or next(subjects), topic)

    written("History").checked().submitted().verified().attempted(solves=False)
    write_video_question(workspace, SET)
    written("Art").checked().submitted().verified()
    written("Music").checked().submitted()
    written("Science and technology").checked(only=["unique"])
    written("Geography")
    retire(workspace, OWNER, written("Other").id)

    written("History").edited(_name_the_answer).checked(only=["unique"])
    written("Politics").edited(lambda draft: draft.but(anchor=None)).checked()
    written("Art").edited(_add_uncited_clue).checked()
    raise_rival(workspace, VERIFIER, written("Music").checked().id, world.famous.name)
    written("History", world.famous).checked()  # fails both search and models
    written("Art").checked().submitted().verified("Say which kind of prize is meant.")
    written("Politics").checked().submitted().verified().attempted(solves=True)


def _name_the_answer(draft: Draft) -> Draft:
    return draft.but(question=f"{draft.question} (Hint: {draft.answer}.)")


def _add_uncited_clue(draft: Draft) -> Draft:
    draft = add_sentence(draft, "was fond of long walks", draft.answer_node)
    return draft.but(question=f"{draft.question} This person was fond of long walks.")


class _Sample:
    """Writes one question about a person's college, prize and decade of death.

    Each method takes the question through one more step and returns the sample, so calls chain.
    """

    def __init__(self, workspace: Workspace, subject: Subject, topic: str) -> None:
        self._workspace, self._subject = workspace, subject
        self.id = new_question(workspace, OWNER, SET)
        item = workspace.graph.items([subject.id])[subject.id]
        anchor_on(workspace, OWNER, self.id, subject.name, item)
        facts = {fact.property.id: fact for fact in facts_of(workspace, OWNER, self.id, item.id)}
        college, prize, death = facts["P69"], facts["P166"], facts["P570"]
        assert isinstance(death.value, Date)
        decade = death.value.within("decade")
        for fact in (college, prize, death):
            link = follow_statement(workspace, OWNER, self.id, fact)
            change(workspace, OWNER, self.id, partial(add_fact, link_id=link.id))
        text = (
            f"Who studied at {college.value.label}, won the {prize.value.label} "
            f"and died {decade.label}?"
        )
        self.edited(
            lambda draft: change_node(draft, link.object, blur=decade).but(
                question=text, topic=topic
            )
        )

    def edited(self, edit: Callable[[Draft], Draft]) -> "_Sample":
        change(self._workspace, OWNER, self.id, edit)
        save(self._workspace, OWNER, self.id)
        return self

    def checked(self, only: list[str] | None = None) -> "_Sample":
        run_due(self._workspace, OWNER, self.id, only or ())
        return self

    def submitted(self) -> "_Sample":
        submit(self._workspace, OWNER, self.id)
        return self

    def verified(self, objection: str = "") -> "_Sample":
        revision = show(self._workspace, VERIFIER, self.id).revision
        ballot = Vote(approves=False, comment=objection) if objection else APPROVAL
        vote(self._workspace, VERIFIER, self.id, ballot, seen_revision=revision)
        return self

    def attempted(self, *, solves: bool) -> "_Sample":
        answer = self._subject.name if solves else None
        record_attempt(self._workspace, OWNER, self.id, SOLVER.name, answer, minutes=8)
        return self
