import os
from dataclasses import replace

import pytest

from authoring.errors import InputError
from authoring.outlines.compiling import compile_outline
from authoring.outlines.reading import outline_from
from authoring.people.permissions import OWNER
from authoring.questions.access import blank_case
from authoring.rules.gate.gate import ask_check
from authoring.sets.sets import list_sets
from schemas.draft import Draft
from tests.authoring.outlines.harbour import ADA, FLEET, LIFE, MARIT, codes, ferry, quoted, written
from tests.builders import funnel
from tests.servers.web import Response


def evidence_check(workspace, draft):
    case = blank_case(workspace, list_sets(workspace, OWNER)[0])
    return ask_check(replace(case, draft=draft), "evidence").status


def test_a_true_outline_is_cited_counted_and_given_back(merge, harbour):
    compiled = merge(ferry())
    draft = compiled.draft
    assert (compiled.problems, compiled.proposed) == ([], [])
    assert written(draft) == ferry()
    assert [clue.kind for clue in draft.clues] == ["fact", "sentence", "sentence"]
    assert (draft.clues[0].text, draft.anchor_node.label) == ("died in the 1930s", MARIT)
    assert evidence_check(harbour, draft) == "passed"
    assert funnel(harbour, OWNER, "s", draft).tally.count.number == 2


def test_with_no_nodes_the_answer_is_the_anchor(merge):
    compiled = merge({"question": "Which ship came first?", "answer": "Morning Tern"})
    assert compiled.draft.anchor.node == compiled.draft.answer_node
    assert codes(compiled) == [("answer_uncited", None)]


def test_one_false_quote_leaves_its_clue_uncited_and_the_true_one_proposed(merge, harbour):
    outline = ferry()
    outline["clues"][2]["evidence"][1]["quote"] = "for 23 years"
    compiled = merge(outline)
    assert codes(compiled) == [("quote_not_found", 3)]
    assert (
        "“Lind later ran the Skerrow Ferry Company for 22 years.”" in compiled.problems[0].message
    )
    assert compiled.proposed[0].quote == "ran the Skerrow Ferry Company"
    assert evidence_check(harbour, compiled.draft) == "failed"
    # What is left has working and no evidence, but it must not turn into a worked step.
    reworded = written(compiled.draft)
    reworded["clues"][2]["words"] = "led a shipping line"
    assert codes(merge(reworded, compiled.draft)) == [("uncited", 3)]
    assert codes(merge(ferry(), compiled.draft)) == []


def test_a_clue_with_no_quote_gets_proposals_and_no_citation(merge):
    outline = ferry() | {"sources": [LIFE]}
    outline["clues"][1:] = [{"words": "trained a woman", "about": MARIT}]
    compiled = merge(outline)
    assert codes(compiled) == [("uncited", 2)]
    best = compiled.proposed[0]
    assert (best.clue, best.source) == (2, LIFE)
    assert best.quote == "Marit Quillhaven trained Ada Lind from 1931."
    assert not compiled.draft.citations_of(compiled.draft.clues[1].id)


@pytest.mark.parametrize(
    ("place", "changes", "expected"),
    [
        (0, {"between": [1940, 1949]}, [("not_in_graph", 1), ("uncited", 1)]),
        (0, {"property": "P571"}, [("not_in_graph", 1), ("uncited", 1)]),
        (0, {"about": ADA}, [("not_in_graph", 1), ("uncited", 1)]),
        (1, {"words": "taught a lady"}, [("words_not_in_question", 2)]),
        (1, {"to": "Ada Lynd"}, [("unknown_node", 2)]),
        (1, {"evidence": quoted("absent.pdf", "Ada")}, [("source_not_saved", 2)]),
    ],
)
def test_what_cannot_be_verified_is_kept_and_named(merge, place, changes, expected):
    outline = ferry()
    outline["clues"][place] |= changes
    compiled = merge(outline)
    assert codes(compiled) == expected
    assert written(compiled.draft)["clues"][place]["words"] == outline["clues"][place]["words"]
    assert merge(outline, compiled.draft).draft == compiled.draft


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"answer_evidence": quoted(FLEET, "It carried 40 passengers")}, "answer_uncited"),
        ({"question": ferry()["question"] + " Not the Morning Tern."}, "answer_leak"),
        ({"question": ferry()["question"] + " Ask Ada Lind."}, "hidden_name"),
        ({"nodes": [*ferry()["nodes"], {"name": "Oslo", "item": "Q999"}]}, "not_in_graph"),
        ({"nodes": [*ferry()["nodes"], {"name": "Oslo", "item": "Q905"}]}, "item_differs"),
        ({"answer_of": "Morning Tern"}, "unknown_node"),
        ({"sources": ["absent.pdf"]}, "source_not_saved"),
    ],
)
def test_a_problem_of_no_one_clue(merge, changes, code):
    assert codes(merge(ferry() | changes)) == [(code, None)]


OSK, COLLEGE = {"name": "Osk Tarnwick", "item": "Q902"}, {"name": "Orvane College", "item": "Q904"}


@pytest.mark.parametrize(
    ("nodes", "clue", "says"),
    [
        ([OSK, COLLEGE], {"to": "Orvane College"}, "Osk Tarnwick · educated at · Orvane College"),
        ([COLLEGE, OSK], {"to": "Osk Tarnwick"}, "Osk Tarnwick · educated at · Orvane College"),
        ([OSK], {"words": "Brenn Academy"}, "Osk Tarnwick · educated at · Brenn Academy"),
        ([OSK], {}, "ambiguous_value"),
        ([OSK, {"name": "Orvane College"}], {"to": "Orvane College"}, "not_in_graph"),
        ([OSK], {"property": "P570"}, "Osk Tarnwick · date of death · 6 May 1961"),
        (
            [OSK],
            {"property": "P570", "to": "May 6, 1961"},
            "Osk Tarnwick · date of death · May 6, 1961",
        ),
        (
            [{"name": "Skerrow", "item": "Q905"}],
            {"property": "P2044", "between": [12.25, 13]},
            "Skerrow · elevation · 12.5",
        ),
    ],
)
def test_a_property_is_checked_against_the_graph(merge, nodes, clue, says):
    clue = {"words": "studied", "about": nodes[0]["name"], "property": "P69"} | clue
    outline = {"question": "He studied at Brenn Academy.", "answer": "May 6, 1961"}
    compiled = merge(outline := outline | {"nodes": nodes, "clues": [clue]})
    problems = [problem.code for problem in compiled.problems if problem.clue]
    if "·" in says:
        assert (list(map(compiled.draft.says, compiled.draft.links)), problems) == ([says], [])
        assert written(compiled.draft)["clues"] == [clue]
    else:
        assert (compiled.draft.links, problems) == ((), [says, "uncited"])
    assert merge(outline, compiled.draft).draft == compiled.draft


def test_files_are_read_only_from_beneath_the_folder(merge, tmp_path):
    (inside := tmp_path / "outlines" / "files").mkdir(parents=True)
    folder, secret = inside.parent, tmp_path / "secret.txt"
    for file in (secret, inside / "fleet.txt", folder / ".env"):
        file.write_text("The Morning Tern came first.")
    (folder / "link.txt").symlink_to(secret)
    (folder / "up").symlink_to(tmp_path)
    (folder / "loop").symlink_to(folder / "loop")
    os.mkfifo(folder / "pipe")
    refused = ["../secret.txt", "..\\secret.txt", str(secret), f"file://{secret}", "link.txt"]
    refused += ["up/secret.txt", ".env", "loop", "pipe", "files", "a\0b", "", "x" * 5000]
    outline = {"question": "Which?", "answer": "Morning Tern", "sources": refused}
    outline["answer_evidence"] = quoted("files/fleet.txt", "Morning Tern")
    compiled = merge(outline, folder=folder)
    assert codes(compiled) == [("source_not_saved", None) for _ in refused]
    assert [source.name for source in compiled.draft.sources] == ["files/fleet.txt"]
    # With no folder, only what the question already has can be named.
    assert merge(outline | {"sources": []}, compiled.draft).problems == []
    assert not merge(outline | {"sources": []}).draft.sources


def test_pages_are_fetched_once_through_the_guard(harbour, serve):
    asked = []

    def site(request):
        asked.append(request.path)
        return Response("<p>The Morning Tern.</p>", status=200 if request.path == "/ship" else 404)

    allowed, other = serve(site), serve(lambda request: pytest.fail("It was fetched."))
    fetch = harbour.settings.fetch.model_copy(update={"allow_hosts": [allowed[len("http://") :]]})
    workspace = replace(harbour, settings=harbour.settings.model_copy(update={"fetch": fetch}))
    evidence = quoted(f"{allowed}/ship", "Morning Tern")
    outline = {"question": "Which?", "answer": "Morning Tern", "answer_evidence": evidence}
    outline = outline_from(outline | {"sources": [f"{allowed}/gone", other]})
    compiled = compile_outline(workspace, OWNER, "s", outline, Draft(), None)
    assert codes(compiled) == [("source_not_saved", None), ("source_not_saved", None)]
    assert compile_outline(workspace, OWNER, "s", outline, compiled.draft, None) == compiled
    assert asked.count("/ship") == 1


def changed_fields(old, new):
    return {name for name, value in old if value != getattr(new, name)}


def test_a_changed_outline_changes_only_what_it_changed(merge):
    base = merge(ferry()).draft

    def after(edit):
        edit(outline := ferry())
        draft = merge(outline, base).draft
        assert written(draft) == outline
        return draft

    reworded = after(lambda outline: outline["clues"][1].update(words="trained"))
    assert reworded == base.but(
        clues=[base.clues[0], base.clues[1].but(text="trained"), base.clues[2]]
    )
    wider = after(lambda outline: outline["clues"][0].update(between=[1900, 1950]))
    assert changed_fields(base, wider) == {"nodes", "clues"}
    assert wider.clues[0] == base.clues[0].but(text="died between 1900 and 1950")
    assert after(lambda outline: outline["clues"].reverse()) == base.but(clues=base.clues[::-1])
    fewer = after(lambda outline: outline["clues"].pop(0))
    assert (fewer.clues, len(fewer.nodes), len(fewer.sources)) == (base.clues[1:], 3, 2)
    one_quote = after(lambda outline: outline["clues"][2]["evidence"].pop())
    assert changed_fields(base, one_quote) == {"citations"}
    moved = after(lambda outline: outline["nodes"].reverse())
    assert (changed_fields(base, moved), moved.anchor_node.label) == ({"anchor", "nodes"}, ADA)
    renamed = after(lambda outline: outline.update(answer="The Morning Tern"))
    assert changed_fields(base, renamed) == {"answer", "nodes"}
    with pytest.raises(InputError, match="answer is empty"):
        merge(ferry() | {"answer": " "}, base)


@pytest.mark.parametrize(
    ("place", "changes"),
    [(2, {"evidence": quoted(LIFE, "for 99 years")}), (0, {"property": "P571", "working": "So."})],
)
def test_a_failed_clue_does_not_become_a_step_in_a_copy(merge, harbour, place, changes):
    outline = ferry()
    outline["clues"][place] |= changes
    shown = written(merge(outline).draft)
    copy = merge(shown)
    assert (codes(copy), written(copy.draft)) == ([("uncited", place + 1)], shown)
    assert evidence_check(harbour, copy.draft) == "failed"
    shown["clues"][place] |= {"needs_quote": False, "evidence": []}
    assert merge(shown, copy.draft).draft.clues[place].kind == "step"


def test_a_hop_must_be_cited_whatever_its_working(merge):
    outline = ferry()
    outline["clues"][1] |= {"evidence": [], "working": "Trust me."}
    for base in (None, merge(ferry()).draft):
        compiled = merge(outline, base)
        assert codes(compiled) == [("uncited", 2)]
    hop = compiled.draft.clues[1]
    as_step = compiled.draft.but(clues=[hop.but(kind="step")], citations=())
    assert as_step.connections == as_step.links


def test_a_false_quote_that_is_only_added_leaves_the_stored_ones_cited(merge):
    base, outline = merge(ferry()).draft, ferry()
    clue = outline["clues"][2]
    clue["evidence"] += quoted(LIFE, "Lind later ran", "nonsense here")
    outline["answer_evidence"] += quoted(FLEET, "the Morning Tern sank")
    compiled = merge(outline, base)
    assert codes(compiled) == [("quote_not_found", 3), ("quote_not_found", None)]
    assert compiled.draft == base
    assert [one.quote for one in compiled.proposed] == ["Lind later ran"]
    for changes in ({"words": "led a shipping line"}, {"evidence": clue["evidence"][1:]}):
        outline["clues"][2] = clue | changes
        assert not merge(outline, base).draft.citations_of(base.clues[2].id)


def test_a_corrected_file_is_read_again_when_a_new_quote_fails(merge, tmp_path):
    file, outline = tmp_path / "notes.txt", ferry()
    outline["clues"][1]["evidence"] = quoted("notes.txt", "She trained Ada")
    outline["clues"][2]["evidence"] = quoted("notes.txt", "Ada ran a line", "for 22 years")
    outline["answer_evidence"] = quoted("notes.txt", "the Morning Tern")
    file.write_text("She trained Ada. Ada ran a line for 22 years, with the Mourning Tern.")
    base = merge(outline, folder=tmp_path).draft
    for folder in (tmp_path, tmp_path / "elsewhere", None):
        same = merge(outline, base, folder)
        assert (same.draft, codes(same)[0]) == (base, ("quote_not_found", None))

    file.write_text("She trained Ada. Ada ran a line for 22 years, with the Morning Tern.")
    mended = merge(outline, base, tmp_path)
    assert (mended.problems, written(mended.draft)) == ([], outline)
    assert merge(outline, mended.draft, tmp_path).draft == mended.draft

    file.write_text("She trained Ada. Ada ran a line for 2 years, with the Morning Tern.")
    altered = merge(outline, base, tmp_path)
    assert codes(altered) == [("quote_not_found", 3)]
    assert not altered.draft.citations_of(base.clues[2].id)
    assert len(altered.draft.sources) == len(base.sources)


@pytest.mark.parametrize(
    ("nodes", "to"),
    [
        ([OSK], "Q904"),
        ([OSK], "Orvane College"),
        ([OSK, COLLEGE], "Q904"),
        ([OSK, {"name": "Orvane College"}], "Q904"),
        ([COLLEGE], "Q902"),
    ],
)
@pytest.mark.parametrize("answer", ["1901", "Orvane College"])
def test_to_may_be_the_name_or_id_of_a_value_in_the_graph(merge, nodes, to, answer):
    clue = {"words": "studied", "about": nodes[0]["name"], "property": "P69", "to": to}
    outline = {"question": "He studied.", "answer": answer, "nodes": nodes, "clues": [clue]}
    draft = (compiled := merge(outline)).draft
    assert [problem for problem in compiled.problems if problem.clue] == []
    assert list(map(draft.says, draft.links)) == ["Osk Tarnwick · educated at · Orvane College"]
    assert {node.item for node in draft.nodes if node.label != "1901"} == {"Q902", "Q904"}
    assert merge(outline, draft) == compiled
    assert merge(written(draft), draft).draft == draft
