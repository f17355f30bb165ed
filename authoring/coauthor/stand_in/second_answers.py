"""The stand-in's hunt for a second answer."""

from collections.abc import Sequence

from authoring.coauthor.stand_in.splitting import sentence_saying
from authoring.coauthor.stand_in.traits import traits_of
from authoring.coauthor.stand_in.world import WorldReader
from authoring.outlines.describing import outline_of
from authoring.rules.trail.patterns import counted_node, is_counted, pattern
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item

_MOST_RETURNED, _PAGES_READ = 5, 20


def find_second_answers(
    workspace: Workspace, draft: Draft, wrong_answers: Sequence[str]
) -> list[str]:
    """Name up to five others in the practice world whom every clue is shown to fit.

    The graph lists those who fit the counted clues, and their pages must bear out the rest. With no
    counted clue, the candidates are the solvers' wrong answers and the people whom a search finds.
    """
    world, target = WorldReader(workspace), counted_node(draft)
    sought = target.id if target else draft.answer_node
    sentences = [
        entry.words
        for clue, entry in zip(draft.clues, outline_of(draft).clues, strict=True)
        if clue.kind != "step" and not is_counted(draft, clue) and clue.node in (None, sought)
    ]
    if query := pattern(draft, draft.clues):
        candidates = list(world.graph.items(sorted(world.fitting(query))).values())
    elif sentences:
        pages = [
            f"{page.title}. {page.text}"
            for words in (" ".join(sentences), *sentences)
            for page in world.corpus.with_phrases([], words, _PAGES_READ)
        ]
        candidates = world.people_in(". ".join((*wrong_answers, *pages)))
    else:
        return []
    own = target.names if target else draft.answers
    found: list[str] = []
    for other in candidates:
        if other.label not in (*own, *found) and _fits_all(world, other, sentences):
            found.append(other.label)
        if len(found) == _MOST_RETURNED:
            break
    return found


def _fits_all(world: WorldReader, candidate: Item, sentences: Sequence[str]) -> bool:
    unquoted = [words for words in sentences if not sentence_saying(world, candidate, words)]
    traits = traits_of(world, candidate, candidate.label) if unquoted else []
    return all(any(trait.is_said_by(words) for trait in traits) for words in unquoted)
