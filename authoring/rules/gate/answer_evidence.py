"""This module finds the evidence for the answer itself, as against that for the clues."""

from authoring.rules.grading.showing import find_answer
from authoring.rules.text.short_names import distinctive_part, surname
from authoring.rules.text.words import fold
from authoring.rules.trail.item_names import is_items_name
from schemas.draft import Draft
from schemas.sources import Citation
from schemas.video import Cue


def established_names(draft: Draft) -> list[str]:
    """List the answer, and the aliases that do not rest on the author's word alone.

    Those are the graph's names for the answer's item, and short forms such as a surname.
    """
    known = {fold(surname(draft.answer, person=False)), fold(distinctive_part(draft.answer))}
    if draft.answer_node and (node := draft.node(draft.answer_node)).item:
        is_its_name = fold(draft.answer) in map(fold, node.names)
        if is_its_name and is_items_name(node, draft.answer):
            known.update(map(fold, node.trusted_names))
    aliases = [alias for alias in draft.aliases if fold(alias) in known - {""}]
    return [draft.answer, *aliases] if draft.answer.strip() else []


def citations_showing_answer(draft: Draft) -> list[Citation]:
    """List the citations that show the answer under an established name."""
    names = established_names(draft)
    return [citation for citation in draft.citations if find_answer(citation.quote, names)]


def citations_showing_alias(draft: Draft) -> dict[Citation, str]:
    """Map each citation that shows any of the aliases to the first one that it shows."""
    return {
        citation: found[0].name
        for citation in draft.citations
        if (found := find_answer(citation.quote, draft.answers[1:]))
    }


def cues_showing_answer(draft: Draft) -> list[Cue]:
    """List the cues of the anchor video that, in the author's words, show the answer."""
    cues = (draft.video.seen, draft.video.heard) if draft.video else ()
    return [cue for cue in cues if cue and find_answer(cue.what, draft.answers)]


def is_worked_out(draft: Draft) -> bool:
    """Tell whether the draft has a worked step, by which a verifier can reach the answer."""
    return any(clue.kind == "step" and clue.text.strip() for clue in draft.clues)
