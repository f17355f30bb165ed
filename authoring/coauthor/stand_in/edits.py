"""The stand-in's edits of a question: more clues, more hops, a broader clue, and hardening."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from random import Random

from authoring.coauthor.stand_in.choosing import Desk
from authoring.coauthor.stand_in.sketch import CannotError, Remark, Sketch
from authoring.coauthor.stand_in.splitting import is_backed, split
from authoring.coauthor.stand_in.traits import BIRTH, OCCUPATION, STORY, Trait
from authoring.rules.text.addresses import host_of

_MOST_CLUES, _MOST_HOPS = 6, 4
_MOST_REPLACED, _TRIES_FOR_A_SWAP = 3, 3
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

    If no clue is named, the one whose words best find the subject is taken to have given way. A
    question that lacks evidence, or that others fit, has that mended first.
    """
    sketch = desk.sketch
    if not sketch.outline.clues or not all(map(is_backed, sketch.outline.clues)):
        return split(desk)
    if len(fits := desk.fitting(sketch.remarks) or ()) > 1:
        choices = desk.singling_out(frozenset(fits), _spare_traits(desk), (1, 2))
        if best := desk.least_exposed(tidied(sketch.adding(more), sketch) for more in choices):
            return best
    named = _CLUE_NUMBERS.search(what_gave_way.partition("\n\n")[0])
    numbers = set(map(int, re.findall(r"\d+", named[1]))) if named else set()
    suspects = sorted(
        sketch.remarks,
        key=lambda remark: (
            numbers.isdisjoint(sketch.numbers_of(remark)),
            len(remark.clues),
            -desk.exposure(remark.words),
        ),
    )
    # An edit takes in the next suspects only while a search still shows the subject.
    groups = [suspects[:size] for size in range(1, min(len(suspects), _MOST_REPLACED) + 1)]
    found = []
    for group in (*groups, *([remark] for remark in suspects[1:])):
        edits = _edits_of(desk, group, Random(what_gave_way))
        # The report lists the wordings of earlier edits, which may not be repeated.
        untried = (one for one in edits if one.outline.question not in what_gave_way)
        if best := desk.least_exposed(untried):
            if not desk.exposure_of(best):
                return best
            found.append(best)
    if not found:
        raise CannotError(f"I find no broader clues that still single out {desk.subject.label}.")
    return min(found, key=desk.exposure_of)


def tidied(sketch: Sketch, original: Sketch) -> Sketch:
    """Word an edited question afresh, unless the original had words of its author's own."""
    return sketch.worded() if original.is_plain and sketch.outline.clues else sketch


def _edits_of(desk: Desk, group: Sequence[Remark], chance: Random) -> Iterator[Sketch]:
    """Yield the ways to broaden or drop these remarks that leave one answer, the smallest first."""
    sketch, untold = desk.sketch, _spare_traits(desk)
    kept = desk.fitting(other for other in sketch.remarks if other not in group)
    choices = [(*desk.broader_than(remark), None) for remark in group]
    chance.shuffle(untold)
    for added in (0, 1, 2):
        for swaps in product(*choices):
            fits = _common([kept, *(trait.fits(desk.world) for trait in swaps if trait)])
            for more in islice(desk.singling_out(fits, untold, [added]), _TRIES_FOR_A_SWAP):
                edited = sketch
                for remark, trait in zip(group, swaps, strict=True):
                    edited = edited.swapping(remark, trait)
                yield tidied(edited.adding(more), sketch)


def _spare_traits(desk: Desk) -> list[Trait]:
    """List the untold traits that would give a solver no new name to search for."""
    has_birth = any(remark.topic in BIRTH for remark in desk.sketch.remarks)
    return [
        trait
        for trait in desk.untold(desk.sketch)
        if (trait.is_hop or not trait.nodes or trait.topic == OCCUPATION)
        and not (has_birth and trait.topic in BIRTH)
    ]


def _common(sets: Sequence[frozenset[str] | None]) -> frozenset[str] | None:
    known = [ids for ids in sets if ids is not None]
    return frozenset.intersection(*known) if known else None


def _first_of_each_topic(traits: Iterable[Trait]) -> list[Trait]:
    first: dict[str, Trait] = {}
    for trait in traits:
        first.setdefault(trait.topic, trait)
    return list(first.values())
