"""The video player, and the button that uploads a video."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from app.desk import Desk
from app.routes import grant_file, grant_upload
from app.widgets.actions import act, eventually
from app.widgets.table import on_new_clicks
from app.widgets.text import component, html, note
from authoring.anchors.cues import too_telling
from authoring.anchors.pool import add_file
from authoring.anchors.video_preparation import reel
from authoring.jobs.definitions import PREPARE_VIDEO
from authoring.questions.views import QuestionView
from authoring.rules.gate.keys import digest
from authoring.rules.text.locators import time_range

_player, _uploader = component("player"), component("uploader")


def draw_plain(key: str, path: Path, jumps: dict[str, float] | None = None) -> None:
    """Only a player, and buttons that jump to these times."""
    data = {"src": grant_file(path), "jumps": list((jumps or {}).items())}
    _player(key=f"player-{digest(key)[:12]}", data=data, on_clicks_change=lambda: None)


def draw_anchor(
    desk: Desk, view: QuestionView, on_mark: Callable[[dict[str, Any]], object] | None = None
) -> None:
    """A question's video, with its scenes and transcript. With `on_mark`, cues can be marked."""
    if not (anchor := view.draft.video):
        return
    found = reel(desk.workspace, desk.actor, view.id, anchor.video)
    if not (found.playable or found.original.exists()):
        note(
            "This workspace's copy of the video is missing. If the question was imported, ask a "
            "lead to copy the other workspace's files folder into this one's."
        )
        return
    cues = {"Seen": anchor.seen, "Heard": anchor.heard}
    jumps = {f"{name} {time_range(c.start, c.end)}": c.start for name, c in cues.items() if c}
    jumps = {re.sub(r"(\S+)–\1$", r"\1", label): time for label, time in jumps.items()}
    if (anchor.start, anchor.end) != (0, anchor.video.seconds):
        jumps[f"Clip {time_range(anchor.start, anchor.end)}"] = anchor.start
    data = {
        "src": found.playable and grant_file(found.playable),
        "frames": f"{grant_file(found.original)}/frame",
        "start": anchor.start,
        "scenes": found.scenes,
        "lines": [(line.start, line.end, line.what) for line in found.transcript],
        "jumps": list(jumps.items()),
        "seen": anchor.seen and anchor.seen.model_dump(),
        "marks": bool(on_mark),
    }
    key = f"player-{view.id}"
    marked = on_new_clicks(key, lambda what: act(partial(on_mark, what)) if on_mark else None)
    _player(key=key, data=data, on_clicks_change=marked)
    if not found.playable:
        note("Browsers cannot play this file, so it is being converted.")
    if view.draft.anchor_node:
        work = partial(too_telling, desk.workspace, desk.actor, view.id, view.draft)
        asked = (digest(anchor), len(found.transcript))
        for warning in eventually("telling", asked, work, "Reading the cue's frame…") or []:
            html('<div class="problem advice">{}</div>', warning)


def draw_uploader(
    desk: Desk, topic: str, then: Callable[[str], object], *, several: bool = False
) -> None:
    """`then` is given the id of each video that has joined the pool."""
    workspace, actor, set_name, jobs = desk.workspace, desk.actor, desk.set.name, desk.jobs

    def receive(path: Path, name: str) -> str:
        video_id = add_file(workspace, actor, set_name, topic, path, name)
        jobs.enqueue(PREPARE_VIDEO, actor, video_id)
        return video_id

    url = grant_upload(
        digest(str(workspace.root), actor.name, set_name, topic), workspace.files, receive
    )
    arrived = on_new_clicks("uploader", lambda video_id: act(partial(then, video_id)))
    _uploader(key="uploader", data={"url": url, "several": several}, on_clicks_change=arrived)
