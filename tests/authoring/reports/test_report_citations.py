import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.reports.citations import parse, strip_citations
from authoring.reports.fact_passages import MAX_CHARACTERS_SHOWN, PageStretches, join_stretches

A, B = "https://a.test/x_(y)", "https://b.test/青岚号?id=2"
LIST = f"\n\n## References\n\n1. A title. {A}.\n2. Another\n   {B}\n3. A book, 1961"


def pairs(article):
    return [(mark.statement, to.url) for mark in parse(article).marks for to in mark.targets]


@pytest.mark.parametrize(
    ("article", "expected"),
    [
        (f"It sank. It rose [1]. It sailed.{LIST}", [("It rose.", A)]),
        (f"It sank. It rose. [1]{LIST}", [("It sank. It rose.", A)]),
        (
            f"Dr. Li left.[1] It sank. It rose.[2]{LIST}",
            [("Dr. Li left.", A), ("It sank. It rose.", B)],
        ),
        (f"- **It** rose [1-3]{LIST}", [("It rose", A), ("It rose", B), ("It rose", "")]),
        (f"船沉了。船起了【2†L4-L9】。船走了。{LIST}", [("船起了。", B)]),
        (f"It rose.<sup>1,2</sup>{LIST}", [("It rose.", A), ("It rose.", B)]),
        (f"It rose [9].{LIST}", [("It rose.", "")]),
        (f"It rose.\n\nSource: <{A}>", [("It rose.", A)]),
        (f"船起了（来源：{B}）。", [("船起了。", B)]),
        (f"[The ferry][f] rose.\n\n[F]: {A}", [("The ferry rose.", A)]),
        (f"One [1].\n[1] {A}\n\nTwo [1].\n[1] {B}", [("One.", A), ("Two.", B)]),
        (f"Sources:\n- {A}\n\nThen [it]({B}) rose.", [("Then it rose.", B)]),
        (f"One.[^a]\n\n[^a]: A book\n\nThen [it]({B}) rose.", [("One.", ""), ("Then it rose.", B)]),
        (f"A list alone cites nothing.{LIST}", []),
    ],
)
def test_a_mark_is_tied_to_its_statement_and_address(article, expected):
    assert pairs(article) == expected


@pytest.mark.parametrize(
    "text",
    [
        "In [0, 1] or [10-90], in [2024], for $40 and $900.",
        f"Use `x[1]`:\n```\n[1] {A}\n```\n$$y[2]$$ ![A ferry](https://a.test/f.png)",
        "## Sources\n\n- wind\n- sun",
    ],
)
def test_what_only_looks_like_a_citation_stays(text):
    assert pairs(text) == []
    assert strip_citations(text + LIST) == text


@pytest.mark.parametrize(
    "listed",
    [
        "### Key Citations\n1. [A title]({})",
        "## Sources and references\n1. A title. {}",
        "**Reference list**\n**[1]** A title. {}",
        "## 五、主要参考链接\n1. 标题 {}",
        "## References\n---\nThese were used:\n\n1. A title. {}",
        "## References\n### Books\n2. A book\n\n### Pages\n1. A title. {}",
        "## Sources\n| No. | Title | Address |\n|--|--|--|\n| 1 | A title | {} |",
    ],
)
def test_a_list_of_references_is_never_taken_for_statements(listed):
    article = f"It rose [1]. Thus:\n\n{listed.format(A)}\n\n## Appendix\n- [It]({B}) sank."
    assert pairs(article) == [("It rose.", A), ("It sank.", B)]
    assert strip_citations(article) == "It rose. Thus:\n\n## Appendix\n- It sank."


STYLES = [
    ("[{n}]", "[{n}] {url} - A title"),
    ("【{n}】", "{n}. A title: <{url}>"),
    ("[^n{n}]", "[^n{n}]: See [a title]({url})."),
    (" ([a title]({url}))", ""),
    (" [[{n}]]({url})", ""),
]
prose = st.lists(
    st.sampled_from(["ferry", "青岚号", "$40", "3.5%", "(old)", "e.g. it"]), min_size=1
)
claims = st.tuples(prose.map(" ".join), st.sampled_from([".", "。"]), st.sampled_from(STYLES))


@given(st.lists(st.tuples(claims, st.booleans()), min_size=1, max_size=8), st.randoms())
def test_citations_put_into_a_text_are_found_and_taken_out_again(lines, random):
    numbers = random.sample(range(1, 200), len(lines))
    cited, entries, expected = [], [], []
    for n, ((words, stop, (mark, entry)), after) in zip(numbers, lines, strict=True):
        url = f"{random.choice([A, B])}{n}"
        mark = mark.format(n=n, url=url)
        cited.append(words + (stop + mark if after else mark + stop))
        entries.append(entry.format(n=n, url=url))
        expected.append((words + stop, url))
    random.shuffle(entries)
    article = "\n\n".join(cited) + ("\n\n参考文献：\n" + "\n".join(entries)) * any(entries)
    assert pairs(article) == expected
    assert strip_citations(article) == "\n\n".join(statement for statement, _ in expected)


JUNK = [*"[]()^:.。`\n -1a", "[1]", "[^a]", "[^a]:", A, f"[a]({B})", "\nReferences\n", "\r\n"]


@given(st.lists(st.sampled_from(JUNK), min_size=10, max_size=60).map("".join))
def test_in_any_text_marks_are_in_order_and_no_address_is_made_up(article):
    parsed = parse(article)
    places = [0, *(at for mark in parsed.marks for at in (mark.start, mark.end)), len(parsed.body)]
    assert places == sorted(places)
    assert all(url in article for _, url in pairs(article))


def reports(data, kind):
    lines = (data / "question-sets" / f"drb_model_reports_{kind}.jsonl").read_text().splitlines()
    return {row["id"]: row["article"] for row in map(json.loads, lines)}


def test_the_marks_of_real_reports_are_tied_to_their_addresses(data):
    """The truth uses only this system's own layout: each entry is `[n] address - title`."""
    marks, right, found = Counter(), Counter(), 0
    for id_, article in reports(data, "raw").items():
        body, first, rest = article.partition("\n[1] http")
        listed = dict(
            line.split(" - ")[0].split(" ", 1) for line in (first + rest).strip().split("\n")
        )
        truth = Counter((mark, listed[mark]) for mark in re.findall(r"\[\d+\]", body))
        ours = Counter((f"[{to.label}]", to.url) for m in parse(article).marks for to in m.targets)
        language = "zh" if id_ <= 50 else "en"
        marks[language] += truth.total()
        right[language] += (truth & ours).total()
        found += ours.total()
    assert found == marks.total() == 884
    assert all(right[language] >= 0.95 * marks[language] for language in ("zh", "en"))


def test_stripping_real_reports_agrees_with_the_published_cleaning(data):
    raw, same, theirs, ours = reports(data, "raw"), 0, 0, 0
    for id_, cleaned in reports(data, "cleaned").items():
        stripped = strip_citations(raw[id_])
        assert not re.search(r"\[\d+\]|https?://", stripped)
        one, other = (
            Counter(filter(None, map(str.strip, text.split("\n")))) for text in (cleaned, stripped)
        )
        same, theirs, ours = (
            same + (one & other).total(),
            theirs + one.total(),
            ours + other.total(),
        )
    assert same >= 0.99 * max(theirs, ours)


@pytest.mark.parametrize(
    ("filler", "fact", "statement"),
    [
        (
            "The ferry sails on day {}. ",
            "Quillhaven built it in 1961. ",
            "Quillhaven built the ferry",
        ),
        ("渡船在第{}天出海", "青岚号建于宁波", "渡船青岚号在宁波建造"),
    ],
)
def test_the_judge_reads_all_of_a_short_page_and_the_right_part_of_a_long_one(
    filler, fact, statement
):
    def page(size):
        return "".join(fact if n == size * 3 // 4 else filler.format(n) for n in range(size))

    short = page(200)
    assert join_stretches(short, PageStretches(short).about(statement)) == short
    spans = PageStretches(long := page(5000)).about(statement)
    assert fact.strip() in long[slice(*spans[0])]
    assert sum(end - start for start, end in spans) <= MAX_CHARACTERS_SHOWN < len(long)
