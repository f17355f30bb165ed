"""Evaluate, from starting a run to reading a trace."""

import csv
import io
import shutil
import zipfile

from authoring.evaluation.grading import results_of
from authoring.evaluation.runs import list_runs
from authoring.outside.corpus import Corpus
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing
from authoring.questions.views import has_seen, list_questions
from authoring.releases.releases import freeze
from authoring.sets.bulk_actions import retire_many
from authoring.sets.sets import change_protocol
from authoring.team.members import add_person
from authoring.team.setup import configure
from authoring.workspace import open_workspace
from schemas.protocol import PRESETS
from tests.authoring.solving.test_agent import one
from tests.builders import Author
from tests.servers.chat import completion
from tests.servers.llama import llama_server

SET, LEAD = "practice", Actor("lena")
NAME = "Isaude Quennerby"
QUESTION = "Who studied at a small college and was born in a town by the sea?"


def release_of_two(workspace):
    """A sample that a person has tried, and one with a trail."""
    nothing = PRESETS["difficulty-only"].but(name="test", searches=0, samples=0, attempts=0)
    change_protocol(workspace, OWNER, SET, nothing)
    kept = [entry.id for entry in freeze(workspace, OWNER, SET).entries if not entry.draft.video]
    every = {row.id for row in list_questions(workspace, OWNER, SET)}
    retire_many(workspace, OWNER, SET, every - set(kept[:1]))
    author = Author(workspace, NAME)
    college = author.clue("educated at").object
    author.clue("place of birth")
    page = Corpus(workspace.root).search(author.draft.node(college).label, limit=1)[0].url
    author.edit(lambda draft: draft.but(question=QUESTION, topic="Art", addresses=[page]))
    author.do(editing.save)
    return freeze(workspace, OWNER, SET).entries, author.id, author.draft.node(college).label


def agent(college):
    """It meets a dead page, searches, and knows one answer."""

    def handler(request):
        messages = request.json()["messages"]
        steps = [one("read_page", url="https://gone.test/"), one("search_text", query=college)]
        if (done := sum(message["role"] == "tool" for message in messages)) < len(steps):
            return steps[done]
        return completion(f"Exact Answer: {NAME}\nConfidence: 80%")

    return handler


def test_two_solvers_on_the_leaderboard_and_a_trace(practice_root, tmp_path, serve, visit):
    workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "workspace"))
    entries, question_id, college = release_of_two(workspace)
    add_person(workspace, OWNER, LEAD.name, "lead")
    with llama_server() as address:
        models = {
            "smol": {"model": "openai-chat:smol", "base_url": address, "max_tokens": 150},
            "=scripted": {"model": "openai-chat:x", "base_url": serve(agent(college)) + "/v1"},
        }
        workspace = configure(workspace, OWNER, models=models, panel=[])
        tab = visit(workspace, "Evaluate", LEAD.name)
        tab.select("Model", "smol")
        tab.click("Start the run")
        tab.sees("Release 2 · 1 sample")
        tab.select("Model", "scripted")
        tab.select("Tools", "Backtrail's tools")
        tab.fill("Samples of each question", 2)
        tab.click("Start the run")
        tab.sees("2 right, 2 wrong")
        tab.click("Open", tab.row("Other runs", "smol"))
        tab.sees("2 of 2 replies. 0 right")
        real = results_of(workspace, OWNER, list_runs(workspace, OWNER, SET)[0].id)
        assert any(tried.samples[0].reply.output_tokens for tried in real.questions)

        tab.received.clear()
        tab.click("See the leaderboard")
        assert "50.0% | 9.5% to 90.5%" in tab.row("Leaderboard", "scripted")
        assert "0.0% | 0.0% to 65.8%" in tab.row("Leaderboard", "smol")
        assert "biased low" in tab.row("Leaderboard", "solving blind")
        tab.sees("scripted (agent) leads by 50.0 points")
        tab.sees("Ahead on 1 and behind on 0 of 2 questions")
        assert "30.0%" in tab.row("Calibration", "scripted")
        tab.pick("Topic")
        with zipfile.ZipFile(io.BytesIO(tab.download("Download the tables"))) as archive:
            files = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
        best = next(csv.DictReader(io.StringIO(files["leaderboard.csv"])))
        assert (best["run"], float(best["majority"])) == ("'=scripted (agent)", 0.5)

        tab.pick("Behaviour")
        assert "4" in tab.row("After a failure", "another tool of that kind")
        assert "50.0%" in tab.row("Effort", "scripted")
        for text in (text for e in entries for text in (e.draft.question, e.draft.answer)):
            assert not tab.was_sent(text)
            assert text not in "".join(files.values())

        tab.pick("Traces")
        assert "2 of 2" in tab.row("Traces", QUESTION)
        assert not tab.was_sent(NAME)
        assert not has_seen(workspace, LEAD, question_id)
        tab.click("Open", tab.row("Traces", QUESTION))
        assert "asked about in call 2" in tab.row("Trail", college)
        assert "failed" in tab.row("Calls", "gone.test")
        tab.sees("Reached 2 of 3 on the trail")
        tab.sees("Found 1 of 1 page")
        assert [has_seen(workspace, LEAD, entry.id) for entry in entries] == [False, True]
        tab.select("Run", "smol")
        tab.sees("0 tool calls")
