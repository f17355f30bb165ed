"""The datasheet: how a release was made, from its records.

It goes out with scrambled files too, so it holds counts and never a publisher, reason or name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from datetime import date

from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import outcomes
from authoring.rules.text.words import counted, squeeze
from schemas.records import Acceptance, Arrival, Reply, ResultsPage, Vote
from schemas.sets import Edition, Entry


class Datasheet:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._total: Counter[str] = Counter()
        self._days: dict[Hashable, set[date]] = defaultdict(set)
        self._tries: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        """The figures of each model, keyed by its name and the reasoning that it was asked for."""
        self._distinct: dict[str, set[str]] = defaultdict(set)

    def add(self, entry: Entry) -> None:
        draft, counts, total = entry.draft, self._counts, self._total
        case = Case(self._edition.set.protocol, draft, entry.records)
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
        for source in map(draft.source, {one.source for one in draft.kept_citations}):
            total["sources"] += 1
            self._distinct["publishers"].add(source.publisher)
            for kind in ("modality", "format", "access"):
                counts[kind][getattr(source, kind)] += 1
        self._add_tries(case)

    def _add_tries(self, case: Case) -> None:
        counts = self._counts
        for record in case.records:
            body = record.body
            if isinstance(body, Vote):
                self._distinct["verifiers"].add(record.by)
            elif isinstance(body, Reply) and record.key in case.wordings:
                solver = body.solver
                name = solver.but(name=body.model_version or solver.model or solver.name).label
                row = (name, body.reasoning_label)
                solved = case.grade(body.answer) == "correct"
                self._tries[row].update(tries=1, solved=int(solved), failed=int(bool(body.problem)))
                self._days[row].add(record.at.date())
            elif isinstance(body, ResultsPage) and body.page and record.key in case.wordings:
                counts["engine"][body.page.engine_label] += 1
                self._days[body.page.engine_label].add(record.at.date())
        if counts_for_gate := list(outcomes(case).items())[: case.protocol.attempts]:
            self._distinct["solvers"].update(person for person, _ in counts_for_gate)
            self._total.update(attempts=len(counts_for_gate))
            self._total.update(solves=sum(result == "solve" for _, result in counts_for_gate))

    def markdown(self, canary: str, corrected: int) -> str:
        edition, counts, total = self._edition, self._counts, self._total
        protocol, distinct = edition.set.protocol, self._distinct
        numbers = {
            field.title or name: _in_words(getattr(protocol, name))
            for name, field in type(protocol).model_fields.items()
            if name != "name"
        }
        models = [
            (name, n["tries"], n["solved"], n["failed"], self._when((name, reasoning)), reasoning)
            for (name, reasoning), n in sorted(self._tries.items())
        ]
        engines = [(name, n, self._when(name)) for name, n in sorted(counts["engine"].items())]
        out = "They passed the gate." if edition.release else "**They have not passed the gate.**"
        parts = [
            f"# {_plain(edition.set.name)}: {edition.title}",
            canary,
            f"{counted(total['questions'], 'question')}, as of {edition.made_at:%Y-%m-%d}. {out} "
            f"Language: {_plain(edition.set.language)}. Began as a machine's suggestion: "
            f"{total['machine']:,}. Written elsewhere and imported: {total['imported']:,}. "
            f"With checks that were made elsewhere and accepted by a lead: {total['accepted']:,}. "
            f"Answers corrected since an earlier release: {corrected:,}.",
            f"## Protocol: {_plain(protocol.name)}",
            _table(("demand", "value"), numbers.items()),
            "## Questions",
            *(_counts(kind, "questions", counts[kind]) for kind in ("topic", "tier", "split")),
            "## Sources",
            f"The questions cite {counted(total['sources'], 'source')} from "
            f"{counted(len(distinct['publishers']), 'publisher')}. Of "
            f"{counted(total['clues'], 'clue')}, the graph could not count {total['uncounted']:,}.",
            *(_counts(kind, "sources", counts[kind]) for kind in ("modality", "format", "access")),
            "## Models and search engines",
            "These were tried on the wording that went out. The set was filtered against them, so "
            "their scores on it are biased low." * bool(models),
            _table(("model", "tries", "solved", "inconclusive", "when", "reasoning"), models)
            or "No model was tried.",
            _table(("engine", "searches", "when"), engines) or "No search was made.",
            "## People",
            f"Verified: {total['verified']:,} of {total['questions']:,}, by "
            f"{counted(len(distinct['verifiers']), 'person', 'people')}. Blind attempts at the "
            f"gate: {total['solves']:,} of {total['attempts']:,} solved it, by "
            f"{counted(len(distinct['solvers']), 'person', 'people')}.",
            "Questions that too many solved were left out, so that rate is biased low."
            * bool(total["attempts"]),
            "## Waivers",
            _counts("check", "questions waived", counts["waived"]) or "No check was waived.",
            _counts("check", "questions that do not meet it", counts["unmet"]),
            "## What was left out",
            f"The set had {counted(edition.written, 'question')}. Held back: "
            f"{len(edition.held_back):,}. Each that was held back or retired is counted under "
            "the first check that it failed, if it failed any.",
            _counts("check", "drafts that fell", {str(k): n for k, n in edition.fell.items()}),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _when(self, row: Hashable) -> str:
        days = self._days[row]
        return " to ".join(dict.fromkeys(map(str, (min(days), max(days)))))


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _counts(what: str, of: str, counts: Mapping[str, int]) -> str:
    return _table((what, of), sorted(counts.items(), key=lambda row: (-row[1], row[0])))


def _table(heads: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    lines = ["| " + " | ".join(_plain(str(cell)) for cell in row) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines] * bool(lines))


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~#!])", r"\\\1", squeeze(text))
