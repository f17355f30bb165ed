"""Takes an outline or a finished question into a working copy, as one change."""

from collections import Counter
from collections.abc import Sequence

from authoring.errors import ConflictError, InputError
from authoring.evidence.sources import store_several, with_source
from authoring.outlines.compiling import compile_outline
from authoring.outlines.describing import DraftAsOutline, outline_of
from authoring.outlines.problems import Problem
from authoring.outlines.reading import looks_like_outline, read_outline
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_question
from authoring.questions.editing import change, read_working_copy
from authoring.rules.text.clauses import clauses_of
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import pluralise
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.outline import Outline, OutlineClue


def start_from_finished(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    question: str,
    answer: str,
    topic: str,
    addresses: Sequence[str],
    files: Sequence[tuple[str, bytes]],
) -> list[Problem]:
    """Take in a question that was written elsewhere, with its sources and a clue for each clause.

    Clues that the working copy already has are kept, unless `question` is an outline. That may name
    any of the `files`, and replaces the trail. The first problem then says what was removed.
    """
    old = read_working_copy(workspace, actor, question_id)
    if looks_like_outline(question):
        outline = read_outline(question)
        outline = outline.but(answer=outline.answer or answer.strip(), topic=outline.topic or topic)
    else:
        outline = _with_clauses(outline_of(old), question.strip(), answer.strip(), topic)
    if not (outline.question.strip() and outline.answer.strip()):
        raise InputError("Give both the question and its answer.")
    sources, failures = store_several(workspace, addresses, files)
    base = old
    for source in sources:
        base = with_source(workspace, base, source)
    problems = [Problem("source_not_saved", None, message) for message in failures]
    with workspace.database.transaction(writes=False) as db:
        set_name = find_question(db, actor, question_id, Action.WRITE).set_name
    compiled = compile_outline(workspace, actor, set_name, outline, base, None)
    change(workspace, actor, question_id, lambda now: unless_changed(now, old, compiled.draft))
    problems += compiled.problems
    return list(dict.fromkeys((*_removals(old, compiled.draft), *problems)))


def _removals(old: Draft, new: Draft) -> list[Problem]:
    """Return a problem that lists the clues, nodes and citations that are gone, if any are."""
    before, after = outline_of(old), outline_of(new)
    said, node_ids = {clue.words for clue in after.clues}, {node.id for node in new.nodes}
    gone = [f"the clue “{clue.words}”" for clue in before.clues if clue.words not in said]
    gone += [
        f"the node “{node.label}”"
        for node in DraftAsOutline(old).listed_nodes
        if node.id not in node_ids
    ]
    if uncited := _quotes(old) - _quotes(new):
        gone.append(pluralise(uncited.total(), "citation"))
    message = f"What you pasted replaced {', '.join(gone)}. Undo brings everything back."
    return [Problem("removed", None, message)] if gone else []


def _quotes(draft: Draft) -> Counter[tuple[str, str]]:
    return Counter((citation.source, citation.quote) for citation in draft.citations)


def _with_clauses(own: Outline, question: str, answer: str, topic: str) -> Outline:
    """Give a draft's outline this question, and a clue for each clause that no clue has yet."""
    taken = [span for clue in own.clues if (span := find_phrase(question, clue.words))]

    def is_free(clause: str) -> bool:
        start, end = find_phrase(question, clause) or (0, 0)
        return not any(start < last and first < end for first, last in taken)

    clues = [OutlineClue(words=clause) for clause in clauses_of(question) if is_free(clause)]
    aliases = own.aliases if own.answer in ("", answer) else ()
    return own.but(
        question=question, answer=answer, aliases=aliases, topic=topic, clues=(*own.clues, *clues)
    )


def unless_changed(now: Draft, old: Draft, new: Draft) -> Draft:
    """Return `new`, which was made from `old`, or raise ConflictError if the draft has moved on."""
    if now != old:
        raise ConflictError(
            "The question was changed while its sources were being saved. That change is kept: "
            "do this again."
        )
    return new
