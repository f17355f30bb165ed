"""This module splits a finished question into the stretches that would be its clues."""

import re
from collections.abc import Iterator
from itertools import pairwise

from authoring.rules.text.rewriting import Span
from authoring.rules.text.sentence_ends import sentence_spans
from authoring.rules.text.words import COMMON_WORDS, folded_words, is_unspaced

_AUXILIARIES = "is are was were has have had can could would did does"
_VERBS = f"""{_AUXILIARIES} became began bore bought brought built came chose drew fell fought gave
    got grew held kept knew led left lost made met paid ran rose sang sank sat saw sent shot sold
    spent spoke stood taught took went won wore wrote appears begins comes contains describes ends
    features holds includes lies lives mentions opens owns plays runs shares sits stands takes
    tells works"""
_ADVERB = r"(?:(?:also|later|then|once|never|still|now|first|often|soon|only|[a-z]{3,}ly)\s)*"
_VERB = rf"(?:{'|'.join(_VERBS.split())}|[a-z-]{{2,}}(?<!e)(?<!hundr)ed)\b"
_STARTS_WITH_VERB = re.compile(rf"{_ADVERB}{_VERB}")
_HAS_VERB = re.compile(rf"\b{_VERB}")
_RELATIVE = (
    r"(?:(?:in|for|with|by|to|at|on|from|after|during|(?:one|two|both|all|each)\sof)\s)?"
    r"(?:whose|whom|which|where)\b"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_KEPT_WHOLE = re.compile(
    rf"""\"[^"\n]{{1,200}}" | “[^“”\n]{{1,200}}” | (?<!\w)['‘][^\n]{{1,80}}?['’](?!\w)
    | 《[^《》\n]*》 | 「[^「」\n]*」 | 『[^『』\n]*』 | [(（][^()（）\n]{{4,200}}[)）]
    | \b[Bb]etween(?:\s[^\s,;.]+){{1,4}}?\sand\b | (?<=\d)[,，:](?=\d)
    | \b{_MONTH}(?:\s\d\d?(?:st|nd|rd|th)?)?,\s\d{{4}} | ,\s(?:Jr|Sr|Inc|Ltd|inclusive)\b""",
    re.VERBOSE,
)
_LIST_MARK = re.compile(
    r"""^[ \t]*(?:[-*–—·]\s | (?:\d\d?|[a-z])[.)]\s | \d\d?[.、．](?!\d))
    | (?<![^\s:;：；。，])(?:\(?(?:\d|[a-h]|i{1,3}|iv|vi{0,3})\)\s) | (?<=[:;.]\s)(?:\d\.|-)\s
    | (?<=[：；。])\d[.、．](?!\d) | [(（]\d[)）] | [•①-⑳]""",
    re.VERBOSE | re.MULTILINE,
)
_STOP = re.compile(r"[;；：]|:\s|\s[—–]\s")
_JOINT = re.compile(
    rf"""[,，、]\s*(?:(?:and|but|yet|while|whereas|although|though)\s)?
    | \s(?:and|but|yet|while|whereas|although)\s
    | \s(?<!\bof\s)(?=who\s|that\s(?:s?he\s|they\s|{_ADVERB}{_VERB})|{_RELATIVE})""",
    re.VERBOSE,
)
_SUBJECT = re.compile(r"(?:he|she|they|it|his|her|their|its|who|this|these)\b")
_NEW_SUBJECT = re.compile(r"(?:an?|the|one|another|both|each)\b")
_OPENING = re.compile(
    r"(?i)(?:in|on|at|as|by|during|after|before|between|from|according|when|if|although|since|of"
    r"|among|around|sometime|using|based|despite|prior)\b"
)
_OWED_VERB = re.compile(
    rf"(?:An?|The|This|One) [^,]*?\b(?:who|that|which|whose \w+) {_ADVERB}\w+ (?:[^\s,]+ )+?"
    rf"(?<!\band )(?<!\bwho )(?<!\bthat )(?<!\bwhich )(?<!\bhad )(?<!\bhas )(?<!\bwas )(?<!\bto )"
    rf"(?<!\bhe )(?<!\bshe )(?<!\bthey )(?<!\bit )(?<!\bhave )(?<!\bbeen )(?<!\bbut )"
    rf"(?=(?P<verb>{_ADVERB}{_VERB}) (?:an?|the|his|her|its|their|most|two|three|four)\b)"
)
_REQUEST = re.compile(
    r"(?i)(?:please,? )?(?:(?:can|could) you )?(?:please )?(?:tell me|give me|identify|name|find"
    r"|provide|I am looking for|I'm looking for|I am thinking of|I'm thinking of)\b|请问|請問"
)
_PREPOSITION = (
    "(?:about|after|against|among|at|before|between|by|during|for|from|in|into|near|of|on|over"
    "|since|through|to|under|until|with|within)"
)
_ASK = rf"(?:{_PREPOSITION}\s)?(?:what|which|who|whom|whose|when|where|why|how)\b"
_JOINED_ASK = re.compile(
    rf"(?P<joint>(?:[;:—–]|\s--?\s|,(?=[^,;:?]*\?))\s*(?:(?:and|but|so|then)\s)?)"
    rf"(?={_ASK}[^;:?]*\?\W*\Z)"
)
_HAS_ASKED = re.compile(rf"(?i)(?:(?:{_PREPOSITION}|as)\s[^,]*,\s)?{_ASK}|.*\bwhat\b")
_ASKING = re.compile(
    r"(?i)^(?:\w+ )?(?:what|which|whom?|when|where|how)\b|\b(?:what|whom)\W*$|\bfollowing\b"
    rf"|^(?-i:Whose|Why|(?=[A-Z])(?i:{_PREPOSITION}) whose)\b"
    r"|什[么麼]|[谁誰哪]|多少|何(?![かも])|どこ|どの|いくつ|いつ|以下|次の|教えて|答え"
)
_INSTRUCTION = re.compile(r"(?:Give|Answer|State|Write|Format|Round|Express|Convert) [a-z]")
_SHORT_FOREIGN_QUESTION = re.compile(
    r"(?i)¿?(?:wie|wer|welche\w?|quel\w*|comment|qui|cuál|cómo|quién|qual|quem|chi|как\w*|кто)"
    r"(?: [^\s\d]+){1,5}"
)
_EMPTY_WORDS = """answer called criteria following full fits give identify many matches meets much
    names please tell thing title additionally however furthermore s"""
_EMPTY = COMMON_WORDS | set(_EMPTY_WORDS.split())
_EMPTY_CHARACTERS = re.compile(
    r"什[么麼]|名[字称稱前]|多少|以下|[条條]件|符合|满足|[请請][问問]|[这這那哪][个個位部座家]?"
    r"|[的是了叫谁誰何他她它该該\u3040-\u309f]"
)
_LEADING = re.compile(r"(?i)(?:[\s,，、;；:：]|(?:and|but|also|additionally|furthermore)\b(?!-))*")
_TRAILING = re.compile(r"(?:[\s,，、;；:：。？！?!—–]|(?<!\b[A-Z])\.|\band\b)*\Z")
_JAPANESE_CLAUSE_END = re.compile("[してでりれみきちびがえけめ後]$")
_SHORT_CLAUSE, _LONG_CLAUSE = 2, 4
"""The sizes, in telling words, of the least clue with a verb and of the least without one."""


def clauses_of(question: str) -> list[str]:
    """Split a question into the stretches that would be its clues: verbatim, in order, and apart.

    The part that only asks, such as "What was its name?", is left out. A question that has nothing
    else is its own one clue.
    """
    masked = _LIST_MARK.sub(lambda mark: "\n" * len(mark[0]), _masked(question))
    masked = _with_asks_apart(masked)
    spans = [
        _trimmed(masked, span)
        for statement in _statements(masked)
        for span in _clauses(masked, _trimmed(masked, statement))
    ]
    # The masked text has a capital at the start of each ask, which tells it from a relative clause.
    clues = [
        question[start:end]
        for start, end in spans
        if _has_fact(masked[start:end][:1] + question[start + 1 : end])
    ]
    whole = question[slice(*_trimmed(question, (0, len(question))))]
    return clues or ([whole] if folded_words(whole) else [])


def _masked(question: str) -> str:
    """Hide what must not be split, such as a quotation or a date, and keep every offset."""

    def hide(found: re.Match[str]) -> str:
        inside = re.sub(r"[,，、;；:：—–]|[.!?。！？](?!\W?\Z)", "_", found[0])
        return inside.replace(" ", "\xa0" if found[0][0].isalpha() else "_")

    # A line that goes on in lower case was only wrapped.
    unwrapped = re.sub(r"(?<=[\w,])\n(?=[a-z]{2})", " ", question)
    return _KEPT_WHOLE.sub(hide, unwrapped).replace("\xa0and", "\xa0And")


def _with_asks_apart(text: str) -> str:
    """Make an ask that ends a sentence, as in "…; in which city was he?", read as one of its own.

    Every offset is kept. Once a sentence has asked, a later "which" starts a relative clause.
    """
    for start, end in list(sentence_spans(text)):
        for found in _JOINED_ASK.finditer(text, start, end):
            before, ask = text[start : found.start()], found.end()
            is_statement = _HAS_VERB.search(before) or _size(before) >= _LONG_CLAUSE
            if is_statement and not (_HAS_ASKED.match(before) or _REQUEST.match(before)):
                stop = ";".ljust(len(found["joint"]))
                text = text[: found.start()] + stop + text[ask].upper() + text[ask + 1 :]
                break
    return text


def _statements(text: str) -> Iterator[Span]:
    """Yield the sentences, the entries of lists, and the parts between semicolons and colons."""
    for start, end in sentence_spans(text):
        stops = (stop.end() for stop in _STOP.finditer(text, start, end))
        yield from pairwise([start, *stops, end])


def _clauses(text: str, statement: Span) -> Iterator[Span]:
    """Split one statement wherever both what comes before and what follows can stand as clues."""
    start, end = statement
    joints = [found.span() for found in _JOINT.finditer(text, start, end)]
    if owed := _OWED_VERB.match(text, start, end):
        joints = sorted([*joints, (owed.end(), owed.end())])
    for (cut, resume), (stop, _) in pairwise([*joints, (end, end)]):
        before, after = text[start:cut], text[resume:stop]
        if _is_clause(before, after, text[cut:resume], text[resume:end]):
            yield start, cut
            start = resume
    yield start, end


def _is_clause(before: str, after: str, joint: str, rest: str) -> bool:
    """Tell whether a new clue starts at a joint. `after` runs to the next joint, `rest` on."""
    if is_unspaced(before + after) and joint[:1] in "，、,":
        return _is_unspaced_clause(before, after, joint)
    has_verb = bool(_HAS_VERB.search(before))
    if _size(before) < (_SHORT_CLAUSE if has_verb else _LONG_CLAUSE) or _size(rest) < _SHORT_CLAUSE:
        return False
    if _ASKING.search(after) and not re.match(f"{_RELATIVE}|who |when ", after):
        return True
    if _OPENING.match(before) and not has_verb:
        return False
    if joint == " ":  # A relative clause is a clue of its own only after a whole statement.
        return has_verb and _size(before) > _SHORT_CLAUSE and _size(rest) > _SHORT_CLAUSE
    if _STARTS_WITH_VERB.match(after):
        # "Wrote and directed a film" is one clue.
        return "," in joint or not _HAS_VERB.fullmatch(before.split()[-1])
    if _SUBJECT.match(after) or re.match(_RELATIVE, after):
        return "," in joint or bool(_HAS_VERB.search(after))
    if "," not in joint:
        return has_verb and bool(_NEW_SUBJECT.match(after) and _HAS_VERB.search(after))
    return _size(after) >= _LONG_CLAUSE and not (after[:1].isupper() or _ASKING.match(before))


def _is_unspaced_clause(before: str, after: str, joint: str) -> bool:
    """Tell whether a Chinese or Japanese comma ends a clue, and not a date, topic or list item."""
    if _ASKING.search(after) and _size(before) >= _SHORT_CLAUSE:
        return not before.endswith(("は", "中"))
    if joint.startswith("、") and not _JAPANESE_CLAUSE_END.search(before):
        return False
    is_only_time = before.endswith(("年", "年代", "年间", "年間", "期间", "时", "中", "初", "末"))
    return not is_only_time and _size(before) > _SHORT_CLAUSE and _size(after) >= _SHORT_CLAUSE


def _size(text: str) -> float:
    """Count the words that tell something. Two Chinese or Japanese characters make a word."""
    telling = [
        word for word in folded_words(_EMPTY_CHARACTERS.sub(" ", text)) if word not in _EMPTY
    ]
    return sum(0.5 if is_unspaced(word) else 1 for word in telling)


def _has_fact(clause: str) -> bool:
    """Tell whether a clause says something, unlike a scrap or a bare question."""
    if _INSTRUCTION.match(clause) or _SHORT_FOREIGN_QUESTION.fullmatch(clause):
        return False
    is_specific = bool(re.search(r"\d|[\"“《「]|(?<=\s)[A-Z]\w", clause))
    if not _ASKING.search(clause) or re.match(f"{_RELATIVE}|who ", clause):
        return _size(clause) >= (1 if is_specific or _HAS_VERB.search(clause) else 3)
    return _size(clause) >= (_SHORT_CLAUSE if is_specific else _LONG_CLAUSE)


def _trimmed(text: str, span: Span) -> Span:
    """Narrow a span to leave out punctuation, joining words and "Please identify" at its ends."""
    start, end = span
    for opening in (_LEADING, _REQUEST, _LEADING):
        if found := opening.match(text, start, end):
            start = found.end()
    trailing = _TRAILING.search(text, max(start, end - 40), end)
    return start, trailing.start() if trailing else end
