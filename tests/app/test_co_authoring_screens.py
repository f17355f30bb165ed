"""Where the screens say that a model wrote or hardened a question, drawn without a browser."""

from unittest.mock import patch

import pytest
from streamlit.testing.v1 import AppTest

from app.screens.evaluate import leaderboard
from app.screens.write import trail
from authoring.evaluation.due_work import continue_run
from authoring.evaluation.runs import new_run
from authoring.evaluation.views import standing_of
from authoring.people.permissions import OWNER
from authoring.review.blind import next_puzzle
from tests.app.test_grading_screens import screen_of, shown
from tests.app.test_probe_screens import write_screen
from tests.builders import SET, SOLVERS, VERA, Team
from tests.hardened import MEMBER, WRITER, co_written, try_in_loop


@pytest.fixture
def team(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    team.write(**dict(co_written()))
    try_in_loop(team, "Evening Gull")
    return team


def _trail_page(make_screen):
    from app.screens.write import trail

    trail.draw(make_screen(), None)


def test_write_marks_the_clues_that_a_model_wrote(team):
    with patch.object(trail, "trail_list") as listing:
        page = AppTest.from_function(_trail_page, args=(lambda: write_screen(team),))
        assert not page.run(timeout=60).exception
    rows = listing.call_args.args[1]
    assert [row.id for row in rows if any(WRITER in tag.hint for tag in row.tags)] == ["c1", "c2"]


def test_a_verifier_is_told_who_wrote_each_clue_and_a_blind_solver_is_not(team):
    team.demand(approvals=1, attempts=1)
    team.submit()
    screen = screen_of(team, "screens.verify.frame", actor=VERA, opening=team.id)
    screen.query_params["q"] = team.id
    text = shown(screen.run())
    assert text.count(f"drafted by {WRITER}") == 2
    assert f"By ann with {WRITER}," in text
    team.demand(attempts=1)
    puzzle = next_puzzle(team.workspace, SOLVERS[0], SET)
    assert team.view.draft.question in repr(puzzle)
    assert WRITER not in repr(puzzle)


def test_the_leaderboard_and_the_release_name_the_models(team):
    team.edit(co_authors=(WRITER, MEMBER.model))
    team.freeze()
    run = new_run(team.workspace, OWNER, SET, "model", "closed-book")
    continue_run(team.workspace, OWNER, run.id)
    standings = [standing_of(team.workspace, OWNER, run.id)]
    with (
        patch.object(leaderboard, "load_standings", return_value=standings),
        patch.object(leaderboard, "table") as table,
    ):
        text = shown(screen_of(team, "screens.evaluate.leaderboard").run())
    assert "co-author, biased low" in [cell.text for cell in table.call_args.args[1][0].cells]
    assert "This model helped to write 1 question here" in text
    assert "1 question was hardened against this model" in text
    for page in (text, shown(screen_of(team, "screens.release").run())):
        assert f"{WRITER} (1 question). Hardened against {MEMBER.model} (1 question)." in page
