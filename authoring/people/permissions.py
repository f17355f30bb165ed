"""Who may do what, by role. Any action that `_ROLES` does not grant is denied."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from sqlalchemy import bindparam
from sqlmodel import Session, col, or_, select

from authoring.errors import NotAllowedError
from authoring.store.tables import NO_AUTHOR, InboxRow, PersonRow, QuestionRow, RoleRow, SetRow
from schemas.sets import QuestionSet


@dataclass(frozen=True)
class Actor:
    """The person on whose behalf a use case runs."""

    name: str


OWNER = Actor("owner")
"""The person who is made with the workspace and leads every set. The command line acts as them."""


class Action(Enum):
    """Something that needs permission. Each value completes the sentence "NAME may not …"."""

    READ = "see this set's questions"
    WRITE = "write this question"
    VERIFY = "verify this question"
    VOUCH = "vouch for this question"
    GRADE = "grade answers to this question"
    SOLVE = "attempt this question"
    LEAD = "do this"


_ROLES = {
    Action.READ: ("lead", "author", "reviewer"),
    Action.WRITE: ("lead", "author"),
    Action.VERIFY: ("lead", "reviewer"),
    Action.SOLVE: ("lead", "author", "reviewer"),
    Action.LEAD: ("lead",),
}

Resource = QuestionRow | str | None
"""A question, the name of a set, or None for the whole workspace."""
HeldRole = tuple[str, str | None]
"""A role, and the set in which it is held, or None for every set."""
SET_DOCUMENT = select(SetRow.document).filter_by(name=bindparam("name"))
_ACTIVE_ROLES = (
    select(RoleRow.role, RoleRow.set_name)
    .join(PersonRow)
    .where(RoleRow.person == bindparam("name"), col(PersonRow.active))
)


def allowed(db: Session, actor: Actor, action: Action, resource: Resource) -> bool:
    """Return whether the actor may do this action to a question, a set or the workspace."""
    return not _reason_to_refuse(db, actor, action, resource)


def require(db: Session, actor: Actor, action: Action, resource: Resource) -> None:
    """Raise NotAllowedError, with the reason, unless the actor may do this action."""
    if reason := _reason_to_refuse(db, actor, action, resource):
        raise NotAllowedError(f"{actor.name} may not {action.value}: {reason}.")


def is_active(db: Session, name: str) -> bool:
    return bool(db.exec(select(PersonRow.active).where(PersonRow.name == name)).first())


def roles_of(db: Session, name: str) -> frozenset[HeldRole]:
    """Return all the roles that a person holds, even if they are deactivated."""
    return frozenset(db.exec(select(RoleRow.role, RoleRow.set_name).where(RoleRow.person == name)))


def people_who_may(db: Session, action: Action, set_name: str) -> set[str]:
    """Return the names of the active people whose role in this set allows the action."""
    here = or_(col(RoleRow.set_name).is_(None), RoleRow.set_name == set_name)
    holders = select(RoleRow.person).join(PersonRow).where(here, col(PersonRow.active))
    return set(db.exec(holders.where(col(RoleRow.role).in_(_ROLES[action]))))


def may_manage(db: Session, actor: Actor, name: str) -> bool:
    """Return whether the actor may invite, reset or deactivate this person's account.

    Whoever can reset an account can take it over, so they must lead wherever it has a role.
    """
    places = {set_name for _, set_name in roles_of(db, name)} or {None}
    return all(allowed(db, actor, Action.LEAD, place) for place in places)


def _active_roles(db: Session, name: str) -> Sequence[HeldRole]:
    """Return a person's roles, or none if they are deactivated.

    Roles cannot change during a read-only transaction, so there they are fetched only once.
    """
    known = {} if db.info.get("writes", True) else db.info.setdefault("roles", {})
    if name not in known:
        known[name] = db.connection().execute(_ACTIVE_ROLES, {"name": name}).all()
    roles: Sequence[HeldRole] = known[name]
    return roles


def _underlying_action(db: Session, actor: Actor, action: Action, question: QuestionRow) -> Action:
    """Return the action whose permission is needed to vouch for a question or grade its answers.

    That is VERIFY, except for the author under a protocol that involves nobody else. With no
    approvals required, the author may vouch. With no attempts required either, an author who is a
    lead may grade.
    """
    document = db.scalars(SET_DOCUMENT, {"name": question.set_name}).one()
    protocol = QuestionSet.model_validate_json(document).protocol
    if action is Action.VOUCH and not protocol.approvals and question.author == actor.name:
        return Action.WRITE
    alone = not (protocol.approvals or protocol.attempts)
    if action is Action.GRADE and alone and question.author == actor.name:
        return Action.LEAD
    return Action.VERIFY


def _reason_to_refuse(db: Session, actor: Actor, action: Action, resource: Resource) -> str:
    """Return why the actor may not do this action, or "" if they may."""
    if action in (Action.VOUCH, Action.GRADE) and isinstance(resource, QuestionRow):
        action = _underlying_action(db, actor, action, resource)
    set_name = resource.set_name if isinstance(resource, QuestionRow) else resource
    held = _active_roles(db, actor.name)
    roles = {role for role, place in held if place in (None, set_name)}
    needed = _ROLES.get(action, ())
    if roles.isdisjoint(needed):
        if not held and roles_of(db, actor.name):
            return "they are deactivated, which a lead can undo in Settings"
        return f"it takes the role of {' or '.join(needed)}, which a lead can give in Settings"
    if isinstance(resource, QuestionRow):
        if resource.author == NO_AUTHOR:
            return _reason_to_refuse_draft(db, actor, action, resource.id, "lead" in roles)
        own = resource.author == actor.name
        if action is Action.WRITE and not own and "lead" not in roles:
            return f"it is {resource.author}'s, and only they or a lead can change it"
        if action in (Action.VERIFY, Action.SOLVE) and own:
            return "it is their own, so somebody else must"
    return ""


def _reason_to_refuse_draft(
    db: Session, actor: Actor, action: Action, question_id: str, is_lead: bool
) -> str:
    """Return why the actor may not do this to a draft that nobody has taken, or "" if they may.

    The co-author works in the name of whoever asked for the batch.
    """
    if action not in (Action.READ, Action.WRITE, Action.LEAD):
        return "it is a draft by the co-author, which an author must first take from the inbox"
    entry = db.get_one(InboxRow, question_id)
    is_writing = (entry.state, entry.asked_by) == ("writing", actor.name)
    is_reading = (entry.state, entry.claimed_by, action) == ("waiting", actor.name, Action.READ)
    if is_lead or is_writing or is_reading:
        return ""
    return "it is a draft by the co-author, which nobody has taken from the inbox"
