"""The people of a workspace, and their roles."""

from dataclasses import dataclass
from typing import get_args

from sqlmodel import col, select

from authoring.errors import InputError
from authoring.people.events import ACCOUNT, log
from authoring.people.names import people_named
from authoring.people.permissions import Action, Actor, allowed, is_active, require, roles_of
from authoring.questions.access import find_set
from authoring.rules.text.valid_names import valid_name
from authoring.store.tables import PersonRow, RoleRow
from authoring.workspace import Workspace
from schemas.sets import Role

_HOLDERS = (
    select(RoleRow.person, RoleRow.role, RoleRow.set_name)
    .join(PersonRow)
    .filter_by(active=True)
    .order_by(col(RoleRow.id))
)


@dataclass(frozen=True)
class AddedPerson:
    """The person who was given a role, under the name that the workspace knows them by."""

    name: str
    is_new: bool
    is_active: bool
    """A deactivated person is given the role too, but cannot use it until they are reactivated."""


def add_person(
    workspace: Workspace, actor: Actor, name: str, role: str, set_name: str | None = None
) -> AddedPerson:
    """Give somebody a role, in one set or in all. They keep the roles that they have.

    A name that differs from a known one only in case, spacing or Unicode form means that person.
    """
    name = valid_name(name)
    if role not in get_args(Role):
        raise InputError(f"There is no role {role!r}. They are: {', '.join(get_args(Role))}.")
    with workspace.database.transaction() as db:
        if set_name is None:
            require(db, actor, Action.LEAD, None)
        else:
            find_set(db, actor, set_name, Action.LEAD)
        if len(known := people_named(db, name)) > 1:
            raise InputError(f"{name} could be {' or '.join(known)}. Type one of those exactly.")
        if known:
            name = known[0]
        else:
            db.add(PersonRow(name=name))
            db.flush()
        if (role, set_name) not in roles_of(db, name):
            db.add(RoleRow(person=name, role=role, set_name=set_name))
            detail = f"made {name} {role} in {set_name or 'every set'}"
            log(db, actor, ACCOUNT, detail, set_name)
        return AddedPerson(name, is_new=not known, is_active=is_active(db, name))


def roster(workspace: Workspace) -> dict[str, list[str]]:
    """Return each active person's roles as text, by name.

    No permission is checked, since this is the list from which the actor is picked.
    """
    people: dict[str, list[str]] = {}
    with workspace.database.transaction(writes=False) as db:
        for person, role, place in db.connection().execute(_HOLDERS).all():
            people.setdefault(person, []).append(f"{role} in {place}" if place else role)
    return people


def abilities(workspace: Workspace, actor: Actor, set_name: str | None) -> frozenset[Action]:
    """Return the actions that the actor's roles allow in a set, so screens can hide the others."""
    with workspace.database.transaction(writes=False) as db:
        return frozenset(action for action in Action if allowed(db, actor, action, set_name))
