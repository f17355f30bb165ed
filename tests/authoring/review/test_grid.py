"""The grid of candidates by clues: what fills it, what it raises, and what it can never do."""

import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.errors import InputError, NotAllowedError
from authoring.inversion.funnel import named_items
from authoring.inversion.graph_cells import graph_rows
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.people.permissions import OWNER
from authoring.questions import editing
from authoring.review.grid import cells, model_fill, searching
from authoring.review.rivals import raise_rival, rule_out
from authoring.rules.gate.unique import open_rivals
from authoring.rules.grid.columns import grid_of, grids_of
from authoring.rules.grid.contenders import gather_contenders
from authoring.rules.grid.model_replies import read_row_reply
from authoring.rules.grid.rows import CellState, GraphRow, row_for
from authoring.rules.trail.clues import add_sentence, change_clue, change_node
from authoring.sets.privacy import limit_services
from schemas.grid import GRID_RECORDS, Contender
from schemas.trail import Clue, Link, Node
from tests.authoring.inversion.boyle import boyles_question, told
from tests.authoring.rules.probes.test_probe_results import case_with
from tests.authoring.solving.test_agent import one
from tests.builders import ANN, ANSWER, SET, SOLVERS, VERA, saying
from tests.probed import three_lines
from tests.servers.chat import completion, openai
from tests.servers.web import Response

OLAF, PAGE = Contender(name="Olaf Berg"), "https://gazette.test/berg"
STUDIED, PAINTED = "Olaf Berg studied at Tromsø College.", "In old age he painted lighthouses."
ELSEWHERE = "https://gazette.test/lind"
CLUES = [
    Clue(id="a", kind="sentence", text="studied at a northern college"),
    Clue(id="b", kind="sentence", text="later painted lighthouses"),
]
SHIP = {
    "question": "A captain who studied at a northern college later painted lighthouses. Her ship?",
    "answer": "Morning Tern",
    "nodes": [
        Node(id="who", label=ANSWER, hidden=True),
        Node(id="ship", label="Morning Tern", hidden=True),
    ],
    "links": [Link(subject="who", label="", object="ship")],
    "answer_node": "ship",
    "clues": [clue.but(node="who") for clue in CLUES],
}


@pytest.fixture
def grid_team(team):
    """The team with a prose question, an agent on its panel, and a corpus for it to search."""
    text = f"{STUDIED} {PAINTED} His ship was the Grey Heron."
    pages = [IndexedDocument(PAGE, "Obituary", text), IndexedDocument(ELSEWHERE, "Lind", PAINTED)]
    build_corpus(team.workspace.root, pages)
    team.configure(search={"engine": "corpus"}, panel=[{"model": "model", "mode": "agent"}])
    team.write(clues=CLUES)
    return team


def grid(team, node="answer"):
    return grid_of(team.view.draft, node)


def row(team, node="answer"):
    return row_for(team.view.case, grid(team, node), OLAF, None)


def fits(found):
    return [cell.fit for cell in found.cells.values()]


def rivals(team):
    return [rival.answer for rival in open_rivals(team.view.case)]


def mark(team, actor, number, fit, node="answer", **evidence):
    shown = grid(team, node)
    evidence = evidence or {"note": "I read it."}
    return team.do(cells.mark_cell, actor, shown, OLAF, shown.clues[number], fit, **evidence)


def claim(number, quote, url=PAGE, verdict="fits"):
    return {"clue": number, "verdict": verdict, "quote": quote, "url": url}


def fill(team, *claims, node="answer", **more):
    """Add Olaf, and have an agent search once and then make these claims."""

    def agent(request):
        if len(request.json()["messages"]) == 1:
            return one("search_text", query="Olaf Berg")
        return completion(f"Here {{it}} is:\n```json\n{json.dumps({'clues': claims, **more})}\n```")

    team.model = agent
    team.do(cells.add_contender, VERA, grid(team, node), OLAF.name)
    team.do(model_fill.fill_grid, VERA, node)


def rows_from_graph(author, contenders, node=None):
    shown = grid_of(author.draft, node or author.draft.answer_node)
    graph = graph_rows(author.workspace, OWNER, "practice", shown, contenders)
    case = author.view.case
    return [row_for(case, shown, one, graph.get(one)) for one in contenders]


def near_misses(author):
    lacks = author.funnel.near.lacks
    items = named_items(author.workspace, OWNER, "practice", list(lacks))
    return {Contender(name=item.label, item=key): lacks[key] for key, item in items.items()}


def test_boyles_near_misses_fill_the_grid_from_the_graph_with_no_model(slice_root, tmp_path):
    author = boyles_question(slice_root, tmp_path / "boyle")
    near = near_misses(author)
    assert len(near) >= 5
    assert not author.workspace.settings.models
    for found in rows_from_graph(author, list(near)):
        for clue_id, cell in found.cells.items():
            is_lacking = clue_id in near[found.contender]
            assert (cell.fit, cell.basis) == ("unknown" if is_lacking else "fits", "graph")
            assert is_lacking or cell.quote.startswith(f"{found.contender.name} · ")
    (wayne,) = rows_from_graph(author, [Contender(name="John Wayne")])
    died = wayne.cells[author.draft.clues[0].id]
    assert (died.fit, "1979" in died.quote) == ("does not fit", True)


def test_a_second_answer_that_only_prose_reveals_ends_as_a_rival_in_practice(author):
    author.clue("educated at")
    author.clue("award received")
    told(author, author.clue("date of death"), "decade")
    author.edit(add_sentence, "kept a tame otter", author.draft.answer_node)
    author.do(editing.save)
    near, prize_clue = near_misses(author), author.draft.clues[1]
    planted = next(one for one, lacks in near.items() if lacks == (prize_clue.id,))
    ids = [planted.item, *(one.item for one in list(near)[:2])]
    text = f"{planted.name} kept a tame otter. In 1931 {planted.name} {prize_clue.text}."
    page = IndexedDocument("https://parish.example/notes", "Parish notes", text)
    build_corpus(author.workspace.root, [page])
    assert fits(*rows_from_graph(author, [planted])) == ["fits", "unknown", "fits", "unknown"]
    assert author.funnel.tally.count.number == 1

    author.do(model_fill.fill_grid, author.draft.answer_node, ids)

    (found,) = rows_from_graph(author, [planted])
    assert [cell.basis for cell in found.cells.values()] == ["graph", "model"] * 2
    assert [rival.answer for rival in open_rivals(author.view.case)] == [planted.name]
    assert author.view.gate["unique"].status == "failed"


def test_the_graph_fills_a_hidden_nodes_grid_and_never_more_than_it_counts(author):
    link = author.clue("educated at")
    college = author.draft.node(link.object)
    author.edit(change_node, college.id, hidden=True)
    told(author, author.clue("inception", college.label), "century")
    others = [
        Contender(name=item.label)
        for item in author.workspace.graph.search("College", limit=20)
        if item.id != college.item
    ]
    found = rows_from_graph(author, others, college.id)
    assert {"fits", "does not fit"} <= {fits(one)[-1] for one in found}
    author.edit(change_clue, author.draft.clues[-1].id, narrower=True)
    assert "fits" not in {fits(one)[-1] for one in rows_from_graph(author, others, college.id)}


def test_rows_come_once_from_wrong_answers_rivals_and_people(team):
    team.demand(samples=1, attempts=3)
    team.model = saying("Olaf Berg")
    team.write(clues=CLUES)
    team.check()
    team.attempts("olaf berg", "Ines Moen", "I don't know")
    team.do(raise_rival, VERA, "Ada Lind")
    team.do(cells.add_contender, ANN, grid(team), " Per  Holm ")
    assert {
        one.name: why for one, why in gather_contenders(team.view.case, grid(team), {}).items()
    } == {
        "Per Holm": "added by ann",
        "Olaf Berg": "a model's wrong answer",
        "Ines Moen": "a solver's wrong answer",
        "Ada Lind": "put forward",
    }
    for name in ("", ANSWER.upper(), "word " * 40):
        with pytest.raises(InputError):
            team.do(cells.add_contender, ANN, grid(team), name)
    with pytest.raises(NotAllowedError, match="attempted"):
        mark(team, SOLVERS[0], 0, "does not fit")


def test_a_person_fills_a_row_from_a_search_and_no_vote_is_voided(grid_team):
    team = grid_team
    team.demand(approvals=1)
    team.submit()
    team.approve()
    before = team.view
    query = searching.suggested_query(OLAF.name, CLUES[0].text)
    source = team.do(
        searching.open_page, VERA, team.do(searching.search_for_cell, VERA, query).hits[0].url
    )
    best = searching.passages_about(team.workspace, source, OLAF.name, CLUES[0].text)[0]
    assert best.quote == STUDIED
    for bad in ({"source": source, "quote": "He never studied."}, {"note": " "}):
        with pytest.raises(InputError):
            mark(team, VERA, 0, "fits", **bad)
    assert not mark(team, VERA, 0, "fits", source=source, quote=best.quote)
    assert mark(team, VERA, 1, "fits") == OLAF.name
    assert not mark(team, VERA, 1, "fits"), "It is a rival already."
    assert rivals(team) == [OLAF.name]
    assert (team.view.draft, team.view.revision) == (before.draft, before.revision)
    assert team.status("verification") == "passed"
    assert query in searching.describe_searches(team.view.case, VERA.name)
    assert not searching.describe_searches(team.view.case, ANN.name)


def test_rewording_a_clue_empties_only_its_column_and_a_person_outranks_a_model(grid_team):
    team = grid_team
    fill(team, claim(1, STUDIED), claim(2, PAINTED, verdict="Does_not_fit"))
    assert fits(row(team)) == ["fits", "does not fit"]
    mark(team, ANN, 1, "fits")
    team.do(model_fill.fill_grid, VERA, "answer")
    assert team.calls == ["model"] * 2, "Nothing is asked twice."
    assert [(c.fit, c.basis) for c in row(team).cells.values()] == [
        ("fits", "model"),
        ("fits", "person"),
    ]
    team.edit(clues=[CLUES[0].but(text="went to a college"), CLUES[1]])
    assert [cell.basis for cell in row(team).cells.values()] == ["nobody", "person"]


def test_a_models_quote_counts_only_on_a_page_that_has_it_and_names_the_candidate(grid_team):
    team = grid_team
    team.edit(clues=[Clue(id=f"c{n}", kind="sentence", text=f"did thing {n}") for n in range(5)])
    fill(
        team,
        claim(1, "Olaf Berg won a medal for painting."),
        claim(2, PAINTED, ELSEWHERE),
        claim(3, PAINTED, "https://gazette.test/missing"),
        claim(4, "he"),
        claim(5, PAINTED, verdict="unknown"),
        claim(99, PAINTED),
    )
    reasons = (
        "not on the page",
        "does not name",
        "not in the corpus",
        "one sentence",
        "either way",
    )
    for cell, reason in zip(row(team).cells.values(), reasons, strict=True):
        assert (cell.fit, cell.quote) == ("unknown", "")
        assert reason in cell.note
    assert not rivals(team)


def test_nobody_can_overwrite_another_persons_fits_but_each_may_change_their_own(grid_team):
    team = grid_team
    mark(team, VERA, 0, "fits")
    mark(team, ANN, 0, "does not fit")
    assert mark(team, VERA, 1, "fits") == OLAF.name
    cell = row(team).cells["a"]
    assert (cell.by, [one.by for one in cell.objections]) == (VERA.name, [ANN.name])
    team.do(rule_out, VERA, OLAF.name, "a", "")
    assert not mark(team, ANN, 0, "does not fit"), "An objection reopens no rival."
    mark(team, VERA, 0, "unknown")
    mark(team, ANN, 1, "unknown")
    assert fits(row(team)) == ["does not fit", "fits"]


def test_a_persons_unknown_stays_due_and_outranks_neither_model_nor_graph(grid_team):
    team = grid_team
    mark(team, ANN, 0, "unknown", note="")
    assert row(team).clues_due(grid(team)) == CLUES
    graph = GraphRow(cells={"a": CellState("fits", "graph")})
    assert fits(row_for(team.view.case, grid(team), OLAF, graph)) == ["fits", "unknown"]
    fill(team, claim(1, STUDIED), claim(2, PAINTED))
    mark(team, ANN, 1, "unknown", note="")
    assert (fits(row(team)), rivals(team)) == (["fits", "fits"], [OLAF.name])


@pytest.mark.parametrize(
    "claims",
    [
        [],
        [{"clue": 1}, claim(2, PAINTED, verdict="probably")],
        [claim(1, STUDIED), claim(1, STUDIED, verdict="does not fit")],
    ],
)
def test_a_missing_verdict_is_reported_and_asked_for_again(grid_team, claims):
    team = grid_team
    fill(team, *claims)
    (failed,) = team.do(model_fill.fill_progress, VERA).failed_calls
    assert "no single verdict" in failed.reasons[0]
    assert row(team).clues_due(grid(team)) == CLUES


def test_a_cell_whose_page_is_down_is_reported_and_asked_for_again(grid_team, serve):
    team, status = grid_team, 503
    page = f"<html><title>Berg</title><p>{STUDIED} {PAINTED}</p></html>"
    site = serve(lambda request: Response(page, status=status))
    claims = [claim(1, STUDIED), claim(2, PAINTED, f"{site}/berg")]
    model = serve(lambda request: openai(json.dumps({"clues": claims}), {"Berg": site}))
    team.configure(
        models={"model": {"model": "openai-responses:model", "base_url": f"{model}/v1"}},
        panel=[{"model": "model", "mode": "web-search"}],
        fetch={"allow_hosts": [site.removeprefix("http://")], "archive_url": "off"},
    )
    team.do(cells.add_contender, VERA, grid(team), OLAF.name)
    team.do(model_fill.fill_grid, VERA, "answer")
    (failed,) = team.do(model_fill.fill_progress, VERA).failed_calls
    assert "503" in failed.reasons[0]
    assert row(team).clues_due(grid(team)) == CLUES[1:]
    status = 200
    team.do(model_fill.fill_grid, VERA, "answer")
    assert rivals(team) == [OLAF.name]


@pytest.mark.parametrize(
    ("unsaved", "raised"),
    [({"clues": CLUES[:1]}, []), ({"answer": "Per Holm"}, []), ({"question": "Who?"}, [OLAF.name])],
)
def test_a_working_copy_raises_a_rival_only_if_its_grid_is_the_saved_one(
    grid_team, unsaved, raised
):
    team = grid_team
    shown = grid_of(team.view.draft.but(**unsaved), "answer")
    for clue in shown.clues:
        team.do(cells.mark_cell, ANN, shown, OLAF, clue, "fits", note="I read it.")
    assert rivals(team) == raised


def test_saying_where_a_candidate_leads_saves_the_working_copy_first(grid_team):
    team = grid_team
    team.do(editing.change, ANN, lambda draft: draft.but(**SHIP))
    shown = grid_of(team.view.draft.but(**SHIP), "who")
    team.do(cells.say_where_it_leads, ANN, shown, OLAF, "Sea Pink")
    assert (team.view.draft.answer, rivals(team)) == (SHIP["answer"], ["Sea Pink"])


def test_another_item_with_the_answers_name_is_a_namesake(grid_team):
    team, namesake = grid_team, Contender(name=ANSWER, item="Q5555")
    for clue in CLUES:
        team.do(cells.mark_cell, VERA, grid(team), namesake, clue, "fits", note="I read it.")
    assert row_for(team.view.case, grid(team), namesake, None).standing == "a namesake"
    assert not rivals(team)


def test_what_the_probes_named_are_rows_of_that_nodes_grid_alone():
    case = case_with({("node", "ada"): three_lines("Siri Moen", "Other candidates: Ines Holm")})
    rows = {one.node: gather_contenders(case, one, {}) for one in grids_of(case.draft)}
    assert rows.pop("ada") == {
        Contender(name=name): "named by a probe" for name in ("Siri Moen", "Ines Holm")
    }
    assert rows
    assert not any(rows.values())


def test_a_web_searchers_pages_come_through_the_guarded_fetcher(grid_team, serve):
    team, asked = grid_team, []

    def site(request):
        asked.append(request.path)
        return Response(f"<html><title>Berg</title><p>{STUDIED} {PAINTED}</p></html>")

    allowed, refused = serve(site), serve(lambda r: asked.append("refused"))
    claims = [claim(1, STUDIED, f"{allowed}/berg"), claim(2, PAINTED, f"{refused}/berg")]
    model = serve(lambda request: openai(json.dumps({"clues": claims}), {"Berg": allowed}))
    team.configure(
        models={"model": {"model": "openai-responses:model", "base_url": f"{model}/v1"}},
        panel=[{"model": "model", "mode": "web-search"}],
        fetch={"allow_hosts": [allowed.removeprefix("http://")], "archive_url": "off"},
    )
    team.do(cells.add_contender, VERA, grid(team), OLAF.name)
    team.do(model_fill.fill_grid, VERA, "answer")
    assert fits(row(team)) == ["fits", "unknown"]
    assert "/berg" in asked
    assert "refused" not in asked


def test_a_models_cells_raise_a_rival_but_are_no_hunt_and_no_ruling(grid_team):
    team = grid_team
    team.demand(funnel=True, approvals=1)
    team.do(raise_rival, VERA, OLAF.name)
    fill(team, claim(1, STUDIED, verdict="does not fit"), claim(2, PAINTED))
    assert rivals(team) == [OLAF.name]
    team.do(rule_out, VERA, OLAF.name, "b", "")
    team.edit(clues=[CLUES[0].but(text="went to a college"), CLUES[1]])
    fill(team, claim(1, STUDIED))
    assert (row(team).standing, team.status("unique")) == ("ruled out", "not_run")
    assert mark(team, VERA, 0, "fits") == OLAF.name, "A person may reopen it."


def test_a_failed_call_fills_nothing_and_a_limited_service_is_not_asked(grid_team):
    team = grid_team
    team.do(cells.add_contender, VERA, grid(team), OLAF.name)
    team.model = lambda request: Response({"error": {"message": "No."}}, status=400)
    team.do(model_fill.fill_grid, VERA, "answer")
    assert team.do(model_fill.fill_progress, VERA).failed_calls[0].count == 1
    assert row(team).clues_due(grid(team)) == CLUES
    team.calls.clear()
    service = team.workspace.settings.models["model"].service
    limit_services(team.workspace, OWNER, SET, {service: "questions"})
    for use_case in (model_fill.request_fill, model_fill.fill_grid):
        with pytest.raises(InputError, match="no answers or trails"):
            team.do(use_case, VERA, "answer")
    assert not team.calls


@pytest.mark.parametrize(("ship", "raised"), [("Grey Heron", ["Grey Heron"]), ("Invented", [])])
def test_a_candidate_for_a_hidden_node_raises_the_answer_that_it_leads_to(grid_team, ship, raised):
    team = grid_team
    team.edit(**SHIP)
    assert [(one.node, len(one.clues)) for one in grids_of(team.view.draft)] == [
        ("ship", 2),
        ("who", 2),
    ]
    answer = {"name": ship, "quote": "His ship was the Grey Heron.", "url": PAGE}
    fill(team, claim(1, STUDIED), claim(2, PAINTED), node="who", answer=answer)
    assert row(team, "who").fits_every_clue
    assert rivals(team) == raised
    say = partial(team.do, cells.say_where_it_leads, VERA, grid(team, "who"), OLAF)
    assert not say("morning tern")
    assert row(team, "who").standing == "same answer"
    assert say("Sea Pink") == "Sea Pink"
    assert rivals(team) == [*raised, "Sea Pink"]


def test_no_release_holds_any_of_the_grid(grid_team):
    team = grid_team
    fill(team, claim(1, STUDIED))
    team.do(searching.search_for_cell, VERA, "Olaf Berg")
    assert {type(record.body) for record in team.view.case.records} >= set(GRID_RECORDS)
    (entry,) = team.freeze().entries
    assert "Olaf" not in entry.model_dump_json()


@given(st.text('{}[]":, cluesvrdi1\n'), st.text('{}"é字 x'))
def test_a_reply_is_read_whatever_surrounds_it(before, after):
    assert not (found := read_row_reply(after)) or not found.clues
    reply = read_row_reply(f"{before}\n{json.dumps({'clues': [claim(2, after)]})}")
    assert [(one.clue, one.quote) for one in reply.clues] == [(2, after)]
