from datetime import timedelta

import pytest
from argon2 import PasswordHasher

from authoring.checks import decisions
from authoring.errors import InputError, NotAllowedError
from authoring.people import logins
from authoring.people.logins import accounts_are_on, join, sign_in, sign_out, viewer_of
from authoring.people.permissions import OWNER, Actor
from authoring.questions import views
from authoring.releases import releases
from authoring.sets.sets import create_set
from authoring.store.tables import now
from authoring.team.accounts import invite, remove_role, set_active
from authoring.team.audit import audit_log
from authoring.team.members import add_person
from authoring.workspace import open_workspace
from schemas.protocol import Protocol
from tests.builders import ANN, ANSWER, SET, VERA

PASSWORD = "correct horse battery"
LEE = Actor("lee")


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(logins, "_hasher", PasswordHasher(1, 8, 1))
    monkeypatch.setattr(logins, "_decoy_hash", lambda: logins._hasher.hash(""))


@pytest.fixture
def db(team):
    link(team, "owner")
    return team.workspace.database


@pytest.fixture
def later(monkeypatch):
    return lambda **time: monkeypatch.setattr(logins, "now", lambda: now() + timedelta(**time))


def link(team, name, by=OWNER):
    return invite(team.workspace, by, name).removeprefix("/join/")


def test_the_first_invitation_must_be_a_leads_and_turns_accounts_on(team):
    with pytest.raises(InputError, match="Invite owner first"):
        link(team, "ann")
    assert not accounts_are_on(team.workspace.database)
    link(team, "owner")
    assert accounts_are_on(team.workspace.database)


def test_a_link_works_once_and_only_the_newest_and_not_for_ever(team, db, later):
    old, new, late = link(team, "ann"), link(team, "ann"), link(team, "vera")
    with pytest.raises(InputError, match="at least 10"):
        join(db, new, "short")
    assert viewer_of(db, join(db, new, PASSWORD)).actor == ANN
    later(days=8)
    for dead in (old, new, late, ""):
        with pytest.raises(NotAllowedError, match="Ask a lead"):
            join(db, dead, PASSWORD)


def test_a_login_survives_a_restart_and_ends_by_signing_out_or_by_age(team, db, later):
    one, other = join(db, link(team, "ann"), PASSWORD), sign_in(db, " ann ", PASSWORD)
    sign_out(db, one)
    assert not viewer_of(db, one)
    assert viewer_of(open_workspace(team.workspace.root).database, other).actor == ANN
    later(days=31)
    assert not viewer_of(db, other)


def test_no_secret_is_stored(team, db):
    secrets = [PASSWORD, link(team, "vera"), join(db, link(team, "ann"), PASSWORD)]
    with db.transaction() as session:
        ask = session.connection().exec_driver_sql
        stored = str([ask(f"SELECT * FROM {t}").all() for t in ("account", "login", "audit_event")])
    assert "$argon2id$" in stored
    assert not any(secret in stored for secret in secrets)


@pytest.mark.parametrize("name", ["ann", "nobody", "owner"])
def test_guessing_is_slowed_alike_for_every_name_and_across_processes(team, db, later, name):
    join(db, link(team, "ann"), PASSWORD)
    for _ in range(5):
        with pytest.raises(NotAllowedError, match="do not match"):
            sign_in(db, name, "")
    with pytest.raises(NotAllowedError, match="Too many tries"):
        sign_in(open_workspace(team.workspace.root).database, name, PASSWORD)
    later(seconds=11)
    assert sign_in(db, "ann", PASSWORD)


@pytest.mark.parametrize("deactivates", [False, True])
def test_a_reset_or_deactivation_ends_logins_and_the_password(team, db, deactivates):
    team.write()
    token = join(db, link(team, "ann"), PASSWORD)
    if deactivates:
        set_active(team.workspace, OWNER, "ann", active=False)
        add_person(team.workspace, OWNER, "ann", "reviewer")
        with pytest.raises(NotAllowedError, match="deactivated"):
            team.do(views.show, ANN)
        set_active(team.workspace, OWNER, "ann", active=True)
    else:
        link(team, "ann")
    assert not viewer_of(db, token)
    with pytest.raises(NotAllowedError):
        sign_in(db, "ann", PASSWORD)
    assert team.view.draft.answer == ANSWER


def test_a_lead_of_one_set_cannot_take_an_account_with_rights_elsewhere(team, db):
    create_set(team.workspace, OWNER, "other", Protocol())
    add_person(team.workspace, OWNER, "lee", "lead", "other")
    for name in ("vera", "owner", "newcomer"):
        add_person(team.workspace, LEE, name, "author", "other")
    kept = link(team, "newcomer", LEE)
    add_person(team.workspace, OWNER, "newcomer", "lead", SET)
    with pytest.raises(NotAllowedError):
        join(db, kept, PASSWORD)
    for name in ("vera", "owner", "newcomer"):
        with pytest.raises(NotAllowedError):
            link(team, name, LEE)
        with pytest.raises(NotAllowedError):
            set_active(team.workspace, LEE, name, active=False)
    with pytest.raises(NotAllowedError):
        remove_role(team.workspace, LEE, "vera", "reviewer")


def test_the_last_lead_cannot_be_lost(team, db):
    add_person(team.workspace, OWNER, "lee", "lead")
    join(db, link(team, "lee"), PASSWORD)
    for actor, name in [(LEE, "owner"), (LEE, "lee"), (OWNER, "lee")]:
        with pytest.raises(InputError):
            set_active(team.workspace, actor, name, active=False)
        with pytest.raises(InputError):
            remove_role(team.workspace, actor, name, "lead")
    join(db, link(team, "owner"), PASSWORD)
    remove_role(team.workspace, OWNER, "lee", "lead")
    with pytest.raises(NotAllowedError):
        link(team, "ann", LEE)


def test_the_audit_log_says_who_did_what_and_holds_no_answer(team):
    team.demand(approvals=1, attempts=1)
    team.write()
    team.attempts("Quillhaven's aunt")
    team.decide(decisions.overrule, VERA, "Quillhaven's aunt", "Not Quillhaven", correct=False)
    team.decide(decisions.waive, OWNER, "verification", f"{ANSWER} is plainly right")
    releases.drafts(team.workspace, OWNER, SET)
    add_person(team.workspace, OWNER, "lee", "lead", SET)
    events = audit_log(team.workspace, LEE, SET)
    assert {(event.person, event.what, event.detail) for event in events} >= {
        ("ann", "saw an answer", ""),
        ("vera", "changed a verdict", "to incorrect"),
        ("owner", "waived a check", "verification"),
        ("owner", "exported", "unchecked drafts, 1 question"),
    }
    assert [e.detail for e in events if "account" in e.what] == ["made lee lead in pilot"]
    assert "Quillhaven" not in str(events)
    assert not team.do(views.has_seen, LEE)
