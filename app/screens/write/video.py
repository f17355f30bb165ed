"""This module draws step 1 for a video: marking two cues, and choosing the item they point to."""

from functools import partial
from typing import Any, Literal

import streamlit as st

from app.screens.videos import draw_links, draw_pool
from app.screens.write.screen import WriteScreen
from app.widgets.actions import (
    load_in_background,
    run_action,
    start_in_background,
    text_form,
    watch_progress,
)
from app.widgets.lists import draw_items
from app.widgets.player import draw_anchor_video, draw_uploader
from app.widgets.stored_fields import stored_field
from app.widgets.text import html, note
from authoring.anchors.claims import reject_entry
from authoring.anchors.cues import (
    add_video_page,
    anchor_video_on,
    items_in_cues,
    mark_cue,
    trim_clip,
)
from authoring.anchors.pool import claim_video, list_pool
from authoring.anchors.resolve import resolve
from authoring.anchors.video_preparation import PreparedVideo, prepared_video, use_subtitles
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.jobs.jobs import JobProgress
from authoring.questions.pool_claims import VIDEOS
from schemas.graph import Item
from schemas.trail import VideoAnchor


def draw_choice(screen: WriteScreen) -> None:
    """Draw the ways to give a question its video: from the set's pool, by upload, or by link."""
    context = screen.context

    def take(video_id: str) -> None:
        claim_video(context.workspace, context.actor, video_id, screen.view.id)

    note("Find a video whose subject can be told only from its picture and its sound together.")
    pool = list_pool(context.workspace, context.actor, context.set.name)
    draw_pool(
        context,
        [pooled for pooled in pool if pooled.state in ("free", "downloading", "failed")],
        take,
    )
    draw_uploader(context, screen.draft.topic, take)
    draw_links(context, screen.draft.topic)


def draw(screen: WriteScreen, anchor: VideoAnchor) -> None:
    """Draw the question's video, the fields for its two cues, and the choice of its item."""

    def on_mark(changes: dict[str, Any]) -> None:
        cue = changes.pop("cue")
        if cue == "clip":
            screen.apply(trim_clip, **changes)
        else:
            screen.apply(mark_cue, cue, **changes)

    context = screen.context
    pool = list_pool(context.workspace, context.actor, context.set.name)
    video_id = next((pooled.id for pooled in pool if pooled.question_id == screen.view.id), None)

    def progress() -> JobProgress:
        return (
            context.jobs.progress(PREPARE_VIDEO, context.actor, video_id)
            if video_id
            else JobProgress()
        )

    # The job's progress and its results are read before anything is drawn, so that the watch
    # below notices every later change.
    read_prepared = partial(prepared_video, *screen.arguments, anchor.video)
    job, prepared = progress(), read_prepared()
    draw_anchor_video(context, screen.view, on_mark)
    with st.container(horizontal=True, gap="xsmall"):
        _draw_cue_text(screen, anchor, "seen", "What is seen", "A plaque of Orvane College")
        _draw_cue_text(screen, anchor, "heard", "What is heard", "The words, or the sound")
    _draw_item_choice(screen, anchor)
    if job.running:
        watch_progress(
            lambda: progress().running and read_prepared() == prepared, "Finding scenes and words…"
        )
    elif job.problem:
        html('<div class="problem">{}</div>', job.problem)
    _draw_details(screen, anchor, video_id, prepared)


def _draw_cue_text(
    screen: WriteScreen,
    anchor: VideoAnchor,
    sense: Literal["seen", "heard"],
    label: str,
    example: str,
) -> None:
    """Draw the field that says what is seen or heard. It is disabled until that cue is marked."""
    cue = getattr(anchor, sense)
    stored_field(
        st.text_input,
        label,
        cue.what if cue else "",
        lambda what: screen.apply(mark_cue, sense, what=what),
        key=screen.state.key(sense),
        placeholder=example if cue else "Mark it above first",
        disabled=not cue,
    )


def _draw_item_choice(screen: WriteScreen, anchor: VideoAnchor) -> None:
    """Draw the items that the typed name, or else the cues, may mean, to choose the anchor from."""
    context, node = screen.context, screen.draft.anchor_node
    if node:
        html(
            '<div>The anchor is <b>{}</b> <span class="note">{}</span></div>',
            node.label,
            node.description,
        )
    label = "Choose another item" if node else "Who or what is it?"
    key = screen.state.video_subject.key
    typed = st.text_input(label, key=key, placeholder="A name, then Enter").strip()
    cue_texts = tuple(cue.what for cue in (anchor.seen, anchor.heard) if cue and cue.what)
    if typed:
        work = partial(resolve, context.workspace, context.actor, typed, context.set.name)
    elif cue_texts and not node:
        work = partial(items_in_cues, *screen.arguments, screen.draft)
    else:
        return

    def open_facts(_: None) -> None:
        screen.state.video_subject.set("")
        screen.state.open_facts(None)

    def take(item: Item) -> None:
        start_in_background(
            "Reading its facts…", partial(anchor_video_on, *screen.arguments, item), open_facts
        )

    items = load_in_background(
        "resolve", (typed, cue_texts), work, "Looking it up…", screen.offer_practice
    )
    if items == []:
        note("No item has that name." if typed else "The cues name no item. Type its name.")
    draw_items(items or [], take)


def _draw_details(
    screen: WriteScreen, anchor: VideoAnchor, video_id: str | None, prepared: PreparedVideo
) -> None:
    """Draw the video's page text, and forms to add to that, add subtitles or reject the video."""
    context, video = screen.context, anchor.video
    if video.has_sound and not prepared.transcript:
        note("It has no transcript. Add subtitles below, or type what is heard.")
    with st.expander("Its page, subtitles, and rejecting it", type="compact"):
        for text in (video.name, video.url, video.page_text[:1500], video.licence):
            if text:
                note(text)

        if not video.channel:
            text = "Its page's title, description and tags"
            fields = {"The address of its page": "", text: "", "Its licence": ""}
            text_form(
                screen.state.key("its page"),
                "Add to its page",
                fields,
                screen.edit_callback(add_video_page),
                long=text,
            )

        def add_subtitles() -> None:
            if file := st.session_state.get(screen.state.key("subtitles")):
                run_action(partial(use_subtitles, *screen.arguments, video, file.getvalue()))

        st.file_uploader(
            "Subtitles: SRT, VTT or ASS", key=screen.state.key("subtitles"), on_change=add_subtitles
        )
        if video_id:
            note("Rejecting it takes the video and its cues from this question. The rest stays.")
            work = partial(reject_entry, context.workspace, context.actor, VIDEOS, video_id)
            text_form(
                screen.state.key("reject"), "Reject the video", {"Why will it not do?": ""}, work
            )
