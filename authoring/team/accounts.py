"""A lead's actions on people's accounts: inviting, resetting, removing a role, deactivating."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from sqlmodel import Session, col, delete, select

from authoring.errors import InputError, NotAllowedError, NotFoundError
from authoring.people.events import ACCOUNT, log
from authoring.people.logins import new_link, revoke_access
from authoring.people.permissions import (
    OWNER,
    Action,
    Actor,
    HeldRole,
    allowed,
    is_active,
    may_manage,
    require,
    roles_of,
)
from authoring.store.tables import AccountRow, PersonRow, RoleRow, now
from authoring.workspace import Workspace

State = Literal["joined", "invited", "needs a link", "deactivated"]


@dataclass(frozen=True)
class Member:
    """A person as a lead sees them in the list of accounts."""

    name: str
    roles: list[HeldRole]
    state: State
    managed: bool
    """Whether the lead who asked for the list may invite, reset and deactivate this person."""


def list_members(workspace: Workspace, actor: Actor, set_name: str) -> list[Member]:
    """List the people who have a role in a set. A lead of every set is shown everybody."""
    with workspace.database.transaction(writes=False) as db:
        require(db, actor, Action.LEAD, set_name)
        sees_all, members = allowed(db, actor, Action.LEAD, None), []
        accounts = {row.person: row for row in db.exec(select(AccountRow))}
        for person in db.exec(select(PersonRow).order_by(PersonRow.name)).all():
            held = sorted(roles_of(db, person.name), key=str)
            roles = [(role, place) for role, place in held if sees_all or place in (None, set_name)]
            if roles or sees_all:
                state = _state(person, accounts.get(person.name))
                managed = sees_all or may_manage(db, actor, person.name)
                members.append(Member(person.name, roles, state, managed))
        return members


def invite(workspace: Workspace, actor: Actor, name: str) -> str:
    """Make a link at which a person can choose a password, and return its path.

    The first invitation turns accounts on. An invitation is also how a password is reset: unless
    the actor invites themselves, the person's old password and logins end at once.
    """
    with _managing(workspace, actor, name) as db:
        if not is_active(db, name):
            raise InputError(f"{name} is deactivated. Reactivate them first.")
        first = not db.exec(select(AccountRow.person).limit(1)).first()
        if first and not allowed(db, Actor(name), Action.LEAD, None):
            raise InputError(
                "The first invitation turns accounts on, so it must be for a lead of every set. "
                f"Invite {OWNER.name} first."
            )
        had_password = (account := db.get(AccountRow, name)) and account.password
        if name != actor.name:
            revoke_access(db, name)
        log(db, actor, ACCOUNT, f"{'reset the password of' if had_password else 'invited'} {name}")
        return new_link(db, actor, name)


def set_active(workspace: Workspace, actor: Actor, name: str, *, active: bool) -> None:
    """Deactivate or reactivate a person.

    A deactivated person keeps their work and their roles, but can do nothing.
    """
    with _managing(workspace, actor, name) as db:
        if not active:
            _refuse_lockout(db, actor, name)
            revoke_access(db, name)
        db.get_one(PersonRow, name).active = active
        log(db, actor, ACCOUNT, f"{'reactivated' if active else 'deactivated'} {name}")


def remove_role(
    workspace: Workspace, actor: Actor, name: str, role: str, set_name: str | None = None
) -> None:
    """Take from a person a role that they hold in one set or, with no set, in every set."""
    with workspace.database.transaction() as db:
        require(db, actor, Action.LEAD, set_name)
        what = f"{role} in {set_name or 'every set'}"
        if (role, set_name) not in roles_of(db, name):
            raise NotFoundError(f"{name} is not {what}. Settings lists everybody's roles.")
        if (role, set_name) == ("lead", None):
            _refuse_lockout(db, actor, name)
        deletion = delete(RoleRow).where(col(RoleRow.person) == name, col(RoleRow.role) == role)
        db.exec(deletion.where(col(RoleRow.set_name) == set_name))
        log(db, actor, ACCOUNT, f"took from {name} the role of {what}", set_name)


@contextmanager
def _managing(workspace: Workspace, actor: Actor, name: str) -> Iterator[Session]:
    """Yield a transaction, after checking that the person exists and the actor may manage them."""
    with workspace.database.transaction() as db:
        if not may_manage(db, actor, name):
            raise NotAllowedError(
                f"{actor.name} may not change the account of {name}: it takes a lead of "
                "every set in which they have a role."
            )
        if not db.get(PersonRow, name):
            raise NotFoundError(f"There is nobody named {name!r}. Give them a role first.")
        yield db


def _refuse_lockout(db: Session, actor: Actor, name: str) -> None:
    """Refuse to take away a person's access if the workspace cannot do without it.

    That holds for the owner, as whom the command line acts, for the actor themselves, and for the
    last lead of every set who can sign in.
    """
    if name == OWNER.name:
        raise InputError(f"Commands act as {name}, who therefore stays. Reset their password.")
    if name == actor.name:
        raise InputError("You would shut yourself out. Ask another lead to do it.")
    leads = select(RoleRow.person).where(RoleRow.role == "lead", col(RoleRow.set_name).is_(None))
    joined = select(AccountRow.person).where(AccountRow.password != "")
    if db.exec(joined.where(col(AccountRow.person).in_(leads))).all() == [name]:
        raise InputError(f"{name} is the last lead who can sign in. Invite another first.")


def _state(person: PersonRow, account: AccountRow | None) -> State:
    if not person.active:
        return "deactivated"
    if account and account.password:
        return "joined"
    waits = account and account.link and account.link_ends_at > now()
    return "invited" if waits else "needs a link"
