"""This module grades answers that are names, lists or other words."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from authoring.rules.text.names import find_names
from authoring.rules.text.short_names import GENERIC, PARTICLES, TITLES, without_note
from authoring.rules.text.words import COMMON_WORDS, fold, is_unspaced, words
from schemas.records import Grade

_RELATIONS = """before after between son daughter father mother wife husband brother
    sister""".split()  # noqa: SIM905
_LEAD_IN = re.compile(r".*?(?::| is| was) ")
_DOUBT = re.compile(
    r"\b(?:or|nor|either|neither|not|no|never|cannot|\w+n t|maybe|perhaps|possibly|might|could"
    r"|unlike|except|but|than|least|instead|versus|vs|wrong|incorrect|false"
    rf"|{'|'.join(_RELATIONS)}|jr|sr|junior)\b"
    r"|[或不非没沒]|还 是|可 能|ま た は|な い|か"
)
NAME_MODIFIERS = frozenset(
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
SEPARATOR = re.compile(r"(?<!\d),|,(?!\d{1,3}\b)|[;&、，和与]|\band\b", re.IGNORECASE)
"""What stands between the items of a list. The comma in "1,5" does not."""
_BOUND_BEFORE = re.compile(
    r"(?i)\b(?:over|under|above|below|up to|almost|nearly|most|max\w*|min|twice|half)\W*$"
    r"|[超约約近]"
)
_BOUND_AFTER = re.compile(r"(?i) ?(?:and (?:an? |\d|up|over|above|more|under|below)|at most)")
"""These words make a number the edge of a range, or a part of another number."""
_PLURAL = re.compile(r"(?<=[a-z]{2}[^s])s$")
_FILLER = frozenset({"the", "a", "an", "and"})
_NOTE_A = r"[Aa][ -](?i:major|minor|sharp|flat)s?\b"
_ARTICLE = re.compile(rf"^(?!{_NOTE_A})(?i:the|an?) (?=\w\w)")
_LETTER_A = re.compile(rf"\b(?={_NOTE_A})[Aa]|(?<=[a-z] )A(?= [a-z])")
"""An "A" that is a note or a letter, as in "vitamin A deficiency", and so is no article."""
_KINDS = GENERIC | {
    "people",
    "tribe",
    "family",
    "dynasty",
    "language",
    "languages",
    "region",
    "acid",
}
_ENGLISH = frozenset({"answer", "among", "near", "via"})
_FULL_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
_TITLED = re.compile(r"(?:Sir|Dame|Dr\.?|President|Professor) ([A-Z][a-z]+ [A-Z][a-z]+)")
_NICKNAME = re.compile(r'([A-Z]\w+) ["“]([A-Z]\w+)["”] ([A-Z]\w+)')
_FIRST = re.compile(r"(?<![\w.])1(?= [a-z]{4})")
_ROMAN = re.compile(r"[ivx]+")


def same_words(answer: str, candidate: str) -> bool:
    """Tell whether two answers have the same words, but for articles, plurals, case and signs."""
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
        and not (_share_no_word(answer, candidate) or _is_hedged(question, answer, candidate))
    ):
        forms, core = answer_forms(answer, question_terms), _trimmed(candidate, question_terms)
        if any(
            _states_name(question, question_terms, name, candidate)
            and not _changes_kind(answer, name, candidate)
            for name in forms
        ):
            return "correct"
        items = [set(map(grading_terms, list_items(text))) for text in (answer, core)]
        if items[0] and items[0] == items[1] and not re.search(r"\border|顺序|順", question):
            return "correct"
        if any(same_words(name, core) or same_person(name, core) for name in forms):
            return "correct"
        place = place_without_region(answer)
        if place and _PLACE.search(fold(question)) and same_words(place, core):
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
    return "unsure" if _resembles(answer, candidate, question_terms) else "incorrect"


def _is_hedged(question: str, answer: str, candidate: str) -> bool:
    """Tell whether the candidate adds a doubt, an alternative or a bracketed note of its own."""
    said = candidate
    # In "The son of Olaf Berg is ...", a relation only repeats the question.
    if (lead_in := _LEAD_IN.match(candidate)) and set(grading_terms(answer)).isdisjoint(
        grading_terms(lead_in[0])
    ):
        asked = set(_RELATIONS) & set(fold(question).split())
        kept = [word for word in fold(lead_in[0]).split() if word not in asked]
        said = " ".join([*kept, candidate[lead_in.end() :]])
    doubts = set(_DOUBT.findall(fold(said))) - set(_DOUBT.findall(fold(answer)))
    # "Mercury (planet)" is not "Mercury (element)".
    noted = without_note(answer) != answer.rstrip(".") and without_note(
        candidate
    ) != candidate.rstrip(".")
    return bool(doubts) or noted or ("/" in candidate and "/" not in answer)


@lru_cache(maxsize=256)
def answer_forms(answer: str, question_terms: frozenset[str] = frozenset()) -> frozenset[str]:
    """Return the answer, and its forms without a note, a preposition or a word for its kind."""
    plain = re.sub(r"^(?:(?:in|on|at|from|by|to) )?(?:(?:the|an?) )?", "", without_note(answer))
    forms = {answer, plain, f"{plain}s" if plain[-1:].islower() else plain}
    forms |= {_ARTICLE.sub("", form) for form in forms}
    if titled := _TITLED.fullmatch(plain):
        forms.add(titled[1])
    if nicknamed := _NICKNAME.fullmatch(plain):
        forms |= {f"{given} {nicknamed[3]}" for given in nicknamed.groups()[:2]}
    described = re.fullmatch(r"[A-Z][a-z]+ ((?:[a-z]{4,} )+)([A-Z][\w.]+(?: [A-Z][\w.]+)+)", plain)
    if described and (COMMON_WORDS | PARTICLES).isdisjoint(described[1].split()):
        plain = described[1] + described[2]  # "Swedish botanist Carl Linnaeus"
    named = re.fullmatch(
        r"(?:[a-z]+ )*([A-Z][\w.]+(?: [A-Z][\w.]+)*)(?: ([a-z]+))?", _ARTICLE.sub("", plain)
    )
    if (
        named
        and COMMON_WORDS.isdisjoint(plain.split())
        and not question_terms.issuperset(grading_terms(named[1]))
    ):
        # The capital of "Sodium chloride" only starts the answer, and shows no name.
        only_opens = answer.startswith(named[1]) and named[1].istitle() and " " not in named[1]
        if not only_opens or named[2] in _KINDS:
            forms.add(named[1])
    return frozenset(forms)


def place_without_region(answer: str) -> str:
    """Return "Madison" for "Madison, Wisconsin", or "" if the answer has another shape."""
    parts = answer.split(", ")
    return parts[0] if len(parts) == 2 and not re.search(r"\d", parts[0]) else ""


def list_items(text: str) -> tuple[str, ...]:
    """Split a list into its distinct items. A pair in brackets, such as "(3, 4)", has an order."""
    parts = [text] if re.match(r"[(\[]-?\d", text) else SEPARATOR.split(text)
    items = {grading_terms(part): part.strip() for part in parts}
    return tuple(item for terms, item in items.items() if terms)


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
    is_bounded = _BOUND_BEFORE.search(text[:start]) or _BOUND_AFTER.match(text, end)
    return text if cuts_a_name or (is_bounded and re.search(r"\d", text)) else text[start:end]


@lru_cache(maxsize=65_536)
def grading_terms(text: str) -> tuple[str, ...]:
    """Return the text's folded words in the singular, without articles.

    The text must be plain. Its signs are not all here: see `doubts.signs`.
    """
    if not text.replace(" ", "").isalnum():
        text = re.sub(r"(?<=\d)\.(?=\d)", "point", re.sub(r"(?<![\w.])-(?=\d)", " minus ", text))
        text = re.sub(r"['’](?=[sS]\b)", "", text.replace("+", " plus "))
    folded = fold(_LETTER_A.sub("aa", text)).split()
    kept = [word for word in folded[:-1] if word not in _FILLER] + folded[-1:]
    return tuple(_PLURAL.sub("", word) for word in kept)


def _states_name(question: str, question_terms: frozenset[str], name: str, candidate: str) -> bool:
    """Tell whether the candidate gives the name itself, outside a longer name and with no rival."""
    shorter = _ARTICLE.sub("", name)
    found = find_names(candidate, [name, shorter]) if _may_hold(candidate, shorter) else []
    if not found:
        return False
    before, after = candidate[: found[0].start], candidate[found[0].end :]
    if not words(before + after):
        return True
    if is_unspaced(name):
        return re.fullmatch(r"(?:答案)?[是为:]? ?(?:です|である)?\W*", before + after) is not None
    if before[-1:].isalpha() and not is_unspaced(before[-1]):
        return False  # A prefix that is joined on may mean "like" or "from".
    if after[:1].isalpha() and not is_unspaced(after[0]):
        return False  # A particle may be the last syllable of a longer name.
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
    if (left and fold(left[1]) in NAME_MODIFIERS) or (
        right and right[1] in ("I", "II", "III", "IV")
    ):
        return False
    extra = new_words(before) + new_words(after)
    # In another language, a short word may be a "not" or an "or", as in "nicht York".
    may_be_doubt = any(word.islower() for word in new_words(before) if len(word) <= 5) or any(
        word.islower() for word in new_words(after)[:-1] if len(word) <= 5
    )
    if may_be_doubt and not _is_english(f"{before} {after}", question_terms):
        return False
    if name[-1].isdigit() or name[0].isdigit():
        if _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(after):
            return False
        dated = re.fullmatch(r"\d{4}", name) and re.search(r"[A-Z][a-z]+ \d\d?, $", before)
        if re.search(r"\b\d{4}\b", name):
            # Plain text has "first shown in 1967" as "1 shown in 1967", which is no other date.
            extra = new_words(_FIRST.sub("", before)) + new_words(_FIRST.sub("", after))
        other_numbers = [word for word in extra if word[0].isdigit()]
        return len(other_numbers) <= (1 if dated else 0)
    if re.search(r"(?:\band|[&,;]) (?:the )?$", before) and new_words(before):
        return False
    is_full_name = _FULL_NAME.fullmatch(name) and _PERSON.search(fold(question))
    if is_full_name and re.fullmatch(r" of (?:the )?[A-Z]\w+(?: [A-Z]\w+)?\.?", after):
        after = ""  # A full name stays the same person's in "Jo Hale of Italy".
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


def _is_english(text: str, question_terms: frozenset[str]) -> bool:
    """Tell whether the words around a name are plainly English, or repeat the question."""
    known = (COMMON_WORDS - {"a", "an", "as", "do", "he", "i", "me", "on", "so"}) | _ENGLISH
    has_known = not known.isdisjoint(fold(text).split())
    return has_known or any(
        len(term) > 3 for term in question_terms.intersection(grading_terms(text))
    )


def _changes_kind(answer: str, name: str, candidate: str) -> bool:
    """Tell whether another word follows a shortened name: "French navy" for "the French army"."""
    wanted, given = (re.search(rf"{re.escape(name)} ([a-z]+)", t) for t in (answer, candidate))
    if not (wanted and given) or given[1] in COMMON_WORDS or wanted[1] in _KINDS:
        return False
    return not same_words(wanted[1], given[1])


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


def same_person(answer: str, candidate: str) -> bool:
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
        are_numerals = _ROMAN.fullmatch(one + other)
        return one == other or (not are_numerals and (one == other[0] or other == one[0]))

    if len(short) == len(long):
        return all(map(agree, short, long))
    middle = all(len(word) == 1 or word in PARTICLES for word in long[1:-1])
    return len(short) == 2 and agree(short[0], long[0]) and middle


def _resembles(answer: str, candidate: str, question_terms: set[str] | frozenset[str]) -> bool:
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
