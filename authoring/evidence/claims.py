"""Says what a citation has to show, and whether a quote has anything to do with that.

In this module, `part` is the id of a link or a sentence clue, or else `THE_ANSWER`.
"""

from authoring.errors import NotFoundError
from authoring.rules.grading.showing import find_answer
from authoring.rules.text import dates
from authoring.rules.text.blurred import blurred_ranges
from authoring.rules.text.language import share_language
from authoring.rules.text.passages import search_terms
from authoring.rules.text.properties import Rule, property_rules
from authoring.rules.text.short_names import surname, without_note
from authoring.rules.text.support import Sought
from schemas.draft import Draft
from schemas.sources import THE_ANSWER, Citation
from schemas.trail import Node
from schemas.values import Date, Number

_FIRST_YEAR = 1000


def nodes_of_part(draft: Draft, part: str) -> list[Node]:
    """Return the nodes that a link or a sentence clue is about, or the answer's node."""
    ends = {clue.id: (clue.node, clue.to) for clue in draft.clues}
    ends |= {link.id: (link.subject, link.object) for link in draft.links}
    ends[THE_ANSWER] = (draft.answer_node, None)
    if part not in ends:
        raise NotFoundError("That clue is no longer in the question. Choose another.")
    return [draft.node(end) for end in ends[part] if end]


def sought_for(draft: Draft, part: str) -> Sought:
    """Return the words and the names to look for, in order to support a part."""
    names = tuple(map(_spellings, nodes_of_part(draft, part)))
    if part == THE_ANSWER:
        return Sought(draft.question, (draft.answers,))
    for link in draft.links:
        if link.id == part:
            cues = property_rules().get(link.property or "", Rule()).cues
            return Sought(f"{link.label} {cues}".strip(), names)
    return Sought(draft.clue(part).text, names)


def is_unrelated(draft: Draft, citation: Citation) -> bool:
    """Tell whether a quote shares no word, name or number with what it is cited for.

    Nothing is held against a quote in another language, or one that the clue's working explains.
    """
    if citation.supports == THE_ANSWER:
        return not find_answer(citation.quote, draft.answers)
    if any(clue.working for clue in draft.clues if clue.id == citation.supports):
        return False
    sought, terms = sought_for(draft, citation.supports), search_terms(citation.quote)
    wanted = {term for term, share in sought.shares.items() if share == 1}
    wanted |= search_terms(*(name for names in sought.names for name in names))
    numbers = [int(term) for term in terms if term.isdecimal() and len(term) < 20]
    numbers += [blurred.low for blurred in blurred_ranges(citation.quote)]
    # An age or a count may be worked out from other numbers, so only years must be in the range.
    is_blurred = any(
        blurred.is_rough or blurred.low < _FIRST_YEAR or blurred.low <= number <= blurred.high
        for blurred in blurred_ranges(sought.words)
        for number in numbers
    )
    is_shared = is_blurred or not wanted.isdisjoint(terms)
    return not is_shared and share_language(sought.words, citation.quote)


def _spellings(node: Node) -> tuple[str, ...]:
    """Return the ways in which a page might write a node's name, date or number."""
    if isinstance(node.value, Date):
        return (*dates.date_spellings(node.value), str(node.value.year))
    if isinstance(node.value, Number):
        return (f"{node.value.amount.normalize():f}",)
    names = [without_note(name) for name in node.names]
    return (*names, *filter(None, (surname(name, person=False) for name in names)))
