"""Making and changing sets."""

import re

from sqlmodel import Session, select

from authoring.errors import InputError
from authoring.people.permissions import Action, Actor, allowed, people_who_may, require
from authoring.questions.access import blank_case, find_set, refuse_reports
from authoring.rules.gate.models import missing_modes
from authoring.rules.text.valid_names import valid_name
from authoring.rules.text.words import pluralise
from authoring.store.tables import SetRow
from authoring.workspace import Workspace
from schemas.protocol import Protocol
from schemas.reports import REPORT_TOPICS
from schemas.sets import QuestionSet

_SETS = select(SetRow.name, SetRow.document).order_by(SetRow.name)


def create_set(
    workspace: Workspace,
    actor: Actor,
    name: str,
    protocol: Protocol,
    language: str = "en",
    kind: str = "questions",
) -> QuestionSet:
    with workspace.database.transaction() as db:
        return add_set(db, actor, name, protocol, language, kind)


def add_set(
    db: Session, actor: Actor, name: str, protocol: Protocol, language: str, kind: str
) -> QuestionSet:
    """Add a set within the caller's transaction. The actor must be a lead of every set."""
    if kind not in ("questions", "reports"):
        raise InputError(f"{kind!r} is not a kind of set. Give questions or reports.")
    made = QuestionSet(name=valid_name(name), protocol=protocol, language=valid_language(language))
    require(db, actor, Action.LEAD, None)
    if db.get(SetRow, made.name):
        raise InputError(f"There is already a set named {name!r}. Choose another name.")
    made = made.but(kind=kind, topics=REPORT_TOPICS) if kind == "reports" else made
    db.add(SetRow(name=made.name, document=made.model_dump_json()))
    db.flush()
    return made


def change_protocol(workspace: Workspace, actor: Actor, name: str, protocol: Protocol) -> None:
    """Replace the protocol by which a set's questions are judged. Past releases do not change."""
    with workspace.database.transaction() as db:
        changed = find_set(db, actor, name, Action.LEAD).but(protocol=protocol)
        db.get_one(SetRow, name).document = changed.model_dump_json()


def set_guidelines(workspace: Workspace, actor: Actor, name: str, text: str) -> None:
    with workspace.database.transaction() as db:
        changed = find_set(db, actor, name, Action.LEAD).but(guidelines=text).with_valid_unicode()
        db.get_one(SetRow, name).document = changed.model_dump_json()


def list_sets(workspace: Workspace, actor: Actor) -> list[QuestionSet]:
    """Return the sets that the actor may read, in order of name."""
    with workspace.database.transaction(writes=False) as db:
        return [
            QuestionSet.model_validate_json(document)
            for name, document in db.connection().execute(_SETS).all()
            if allowed(db, actor, Action.READ, name)
        ]


def what_is_lacking(workspace: Workspace, actor: Actor, name: str) -> list[str]:
    """List the models and people that the set's protocol needs and the workspace lacks."""
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, name, Action.READ)
        people = people_who_may(db, Action.SOLVE, name)
    return lacking_models(workspace, question_set) + lacking_people(question_set, len(people))


def lacking_models(workspace: Workspace, question_set: QuestionSet) -> list[str]:
    """List the kinds of model that the set's protocol needs and the panel lacks."""
    if question_set.kind == "reports" or not question_set.protocol.samples:
        return []
    lacking = missing_modes(blank_case(workspace, question_set), list(workspace.panel))
    return lacking if lacking or workspace.panel else ["a model"]


def lacking_people(question_set: QuestionSet, members: int) -> list[str]:
    """Say how many more people the protocol needs. The list is empty if `members` are enough."""
    protocol = question_set.protocol
    attempts = 0 if question_set.kind == "reports" else protocol.attempts
    # The author is not counted. A verifier has seen the answer, and so cannot also solve.
    short = protocol.approvals + attempts - (members - 1)
    return [pluralise(short, "more person", "more people")] if short > 0 else []


def require_questions(workspace: Workspace, actor: Actor, name: str) -> None:
    """Raise unless the actor may read this set and it holds questions, not report tasks."""
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, name, Action.READ))


def valid_language(code: str) -> str:
    """Return a language code in lower case, or raise InputError if it is malformed."""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", code := code.strip().lower()):
        raise InputError(f"{code!r} is not a language code. Give one such as en, de or zh.")
    return code
