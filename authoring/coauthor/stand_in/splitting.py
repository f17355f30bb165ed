"""How the stand-in splits a finished question into clues, and finds their evidence."""

from collections.abc import Iterator
from dataclasses import replace

from authoring.coauthor.stand_in.choosing import Desk
from authoring.coauthor.stand_in.sketch import CannotError, Sketch
from authoring.coauthor.stand_in.traits import Trait
from authoring.coauthor.stand_in.world import WorldReader, sentences_of
from authoring.rules.text.clauses import clauses_of
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import fold, keywords
from schemas.graph import Item
from schemas.outline import OutlineClue, OutlineEvidence

_LEAST_SHARE = 0.75


def split(desk: Desk) -> Sketch:
    """Make a clue of each clause. One that no fact or page bears out is left uncited."""
    sketch, outline = desk.sketch, desk.sketch.outline
    if not outline.question.strip():
        raise CannotError("There is no question to split yet. Write or paste one first.")
    clues = list(filter(is_backed, outline.clues))
    nodes = {node.name: node for node in outline.nodes}
    for clause in clauses_of(outline.question):
        if any(find_phrase(clause, one.words) or find_phrase(one.words, clause) for one in clues):
            continue
        said = {trait.topic: trait for trait in desk.traits if trait.is_said_by(clause)}
        for trait in said.values():
            clues += _in_authors_words(trait, clause, is_alone=len(said) == 1)
            nodes = {**nodes, **{one.name: one for one in trait.nodes if one.name not in nodes}}
        if not said:
            evidence = sentence_saying(desk.world, desk.subject, clause)
            clues.append(OutlineClue(words=clause, about=sketch.name, evidence=evidence))
    if not (outline.answer_evidence or any(clue.property for clue in clues)):
        naming = sentence_saying(desk.world, desk.subject, outline.answer)
        outline = outline.but(answer_evidence=naming)
    return replace(sketch, outline=outline.but(clues=clues, nodes=tuple(nodes.values())))


def is_backed(clue: OutlineClue) -> bool:
    """Tell whether a clue has a quote, a fact of the graph or working behind it."""
    return bool(clue.evidence or clue.property or clue.is_step())


def sentence_saying(world: WorldReader, subject: Item, words: str) -> tuple[OutlineEvidence, ...]:
    """Return a sentence on the subject that has most of these words, and every name and figure."""
    wanted = keywords(words)
    vital = {fold(word) for word in wanted[1:] if not word.islower()}
    vital |= {word for word in wanted if word[0].isdigit()}
    folded = set(map(fold, wanted))
    for url, sentence in sentences_of(world.pages_on(subject)) if wanted else ():
        has = set(map(fold, keywords(sentence)))
        if vital <= has and len(folded & has) >= _LEAST_SHARE * len(folded):
            return (OutlineEvidence(source=url, quote=sentence),)
    return ()


def _in_authors_words(trait: Trait, clause: str, *, is_alone: bool) -> Iterator[OutlineClue]:
    """Yield a trait's clues, each with the stretch of the clause that says it."""
    if all(find_phrase(clause, clue.words) for clue in trait.clues):
        stretches = [clause[slice(*find_phrase(clause, one.words) or ())] for one in trait.clues]
    elif trait.is_hop:
        _, end = find_phrase(clause, trait.marks[0]) or (0, 0)
        stretches = [clause[:end], clause[end:].strip(" ,") or trait.marks[1]]
    else:
        stretches = [clause if is_alone else trait.marks[-1]]
    for clue, words in zip(trait.clues, stretches, strict=True):
        yield clue.but(words=words)
