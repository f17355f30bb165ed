"""Takes a suggestion into a question."""

from authoring.drafting.drafts import Suggestion
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.questions.editing import change, read_working_copy, save
from authoring.rules.trail.own_work import with_own_work
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import OTHER_TOPIC


def adopt(workspace: Workspace, actor: Actor, question_id: str, suggestion: Suggestion) -> None:
    """Make a suggestion the question's working copy, keeping the author's own clues and pages.

    The version that the suggestion replaces is first saved as a revision.
    """
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        topics = question.set.topics
    new = in_topics(suggestion.draft, topics)

    def replace(old: Draft) -> Draft:
        topic = new.topic if old.topic in ("", OTHER_TOPIC) else old.topic
        return with_own_work(new, old).but(topic=topic)

    old = read_working_copy(workspace, actor, question_id)
    typed_answer = old.answer and not old.answer_node
    if old.question.strip() or old.links or old.clues or old.searches or typed_answer:
        save(workspace, actor, question_id)
    change(workspace, actor, question_id, replace)


def in_topics(draft: Draft, topics: tuple[str, ...]) -> Draft:
    """Return the draft, with its topic changed to the catch-all one if it is not among `topics`."""
    return draft if draft.topic in topics else draft.but(topic=OTHER_TOPIC)
