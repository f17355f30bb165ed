"""A lead's actions on people's accounts: inviting, resetting, removing a role, deactivating."""

from dataclasses import dataclass
from typing import Literal

from sqlmodel import Session, col, delete, select

from authoring.errors import InputError, NotAllowedError, NotFoundError
from authoring.people.events import ACCOUNT, log
from authoring.people.logins import new_link, revoke_access
from authoring.people.names import stored_name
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
from authoring.store.tables import NO_AUTHOR, AccountRow, PersonRow, RoleRow, now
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
        people = select(PersonRow).where(PersonRow.name != NO_AUTHOR)
        for person in db.exec(people.order_by(PersonRow.name)).all():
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
    with workspace.database.transaction() as db:
        name = _managed_name(db, actor, name)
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
    with workspace.database.transaction() as db:
        name = _managed_name(db, actor, name)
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
        name = stored_name(db, name)
        what = f"{role} in {set_name or 'every set'}"
        if (role, set_name) not in roles_of(db, name):
            raise NotFoundError(f"{name} is not {what}. Settings lists everybody's roles.")
        if (role, set_name) == ("lead", None):
            _refuse_lockout(db, actor, name)
        elif role == "lead" and set_name and name == actor.name:
            _refuse_to_leave_set_unled(db, actor, set_name)
        deletion = delete(RoleRow).where(col(RoleRow.person) == name, col(RoleRow.role) == role)
        db.exec(deletion.where(col(RoleRow.set_name) == set_name))
        log(db, actor, ACCOUNT, f"took from {name} the role of {what}", set_name)


def _managed_name(db: Session, actor: Actor, typed: str) -> str:
    """Return a person's stored name, after checking that the actor may manage their account."""
    name = stored_name(db, typed)
    if not may_manage(db, actor, name):
        raise NotAllowedError(
            f"{actor.name} may not change the account of {name}: it takes a lead of "
            "every set in which they have a role."
        )
    if not db.get(PersonRow, name):
        raise NotFoundError(f"There is nobody named {name!r}. Give them a role first.")
    return name


def _refuse_lockout(db: Session, actor: Actor, name: str) -> None:
    """Refuse to take away a person's access if the workspace cannot do without it.

    That holds for the owner, as whom the command line acts, for the actor themselves, and for the
    last lead of every set who can sign in.
    """
    if name == OWNER.name:
        raise InputError(
            f"The command line acts as {name}, so that account must stay an active lead of every "
            "set. To shut somebody out of it, reset its password."
        )
    if name == actor.name:
        raise InputError("You would shut yourself out. Ask another lead to do it.")
    leads = select(RoleRow.person).where(RoleRow.role == "lead", col(RoleRow.set_name).is_(None))
    joined = select(AccountRow.person).where(AccountRow.password != "")
    if db.exec(joined.where(col(AccountRow.person).in_(leads))).all() == [name]:
        raise InputError(f"{name} is the last lead who can sign in. Invite another first.")


def _refuse_to_leave_set_unled(db: Session, actor: Actor, set_name: str) -> None:
    """Refuse to let a set's lead step down, unless it has another lead of its own who can act.

    Leads of every set do not count, because there is always one: the owner.
    """
    if allowed(db, actor, Action.LEAD, None):
        return
    leads = db.exec(select(RoleRow.person).filter_by(role="lead", set_name=set_name)).all()
    accounts = db.exec(select(AccountRow)).all()
    joined = {account.person for account in accounts if account.password}
    others = (name for name in leads if name != actor.name and is_active(db, name))
    if not any(name in joined or not accounts for name in others):
        raise InputError(
            f"You are the only lead of {set_name}. Make somebody else its lead and let them join "
            "first, or ask a lead of every set to remove your role."
        )


def _state(person: PersonRow, account: AccountRow | None) -> State:
    if not person.active:
        return "deactivated"
    if account and account.password:
        return "joined"
    waits = account and account.link and account.link_ends_at > now()
    return "invited" if waits else "needs a link"
