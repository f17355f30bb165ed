"""Recognising from their names which columns of a table hold the question, answer and so on.

What a column holds is called its role. A role has standard names, and fallback names that count
only where no standard name is present. Add any new name as a fallback, so that a file which an
earlier release imported is still read in the same way.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from authoring.errors import InputError
from authoring.rules.text.words import fold

REQUIRED_ROLES = ("question", "answer")
"""The roles that every table of questions must have a column for."""
CHOOSABLE_ROLES = (*REQUIRED_ROLES, "aliases", "topic", "addresses")
"""The roles whose column a person may choose, in place of the one that was recognised."""
_NAMES_BY_ROLE = {  # each role's likeliest name comes first
    "question": """question questions problem prompt input query questiontext q
        问题 問題 题目 題目 提问 问题内容 質問 質問文 問題文 設問 問い frage pregunta""",
    "answer": """answer answers target goldanswer trueanswer correctanswer referenceanswer
        finalanswer expectedanswer groundtruth goldenanswers gold ideal answertext answermention a
        答案 标准答案 標準答案 参考答案 參考答案 正确答案 正確答案 回答 解答 答え 正解 正答
        antwort réponse respuesta""",
    "aliases": "aliases alias answeraliases alternatives otheranswers 别名 別名 別解",
    "topic": """topic problemtopic category domain subject metadatatopic metadatacategory
        主题 主題 话题 类别 類別 分类 分類 领域 分野 トピック カテゴリ カテゴリー ジャンル""",
    "addresses": """addresses urls url wikilinks links link sourceurls sourceurl sources source
        evidence references metadataurls 来源 來源 链接 网址 出典 リンク""",
    "id": "id queryid questionid videoid",
    "canary": "canary metadatacanary",
}
_FALLBACK_NAMES_BY_ROLE = {
    "answer": """answerstext answervalue answerresponses shortanswers possibleanswers goldanswers
        correctanswers referenceanswers acceptedanswers answerlist""",
}
LISTS_OF_ANSWERS = (
    *("target", "ideal", "answers", "answerstext", "goldenanswers", "goldanswers"),
    *("correctanswers", "referenceanswers", "acceptedanswers"),
)
"""Columns in which a list gives the answer and then its aliases."""
INNER_TEXT = (".text", ".value")
"""The endings of the columns that hold a cell's text, in rows where that cell is an object."""
_WRAPPER = re.compile(r"^(data|fields|annotations|responses|inputs|outputs)\.(?=\w)")


@lru_cache(maxsize=1024)
def normalise_name(column: str) -> str:
    """Normalise a column's name: drop case, spaces, punctuation and any remark in brackets."""
    return fold(re.sub(r"(?<=\w)\s*[(（\[].*", "", column[:200])).replace(" ", "")


_NORMALISED_NAMES = {
    role: [normalise_name(name) for name in names.split()] for role, names in _NAMES_BY_ROLE.items()
}


def candidates(role: str, columns: Sequence[str]) -> list[str]:
    """Return the columns whose names suggest this role, likeliest first."""
    standard = _standard_candidates(role, columns)
    is_quiz = "b" in map(normalise_name, columns)
    if standard and not (is_quiz and normalise_name(standard[0]) == "a"):
        return standard
    # Annotation tools put a task's fields inside an object, such as `data`.
    names = {column: normalise_name(_WRAPPER.sub("", column)) for column in columns}
    return _named(names, [*_NORMALISED_NAMES[role], *_FALLBACK_NAMES_BY_ROLE.get(role, "").split()])


def _standard_candidates(role: str, columns: Sequence[str]) -> list[str]:
    return _named({column: normalise_name(column) for column in columns}, _NORMALISED_NAMES[role])


def _named(names: Mapping[str, str], known: list[str]) -> list[str]:
    """Return the columns whose normalised names are among the known ones, in the order of those."""
    found = [column for column, name in names.items() if name in known]
    found.sort(key=lambda column: (known.index(names[column]), bool(_WRAPPER.match(column))))
    inner = {column + ending for column in found for ending in INNER_TEXT}
    found = [column for column in found if column not in inner]
    # A lone letter is also how the choices of a quiz are headed.
    return [column for column in found if len(names[column]) > 1] or found


def is_header(cells: Sequence[str]) -> bool:
    """Tell whether a row of cells names both a question column and an answer column."""
    return all(candidates(role, cells) for role in REQUIRED_ROLES)


def is_standard_header(cells: Sequence[str]) -> bool:
    """Tell whether a row of cells names both a question and an answer by standard names."""
    return all(_standard_candidates(role, cells) for role in REQUIRED_ROLES)


def recognise(columns: Sequence[str], chosen: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """Return the column for each role, and a problem that a person must resolve, or "".

    `chosen` holds a person's own choices by role. An empty choice means that the role has no
    column.
    """
    mapping = {role: _find_column(name, columns) for role, name in chosen.items() if name}
    problems = []
    # Beside a plain question and answer, `outputs.aliases` and the like are about something else.
    find_optional = _standard_candidates if is_standard_header(columns) else candidates
    for role in _NAMES_BY_ROLE:
        find = candidates if role in REQUIRED_ROLES else find_optional
        found = [column for column in find(role, columns) if column not in mapping.values()]
        if role == "question" and found and normalise_name(found[0]) == "question":
            found = [column for column in found if normalise_name(column) == "question"]
        if role in REQUIRED_ROLES and role not in chosen and len(found) > 1:
            problems.append(f"The {role} could be in {' or '.join(map(repr, found))}.")
        elif found and role not in chosen:
            mapping[role] = found[0]
        elif role in REQUIRED_ROLES and role not in mapping:
            problems.append(
                f"No column is named as the {role}. The columns are: {_list_for_message(columns)}. "
                "If those are not names, make the names the file's first row."
            )
    if not problems and mapping["question"] == mapping["answer"]:
        problems.append("The question and the answer cannot be the same column.")
    return mapping, problems[0] if problems else ""


def _find_column(name: str, columns: Sequence[str]) -> str:
    found = [column for column in columns if column == name] or [
        c for c in columns if fold(c) == fold(name)
    ]
    if not found:
        raise InputError(
            f"There is no column {name!r}. The columns are: {_list_for_message(columns)}."
        )
    return found[0]


def _list_for_message(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:40]) for column in columns[:30])
