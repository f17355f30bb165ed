"""This module shortens names: to a surname, or to what is left without words like "College"."""

import re

from authoring.rules.text.names import word_key
from authoring.rules.text.words import COMMON_WORDS, fold, folded_words, is_unspaced

GENERIC = frozenset(
    """abbey academy airport album association avenue award band bank battle bay bridge building
    canal castle cathedral center centre church city club co college company corp corporation county
    district empire fc festival film foundation gallery group hall high hospital hotel house inc
    institute island islands journal kingdom lake library limited ltd medal mount mountain mountains
    mt museum national observatory ocean orchestra palace park press prize province records republic
    river road school sea society square stadium state station street studios temple theater theatre
    tower town treaty university valley village""".split()  # noqa: SIM905
)
"""Words that say what kind of thing a name belongs to."""

TITLES = frozenset(
    """admiral captain colonel dame doctor dr general governor judge king lady lord miss mr mrs ms
    pope president prince princess prof professor queen saint senator sir st""".split()  # noqa: SIM905
)
PARTICLES = frozenset("al bin da de del della der di du el ibn la le van von".split())  # noqa: SIM905
WORD_SURNAMES = frozenset(
    """baker ball banks bell berry best bird bishop black bond brooks brown bush butler carpenter
    case chase child cook cross day dean early field fields fisher ford fox frost gates gold golden
    good grant gray green grey hall hand head hill hope house hunt hunter king knight lane law light
    little long love low major man march marsh mason may miller mills moon more page park parks
    pope porter post potter power powers price prince read rice rich rock rose sharp short small
    snow stone story strong swift walker wall ward waters weaver wells west white winter wise wolf
    wood woods young""".split()  # noqa: SIM905
)
"""Surnames that are, in lower case, everyday words."""

_VAGUE = frozenset(
    """american british central east eastern english european first french grand great international
    new north northern old royal second south southern states united war west western
    world""".split()  # noqa: SIM905
)
_NOTE = re.compile(r"(?<=\S)\s*[(（][^()]*[)）]$")
_NOT_IN_PERSONAL_NAMES = re.compile(r"[\d,:&]|['’]s\b")
_MIDDLE_INITIAL = re.compile(r"(?<=\w) [A-Z]\.(?= \w)")
_SUFFIX = re.compile(r",? (?:[JS]r\.?|[IVX]+)$")
_UNSPACED_KIND = re.compile(
    "(?<=..)(?:大[学學]|[学學]院|中[学學]|公司|株式会社|博物[馆館]|[图圖]書館|图书馆|[市省县縣県号號])$"
)


def without_note(name: str) -> str:
    """Remove a name's closing full stop, or a note in brackets as in "Mercury (planet)"."""
    return _NOTE.sub("", name.strip().rstrip(".。"))


def distinctive_part(name: str) -> str:
    """Return a name without its generic words, such as "Orvane" for "Orvane College".

    The result is empty if there is no generic word to remove, or if what remains is too vague.
    """
    if is_unspaced(name):
        core = _UNSPACED_KIND.sub("", name)
        return core if core != name else ""
    parts = whole = name.split()
    while parts and fold(parts[0]) in _TRIMMED:
        parts = parts[1:]
    while parts and fold(parts[-1]) in _TRIMMED:
        parts = parts[:-1]
    core = " ".join(parts)
    return core if parts != whole and _is_specific(core) else ""


def surname(name: str, *, person: bool) -> str:
    """Return the last word of a person's name, or "" if the name has no surname.

    Unless `person` is true, the name must also be written like a person's.
    """
    if is_unspaced(name):
        *given, last = re.split("[·・•‧･]", name)
        return last if given and len(last) > 1 else ""
    parts = _SUFFIX.sub("", name).split()
    shaped = len(parts) <= 4 and all(
        fold(part) in PARTICLES or (part[0].isupper() and fold(part) not in _TRIMMED)
        for part in parts
    )
    if len(parts) < 2 or _NOT_IN_PERSONAL_NAMES.search(" ".join(parts)) or not (shaped or person):
        return ""
    last = parts[-1]
    if fold(parts[-2]) == "the":
        return ""
    return last if last[0].isupper() and len(last) > 1 and (person or _is_specific(last)) else ""


def short_forms(name: str) -> list[str]:
    """List a name's plain short forms: its distinctive part, its surname, or no middle name."""
    name = without_note(name)
    last = surname(name, person=False)
    first_and_last = f"{name.split()[0]} {last}" if last and not is_unspaced(name) else ""
    return list(filter(None, (distinctive_part(name), last, first_and_last)))


def is_form_of(text: str, name: str) -> bool:
    """Tell whether a text is a whole name, a short form of it, or it with a middle initial."""
    forms = {_spelling(form) for form in (name, without_note(name), *short_forms(name))}
    is_whole = _spelling(_MIDDLE_INITIAL.sub("", text)) == _spelling(name)
    return text == name or (bool(fold(text)) and (is_whole or _spelling(text) in forms))


def _spelling(name: str) -> str:
    """Return what the ways to write one name share, whatever their case, spacing or article."""
    return "".join(map(word_key, folded_words(fold(name).removeprefix("the "))))


def _is_specific(part: str) -> bool:
    """Tell whether part of a name is specific enough to identify something."""
    vague = all(
        word in _VAGUE or word in COMMON_WORDS or word in GENERIC for word in fold(part).split()
    )
    return len(part) > 2 and part[0].isupper() and not vague


_TRIMMED = GENERIC | {"the", "of", "and", "for", "in"}
