"""The grader's rules for names, lists and other words."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from authoring.rules.text.names import find_names
from authoring.rules.text.short_names import GENERIC, PARTICLES, TITLES, bare
from authoring.rules.text.words import COMMON, fold, is_unspaced, words
from schemas.records import Grade

_DOUBT = re.compile(
    r"\b(?:or|nor|either|neither|not|no|never|cannot|\w+n t|maybe|perhaps|possibly|might|could"
    r"|unlike|except|but|than|least|instead|versus|vs|before|after|between|wrong|incorrect|false"
    r"|son|daughter|father|mother|wife|husband|brother|sister|jr|sr|junior)\b"
    r"|[或不非没沒]|还 是|可 能|ま た は|な い|か"
)
_LONGER = frozenset(
    """new north south east west northern southern eastern western central upper lower great
    greater little old anti non ex vice half minus equatorial papua""".split()  # noqa: SIM905
)
"""Words that turn a name into another's."""
_PERSON = re.compile(
    r"\b(?:who|whom|whose|surname|author|writer|poet|composer|artist|painter|president|actor"
    r"|actress|singer|explorer|scientist|minister|novelist|playwright|philosopher|director)\b"
)
_PLACE = re.compile(r"^where\b|\blocated\b")
_WHERE = re.compile(r"\b(?:where|located|city|town|capital|port|island|state|county)\b")
_SPEAKER = re.compile(r"\b(?:i|you|your|we|please|sorry|error|wrong|limit|unavailable)\b")
"""A refusal or a notice, which is no paraphrase."""
_SEPARATOR = re.compile(r"[,;&、，和与]|\band\b", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[a-z]{2}[^s])s$")
_FILLER = frozenset({"the", "a", "an", "and"})


def same_words(answer: str, candidate: str) -> bool:
    ours, theirs = terms(answer), terms(candidate)
    if not (ours and theirs):
        return answer.casefold().rstrip(".") == candidate.casefold().rstrip(".")
    return ours == theirs


def compare_phrases(question: str, answer: str, candidate: str) -> Grade:
    ours, theirs = terms(answer), terms(candidate)
    asked = frozenset(terms(question))
    if ours and theirs and not (_strangers(answer, candidate) or _hedged(answer, candidate)):
        forms, core = _forms(answer, asked), _trimmed(candidate, asked)
        if any(_says(question, asked, name, candidate) for name in forms):
            return "correct"
        items = [{terms(part) for part in _SEPARATOR.split(t)} - {()} for t in (answer, core)]
        if items[0] == items[1] and not re.search(r"\border|顺序|順", question):
            return "correct"
        if any(same_words(name, core) or _same_person(name, core) for name in forms):
            return "correct"
        # "Madison" for "Madison, Wisconsin"
        place = answer.split(", ")
        if len(place) == 2 and _PLACE.search(fold(question)) and same_words(place[0], core):
            return "correct"
    # Places lie within each other, a description has other words, and so may another kind of thing.
    loose = 0 < len(theirs) <= 8 and (
        _PLACE.search(fold(question))
        or set(re.findall(r"(?<!\S)[a-z]{3,}\b", answer)) - PARTICLES - COMMON
        or (re.search(r"\d", candidate) and not re.search(r"\d", answer))
        or re.match(r"(?i)(?:the|an?) ", candidate)
    )
    if loose and not _SPEAKER.search(fold(candidate)):
        return "unsure"
    return "unsure" if resembles(answer, candidate, asked) else "incorrect"


def _hedged(answer: str, candidate: str) -> bool:
    doubts = set(_DOUBT.findall(fold(candidate))) - set(_DOUBT.findall(fold(answer)))
    # "Mercury (planet)" and "Mercury (element)"
    noted = bare(answer) != answer.rstrip(".") and bare(candidate) != candidate.rstrip(".")
    return bool(doubts) or noted or ("/" in candidate and "/" not in answer)


@lru_cache(maxsize=256)
def _forms(answer: str, asked: frozenset[str]) -> frozenset[str]:
    """The answer, and what is left without a note, a preposition or a word for its kind."""
    plain = re.sub(r"^(?:(?:in|on|at|from|by|to) )?(?:(?:the|an?) )?", "", bare(answer))
    forms = {answer, plain, f"{plain}s" if plain[-1:].islower() else plain}
    named = re.fullmatch(r"(?:[a-z]+ )*([A-Z][\w.]+(?: [A-Z][\w.]+)*)(?: [a-z]+)?", plain)
    if named and COMMON.isdisjoint(plain.split()) and not asked.issuperset(terms(named[1])):
        forms.add(named[1])
    return frozenset(forms)


def _trimmed(text: str, asked: frozenset[str]) -> str:
    """Without the words at either end that repeat the question or say nothing."""
    idle = asked | {"the"}
    kept = [
        word
        for word in words(text)
        if not (text[word.start : word.end].islower() and word.folded in COMMON)
        and not idle.issuperset(terms(word.folded))
    ]
    if not kept or is_unspaced(text):
        return text
    start, end = kept[0].start, kept[-1].end
    cuts_a_name = re.search(r"\b(?!The )[A-Z]\w* $", text[:start]) or re.match(
        r" [A-Z]", text[end:]
    )
    return text if cuts_a_name or re.search(r"[+#♯♭]|^-", text) else text[start:end]


@lru_cache(maxsize=65_536)
def terms(text: str) -> tuple[str, ...]:
    """Its words in the singular, without articles. Signs that tell answers apart are words."""
    if not text.replace(" ", "").isalnum():
        text = re.sub(r"(?<=\d)\.(?=\d)", "point", re.sub(r"(?<![\w.])-(?=\d)", " minus ", text))
        text = re.sub(r"(?<=[^\W\d])[#♯]", " sharp ", text).replace("+", " plus ")
        text = re.sub(r"['’](?=[sS]\b)", "", text.replace("♭", " flat"))
    row = fold(text).split()
    kept = [word for word in row[:-1] if word not in _FILLER] + row[-1:]
    return tuple(_PLURAL.sub("", word) for word in kept)


def _says(question: str, asked: frozenset[str], name: str, candidate: str) -> bool:
    """Whether the candidate gives the name itself: not within a longer one, nor beside a rival."""
    shorter = re.sub(r"(?i)^(?:the|an?) (?=\w\w)", "", name)
    found = find_names(candidate, [name, shorter]) if _may_hold(candidate, shorter) else []
    if not found or re.findall(r"[+#♯♭]|^-", candidate) != re.findall(r"[+#♯♭]|^-", name):
        return False
    before, after = candidate[: found[0].start], candidate[found[0].end :]
    if not words(before + after):
        return True
    if is_unspaced(name):
        return re.fullmatch(r"(?:答案)?[是为:]? ?(?:です|である)?\W*", before + after) is not None
    own = set(terms(name))
    if own <= asked:
        return False  # It may only be repeating the question.

    def fresh(text: str) -> list[str]:
        said = [text[word.start : word.end] for word in words(text)]
        known = asked | own | TITLES | {"answer", "s"}
        return [w for w in said if fold(w) not in COMMON and not known.issuperset(terms(w))]

    left, right = re.search(r"(\w+)[ -]$", before), re.match(r"[ -](\w+)", after)
    if (left and fold(left[1]) in _LONGER) or (right and right[1] in ("I", "II", "III", "IV")):
        return False
    extra = fresh(before) + fresh(after)
    if name[-1].isdigit() or name[0].isdigit():
        dated = re.fullmatch(r"\d{4}", name) and re.search(r"[A-Z][a-z]+ \d\d?, $", before)
        return sum(word[0].isdigit() for word in extra) <= bool(dated)
    if re.search(r"(?:\band|[&,;]) (?:the )?$", before) and fresh(before):
        return False
    if fresh(after) and re.match(r",? (?:and|&|of) |;|,.*(?:,|\band\b)", after):
        return False
    if re.search(r"[A-Z]\w+ of $", before) and fresh(" ".join(before.split()[-2:])):
        return False
    if fresh(after) and re.match(r", [A-Z]", after) and not _WHERE.search(fold(question)):
        return False

    def lengthens(word: re.Match[str] | None) -> bool:
        return bool(word and fresh(word[1]) and (not word[1].islower() or candidate.islower()))

    if right and lengthens(right):
        return False
    if left and lengthens(left):
        # A given name before a key that is only a surname.
        return (
            len(own) == 1 and bool(_PERSON.search(fold(question))) and fold(left[1]) not in GENERIC
        )
    return True


def _may_hold(text: str, name: str) -> bool:
    """A quick first look, which most wrong answers fail."""
    return not (text + name).isascii() or _joined(name) in _joined(text)


@lru_cache(maxsize=256)
def _joined(text: str) -> str:
    return fold(text).replace(" ", "")


def _strangers(answer: str, candidate: str) -> bool:
    """Both are plain letters, and no word of the answer is even part of the candidate."""
    letters = candidate.replace(" ", "").lower()
    both = answer.replace(" ", "") + letters
    stems = (word.removesuffix("s") for word in answer.lower().split())
    return both.isascii() and both.isalpha() and not any(stem in letters for stem in stems)


def _same_person(answer: str, candidate: str) -> bool:
    """The same surname, and given names that agree as far as both go: "J. R. Hale", "Jo Hale"."""
    if re.search(r"[\d,&]|\b(?:and|of|the)\b", f"{answer} {candidate}".lower()):
        return False
    short, long = sorted(
        (
            [word for word in fold(name).split() if word not in TITLES]
            for name in (answer, candidate)
        ),
        key=len,
    )
    if len(short) < 2 or short[-1] != long[-1] or len(long) > 4 or is_unspaced(answer):
        return False

    def agree(one: str, other: str) -> bool:
        return one == other or one == other[0] or other == one[0]

    if len(short) == len(long):
        return all(map(agree, short, long))
    middle = all(len(word) == 1 or word in PARTICLES for word in long[1:-1])
    return len(short) == 2 and agree(short[0], long[0]) and middle


def resembles(answer: str, candidate: str, asked: set[str] | frozenset[str]) -> bool:
    ours, theirs = ([w for w in terms(t) if w not in COMMON] for t in (answer, candidate))
    pairs = ((candidate, answer), (answer, candidate))
    if any(_may_hold(text, name) and find_names(text, [name]) for text, name in pairs):
        return True
    for one, other in ((ours, theirs), (theirs, ours)):
        if len(other) > 1 and "".join(word[0] for word in other) in ("".join(one), *one):
            return True
    return fuzz.ratio("".join(ours), "".join(theirs)) >= 60 or any(
        one == other
        or (not one.isdigit() and (one[:4] == other[:4] or fuzz.ratio(one, other) >= 70))
        for one in ours
        for other in theirs
        if other not in asked or asked.issuperset(ours)
    )
