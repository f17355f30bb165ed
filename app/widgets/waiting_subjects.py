"""This module draws the topics for which the set's pool has subjects, without naming any."""

from collections.abc import Callable
from functools import partial

from app.context import PageContext
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading
from authoring.anchors.subject_pool import count_free_subjects
from authoring.questions.lists import count_questions
from authoring.rules.text.words import pluralise
from authoring.sets.quotas import progress_by_topic


def draw_waiting_subjects(context: PageContext, title: str, claim: Callable[[str], object]) -> bool:
    """Draw each topic that has free subjects, the shortest first, and return whether any has.

    `claim` is called with the topic whose button is clicked.
    """
    scope = (context.workspace, context.actor, context.set.name)
    if not (free := count_free_subjects(*scope)):
        return False
    progress = progress_by_topic(context.set, count_questions(*scope))
    short = {topic.topic: topic.short for topic in progress}
    rows = [
        Row(
            topic,
            cells=[
                Cell(pluralise(free[topic], "subject")),
                Cell(f"{short[topic]:,} short", "warn") if short.get(topic) else Cell(""),
            ],
            actions={"Claim one": partial(claim, topic)},
        )
        for topic in sorted(free, key=lambda topic: (-short.get(topic, 0), topic))
    ]
    heading(title)
    table("Subjects to claim", rows)
    return True
