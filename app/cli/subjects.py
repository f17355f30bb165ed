"""The `subjects` command, which lists little-known items to start a question from."""

import re
from typing import Annotated

from typer import Option

from app.cli.command import Invocation
from app.cli.output import DONE, INCONCLUSIVE, CommandResult, Line, table
from authoring.errors import InputError
from authoring.rules.text.words import pluralise


def subjects(
    call: Invocation,
    kind: Annotated[
        str | None,
        Option(metavar="ITEM", help="Their class, such as Q11424. People, if there is no --where."),
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(metavar="PROPERTY=ITEM", help="A fact of theirs, such as P27=Q142. Repeatable."),
    ] = None,
    between: Annotated[
        tuple[int, int] | None,
        Option(metavar="YEAR YEAR", help="A person's birth, or else inception or publication."),
    ] = None,
    most_sitelinks: Annotated[
        int | None, Option(metavar="N", min=0, help="Only those in at most N Wikipedias.")
    ] = None,
    count: Annotated[int, Option(metavar="N", help="How many to list.")] = 20,
) -> CommandResult:
    """List little-known items that have enough facts to write about, least famous first."""
    from authoring.anchors.subjects import find_subjects
    from authoring.questions.fame import fame_of
    from authoring.rules.trail.subject_filters import SubjectFilter

    wanted = SubjectFilter(
        kind=None if kind is None else _item_id(call, kind),
        where=tuple(_condition(call, text) for text in where or ()),
        between=between,
        most_sitelinks=most_sitelinks,
    )
    found = find_subjects(call.workspace, call.actor, wanted, count)
    items = [subject.item for subject in found.subjects]
    unlinked = [subject.item.id for subject in found.subjects if found.lacks_sitelinks(subject)]
    fame = fame_of(call.workspace, unlinked) if unlinked else {}
    rows: list[tuple[str, ...]] = [
        (
            subject.item.id,
            subject.item.label,
            pluralise(fame[subject.item.id].statements, "statement")
            if subject.item.id in fame
            else pluralise(subject.item.sitelinks, "sitelink"),
            pluralise(subject.profile.facts, "usable fact"),
            subject.item.description,
        )
        for subject in found.subjects
    ]
    lines: list[Line] = [*table(rows), *filter(None, [found.remark])]
    return CommandResult(
        {
            "items": [item.model_dump(exclude={"kind"}) for item in items],
            "is_sample": found.is_sample,
            "remark": found.remark,
        },
        lines,
        INCONCLUSIVE if found.is_sample and not found.considered else DONE,
    )


def _condition(call: Invocation, text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"\s*(P[1-9][0-9]*)\s*=(.+)", text, re.IGNORECASE)):
        raise InputError(
            f"--where takes a property and an item, such as P106=Q36834, and not {text!r}. "
            f"See an item's properties with: {call.hint('facts', 'ITEM')}"
        )
    return match[1].upper(), _item_id(call, match[2])


def _item_id(call: Invocation, text: str) -> str:
    if not re.fullmatch(r"Q[1-9][0-9]*", item_id := text.strip().upper()):
        raise InputError(
            f"{text!r} is not an item's id, such as Q5. "
            f"Find the id with: {call.hint('resolve', text.strip() or 'NAME')}"
        )
    return item_id
