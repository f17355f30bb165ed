"""The things that the stand-in can say of a subject, each with its quotes and whom else it fits."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from authoring.coauthor.stand_in.retellings import retold
from authoring.coauthor.stand_in.world import LIFE_DATES, WorldReader, sentences_of
from authoring.outside.corpus import IndexedDocument
from authoring.rules.text.addresses import host_of
from authoring.rules.text.quotes import find_phrase
from authoring.rules.trail.patterns import INSTANCE_OF
from schemas.graph import Item, Statement
from schemas.outline import OutlineClue, OutlineEvidence, OutlineNode
from schemas.pattern import Constant, Pattern, Term, Triple, Variable
from schemas.values import Date, years

STORY = "story"
"""The topic of an anecdote, which only a page tells. Every other topic is a property's id."""
OCCUPATION = "P106"
BIRTH = ("P19", "P569")
"""A question is more varied if it has only one of these topics."""

_VERBS = {
    "P19": "was a native of",
    "P69": "studied at",
    "P106": "worked as",
    "P108": "worked for",
    "P463": "was a member of",
    "P166": "won",
    "P840": "is set in",
    "P131": "is in",
}
_DATED_VERBS = {"P569": "was born", "P570": "died", "P571": "dates from", "P577": "came out"}
_MAKING_VERBS = {"P50": "wrote", "P57": "directed", "P287": "designed"}
MAKERS = tuple(_MAKING_VERBS)
"""The properties that lead from a work to the person who made it."""
_PARTICIPLES = {"film": "released"}
_TAKES_THE = ("P108", "P463", "P166")
_ANECDOTE = re.compile(r"\bthat (?:she|he) (.+)\.$")
_SUBJECT, _BETWEEN = Variable(name="subject"), Variable(name="between")
_QUARTER_CENTURY = 25


@dataclass(frozen=True)
class Trait:
    """One thing that a question can say of its subject, in one clue or, with a hop, in two."""

    topic: str
    clues: tuple[OutlineClue, ...]
    marks: tuple[str, ...]
    """The words that any wording of it must have."""
    nodes: tuple[OutlineNode, ...] = ()
    triples: tuple[Triple, ...] = ()

    @property
    def words(self) -> str:
        return " ".join(clue.words for clue in self.clues)

    @property
    def area(self) -> str:
        """Its topic, except that the date and the place of birth count as one."""
        return BIRTH[0] if self.topic in BIRTH else self.topic

    @property
    def is_hop(self) -> bool:
        """Whether it describes a hidden thing that the solver must find on the way."""
        return len(self.clues) > 1

    @property
    def sources(self) -> list[str]:
        return [one.source for clue in self.clues for one in clue.evidence]

    def fits(self, world: WorldReader) -> frozenset[str] | None:
        """Return the ids of all the items that it is true of, or None if it cannot be counted."""
        if not self.triples:
            return None
        return world.fitting(Pattern(target=_SUBJECT, triples=self.triples))

    def is_said_by(self, words: str) -> bool:
        is_retold = self.topic == STORY and find_phrase(words, self.words)
        return bool(is_retold) or all(find_phrase(words, mark) for mark in self.marks)


def traits_of(
    world: WorldReader,
    subject: Item,
    name: str,
    preferred: IndexedDocument | None = None,
    cited: Collection[str] = (),
) -> list[Trait]:
    """List all that can be said of a subject, whose node is called `name`, and quoted from a page.

    The `preferred` page is quoted wherever it will do, and the `cited` hosts only if they must be.
    """
    pages = world.pages_on(subject)
    finder = _TraitFinder(world, subject, name, preferred.url if preferred else "", cited)
    traits = [trait for one in world.statements(subject.id) for trait in finder.of_fact(one, pages)]
    made = (one for one in world.graph.incoming(subject.id) if one.property.id in MAKERS)
    for statement in made if world.is_person(subject) else ():
        traits += finder.hops(statement, _MAKING_VERBS[statement.property.id], statement.subject)
    for url, sentence in sentences_of(pages):
        if story := _ANECDOTE.search(sentence):
            evidence = (OutlineEvidence(source=url, quote=sentence),)
            clue = OutlineClue(words=retold(story[1]), about=name, evidence=evidence)
            traits.append(Trait(STORY, (clue,), (story[1],)))
    return list({trait.words: trait for trait in traits}.values())


@dataclass(frozen=True)
class _TraitFinder:
    world: WorldReader
    subject: Item
    name: str
    preferred_url: str
    cited_hosts: Collection[str]

    def of_fact(self, statement: Statement, pages: Sequence[IndexedDocument]) -> Iterator[Trait]:
        topic, value = statement.property.id, statement.value
        if isinstance(value, Date) and topic in _DATED_VERBS:
            verb = _DATED_VERBS[topic]
            evidence = self._quote(statement, pages)
            for words, span in _ranges(value) if evidence else ():
                said = f"{verb} {words}".replace("from in ", "from ")
                clue = OutlineClue(
                    words=said, about=self.name, property=topic, between=span, evidence=evidence
                )
                triple = Triple(subject=_SUBJECT, property=topic, object=years(*span))
                yield Trait(topic, (clue,), (verb.split()[-1], words), triples=(triple,))
        elif isinstance(value, Item) and topic in _VERBS:
            if not (evidence := self._quote(statement, pages)):
                return
            called = f"the {value.label}" if topic in _TAKES_THE else value.label
            called = _with_article(value.label) if topic == OCCUPATION else called
            clue = OutlineClue(
                words=f"{_VERBS[topic]} {called}",
                about=self.name,
                to=value.label,
                property=topic,
                evidence=evidence,
            )
            node = OutlineNode(name=value.label, item=value.id, named=True)
            triple = Triple(subject=_SUBJECT, property=topic, object=Constant(item=value.id))
            yield Trait(topic, (clue,), (value.label,), (node,), (triple,))
            yield from self.hops(statement, _VERBS[topic], value, evidence)

    def hops(
        self, statement: Statement, verb: str, far: Item, evidence: tuple[OutlineEvidence, ...] = ()
    ) -> Iterator[Trait]:
        """Yield the ways to hide the far end of a fact behind its date or its region."""
        evidence = evidence or self._quote(statement, self.world.pages_cited_by([statement]))
        if not (evidence and (kind := self.world.value(far, INSTANCE_OF))):
            return
        topic, is_forward = statement.property.id, statement.subject.id == self.subject.id
        first = OutlineClue(
            words=f"{verb} {_with_article(kind.label)}",
            about=self.name,
            to=far.label,
            property=topic,
            evidence=evidence,
        )
        ends = (_SUBJECT, _BETWEEN) if is_forward else (_BETWEEN, _SUBJECT)
        link = Triple(subject=ends[0], property=topic, object=ends[1])
        hidden = OutlineNode(name=far.label, item=far.id)
        for second, mark, term, nodes in self._descriptions(far, kind.label):
            triples = (link, Triple(subject=_BETWEEN, property=second.property, object=term))
            marks = (kind.label.split()[-1], mark)
            yield Trait(topic, (first, second), marks, (hidden, *nodes), triples)

    def _descriptions(
        self, far: Item, kind: str
    ) -> Iterator[tuple[OutlineClue, str, Term, tuple[OutlineNode, ...]]]:
        """Yield each clue about a hidden thing, with its mark, its query's term and its nodes."""
        for statement in self.world.statements(far.id):
            topic, value = statement.property.id, statement.value
            is_dated = topic in ("P571", "P577") and kind != "town"
            if not (is_dated or (topic == "P131" and kind == "town")):
                continue
            if not (evidence := self._quote(statement, self.world.pages_on(far))):
                continue
            clue = OutlineClue(words="", about=far.label, property=topic, evidence=evidence)
            if isinstance(value, Date):
                is_ship = self.world.value(far, "P287") is not None
                usual = "published" if topic == "P577" else "built" if is_ship else "founded"
                for words, span in _ranges(value):
                    said = f"{_PARTICIPLES.get(kind, usual)} {words}"
                    yield clue.but(words=said, between=span), words, years(*span), ()
            elif isinstance(value, Item):
                region = OutlineNode(name=value.label, item=value.id, named=True)
                clue = clue.but(words=f"located in the {value.label} region", to=value.label)
                yield clue, value.label, Constant(item=value.id), (region,)

    def _quote(
        self, statement: Statement, pages: Sequence[IndexedDocument]
    ) -> tuple[OutlineEvidence, ...]:
        """Return the best sentence that states a fact, with the encyclopedia as a last resort."""
        topic, value = statement.property.id, statement.value
        wanted = [str(value.year) if isinstance(value, Date) else value.label]
        wanted += [LIFE_DATES[topic]] if topic in LIFE_DATES else []
        wanted += ["born"] if topic == "P19" else []
        found = [one for one in sentences_of(pages) if all(words in one[1] for words in wanted)]

        def rank(one: tuple[str, str]) -> tuple[bool, ...]:
            url, sentence = one
            is_cited, is_nameless = (
                host_of(url) in self.cited_hosts,
                statement.subject.label not in sentence,
            )
            return url != self.preferred_url, "/wiki/" in url, is_cited, is_nameless

        if not found:
            return ()
        url, sentence = min(found, key=rank)
        return (OutlineEvidence(source=url, quote=sentence),)


def _ranges(date: Date) -> Iterator[tuple[str, tuple[int, int]]]:
    """Yield a date's decade, and then its quarter of a century, each in words and in years."""
    decade = date.year // 10 * 10
    yield f"in the {decade}s", (decade, decade + 9)
    first = date.year // _QUARTER_CENTURY * _QUARTER_CENTURY
    last = first + _QUARTER_CENTURY - 1
    yield f"between {first} and {last}", (first, last)


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
