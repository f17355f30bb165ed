"""The Videos screen, which holds the pool of videos that a set's questions can start from."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import set_state, text_form, watch_progress
from app.widgets.player import draw_uploader
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.anchors.pool import (
    PoolVideo,
    add_links,
    claim_video,
    list_pool,
    reject_video,
    release_video,
)
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.people.permissions import Action

_TONES = {"free": "info", "claimed": "warn", "anchored": "good", "rejected": "bad", "failed": "bad"}
_MAX_ROWS = 200


def draw(context: PageContext) -> None:
    st.title("Videos")
    if not context.may(Action.WRITE):
        st.info("Only authors and leads work with the pool of videos.")
        return
    left, right = st.columns([2, 1], gap="large")
    with right:
        topic = st.selectbox("Add videos under", context.set.topics)
        draw_uploader(context, topic, lambda _: None, several=True)
        draw_links(context, topic)
    with left:
        pool = list_pool(context.workspace, context.actor, context.set.name)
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
            shown = st.pills(
                "Topic", topics, format_func=escape_markdown, label_visibility="collapsed"
            )

        def start(video_id: str) -> None:
            go_to_screen("write", q=claim_video(context.workspace, context.actor, video_id))

        draw_pool(context, [video for video in pool if shown in (None, video.topic)], start)


def draw_links(context: PageContext, topic: str) -> None:
    """Draw the form that adds videos to the pool by their addresses, under `topic`."""

    def add(text: str) -> None:
        added, skipped = add_links(context.workspace, context.actor, context.set.name, topic, text)
        set_state(skipped=skipped)
        for video_id in added:
            context.jobs.enqueue(PREPARE_VIDEO, context.actor, video_id)

    label = "YouTube links, or addresses of files"
    text_form("links", "Add to the pool", {label: "One, or a whole list"}, add, long=label)
    for reason in st.session_state.get("skipped", []):
        html('<div class="problem advice">{}</div>', reason)


def draw_pool(context: PageContext, pool: list[PoolVideo], start: Callable[[str], object]) -> None:
    """Draw a table of videos with their actions. `start` is called with the id of one to claim."""
    rows, is_lead = [], context.may(Action.LEAD)
    for video in pool[:_MAX_ROWS]:
        actions: dict[str, Callable[[], object]] = {}
        if video.state == "free":
            actions["Claim"] = partial(start, video.id)
        elif video.state == "failed":
            actions["Try again"] = partial(
                context.jobs.enqueue, PREPARE_VIDEO, context.actor, video.id
            )
        elif video.state == "rejected":
            actions["Bring back"] = partial(
                release_video, context.workspace, context.actor, video.id
            )
        elif video.mine and video.question_id:
            actions["Open"] = partial(go_to_screen, "write", q=video.question_id)
        if video.state in ("claimed", "anchored") and (video.mine or is_lead):
            actions["Give back"] = partial(
                release_video, context.workspace, context.actor, video.id
            )
        if video.state in ("free", "failed") or "Give back" in actions:
            actions["Reject"] = partial(set_state, rejecting=video.id)
        cells = [Cell(video.topic), Cell(video.state, _TONES.get(video.state, ""))]
        rows.append(Row(video.title, video.detail, cells=cells, actions=actions, id=video.id))
    for video in pool:
        if video.id == st.session_state.get("rejecting") and video.state != "rejected":
            html("<div>Reject <b>{}</b></div>", video.title)
            work = partial(reject_video, context.workspace, context.actor, video.id)
            text_form(
                "reject", "Reject it", {"Why will it not do?": "Its title names the subject"}, work
            )
    table("Videos", rows, height=520)
    if len(pool) > _MAX_ROWS:
        note(f"The newest {_MAX_ROWS}. Choose a topic to see more.")
    if downloading := {video.id for video in pool if video.state == "downloading"}:
        scope = (context.workspace, context.actor, context.set.name)
        watch_progress(
            lambda: (
                downloading
                <= {video.id for video in list_pool(*scope) if video.state == "downloading"}
            ),
            f"Downloading {len(downloading)}…",
        )
