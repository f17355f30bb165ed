"""Step 1, from a video: two cues, and the one item that they point to."""

from functools import partial
from typing import Any, Literal

import streamlit as st

from app.screens.videos import draw_links, draw_pool
from app.screens.write.sheet import Sheet
from app.widgets.actions import act, ask, eventually, mirror, start, watch
from app.widgets.lists import draw_items
from app.widgets.player import draw_anchor, draw_uploader
from app.widgets.text import html, note
from authoring.anchors.cues import add_page, anchor_video_on, items_in_cues, mark, trim
from authoring.anchors.pool import claim, list_pool, reject
from authoring.anchors.resolve import resolve
from authoring.anchors.video_preparation import Reel, reel, use_subtitles
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.jobs.jobs import Progress
from schemas.graph import Item
from schemas.trail import VideoAnchor


def choose(sheet: Sheet) -> None:
    desk = sheet.desk

    def take(video_id: str) -> None:
        claim(desk.workspace, desk.actor, video_id, sheet.view.id)

    note("Find a video whose subject can be told only from its picture and its sound together.")
    pool = list_pool(desk.workspace, desk.actor, desk.set.name)
    draw_pool(desk, [one for one in pool if one.state in ("free", "downloading", "failed")], take)
    draw_uploader(desk, sheet.draft.topic, take)
    draw_links(desk, sheet.draft.topic)


def draw(sheet: Sheet, anchor: VideoAnchor) -> None:
    def marked(what: dict[str, Any]) -> None:
        cue = what.pop("cue")
        sheet.apply(trim, **what) if cue == "clip" else sheet.apply(mark, cue, **what)

    desk = sheet.desk
    pool = list_pool(desk.workspace, desk.actor, desk.set.name)
    video_id = next((one.id for one in pool if one.question_id == sheet.view.id), None)

    def progress() -> Progress:
        return desk.jobs.progress(PREPARE_VIDEO, desk.actor, video_id) if video_id else Progress()

    # Both are read before anything is drawn, so that no change can slip in unseen.
    now = partial(reel, *sheet.who, anchor.video)
    state, shown = progress(), now()
    draw_anchor(desk, sheet.view, marked)
    with st.container(horizontal=True, gap="xsmall"):
        _what(sheet, anchor, "seen", "What is seen", "A plaque of Orvane College")
        _what(sheet, anchor, "heard", "What is heard", "The words, or the sound")
    _item(sheet, anchor)
    if state.running:
        watch(lambda: progress().running and now() == shown, "Finding scenes and words…")
    elif state.problem:
        html('<div class="problem">{}</div>', state.problem)
    _about(sheet, anchor, video_id, shown)


def _what(
    sheet: Sheet, anchor: VideoAnchor, sense: Literal["seen", "heard"], label: str, example: str
) -> None:
    cue = getattr(anchor, sense)
    key = mirror(sheet.state.key(sense), cue.what if cue else "")
    st.text_input(
        label,
        key=key,
        placeholder=example if cue else "Mark it above first",
        disabled=not cue,
        on_change=lambda: act(sheet.edit(mark, sense, what=st.session_state.get(key))),
    )


def _item(sheet: Sheet, anchor: VideoAnchor) -> None:
    desk, node = sheet.desk, sheet.draft.anchor_node
    if node:
        html(
            '<div>The anchor is <b>{}</b> <span class="note">{}</span></div>',
            node.label,
            node.description,
        )
    label = (
        "Choose another item, which replaces the trail and the answer"
        if node
        else "Who or what is it?"
    )
    key = sheet.state.video_subject.key
    typed = st.text_input(label, key=key, placeholder="A name, then Enter").strip()
    said = tuple(cue.what for cue in (anchor.seen, anchor.heard) if cue and cue.what)
    if typed:
        work = partial(resolve, desk.workspace, desk.actor, typed, desk.set.name)
    elif said and not node:
        work = partial(items_in_cues, *sheet.who, sheet.draft)
    else:
        return

    def go_on(_: None) -> None:
        sheet.state.video_subject.set("")
        sheet.state.open_facts()

    def take(item: Item) -> None:
        start("Reading its facts…", partial(anchor_video_on, *sheet.who, item), go_on)

    items = eventually("resolve", (typed, said), work, "Looking it up…", sheet.offer_practice)
    if items == []:
        note("No item has that name." if typed else "The cues name no item. Type its name.")
    draw_items(items or [], take, height=220)


def _about(sheet: Sheet, anchor: VideoAnchor, video_id: str | None, shown: Reel) -> None:
    desk, video = sheet.desk, anchor.video
    if video.has_sound and not shown.transcript:
        note("It has no transcript. Add subtitles below, or type what is heard.")
    with st.expander("Its page, subtitles, and rejecting it", type="compact"):
        for text in (video.name, video.url, video.page_text[:1500], video.licence):
            if text:
                note(text)

        if not video.channel:
            text = "Its page's title, description and tags"
            fields = {"The address of its page": "", text: "", "Its licence": ""}
            ask(
                sheet.state.key("its page"),
                "Add to its page",
                fields,
                sheet.edit(add_page),
                long=text,
            )

        def use() -> None:
            if file := st.session_state.get(sheet.state.key("subtitles")):
                act(partial(use_subtitles, *sheet.who, video, file.getvalue()))

        st.file_uploader(
            "Subtitles: SRT, VTT or ASS", key=sheet.state.key("subtitles"), on_change=use
        )
        if video_id:
            note("Rejecting it clears this question's cues and trail. History keeps them.")
            work = partial(reject, desk.workspace, desk.actor, video_id)
            ask(sheet.state.key("reject"), "Reject the video", {"Why will it not do?": ""}, work)
