"""Deciding what is graded for a prediction from a file, which need not have a reply's three lines.

An answer that stands alone, or alone in answer tags or after its thoughts, is as good as one on an
`Exact Answer` line. It must likewise name a candidate, or else be read whole by the judge or a
person, since a cell can also hold a refusal or a server's notice.
"""

import re

from authoring.rules.grading.candidates import Candidate, candidate_of, names_a_candidate
from authoring.rules.grading.replies import read_reply
from authoring.rules.grading.showing import find_answer
from authoring.rules.text.words import collapse_spaces
from schemas.draft import Draft
from schemas.records import Reply

_MOST_LOWER_CASE_WORDS = 3
_LAST_WORDS = re.compile(
    r"(?:</\w+>|<(?:final_)?answer>)([^<>]*)(?:</(?:final_)?answer>\s*)?\Z", re.IGNORECASE
)


def candidate_in_file(draft: Draft, reply: Reply) -> Candidate | None:
    """Return what must be graded for a prediction, or None if it failed and cannot be a solve."""
    candidate = candidate_of(draft.question, draft.answers, reply)
    if not (candidate and candidate.is_whole_reply and reply.answer):
        return candidate
    if (cell := collapse_spaces(reply.text)) in map(collapse_spaces, draft.answers):
        return Candidate(cell)  # A key such as "A*" only looks like markup.
    last_words = _LAST_WORDS.search(reply.text)
    if (
        last_words
        and not reply.problem
        and collapse_spaces(last_words[1]) == read_reply(reply.text).answer
        and is_put_forward(reply.answer, draft.answers)
        and not find_answer(reply.text, draft.answers)
    ):
        return Candidate(reply.answer, reply.text)
    return candidate


def is_put_forward(answer: str, keys: tuple[str, ...]) -> bool:
    """Tell whether a bare answer has the shape of one. Harnesses often put it in lower case."""
    if len(answer.split()) <= _MOST_LOWER_CASE_WORDS and answer.islower():
        answer = answer.title()
    return names_a_candidate(read_reply(answer), keys)
