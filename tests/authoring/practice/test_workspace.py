from typing import get_args

import pytest

from authoring.checks.due_work import run_due
from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.practice.samples import SEEDS
from authoring.practice.workspace import make_practice
from authoring.questions.editing import save
from authoring.questions.views import list_questions, show
from authoring.rules.trail.clues import change_node
from schemas.draft import Draft
from schemas.gate import CheckName, Stage
from tests.builders import Author


def test_the_samples_show_every_stage_and_every_failure(practice):
    views = [show(practice, OWNER, one.id) for one in list_questions(practice, OWNER, "practice")]
    assert {view.stage for view in views} == set(get_args(Stage))
    failed = {name for view in views for name, r in view.gate.items() if r.status == "failed"}
    assert failed == set(get_args(CheckName))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_offered_seed_can_pass_the_checks(practice, seed):
    author = Author(practice, seed)
    links = [author.clue(fact) for fact in ("educated at", "award received", "date of death")]
    college, prize, died = (author.draft.node(link.object) for link in links)
    decade = died.value.within("decade")
    author.edit(change_node, died.id, blur=decade)
    text = f"This person went to {college.label}, got the {prize.label} and died {decade.label}."
    author.edit(Draft.but, question=text)
    author.do(save)
    author.do(run_due)
    unmet = [name for name, result in author.view.gate.items() if not result.allows_release]
    assert unmet == ["verification", "reviewers"]


def test_practice_never_takes_over_a_folder_in_use(team, tmp_path):
    with pytest.raises(InputError, match="real workspace"):
        make_practice(team.workspace.root)
    with pytest.raises(InputError, match="not an empty folder"):
        make_practice(tmp_path)
