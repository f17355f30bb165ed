"""Signing in: invitation links, passwords and login tokens. Only their hashes are stored."""

import hashlib
import math
import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlmodel import Session, col, delete, select

from authoring.errors import InputError, NotAllowedError
from authoring.people.events import ACCOUNT, log
from authoring.people.names import name_key, stored_name
from authoring.people.permissions import Actor, HeldRole, is_active, may_manage, roles_of
from authoring.rules.text.words import pluralise
from authoring.store.database import Database
from authoring.store.tables import AccountRow, GuessRow, LoginRow, now

LINK_LASTS, LOGIN_LASTS = timedelta(days=7), timedelta(days=30)
SHORTEST_PASSWORD = 10
_FREE_TRIES, _LONGEST_WAIT_SECONDS = 5, 300
_JOIN_PATH = "/join/"
_hasher = PasswordHasher()
_ANY_ACCOUNT = select(AccountRow.person).limit(1)


@dataclass(frozen=True)
class Viewer:
    """A signed-in person, and the roles that they held when their login was checked."""

    actor: Actor
    roles: frozenset[HeldRole]


def accounts_are_on(database: Database) -> bool:
    """Return whether people must sign in. The first invitation turns that on permanently."""
    with database.transaction(writes=False) as db:
        return db.connection().scalar(_ANY_ACCOUNT) is not None


def viewer_of(database: Database, token: str) -> Viewer | None:
    """Return who holds this login token, or None if it is unknown, expired or deactivated."""
    with database.transaction(writes=False) as db:
        login = db.get(LoginRow, _digest(token))
        if not (login and login.ends_at > now() and is_active(db, login.person)):
            return None
        return Viewer(Actor(login.person), roles_of(db, login.person))


def new_link(db: Session, actor: Actor, name: str) -> str:
    """Make a single-use link at which `name` can choose a password, and return its path.

    Any earlier link of theirs stops working.
    """
    account, token = db.get(AccountRow, name) or AccountRow(person=name), secrets.token_urlsafe(32)
    account.link, account.link_by = _digest(token), actor.name
    account.link_ends_at = now() + LINK_LASTS
    db.add(account)
    return _JOIN_PATH + token


def is_link_unused(database: Database, path: str) -> bool:
    """Say whether a path that `new_link` returned can still be used."""
    try:
        invitee_of(database, path.removeprefix(_JOIN_PATH))
    except NotAllowedError:
        return False
    return True


def revoke_access(db: Session, name: str) -> None:
    """Sign a person out everywhere, and cancel their password and their invitation link."""
    if account := db.get(AccountRow, name):
        account.password = account.link = ""
    db.exec(delete(LoginRow).where(col(LoginRow.person) == name))


def invitee_of(database: Database, link: str) -> str:
    """Return the name of the person whom a link invites, or raise if it is no longer valid.

    This does not use the link up, since chat programs open links without being asked.
    """
    with database.transaction(writes=False) as db:
        return _account_for_link(db, link).person


def join(database: Database, link: str, password: str) -> str:
    """Set a password through an invitation link, which is used up, and return a login token."""
    invitee_of(database, link)  # before the costly hash
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    hashed = _hasher.hash(password)
    with database.transaction() as db:
        account = _account_for_link(db, link)
        revoke_access(db, account.person)
        account.password = hashed
        log(db, Actor(account.person), ACCOUNT, "chose a password")
        return _new_login(db, account.person)


def sign_in(database: Database, name: str, password: str) -> str:
    """Check a name and a password, and return a new login token.

    An unknown name takes as long as a wrong password and gives the same error, so that names cannot
    be discovered.
    """
    with database.transaction() as db:
        name = stored_name(db, name.replace("\0", ""))
        account = db.get(AccountRow, name)
        # Typing a name in another way must give no more tries, whether or not it has an account.
        _count_try(db, name if account else name_key(name))
        hashed = account.password if account else ""
    wrong = NotAllowedError("That name and password do not match. A lead can send you a new link.")
    try:
        _hasher.verify(hashed or _decoy_hash(), password)
    except VerificationError:
        raise wrong from None
    with database.transaction() as db:
        # A lead may have reset it while the hash was worked out.
        if not hashed or db.get_one(AccountRow, name).password != hashed:
            raise wrong
        return _new_login(db, name)


def sign_out(database: Database, token: str) -> None:
    with database.transaction() as db:
        db.exec(delete(LoginRow).where(col(LoginRow.token) == _digest(token)))


def _account_for_link(db: Session, link: str) -> AccountRow:
    """Return the account that a link is for, or raise if the link is no longer valid."""
    account = db.exec(select(AccountRow).where(AccountRow.link == _digest(link))).first()
    # Whoever made the link may have kept it, so it must not reach rights that were given since.
    if not (
        account
        and account.link_ends_at > now()
        and may_manage(db, Actor(account.link_by), account.person)
    ):
        raise NotAllowedError("This link has been used, or has ended. Ask a lead for a new one.")
    return account


def _count_try(db: Session, name: str) -> None:
    """Count a try at signing in, or refuse it if there have been too many too recently.

    It is counted before the password is checked, so that many tries at once gain nothing.
    """
    db.exec(delete(GuessRow).where(col(GuessRow.next_at) < now() - timedelta(days=1)))
    row = db.get(GuessRow, _digest(name)) or GuessRow(name=_digest(name))
    if row.tries >= _FREE_TRIES and (wait := (row.next_at - now()).total_seconds()) > 0:
        raise NotAllowedError(f"Too many tries. Wait {pluralise(math.ceil(wait), 'second')}.")
    row.tries += 1
    pause = min(_LONGEST_WAIT_SECONDS, 10 * 2 ** max(0, row.tries - _FREE_TRIES))
    row.next_at = now() + timedelta(seconds=pause)
    db.add(row)


def _new_login(db: Session, name: str) -> str:
    """Store a new login and return its token. The person's count of failed tries is cleared."""
    db.exec(delete(GuessRow).where(col(GuessRow.name) == _digest(name)))
    db.exec(delete(LoginRow).where(col(LoginRow.ends_at) < now()))
    token = secrets.token_urlsafe(32)
    db.add(LoginRow(token=_digest(token), person=name, ends_at=now() + LOGIN_LASTS))
    return token


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@cache
def _decoy_hash() -> str:
    """Return the hash of a random password, to verify against when a name has no password."""
    return _hasher.hash(secrets.token_bytes(32))
