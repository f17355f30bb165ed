"""How the practice workspace's stand-in fills a row of a grid, by matching words in the corpus."""

from collections.abc import Iterator, Sequence

from authoring.outside.corpus import Corpus
from authoring.rules.grid.columns import Grid
from authoring.rules.grid.model_replies import ClaimedFit, RowReply
from authoring.rules.text.names import find_names
from authoring.rules.text.passages import search_terms
from authoring.rules.text.quotes import sentences
from authoring.rules.text.words import keywords
from authoring.rules.trail.stretches import words_of
from authoring.workspace import Workspace
from schemas.trail import Clue

_PAGES_READ = 10


def stand_in_reply(workspace: Workspace, grid: Grid, name: str, clues: Sequence[Clue]) -> RowReply:
    """Say that a clue fits where a sentence about the candidate has all of its main words."""

    def claims(clue: Clue) -> Iterator[ClaimedFit]:
        words = words_of(grid.draft, clue)
        wanted = search_terms(*keywords(words))
        for page in Corpus(workspace.root).with_phrases([name], words, _PAGES_READ):
            for sentence in sentences(page.text):
                is_about_it = find_names(f"{page.title}\n{sentence}", [name])
                if is_about_it and wanted and wanted <= search_terms(sentence):
                    number = grid.number_of(clue)
                    yield ClaimedFit(clue=number, verdict="fits", quote=sentence, url=page.url)

    return RowReply(
        clues=[
            next(claims(clue), ClaimedFit(clue=grid.number_of(clue), verdict="unknown"))
            for clue in clues
        ]
    )
