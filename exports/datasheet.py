"""The datasheet of an export, which says from the records how its questions were made.

It goes out with scrambled files too, so it holds counts and never a publisher, reason or name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from datetime import date

from authoring.rules.coauthor.provenance import CoAuthoringCounter, describe_co_authoring
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.gate.separation import solvers_of
from authoring.rules.text.words import collapse_spaces, pluralise
from schemas.records import RULES_VERSION, Acceptance, Arrival, LoopTry, Reply, ResultsPage, Vote
from schemas.sets import Edition, Entry

_OLD_RULES = (
    "**This release was checked under the old rules of an earlier Backtrail**, which could take a "
    "refusal for a miss, and could overlook a right answer or a search hit in another form."
)
_CO_AUTHORING = (
    "A model's score on questions that it wrote may not compare fairly with another's. Hardening "
    "keeps the wordings that a model misses, so its score on those is biased low. A solve during "
    "hardening counted at the gate, and a miss did not."
)


class Datasheet:
    """Collects counts from the entries of an export, and writes them up as Markdown."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._has_old_rules = bool(edition.release) and edition.rules_version < RULES_VERSION
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._total: Counter[str] = Counter()
        self._days: dict[Hashable, set[date]] = defaultdict(set)
        self._tries: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        """The figures of each model, keyed by its name and the reasoning that it was asked for."""
        self._distinct: dict[str, set[str]] = defaultdict(set)
        self.co_authoring = CoAuthoringCounter()

    def add(self, entry: Entry) -> None:
        """Count one entry's topic, checks, sources and attempts."""
        draft, counts, total = entry.draft, self._counts, self._total
        case = Case(
            self._edition.set.protocol,
            draft,
            entry.records,
            rules_version=self._edition.rules_version if self._has_old_rules else RULES_VERSION,
        )
        counts["topic"][draft.topic] += 1
        counts["tier"][entry.tier or "not studied"] += 1
        counts["split"][entry.split or "not split"] += 1
        for name in entry.waived:
            counts["waived"][name] += 1
        for name in entry.unmet:
            counts["unmet"][name] += 1
        total["questions"] += 1
        total["machine"] += draft.machine_drafted
        total["imported"] += bool(case.bodies(Arrival))
        total["accepted"] += bool(case.bodies(Acceptance))
        total["verified"] += entry.verified
        total["clues"] += len(draft.clues)
        total["uncounted"] += len(entry.not_counted)
        for source in map(draft.source, {citation.source for citation in draft.clue_citations}):
            total["sources"] += 1
            self._distinct["publishers"].add(source.publisher)
            for kind in ("modality", "format", "access"):
                counts[kind][getattr(source, kind)] += 1
        self._add_tries(case)
        self.co_authoring.add(entry)

    def _add_tries(self, case: Case) -> None:
        """Count a question's model replies, searches, verifiers and blind attempts."""
        counts = self._counts
        solvers = set() if self._has_old_rules else solvers_of(case)
        for record in case.records:
            body = record.body
            if isinstance(body, LoopTry) and record.key in case.wordings:
                self._total["by rules"] += case.is_missed_by_rules_alone(body.reply)
                if case.outcome(body.reply) == "solved":
                    body = body.reply
            if isinstance(body, Vote) and record.by not in solvers:
                self._distinct["verifiers"].add(record.by)
            elif isinstance(body, Reply) and record.key in case.wordings:
                solver = body.solver
                name = solver.but(name=body.model_version or solver.model or solver.name).label
                row = (name, body.reasoning_label)
                outcome = case.outcome(body)
                proves_nothing = bool(body.problem)
                if not self._has_old_rules:  # An earlier release keeps the figures that it had.
                    proves_nothing |= outcome in ("no attempt", "unread")
                    self._total["by rules"] += case.is_missed_by_rules_alone(body)
                self._tries[row].update(
                    tries=1, solved=int(outcome == "solved"), failed=int(proves_nothing)
                )
                self._days[row].add(record.at.date())
            elif isinstance(body, ResultsPage) and body.page and record.key in case.wordings:
                counts["engine"][body.page.engine_label] += 1
                self._days[body.page.engine_label].add(record.at.date())
        if counts_for_gate := list(attempt_outcomes(case).items())[: case.protocol.attempts]:
            self._distinct["solvers"].update(person for person, _ in counts_for_gate)
            self._total.update(attempts=len(counts_for_gate))
            self._total.update(solves=sum(result == "solve" for _, result in counts_for_gate))

    def markdown(self, canary: str, corrected: int) -> str:
        """Return the datasheet.

        `corrected` is how many answers changed since an earlier release.
        """
        edition, counts, total = self._edition, self._counts, self._total
        protocol, distinct = edition.set.protocol, self._distinct
        numbers = {
            field.title or name: _in_words(getattr(protocol, name))
            for name, field in type(protocol).model_fields.items()
            if name != "name"
        }
        models = [
            (
                name,
                n["tries"],
                n["solved"],
                n["failed"],
                self._date_range((name, reasoning)),
                reasoning,
            )
            for (name, reasoning), n in sorted(self._tries.items())
        ]
        engines = [
            (name, n, self._date_range(name)) for name, n in sorted(counts["engine"].items())
        ]
        gate_note = (
            "They passed the gate." if edition.release else "**They have not passed the gate.**"
        )
        co_authoring = escape_markdown(describe_co_authoring(self.co_authoring.total))
        parts = [
            f"# {escape_markdown(edition.set.name)}: {edition.title}",
            canary,
            f"{pluralise(total['questions'], 'question')}, as of {edition.made_at:%Y-%m-%d}. "
            f"{gate_note} Language: {escape_markdown(edition.set.language)}. "
            f"Began as a machine's suggestion: {total['machine']:,}. "
            f"Written elsewhere and imported: {total['imported']:,}. "
            f"With checks that were made elsewhere and accepted by a lead: {total['accepted']:,}. "
            f"Answers corrected since an earlier release: {corrected:,}.",
            _OLD_RULES if self._has_old_rules else "",
            f"## Protocol: {escape_markdown(protocol.name)}",
            _table(("demand", "value"), numbers.items()),
            "## Questions",
            *(_count_table(kind, "questions", counts[kind]) for kind in ("topic", "tier", "split")),
            "## Sources",
            f"The questions cite {pluralise(total['sources'], 'source')} from "
            f"{pluralise(len(distinct['publishers']), 'publisher')}. Of "
            f"{pluralise(total['clues'], 'clue')}, the graph could not count "
            f"{total['uncounted']:,}.",
            *(
                _count_table(kind, "sources", counts[kind])
                for kind in ("modality", "format", "access")
            ),
            "## Models and search engines",
            "These were tried on the wording that went out. The set was filtered against them, so "
            "their scores on it are biased low."
            if models
            else "",
            _table(("model", "tries", "solved", "inconclusive", "when", "reasoning"), models)
            or "No model was tried.",
            f"Misses graded by rules alone, which no judge or person read: {total['by rules']:,}."
            if total["by rules"]
            else "",
            _table(("engine", "searches", "when"), engines) or "No search was made.",
            *(("## Models as co-authors", co_authoring, _CO_AUTHORING) if co_authoring else ()),
            "## People",
            f"Verified: {total['verified']:,} of {total['questions']:,}, by "
            f"{pluralise(len(distinct['verifiers']), 'person', 'people')}. Blind attempts at the "
            f"gate: {total['solves']:,} of {total['attempts']:,} solved it, by "
            f"{pluralise(len(distinct['solvers']), 'person', 'people')}.",
            "Questions that too many solved were left out, so that rate is biased low."
            if total["attempts"]
            else "",
            "## Waivers",
            _count_table("check", "questions waived", counts["waived"]) or "No check was waived.",
            _count_table("check", "questions that do not meet it", counts["unmet"]),
            "## What was left out",
            f"The set had {pluralise(edition.written, 'question')}. Held back: "
            f"{len(edition.held_back):,}. Each that was held back or retired is counted under "
            "the first check that it failed, if it failed any.",
            _count_table("check", "drafts that fell", {str(k): n for k, n in edition.fell.items()}),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _date_range(self, row: Hashable) -> str:
        """Return the first and last day on which a model or a search engine was tried."""
        days = self._days[row]
        return " to ".join(dict.fromkeys(map(str, (min(days), max(days)))))


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _count_table(name_heading: str, count_heading: str, counts: Mapping[str, int]) -> str:
    """Return a table of counts, largest first, under the two given headings."""
    return _table(
        (name_heading, count_heading), sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    )


def _table(heads: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table, or an empty string if there are no rows."""
    lines = ["| " + " | ".join(escape_markdown(str(cell)) for cell in row) + " |" for row in rows]
    if not lines:
        return ""
    return "\n".join([f"| {' | '.join(heads)} |", f"|{'|'.join('---' for _ in heads)}|", *lines])


def escape_markdown(text: str) -> str:
    """Return a text on one line, in which no character can be taken for Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|$&~#!])", r"\\\1", collapse_spaces(text))
