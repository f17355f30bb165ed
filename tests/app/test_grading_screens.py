"""The screens on which people read and grade replies, drawn without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from authoring.evaluation import audit, runs
from authoring.evaluation.grading import results_of
from authoring.people.permissions import OWNER
from authoring.review.passes import start_pass
from authoring.review.verification import CHECKLIST
from authoring.sets.lost_passes import LostPass, summary_of
from authoring.sets.sets import create_set, list_sets
from authoring.solving.solver import with_text
from authoring.store.tables import EarlierPassRow
from schemas.protocol import PRESETS
from schemas.records import Reply
from tests.authoring.evaluation.graded import SOLVER
from tests.builders import ANSWER, SET, VERA, Team, saying
from tests.servers.chat import chat
from tests.servers.web import Response

LONG_REPLY = "Let me <b>think</b>.\n" * 40 + f"So perhaps {ANSWER}, or else nobody."
GUIDANCE = "A refusal, an error or a broken reply is no attempt."


@pytest.fixture
def team(tmp_path, serve):
    return Team(tmp_path / "team", serve)


def _page(module, function, *arguments):
    from importlib import import_module
    from unittest.mock import patch

    import streamlit as st

    st.session_state.pop("acted", None)  # as the app does when it draws a whole page
    # Our own elements need a browser, and are registered with only one app in a process.
    with patch.object(import_module("app.widgets.table"), "_table"):
        getattr(import_module(module), function)(*arguments)
    import_module("app.widgets.actions").draw_messages()


def screen_of(team, module, *arguments, actor=OWNER, function="draw", set_name=SET, **state):
    (chosen,) = (one for one in list_sets(team.workspace, actor) if one.name == set_name)
    context = PageContext(team.workspace, actor, chosen)
    arguments = (f"app.{module}", function, context, *arguments)
    screen = AppTest.from_function(_page, args=arguments, default_timeout=60)
    for key, value in state.items():
        screen.session_state[key] = value
    return screen


def shown(screen):
    """Return the page's own HTML and its buttons' and folds' labels, from top to bottom."""
    assert not screen.exception
    parts = (getattr(one, "label", "") or getattr(one.proto, "body", "") for one in screen.main)
    return "\n".join(parts)


def click(screen, label):
    next(button for button in screen.button if button.label == label).click().run()


def verifying(team, model, *, is_submitted=True):
    team.demand(samples=1, approvals=1)
    team.model = model
    team.write()
    team.check()
    if is_submitted:
        team.submit()
    screen = screen_of(team, "screens.verify.frame", actor=VERA, opening=team.id)
    screen.query_params["q"] = team.id
    return screen.run()


def test_a_miss_that_only_the_rules_read_is_shown_above_the_ballot(team):
    page = shown(verifying(team, saying("Olaf Berg")))
    assert page.index("is a real attempt") < page.index("Answer: Olaf") < page.index("Approve")


def test_a_reply_to_grade_is_marked_and_an_early_approval_points_up_to_it(team):
    screen = verifying(team, chat(LONG_REPLY))
    page = shown(screen)
    assert page.index(f"<mark>{ANSWER}</mark>, or else nobody.") < page.index("Approve")
    assert ("&lt;b&gt;think" in page, GUIDANCE in page) == (True, True)
    for point in CHECKLIST.values():
        click(screen, point)
    click(screen, "Approve")
    assert "grade the answers above" in screen.toast[0].value


def test_a_call_that_failed_is_not_labelled_like_a_refusal(team):
    page = shown(verifying(team, lambda request: Response({}, status=403), is_submitted=False))
    assert ("the call failed" in page, "no attempt" in page) == (True, False)


def test_a_question_in_review_and_in_a_pass_is_counted_once(team):
    team.demand(approvals=1)
    team.write()
    team.submit()
    start_pass(team.workspace, OWNER, SET)
    assert "**1** question to verify" in shown(screen_of(team, "screens.home", actor=VERA).run())


@pytest.fixture
def results(team):
    """A run whose one reply waits for a person."""
    team.write()
    team.freeze()
    said = [runs.Prediction(team.id, with_text(Reply(solver=SOLVER), LONG_REPLY))]
    run, _ = runs.add_predictions(team.workspace, OWNER, SET, "mine", said)
    return lambda: results_of(team.workspace, OWNER, run.id)


def test_a_run_is_graded_in_the_words_of_verify(team, results):
    form = ("screens.evaluate.verdict_form", results().run.id, results().waiting, [])
    screen = screen_of(team, *form, function="draw_manual_grading").run()
    assert [button.label for button in screen.button] == ["Mark right", "Mark wrong", "No attempt"]
    assert all(text in shown(screen) for text in (GUIDANCE, "replied:", f"<mark>{ANSWER}"))
    click(screen, "No attempt")
    assert "as no attempt" in shown(screen)
    click(screen, "Change my last")
    click(screen, "Mark wrong")
    assert results().questions[0].samples[0].outcome == "incorrect"


def test_a_persons_verdict_is_changed_from_the_trace(team, results):
    audit.give_verdict(team.workspace, OWNER, SET, results().waiting[0], correct=True)
    screen = screen_of(team, "screens.evaluate.traces", trace=team.id, **{"looked at": {}})
    while "Graded by hand, by <b>owner</b>" not in shown(screen.run()):
        assert "Scoring" in shown(screen)
    click(screen, "Mark wrong")
    assert results().questions[0].samples[0].outcome == "incorrect"


def test_a_lead_is_told_of_lost_passes_from_any_set_and_what_to_do(team):
    def notice(**options):
        options["function"] = "draw_lost_passes"
        return shown(screen_of(team, "widgets.lost_passes", **options).run())

    team.demand(samples=1)
    team.write()
    create_set(team.workspace, OWNER, "other", PRESETS["solo"])
    with team.workspace.database.transaction() as db:
        db.add(EarlierPassRow(set_name=SET, question_id=team.id))
    assert f"In {SET}, 1 question stopped passing" in notice(set_name="other")
    assert not notice(set_name="other", actor=VERA).strip()
    assert "Choose a judge in Settings" in notice()
    team.configure(judge={"model": "judge"})
    assert "only wait for the judge" in notice()


@pytest.mark.parametrize(
    ("releases", "words"),
    [
        ([[1]], "It is in a release"),
        ([[]], "It is not in a release"),
        ([[1], [2]], "They are all in a release"),
        ([[], []], "None of them is in a release"),
        ([[1], []], "Of those, 1 is in a release"),
    ],
)
def test_the_notice_says_how_many_were_released(releases, words):
    assert words in summary_of([LostPass("id", {}, numbers) for numbers in releases])
