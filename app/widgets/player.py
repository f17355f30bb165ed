"""This module draws the video player, and the control that uploads a video."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from app.context import PageContext
from app.routes import grant_upload, grant_video
from app.widgets.actions import load_in_background, run_action
from app.widgets.table import on_new_clicks
from app.widgets.text import component, html, note
from authoring.anchors.cues import single_sense_warnings
from authoring.anchors.pool import add_file
from authoring.anchors.video_preparation import prepared_video
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.questions.views import QuestionView
from authoring.rules.gate.keys import digest
from authoring.rules.text.locators import time_range

_player, _uploader = component("player"), component("uploader")


def draw_player(key: str, path: Path, jumps: dict[str, float] | None = None) -> None:
    """Draw a plain player for a video or audio file. `jumps` maps buttons' labels to seconds."""
    data = {"src": grant_video(path), "jumps": list((jumps or {}).items())}
    _player(key=f"player-{digest(key)[:12]}", data=data, on_clicks_change=lambda: None)


def draw_anchor_video(
    context: PageContext,
    view: QuestionView,
    on_mark: Callable[[dict[str, Any]], object] | None = None,
) -> None:
    """Draw a question's video, with its scenes and transcript, and warn if a cue tells too much.

    With `on_mark`, the author can mark the cues and the clip, and it is called with each mark.
    """
    if not (anchor := view.draft.video):
        return
    prepared = prepared_video(context.workspace, context.actor, view.id, anchor.video)
    if not (prepared.playable or prepared.original.exists()):
        note(
            "This workspace's copy of the video is missing. If the question was imported, ask a "
            "lead to copy the other workspace's files folder into this one's."
        )
        return
    cues = {"Seen": anchor.seen, "Heard": anchor.heard}
    jumps = {
        f"{name} {time_range(cue.start, cue.end)}": cue.start for name, cue in cues.items() if cue
    }
    # A range that starts and ends in the same second is shown as one time.
    jumps = {re.sub(r"(\S+)–\1$", r"\1", label): time for label, time in jumps.items()}
    if (anchor.start, anchor.end) != (0, anchor.video.seconds):
        jumps[f"Clip {time_range(anchor.start, anchor.end)}"] = anchor.start
    data = {
        "src": prepared.playable and grant_video(prepared.playable),
        "frames": f"{grant_video(prepared.original)}/frame",
        "start": anchor.start,
        "scenes": prepared.scenes,
        "lines": [(line.start, line.end, line.what) for line in prepared.transcript],
        "jumps": list(jumps.items()),
        "seen": anchor.seen and anchor.seen.model_dump(),
        "marks": bool(on_mark),
    }
    key = f"player-{view.id}"
    on_clicks = on_new_clicks(
        key, lambda mark: run_action(partial(on_mark, mark)) if on_mark else None
    )
    _player(key=key, data=data, on_clicks_change=on_clicks)
    if not prepared.playable:
        note("Browsers cannot play this file, so it is being converted.")
    if view.draft.anchor_node:
        work = partial(single_sense_warnings, context.workspace, context.actor, view.id, view.draft)
        cues_key = (digest(anchor), len(prepared.transcript))
        for warning in (
            load_in_background("telling", cues_key, work, "Reading the cue's frame…") or []
        ):
            html('<div class="problem advice">{}</div>', warning)


def draw_uploader(
    context: PageContext, topic: str, on_added: Callable[[str], object], *, several: bool = False
) -> None:
    """Draw a control that uploads videos to the set's pool, and calls `on_added` with each id."""
    workspace, actor, set_name, jobs = (
        context.workspace,
        context.actor,
        context.set.name,
        context.jobs,
    )

    def receive(path: Path, name: str) -> str:
        video_id = add_file(workspace, actor, set_name, topic, path, name)
        jobs.enqueue(PREPARE_VIDEO, actor, video_id)
        return video_id

    url = grant_upload(
        digest(str(workspace.root), actor.name, set_name, topic), workspace.files, receive
    )
    on_clicks = on_new_clicks("uploader", lambda video_id: run_action(partial(on_added, video_id)))
    _uploader(key="uploader", data={"url": url, "several": several}, on_clicks_change=on_clicks)
