"""What a check may ask about the texts that a workspace holds: its saved copies and its corpus."""

from schemas.draft import Draft
from schemas.graph import Statement
from schemas.sources import Citation, Source


class Holdings:
    """A workspace that holds no text. `questions/held_texts.py` answers for a real one."""

    def has_quote(self, source: Source, citation: Citation) -> bool | None:
        """Say whether a source has the quoted words, or return None if it is not held."""
        return None

    def statement(self, source: Source) -> Statement | None:
        """Return the graph's statement that a source is a copy of, if it is held and is one."""
        return None

    def answers_in(self, source: Source, answers: tuple[str, ...]) -> list[str]:
        """List the answers that a source shows. One that is not held shows none."""
        return []

    def answers_at(self, address: str, answers: tuple[str, ...]) -> list[str]:
        """List the answers that the corpus's document with this address shows, if there is one."""
        return []

    def in_corpus(self, draft: Draft) -> tuple[str, ...]:
        """List the draft's addresses that the corpus holds or, failing those, one answer."""
        return ()
