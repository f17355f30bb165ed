"""This module writes the sample question that starts from a video."""

import shutil
from pathlib import Path

from authoring.anchors.cues import anchor_video_on, mark_cue
from authoring.anchors.item_facts import facts_of
from authoring.anchors.pool import add_file, claim_video
from authoring.anchors.video_preparation import prepare_video
from authoring.checks.due_work import run_due
from authoring.evidence.graph_facts import follow_statement
from authoring.people.permissions import OWNER
from authoring.questions.editing import change, save
from authoring.rules.trail.clues import add_fact, choose_answer
from authoring.solving.footage import transcript
from authoring.workspace import Workspace
from schemas.draft import Draft

FILMED_PERSON = "Silvan Brackenyard"
CLIP = Path(__file__).with_name("clip.mp4")


def write_video_question(workspace: Workspace, set_name: str) -> None:
    with workspace.files.incoming() as folder:
        copy = Path(shutil.copy(CLIP, folder))
        video_id = add_file(workspace, OWNER, set_name, "History", copy, "a-quiet-life.mp4")
    prepare_video(workspace, OWNER, video_id)
    on_question = (workspace, OWNER, claim_video(workspace, OWNER, video_id))
    item = workspace.graph.search(FILMED_PERSON)[0]
    anchor_video_on(*on_question, item)
    born = follow_statement(
        *on_question,
        next(fact for fact in facts_of(*on_question, item.id) if fact.property.id == "P19"),
    )

    def finish(draft: Draft) -> Draft:
        assert draft.video
        heard = transcript(workspace, draft.video.video.sha256)[-1]
        draft = mark_cue(draft, "seen", start=5.5, what="A plaque of Ilverne College")
        draft = mark_cue(draft, "heard", start=heard.start, end=heard.end, what=heard.what)
        draft = add_fact(choose_answer(draft, born.object), born.id)
        return draft.but(question=f"Which town {draft.clues[0].text}?")

    change(*on_question, finish)
    save(*on_question)
    run_due(*on_question)
