"""Puts together the text that a co-author is given, from the files in `prompts/`."""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from authoring.coauthor.tasks import WritingTask
from authoring.outlines.describing import DraftAsOutline
from authoring.outside.corpus import IndexedDocument
from authoring.questions.held_texts import HeldTexts
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import QuestionSet

_CHARACTERS_OF_OPEN_SOURCE = 24_000
_CHARACTERS_OF_OTHER_SOURCES = 24_000
"""The other sources share this many, in a brief for a chat product, which cannot open them."""


def prompt_text(name: str, /, **values: str) -> str:
    """Return the prompt in `prompts/NAME.md`, with each `$key` in it replaced by its value."""
    file = files("authoring.coauthor") / "prompts" / f"{name}.md"
    return Template(file.read_text(encoding="utf-8")).substitute(values).strip()


def brief_for(
    workspace: Workspace,
    question_set: QuestionSet,
    task: WritingTask,
    base: Draft,
    *,
    has_tools: bool,
    found: Sequence[IndexedDocument] = (),
) -> str:
    """Return all that a model needs to do a task on a draft. Without tools, it gets more text.

    `found` are pages about the subject that the draft has not saved.
    """
    described = DraftAsOutline(base)
    outline = json.dumps(described.outline.as_written(), ensure_ascii=False, indent=1)
    sections = (
        prompt_text("craft"),
        prompt_text("format"),
        prompt_text(
            "set",
            language=question_set.language,
            topics=", ".join(question_set.topics),
            publishers=str(max(question_set.protocol.publishers, 1)),
            guidelines=question_set.guidelines.strip() or "None.",
        ),
        *_source_texts(workspace, described, task, has_tools=has_tools),
        *(
            _section(
                "A page about the subject",
                page.url,
                f"{page.title}\n{page.text}",
                _CHARACTERS_OF_OPEN_SOURCE // len(found),
            )
            for page in found
        ),
        f"# The outline as it stands\n\n{outline}",
        prompt_text(task.kind, details=task.details.strip()),
        prompt_text("reply_with_tools" if has_tools else "reply"),
    )
    return "\n\n".join(sections)


def as_data(name: str, text: str) -> str:
    """Wrap a source's text in the tags that the prompts declare to hold data, and never orders."""
    inner = f"{name}\n{text}".replace("</source", "< /source")
    return f"<source>\n{inner}\n</source>"


def _source_texts(
    workspace: Workspace, described: DraftAsOutline, task: WritingTask, *, has_tools: bool
) -> list[str]:
    held, names = HeldTexts(workspace.root, workspace.files), described.source_names
    share = 0 if has_tools else _CHARACTERS_OF_OTHER_SOURCES // max(len(names), 1)
    texts = []
    for source_id, name in names.items():
        is_open = source_id == task.source_id
        room = _CHARACTERS_OF_OPEN_SOURCE if is_open else share
        if room and (reading := held.reading(described.draft.source(source_id))):
            text = "\n".join([reading.title, *(one.text for one in reading.passages)])
            heading = "The open source" if is_open else "A saved source"
            texts.append(_section(heading, name, text, room))
    return texts


def _section(heading: str, name: str, text: str, room: int) -> str:
    cut = f"\n[Cut at character {room} of {len(text)}.]" if len(text) > room else ""
    return f"# {heading}\n\n{as_data(name, text[:room] + cut)}"
