"""The co-author's tools, all of which only read. A tool's docstring is what the model is told."""

import json
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BeforeValidator

from authoring.anchors.subjects import find_subjects
from authoring.coauthor.briefs import as_data
from authoring.errors import InputError, NotFoundError
from authoring.evidence.discovery import hits_with_phrases
from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.merging import MergedOutline, merge_outline
from authoring.outlines.reading import read_outline
from authoring.outlines.sources import store_page_or_file
from authoring.outside.corpus import Corpus
from authoring.outside.fetch.guard import is_allowed, web_address
from authoring.outside.search.engines import search
from authoring.questions.held_texts import HeldTexts
from authoring.rules.coauthor.addresses import may_carry_secrets
from authoring.rules.gate.record_kinds import AGENTS_ENGINE
from authoring.rules.text.words import fold
from authoring.rules.trail.subject_filters import SubjectFilter
from authoring.solving.agent.observations import Observation, Tool
from authoring.work.model_calls import ModelCalls
from schemas.draft import Draft
from schemas.sets import QuestionSet
from schemas.sources import Source

_CHARACTERS_READ = 10_000
_ITEMS_LISTED, _SUBJECTS_LISTED, _FACTS_LISTED = 5, 20, 120

JsonText = Annotated[
    str, BeforeValidator(lambda given: json.dumps(given) if isinstance(given, dict) else given)
]
"""JSON as text. Models often send the object itself."""


@dataclass
class Research:
    """The tools for one conversation about one draft. None can reach another question or a file."""

    calls: ModelCalls
    question_set: QuestionSet
    base: Draft
    shown: str
    """All the text that the model has been given, starting with its prompt."""
    unwanted_codes: tuple[str, ...] = ()
    """The codes of the problems that do not matter for this task."""
    last_checked: str = ""
    _stored: dict[str, Source] = field(default_factory=dict)

    @property
    def for_reading(self) -> list[Tool]:
        return [self.search, self.read_source, self.item_facts]

    @property
    def for_writing(self) -> list[Tool]:
        return [*self.for_reading, self.find_subjects, self.check_outline]

    def search(self, query: str) -> Observation:
        """Search for pages. Put a name in double quotes to find only the texts that mention it."""
        workspace = self.calls.workspace
        self.calls.require_allowed(workspace.settings.search.engine)
        self.calls.record_disclosure(AGENTS_ENGINE)
        if (hits := hits_with_phrases(workspace, query)) is None:
            hits = list(search(workspace.settings.search, workspace.root, query).hits)
        texts = [as_data(hit.url, f"{hit.title}\n{hit.snippet}") for hit in hits]
        return self._show("\n".join(texts), *(hit.url for hit in hits))

    def read_source(self, source: str, find: str = "", start: int = 0) -> Observation:
        """Read an address or one of the outline's files, from character `start`.

        With `find`, such as `married|born in`, read only the passages that have one of those.
        `start` then counts within them.
        """
        workspace, described = self.calls.workspace, DraftAsOutline(self.base)
        own = {name: self.base.source(id_) for id_, name in described.source_names.items()}
        saved = own.get(source.strip()) or self.store(source.strip())
        reading = HeldTexts(workspace.root, workspace.files).reading(saved)
        if not reading or not reading.passages:
            raise NotFoundError((reading and reading.problem) or "No text was found in it.")
        wanted = [fold(words) for words in find.split("|")]
        passages = (one.text for one in reading.passages)
        chosen = (text for text in passages if any(words in fold(text) for words in wanted))
        text = "\n".join([reading.title, *chosen])
        end = max(start, 0) + _CHARACTERS_READ
        cut = f"\n[Cut at character {end} of {len(text)}.]" if len(text) > end else ""
        return self._show(as_data(source, text[max(start, 0) : end] + cut), source)

    def item_facts(self, item: str) -> Observation:
        """List the graph's statements about an item, such as Q42. Given a name, list its items."""
        graph, language = self.calls.workspace.graph, self.question_set.language
        if not (item[:1] == "Q" and item[1:].isdigit()):
            found = graph.search(item, language=language, limit=_ITEMS_LISTED)
            return self._show(
                "\n".join(f"{one.id} {one.label}: {one.description}" for one in found)
            )
        lines = (
            f"{one.property.id} {one.property.label}: {one.value.label}"
            + (f" ({one.value.id})" if one.value.kind == "item" else "")
            for one in graph.statements(item, language=language)[:_FACTS_LISTED]
        )
        return self._show("\n".join(lines))

    def find_subjects(self, kind: str = "Q5", property: str = "", value: str = "") -> Observation:
        """List little-known items of a kind, perhaps with one fact: property P106, value Q36834."""
        wanted = SubjectFilter(kind=kind, where=((property, value),) if property and value else ())
        runner = self.calls.runner
        found = find_subjects(
            runner.workspace, runner.actor, wanted, _SUBJECTS_LISTED, self.question_set.name
        )
        lines = [
            f"{one.item.id} {one.item.label}: {one.item.description}" for one in found.subjects
        ]
        return self._show("\n".join([*lines, found.remark]).strip())

    def check_outline(self, outline: JsonText) -> Observation:
        """Verify a whole outline, given as JSON text or as an object, and list its problems."""
        problems = self.compile(outline).problems
        self.last_checked = outline
        lines = [
            f"{one.code}{f' in clue {one.clue}' if one.clue else ''}: {one.message}"
            for one in problems
        ]
        return Observation("\n".join(lines) or "It has no problem.")

    def compile(self, text: str) -> MergedOutline:
        """Merge the outline in a text into the draft, or raise InputError if it has none."""
        workspace, outline = self.calls.workspace, read_outline(text)
        merged = merge_outline(
            workspace, self.question_set, outline, self.base, self.store, lambda: workspace.graph
        )
        problems = [one for one in merged.problems if one.code not in self.unwanted_codes]
        return MergedOutline(merged.draft, problems, merged.withheld)

    def store(self, name: str) -> Source:
        """Save the page at an address, once, so that quotes are checked against what was read."""
        if name not in self._stored:
            if "://" in name and not Corpus(self.calls.workspace.root).get(name):
                self._require_reachable(name)
            self._stored[name] = store_page_or_file(self.calls.workspace, None, name)
        return self._stored[name]

    def _require_reachable(self, address: str) -> None:
        settings = self.calls.workspace.settings
        is_listed = is_allowed(web_address(address), settings.fetch.allow_hosts)
        if settings.search.engine == "corpus" and not is_listed:
            raise NotFoundError("It is not in the corpus. Use an address that a search gave.")
        if may_carry_secrets(address, self.shown, is_listed=is_listed):
            raise InputError(
                "No search or page gave this address. A made-up one could carry the question to a "
                "stranger, so it was not opened. Use one exactly as it was given."
            )

    def _show(self, text: str, *urls: str) -> Observation:
        self.shown += f"\n{text}"
        return Observation(text, urls=urls)
