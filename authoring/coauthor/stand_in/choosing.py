"""How the stand-in chooses clues: they must leave one answer, and no search may show it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from random import Random

from authoring.checks.search_proposals import propose_searches
from authoring.coauthor.stand_in.sketch import CannotError, Remark, Sketch, place_of_topic
from authoring.coauthor.stand_in.traits import OCCUPATION, STORY, Trait, traits_of
from authoring.coauthor.stand_in.world import WorldReader
from authoring.outlines.describing import DraftAsOutline
from authoring.outside.corpus import IndexedDocument
from authoring.rules.grading.grader import grade
from authoring.rules.text.addresses import host_of
from authoring.rules.trail.patterns import INSTANCE_OF, counted_node, pattern
from authoring.solving.stand_in_memory import name_on_page
from schemas.draft import Draft
from schemas.graph import Item
from schemas.outline import Outline, OutlineNode

_WORDINGS_TRIED = 24
_IN_OBITUARIES = {"P106", "P108", "P463"}
_SEARCHES, _FIRST_PAGE = 5, 10
_TOPICS_OF_TRADES = {
    **dict.fromkeys(("novelist", "poet"), "Art"),
    **dict.fromkeys(
        ("botanist", "geologist", "chemist", "naval architect"), "Science and technology"
    ),
    "film director": "Film and TV",
    "composer": "Music",
    "surveyor": "Geography",
}
_PEOPLE = {"female": ("woman", "she"), "male": ("man", "he")}


@dataclass(frozen=True)
class Desk:
    """What the stand-in has before it for one task: a draft, its subject and the open page."""

    world: WorldReader
    base: Draft
    subject: Item
    page: IndexedDocument | None = None

    @cached_property
    def sketch(self) -> Sketch:
        """The draft's outline, with the subject as a node, and as the answer if there is none."""
        own, subject = DraftAsOutline(self.base), self.subject
        node = next((node for node in self.base.nodes if node.item == subject.id), None)
        name, outline = own.node_names[node.id] if node else subject.label, own.outline
        if not node:
            outline = _with_subject(outline, subject)
        gender, kind = (self.world.value(subject, one) for one in ("P21", INSTANCE_OF))
        other = (kind.label if kind else "thing", "it")
        noun, pronoun = _PEOPLE.get(gender.label if gender else "", other)
        return Sketch(outline.but(answer=outline.answer or name), name, noun, pronoun)

    @property
    def cited_hosts(self) -> set[str]:
        return {host_of(one.source) for clue in self.sketch.outline.clues for one in clue.evidence}

    @cached_property
    def traits(self) -> list[Trait]:
        return traits_of(self.world, self.subject, self.sketch.name, self.page, self.cited_hosts)

    def untold(self, sketch: Sketch) -> list[Trait]:
        """List the traits on whose topics the question is silent, and that reuse no node."""
        topics = {remark.topic for remark in sketch.remarks}
        topics |= {one.topic for one in self.traits if one.is_said_by(sketch.outline.question)}
        names = {node.name for node in sketch.outline.nodes}
        return [
            trait
            for trait in self.traits
            if trait.topic not in topics and not (trait.is_hop and trait.nodes[0].name in names)
        ]

    def fitting(self, remarks: Iterable[Remark]) -> frozenset[str] | None:
        """Return the ids of those who fit these remarks of the draft, or None if none counts."""
        numbers = [number for remark in remarks for number in self.sketch.numbers_of(remark)]
        counted = counted_node(self.base)
        if not (counted and counted.item == self.subject.id):
            return None
        query = pattern(self.base, [self.base.clues[number - 1] for number in numbers])
        return self.world.fitting(query) if query else None

    def broader_than(self, remark: Remark) -> list[Trait]:
        """List the traits on a remark's topic that say less than it does, the nearest first."""
        now = len(self.fitting([remark]) or ())
        is_named = len(remark.clues) == 1 and not remark.clues[0].between
        found = [
            (len(fits), trait.words, trait)
            for trait in self.traits
            if trait.topic == remark.topic and (fits := trait.fits(self.world))
            # Hiding a name says less even if only one thing fits its description.
            if len(fits) > now or (len(fits) == now and is_named and trait.is_hop)
        ]
        return [trait for _, _, trait in sorted(found, key=lambda one: one[:2])]

    def singling_out(
        self, fits: frozenset[str] | None, traits: Sequence[Trait], sizes: Iterable[int]
    ) -> Iterator[tuple[Trait, ...]]:
        """Yield sets of traits, on different topics, that leave only the subject among `fits`."""
        counted = [(trait, ids) for trait in traits if (ids := trait.fits(self.world))]
        counted = [(trait, ids) for trait, ids in counted if len(ids) > 1]
        for size in sizes:
            for chosen in combinations(counted, size):
                sets = [*([fits] if fits is not None else []), *(ids for _, ids in chosen)]
                is_varied = len({trait.area for trait, _ in chosen}) == size
                if sets and is_varied and frozenset.intersection(*sets) == {self.subject.id}:
                    yield tuple(trait for trait, _ in chosen)

    def least_exposed(self, sketches: Iterable[Sketch]) -> Sketch | None:
        """Return the first sketch that no search gives away, or else the nearest to that."""
        tried = []
        for sketch in islice(sketches, _WORDINGS_TRIED):
            if not (exposure := self.exposure_of(sketch)):
                return sketch
            tried.append((exposure, sketch))
        return min(tried, key=lambda one: one[0])[1] if tried else None

    def exposure_of(self, sketch: Sketch) -> float:
        """Add up how plainly the subject is shown by the searches that a solver would try first.

        A top hit on somebody of a like name counts too. Practice has no judge, so a person would
        have to say that such an answer is wrong.
        """
        question, answers = sketch.outline.question, (sketch.outline.answer, *self.subject.aliases)
        top = self.world.corpus.with_phrases([], question, 1)
        alike = sum(
            grade(question, answers, name_on_page(one, question)) == "unsure" for one in top
        )
        searches = propose_searches(Draft(question=question, answer=answers[0]), _SEARCHES)
        return alike + sum(map(self.exposure, searches))

    def exposure(self, query: str) -> float:
        """Say how plainly a search shows the subject: 1 at the top, and 0 off the first page."""
        name = self.subject.label
        name = name.split()[-1] if self.world.is_person(self.subject) else name
        hits = self.world.corpus.with_phrases([], query, _FIRST_PAGE)
        ranks = (rank for rank, hit in enumerate(hits, 1) if name in f"{hit.title} {hit.text}")
        return 1 / next(ranks, float("inf"))


def draft_question(desk: Desk) -> Sketch:
    """Write a whole question about the desk's subject, with a hop and a story if it can."""
    chance, empty = Random(desk.subject.id), desk.sketch
    traits = desk.untold(empty)
    stories = [trait for trait in traits if trait.topic == STORY][:1]
    choices = list(desk.singling_out(None, traits, (3, 4)))
    chance.shuffle(choices)
    # A reader enjoys one or two hops and a short question. Quarters of a century read less well.
    choices.sort(
        key=lambda chosen: (
            sum(trait.is_hop for trait in chosen) not in (1, 2),
            not any(desk.page and desk.page.url in trait.sources for trait in chosen),
            sum(" between " in trait.words for trait in chosen),
            len(chosen),
        )
    )

    def sketches() -> Iterator[Sketch]:
        # An obituary tells the story beside the career, so a search for both would find it.
        apart = [one for one in choices if _IN_OBITUARIES.isdisjoint(trait.topic for trait in one)]
        with_story = [(*chosen, *stories) for chosen in apart[: _WORDINGS_TRIED // 3] if stories]
        for told in (*with_story, *choices):
            yield empty.adding(sorted(told, key=lambda one: place_of_topic(one.topic))).worded()

    if not (best := desk.least_exposed(sketches())):
        raise CannotError(f"No broad facts that I can quote single out {desk.subject.label}.")
    trade = desk.world.value(desk.subject, OCCUPATION)
    topic = _TOPICS_OF_TRADES.get(trade.label if trade else "", "History")
    return replace(best, outline=best.outline.but(topic=topic))


def _with_subject(outline: Outline, subject: Item) -> Outline:
    """List the subject among an outline's nodes, in the place of one that has only its name."""
    nodes = {node.name: node for node in outline.nodes}
    blank = OutlineNode(name=subject.label, aliases=subject.aliases)
    nodes[subject.label] = nodes.get(subject.label, blank).but(item=subject.id)
    aliases = outline.aliases if outline.answer else subject.aliases
    return outline.but(nodes=tuple(nodes.values()), aliases=aliases)
