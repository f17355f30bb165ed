import pytest

from authoring.errors import NotAllowedError
from authoring.evidence.sources import store_source
from authoring.people.permissions import OWNER, Actor
from authoring.questions.duplicates import duplicates_in, warnings_for
from authoring.questions.editing import change, new_question, save
from authoring.questions.views import show
from authoring.reading.read import read
from schemas.trail import Node, SeedAnchor
from tests.builders import SET

TEXT = "Which painter of harbours, born in a mill town, taught drawing to two future admirals?"
OTHER = "Which ferry sank twice?"
ANCHORED = {
    "nodes": (Node(id="n", label="Orvane", item="Q1"),),
    "anchor": SeedAnchor(seed="Orvane", node="n"),
}


@pytest.fixture
def workspace(team):
    team.write()
    return team.workspace


def write(workspace, question_id=None, *, saved=True, **fields):
    question_id = question_id or new_question(workspace, OWNER, SET)
    change(workspace, OWNER, question_id, lambda draft: draft.but(**fields))
    if saved:
        save(workspace, OWNER, question_id)
    return question_id


def warnings(workspace, question_id):
    draft = show(workspace, OWNER, question_id, working=True).draft
    return warnings_for(workspace, OWNER, question_id, draft)


def codes(workspace, question_id):
    return [finding.code for finding in warnings(workspace, question_id)]


def test_a_working_copy_is_warned_of_a_near_duplicate_and_told_nothing_of_it(workspace):
    first = write(workspace, question=TEXT, answer="Quillhaven")
    second = write(workspace, question=TEXT.replace("two", "three"), saved=False)
    (finding,) = warnings(workspace, second)
    assert (finding.code, finding.blocking) == ("near_duplicate", False)
    assert not any(secret in finding.model_dump_json() for secret in (first, "Quillhaven", "two"))
    assert not codes(workspace, first)


def test_the_index_follows_revisions(workspace):
    first, second = (write(workspace, question=TEXT) for _ in range(2))
    assert set(duplicates_in(workspace, OWNER, SET)) == {first, second}
    write(workspace, first, question=OTHER)
    assert not duplicates_in(workspace, OWNER, SET)


def test_a_reused_anchor_is_found_and_empty_drafts_are_not_alike(workspace):
    write(workspace), write(workspace)
    ids = [write(workspace, question=text, **ANCHORED) for text in (TEXT, OTHER)]
    assert codes(workspace, ids[0]) == ["reused_anchor"]
    assert set(duplicates_in(workspace, OWNER, SET)) == set(ids)


def test_a_stranger_learns_nothing(workspace):
    with pytest.raises(NotAllowedError):
        duplicates_in(workspace, Actor("nobody"), SET)


def test_a_phrase_lifted_from_an_unquoted_part_of_a_source_is_found(workspace):
    content = b"He was a painter of harbours, born in a mill town, taught by nobody."
    source = store_source(
        workspace, content, read(content, media_type="text/plain"), "https://a.example/"
    )
    assert codes(workspace, write(workspace, question=TEXT, sources=(source,))) == ["lifted_phrase"]
    lost = source.but(reading="0" * 64)
    assert codes(workspace, write(workspace, question=OTHER, sources=(lost,))) == ["source_unread"]
