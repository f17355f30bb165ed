"""The node that an outline makes for its answer follows that answer, and yields to a real name."""

import pytest

from authoring.rules.trail.anchoring import with_seed, with_video
from authoring.rules.trail.answers import answer_from, set_answer
from authoring.rules.trail.nodes import add_node, remove_node
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import VideoAnchor
from schemas.video import Video
from tests.authoring.outlines.harbour import ADA, MARIT, ferry, written

TERN, GULL = "Morning Tern", "Evening Gull"
FINISHED = {
    "question": "Which ship sank twice?",
    "answer": TERN,
    "clues": [{"words": "sank twice"}],
}
OF_ANSWER = {"words": "ship", "about": TERN}
VIDEO = VideoAnchor(video=Video(sha256="0" * 64, seconds=9, has_sound=True), end=9)


def labels(draft):
    return [node.label for node in draft.nodes]


@pytest.mark.parametrize("anchor_on", [add_node, lambda draft, name: with_seed(draft, name, name)])
@pytest.mark.parametrize("more", [[], [OF_ANSWER]])
def test_the_first_name_takes_over_as_the_anchor(merge, anchor_on, more):
    before = merge(FINISHED | {"clues": FINISHED["clues"] + more}).draft
    draft = add_node(anchor_on(before, MARIT), ADA)
    assert (draft.anchor_node.label, draft.clues[0].node) == (MARIT, draft.anchor.node)
    assert (draft.answer, draft.answer_node) == (TERN, before.answer_node)
    assert draft.clues[1:] == before.clues[1:]


def test_a_name_replaces_a_removed_anchor_but_not_an_identified_answer(merge):
    before = merge(FINISHED).draft
    assert add_node(before, TERN) == before
    assert add_node(add_node(before, Item(id="Q7", label=TERN)), MARIT).anchor == before.anchor
    draft = add_node(before, MARIT)
    assert add_node(remove_node(draft, draft.anchor.node), ADA).anchor_node.label == ADA


def test_a_video_and_a_finished_question_can_come_in_either_order(merge):
    for draft in (
        with_video(merge(FINISHED).draft, VIDEO),
        merge(FINISHED, Draft(anchor=VIDEO)).draft,
    ):
        assert (draft.answer, draft.anchor) == (TERN, VIDEO)


@pytest.mark.parametrize(
    "outline",
    [
        FINISHED,
        FINISHED | {"clues": [OF_ANSWER]},
        ferry(),
        ferry() | {"answer_of": ""},
        ferry() | {"clues": [OF_ANSWER]},
    ],
)
def test_retyping_the_answer_renames_its_node(merge, outline):
    before = draft = merge(outline).draft
    for text in ("Morning", "", "E", "evening gull", GULL):
        draft = set_answer(draft, text)
    assert labels(draft) == [GULL if label == TERN else label for label in labels(before)]
    assert (draft.answer_node, draft.clues) == (before.answer_node, before.clues)
    assert written(draft)["nodes"] == written(before)["nodes"]
    assert draft.anchor.seed == draft.anchor_node.label


def test_another_answer_leaves_no_orphan(merge):
    finished, unlinked = merge(FINISHED).draft, merge(ferry() | {"answer_of": ""}).draft
    for draft in (
        answer_from(finished, GULL, finished.answer_node),
        merge(FINISHED | {"answer": GULL}, finished).draft,
    ):
        assert (labels(draft), draft.answer, draft.anchor.seed, draft.links) == (
            [GULL],
            GULL,
            GULL,
            (),
        )
    for draft in (set_answer(unlinked, ADA), answer_from(unlinked, ADA, unlinked.answer_node)):
        assert (draft.node(draft.answer_node).label, TERN in labels(draft)) == (ADA, False)
