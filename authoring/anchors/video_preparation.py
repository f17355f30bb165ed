"""Does the slow work on a video: downloading, transcribing, converting and finding scenes."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import col, select, update

from authoring.anchors.claims import open_entry
from authoring.anchors.pool import attach_video, store_video
from authoring.atomic_files import atomic_write
from authoring.errors import BacktrailError, InputError
from authoring.outside.videos.download import download
from authoring.outside.videos.links import read_link
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise_question, shown_question
from authoring.questions.likeness_index import anchor_key
from authoring.questions.pool_claims import VIDEOS
from authoring.solving import footage
from authoring.store.tables import LikenessRow, QuestionRow
from authoring.workspace import Workspace
from schemas.video import Cue, Video

_EVENLY_SPACED_SCENES = 12


@dataclass(frozen=True)
class PreparedVideo:
    """The parts of a video that are ready to be shown to its author."""

    original: Path
    playable: Path | None
    """A file that browsers can play, or None while the video is still to be converted."""
    scenes: list[float]
    """The second at which each scene starts, or evenly spaced times if no scenes are known."""
    transcript: list[Cue]


def prepare_video(workspace: Workspace, actor: Actor, video_id: str) -> None:
    """Do whichever steps are still missing for a video of the pool, the quickest first."""
    from authoring.reading import speech
    from authoring.reading.video import clips, frames, tracks

    if not (video := _downloaded(workspace, actor, video_id)):
        return
    files, sha256 = workspace.files, video.sha256
    path = files.path(sha256)
    if not footage.transcript(workspace, sha256) and (lines := tracks.embedded_subtitles(path)):
        store_transcript(workspace, sha256, lines)
    if not _playable(workspace, sha256):
        clips.write_clip(path, files.derived(sha256, "playable.mp4"), 0, video.seconds)
    if not files.derived(sha256, "scenes.json").exists():
        times = frames.scene_starts(path)
        with atomic_write(files.derived(sha256, "scenes.json")) as stream:
            stream.write(json.dumps(times).encode())
    model = workspace.settings.speech.model
    is_due = video.has_sound and not files.derived(sha256, "transcript.json").exists()
    if is_due and model and speech.is_installed():
        lines = speech.transcribe(path, model)
        # Subtitles may have been uploaded meanwhile.
        store_transcript(workspace, sha256, footage.transcript(workspace, sha256) or lines)


def prepared_video(
    workspace: Workspace, actor: Actor, question_id: str, video: Video
) -> PreparedVideo:
    """Return what has been prepared of a question's video so far, and record the exposure."""
    with shown_question(workspace, actor, question_id):
        pass
    scenes_file = workspace.files.derived(video.sha256, "scenes.json")
    scenes: list[float] = json.loads(scenes_file.read_text()) if scenes_file.exists() else []
    if len(scenes) < 2:
        scenes = [video.seconds * n / _EVENLY_SPACED_SCENES for n in range(_EVENLY_SPACED_SCENES)]
    return PreparedVideo(
        workspace.files.path(video.sha256),
        _playable(workspace, video.sha256),
        scenes,
        footage.transcript(workspace, video.sha256),
    )


def use_subtitles(
    workspace: Workspace, actor: Actor, question_id: str, video: Video, content: bytes
) -> None:
    """Replace a video's transcript with the content of an uploaded subtitle file."""
    from authoring.reading.video.tracks import read_subtitles

    authorise_question(workspace, actor, question_id, Action.WRITE)
    store_transcript(workspace, video.sha256, read_subtitles(content))


def store_transcript(workspace: Workspace, sha256: str, lines: list[Cue]) -> None:
    """Store a video's transcript, and mark the index of each question on the video as outdated.

    Models are given the transcript, so a new one can change the results of a question's checks.
    """
    footage.write_transcript(workspace, sha256, lines)
    question_ids = select(LikenessRow.question_id).filter_by(key=anchor_key(sha256))
    with workspace.database.transaction() as db:
        db.exec(update(QuestionRow).where(col(QuestionRow.id).in_(question_ids)).values(basis=""))


def _playable(workspace: Workspace, sha256: str) -> Path | None:
    """Return the original if browsers can play it, or else the converted copy, or else None."""
    if workspace.files.derived(sha256, "plays").exists():
        return workspace.files.path(sha256)
    converted = workspace.files.derived(sha256, "playable.mp4")
    return converted if converted.exists() else None


def _downloaded(workspace: Workspace, actor: Actor, video_id: str) -> Video | None:
    """Return a pool entry's video, downloading it if needed. None if it failed or is rejected."""
    from authoring.reading.video.tracks import read_subtitles

    with open_entry(workspace, actor, VIDEOS, video_id) as (_, row):
        if row.document or row.rejection:
            return None if row.rejection else Video.model_validate_json(row.document)
        row.problem = ""
    try:
        with workspace.files.incoming() as folder:
            download_result = download(
                row.url, folder, allow_hosts=workspace.settings.fetch.allow_hosts
            )
            video = store_video(workspace, download_result.path, download_result.name)
    except BacktrailError as error:
        with open_entry(workspace, actor, VIDEOS, video_id) as (_, row):
            row.problem = str(error)
        return None
    page = {
        key: getattr(download_result, key) for key in ("description", "tags", "channel", "licence")
    }
    video = video.but(
        url=read_link(row.url).url, title=download_result.title or video.title, **page
    )
    with open_entry(workspace, actor, VIDEOS, video_id) as (db, row):
        attach_video(db, row, video)
    if row.rejection:
        return None
    with suppress(InputError):  # there are none, or the site gave an empty track
        store_transcript(workspace, video.sha256, read_subtitles(download_result.subtitles))
    return video
