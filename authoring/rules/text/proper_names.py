"""This module finds the proper names in a text, without knowing them beforehand.

In a script with capitals, a name is a run of capitalised words. Chinese and Japanese have none, so
there it can only list what might be a name, for a graph to confirm.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from authoring.rules.text.dates import MONTHS
from authoring.rules.text.language import languages_of
from authoring.rules.text.sentence_ends import is_prose
from authoring.rules.text.short_names import GENERIC, PARTICLES, TITLES, surname, without_note
from authoring.rules.text.words import COMMON_WORDS, fold, folded_words, is_unspaced


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CALENDAR = _listed(
    """monday tuesday wednesday thursday friday saturday sunday christmas easter sept ad bc bce ce
    am pm utc gmt"""
) | {spelling for month in MONTHS for spelling in (month, month[:3])}
_PEOPLES = _listed(
    """afghan african american anglican anglo arab bengali buddhist chilean cuban czech dutch
    european filipino franco french german greek hebrew hindi hindu indo iraqi israeli jew
    kenyan korean latin malay malayalam maori mexican moroccan muslim nazi ottoman pakistani
    protestant punjabi roman sanskrit saudi saxon sikh soviet swiss tamil telugu thai tibetan
    urdu venezuelan welsh jamaican argentine democrat republican native orthodox allied kannada
    marathi lutheran australian austrian belgian brazilian british canadian chinese danish english
    indian irish italian japanese norwegian polish russian scottish spanish swedish baptist catholic
    jewish methodist presbyterian"""
)
_ADJECTIVE = re.compile(r".{2,}(?:ian|ese|ish|ic|ist|ism)s?|.{3,}(?:ean|ayan)")
_ROLES = TITLES | _listed(
    """ambassador archbishop assistant baron baroness bishop chairman chancellor chief commander
    count countess deputy director commissioner duchess duke earl emperor empress executive
    father lieutenant major mayor member minister officer premier prime rep rev reverend
    secretary vice viscount councillor"""
)
_FORMS_OF_ADDRESS = _listed("mr mrs ms miss dr prof professor sir dame rev president senator")
_LABELS = _listed(
    """alma mater born died spouse spouses children parent parents relatives occupation
    nationality citizenship education residence known awards website signature genre genres
    labels years active preceded succeeded personal details contents references notes external
    links see early life career starring directed produced written release date running language
    country population area coordinates type founded founder headquarters isbn issn doi pmid
    oclc retrieved archived edit jump search main article category list page vol fig figure
    table chapter section total home menu email skip volume biography privacy policy contact
    login share title author publisher phd ba ma bsc tv dvd cd ceo jr sr inc ltd best
    internet"""
)
_OPENERS = COMMON_WORDS | _listed(
    """according across against along although among another around because behind beside
    besides beyond despite even every however later like many meanwhile most much near
    nevertheless next now often only several since soon still though thus today together toward
    towards unlike upon whereas whether within without yet former two three four five following
    including using visiting leaving finally eventually initially originally previously recently
    subsequently currently im der das ein eine bei nach mit für zum zur dans"""
)
_VAGUE = _listed(
    """north south east west northern southern eastern western central first second third fourth
    final season episode edition amendment"""
)
_NOT_ALONE = _CALENDAR | _PEOPLES | _ROLES | _LABELS | _OPENERS | GENERIC | _VAGUE
_JOINERS = PARTICLES | _listed("of the upon & y dos das den des")

_WORD = re.compile(
    r"(?:[A-Z]\.)+(?!\w)|(?:St|Mt|Dr|Mrs?|Ms|Prof)\.|[A-Z]+&[A-Z]+|&"
    r"|(?:People|King|Queen|Women|Men|Children)['’]s\b"
    r"|[^\W_⁰¹²³⁴⁵⁶⁷⁸⁹\u3040-\u9fff]+(?:(?:-|['’](?!s\b))[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹\u3040-\u9fff]+)*"
)
_MARKED_NAME = re.compile(r"(?<=《)[^《》]{2,30}(?=》)|[ァ-ヺー]{2,}(?:[・·][ァ-ヺー]{2,})+")
_UNSPACED_RUN = re.compile(r"(?:(?![的了是在于於为為被与與及或])[\u3400-\u9fff·])+|[ァ-ヺー]+")
_ADDRESS = re.compile(r"(?<!\S)\S*(?:[/@]|[a-z]\.[a-z])\S*")
_DIGIT_OR_CONTRACTION = re.compile(r"\d|['’](?:m|ve|re|ll|d|t)$")
_DESCRIBING = re.compile(r".+-(?:[a-z]{2,}(?:ed|ing)|born|built|era|language|led|made|run|style)")
_QUOTED = re.compile(r'["“]\s?([^"“”]*?)[,.]?\s?["”]')
_SMALL_IN_TITLES = _JOINERS | _listed("a an and as at by for from in into on or to with")
_REFERENCE = re.compile(
    r"[\^↑]|(?:In )?[^\s,]+, [^a-z\s][^\s,]*(?: [^a-z\s]\S*)*,? "
    r"(?:\([^()]*(?:\d{4}|eds?\.)\)|eds?)\.$"
)
"""The start of an entry in a list of references, such as "Wilson, John (March 2009)."."""
_LEAST_PROSE = 3
_STRAY = 20
"""A name is still one if it is in lower case less than once in this many uses."""
_MOST_WORDS, _MOST_CHARACTERS = 7, 10


@dataclass
class ProperName:
    """A name in a text, with how often it is used, and the position of a sentence that has it."""

    name: str
    count: int
    sentence: int
    is_sure: bool
    """Whether its form shows it to be a name. If not, it is one only if a graph says so."""


def proper_names(sentences: Sequence[str], title: str = "") -> list[ProperName]:
    """List the names in these sentences or table rows: the title's subject, then the most used."""
    text = _ADDRESS.sub(" ", "\n".join(sentences))
    uses = Counter(_WORD.findall(text))
    lower_case = {w for w in uses if w.islower() and _STRAY * uses[w] > uses[w.capitalize()]}
    has_capital_nouns = languages_of(" ".join(sentences[:200])) == {"de"}
    has_prose = sum(map(_is_running_text, sentences)) >= _LEAST_PROSE
    counts: Counter[str] = Counter()
    found: dict[str, ProperName] = {}

    def note(name: str, position: int, is_sure: bool) -> None:
        if name not in found or (is_sure and not found[name].is_sure):
            found[name] = ProperName(name, 0, position, is_sure)

    heading = without_note(re.split(r" [-–—|] |, \d", title)[0])
    subject = heading if _is_subject(heading, text) else ""
    for position, sentence in enumerate(sentences):
        if _REFERENCE.match(sentence):
            continue
        is_row, is_running = "\t" in sentence, _is_running_text(sentence)
        is_header = is_row and (not position or "\t" not in sentences[position - 1])
        if subject and is_running and re.search(rf"\b{re.escape(subject)}(?!\w)", sentence):
            counts[subject] += 1
            note(subject, position, True)
            sentence = sentence.replace(subject, "x") if " " in subject else sentence
        titles, sentence = _quoted_titles(sentence) if is_running else ([], sentence)
        is_trusted = is_running or is_row or not has_prose
        for name, is_telling in (*titles, *_capitalised_runs(sentence, lower_case)):
            # One word in a menu or a reference is too often a piece of something else.
            counts[name] += name != subject and (is_trusted or " " in name)
            is_doubtful = (
                (name.isupper() and "." not in name)
                or _is_everyday_phrase(name, lower_case)
                or (has_capital_nouns and _may_be_german_noun(name, sentence))
            )
            # Menus and headlines have capitals too, so there the graph must confirm a name.
            if is_telling and not is_header:
                note(name, position, is_trusted and not is_doubtful)
        for name, is_sure in _unspaced_runs(sentence) if is_unspaced(sentence) else ():
            counts[name] += 1
            note(name, position, is_sure)
    for name, one in found.items():
        one.count = counts[name]

    def rank(one: ProperName) -> tuple[bool, bool, int, int]:
        is_in_title = f" {fold(one.name)} " in f" {fold(heading)} "
        return one.name != heading, not is_in_title, -one.count, one.sentence

    # A surname or a first name alone is one more mention of the person who was named in full.
    for one in sorted(found.values(), key=rank):
        if one.is_sure and (last := surname(one.name, person=False)):
            for short in (last, one.name.split()[0]):
                # A place that other names start with is used more often than they are.
                is_own_name = short in found and (
                    found[short].sentence < one.sentence
                    or (short != last and counts[short] > one.count)
                )
                is_used = short in (counts if short == last else found)
                if is_used and short != subject and not is_own_name:
                    one.count += counts.pop(short, 0)
                    found.pop(short, None)
    places = {name.split()[-1] for name in counts}
    return sorted((one for one in found.values() if not _is_people_of(one.name, places)), key=rank)


def _is_people_of(name: str, places: set[str]) -> bool:
    """Tell whether a word is made from one of these places, as "Salvadoran" or "Nepali" is."""
    return any(
        name.endswith(ending) and name.removesuffix(ending) in places
        for ending in ("n", "an", "ns", "ans", "i")
    )


def _is_running_text(sentence: str) -> bool:
    """Tell whether a text is written as prose is, with capitals only where they mean something."""
    small = sum(word.islower() and word not in COMMON_WORDS for word in sentence.split())
    return "\t" not in sentence and small >= (1 if is_prose(sentence) else 3)


def _is_everyday_phrase(name: str, lower_case: set[str]) -> bool:
    """Tell whether all of a name's words are also ordinary ones, and none is such as "College"."""
    words = name.lower().split()
    is_ordinary = all(word in lower_case or word in _LABELS for word in words)
    return is_ordinary and GENERIC.isdisjoint(words)


def _may_be_german_noun(name: str, sentence: str) -> bool:
    """Tell whether German capitals may be a noun's: of one word, or after an article or nothing."""
    before = sentence[: sentence.find(name)]
    return " " not in name or bool(re.search(r"(?:^|\b(?:de[mnrs]|die|das|ein\w*))\W*$", before))


def _is_subject(heading: str, text: str) -> bool:
    """Tell whether a page's title is itself a name, and not a headline or a common noun."""
    words = heading.split()
    if (
        not 0 < len(words) <= _MOST_WORDS
        or re.search("[:?]|['’]s ", heading)
        or _is_no_name(heading)
    ):
        return False
    is_capitalised = words[0][0].isupper() and (words[-1][0].isupper() or words[-1].isdigit())
    as_noun = rf"\b(?:{re.escape(heading.lower())}|An? {re.escape(heading)} (?:is|was|\())"
    return is_capitalised and _STRAY * len(re.findall(as_noun, text)) < text.count(heading)


def _quoted_titles(sentence: str) -> tuple[list[tuple[str, bool]], str]:
    """Return the quoted titles in a sentence, such as "Ticket to Heaven", and the rest of it."""
    titles = []

    def take(quoted: re.Match[str]) -> str:
        words = quoted[1].split()
        is_title = (
            1 < len(words) <= _MOST_WORDS
            and words[0][0].isupper()
            and words[-1] not in _SMALL_IN_TITLES
            and all(word in _SMALL_IN_TITLES or not word[0].islower() for word in words)
        )
        if not is_title or (words[0] != "The" and _is_description(words)):
            return quoted[0]
        titles.append((quoted[1], True))
        return '"x"'

    return titles, _QUOTED.sub(take, sentence)


def _capitalised_runs(sentence: str, lower_case: set[str]) -> Iterator[tuple[str, bool]]:
    """Yield each name in a sentence, and whether its capitals there show that it is one.

    They show little at the start of a sentence, in a heading or in a menu.
    """

    is_running = _is_running_text(sentence)

    def is_ordinary(word: str) -> bool:
        return word.lower() in lower_case or _is_no_name(word)

    for run in _runs(sentence):
        before = sentence[: run[0].start()].rstrip(" ")
        is_first = not any(map(str.isalnum, before)) or before[-1] in ':"“(|.!?\t'
        run = _without_extras(run, is_first, lower_case)
        words = [word[0] for word in run if word[0] not in _JOINERS]
        if not words or len(words) > _MOST_WORDS or _is_description(words):
            continue
        start, end = run[0].start(), run[-1].end()
        name = sentence[start:end]
        is_first = is_first and not sentence[len(before) : start].strip()
        is_kind = f" {before[-3:]}".lower().endswith((" a", " an"))  # "a Jesuit"
        if "\t" in sentence:
            is_cell = f"\t{name}\t" in f"\t{sentence}\t"
            yield name, is_cell and not all(map(is_ordinary, words))
        elif len(words) == 1:
            is_label = sentence.startswith(":", end)
            yield name, is_running and not (is_first or is_label or is_kind or is_ordinary(name))
        elif is_running:
            is_office = is_kind and words[-1].lower() in _ROLES  # "a Toronto City Councillor"
            yield name, not (is_office or (is_first and all(map(is_ordinary, words))))
        else:
            yield name, len(words) <= 3 and not any(map(is_ordinary, words))


def _runs(sentence: str) -> Iterator[list[re.Match[str]]]:
    """Yield each run of capitalised words, with the small words that join them."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(sentence):
        text = word[0]
        is_capitalised = text[0].isupper() and not _DIGIT_OR_CONTRACTION.search(text)
        is_next = bool(run) and sentence[run[-1].end() : word.start()] in (" ", "\xa0")
        is_joiner = text in _JOINERS and bool(run) and (text != "the" or run[-1][0] == "of")
        if run and not (is_next and (is_capitalised or is_joiner)):
            yield run
            run = []
        if is_capitalised or run:
            run.append(word)
    if run:
        yield run


def _without_extras(
    run: list[re.Match[str]], is_first: bool, lower_case: set[str]
) -> list[re.Match[str]]:
    """Trim from a run the word that only opens the sentence, and any "Mrs", label or month."""
    first = run[0][0].lower()
    is_verb_or_adverb = first in lower_case and first.endswith(("ed", "ing", "ly"))
    if is_first and (first in _OPENERS or first in _LABELS or is_verb_or_adverb):
        run = run[1:]
    # In "Brazilian-born Ada Lind", the name follows the description.
    describing = [n for n, word in enumerate(run) if _DESCRIBING.fullmatch(word[0])]
    run = run[describing[-1] + 1 :] if describing else run
    # In "Attorney General Ada Lind", the name follows the rank.
    ranks = [n for n in range(1, len(run) - 2) if run[n][0].lower() in _ROLES]
    if ranks and not any(word[0] in _JOINERS for word in run):
        run = run[ranks[-1] + 1 :]
    while run and (run[0][0] in _JOINERS or fold(run[0][0]) in _FORMS_OF_ADDRESS):
        run = run[1:]
    while run and (
        run[-1][0] in _JOINERS
        or run[-1][0].lower() in _LABELS | _OPENERS - {"i"}
        or (run[-1][0].lower() in _CALENDAR and re.match(r" \d", run[-1].string[run[-1].end() :]))
    ):
        run = run[:-1]
    return run


def _is_description(words: Sequence[str]) -> bool:
    """Tell whether capitalised words name nothing, as "Prime Minister" or "French" do not."""
    if len(words) == 1:
        is_code = bool(re.fullmatch(r"[IVXLC]+|(?:\w\.)+|..?", words[0]))
        return is_code or _is_no_name(words[0]) or not words[0].split("-")[-1][0].isupper()
    if fold(words[0]) == "best" or not words[-1].split("-")[-1][0].isupper():
        return True
    return all(_is_no_name(word) and fold(word) not in GENERIC for word in words) and (
        fold(words[-1]) in _NOT_ALONE or fold(words[-1]).removesuffix("s") in _PEOPLES
    )


def _is_no_name(word: str) -> bool:
    """Tell whether a word is capitalised for another reason: a month, a people, a rank, a label."""
    return all(
        part in _NOT_ALONE or part.removesuffix("s") in _NOT_ALONE or _ADJECTIVE.fullmatch(part)
        for part in folded_words(word)
    )


def _unspaced_runs(sentence: str) -> Iterator[tuple[str, bool]]:
    """Yield what may be a Chinese or Japanese name, and whether punctuation marks it as one."""
    yield from ((name, True) for name in _MARKED_NAME.findall(sentence))
    for run in _UNSPACED_RUN.findall(_MARKED_NAME.sub(" ", sentence)):
        if run[0] <= "ー" and run[0] != "·":
            yield run, False
            continue
        for start in range(len(run) - 1):
            for end in range(start + 2, min(start + _MOST_CHARACTERS, len(run)) + 1):
                if "·" not in (run[start], run[end - 1]):
                    yield run[start:end], False
