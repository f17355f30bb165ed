"""The stand-in's edits of a question: more clues, more hops, a broader clue, and hardening."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from authoring.coauthor.stand_in.choosing import Desk
from authoring.coauthor.stand_in.sketch import CannotError, Remark, Sketch
from authoring.coauthor.stand_in.traits import BIRTH, STORY, Trait
from authoring.rules.text.addresses import host_of

_MOST_CLUES, _MOST_HOPS = 6, 4
_CLUE_NUMBERS = re.compile(r"\b[Cc]lues? (\d+(?:(?:,| and) \d+)*)")


def propose_clues(desk: Desk) -> Sketch:
    """Add the broadest clues that the open page bears out, and that the question lacks."""
    if not desk.page:
        raise CannotError("Open one of the invented world's pages, and ask me again.")
    if not (traits := clues_on_page(desk, desk.sketch)):
        raise CannotError(f"“{desk.page.title}” says nothing more of {desk.subject.label}.")
    return desk.sketch.adding(traits[:_MOST_CLUES])


def clues_on_page(desk: Desk, sketch: Sketch) -> list[Trait]:
    """List the untold traits that the open page bears out alone: any story, then the broadest."""
    on_page = [
        trait for trait in desk.untold(sketch) if desk.page and trait.sources == [desk.page.url]
    ]
    return sorted(
        _first_of_each_topic(on_page),
        key=lambda trait: (trait.topic != STORY, -len(trait.fits(desk.world) or ())),
    )


def propose_hops(desk: Desk) -> Sketch:
    """Add hops to hidden things, preferring the publishers that the question does not cite yet."""
    sketch, cited, chosen = desk.sketch, desk.cited_hosts, list[Trait]()
    while len(chosen) < _MOST_HOPS:
        hops = _first_of_each_topic(one for one in desk.untold(sketch.adding(chosen)) if one.is_hop)
        if not hops:
            break
        hop = min(hops, key=lambda hop: host_of(hop.sources[0]) in cited)
        cited.add(host_of(hop.sources[0]))
        # What describes the hidden thing is for the author to choose next.
        chosen.append(replace(hop, clues=hop.clues[:1], nodes=hop.nodes[:1]))
    if not chosen:
        raise CannotError(f"I find no further hop from {desk.subject.label}.")
    return sketch.adding(chosen)


def harden(desk: Desk, what_gave_way: str) -> Sketch:
    """Broaden or swap the clue that gave way, adding a clue if a second answer would fit.

    If no clue is named, the one whose words best find the subject is taken to have given way.
    """
    sketch = desk.sketch
    named = _CLUE_NUMBERS.search(what_gave_way)
    numbers = set(map(int, re.findall(r"\d+", named[1]))) if named else set()
    suspects = sorted(
        sketch.remarks,
        key=lambda remark: (
            numbers.isdisjoint(sketch.numbers_of(remark)),
            len(remark.clues),
            -desk.exposure(remark.words),
        ),
    )
    for remark in suspects:
        # An edit that was refused changes the report, and so leads to another.
        edits = _edits_of(desk, remark, Random(what_gave_way))
        untried = (one for one in edits if one.outline.question not in what_gave_way)
        if best := desk.least_exposed(untried):
            return best
    raise CannotError(f"I find no broader clues that still single out {desk.subject.label}.")


def tidied(sketch: Sketch, original: Sketch) -> Sketch:
    """Word an edited question afresh, unless the original had words of its author's own."""
    return sketch.worded() if original.is_plain and sketch.outline.clues else sketch


def _edits_of(desk: Desk, remark: Remark, chance: Random) -> Iterator[Sketch]:
    """Yield the ways to broaden or drop a remark that leave one answer, the smallest first."""
    sketch = desk.sketch
    kept = desk.fitting(other for other in sketch.remarks if other != remark)
    untold = [trait for trait in desk.untold(sketch) if trait.is_hop or not trait.nodes]
    untold += [trait for trait in desk.untold(sketch) if trait.topic == "P106"]
    if any(other.topic in BIRTH for other in sketch.remarks):
        untold = [trait for trait in untold if trait.topic not in BIRTH]
    chance.shuffle(untold)
    for added in (0, 1, 2):
        for broader in (*desk.broader_than(remark), None):
            fits = _common([kept, broader.fits(desk.world) if broader else None])
            for more in desk.singling_out(fits, untold, [added]):
                yield tidied(sketch.swapping(remark, broader).adding(more), sketch)


def _common(sets: Sequence[frozenset[str] | None]) -> frozenset[str] | None:
    known = [ids for ids in sets if ids is not None]
    return frozenset.intersection(*known) if known else None


def _first_of_each_topic(traits: Iterable[Trait]) -> list[Trait]:
    first: dict[str, Trait] = {}
    for trait in traits:
        first.setdefault(trait.topic, trait)
    return list(first.values())
