"""What the player says when it has nothing to play."""

from app.context import PageContext
from app.widgets import player
from authoring.people.permissions import OWNER
from authoring.questions.views import list_questions, show
from authoring.sets.importing import import_questions
from authoring.sets.sets import list_sets
from schemas.draft import Draft
from schemas.trail import VideoAnchor
from schemas.video import Video
from tests.builders import SET
from tests.exports.bundles import workspace_in


def test_a_video_that_did_not_come_with_its_question_is_called_missing(tmp_path, monkeypatch):
    workspace, said = workspace_in(tmp_path), []
    anchor = VideoAnchor(video=Video(sha256="a" * 64, seconds=5, has_sound=False), end=5)
    draft = Draft(question="Who built this?", answer="Eiffel", anchor=anchor)
    import_questions(workspace, OWNER, SET, [(1, draft)])
    view = show(workspace, OWNER, list_questions(workspace, OWNER, SET)[0].id)
    monkeypatch.setattr(player, "note", said.append)
    player.draw_anchor_video(PageContext(workspace, OWNER, list_sets(workspace, OWNER)[0]), view)
    assert "copy of the video is missing" in said[0]
