"""The slow work on a video: download, transcript, a copy that plays, and scenes."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import col, select, update

from authoring.anchors.pool import open_video, settle, stored
from authoring.errors import BacktrailError, InputError
from authoring.outside.videos.download import download
from authoring.outside.videos.links import read_link
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise_question, shown_question
from authoring.questions.likeness import anchor_key
from authoring.solving import footage
from authoring.store.files import whole_file
from authoring.store.tables import LikenessRow, QuestionRow
from authoring.workspace import Workspace
from schemas.video import Cue, Video

_STAND_IN_SCENES = 12


@dataclass(frozen=True)
class Reel:
    """What there is to show of a video so far."""

    original: Path
    playable: Path | None
    scenes: list[float]
    transcript: list[Cue]


def prepare(workspace: Workspace, actor: Actor, video_id: str) -> None:
    """Do what is still due for a video of the pool, quickest first."""
    from authoring.reading import speech
    from authoring.reading.video import clips, frames, tracks

    if not (video := _downloaded(workspace, actor, video_id)):
        return
    files, sha256 = workspace.files, video.sha256
    path = files.path(sha256)
    if not footage.transcript(workspace, sha256) and (lines := tracks.subtitles(path)):
        keep_transcript(workspace, sha256, lines)
    if not _playable(workspace, sha256):
        clips.write_clip(path, files.derived(sha256, "playable.mp4"), 0, video.seconds)
    if not files.derived(sha256, "scenes.json").exists():
        times = frames.scenes(path)
        with whole_file(files.derived(sha256, "scenes.json")) as stream:
            stream.write(json.dumps(times).encode())
    model = workspace.settings.speech.model
    is_due = video.has_sound and not files.derived(sha256, "transcript.json").exists()
    if is_due and model and speech.is_installed():
        lines = speech.transcribe(path, model)
        # Subtitles may have been uploaded meanwhile.
        keep_transcript(workspace, sha256, footage.transcript(workspace, sha256) or lines)


def reel(workspace: Workspace, actor: Actor, question_id: str, video: Video) -> Reel:
    with shown_question(workspace, actor, question_id):
        pass
    found = workspace.files.derived(video.sha256, "scenes.json")
    scenes: list[float] = json.loads(found.read_text()) if found.exists() else []
    if len(scenes) < 2:
        scenes = [video.seconds * n / _STAND_IN_SCENES for n in range(_STAND_IN_SCENES)]
    return Reel(
        workspace.files.path(video.sha256),
        _playable(workspace, video.sha256),
        scenes,
        footage.transcript(workspace, video.sha256),
    )


def use_subtitles(
    workspace: Workspace, actor: Actor, question_id: str, video: Video, content: bytes
) -> None:
    from authoring.reading.video.tracks import read_subtitles

    authorise_question(workspace, actor, question_id, Action.WRITE)
    keep_transcript(workspace, video.sha256, read_subtitles(content))


def keep_transcript(workspace: Workspace, sha256: str, lines: list[Cue]) -> None:
    """Models are given it, so the index of each question on this video is now out of date."""
    footage.write_transcript(workspace, sha256, lines)
    on_it = select(LikenessRow.question_id).filter_by(key=anchor_key(sha256))
    with workspace.database.transaction() as db:
        db.exec(update(QuestionRow).where(col(QuestionRow.id).in_(on_it)).values(basis=""))


def _playable(workspace: Workspace, sha256: str) -> Path | None:
    if workspace.files.derived(sha256, "plays").exists():
        return workspace.files.path(sha256)
    converted = workspace.files.derived(sha256, "playable.mp4")
    return converted if converted.exists() else None


def _downloaded(workspace: Workspace, actor: Actor, video_id: str) -> Video | None:
    from authoring.reading.video.tracks import read_subtitles

    with open_video(workspace, actor, video_id) as (_, row):
        if row.document or row.rejection:
            return None if row.rejection else Video.model_validate_json(row.document)
        row.problem = ""
    try:
        with workspace.files.incoming() as folder:
            got = download(row.url, folder, allow_hosts=workspace.settings.fetch.allow_hosts)
            video = stored(workspace, got.path, got.name)
    except BacktrailError as error:
        with open_video(workspace, actor, video_id) as (_, row):
            row.problem = str(error)
        return None
    page = {key: getattr(got, key) for key in ("description", "tags", "channel", "licence")}
    video = video.but(url=read_link(row.url).url, title=got.title or video.title, **page)
    with open_video(workspace, actor, video_id) as (db, row):
        settle(db, row, video)
    if row.rejection:
        return None
    with suppress(InputError):  # there are none, or the site gave an empty track
        keep_transcript(workspace, video.sha256, read_subtitles(got.subtitles))
    return video
