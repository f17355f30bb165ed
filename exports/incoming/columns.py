"""Which column holds what."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from authoring.errors import InputError
from authoring.rules.text.words import fold

NEEDED = ("question", "answer")
CHOSEN = (*NEEDED, "aliases", "topic", "addresses")
"""What a person may correct."""
_NAMES = {  # likeliest first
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
LISTS_OF_ANSWERS = ("target", "answers", "goldenanswers", "ideal")
"""Columns in which a list gives the answer and then its aliases."""


@lru_cache(maxsize=1024)
def plain(column: str) -> str:
    """A name without case, spaces, punctuation or a remark in brackets."""
    return fold(re.sub(r"(?<=\w)\s*[(（\[].*", "", column[:200])).replace(" ", "")


_KNOWN = {role: [plain(name) for name in names.split()] for role, names in _NAMES.items()}


def candidates(role: str, columns: Sequence[str]) -> list[str]:
    found = [column for column in columns if plain(column) in _KNOWN[role]]
    found.sort(key=lambda column: _KNOWN[role].index(plain(column)))
    # A lone letter is also how the choices of a quiz are headed.
    return [column for column in found if len(plain(column)) > 1] or found


def is_header(cells: Sequence[str]) -> bool:
    return all(candidates(role, cells) for role in NEEDED)


def recognise(columns: Sequence[str], chosen: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """The column for each role, and what stands in the way. An empty choice means none."""
    mapping = {role: _named(name, columns) for role, name in chosen.items() if name}
    problems = []
    for role in _NAMES:
        found = [one for one in candidates(role, columns) if one not in mapping.values()]
        if role == "question" and found and plain(found[0]) == "question":
            found = [one for one in found if plain(one) == "question"]
        if role in NEEDED and role not in chosen and len(found) > 1:
            problems.append(f"The {role} could be in {' or '.join(map(repr, found))}.")
        elif found and role not in chosen:
            mapping[role] = found[0]
        elif role in NEEDED and role not in mapping:
            problems.append(
                f"No column is named as the {role}. The columns are: {_listed(columns)}. "
                "If those are not names, make the names the file's first row."
            )
    if not problems and mapping["question"] == mapping["answer"]:
        problems.append("The question and the answer cannot be the same column.")
    return mapping, problems[0] if problems else ""


def _named(name: str, columns: Sequence[str]) -> str:
    found = [one for one in columns if one == name] or [c for c in columns if fold(c) == fold(name)]
    if not found:
        raise InputError(f"There is no column {name!r}. The columns are: {_listed(columns)}.")
    return found[0]


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:40]) for column in columns[:30])
