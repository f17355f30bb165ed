"""The card that says how a question was solved, and History, drawn without a browser."""

from streamlit.testing.v1 import AppTest

from app.context import PageContext
from authoring.checks.pasted_results import paste_page
from authoring.questions import editing
from schemas.trail import Clue
from tests.app.test_grading_screens import shown
from tests.builders import ANN, ANSWER, REWORDED, Team


def _page(context, question_id):
    from unittest.mock import patch

    import streamlit as st

    from app.screens.write import history, solved
    from app.screens.write.screen import WriteScreen
    from authoring.questions.views import show

    view = show(context.workspace, context.actor, question_id, working=True)
    screen = WriteScreen(context, view, None, None)
    st.session_state[screen.state.key("solves")] = True
    solved.draw(screen)
    with patch.object(history, "table") as table:
        history.draw_wordings(screen)
    st.session_state["rows"] = table.call_args.args[1]


def test_the_card_selects_the_clue_and_outlasts_an_edit_that_history_can_undo(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    team.demand(searches=1)
    team.write(clues=[Clue(id="painted", kind="sentence", text="later painted lighthouses")])
    context = PageContext(team.workspace, ANN, team.view.set)
    screen = AppTest.from_function(_page, args=(context, team.id), default_timeout=60)
    assert "solved" not in shown(screen.run())

    team.do(paste_page, ANN, "Boogle", "<b>captain</b> painted lighthouses", ANSWER)
    assert "“&lt;b&gt;captain&lt;/b&gt; painted lighthouses” (words of clue 1)" in shown(
        screen.run()
    )
    team.do(paste_page, ANN, "Boogle", "painted lighthouses", ANSWER)
    assert "2 of 2 searches show the answer." in shown(screen.run())
    assert shown(screen).count("Searching for") == 1
    assert "Broaden clue 1" in shown(screen)
    screen.button[0].click().run()
    assert screen.session_state[f"clue-{team.id}"] == "painted"

    team.do(editing.change, ANN, lambda draft: draft.but(question=REWORDED))
    assert "Last wording" in shown(screen.run())
    now, before, *_ = screen.session_state["rows"]
    assert "went to" in [now.title[start:end] for start, end in now.marks]
    assert [row.cells[0].text for row in (now, before)] == ["not tried", "solved"]
    before.actions["Restore"]()
    assert "Last wording" not in shown(screen.run())
    assert "One search solved it." in shown(screen)
