"""An invented team's work, done with every command that prints JSON, and with no network."""

import contextlib
import io
import json
from pathlib import Path

from app.cli.main import COMMANDS, run
from authoring.anchors.item_facts import facts_of
from authoring.anchors.resolve import resolve
from authoring.anchors.seed import anchor_on
from authoring.checks.pasted_results import paste_page, paste_reply
from authoring.coauthor.inbox import deliver, start_draft
from authoring.coauthor.inbox_claims import open_draft
from authoring.evidence.citations import cite
from authoring.evidence.graph_facts import follow_statement
from authoring.evidence.sources import save_page
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing, views
from authoring.reports.tasks import list_tasks, submit_tasks, vote_on_task
from authoring.review.verification import APPROVAL, submit, vote
from authoring.rules.trail.clues import add_fact, add_sentence, change_node
from authoring.team.setup import configure
from authoring.workspace import open_workspace
from schemas.draft import Draft
from schemas.records import Vote
from schemas.reports import DIMENSIONS
from tests.authoring.reports.judged import judging, worth
from tests.servers.chat import chat, completion
from tests.servers.web import Response, serving

WORKSPACE = "backtrail-workspace"
VERA = Actor("vera")
PAGE = "https://ferries.example/quillhaven"
QUOTE = "She painted lighthouses in her old age"
QUESTION = (
    "Who studied at Orvane College, painted lighthouses in her old age and died in the 1930s?"
)
SECOND = 'Which harbour, 港 or ميناء, charged a "$5" toll to ferries, and closed after a storm?'
_TASK = {"id": 1, "prompt": "Survey the ferries of the bay."}
_CRITERIA = {name: [{"criterion": "Costs", "explanation": "", "weight": 1}] for name in DIMENSIONS}
_CRITERIA["comprehensiveness"] = [
    {"criterion": name, "explanation": "", "weight": 0.5} for name in ("Routes", "Fares")
]


def command(*words, expect=(0,)):
    """Run one in this process, and give its JSON."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([*map(str, words), "--json"])
    assert status in expect, f"{words} gave {status}: {err.getvalue()}{out.getvalue()}"
    return json.loads(out.getvalue())


def services(request):
    """A model that is solver, agent and judge, and a site on which every page is gone."""

    def reply(prompt):
        if prompt.count("Worth ") == 2:
            return judging(prompt)
        if "Lovelace" in prompt:
            return "I cannot say."
        verdicts = "attempt: yes\ncorrect: no\nverdict: supported"
        if "Other candidates:" in prompt:
            return (
                "Explanation: Other candidates: Bo Dahl\nExact Answer: Olaf Berg\nConfidence: 40%"
            )
        return f"Exact Answer: Olaf Berg\nConfidence: 40%\n{verdicts}"

    if not request.path.startswith("/v1"):
        return Response(status=404)
    asked = request.json()
    if asked.get("tools") and all(message["role"] != "tool" for message in asked["messages"]):
        function = {"name": "search_text", "arguments": '{"query": "tide"}'}
        if [tool["function"]["name"] for tool in asked["tools"]] == ["read_source"]:
            function = {"name": "read_source", "arguments": '{"source": "mill.txt"}'}
        call = {"id": "1", "type": "function", "function": function}
        return completion(None, "tool_calls", tool_calls=[call])
    return chat(reply)(request)


def connect(url):
    """Point the workspace in this folder at `services`."""
    workspace = configure(
        open_workspace(Path(WORKSPACE)),
        OWNER,
        models={
            "small": {"model": "openai-chat:scripted", "base_url": f"{url}/v1", "thinking": "low"}
        },
        panel=[{"model": "small"}],
        judge={"model": "small"},
        fetch={"allow_hosts": [url.removeprefix("http://")], "archive_url": "off"},
    )
    workspace.database.engine.dispose()


def jsonl(name, *rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def tour(url):
    """Make a workspace in this folder. Gives each command's name with what it printed."""
    printed = []

    def do(line, *more, expect=(0,)):
        name = next(name for name in COMMANDS if f"{line} ".startswith(f"{name} "))
        printed.append((name, command(*line.split(), *more, expect=expect)))
        return printed[-1][1]

    _set_up(do, url)
    first, second = _write(do, url)
    _release(do, first, second)
    _add_outlines(do)
    _use_inbox(do)
    _score_reports(do)
    Path(WORKSPACE, ".env").write_text("")  # which a backup leaves out, and says so
    do("backup whole.zip")
    Path(WORKSPACE, ".env").unlink()
    do("restore whole.zip --workspace restored")
    do("user invite owner --workspace restored")
    do("show nothing", expect=[2])
    return printed


def _set_up(do, url):
    do("init")
    do("graph load", Path(__file__).with_name("world.ttl"))
    pages = [
        {"url": PAGE, "title": "Marit Quillhaven", "text": f"She sailed in 1901.\n\n{QUOTE}."},
        {"url": "https://tides.example/", "title": "Tides", "text": "The tide turns twice a day."},
    ]
    do("corpus load", jsonl("corpus.jsonl", *pages))
    connect(url)
    do("doctor")
    Path("tiny.toml").write_text("searches = 0\nsearching = false\nattempts = 1\n")
    Path("lax.toml").write_text('based_on = "difficulty-only"\nsearches = 0\nattempts = 1\n')
    do("set create trails --protocol tiny.toml")
    do("set create pilot --protocol lax.toml")
    for name in ("vera", "sam", "sue", "gone"):
        do(f"user add {name} --role reviewer")
    do("user add bo --role author --set pilot")
    do("user deactivate gone")
    do("resolve Quillhaven")
    do("suggest Q901 --paths")
    do("draft --set trails --count 1")
    do("draft --set trails --count 1 --about lighthouses")
    do("publishers https://a.example.org/ https://b.example.org/")
    do(f"capture {PAGE} --quote", QUOTE)
    do("lint --answer Ada --question", "Who is Ada?", expect=[1])
    unclear = {"question": "Who?", "gold": ["Ada Lovelace"], "candidate": "Lovelace"}
    do("grade", jsonl("answers.jsonl", unclear), expect=[3])


def _write(do, url):
    """One question from a trail, as in the app, and others from a file."""
    workspace = open_workspace(Path(WORKSPACE))
    who = (workspace, OWNER, first := editing.new_question(workspace, OWNER, "trails"))
    anchor_on(*who, "Marit Quillhaven", resolve(workspace, OWNER, "Marit Quillhaven")[0])
    facts = {fact.property.id: fact for fact in facts_of(*who, "Q901")}
    college, death = follow_statement(*who, facts["P69"]), follow_statement(*who, facts["P570"])
    page = save_page(*who, PAGE)

    def finish(draft):
        draft = add_fact(add_fact(draft, college.id), death.id)
        draft = change_node(draft, death.object, blur=facts["P570"].value.within("decade"))
        draft = add_sentence(draft, QUOTE, draft.answer_node)
        draft = cite(draft, workspace, page.id, draft.clues[-1].id, QUOTE)
        return draft.but(question=QUESTION, topic="Art")

    editing.change(*who, finish)
    editing.save(*who)
    do(f"check {first}")
    submit(*who)
    vote(workspace, VERA, first, APPROVAL, seen_revision=views.show(*who).revision)
    do(f"attempt {first} --by sam --give-up --minutes 9")
    workspace.database.engine.dispose()

    rows = jsonl(
        "first.jsonl",
        {"question": SECOND, "answer": "Tórsvík", "aliases": ["007"], "urls": [f"{url}/gone"]},
        {"question": f"{SECOND} Name it.", "answer": "Tórsvík"},
        {"question": "Which row has no answer?"},
    )
    do(f"import {rows} --set pilot --dry-run")
    do(f"import {rows} --set pilot --save-sources", expect=[3])
    do("accept --set pilot")
    second = next(q["id"] for q in do("list --set pilot")["questions"] if q["question"] == SECOND)
    do("check --set pilot")
    do(f"attempt {second} --by sam --minutes 9 --give-up")
    do(f"show {second}")
    return first, second


def _release(do, first, second):
    do("export --set trails --format jsonl --out trails.jsonl")
    do("export --set pilot --format csv --out first.csv --recipient Acme")
    do("export --set pilot --format csv --out everybody.csv")
    do("trace first.csv")
    started = do("eval run --set pilot --model small --samples 2 --cap 1")
    do(f"edit {second} --answer Tórshavn")
    do("check --set pilot")
    do("export --set pilot --format csv --out second.csv")
    do("diff 1 2 --set pilot")
    do(f"eval resume {started['run']}")
    guesses = [{"id": id_, "answer": "Tórshavn", "confidence": 80} for id_ in (second, first)]
    do("eval score --set pilot", jsonl("predictions.jsonl", *guesses))
    do("eval list --set pilot")


def _add_outlines(do):
    do("search lighthouses")
    do("facts Q901")
    do("subjects --kind Q39715 --where P131=Q905 --between 1880 1889 --most-sitelinks 5 --count 3")
    do(f"capture {PAGE} --text")
    do("set create outlined --protocol tiny.toml")
    painted = {"words": "painted lighthouses in her old age", "about": "Marit Quillhaven"}
    outline = {
        "question": "A woman who studied at Orvane College, painted lighthouses in her old age and "
        "died in the 1930s went to sea only once, ten years ago. In which year?",
        "answer": "1901",
        "nodes": [
            {"name": "Marit Quillhaven", "item": "Q901"},
            {"name": "Orvane College", "item": "Q904", "named": True},
        ],
        "clues": [
            painted | {"words": "studied at", "to": "Orvane College", "property": "P69"},
            painted | {"words": "died in the 1930s", "property": "P570", "between": [1930, 1939]},
            painted | {"working": "She was old.", "evidence": [{"source": PAGE, "quote": QUOTE}]},
        ],
        "answer_of": "Marit Quillhaven",
        "why_one": "She sailed once.",
        "answer_evidence": [{"source": PAGE, "quote": "She sailed in 1901"}],
        "sources": ["https://tides.example/"],
    }
    unproven = painted | {"working": "She was old.", "needs_quote": True}
    uncited = jsonl("uncited.jsonl", outline | {"clues": [unproven]})
    do(f"add {uncited} --set outlined --dry-run", expect=[1])
    added = do(f"add {uncited} --set outlined", expect=[1])["questions"][0]["id"]
    do(f"add --set outlined --replace {added}", jsonl("cited.jsonl", outline))
    do("add --set outlined", jsonl("faulty.jsonl", outline, {"question": "Who?"}), expect=[2])
    do(f"show {added}")
    first_page = ("Boogle", "painted lighthouses old age", "Marit Quillhaven sailed in 1901")
    workspace = open_workspace(Path(WORKSPACE))
    paste_page(workspace, OWNER, added, *first_page)
    paste_reply(workspace, OWNER, added, "ChatCo", "closed-book", "Exact Answer: 1901")
    configure(workspace, OWNER, author={"model": "small"}).database.engine.dispose()
    workspace.database.engine.dispose()
    do(f"show {added}")
    do(f"probe {added}")
    do(f"harden {added} --rounds 1", expect=[1])
    Path("papers").mkdir()
    Path("papers", "log.txt").write_text("The ferry sailed at dawn. " * 10)
    do("draft --set trails --count 1 --co-author --documents papers", expect=[1])


def _use_inbox(do):
    workspace = open_workspace(Path(WORKSPACE))
    ids = [start_draft(workspace, OWNER, "outlined", Draft()) for _ in range(3)]
    for question_id in ids:
        deliver(workspace, OWNER, question_id, Draft(question=SECOND, answer="Skerrow"))
    open_draft(workspace, OWNER, ids[0])
    workspace.database.engine.dispose()
    do("inbox --set outlined")
    do(f"inbox --set outlined --take {ids[0]}", expect=[1])  # It has no evidence.
    do(f"inbox --set outlined --reject {ids[1]}")


def _score_reports(do):
    weights = dict.fromkeys(DIMENSIONS, 0.25)
    files = [
        jsonl("query.jsonl", _TASK | {"topic": "Travel"}, {"id": 2, "prompt": "Survey the tides."}),
        jsonl("criteria.jsonl", _TASK | {"dimension_weight": weights, "criterions": _CRITERIA}),
        jsonl("reference.jsonl", _TASK | {"article": worth(8)}),
    ]
    do("report import --set deep", *files)
    article = f"{worth(6)}\n\nA ferry captain painted lighthouses [1].\n\n[1] {PAGE}"
    reports = jsonl("agent.jsonl", _TASK | {"article": article})
    do(f"report import {reports} --set deep --system", "Our agent")
    do("report import --set deep", jsonl("bad.jsonl", _TASK, {"id": "x"}), expect=[2])
    do("set services --set deep --forbid anthropic --questions-only google --allow openai")
    do("report race --set deep --both-orders --out scores.jsonl")
    do("report summary scores.jsonl")
    do("report fact --set deep")
    workspace = open_workspace(Path(WORKSPACE))
    submit_tasks(workspace, OWNER, "deep", [1])
    revision = list_tasks(workspace, OWNER, "deep")[1].revision
    vote_on_task(workspace, VERA, "deep", 1, Vote(approves=True, revision=revision))
    workspace.database.engine.dispose()
    do("report export --set deep --out deep")


def toured(built_once):
    """The folder in which the tour was made, once for all tests, and what it printed."""

    def build(folder):
        with contextlib.chdir(folder), serving(services) as url:
            Path("printed.json").write_text(json.dumps(tour(url)))

    folder = built_once("tour", build)
    return folder, json.loads((folder / "printed.json").read_text())
