import base64
import contextlib
import io
import json
import re
import time
import zipfile

import pytest
from PIL import Image
from pydantic_ai.messages import ToolCallPart

from authoring.errors import OutsideError
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.outside.search.media import search_media
from authoring.settings import ModelSettings, SearchSettings, Settings
from authoring.solving.agent import run_agent
from authoring.solving.agent.loop import FINAL_INSTRUCTION
from authoring.solving.agent.observations import Observation, trimmed
from authoring.solving.agent.tools import Toolbox, solvers_tools
from authoring.solving.agent.web import Web
from authoring.workspace import Workspace
from tests.authoring.evidence.sites import page, picture
from tests.calling import calls_in, scratch_workspace
from tests.servers.chat import completion
from tests.servers.llama import llama_server
from tests.servers.web import Drip, Response
from tests.videos import make_video


def use(*calls):
    """A reply that calls each (tool, arguments)."""
    asked = [
        {"id": f"c{n}", "type": "function", "function": {"name": t, "arguments": json.dumps(a)}}
        for n, (t, a) in enumerate(calls)
    ]
    return completion(None, "tool_calls", tool_calls=asked)


def one(tool, **arguments):
    return use((tool, arguments))


def number_of(word, controls):
    return int(next(line for line in controls.splitlines() if word in line)[1:].partition("]")[0])


@pytest.fixture
def play(serve):
    """Run a generator as the model. It yields replies, and is sent each last message."""

    def run(workspace, script, sees=True, **budgets):
        requests = []

        def handler(request):
            requests.append(request.json())
            last = requests[-1]["messages"][-1]["content"]
            return script.send(last if len(requests) > 1 else None)

        url = serve(handler) + "/v1"
        model = ModelSettings(model="openai-chat:scripted", base_url=url, images=sees)
        return run_agent(calls_in(workspace), model, "Which?", **budgets), requests

    return run


@pytest.fixture
def on_web(tmp_path):
    def workspace(site):
        search = {"engine": "searxng", "url": site}
        fetch = {"allow_hosts": ["127.0.0.1"], "archive_url": ""}
        return Workspace(
            tmp_path, Settings(search=search, fetch=fetch), scratch_workspace().database
        )

    return workspace


@pytest.fixture
def on_corpus(tmp_path):
    mills = [
        IndexedDocument(f"https://mill.test/{n}", "Mill", "Ada built the mill.") for n in range(3)
    ]
    build_corpus(tmp_path, mills)
    return Workspace(tmp_path, Settings(search={"engine": "corpus"}), scratch_workspace().database)


def test_solves_through_a_form_a_zip_and_a_frame_with_all_16_tools(play, serve, on_web, tmp_path):
    video = make_video(tmp_path / "v.mkv", subtitles=[(0, 1, "Dawn"), (2, 3, "The flag")])
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("log.csv", "ship,second\nAuk,0\nTern,2\n")
    form = """<p>The register of all the ships.</p><form method=post action=/found target=_blank>
        <select name=port><option>Oban<option>Wick</select><input name=ship></form>"""
    found = """<p>One record of this ship was found.</p><a download href=/log.zip>Log</a>
        <a download=note.txt href="data:text/plain,Made here">Note</a>"""

    def handler(request):
        if request.path == "/search":
            path = {"general": "/", "images": "/", "videos": "/v.mkv"}[request.params["categories"]]
            return Response({"results": [{"url": site + path, "img_src": site + "/p.png"}]})
        pages = {"/": form, "/v.mkv": video.read_bytes(), "/p.png": picture()}
        pages["/log.zip"] = archive.getvalue()
        if request.params == {"port": "Wick", "ship": "Tern"}:
            pages["/found"] = found
        return Response(pages.get(request.path, ""), 200 if request.path in pages else 404)

    def script():
        url = (yield one("search_text", query="ships")).strip()
        yield use(("search_images", {"query": "ships"}), ("read_page", {"url": url}))
        yield one("go_to", url=url)
        controls = yield one("list_controls")
        yield one("fill", control=number_of("port", controls), text="Wick")
        yield one("fill", control=number_of("input", controls), text="Tern")
        yield one("press_key", key="Enter")
        yield use(("scroll", {}), ("screenshot", {}), ("read_browser", {}))
        controls = yield one("list_controls")
        yield one("click", control=number_of("Log", controls))
        yield one("click", control=number_of("Note", controls))
        yield one("read_download", number=2, last_line=1)
        files = yield one("list_downloads")
        row = yield one("read_download", number=number_of("log.zip", files), pattern="tern")
        url, second = (yield one("search_videos", query="Tern")).split()[0], int(row[-1])
        yield one("read_subtitles", url=url, start=second, end=second + 1)
        shown = yield one("read_frames", url=url, start=second, end=second + 1, count=1)
        jpeg = base64.b64decode(shown[0]["image_url"]["url"].partition(",")[2])
        pixel = Image.open(io.BytesIO(jpeg)).getpixel((100, 60))
        yield completion(("red", "green", "blue")[pixel.index(max(pixel))])

    site = serve(handler)
    run, requests = play(on_web(site), script())
    assert [(call.tool, call.failure) for call in run.trace if call.failure] == []
    assert (run.text, run.ended, run.problem) == ("blue", "by choice", "")
    results = {call.tool: call.result for call in run.trace}
    assert results.keys() == {tool["function"]["name"] for tool in requests[0]["tools"]}
    assert len(results) == 16
    assert results["read_subtitles"] == "[0:02–0:03] The flag"
    assert "shown as image 1" in results["search_images"]
    assert "Auk" not in results["read_download"]
    assert any("Made here" in call.result for call in run.trace)
    assert (run.input_tokens, run.model_version) == (11 * len(requests), "scripted-1")


def test_backtrails_own_pages_and_files_are_refused(play, serve, on_web, tmp_path):
    own = serve(lambda _: Response(page("Key", "SECRET"), headers={"X-Backtrail": "1"}))
    (file := tmp_path / "key.txt").write_text("SECRET")
    pulling = f"""<p>A page that pulls others in.</p><a href={own}>Key</a><script>
        fetch("/away").then(r => r.text()).then(text => document.body.append(text))</script>"""

    def handler(request):
        if request.path == "/away":
            return Response(status=302, headers={"Location": own})
        return Response(pulling if request.path == "/" else "")

    def script():
        for url in (own, site + "/away", file.as_uri()):
            times = {"url": url, "start": 0, "end": 1}
            yield use(("read_page", {"url": url}), ("go_to", {"url": url}), ("read_frames", times))
        yield use(("go_to", {"url": site}), ("list_controls", {}), ("click", {"control": 1}))
        yield one("read_browser")
        yield completion("Unknown")

    site = serve(handler)
    run, requests = play(on_web(site), script())
    failures = [call.failure for call in run.trace]
    assert all("Backtrail itself" in failure for failure in (*failures[:6], failures[11]))
    assert all("not a web address" in failure for failure in failures[6:9])
    assert "pulls others in" in run.trace[-1].result
    assert "SECRET" not in json.dumps(requests)


def test_the_call_limit_counts_failures_and_ends_with_an_answer(play, on_corpus):
    def script():
        yield one("search_text", query="mill")
        yield use(("go_to", {"url": "https://mill.test/0"}), ("read_page", {}))
        yield use(*[("read_page", {"url": f"https://mill.test/{n}"}) for n in (9, 0, 1)])
        yield completion("Ada")

    run, requests = play(on_corpus, script(), tool_calls=5)
    assert (run.text, run.ended, run.problem) == ("Ada", "call limit", "")
    assert [bool(call.failure) for call in run.trace] == [False, True, True, True, False]
    assert [t["function"]["name"] for t in requests[0]["tools"]] == ["search_text", "read_page"]
    assert (requests[-1]["tools"], requests[-1]["tool_choice"]) == (requests[0]["tools"], "none")
    assert requests[-1]["messages"][-1]["content"] == FINAL_INSTRUCTION
    hits = [request["messages"][2]["content"].count("mill.test") for request in requests[1:]]
    assert hits == [3, 3, 2]


def test_the_time_limit_ends_with_an_answer(play, on_corpus, monkeypatch):
    def script():
        yield one("search_text", query="mill")
        monkeypatch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 100)
        yield one("search_text", query="mill")
        yield completion("Ada")

    run, requests = play(on_corpus, script(), seconds=100)
    assert (run.text, run.ended, run.problem, len(run.trace)) == ("Ada", "time limit", "", 1)
    assert requests[-1]["tool_choice"] == "none"


def test_a_call_in_the_last_turn_is_no_answer(play, on_corpus):
    def script():
        yield one("search_text", query="mill")
        another = one("search_text", query="tay")
        another.body["choices"][0]["message"]["content"] = "Let me look again."
        yield another

    run, _ = play(on_corpus, script(), tool_calls=1)
    assert ("gave no last answer" in run.problem, len(run.trace)) == (True, 1)


@pytest.mark.parametrize(
    ("last", "problem"),
    [
        (completion("Ada"), "No search worked"),
        (completion("Ad", "length"), "cut off"),
        (Response({"error": {"message": "no"}}, 400), "rejected"),
    ],
)
def test_a_fault_is_a_problem_beside_the_trace(play, serve, on_web, last, problem):
    def script():
        yield use(("search_text", {"query": "a"}), ("search_images", {"query": "a"}))
        yield one("screenshot")
        yield last

    run, _ = play(on_web(serve(lambda _: Response(status=503))), script(), sees=False)
    assert problem in run.problem
    assert [bool(call.failure) for call in run.trace] == [True] * 3
    assert "cannot be shown images" in run.trace[-1].failure


def test_old_observations_are_trimmed_and_the_oldest_images_dropped():
    made = Observation("x" * 3000, ("a", "b", "c"), tuple(bytes([n]) for n in range(22)))
    kept = trimmed([made] * 6, other_images=5)
    assert kept[2:] == [made] * 4
    assert kept[1] == Observation("x" * 2000 + "\n[trimmed]", ("a", "b"), made.images[-7:])
    assert kept[0].images == ()


def test_media_search_through_searxng_keeps_to_its_settings(serve, tmp_path):
    seen = []
    url = serve(lambda request: seen.append(request.params) or Response("Forbidden", 403))
    settings = SearchSettings(engine="searxng", url=url, region="br-pt")
    with pytest.raises(OutsideError, match=r"search\.formats"):
        search_media(settings, tmp_path, "images", "!g a")
    assert (seen[0]["q"], seen[0]["language"]) == ("g a", "pt-BR")


def test_a_real_small_model_runs_through(on_corpus):
    with llama_server() as url:
        model = ModelSettings(model="openai-chat:smol", base_url=url, max_tokens=150)
        run = run_agent(
            calls_in(on_corpus), model, "Who built the mill? Answer in one word.", tool_calls=1
        )
    assert run.output_tokens, run.problem
    assert run.text or run.problem


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("read_subtitles", {"start": 0, "end": 1}), ("read_page", {}), ("go_to", {})],
)
def test_a_download_that_drips_ends_at_the_agents_deadline(
    serve, on_web, tmp_path, tool, arguments
):
    site = serve(lambda r: Response(status=404) if "robots" in r.path else Response(Drip(60)))
    web = Web(calls_in(on_web(site)), True, time.monotonic() + 0.5, tmp_path)
    with contextlib.ExitStack() as closing:
        asked = ToolCallPart(tool, {"url": f"{site}/clip.mp4", **arguments})
        _, call = Toolbox(solvers_tools(web, closing)).call(asked)
    assert re.search("too long|time ran out|Timeout", call.failure)
    assert call.seconds < 30
