"""The grid and a cell's panel, drawn without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from app.widgets.grid.shown_grid import OpenCell
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.questions.views import show
from authoring.review.grid.cells import add_contender
from authoring.review.rivals import raise_rival
from authoring.rules.gate.unique import open_rivals
from schemas.grid import Contender
from schemas.records import Hunt
from tests.app.test_grading_screens import click, shown
from tests.authoring.review.test_grid import CLUES, OLAF, PAGE, STUDIED, grid, mark
from tests.builders import ANN, VERA, Team


def _page(context, question_id):
    from concurrent.futures import wait
    from unittest.mock import patch

    import streamlit as st

    from app.widgets import actions, table
    from app.widgets.grid.frame import draw_grid
    from app.widgets.results import draw_decisions
    from authoring.questions.views import show

    wait([future for future, *_ in st.session_state.get("started", [])])
    actions.finish_background_actions()
    view = show(context.workspace, context.actor, question_id)
    tables = st.session_state["tables"] = {}

    def keep(data, **options):
        tables[data["name"]] = data["rows"]
        tables[f"{data['name']} hints"] = data["hints"]

    with patch.object(table, "_table", keep), patch.object(actions, "_WAIT_BEFORE_PROGRESS", 30):
        draw_decisions(context, view)
        draw_grid(context, view)


@pytest.fixture
def team(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    build_corpus(team.workspace.root, [IndexedDocument(PAGE, "Obituary", STUDIED)])
    team.configure(search={"engine": "corpus"}, panel=[{"model": "model", "mode": "agent"}])
    team.demand(funnel=True, approvals=1)
    team.write(clues=CLUES)
    return team


def test_both_sides_of_a_disagreement_are_shown(team):
    team.do(add_contender, VERA, grid(team), OLAF.name)
    mark(team, VERA, 0, "fits", note="It is in the yearbook.")
    mark(team, ANN, 0, "does not fit", note="That was his brother.")
    context = PageContext(team.workspace, VERA, team.do(show, VERA).set)
    screen = AppTest.from_function(_page, args=(context, team.id), default_timeout=60)
    screen.session_state["grid_cell"] = OpenCell(team.id, "answer", OLAF, "a")
    screen.run()
    assert screen.session_state["tables"]["Candidates"][0]["cells"][0]["text"] == "✓✗"
    text = " ".join(element.proto.body for element in screen.get("html"))
    for words in ("fits, says vera; does not fit, says ann", "the yearbook", "his brother"):
        assert words in text


def test_a_verifier_searches_fills_a_cell_rules_and_records_the_hunt(team):
    team.do(raise_rival, VERA, OLAF.name)
    context = PageContext(team.workspace, VERA, team.do(show, VERA).set)
    screen = AppTest.from_function(_page, args=(context, team.id), default_timeout=60).run()
    assert "1 conversation with model (agent)" in shown(screen)

    def signs():
        return [cell["text"] for cell in screen.session_state["tables"]["Candidates"][0]["cells"]]

    def field(label):
        return next(box for box in screen.text_input if box.label.startswith(label))

    assert signs() == ["?", "?", "rival"]
    screen.session_state["grid_cell"] = OpenCell(team.id, "answer", OLAF, "a")
    screen.run()
    assert field("Search").value == '"Olaf Berg" studied northern college'
    click(screen, "Search")
    screen.run()  # That click drew only the panel, and so passed by the stand-in for tables.
    assert STUDIED in screen.session_state["tables"]["Results"][0]["detail"]
    assert not [button for button in screen.button if button.label.startswith("Rule out")]
    field("If you know").set_value("His <b>college</b> was in the south.")
    click(screen, "Does not fit")
    assert signs() == ["✗", "?", "rival"]
    assert any("&lt;b&gt;college" in element.proto.body for element in screen.get("html"))
    next(button for button in screen.button if button.label.startswith("Rule out")).click().run()
    assert (signs()[-1], open_rivals(team.view.case)) == ("ruled out", [])

    assert team.status("unique") == "not_run"
    click(screen, "I found none")
    (hunt,) = team.view.case.bodies(Hunt)
    assert hunt.where == 'Searched (corpus): "Olaf Berg" studied northern college'


def test_a_full_fit_comes_first_and_each_head_has_its_clue(team):
    team.do(raise_rival, VERA, OLAF.name)
    team.do(raise_rival, VERA, "Zoe Lund")
    context = PageContext(team.workspace, VERA, team.do(show, VERA).set)
    screen = AppTest.from_function(_page, args=(context, team.id), default_timeout=60).run()

    def names():
        return ["".join(row["title"]) for row in screen.session_state["tables"]["Candidates"]]

    first, last = names()
    for clue in team.view.draft.clues:
        screen.session_state["grid_cell"] = OpenCell(
            team.id, "answer", Contender(name=last), clue.id
        )
        screen.run()
        next(box for box in screen.text_input if box.label.startswith("If you")).set_value(
            "I knew them."
        )
        click(screen, "Fits")
    assert names() == [last, first]
    hints = screen.session_state["tables"]["Candidates hints"]
    assert hints == {str(n): clue.text for n, clue in enumerate(team.view.draft.clues, 1)}
