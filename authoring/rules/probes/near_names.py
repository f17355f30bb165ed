"""Whether a reply names a hidden thing, if only by a surname or with a slip in its spelling."""

import re

from authoring.rules.grading.showing import find_answer
from authoring.rules.probes.hidden_names import loose_mentions
from authoring.rules.text.names import Mention
from authoring.rules.text.short_names import PARTICLES, TITLES, WORD_SURNAMES, distinctive_part
from authoring.rules.text.words import COMMON_WORDS, fold

_WORD_BEFORE = re.compile(rf"(\b\w\.|\w+)(?: (?:{'|'.join(sorted(PARTICLES))}))*[ -]$")
_WORD_AFTER = re.compile(r"[ -](\w+)")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?\n]|Explanation:)\W*$")
_NOT_GIVEN_NAMES = {"perhaps", "maybe", "possibly", "probably", "likely", *COMMON_WORDS, *TITLES}


def comes_near(text: str, names: tuple[str, ...]) -> bool:
    """Tell whether a text has what masking would hide, and does not mean somebody else by it.

    "Lind" counts for Ada Lind, unless the text names another who has it, such as Jenny Lind.
    """
    if find_answer(text, names):
        return True
    # The "Paris" of "University of Paris" is, in a sentence, the city.
    places = {distinctive_part(name) for name in names}
    own_words = set(fold(" ".join(names)).split())
    found = [one for one in loose_mentions(text, names) if one.name not in places]
    of_others = {one.name for one in found if _is_in_another_name(text, one, own_words)}
    return any(one.name not in of_others and not _is_plain_word(text, one) for one in found)


def _is_in_another_name(text: str, mention: Mention, own_words: set[str]) -> bool:
    """Tell whether a name of one word stands next to a capitalised word that is not its own."""
    if " " in mention.name:
        return False
    beside = (_WORD_BEFORE.search(text[: mention.start]), _WORD_AFTER.match(text, mention.end))
    return any(
        word[0].isupper() and fold(word) not in own_words | _NOT_GIVEN_NAMES
        for word in (match[1] for match in beside if match)
    )


def _is_plain_word(text: str, mention: Mention) -> bool:
    """Tell whether a surname is an everyday word here, as in "Young people" or "a tern"."""
    written = text[mention.start : mention.end]
    if fold(written) in WORD_SURNAMES and _OPENS_SENTENCE.search(text[: mention.start]):
        return True
    return written.islower() and " " not in written
