"""A question from a video, through the whole of `opends`."""

import json
import shutil

import httpx
from playwright.sync_api import expect

from authoring.people.permissions import OWNER, Actor
from authoring.practice.film import CLIP, FILMED_PERSON
from authoring.questions.views import show
from authoring.review.blind import record_attempt
from authoring.review.verification import APPROVAL, vote
from authoring.sets.sets import create_set
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import open_workspace
from schemas.protocol import PRESETS
from tests.browser.driver import app_on
from tests.browser.walks import approve
from tests.builders import saying, showing
from tests.videos import make_video

QUESTION = "Which town is the birthplace of the person in the video?"


def test_a_video_question_reaches_export(practice_root, tmp_path, serve, open_tab, visit):
    workspace = configure(
        open_workspace(shutil.copytree(practice_root, tmp_path / "workspace")),
        OWNER,
        search={"engine": "searxng", "url": serve(showing("Timetables"))},
        models={
            "m": {
                "model": "openai-chat:m",
                "base_url": serve(saying("Olaf Berg")) + "/v1",
                "images": True,
            }
        },
        panel=[{"model": "m"}],
    )
    create_set(workspace, OWNER, "films", PRESETS["opends"])
    for name in ("second", "s1", "s2", "s3", "s4"):
        add_person(workspace, OWNER, name, "reviewer")
    said = [(1, 2.5, f"{FILMED_PERSON} was born in Heatherhaven.")]
    interview = make_video(tmp_path / "interview.mkv", subtitles=said)
    with app_on(workspace.root) as url:
        tab = open_tab(f"{url}/videos")
        anchor(tab, make_video(tmp_path / "sound.m4a", picture=False))
        cite(tab, interview)
        question_id = tab.page.url.split("q=")[1]
        tab.go("Home")
        check(visit(workspace, "Write", q=question_id))
        verify(tab)
        revision = show(workspace, OWNER, question_id).revision
        vote(workspace, Actor("second"), question_id, APPROVAL, seen_revision=revision)
        solve(tab)
        for name in ("s1", "s2", "s3", "s4"):
            record_attempt(workspace, OWNER, question_id, name, None, 9)
    owner = visit(workspace, "Release")
    owner.click("Make a release")
    (line,) = map(json.loads, owner.export()["questions.jsonl"].splitlines())
    assert (line["answer"], line["protocol"]["name"], line["waived"]) == (
        "Heatherhaven",
        "opends",
        [],
    )
    assert [result["status"] for result in line["checks"].values()] == ["passed"] * 8
    assert 0.2 < line["anchor"]["seen"]["region"]["left"] < 0.3


def at(tab, time):
    """Wait until the first video has a picture at this time."""
    video = tab.page.locator("video").first
    tab.page.wait_for_function(
        "([v, t]) => v.readyState >= 2 && !v.seeking && Math.abs(v.currentTime - t) < 0.2",
        arg=[video.element_handle(), time],
    )
    return video


def plays(tab):
    video = tab.page.locator("video").first.element_handle()
    video.evaluate("v => { v.muted = true; v.play() }")
    tab.page.wait_for_function("v => v.currentTime > 0.5 && v.videoWidth === 640", arg=video)
    video.evaluate("v => v.pause()")


def anchor(tab, only_sound):
    tab.page.locator("input[type=file]").set_input_files([only_sound, CLIP])
    tab.sees("sound.m4a: ")
    expect(tab.page.locator(".refused")).to_contain_text("sound")
    expect(tab.row("Videos", "clip.mp4")).to_be_visible()
    tab.picture("pool")
    tab.click("Claim")
    plays(tab)
    tab.fill("Search the transcript", "walls")
    tab.click("studied behind", exact=False)
    box = at(tab, 4.3).bounding_box()
    tab.click("Draw a region")
    tab.page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 40)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + 180)
    tab.page.mouse.up()
    tab.fill("What is seen", "A plaque of Ilverne College")
    tab.fill("Search the transcript", "prize")
    tab.click("Heard cue")
    expect(tab.field("What is heard")).to_have_value(
        "He won the Yarrowby Prize, and died in the 1960s."
    )
    expect(tab.row("Candidates", FILMED_PERSON)).to_be_visible()
    tab.picture("anchor")
    tab.click("Choose", tab.row("Candidates", FILMED_PERSON))
    tab.make_clues("place of birth")
    tab.click("3 Invert")
    tab.select("The answer is", "Heatherhaven")
    tab.picture("invert")
    tab.fill("Question", QUESTION)


def cite(tab, interview):
    tab.click("2 Evidence")
    tab.upload_from("https://radio.example/interview", interview)
    tab.click("Save the file")
    tab.sees("Best passages")
    tab.picture("interview")
    tab.open_evidence("the video")
    tab.accept("0:01–0:02")


def check(owner):
    """This step needs no browser."""
    owner.click("Run checks")
    assert owner.row("Checks", "a model that searches")
    owner.unfold("What the models replied")
    for toggle in ("It could search the web", "It was given the solvers' copy"):
        owner.widget(toggle, "toggle", exact=False).set_value(True)
        owner.run()
    assert owner.download("The solvers' copy")[4:8] == b"ftyp"
    owner.field("Chat product").set_value("ChatCo")
    owner.fill("Its whole reply", "Exact Answer: Dunholm", then="Record the reply")
    owner.click("Send to review")


def verify(tab):
    tab.act_as("verifier")
    tab.click("1 question to verify")
    tab.click("Start verifying")
    tab.click("Heard 0:07", exact=False)
    at(tab, 7.6)
    tab.click("Seen 0:04", exact=False)
    at(tab, 4.3)
    expect(tab.page.locator(".box")).to_have_count(2)
    tab.picture("verify")
    tab.click("Tick")
    approve(tab)


def solve(tab):
    tab.act_as("solver")
    tab.received.clear()
    tab.click("1 question to solve")
    tab.click("Start the clock")
    plays(tab)
    tab.picture("solve")
    source = tab.page.locator("video").evaluate("v => v.src").partition("#")[0]
    part = httpx.get(source, headers={"Range": "bytes=0-99"}, trust_env=False)
    assert (part.status_code, len(part.content)) == (206, 100)
    assert b"Yarrowby" in CLIP.read_bytes()
    assert b"Yarrowby" not in httpx.get(source, trust_env=False).content
    assert httpx.get(source[:-1], trust_env=False).status_code == 404
    assert not any(map(tab.was_sent, ("Brackenyard", "Heatherhaven", "Yarrowby", "clip.mp4")))
    tab.fill("Your answer", "Heatherhaven", then="Enter")
    tab.sees("Your attempt is recorded")
