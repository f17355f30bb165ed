from datetime import timedelta

import pytest
from argon2 import PasswordHasher
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from authoring.checks import decisions
from authoring.errors import InputError, NotAllowedError
from authoring.people import logins
from authoring.people.logins import accounts_are_on, join, sign_in, sign_out, viewer_of
from authoring.people.permissions import OWNER, Actor
from authoring.questions import views
from authoring.releases import releases
from authoring.sets.sets import create_set, list_sets
from authoring.store.tables import PersonRow, RoleRow, now
from authoring.team.accounts import invite, remove_role, set_active
from authoring.team.audit import audit_log
from authoring.team.members import add_person, roster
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


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("R7", "r7"),
        ("R7", "Ｒ７"),
        ("Zoë Lind", " zoe\u0308\u00a0 LIND "),
        ("Strauß", "STRAUSS"),
        ("owner", "Owner"),
    ],
)
def test_another_way_to_type_a_name_is_the_same_account(team, db, name, typed):
    add_person(team.workspace, OWNER, name, "reviewer")
    before = set(roster(team.workspace))
    added = add_person(team.workspace, OWNER, typed, "author")
    assert (added.name, added.is_new, set(roster(team.workspace))) == (name, False, before)
    join(db, link(team, typed), PASSWORD)
    assert viewer_of(db, sign_in(db, typed, PASSWORD)).actor == Actor(name)
    remove_role(team.workspace, OWNER, typed, "author")
    assert "author" not in roster(team.workspace)[name]


def test_names_that_differ_in_an_accent_or_a_word_break_are_different_people(team):
    names = ["Rene", "René", "Ann Ali", "Anna Li"]
    assert [add_person(team.workspace, OWNER, name, "author").name for name in names] == names


def test_two_accounts_that_an_older_release_let_differ_only_in_case_both_work(team, db):
    with db.transaction() as session:
        session.add_all(PersonRow(name=name) for name in ("Kim", "kim"))
        session.flush()
        session.add_all(RoleRow(person=name, role="author") for name in ("Kim", "kim"))
    for name in ("Kim", "kim"):
        assert add_person(team.workspace, OWNER, name, "reviewer").name == name
        join(db, link(team, name), PASSWORD + name)
    for name in ("Kim", "kim"):
        assert viewer_of(db, sign_in(db, name, PASSWORD + name)).actor == Actor(name)
    for name in ("kim", "KIM"):
        with pytest.raises(NotAllowedError, match="do not match"):
            sign_in(db, name, PASSWORD + "Kim")
    with pytest.raises(InputError, match="could be Kim or kim"):
        add_person(team.workspace, OWNER, "KIM", "author")
    set_active(team.workspace, OWNER, "kim", active=False)
    assert {"Kim", "kim"} & set(roster(team.workspace)) == {"Kim"}


@pytest.mark.parametrize("name", ["vera", "nobody"])
def test_typing_a_name_in_other_ways_gives_no_more_guesses(team, db, name):
    join(db, link(team, "vera"), PASSWORD)
    for typed in (name, name.upper(), name.title(), f" {name}", name.title().swapcase()):
        with pytest.raises(NotAllowedError, match="do not match"):
            sign_in(db, typed, "")
    with pytest.raises(NotAllowedError, match="Too many tries"):
        sign_in(db, name[:-1] + name[-1].upper(), PASSWORD)


def test_a_sets_only_lead_cannot_step_down_until_another_can_act(team, db):
    def refused():
        with pytest.raises(InputError, match="only lead of pilot"):
            remove_role(team.workspace, LEE, "Lee", "lead", SET)

    add_person(team.workspace, OWNER, "lee", "lead", SET)
    refused()
    add_person(team.workspace, LEE, "mo", "lead", SET)
    refused()  # Mo has not joined.
    join(db, link(team, "mo"), PASSWORD)
    set_active(team.workspace, OWNER, "mo", active=False)
    refused()
    set_active(team.workspace, OWNER, "mo", active=True)
    join(db, link(team, "mo"), PASSWORD)
    remove_role(team.workspace, LEE, "lee", "lead", SET)
    remove_role(team.workspace, OWNER, "mo", "lead", SET)
    assert not {"lee", "mo"} & set(roster(team.workspace))


def test_without_accounts_a_second_lead_need_not_have_joined(team):
    for name in ("lee", "mo"):
        add_person(team.workspace, OWNER, name, "lead", SET)
    remove_role(team.workspace, LEE, "lee", "lead", SET)
    with pytest.raises(InputError, match="only lead"):
        remove_role(team.workspace, Actor("mo"), "mo", "lead", SET)


def _people_tab(context):
    from app.screens import people

    people.draw(context)


def test_the_screen_offers_a_deactivated_person_the_way_back_and_shows_no_stale_link(team, db):
    def press(label):
        next(button for button in screen.button if button.label == label).click().run()
        assert not screen.exception

    def add(name):
        screen.text_input(key="person Name").set_value(name)
        press("Add to this set")

    def invited():
        return [one.value.split()[4].rstrip("\\.") for one in screen.success]

    set_active(team.workspace, OWNER, "vera", active=False)
    context = PageContext(team.workspace, OWNER, list_sets(team.workspace, OWNER)[0])
    screen = AppTest.from_function(_people_tab, args=[context], default_timeout=60).run()
    add("mo")
    assert invited() == ["mo"]
    add("Vera")
    assert invited() == []
    assert "vera is deactivated" in screen.warning[0].value
    press("Reactivate vera")
    assert (invited(), list(screen.warning)) == (["vera"], [])
    join(db, screen.session_state["link"][1].removeprefix("/join/"), PASSWORD)
    screen.run()
    assert invited() == []
