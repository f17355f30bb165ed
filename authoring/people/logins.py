"""Proving who one is: links, passwords and logins. Only hashes of them are stored."""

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
from authoring.people.permissions import Actor, HeldRole, is_active, may_manage, roles_of
from authoring.rules.text.words import counted, squeeze
from authoring.store.database import Database
from authoring.store.tables import AccountRow, GuessRow, LoginRow, now

LINK_LASTS, LOGIN_LASTS = timedelta(days=7), timedelta(days=30)
SHORTEST_PASSWORD = 10
_FREE_TRIES, _LONGEST_WAIT = 5, 300
_hasher = PasswordHasher()
_ANY_ACCOUNT = select(AccountRow.person).limit(1)


@dataclass(frozen=True)
class Viewer:
    """Somebody who is signed in, and the roles that they had when this was asked."""

    actor: Actor
    roles: frozenset[HeldRole]


def accounts_are_on(database: Database) -> bool:
    """The first invitation turns them on, for good."""
    with database.transaction(writes=False) as db:
        return db.connection().scalar(_ANY_ACCOUNT) is not None


def viewer_of(database: Database, token: str) -> Viewer | None:
    with database.transaction(writes=False) as db:
        login = db.get(LoginRow, _digest(token))
        if not (login and login.ends_at > now() and is_active(db, login.person)):
            return None
        return Viewer(Actor(login.person), roles_of(db, login.person))


def new_link(db: Session, actor: Actor, name: str) -> str:
    """The path at which `name` can choose a password, once. An earlier one stops working."""
    account, token = db.get(AccountRow, name) or AccountRow(person=name), secrets.token_urlsafe(32)
    account.link, account.link_by = _digest(token), actor.name
    account.link_ends_at = now() + LINK_LASTS
    db.add(account)
    return f"/join/{token}"


def shut_out(db: Session, name: str) -> None:
    """End somebody's logins, their password and their link."""
    if account := db.get(AccountRow, name):
        account.password = account.link = ""
    db.exec(delete(LoginRow).where(col(LoginRow.person) == name))


def invited(database: Database, link: str) -> str:
    """Whose link this is. Looking does not use it up, as chat programs open links unasked."""
    with database.transaction(writes=False) as db:
        return _account_at(db, link).person


def join(database: Database, link: str, password: str) -> str:
    """Use up a link to set a password. Gives a login."""
    invited(database, link)  # before the costly hash
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    hashed = _hasher.hash(password)
    with database.transaction() as db:
        account = _account_at(db, link)
        shut_out(db, account.person)
        account.password = hashed
        log(db, Actor(account.person), ACCOUNT, "chose a password")
        return _new_login(db, account.person)


def sign_in(database: Database, name: str, password: str) -> str:
    """Gives a login. An unknown name takes as long as a wrong password, and reads the same."""
    name = squeeze(name.replace("\0", ""))
    with database.transaction() as db:
        _count_try(db, name)
        account = db.get(AccountRow, name)
        hashed = account.password if account else ""
    wrong = NotAllowedError("That name and password do not match. A lead can send you a new link.")
    try:
        _hasher.verify(hashed or _decoy(), password)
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


def _account_at(db: Session, link: str) -> AccountRow:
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
    """A try is counted before it is judged, so that many at once gain nothing."""
    db.exec(delete(GuessRow).where(col(GuessRow.next_at) < now() - timedelta(days=1)))
    row = db.get(GuessRow, _digest(name)) or GuessRow(name=_digest(name))
    if row.tries >= _FREE_TRIES and (wait := (row.next_at - now()).total_seconds()) > 0:
        raise NotAllowedError(f"Too many tries. Wait {counted(math.ceil(wait), 'second')}.")
    row.tries += 1
    pause = min(_LONGEST_WAIT, 10 * 2 ** max(0, row.tries - _FREE_TRIES))
    row.next_at = now() + timedelta(seconds=pause)
    db.add(row)


def _new_login(db: Session, name: str) -> str:
    db.exec(delete(GuessRow).where(col(GuessRow.name) == _digest(name)))
    db.exec(delete(LoginRow).where(col(LoginRow.ends_at) < now()))
    token = secrets.token_urlsafe(32)
    db.add(LoginRow(token=_digest(token), person=name, ends_at=now() + LOGIN_LASTS))
    return token


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_bytes(32))
