"""Making a workspace and filling it."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.servers.web import Response

GRAPH = """
@prefix wd: <http://www.wikidata.org/entity/> .
wd:Q7 <http://www.w3.org/2000/01/rdf-schema#label> "Ada Quill"@en ;
    <http://schema.org/description> "engraver"@en ;
    <http://www.wikidata.org/prop/direct/P31> wd:Q5 .
"""


def test_the_option_beats_the_variable_which_beats_the_default(ask, root, monkeypatch):
    assert "backtrail init" in ask("doctor", status=2)["error"]
    assert ask("init") == ask("init") == {"workspace": str(root)}
    monkeypatch.setenv("BACKTRAIL_WORKSPACE", "second")
    assert ask("init")["workspace"].endswith("second")
    assert ask("init", "--workspace", "third")["workspace"].endswith("third")
    ask("init", "--workspace", "", status=2)


def test_hints_name_the_workspace(say):
    assert "set create NAME --workspace 'my work'" in say("init", "--workspace", "my work").out


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((), (Path("backtrail-workspace"), "127.0.0.1", None)),
        (("--workspace", "w"), (Path("w"), "127.0.0.1", None)),
        (("serve", "--host", "::1", "--port", 9000), (Path("backtrail-workspace"), "::1", 9000)),
    ],
)
def test_no_command_means_serve(say, monkeypatch, arguments, expected):
    calls = []
    server = SimpleNamespace(serve=lambda *given: calls.append(given))
    monkeypatch.setitem(sys.modules, "app.server", server)
    say(*arguments)
    assert calls == [expected]


def test_a_loaded_graph_and_corpus_are_used(ask):
    Path("g.ttl").write_text(GRAPH)
    Path("c.jsonl").write_text(json.dumps({"url": "https://a.example/", "title": "A", "text": "B"}))
    ask("init")

    assert ask("graph", "load", "g.ttl") == {"triples": 3}
    assert ask("corpus", "load", "c.jsonl") == {"documents": 1}

    (item,) = ask("resolve", "Ada Quill")["items"]
    assert (item["id"], item["label"], item["description"]) == ("Q7", "Ada Quill", "engraver")
    assert ask("resolve", "Q8") == {"items": []}
    assert ask("doctor")["ok"]
    ask("graph", "load", "missing.nt", status=2)
    ask("corpus", "load", "missing.jsonl", status=2)


def test_doctor_names_the_part_that_fails(outside, ask):
    outside.down = {"search"}
    parts = {part["part"]: part for part in ask("doctor", status=3)["parts"]}
    assert [name for name, part in parts.items() if part["ok"]] == ["storage", "model small"]
    assert "HTTP 403" in parts["search"]["message"]
    assert [(step["step"], step["status"]) for step in parts["page"]["steps"]] == [
        ("save a page", "skipped")
    ]


def test_a_graph_that_is_down_is_inconclusive(ask, root, serve, monkeypatch):
    ask("init")
    url = serve(lambda request: Response("Forbidden", status=403))
    (root / "backtrail.toml").write_text(f'[graph]\nsparql_url = "{url}"\napi_url = "{url}"')
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "wikibase")
    assert ask("resolve", "Ada Quill", status=3)["error"]


def test_a_new_set_says_what_its_protocol_lacks(ask):
    ask("init")
    made = ask("set", "create", "a")
    assert made["protocol"]["name"] == "browsecomp"
    assert made["lacking"] == ["a closed-book model", "a model that searches", "6 more people"]

    Path("ours.toml").write_text('based_on = "solo"\nsamples = 0\n')
    made = ask("set", "create", "b", "--protocol", "ours.toml", "--language", "de")
    assert (made["protocol"]["name"], made["language"], made["lacking"]) == ("ours", "de", [])

    ask("set", "create", "a", status=2)
    ask("set", "create", "c", "--protocol", "missing", status=2)


def test_adding_a_deactivated_person_says_so_and_how_to_bring_them_back(ask, say):
    ask("init")
    assert ask("user", "add", "Noor", "--role", "author")["active"]
    ask("user", "deactivate", "noor")
    again = ask("user", "add", "NOOR", "--role", "reviewer")
    assert (again["name"], again["active"]) == ("Noor", False)
    assert "Reactivate" in say("user", "add", "Noor", "--role", "reviewer").out
