"""The guard and the login pages, on a real server whose page shows one of each private thing."""

import re
import sys

import httpx
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from app.login import COOKIE
from app.server import serve
from authoring.errors import InputError
from authoring.people.logins import join
from authoring.people.permissions import OWNER
from authoring.practice.film import CLIP
from authoring.sets.sets import create_set
from authoring.team.accounts import invite, remove_role
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.protocol import Protocol
from tests.browser.driver import PASSWORD, running

PUBLIC = "https://backtrail.test"
SERVER = """
import sys
from pathlib import Path
import streamlit as st
from app import routes, server
from app.screens import home as screen
from app.widgets.download import download_button
from authoring.errors import InputError
from authoring.practice.film import CLIP

def home(desk):
    download_button("Notes", "notes.txt", lambda: b"private")
    upload = routes.grant_upload(desk.actor.name, desk.workspace.files, lambda path, name: "id")
    st.text(f"{routes.grant_video(CLIP)} {upload}")

def refuse():
    raise InputError("It cannot be made.")

def files(desk):
    if st.query_params["show"] == "files":
        download_button("Page", "青 page.html", lambda: "<script></script>")
        download_button("Clip", "clip.mp4", lambda: CLIP)
        download_button("Broken", "broken.txt", refuse)
        st.download_button("Streamlit's own", b"private")

screen.draw = lambda desk: files(desk) if "show" in st.query_params else home(desk)
server.serve(Path(sys.argv[1]), "127.0.0.1", int(sys.argv[-1]))
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    made = configure(make_workspace(tmp_path_factory.mktemp("team")), OWNER, server={"url": PUBLIC})
    create_set(made, OWNER, "pilot", Protocol())
    invite(made, OWNER, "owner")
    return made


@pytest.fixture(scope="module")
def web(workspace):
    with (
        running(sys.executable, "-c", SERVER, workspace.root) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):
        yield client


def signed_in(workspace, name):
    add_person(workspace, OWNER, name, "author", "pilot")
    link = invite(workspace, OWNER, name).removeprefix("/join/")
    return {"Cookie": f"{COOKIE}={join(workspace.database, link, PASSWORD)}"}


def page(web, headers, resume=(), query=""):
    """The session's id, and all that one run of the page sends."""
    address = f"ws://127.0.0.1:{web.base_url.port}/_stcore/stream"
    protocols = ["streamlit", "none", *resume]
    with connect(address, additional_headers=headers, subprotocols=protocols, proxy=None) as socket:
        session, sent = "", ""
        if headers:
            socket.send(BackMsg(rerun_script={"query_string": query}).SerializeToString())
        while not re.search("^(script_finished|auth_redirect)", sent, re.M):
            message = ForwardMsg.FromString(socket.recv(60))
            session = message.new_session.initialize.session_id or session
            sent += str(message)
        return session, sent


def test_a_private_address_answers_only_its_person_while_they_keep_their_role(workspace, web):
    ann, bo = signed_in(workspace, "ann"), signed_in(workspace, "bo")
    session, sent = page(web, ann)
    file, video, upload = re.findall(r"/(?:file|video|upload)/[\w.]+", sent)
    asked = [("GET", file), ("GET", video), ("GET", f"{video}/frame?t=1"), ("PUT", upload)]
    asked.append(("OPTIONS", f"/_stcore/upload_file/{session}/file"))
    asked.append(("POST", file))

    def statuses(headers):
        return [web.request(method, path, headers=headers).status_code for method, path in asked]

    assert statuses(ann) == [200, 200, 200, 200, 204, 204]
    assert statuses({}) == statuses(bo) == [404] * 6
    assert page(web, ann, [session])[0] == session
    assert page(web, bo, [session])[0] != session
    remove_role(workspace, OWNER, "ann", "author", "pilot")
    assert statuses(ann) == [404] * 6


def test_a_download_is_an_attachment_and_ends_when_the_page_stops_showing_it(workspace, web):
    eve = signed_in(workspace, "eve")
    session, sent = page(web, eve, query="show=files")
    text, clip, broken, streamlits = re.findall(r"/(?:file|media)/[\w.]+", sent)
    reply = web.get(text, headers=eve)
    assert reply.text == "<script></script>"
    assert reply.headers["content-disposition"].endswith("''%E9%9D%92%20page.html")
    assert reply.headers["content-disposition"].startswith("attachment;")
    assert reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["cache-control"] == "no-store"
    assert web.get(clip, headers=eve).content == CLIP.read_bytes()
    refusal = web.post(broken, headers=eve)
    assert (refusal.status_code, refusal.text) == (400, "It cannot be made.")
    assert web.get(streamlits, headers=eve).status_code == 404

    assert text in page(web, eve, [session], "show=files")[1]
    for status in (200, 404):
        page(web, eve, [session], "show=nothing")
        assert web.get(text, headers=eve).status_code == status


def test_without_a_login_there_is_only_the_way_to_it(web):
    assert web.get("/write?q=1").headers["location"] == "/login?next=/write%3Fq%3D1"
    assert web.get("/_stcore/metrics").status_code == 303
    assert page(web, {})[1].split() == ["auth_redirect", "{", "url:", '"/login"', "}"]


@pytest.mark.parametrize(("wanted", "then"), [("/write?q=1",) * 2, ("//other.test", "/")])
def test_signing_in_sets_a_guarded_cookie_and_stays_on_this_site(workspace, web, wanted, then):
    signed_in(workspace, "cy")
    form, proxied = {"name": "cy", "password": PASSWORD}, {"Host": "backtrail.test"}
    reply = web.post("/login", params={"next": wanted}, data=form, headers=proxied)
    assert reply.headers["location"] == then
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(reply.headers["set-cookie"].split("; "))


def test_other_sites_and_bad_forms_are_refused(workspace, web):
    foreign = {**signed_in(workspace, "di"), "Origin": "http://127.0.0.1:1"}
    assert web.post("/logout", headers=foreign).status_code == 403
    with pytest.raises(InvalidStatus):
        page(web, foreign)
    assert web.get("/login", headers={"Host": "other.test"}).status_code == 400
    assert web.post("/login", data={"name": "x" * 20_000}).status_code == 413
    reply = web.post("/login", data={"name": '"><b>\0', "password": ""})
    assert "do not match" in reply.text
    assert "<b>" not in reply.text


def test_a_database_that_cannot_be_used_is_named_on_the_login_pages_too(workspace, web):
    def rename(old, new):
        with workspace.database.transaction() as db:
            db.connection().exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename("login", "away")
    try:
        assert (web.get("/").status_code, web.post("/logout").status_code) == (503, 503)
    finally:
        rename("away", "login")


def test_the_app_is_not_shared_without_accounts(tmp_path):
    with pytest.raises(InputError, match="backtrail user invite"):
        serve(tmp_path, "0.0.0.0", None)
    configure(make_workspace(tmp_path), OWNER, server={"url": PUBLIC})
    with pytest.raises(InputError, match="backtrail user invite"):
        serve(tmp_path, "127.0.0.1", None)
