"""The Videos screen, which holds the pool of videos that a set's questions can start from."""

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
_MAX_ROWS = 200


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
            " · ".join(
                f"{n:,} {state}" for state, n in Counter(video.state for video in pool).items()
            )
        )
        topics = sorted({video.topic for video in pool})
        shown = None
        if len(topics) > 1:
            shown = st.pills("Topic", topics, format_func=md, label_visibility="collapsed")

        def start(video_id: str) -> None:
            go("write", q=claim(desk.workspace, desk.actor, video_id))

        draw_pool(desk, [video for video in pool if shown in (None, video.topic)], start)


def draw_links(desk: Desk, topic: str) -> None:
    """Draw the form that adds videos to the pool by their addresses, under `topic`."""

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
    """Draw a table of videos with their actions. `start` is called with the id of one to claim."""
    rows, is_lead = [], desk.may(Action.LEAD)
    for video in pool[:_MAX_ROWS]:
        actions: dict[str, Callable[[], object]] = {}
        if video.state == "free":
            actions["Claim"] = partial(start, video.id)
        elif video.state == "failed":
            actions["Try again"] = partial(desk.jobs.enqueue, PREPARE_VIDEO, desk.actor, video.id)
        elif video.state == "rejected":
            actions["Bring back"] = partial(give_back, desk.workspace, desk.actor, video.id)
        elif video.mine and video.question_id:
            actions["Open"] = partial(go, "write", q=video.question_id)
        if video.state in ("claimed", "anchored") and (video.mine or is_lead):
            actions["Give back"] = partial(give_back, desk.workspace, desk.actor, video.id)
        if video.state in ("free", "failed") or "Give back" in actions:
            actions["Reject"] = partial(put, rejecting=video.id)
        cells = [Cell(video.topic), Cell(video.state, _TONES.get(video.state, ""))]
        rows.append(Row(video.title, video.detail, cells=cells, actions=actions, id=video.id))
    for video in pool:
        if video.id == st.session_state.get("rejecting") and video.state != "rejected":
            html("<div>Reject <b>{}</b></div>", video.title)
            work = partial(reject, desk.workspace, desk.actor, video.id)
            ask("reject", "Reject it", {"Why will it not do?": "Its title names the subject"}, work)
    table("Videos", rows, height=520)
    if len(pool) > _MAX_ROWS:
        note(f"The newest {_MAX_ROWS}. Choose a topic to see more.")
    if downloading := {video.id for video in pool if video.state == "downloading"}:
        scope = (desk.workspace, desk.actor, desk.set.name)
        watch(
            lambda: (
                downloading
                <= {video.id for video in list_pool(*scope) if video.state == "downloading"}
            ),
            f"Downloading {len(downloading)}…",
        )
