"""The Videos screen, which holds the pool of videos that a set's questions can start from."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import set_state, text_form, watch_progress
from app.widgets.player import draw_uploader
from app.widgets.pool import Actions, draw_entries
from app.widgets.text import escape_markdown, html, note
from authoring.anchors.claims import PoolEntry
from authoring.anchors.pool import add_links, claim_video, list_pool, release_video
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.people.permissions import Action
from authoring.questions.pool_claims import VIDEOS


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


def draw_pool(context: PageContext, pool: list[PoolEntry], start: Callable[[str], object]) -> None:
    """Draw a table of videos with their actions. `start` is called with the id of one to claim."""

    def actions_for(video: PoolEntry) -> Actions:
        if video.state == "free":
            return {"Claim": partial(start, video.id)}
        if video.state == "failed":
            return {
                "Try again": partial(context.jobs.enqueue, PREPARE_VIDEO, context.actor, video.id)
            }
        if video.state == "rejected":
            return {
                "Bring back": partial(release_video, context.workspace, context.actor, video.id)
            }
        return {}

    draw_entries(context, VIDEOS, pool, "Its title names the subject", actions_for, height=520)
    if downloading := {video.id for video in pool if video.state == "downloading"}:
        scope = (context.workspace, context.actor, context.set.name)
        watch_progress(
            lambda: (
                downloading
                <= {video.id for video in list_pool(*scope) if video.state == "downloading"}
            ),
            f"Downloading {len(downloading)}…",
        )
