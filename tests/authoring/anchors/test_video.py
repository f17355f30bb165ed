import shutil
from functools import partial
from pathlib import Path

import pytest

from authoring.anchors.claims import reject_entry
from authoring.anchors.cues import (
    add_video_page,
    anchor_video_on,
    items_in_cues,
    mark_cue,
    single_sense_warnings,
    trim_clip,
)
from authoring.anchors.pool import (
    add_file,
    add_links,
    claim_video,
    list_pool,
    release_video,
)
from authoring.anchors.video_preparation import prepare_video, prepared_video, use_subtitles
from authoring.checks.due_work import run_due
from authoring.checks.forecast import forecast
from authoring.checks.pasted_results import paste_reply
from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from authoring.outside.videos.download import Download
from authoring.people.permissions import OWNER, Actor
from authoring.practice.film import CLIP, FILMED_PERSON
from authoring.questions.editing import change, save
from authoring.questions.pool_claims import VIDEOS
from authoring.questions.undo import undo
from authoring.questions.views import history
from authoring.review.blind import puzzle_video
from authoring.rules.trail.clues import add_sentence, choose_answer
from authoring.team.members import add_person
from authoring.team.setup import configure
from schemas.draft import Draft
from tests.authoring.evidence.sites import sites
from tests.builders import ANN, SET, VERA, Author
from tests.servers.chat import completion
from tests.servers.web import Response
from tests.videos import make_video

SUBTITLES = b"1\n00:00:01,000 --> 00:00:02,000\nHere lived Brackenyard.\n"


def add(workspace, actor, set_name, name="a.mp4", **options):
    with workspace.files.incoming() as folder:
        return add_file(
            workspace, actor, set_name, "Art", make_video(folder / name, **options), name
        )


def states(team, actor=ANN):
    return [(one.state, one.title) for one in list_pool(team.workspace, actor, SET)]


def test_a_video_is_claimed_once_and_stays_known_when_rejected(team):
    workspace, bo = team.workspace, Actor("bo")
    add_person(workspace, OWNER, bo.name, "author")

    def upload(actor):
        with workspace.files.incoming() as folder:
            return add_file(workspace, actor, SET, "Art", Path(shutil.copy(CLIP, folder)), "a.mp4")

    video_id = upload(ANN)
    assert upload(bo) == video_id
    with pytest.raises(NotAllowedError):
        claim_video(workspace, VERA, video_id)
    team.id = claim_video(workspace, ANN, video_id)
    assert states(team, bo) == [("claimed", "(somebody else's)")]
    with pytest.raises(ConflictError, match="claimed"):
        claim_video(workspace, bo, video_id)
    with pytest.raises(NotAllowedError):
        reject_entry(workspace, bo, VIDEOS, video_id, "Dull")
    release_video(workspace, ANN, video_id)
    with pytest.raises(NotFoundError):
        claim_video(workspace, ANN, video_id, "nothing")
    claim_video(workspace, ANN, video_id, team.id)
    reject_entry(workspace, OWNER, VIDEOS, video_id, "Dull")
    assert team.view.draft.video is None
    with pytest.raises(InputError, match=r"rejected\. Dull"):
        upload(bo)
    release_video(workspace, ANN, video_id)
    assert states(team) == [("free", "a.mp4")]


def test_a_video_that_was_given_back_is_claimed_again_or_said_to_be_taken(team):
    workspace, bo = team.workspace, Actor("bo")
    add_person(workspace, OWNER, bo.name, "author")
    with workspace.files.incoming() as folder:
        video_id = add_file(workspace, ANN, SET, "Art", Path(shutil.copy(CLIP, folder)), "a.mp4")
    team.write(clues=[{"kind": "sentence", "text": "painted lighthouses"}])
    written = team.view.draft
    claim_video(workspace, ANN, video_id, team.id)
    filmed = team.view.draft
    release_video(workspace, ANN, video_id)
    assert team.view.draft == written.but(topic="Art")

    assert team.do(undo, ANN) == filmed
    assert states(team) == [("claimed", "a.mp4")]
    release_video(workspace, ANN, video_id)
    with_video = team.do(history, ANN)[-2].draft
    team.do(change, ANN, lambda _: with_video)
    assert states(team) == [("claimed", "a.mp4")]
    team.do(undo, ANN)
    claim_video(workspace, bo, video_id)
    for bring_back in (partial(team.do, undo, ANN), partial(team.edit, anchor=filmed.anchor)):
        with pytest.raises(ConflictError, match="bo has claimed"):
            bring_back()


def test_choosing_a_videos_item_keeps_sentences_and_a_typed_answer(author):
    with author.workspace.files.incoming() as folder:
        path = make_video(folder / "a.mp4", 1)
        video_id = add_file(author.workspace, OWNER, "practice", "Art", path, "a.mp4")
    claim_video(author.workspace, OWNER, video_id, author.id)
    author.edit(add_sentence, "kept bees", None)
    author.edit(Draft.but, answer="Morning Tern")
    for name in ("Mirabeth Oxlowe", FILMED_PERSON):
        author.do(anchor_video_on, author.workspace.graph.search(name)[0])
    draft = author.draft
    assert [node.label for node in draft.nodes] == [FILMED_PERSON]
    assert (draft.answer, draft.clues[0].node) == ("Morning Tern", draft.anchor.node)
    assert list_pool(author.workspace, OWNER, "practice")[0].state == "anchored"


def test_addresses_are_downloaded_and_repeats_are_spotted(team, tmp_path):
    file = Response(
        make_video(tmp_path / "a.mp4").read_bytes(), headers={"Content-Type": "video/mp4"}
    )
    with sites(1) as (publish, fetch):
        team.configure(fetch=fetch)
        urls = [
            publish(0, "/a.mp4", file),
            publish(0, "/b.mp4", file),
            publish(0, "/c", "<p>Hi</p>"),
        ]
        text = "\n".join([*urls, f"{urls[0]}#t=3"])
        added, skipped = add_links(team.workspace, ANN, SET, "Art", text)
        assert (len(added), len(skipped)) == (3, 1)
        for video_id in added:
            prepare_video(team.workspace, ANN, video_id)
    found = {one.id: one.state for one in list_pool(team.workspace, ANN, SET)}
    assert [found[video_id] for video_id in added] == ["free", "rejected", "failed"]


def test_an_empty_subtitle_track_does_not_stop_the_work(team, tmp_path, monkeypatch):
    got = Download(make_video(tmp_path / "a.mp4"), "a.mp4", subtitles=b"WEBVTT\n")
    monkeypatch.setattr("authoring.anchors.video_preparation.download", lambda *_, **__: got)
    (video_id,), _ = add_links(team.workspace, ANN, SET, "Art", "http://127.0.0.1/a.mp4")
    prepare_video(team.workspace, ANN, video_id)
    assert list(team.workspace.root.rglob("*scenes.json"))


@pytest.mark.parametrize(("time", "start"), [("1s", 1), ("2h", 0)])
def test_the_clip_starts_where_the_link_does(team, tmp_path, monkeypatch, time, start):
    got = Download(make_video(tmp_path / "a.mp4"), "a.mp4")
    monkeypatch.setattr("authoring.anchors.video_preparation.download", lambda *_, **__: got)
    (video_id,), _ = add_links(team.workspace, ANN, SET, "Art", f"youtu.be/aB3_-xYz019?t={time}")
    prepare_video(team.workspace, ANN, video_id)
    team.id = claim_video(team.workspace, ANN, video_id)

    anchor = team.view.draft.video
    assert (anchor.start, anchor.video.url) == (
        start,
        "https://www.youtube.com/watch?v=aB3_-xYz019",
    )


@pytest.fixture
def film(practice, serve):
    """`film(...)` anchors a question on a video. Its one model says `film.says(prompt)`."""

    def model(request):
        content = request.json()["messages"][-1]["content"]
        prompt = content if isinstance(content, str) else content[-1]["text"]
        made.calls.append((prompt, 0 if isinstance(content, str) else len(content) - 1))
        said = made.says(prompt)
        return completion(f"Exact Answer: {said}") if said else Response("Down", status=400)

    def made(*, images=True, **options):
        models = {
            "m": {"model": "openai-chat:m", "base_url": serve(model) + "/v1", "images": images}
        }
        author = Author(configure(practice, OWNER, models=models, panel=[{"model": "m"}]))
        video_id = add(author.workspace, OWNER, "practice", **options)
        prepare_video(author.workspace, OWNER, video_id)
        claim_video(author.workspace, OWNER, video_id, author.id)
        author.edit(mark_cue, "seen", start=1, what="A plaque of Ilverne College")
        author.edit(mark_cue, "heard", start=0.5, end=2, what="He won the Yarrowby Prize")
        offered = author.do(items_in_cues, author.draft)
        author.do(anchor_video_on, next(item for item in offered if item.label == FILMED_PERSON))
        author.edit(choose_answer, author.clue("place of birth").object)
        author.edit(Draft.but, question="In which town was the man in the video born?")
        return author

    made.calls, made.says = [], lambda prompt: "Olaf Berg"
    return made


def checked(author, check):
    author.do(save)
    author.do(run_due, [check])
    return author.view.gate[check]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sound": False}, "no sound"),
        ({"volume": 0}, "no sound"),
        ({"title": "S. Brackenyard at home"}, "page says"),
        ({"name": "brackenyard2019.mp4"}, "file name says"),
    ],
)
def test_a_silent_or_telling_video_fails(film, options, cause):
    result = film(**options).view.gate["anchor"]
    assert (result.status, cause in result.reason) == ("failed", True)


def test_each_part_is_tried_alone_and_an_outage_is_no_pass(film):
    author = film(title="A quiet life")
    film.says = lambda prompt: ""
    assert checked(author, "anchor").status == "inconclusive"
    film.says = lambda prompt: "Olaf Berg"
    film.calls.clear()
    assert checked(author, "anchor").status == "passed"
    given = [("quiet life" in text, "Yarrowby" in text, images) for text, images in film.calls]
    assert given == [(True, False, 0), (False, True, 0), (False, False, 13)]
    author.edit(trim_clip, start=1.5)
    assert "outside the clip" in author.view.gate["anchor"].reason


def test_naming_it_from_one_part_fails_for_good(film):
    author = film()
    film.says = lambda prompt: "Mr Brackenyard" if "transcript" in prompt else "Olaf Berg"
    assert "from the transcript alone" in checked(author, "anchor").reason
    author.edit(mark_cue, "heard", what="Something else")
    author.edit(trim_clip, end=2.9)
    author.workspace = configure(author.workspace, OWNER, panel=[])
    assert checked(author, "anchor").status == "failed"


def test_the_panel_tries_with_and_without_the_video(film):
    author = film()
    film.says = lambda prompt: "Olaf Berg" if "frames" in prompt else "Heatherhaven"
    assert "without the video" in checked(author, "models").reason
    assert [images for _, images in film.calls] == [0, 13]
    author.edit(trim_clip, end=2.999)
    assert author.view.gate["models"].status == "failed"


def test_a_miss_is_for_the_transcript_that_was_shown(film):
    author = film()
    author.do(paste_reply, "ChatCo", "web-search", "Exact Answer: Nils Dahl", with_video=True)
    assert {checked(author, check).status for check in ("anchor", "models")} == {"passed"}
    author.do(use_subtitles, author.draft.video.video, SUBTITLES)
    assert {author.view.gate[check].status for check in ("anchor", "models")} == {"not_run"}
    author.edit(add_video_page, "https://tube.example/1", "All about Brackenyard", "CC0")
    assert "page says" in author.view.gate["anchor"].reason


def test_a_member_without_eyes_is_left_out_by_name(film):
    author = film(images=False)
    result = checked(author, "models")
    assert (result.status, "no images: m (closed-book)" in result.reason) == ("not_run", True)
    author.do(paste_reply, "ChatCo", "web-search", "Exact Answer: Nils Dahl", with_video=True)
    assert author.view.gate["models"].status == "passed"
    author.edit(trim_clip, end=2.5)
    assert "a try with the video" in author.view.gate["models"].reason


def test_clues_that_do_not_need_the_video_fail(film):
    author = film()
    assert checked(author, "unique").status == "passed"
    author.clue("date of birth")
    assert "without the video" in checked(author, "unique").reason


def test_a_transcript_that_names_it_warns_and_an_odd_file_is_converted(film):
    author = film(name="old.avi", codec="mpeg4", sound_codec="mp2")
    video = author.draft.video.video
    assert author.do(single_sense_warnings, author.draft) == []
    author.do(use_subtitles, video, SUBTITLES)
    assert "transcript alone" in author.do(single_sense_warnings, author.draft)[0]
    shown = author.do(prepared_video, video)
    assert shown.playable not in (None, shown.original)
    with pytest.raises(NotAllowedError, match="clock"):
        puzzle_video(author.workspace, Actor("solver"), author.id)


def test_new_subtitles_reach_the_sets_figures(film):
    author = film()
    checked(author, "models")
    due = partial(forecast, author.workspace, OWNER, "practice", [author.id])
    before = due().due.total()
    author.do(use_subtitles, author.draft.video.video, SUBTITLES)
    assert due().due.total() == before + 1
