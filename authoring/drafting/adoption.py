"""Takes a suggestion into a question, and has a model reword a question."""

import json

from authoring.drafting.drafts import Suggestion
from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.questions.editing import change, read_working_copy, save
from authoring.rules.gate.wording import lint
from authoring.rules.trail.own_work import with_own_work
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import OTHER_TOPIC

_PROMPT = """Reword a quiz question so that it reads naturally, in this language: {language}.
Keep every fact, date and range exactly as precise as it is. Add no fact and no name.
Do not answer it or hint at its answer. Reply with the reworded question and nothing else.

The question, as a JSON string:
{question}"""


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


def rewrite(
    workspace: Workspace, actor: Actor, question_id: str, model_name: str, language: str
) -> str:
    """Ask a model to reword the working copy's question, and return the new wording.

    Only the question's text is sent, and the reply is not stored.
    """
    draft = read_working_copy(workspace, actor, question_id)
    if not (model := workspace.settings.models.get(model_name)):
        raise NotFoundError(f"There is no model named {model_name!r}. Add it in Settings.")
    if not draft.question.strip():
        raise InputError("Write the question, or take a suggestion, before having it reworded.")
    if leaks := [finding for finding in lint(draft) if finding.blocking and finding.span]:
        raise InputError(f"Nothing was sent to the model. {leaks[0].message}")
    question = json.dumps(draft.question, ensure_ascii=False)
    prompt = _PROMPT.format(language=language.strip() or "English", question=question)
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as opened:
        material = Material(opened.set.name, question_id, content="questions")
    with started(workspace, actor, Work("rewording", question_id)) as runner:
        text = ModelCalls(runner, material).ask(model, prompt).text
    if text.startswith('"') and text.endswith('"') and '"' not in text[1:-1]:
        text = text[1:-1].strip()
    if not text:
        raise OutsideError(f"The model {model.model} gave an empty reply. Try again.")
    return text
