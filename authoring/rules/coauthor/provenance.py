"""Says which models wrote a question or were used to harden it, and counts that over many."""

from collections import Counter
from collections.abc import Iterable, Iterator

from authoring.rules.text.words import pluralise
from schemas.draft import Draft
from schemas.records import Record
from schemas.sets import CoAuthoring, Entry


def writers_of(draft: Draft) -> list[str]:
    """List the models that wrote some of a draft, even if a person has changed it since."""
    marks = (clue.written_by for clue in draft.clues if clue.written_by)
    return list(dict.fromkeys((*draft.co_authors, *marks)))


def loop_tries(records: Iterable[Record]) -> Iterator[tuple[str, str]]:
    """Yield the model and the wording's key for each try of the hardening loop that got a reply.

    Imported records count whether or not a lead accepted them, since the bias is there either way.
    """
    for record in records:
        body = record.body
        if body.kind == "history":
            yield from loop_tries(body.records)
        elif body.kind == "loop try" and (body.reply.text or body.reply.answer):
            yield body.reply.solver.model or body.reply.solver.name, record.key


def is_same_model(one: str, other: str) -> bool:
    """Tell whether two names are of one model, whichever provider or router serves it."""
    return bool(_names_of(one) & _names_of(other))


def _names_of(model: str) -> set[str]:
    """Return a model's name with and without its provider. A typed name may have none."""
    name = model.strip().casefold()
    return {name, name.partition(":")[2].rpartition("/")[2]} - {""}


def part_of_model(model: str, entries: Iterable[Entry]) -> tuple[int, int]:
    """Count the questions that a model wrote, and those that were hardened against it."""
    wrote = hardened = 0
    for entry in entries:
        wrote += any(is_same_model(model, writer) for writer in writers_of(entry.draft))
        hardened += any(is_same_model(model, solver) for solver, _ in loop_tries(entry.records))
    return wrote, hardened


class CoAuthoringCounter:
    """Counts the models' part in questions that are given to it one by one."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._writers, self._solvers = Counter[str](), Counter[str]()
        self._hardened = self._wordings = 0
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        if writers := writers_of(entry.draft):
            self._writers.update(writers)
        if tries := list(loop_tries(entry.records)):
            self._solvers.update({model for model, _ in tries})
            self._hardened += 1
            self._wordings += len({wording for _, wording in tries})

    @property
    def total(self) -> CoAuthoring:
        return CoAuthoring(
            written_by=_most_first(self._writers),
            hardened_against=_most_first(self._solvers),
            hardened=self._hardened,
            wordings_tried=self._wordings,
        )


def describe_co_authoring(found: CoAuthoring | None) -> str:
    """Name the models that wrote or hardened some questions. It is empty if none did."""
    sentences = []
    if found and found.written_by:
        sentences.append(f"Written wholly or partly by {_with_counts(found.written_by)}.")
    if found and found.hardened:
        sentences.append(
            f"Hardened against {_with_counts(found.hardened_against)}. Hardening tried "
            f"{pluralise(found.wordings_tried, 'wording')} of "
            f"{pluralise(found.hardened, 'question')}."
        )
    return " ".join(sentences)


def _with_counts(questions: dict[str, int]) -> str:
    return ", ".join(f"{name} ({pluralise(n, 'question')})" for name, n in questions.items())


def _most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda row: (-row[1], row[0])))
