"""Turning a model's reply into a grid's records. A quote counts only if it is on its page."""

from dataclasses import dataclass, field

from authoring.errors import InputError, OutsideError
from authoring.evidence.obtain import obtain
from authoring.evidence.sources import from_corpus, store_obtained
from authoring.questions.held_texts import HeldTexts
from authoring.rules.gate.unique import is_an_answer
from authoring.rules.grading.showing import find_answer
from authoring.rules.grid.columns import Grid
from authoring.rules.grid.model_replies import QuotedClaim, RowReply
from authoring.rules.text.quotes import find_quote
from authoring.rules.text.short_names import without_note
from authoring.rules.text.words import collapse_spaces, fold
from authoring.workspace import Workspace
from schemas.grid import Contender, GridCell, GridEntry
from schemas.records import Solver
from schemas.sources import Passage, Source
from schemas.trail import Clue

_SHORTEST_QUOTE, _LONGEST_QUOTE = 10, 2_000
_MOST_SHOWN = 300
_CLOSED_WORLD = ("agent", "corpus")


@dataclass
class QuoteChecker:
    """Checks what one model said about one candidate. Each page is fetched only once."""

    workspace: Workspace
    grid: Grid
    contender: Contender
    member: Solver
    _pages: dict[str, Source] = field(default_factory=dict)

    def cell(self, reply: RowReply, clue: Clue) -> GridCell:
        """Return a clue's cell, which is unknown, and says why, unless its quote is verified.

        Raises OutsideError if the model gave no verdict, or the quoted page could not be reached.
        """
        cell = GridCell(
            node=self.grid.node, contender=self.contender, fit="unknown", model=self.member.label
        )
        claims = [claim for claim in reply.clues if claim.clue == self.grid.number_of(clue)]
        if len({claim.verdict for claim in claims}) != 1 or not claims[0].verdict:
            raise OutsideError("It gave no single verdict on a clue.")
        if (claim := claims[0]).verdict == "unknown":
            return cell.but(note="It searched, and found nothing either way.")
        try:
            source, found = self._verified(claim, names_it=self.grid.is_direct(clue))
        except InputError as error:
            said = collapse_spaces(f"“{claim.quote or ''}” {claim.url or ''}")[:_MOST_SHOWN]
            note = f"It said “{claim.verdict}”, but its quote is not verified. {error}"
            return cell.but(note=f"{note} It gave: {said}" if claim.quote else note)
        return cell.but(fit=claim.verdict, quote=found.text, locator=found.locator, source=source)

    def destination(self, reply: RowReply) -> GridEntry | None:
        """Return the answer that the candidate leads to, if a verified quote shows that answer.

        Raises OutsideError if the quoted page could not be reached.
        """
        claim = reply.answer
        if self.grid.is_of_answer or not claim or not is_an_answer(name := claim.name or ""):
            return None
        try:
            _, found = self._verified(claim, names_it=False)
        except InputError:
            return None
        if not find_answer(found.text, [name]):
            return None
        return GridEntry(
            node=self.grid.node,
            contender=self.contender,
            leads_to=collapse_spaces(name),
            model=self.member.label,
        )

    def _verified(self, claim: QuotedClaim, *, names_it: bool) -> tuple[Source, Passage]:
        """Find a quote on its page, or raise. With `names_it`, the page must name the candidate."""
        quote, url = claim.quote or "", (claim.url or "").strip()
        if not (url and len(fold(quote)) >= _SHORTEST_QUOTE and len(quote) <= _LONGEST_QUOTE):
            raise InputError("It did not give one sentence and its address.")
        if url not in self._pages:
            self._pages[url] = self._page(url)
        source = self._pages[url]
        reading = HeldTexts(self.workspace.root, self.workspace.files).reading(source)
        if not (reading and (found := find_quote(reading.passages, quote))):
            raise InputError("Those words are not on the page.")
        text = "\n".join((reading.title, *(passage.text for passage in reading.passages)))
        if names_it and not find_answer(text, [without_note(self.contender.name)]):
            raise InputError(f"The page does not name {self.contender.name}.")
        return source, found

    def _page(self, url: str) -> Source:
        """Return the question's own copy of a page, or else store it from the corpus or the web."""
        workspace = self.workspace
        for source in self.grid.draft.sources:
            if url in (source.url, source.final_url):
                return source
        obtained = from_corpus(workspace, url)
        # An agent that searches a corpus cannot have read anything else.
        if not obtained and (self.member.mode, workspace.settings.search.engine) == _CLOSED_WORLD:
            raise InputError("The page is not in the corpus.")
        obtained = obtained or obtain(workspace.settings, url, listen=False)
        return store_obtained(workspace, url, obtained)
