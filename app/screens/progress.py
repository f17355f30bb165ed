"""The Progress tab of Delivery: the way to the target, where drafts fall, and what they cost."""

from collections import Counter
from functools import partial

import streamlit as st
from markupsafe import Markup

from app.context import PageContext, go_to_screen
from app.widgets.catching_up import when_counted
from app.widgets.charts import Bar, bar_chart, burn_up_chart, day_label, side_by_side, tile
from app.widgets.lists import draw_topics
from app.widgets.obstacles import obstacle_words
from app.widgets.text import heading, html, note
from authoring.coauthor.batch_figures import BatchFigures, figures_of_set
from authoring.people.permissions import Action
from authoring.questions.lists import QuestionGroup
from authoring.rules.text.words import pluralise
from authoring.sets.delivery import Delivery, delivery_of, falls_by_check
from authoring.sets.pace import LEAST_DAYS, LEAST_QUESTIONS, DeliveryPace
from authoring.sets.quotas import TopicProgress, progress_by_topic

_WHY_NO_DATE = {
    "no target": ("–", "It needs a target."),
    "reached": ("Reached", "Every quota is met."),
    "too early": ("–", "It needs a pace."),
    "stalled": ("Not in sight", "The topics that are short have no pace."),
    "far off": ("Years away", "More than three, at this pace."),
}
_NONE_READY = "No question that was made here is ready yet."


def draw(context: PageContext, counts: Counter[QuestionGroup]) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    topics = progress_by_topic(context.set, counts)
    if not counts:
        st.info("No questions yet. Start one under Write, or import some under Questions.")
    if not context.may(Action.LEAD):  # The rest could tell a solver how their attempt fared.
        html("{}", side_by_side("tiles", [_ready_tile(topics)]))
        draw_topics("Topics", topics)
        return
    tiles_place = st.empty()
    left, right = st.columns(2, gap="large")
    with left:
        heading("Ready, day by day")
        if found := when_counted(partial(delivery_of, *scope)):
            if found.pace.ready:
                html("{}", burn_up_chart(found.pace))
            else:
                note("The chart begins with the first ready question.")
        has_target = bool(context.set.quotas)
        st.button(
            "Change the target" if has_target else "Set a target",
            type="secondary" if has_target else "primary",
            on_click=partial(go_to_screen, "settings", part="This set", section="Quotas"),
        )
    with right:
        heading("Topics")
        draw_topics("Topics", topics)
    tiles = [_ready_tile(topics)]
    charts = [_check_chart(falls_by_check(*scope)), _batch_chart(figures_of_set(*scope))]
    if found:
        tiles += [_pace_tile(found.pace), _finish_tile(found.pace), *_effort_tiles(found)]
        charts += [_cost_chart(found), _minutes_chart(found)]
    with tiles_place:
        html("{}", side_by_side("tiles", tiles))
    if counts or (found and found.costs):
        html("{}", side_by_side("charts", charts))


def _ready_tile(topics: list[TopicProgress]) -> Markup:
    ready = sum(topic.ready for topic in topics)
    if not (wanted := sum(topic.wanted for topic in topics)):
        return tile("Ready", f"{ready:,}", "No target is set. It is the sum of the topics’ quotas.")
    counted = sum(min(topic.ready, topic.wanted) for topic in topics)
    remark = f"{sum(topic.short for topic in topics):,} still to write."
    if ready > counted:
        remark += f" {ready - counted:,} more ready, beyond their topics’ quotas."
    return tile("Ready", f"{counted:,} of {wanted:,}", remark)


def _pace_tile(pace: DeliveryPace) -> Markup:
    if pace.per_week is None:
        remark = (
            f"Too early: it takes {LEAST_QUESTIONS} questions made here, and {LEAST_DAYS} days."
        )
        return tile("Pace", "–", remark)
    what = "counted towards the quotas" if pace.target else "became ready"
    remark = f"{pace.recent:,} {what} in the last {pace.days} days, unedited imports aside."
    return tile("Pace", f"{_rounded(pace.per_week)} a week", remark)


def _finish_tile(pace: DeliveryPace) -> Markup:
    if not pace.finish:
        return tile("Finish", *_WHY_NO_DATE[pace.outlook])
    days = pluralise((pace.finish - pace.today).days, "day")
    remark = f"In {days}, at the pace of the topics that are still short."
    return tile("Finish", day_label(pace.finish, pace.today), remark)


def _effort_tiles(found: Delivery) -> list[Markup]:
    if not found.made_here:
        return [tile(label, "–", _NONE_READY) for label in ("Cost of each", "Time for each")]
    cost, minutes = found.cost.label(found.made_here), sum(found.minutes.values())
    time = f"{_rounded(minutes / found.made_here)} min" if minutes else "–"
    return [
        tile("Cost of each", cost.capitalize(), "Model calls for each ready question made here."),
        tile("Time for each", time, "People’s time for each ready question made here."),
    ]


def _check_chart(fell: dict[str, int]) -> Markup:
    bars = [Bar(obstacle_words(check, "failed"), n, f"{n:,}", "bad") for check, n in fell.items()]
    remark = "Each question, drafts and retired ones too, at the first check that it fails."
    if not any(fell.values()):
        bars, remark = [], "No question has fallen at a check."
    return bar_chart("Where drafts fall", bars, remark)


def _batch_chart(found: BatchFigures) -> Markup:
    title = "Where the co-author’s drafts fall"
    if not found.subjects:
        return bar_chart(title, [], "No batch has run. Ask for one in Write’s inbox.")
    bars = [Bar(step.capitalize(), n, f"{n:,}", "bad") for step, n in found.fell.items()]
    bars.append(Bar("Taken by an author", found.accepted, f"{found.accepted:,}", "good"))
    remark = (
        f"Of {pluralise(found.subjects, 'subject')} in batches. In the inbox: {found.waiting:,}. "
        f"Under way: {found.under_way:,}."
    )
    return bar_chart(title, bars, remark)


def _cost_chart(found: Delivery) -> Markup:
    title = "Cost for each ready question" if found.made_here else "Cost so far"
    total, share = found.cost, found.made_here or 1
    if not total.calls:
        return bar_chart(title, [], "No model has been called.")
    # Where no price is known, the bars can still show where the calls went.
    bars = [
        Bar(purpose, cost.dollars, cost.label(share))
        if total.dollars
        else Bar(purpose, cost.calls, _calls_in_words(cost.calls / share))
        for purpose, cost in found.costs.items()
    ]
    remark = (
        f"In all: {pluralise(total.calls, 'call')}, cost {total.label()}. Drafts that fell are "
        "included. Evaluations and search engines’ fees are not."
    )
    if total.unpriced_calls:
        remark += (
            f" No price is known for {pluralise(total.unpriced_calls, 'call')}, to "
            f"{', '.join(total.unpriced_models)}. Prices set in Settings count from then on."
        )
    return bar_chart(title, bars, remark)


def _minutes_chart(found: Delivery) -> Markup:
    title = "Minutes for each ready question" if found.made_here else "Minutes so far"
    if not (total := sum(found.minutes.values())):
        return bar_chart(title, [], "No time has been measured.")
    bars = [
        Bar(task.capitalize(), minutes, _rounded(minutes / (found.made_here or 1)))
        for task, minutes in found.minutes.items()
    ]
    remark = (
        f"In all: {_rounded(total / 60)} h. Drafts that fell are included. Studies, and pauses of "
        "over ten minutes, are not."
    )
    return bar_chart(title, bars, remark)


def _calls_in_words(calls: float) -> str:
    return "1 call" if _rounded(calls) == "1" else f"{_rounded(calls)} calls"


def _rounded(number: float) -> str:
    """Write a number with one decimal if it is under ten. A little is never written as 0."""
    if 0 < number < 0.05:
        return "under 0.1"
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}".removesuffix(".0")
