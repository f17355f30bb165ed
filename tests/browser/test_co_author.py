"""The co-author on Write, with every click counted."""

from authoring.people.permissions import OWNER
from authoring.questions.views import show
from tests.browser.driver import app_on
from tests.cowritten import FARM, INVENTED, NO_SECOND_ANSWER, hire, outline, solved_question


def test_a_solved_question_is_hardened_in_2_clicks(tmp_path, serve, open_tab):
    team = solved_question(tmp_path / "team", serve)
    solved = team.do(show, OWNER).draft
    with app_on(team.workspace.root) as url:
        tab = open_tab(url)
        tab.sees("Home")
        # The co-author is chosen while the app runs, as it would be in Settings.
        hire(team, serve, outline(INVENTED), outline(FARM), NO_SECOND_ANSWER)
        tab.page.goto(f"{url}/write?q={team.id}")
        tab.click("Harden", exact=False)
        tab.sees("It held against every test")
        tab.sees("refused")
        tab.picture("rounds")
        assert team.do(show, OWNER, working=True).draft == solved
        tab.click("Take", exact=False)
        tab.has_cited(FARM[0])
        assert tab.clicks == 2
    assert team.do(show, OWNER, working=True).draft.question == outline(FARM)["question"]
