"""What an import of questions added and skipped, as its command and its screen report it."""

from dataclasses import dataclass, field

from authoring.rules.text.words import pluralise

ALREADY_IN_SET = "This question is already in the set."
OTHER_ANSWER_IN_SET = "This question is already in the set, but with another answer."
_ROWS_NAMED = 20


@dataclass
class ImportOutcome:
    """The outcome of an import: how many questions were added, and which rows were skipped."""

    count: int = 0
    skipped: dict[int, str] = field(default_factory=dict)
    """Why each skipped row was skipped, by its number."""
    other_answers: list[int] = field(default_factory=list)
    """The skipped rows that give another answer than an earlier row or the set does."""
    with_clue_problems: list[int] = field(default_factory=list)
    """The rows whose outlines have a problem, such as a quote that could not be verified."""
    with_history: int = 0
    with_addresses: int = 0
    lacking_files: int = 0
    """How many questions name a saved source or a video of which this workspace has no copy."""
    videos: list[str] = field(default_factory=list)
    """The ids of the videos that were added to the set's pool."""

    @property
    def already_in_set(self) -> int:
        """The number of rows that were skipped because the set has their question and answer."""
        return sum(reason == ALREADY_IN_SET for reason in self.skipped.values())

    @property
    def why_empty(self) -> str:
        """The message for an import that adds no question."""
        if known := self.already_in_set:
            return (
                f"Nothing is new: the set already has {pluralise(known, 'question')} of this file."
            )
        return "Nothing was imported, since no row can be used. Mend the file, and import it again."

    @property
    def warnings(self) -> list[str]:
        counts = {
            "With check records, which count only once a lead accepts them": self.with_history,
            "With saved sources or a video that the file does not carry (copy the other "
            "workspace's files folder into this one's, or save them again)": self.lacking_files,
        }
        warnings = [f"{text}: {count:,}." for text, count in counts.items() if count]
        if self.other_answers:
            warnings.append(
                "A second, different answer to a question was skipped in "
                f"{pluralise(len(self.other_answers), 'row')}. Check which is right."
            )
        if rows := self.with_clue_problems:
            named = ", ".join(map(str, rows[:_ROWS_NAMED]))
            more = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
            warnings.append(
                "Clues are imported, but some are uncited or have other problems, since an import "
                "fetches nothing. 'backtrail add FILE --replace ID' saves an outline's sources and "
                f"lists its problems. Rows to check: {named}{more}."
            )
        return warnings
