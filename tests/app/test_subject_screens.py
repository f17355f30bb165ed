"""Filling the pool of subjects, drawn without a browser."""

import shutil

from authoring.anchors.subject_pool import count_free_subjects, list_subjects
from authoring.people.permissions import OWNER
from authoring.workspace import open_workspace
from tests.app.test_grading_screens import screen_of, shown
from tests.builders import Author


def settled(screen):
    """Run the screen until what it loads in the background has arrived."""
    while 'class="working"' in shown(screen.run()):
        for slot in ("slow subject choices", "slow subjects"):
            if slot in screen.session_state:
                screen.session_state[slot].future.exception()
    return screen


def test_a_lead_fills_the_pool_and_home_offers_it(practice_root, tmp_path):
    author = Author(open_workspace(shutil.copytree(practice_root, tmp_path / "practice")))
    here = (author.workspace, OWNER, "practice")
    screen = screen_of(author, "screens.write.subjects", function="draw_pool", set_name="practice")
    assert "No subject is waiting" in shown(settled(screen))
    screen.selectbox(key="subject Occupation").select("composer")
    screen.number_input[0].set_value(3)
    assert settled(screen).button[0].disabled
    next(box for box in screen.selectbox if box.label == "Add them under").select("Music")
    settled(screen).button[0].click()
    assert "Waiting for an author" in shown(settled(screen))
    assert count_free_subjects(*here).total() == 3
    for entry in list_subjects(*here):
        facts = author.workspace.graph.statements(author.workspace.graph.search(entry.title)[0].id)
        assert "composer" in [fact.value.label for fact in facts]
    home = screen_of(author, "screens.home", set_name="practice", samples=True)
    assert "The pool has subjects for you" in shown(home.run())
