"""This module grades answers that are names, lists or other words."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from authoring.rules.text.names import find_names
from authoring.rules.text.short_names import GENERIC, PARTICLES, TITLES, without_note
from authoring.rules.text.words import COMMON_WORDS, fold, is_unspaced, words
from schemas.records import Grade

_DOUBT = re.compile(
    r"\b(?:or|nor|either|neither|not|no|never|cannot|\w+n t|maybe|perhaps|possibly|might|could"
    r"|unlike|except|but|than|least|instead|versus|vs|before|after|between|wrong|incorrect|false"
    r"|son|daughter|father|mother|wife|husband|brother|sister|jr|sr|junior)\b"
    r"|[或不非没沒]|还 是|可 能|ま た は|な い|か"
)
_NAME_MODIFIERS = frozenset(
    """new north south east west northern southern eastern western central upper lower great
    greater little old anti non ex vice half minus equatorial papua""".split()  # noqa: SIM905
)
"""Before a name, these words make it the name of something else: "New York" is not "York"."""
_PERSON = re.compile(
    r"\b(?:who|whom|whose|surname|author|writer|poet|composer|artist|painter|president|actor"
    r"|actress|singer|explorer|scientist|minister|novelist|playwright|philosopher|director)\b"
)
_PLACE = re.compile(r"^where\b|\blocated\b")
_WHERE = re.compile(r"\b(?:where|located|city|town|capital|port|island|state|county)\b")
_REFUSAL_WORDS = re.compile(r"\b(?:i|you|your|we|please|sorry|error|wrong|limit|unavailable)\b")
"""These words mark a refusal or an error message, which cannot be a paraphrase of the answer."""
_SEPARATOR = re.compile(r"[,;&、，和与]|\band\b", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[a-z]{2}[^s])s$")
_FILLER = frozenset({"the", "a", "an", "and"})


def same_words(answer: str, candidate: str) -> bool:
    """Tell whether two answers have the same words, apart from articles, plurals and case."""
    answer_terms, candidate_terms = grading_terms(answer), grading_terms(candidate)
    if not (answer_terms and candidate_terms):
        return answer.casefold().rstrip(".") == candidate.casefold().rstrip(".")
    return answer_terms == candidate_terms


def compare_phrases(question: str, answer: str, candidate: str) -> Grade:
    """Grade a candidate against one accepted answer, by comparing their words."""
    answer_terms, candidate_terms = grading_terms(answer), grading_terms(candidate)
    question_terms = frozenset(grading_terms(question))
    if (
        answer_terms
        and candidate_terms
        and not (_share_no_word(answer, candidate) or _is_hedged(answer, candidate))
    ):
        forms, core = _answer_forms(answer, question_terms), _trimmed(candidate, question_terms)
        if any(_states_name(question, question_terms, name, candidate) for name in forms):
            return "correct"
        items = [
            {grading_terms(part) for part in _SEPARATOR.split(t)} - {()} for t in (answer, core)
        ]
        if items[0] == items[1] and not re.search(r"\border|顺序|順", question):
            return "correct"
        if any(same_words(name, core) or _same_person(name, core) for name in forms):
            return "correct"
        # "Madison" is accepted for "Madison, Wisconsin".
        place = answer.split(", ")
        if len(place) == 2 and _PLACE.search(fold(question)) and same_words(place[0], core):
            return "correct"
    # Different words can still be right: places lie within each other, a description can be
    # paraphrased, and a name can be given as a number or a description.
    may_be_paraphrase = 0 < len(candidate_terms) <= 8 and (
        _PLACE.search(fold(question))
        or set(re.findall(r"(?<!\S)[a-z]{3,}\b", answer)) - PARTICLES - COMMON_WORDS
        or (re.search(r"\d", candidate) and not re.search(r"\d", answer))
        or re.match(r"(?i)(?:the|an?) ", candidate)
    )
    if may_be_paraphrase and not _REFUSAL_WORDS.search(fold(candidate)):
        return "unsure"
    return "unsure" if resembles(answer, candidate, question_terms) else "incorrect"


def _is_hedged(answer: str, candidate: str) -> bool:
    """Tell whether the candidate adds a doubt, an alternative or a bracketed note of its own."""
    doubts = set(_DOUBT.findall(fold(candidate))) - set(_DOUBT.findall(fold(answer)))
    # "Mercury (planet)" is not "Mercury (element)".
    noted = without_note(answer) != answer.rstrip(".") and without_note(
        candidate
    ) != candidate.rstrip(".")
    return bool(doubts) or noted or ("/" in candidate and "/" not in answer)


@lru_cache(maxsize=256)
def _answer_forms(answer: str, question_terms: frozenset[str]) -> frozenset[str]:
    """Return the answer, and its forms without a note, a preposition or a word for its kind."""
    plain = re.sub(r"^(?:(?:in|on|at|from|by|to) )?(?:(?:the|an?) )?", "", without_note(answer))
    forms = {answer, plain, f"{plain}s" if plain[-1:].islower() else plain}
    named = re.fullmatch(r"(?:[a-z]+ )*([A-Z][\w.]+(?: [A-Z][\w.]+)*)(?: [a-z]+)?", plain)
    if (
        named
        and COMMON_WORDS.isdisjoint(plain.split())
        and not question_terms.issuperset(grading_terms(named[1]))
    ):
        forms.add(named[1])
    return frozenset(forms)


def _trimmed(text: str, question_terms: frozenset[str]) -> str:
    """Remove the words at either end of a text that repeat the question or carry no meaning."""
    ignored = question_terms | {"the"}
    kept = [
        word
        for word in words(text)
        if not (text[word.start : word.end].islower() and word.folded in COMMON_WORDS)
        and not ignored.issuperset(grading_terms(word.folded))
    ]
    if not kept or is_unspaced(text):
        return text
    start, end = kept[0].start, kept[-1].end
    cuts_a_name = re.search(r"\b(?!The )[A-Z]\w* $", text[:start]) or re.match(
        r" [A-Z]", text[end:]
    )
    return text if cuts_a_name or re.search(r"[+#♯♭]|^-", text) else text[start:end]


@lru_cache(maxsize=65_536)
def grading_terms(text: str) -> tuple[str, ...]:
    """Return the text's folded words in the singular, without articles.

    Signs that tell answers apart, as in "C#" and "C++", become words.
    """
    if not text.replace(" ", "").isalnum():
        text = re.sub(r"(?<=\d)\.(?=\d)", "point", re.sub(r"(?<![\w.])-(?=\d)", " minus ", text))
        text = re.sub(r"(?<=[^\W\d])[#♯]", " sharp ", text).replace("+", " plus ")
        text = re.sub(r"['’](?=[sS]\b)", "", text.replace("♭", " flat"))
    folded = fold(text).split()
    kept = [word for word in folded[:-1] if word not in _FILLER] + folded[-1:]
    return tuple(_PLURAL.sub("", word) for word in kept)


def _states_name(question: str, question_terms: frozenset[str], name: str, candidate: str) -> bool:
    """Tell whether the candidate gives the name itself, outside a longer name and with no rival."""
    shorter = re.sub(r"(?i)^(?:the|an?) (?=\w\w)", "", name)
    found = find_names(candidate, [name, shorter]) if _may_hold(candidate, shorter) else []
    if not found or re.findall(r"[+#♯♭]|^-", candidate) != re.findall(r"[+#♯♭]|^-", name):
        return False
    before, after = candidate[: found[0].start], candidate[found[0].end :]
    if not words(before + after):
        return True
    if is_unspaced(name):
        return re.fullmatch(r"(?:答案)?[是为:]? ?(?:です|である)?\W*", before + after) is not None
    name_terms = set(grading_terms(name))
    if name_terms <= question_terms:
        return False  # It may only be repeating the question.

    def new_words(text: str) -> list[str]:
        """List the words that are not common, and are in neither the question nor the name."""
        written = [text[word.start : word.end] for word in words(text)]
        known = question_terms | name_terms | TITLES | {"answer", "s"}
        return [
            w
            for w in written
            if fold(w) not in COMMON_WORDS and not known.issuperset(grading_terms(w))
        ]

    left, right = re.search(r"(\w+)[ -]$", before), re.match(r"[ -](\w+)", after)
    if (left and fold(left[1]) in _NAME_MODIFIERS) or (
        right and right[1] in ("I", "II", "III", "IV")
    ):
        return False
    extra = new_words(before) + new_words(after)
    if name[-1].isdigit() or name[0].isdigit():
        dated = re.fullmatch(r"\d{4}", name) and re.search(r"[A-Z][a-z]+ \d\d?, $", before)
        other_numbers = [word for word in extra if word[0].isdigit()]
        return len(other_numbers) <= (1 if dated else 0)
    if re.search(r"(?:\band|[&,;]) (?:the )?$", before) and new_words(before):
        return False
    if new_words(after) and re.match(r",? (?:and|&|of) |;|,.*(?:,|\band\b)", after):
        return False
    if re.search(r"[A-Z]\w+ of $", before) and new_words(" ".join(before.split()[-2:])):
        return False
    if new_words(after) and re.match(r", [A-Z]", after) and not _WHERE.search(fold(question)):
        return False

    def extends_name(word: re.Match[str] | None) -> bool:
        """Tell whether a neighbouring word looks like a further part of the name."""
        return bool(word and new_words(word[1]) and (not word[1].islower() or candidate.islower()))

    if right and extends_name(right):
        return False
    if left and extends_name(left):
        # A given name may come before an accepted answer that is only a surname.
        return (
            len(name_terms) == 1
            and bool(_PERSON.search(fold(question)))
            and fold(left[1]) not in GENERIC
        )
    return True


def _may_hold(text: str, name: str) -> bool:
    """Tell cheaply whether the text could hold the name. Most wrong answers fail this test."""
    return not (text + name).isascii() or _without_spaces(name) in _without_spaces(text)


@lru_cache(maxsize=256)
def _without_spaces(text: str) -> str:
    return fold(text).replace(" ", "")


def _share_no_word(answer: str, candidate: str) -> bool:
    """Tell whether both texts are ASCII letters, and the candidate holds no word of the answer."""
    letters = candidate.replace(" ", "").lower()
    both = answer.replace(" ", "") + letters
    stems = (word.removesuffix("s") for word in answer.lower().split())
    return both.isascii() and both.isalpha() and not any(stem in letters for stem in stems)


def _same_person(answer: str, candidate: str) -> bool:
    """Tell whether two names share a surname and compatible given names.

    For example, "J. R. Hale" and "Jo Hale" do.
    """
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


def resembles(answer: str, candidate: str, question_terms: set[str] | frozenset[str]) -> bool:
    """Tell whether a candidate is close enough to the answer to be a variant of it.

    Containment, initials and similar spelling all count. A word that only repeats one of
    `question_terms` does not count, unless the question holds the whole answer.
    """
    answer_terms, candidate_terms = (
        [w for w in grading_terms(t) if w not in COMMON_WORDS] for t in (answer, candidate)
    )
    pairs = ((candidate, answer), (answer, candidate))
    if any(_may_hold(text, name) and find_names(text, [name]) for text, name in pairs):
        return True
    for one, other in ((answer_terms, candidate_terms), (candidate_terms, answer_terms)):
        if len(other) > 1 and "".join(word[0] for word in other) in ("".join(one), *one):
            return True
    return fuzz.ratio("".join(answer_terms), "".join(candidate_terms)) >= 60 or any(
        one == other
        or (not one.isdigit() and (one[:4] == other[:4] or fuzz.ratio(one, other) >= 70))
        for one in answer_terms
        for other in candidate_terms
        if other not in question_terms or question_terms.issuperset(answer_terms)
    )
