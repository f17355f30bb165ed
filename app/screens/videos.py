"""Videos: the set's pool of candidates."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st

from app.desk import Desk, go
from app.widgets.actions import ask, put, watch
from app.widgets.player import draw_uploader
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, md, note
from authoring.anchors.pool import Candidate, add_links, claim, give_back, list_pool, reject
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.people.permissions import Action

_TONES = {"free": "info", "claimed": "warn", "anchored": "good", "rejected": "bad", "failed": "bad"}
_MOST = 200


def draw(desk: Desk) -> None:
    st.title("Videos")
    if not desk.may(Action.WRITE):
        st.info("Only authors and leads work with the pool of videos.")
        return
    left, right = st.columns([2, 1], gap="large")
    with right:
        topic = st.selectbox("Add videos under", desk.set.topics)
        draw_uploader(desk, topic, lambda _: None, several=True)
        draw_links(desk, topic)
    with left:
        pool = list_pool(desk.workspace, desk.actor, desk.set.name)
        if not pool:
            note("No videos yet. Add some, then claim one to start a question from it.")
            return
        note(
            " · ".join(f"{n:,} {state}" for state, n in Counter(one.state for one in pool).items())
        )
        topics = sorted({one.topic for one in pool})
        shown = None
        if len(topics) > 1:
            shown = st.pills("Topic", topics, format_func=md, label_visibility="collapsed")

        def start(video_id: str) -> None:
            go("write", q=claim(desk.workspace, desk.actor, video_id))

        draw_pool(desk, [one for one in pool if shown in (None, one.topic)], start)


def draw_links(desk: Desk, topic: str) -> None:
    def add(text: str) -> None:
        added, skipped = add_links(desk.workspace, desk.actor, desk.set.name, topic, text)
        put(skipped=skipped)
        for video_id in added:
            desk.jobs.enqueue(PREPARE_VIDEO, desk.actor, video_id)

    label = "YouTube links, or addresses of files"
    ask("links", "Add to the pool", {label: "One, or a whole list"}, add, long=label)
    for reason in st.session_state.get("skipped", []):
        html('<div class="problem advice">{}</div>', reason)


def draw_pool(desk: Desk, pool: list[Candidate], start: Callable[[str], object]) -> None:
    rows, leads = [], desk.may(Action.LEAD)
    for one in pool[:_MOST]:
        actions: dict[str, Callable[[], object]] = {}
        if one.state == "free":
            actions["Claim"] = partial(start, one.id)
        elif one.state == "failed":
            actions["Try again"] = partial(desk.jobs.enqueue, PREPARE_VIDEO, desk.actor, one.id)
        elif one.state == "rejected":
            actions["Bring back"] = partial(give_back, desk.workspace, desk.actor, one.id)
        elif one.mine and one.question_id:
            actions["Open"] = partial(go, "write", q=one.question_id)
        if one.state in ("claimed", "anchored") and (one.mine or leads):
            actions["Give back"] = partial(give_back, desk.workspace, desk.actor, one.id)
        if one.state in ("free", "failed") or "Give back" in actions:
            actions["Reject"] = partial(put, rejecting=one.id)
        cells = [Cell(one.topic), Cell(one.state, _TONES.get(one.state, ""))]
        rows.append(Row(one.title, one.detail, cells=cells, actions=actions, id=one.id))
    for one in pool:
        if one.id == st.session_state.get("rejecting") and one.state != "rejected":
            html("<div>Reject <b>{}</b></div>", one.title)
            work = partial(reject, desk.workspace, desk.actor, one.id)
            ask("reject", "Reject it", {"Why will it not do?": "Its title names the subject"}, work)
    table("Videos", rows, height=520)
    if len(pool) > _MOST:
        note(f"The newest {_MOST}. Choose a topic to see more.")
    if coming := {one.id for one in pool if one.state == "downloading"}:
        here = (desk.workspace, desk.actor, desk.set.name)
        watch(
            lambda: coming <= {one.id for one in list_pool(*here) if one.state == "downloading"},
            f"Downloading {len(coming)}…",
        )
