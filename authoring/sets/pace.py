"""How fast a set's questions become ready, and when it will reach its target at that pace."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from typing import Literal, NamedTuple

WINDOW_DAYS = 28
"""The pace is that of the last so many days, or of fewer if the first question is more recent."""
LEAST_DAYS, LEAST_QUESTIONS = 3, 5
"""With a shorter history than this, there is no pace to speak of."""
HORIZON_DAYS = 3 * 365
"""A finish that is further off than this is given no date."""

Outlook = Literal["no target", "reached", "too early", "stalled", "far off", "dated"]


class ReadyDay(NamedTuple):
    """So many of a topic's questions became ready on one day, in UTC."""

    day: date
    topic: str
    questions: int
    is_imported: bool = False
    """Whether they were imported and passed unedited. They are then no sign of the team's pace."""


@dataclass(frozen=True)
class DeliveryPace:
    """A set's way to its target. With quotas, a topic's questions count only up to its quota."""

    today: date
    target: int
    """The sum of the quotas, or 0 if there are none."""
    history: list[tuple[date, int]]
    """Each day on which questions became ready, with the number that were ready by its end."""
    days: int
    """The number of days, today among them, over which the pace was measured."""
    recent: int | None
    """The number that counted in those days, or None if the history is too short."""
    recent_in_short_topics: int
    """How many of those are in topics that are still short. Only their pace leads to the target."""

    @property
    def ready(self) -> int:
        return self.history[-1][1] if self.history else 0

    @property
    def per_week(self) -> float | None:
        return None if self.recent is None else 7 * self.recent / self.days

    @property
    def finish(self) -> date | None:
        """The day on which the short topics' pace reaches the target, unless that is far off."""
        if not (self.recent and self.recent_in_short_topics):
            return None
        days_left = math.ceil((self.target - self.ready) * self.days / self.recent_in_short_topics)
        return self.today + timedelta(days_left) if days_left <= HORIZON_DAYS else None

    @property
    def outlook(self) -> Outlook:
        """Whether the finish has a date, or else why not."""
        if not self.target:
            return "no target"
        if self.ready >= self.target:
            return "reached"
        if self.recent is None:
            return "too early"
        if not self.recent_in_short_topics:
            return "stalled"
        return "dated" if self.finish else "far off"


def pace_of(ready: Iterable[ReadyDay], quotas: Mapping[str, int], today: date) -> DeliveryPace:
    """Work out the pace from the days on which the questions that are now ready became so."""
    target, room = sum(quotas.values()), Counter(quotas)
    by_day, made_here = Counter[date](), Counter[date]()
    lately = Counter[str]()
    for day, topic, questions, is_imported in sorted(ready):
        counted = min(questions, room[topic]) if target else questions
        room[topic] -= counted
        # Another machine's clock may be ahead of this one's.
        by_day[min(day, today)] += counted
        if not is_imported:
            made_here[min(day, today)] += counted
            lately[topic] += counted if (today - day).days < WINDOW_DAYS else 0
    by_day, made_here = +by_day, +made_here
    days = min((today - min(made_here, default=today)).days + 1, WINDOW_DAYS)
    in_short_topics = sum(number for topic, number in lately.items() if room[topic] > 0)
    is_enough = days >= LEAST_DAYS and made_here.total() >= LEAST_QUESTIONS
    history = list(zip(by_day, accumulate(by_day.values()), strict=True))
    recent = lately.total() if is_enough else None
    return DeliveryPace(today, target, history, days, recent, in_short_topics)
