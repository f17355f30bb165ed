import random
from datetime import date, timedelta

import pytest

from authoring.sets.pace import ReadyDay, pace_of

TODAY = date(2030, 3, 28)


def ago(days, questions, topic="Art", **options):
    return ReadyDay(TODAY - timedelta(days), topic, questions, **options)


def test_the_finish_follows_from_the_last_four_weeks():
    pace = pace_of([ago(100, 30), ago(28, 6), ago(27, 10), ago(0, 4)], {"Art": 100}, TODAY)
    assert (pace.ready, pace.days, pace.per_week) == (50, 28, 3.5)
    assert (pace.outlook, pace.finish) == ("dated", TODAY + timedelta(100))


@pytest.mark.parametrize(
    ("ready", "wanted", "outlook", "per_week"),
    [
        ([], 10, "too early", None),
        ([ago(1, 50)], 100, "too early", None),
        ([ago(9, 4)], 100, "too early", None),
        ([ago(9, 90, is_imported=True)], 100, "too early", None),
        ([ago(6, 7), ago(2, 50, is_imported=True)], 100, "dated", 7),
        ([ago(40, 9)], 100, "stalled", 0),
        ([ago(6, 7)], 1_000_000, "far off", 7),
        ([ago(6, 7)], 0, "no target", 7),
        ([ago(0, 3)], 2, "reached", None),
        ([ago(6, 7), ago(1, 500, "Music")], 100, "dated", 7),
    ],
)
def test_a_finish_has_a_date_only_if_there_is_a_pace_towards_it(ready, wanted, outlook, per_week):
    pace = pace_of(ready, {"Art": wanted}, TODAY)
    assert (pace.outlook, pace.per_week) == (outlook, per_week)
    assert bool(pace.finish) == (outlook == "dated")


def test_the_history_rises_to_what_the_quotas_have_room_for():
    chance = random.Random(0)
    for _ in range(300):
        ready = [
            ago(chance.randint(-2, 60), chance.randint(1, 9), chance.choice("abc"))
            for _ in range(chance.randrange(12))
        ]
        quotas = {topic: chance.randint(1, 30) for topic in "ab"}
        pace = pace_of(ready, quotas, TODAY)
        made = {topic: sum(one.questions for one in ready if one.topic == topic) for topic in "ab"}
        assert pace.ready == sum(min(made[topic], quotas[topic]) for topic in "ab")
        for series in zip(*pace.history, strict=True):
            assert list(series) == sorted(set(series))
        assert all(day <= TODAY for day, _ in pace.history)
        assert not pace.finish or pace.finish > TODAY


def test_the_finish_goes_by_the_topics_that_are_still_short():
    quotas = {"Art": 10, "Music": 10}
    pace = pace_of([ago(6, 10)], quotas, TODAY)
    assert (pace.per_week, pace.outlook, pace.finish) == (10, "stalled", None)
    pace = pace_of([ago(6, 10), ago(3, 2, "Music")], quotas, TODAY)
    assert pace.finish == TODAY + timedelta(28)
