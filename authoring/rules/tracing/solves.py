"""Who solved a wording and how, and what its other tries came to. Nothing here decides a check."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from authoring.rules.gate import search
from authoring.rules.gate.case import Case, ReplyOutcome
from authoring.rules.gate.reviewers import attempt_outcomes, best_grade
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.rules.tracing.stops import stops_of
from authoring.rules.tracing.ways_in import WayIn, way_by_first_page, ways_in
from schemas.draft import Draft
from schemas.records import Attempt, Reply, ResultsPage


@dataclass(frozen=True, kw_only=True)
class Solve:
    """One time that a wording was solved: by a model, by a first page, or by a person."""

    kind: Literal["model", "search", "person"]
    by: str
    """The model's label, the search engine's, or "a person". People are never named."""
    headline: str
    steps: tuple[WayIn, ...] = ()
    """How the solver came by each node, in order. The first is the way in."""


def solves_of(case: Case, *, quotes_people: bool) -> list[Solve]:
    """List the solves of a wording: those from memory first, then other models', searches, people.

    Only with `quotes_people` does a person's solve say where they found the answer.
    """
    replies = (reply for reply in case.replies if case.outcome(reply) == "solved")
    by_models = [solve_by_model(case.draft, reply) for reply in replies]
    by_models.sort(key=lambda solve: not all(step.from_memory for step in solve.steps))
    by_searches = dict.fromkeys(_by_first_pages(case))
    return [*dict.fromkeys(by_models), *by_searches, *_by_people(case, quotes_people)]


def solve_by_model(draft: Draft, reply: Reply) -> Solve:
    """Describe how a model's reply, which has the right answer, reached it."""
    steps, label = tuple(ways_in(draft, reply)), reply.solver.label
    how = " with the video" if reply.with_video else ""
    if all(step.from_memory for step in steps):
        how += " from memory"
    elif reply.trace:
        how += f" in {pluralise(len(reply.trace), 'step')}"
    return Solve(kind="model", by=label, headline=f"{label} solved it{how}.", steps=steps)


def was_tried_again(case: Case, solve: Solve) -> bool:
    """Tell whether the solver of an earlier wording has had a finished try at this one."""
    if solve.kind == "model":
        return any(
            reply.solver.label == solve.by and case.outcome(reply) != "no attempt"
            for reply in case.replies
        )
    if solve.kind == "search":
        return any(result.page for result in case.on_wording(ResultsPage))
    return bool(attempt_outcomes(case))


def tallies_of(case: Case) -> list[str]:
    """Count a wording's tries, in a sentence each for models, searches and people that had any."""
    sentences = []
    for who, replies in (
        ("Models", case.on_wording(Reply)),
        ("During hardening, models", case.loop_replies),
    ):
        if not (outcomes := Counter(map(case.outcome, replies))):
            continue
        tries = pluralise(outcomes.total(), "try", "tries")
        counted: ReplyOutcome = "solved" if outcomes["solved"] else "missed"
        sentence = f"{who} {counted} {outcomes[counted]} of {tries}"
        if unread := outcomes["unread"]:
            sentence += f", with {unread} still to be graded"
        if in_vain := outcomes["no attempt"]:
            sentence += f"; {in_vain} proved nothing"
        sentences.append(f"{sentence}.")
    if case.on_wording(ResultsPage):
        sentences.append(tally_of_searches(case))
    if people := Counter(attempt_outcomes(case).values()):
        sentence = f"{people['solve']} of {pluralise(people.total(), 'person', 'people')} solved it"
        if ungraded := people["ungraded"]:
            sentence += f", with {ungraded} still to be graded"
        sentences.append(f"{sentence}.")
    return sentences


def tally_of_searches(case: Case) -> str:
    """Say how many of a wording's searches show the answer on their first page."""
    hits = {step.query for solve in _by_first_pages(case) for step in solve.steps}
    if not (searched := hits | set(search.counted_searches(case))):
        return "No search proved anything."
    searches = pluralise(len(searched), "search", "searches")
    return f"{len(hits)} of {searches} {'shows' if len(hits) == 1 else 'show'} the answer."


def _by_first_pages(case: Case) -> Iterator[Solve]:
    """Yield a solve for each first page that shows the answer, unless the hit was dismissed."""
    standing = {
        finding.about
        for finding in case.with_dismissals(search.answer_hits(case))
        if finding.blocks_release
    }
    if not standing:
        return
    for result, sighted in search.pages_with_sightings(case):
        hit = next((one for one in sighted if one.what == "answer" and one.about in standing), None)
        if not hit:
            continue
        *nodes, answer = stops_of(case.draft)
        places = {answer: hit.place}
        for stop in nodes:
            for seen in sighted:
                if seen.what == "node" and seen.name in stop.names:
                    places.setdefault(stop, seen.place)
        steps = (way_by_first_page(case.draft, stop, result.query, places[stop]) for stop in places)
        engine = result.page.engine_label if result.page else "a search engine"
        yield Solve(kind="search", by=engine, headline="One search solved it.", steps=tuple(steps))


def _by_people(case: Case, quotes_people: bool) -> Iterator[Solve]:
    """Yield a solve for each person whose counted attempt was right."""
    for person, outcome in attempt_outcomes(case).items():
        if outcome != "solve":
            continue
        attempt = next(
            one
            for one in case.on_wording(Attempt)
            if one.person == person and best_grade(case, one) == "correct"
        )
        headline = "A person solved it blind."
        if quotes_people and (source := collapse_spaces(attempt.source)):
            headline += f" Where they say they found it: {source}"
        elif quotes_people:
            headline += " They did not say where they found it."
        yield Solve(kind="person", by="a person", headline=headline)
