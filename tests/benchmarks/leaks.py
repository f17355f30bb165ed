"""False alarms and planted leaks on FRAMES, SimpleQA and Mintaka. `--read` lists the findings.

The questions are all of FRAMES, the first 500 of SimpleQA and 500 of Mintaka's development set,
with no trail. The Chinese forms are made by OpenCC, so they test the matcher and not its tables.
"""

import csv
import gzip
import json
import os
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

from opencc import OpenCC

from authoring.rules.gate.wording import lint
from schemas.draft import Draft

SIMPLIFIED, TRADITIONAL = OpenCC("t2s"), OpenCC("s2t")
PLANTS = ("{q} It is tied to {a} in one account.", "Some say {a}, others do not. {q}")
UNSPACED_PLANT = "这位学者曾经提到{a}的历史，请问答案是什么？"


def questions(data):
    """Each question's set, its draft, and whether the set says that its answer is a person."""
    folder = data / "question-sets"
    for name, file in (("FRAMES", "frames_test_set.csv"), ("SimpleQA", "simple_qa_first500.csv")):
        with (folder / file).open(encoding="utf-8", newline="") as rows:
            for row in csv.DictReader(rows):
                person = "'answer_type': 'Person'" in row.get("metadata", "")
                yield name, Draft(question=row["question"], answer=row["true_answer"]), person
    for row in json.loads((folder / "mintaka_dev_sample.json").read_text(encoding="utf-8")):
        # The `mention` of a count is often a list of what was counted.
        gold = row["answer"]
        is_count = row["complexityType"] == "count" and "answerNum" in gold
        answer = str(gold["answerNum" if is_count else "mention"])
        yield "Mintaka", Draft(question=row["question"], answer=answer), False


def chinese_titles(data):
    with gzip.open(data / "wikipedia" / "articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [row["title"] for row in map(json.loads, lines) if row["lang"] == "zh"]


def blocking(draft):
    return [finding for finding in lint(draft) if finding.blocking]


def spelt_out(draft):
    """Whether the question holds the answer letter for letter, by a test of its own."""
    answer = re.escape(draft.answer.strip(" ."))
    is_name = re.search(r"[^\W\d]{3}", draft.answer) and draft.answer.lower() != "yes"
    return bool(is_name and re.search(rf"(?<!\w){answer}(?!\w)", draft.question, re.IGNORECASE))


def forms(answer, person, chance):
    """The ways to plant an answer, for those that apply to it."""
    yield "as written", answer
    yield "case", chance.choice((str.upper, str.lower))(answer)
    yield "accents", answer.translate(str.maketrans("aeoéèáíóúñöü", "áëôeeaiounou"))
    yield "full-width", "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in answer)
    if answer[-1].isalpha():
        yield "possessive", answer + chance.choice(("'s", "’s"))
    yield "hyphens", answer.replace("-", " ") if "-" in answer else answer.replace(" ", "-")
    if long_words := list(re.finditer(r"[^\W\d]{6,}", answer)):
        word = chance.choice(long_words)
        at = chance.randrange(word.start() + 1, word.end() - 1)
        one, two = answer[at : at + 2]
        slip = chance.choice((two, two + one, one + one + two, chance.choice("aeiourst") + two))
        yield "misspelling", answer[:at] + slip + answer[at + 2 :]
    if (
        person
        and re.fullmatch(r"[^\W\d][\w.'-]*( [\w.'-]+){1,2}", answer)
        and " and " not in answer
    ):
        yield "surname", re.sub(r" ([JS]r\.?|[IVX]+)$", "", answer).split()[-1]


def planted(rows, titles, chance):
    for _, draft, person in rows:
        answer = draft.answer.strip(" .\n")
        if answer.lower() in ("", "yes", "no", "true", "false") or blocking(draft):
            continue
        for form, text in forms(answer, person, chance):
            if form == "as written" or text != answer:
                question = chance.choice(PLANTS).format(q=draft.question, a=text)
                yield form, draft.but(question=question)
    for title in titles:
        simple, traditional = SIMPLIFIED.convert(title), TRADITIONAL.convert(title)
        yield "Chinese, no spaces", Draft(question=UNSPACED_PLANT.format(a=title), answer=title)
        if simple != traditional:
            answer, text = chance.sample((simple, traditional), 2)
            yield "other script", Draft(question=UNSPACED_PLANT.format(a=text), answer=answer)


def catches(rows, titles, seed=0):
    """How many leaks of each form were planted, and the drafts in which one went unnoticed."""
    tried, missed = Counter(), []
    for form, draft in planted(rows, titles, random.Random(seed)):
        tried[form] += 1
        if not any(finding.code == "answer_leak" for finding in blocking(draft)):
            missed.append((form, draft))
    return tried, missed


def main():
    if not (folder := os.environ.get("BACKTRAIL_TEST_DATA")):
        sys.exit("Set BACKTRAIL_TEST_DATA to the folder of real data.")
    rows, read = list(questions(Path(folder))), "--read" in sys.argv
    began = time.process_time()
    blocked = [(name, draft, found) for name, draft, _ in rows if (found := blocking(draft))]
    print(f"{(time.process_time() - began) / len(rows) * 1000:.1f} ms of CPU a question")
    for name, total in Counter(name for name, _, _ in rows).items():
        drafts = [draft for its_set, draft, _ in blocked if its_set == name]
        plain = sum(map(spelt_out, drafts))
        print(f"{name}: {len(drafts)} of {total} blocked; {plain} spell out their answer")
    for name, draft, found in blocked if read else ():
        mark = "=" if spelt_out(draft) else "?"
        print(f"{mark} {name}: {draft.question!r} → {draft.answer!r} {[one.id for one in found]}")
    tried, missed = catches(rows, chinese_titles(Path(folder)))
    for form, total in tried.items():
        print(f"{form}: {total - sum(one == form for one, _ in missed)} of {total} caught")
    print(f"All: {1 - len(missed) / tried.total():.2%} of {tried.total():,} caught")
    for form, draft in missed if read else ():
        print(f"Missed, {form}: {draft.answer!r} in {draft.question!r}")


if __name__ == "__main__":
    main()
