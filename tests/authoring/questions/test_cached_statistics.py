import random
from collections import Counter
from functools import partial

import pytest

from authoring.people.permissions import OWNER
from authoring.questions import editing
from authoring.questions.cached_statistics import Measure, Sums, group_counts, sum_over_set
from authoring.questions.lists import Filter, find_ids, find_questions
from authoring.questions.moving import move
from authoring.sets import bulk_actions
from authoring.sets.sets import create_set
from schemas.draft import Draft
from schemas.protocol import PRESETS
from tests.builders import ANN, SET
from tests.many import fill


def test_sums_follow_every_change_and_read_only_what_changed(team):
    fill(team, 12)
    workspace, chance, read = team.workspace, random.Random(0), []
    here = (workspace, OWNER, SET)
    create_set(workspace, OWNER, "other", PRESETS["solo"])

    def share(row, case):
        read.append(row.id)
        return Sums([("by", row.author), ("at", row.stage), ("is", case.draft.answer)])

    measure = Measure("test", share)
    changes = [
        lambda one: bulk_actions.hand_over(*here, [one], ANN.name),
        lambda one: bulk_actions.retire_many(*here, [one]),
        lambda one: editing.revise(workspace, OWNER, one, partial(Draft.but, answer=f"😀\0 {one}")),
        lambda one: move(workspace, OWNER, one, "other"),
    ]
    sum_over_set(*here, measure)
    for change in changes * 3:
        read.clear()
        change(changed := chance.choice(find_ids(*here, Filter())))
        sums, listed = sum_over_set(*here, measure), find_questions(*here, Filter()).questions
        assert set(read) <= {changed}
        assert group_counts(sums, "by") == Counter(one.author for one in listed)
        assert group_counts(sums, "at") == Counter(one.stage for one in listed)
        assert len(group_counts(sums, "is")) == len({one.answer for one in listed})
    assert group_counts(sum_over_set(workspace, OWNER, "other", measure), "by").total() == 3
    assert group_counts(sum_over_set(*here, measure, [listed[0].id, changed]), "by").total() == 1


def test_a_figure_of_any_length_can_be_kept(team):
    fill(team, 1)
    noise = "".join(chr(random.Random(n).randrange(0x20000, 0x2A000)) for n in range(5000))
    measure = Measure("long", lambda row, case: Sums([(noise, f"{noise}a"), (noise, f"{noise}b")]))
    assert max(sum_over_set(team.workspace, OWNER, SET, measure).values()) >= 2


@pytest.mark.parametrize("counted_before", [False, True])
def test_a_question_that_changes_during_a_count_is_counted_as_it_is(team, counted_before):
    here, changing, pending = (team.workspace, OWNER, SET), team.write(), []

    def share(row, case):
        while pending:
            bulk_actions.hand_over(*here, [pending.pop()], OWNER.name)
        return Sums([(row.author,)])

    if counted_before:
        sum_over_set(*here, Measure("test", share))
    team.write(question="Another?")
    pending.append(changing)
    for _ in range(2):
        assert sum_over_set(*here, Measure("test", share)) == {(ANN.name,): 1, (OWNER.name,): 1}
