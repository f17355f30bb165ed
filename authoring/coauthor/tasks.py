"""What the co-author can be asked to do."""

from dataclasses import dataclass
from typing import Literal

TaskKind = Literal["clues", "hops", "wording", "split", "instruction", "draft", "harden"]
"""Each kind has a file of the same name in `prompts/`."""


@dataclass(frozen=True)
class WritingTask:
    """One request to the co-author."""

    kind: TaskKind
    details: str = ""
    """What the author typed, the subject of a new draft, or what gave way in a hardening loop."""
    source_id: str | None = None
    """The source to work from, which must be one of the draft's."""

    @property
    def offers_choices(self) -> bool:
        """Whether the reply lists clues to choose from, which the question does not yet say."""
        return self.kind in ("clues", "hops")
