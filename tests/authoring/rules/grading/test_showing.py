"""A text shows an answer in every form that the grader accepts, and in no form of another."""

import random
from unicodedata import normalize

import pytest

from authoring.rules.grading import amounts
from authoring.rules.grading.grader import grade
from authoring.rules.grading.showing import find_answer
from tests.authoring.rules.grading.test_grader import SAME, pairs
from tests.authoring.rules.grading.test_notation import UNDERSTOOD

SHOWN = r"""
    4 May 1911 | May 4th, 1911
    4 May 1911 | 1911-05-04
    4 May 1911 | 04/05/1911
    4 May 1911 | fourth of May, 1911
    4 May 1911 | 一九一一年五月四日
    1911-09-04 | Sept. 4, 1911
    September 1911 | 4 Sep 1911
    September 1911 | 1911-09
    The Evening Gull | Evening Gull
    Bank of the North | Bank of North
    Brevik (Norway) | Brevik
    Brevik, Telemark | Brevik
    64 (60 to 68) | 61
    7 km | 7 kilometres
    7 km | seven thousand metres
    7 km | 7000m
    7 km | 7公里
    $40 | US$40
    1200 | 1,200
    1200 | twelve hundred
    1200 | 1.200
    46 | forty-six
    46 | 四十六
    Eva K. Dahl | Eva Dahl
    Eva Dahl | E. K. Dahl
    Sir Olaf Berg | O. Berg
    harbour seals | harbour seal
    Brevik, Sund and Voss | Voss; Brevik & Sund
    ['Brevik', 'Port Brev'] | Port Brev
    ['Brevik' 'Port Brev'] | Brevik
    G♯ minor | G sharp minor
    C++ | C++
    CAN | CAN
    € | €
    仰光號 | 仰光号
    Eva Dahl | Eva</b> <i>Dahl
    Eva Dahl | Eva&nbsp;Dahl
    Eva Dahl | Eva](https://people.test/1) Dahl
    Tórshavn | T\u00f3rshavn
    7 km | 7** kilometres
    7 km | 7\,km
    4 May 1911 | 4</td><td>May</td><td>1911
    4 May 1911 | 4 May 11
    4 May 1911 | May 4, '11
    4 May 1911 | 04-May-11
    4 May 1911 | 04MAY11
    4 May 1911 | 5/4/11
    4 May 1911 | 04.05.11
    4 May 1911 | 19110504
    4 May 1911 | 4th day of May, 1911
    4 May 1911 | 4. Mai 1911
    4 May 1911 | 4 de mayo de 1911
    4 May 1911 | 1911년 5월 4일
    9 March 1954 | 9. März 1954
    9 March 1954 | 9 mars 1954
    1 February 1954 | 1er février 1954
    9 July 1954 | 9 juillet 1954
    9 October 1954 | 9. Oktober 1954
    9 December 1954 | 9 dicembre 1954
    Eva Dahl | Dahl, Eva
    Eva Dahl | DAHL, E.
    Eva K. Dahl | Dahl, Eva
    Eva Dahl | Eva Kristin Dahl
    Eva Kristin Dahl | Eva Dahl
    Eva K. Dahl | Eva Kristin Dahl
    $7 million | $7m
    $7 million | US$7M
    £1.4 billion | £1.4 bn
    7 million | 7m
    7 billion | 7bn
    7500 | 7.5k
    7 km | 700,000 cm
    0.3048 m | 1 ft
    -8 (-9 to 0.5) | -8.5
    -8 (-9 to 0.5) | 0
"""
NOT_SHOWN = r"""
    CAN | We can go.
    The Who | The man who left.
    46 | It sank in 1946.
    46 | It is 46.5 long.
    46 | It cost 46,000.
    46 | One hundred and forty-six came.
    46 | It fell to -46.
    -46 | It rose to 46.
    7 km | It is 7 miles long.
    7 km | They had 7 boats.
    8 GB | It holds 8 Gb.
    $40 | It cost €40.
    64 (60 to 68) | It had 69 seats.
    4 May 1911 | On 14 May 1911.
    4 May 1911 | In May 1911.
    June 2005 | In the 2005-06 season.
    May | It may rain.
    G♯ minor | It is in G minor.
    G minor | It is in G♯ minor.
    C | Written in C++.
    C++ | Written in C.
    Ada Lind | She saw a Lind there.
    Ada Lind | Eva Lind drew it.
    Blue whale | The sea is blue.
    Brevik and Sund | Brevik is a port.
    ? | Who was it?
    4 May 1911 | On 14 May 11 of them left.
    4 May 1911 | On 4 May 11:30 came.
    4 May 1911 | Open May 4-11.
    4 May 1911 | On 4 May 2011.
    4 May 1911 | On 4/6/11.
    4 May 1911 | Host 10.4.5.11 is down.
    4 May 1911 | Le 4 mars 1911.
    9 June 1954 | Le 9 juillet 1954.
    9 March 1954 | Lost: 9 marines 1954.
    Ada Lind | Eva Lind, Ada Berg and others.
    Ada Lind | It was drawn by Eva Lind, Ada and others.
    Ada Lind | Lind, Eva
    Ada Lind | Lind, a painter
    Ada Lind | Ada met Lind.
    Ada Lind | Ada Or Lind
    Ada Lind | Ada Berg, Lind and others.
    Ada Marie Lind | Ada Sofie Lind
    Ada M. Lind | Ada Sofie Lind
    New South Wales | New Wales
    $7 | It cost $7m.
    $7 million | It cost €7m.
    7 million | It is 7 m long.
    인도 | 인도네시아에 갔다.
    말레 | 말레이시아에 갔다.
    김 | 김이 난다.
    عمر | هذا مستعمر
    דן | ירדן
"""


@pytest.mark.parametrize(("answer", "written"), pairs(SHOWN))
def test_each_form_is_found_with_its_offsets(answer, written):
    before = "Of *twenty-two* &amp; 3,000½ <b>logs</b>, one gives "
    (mention,) = find_answer(f"{before}{written}, it seems.", ["Olaf Sund", answer])
    assert mention == (answer, len(before), len(before) + len(written))


@pytest.mark.parametrize(("answer", "text"), pairs(NOT_SHOWN))
def test_something_else_is_no_hit(answer, text):
    assert not find_answer(text, [answer])


JOINED = [
    ("장보고", "청해진은 {}가 세웠다."),
    ("부산", "그 배는 {}에서부터 왔다."),
    ("부산", "그곳은 {}이었습니다."),
    ("Brevik", "그 배는 {}에서 왔다."),
    ("دمشق", "بين حلب و{} طريق"),
    ("الرباط", "ولد وب{} عاش"),
    ("חיפה", "הוא נולד ב{} וגדל שם"),
    ("חיפה", "מעכו ומ{}"),
    ("เชียงใหม่", "เขาเกิดในจังหวัด{}และย้ายไป"),
    ("ลำปาง", "เมือง{}มีรถม้า"),
    ("ວຽງຈັນ", "ນະຄອນ{}ແມ່ນ"),
]


@pytest.mark.parametrize(("answer", "sentence"), JOINED)
def test_a_name_is_found_with_a_particle_joined_to_it(answer, sentence):
    start = sentence.index("{")
    assert find_answer(sentence.format(answer), [answer]) == [(answer, start, start + len(answer))]


@pytest.mark.parametrize(
    ("answer", "text"),
    [("الرباط", "سافر للرباط"), ("הגליל", "הוא גר בגליל"), ("부산", normalize("NFD", "부산은"))],
)
def test_a_name_is_found_where_joining_changes_its_letters(answer, text):
    assert find_answer(text, [answer])


@pytest.mark.parametrize(("answer", "candidate"), [("김지", "김지은"), ("רון", "שרון")])
def test_what_may_be_a_particle_or_a_longer_name_is_unsure(answer, candidate):
    assert grade("Who?", [answer], candidate) == "unsure"


def test_an_escaped_line_break_does_not_hide_the_next_word():
    assert find_answer(r'{"note": "see below\nforty-six"}', ["46"])


@pytest.mark.parametrize("offset", range(9_975, 10_005, 3))
def test_a_long_text_is_read_alike_at_every_offset(offset):
    before, after = "." * offset + " ", " " + "." * 2000
    assert not find_answer(f"{before}one hundred and forty-six{after}", ["46"])
    found = find_answer(f"{before}seven thousand metres{after}", ["7 km"])
    assert found == [("7 km", offset + 1, offset + 22)]


def test_only_numbers_near_the_answer_are_read_exactly(monkeypatch):
    read, exact = [], amounts._value
    monkeypatch.setattr(amounts, "_value", lambda number: read.append(number) or exact(number))
    table = " | ".join(f"{n} m" for n in range(6000, 8000))
    assert [table[start:end] for _, start, end in find_answer(table, ["7 km"])] == ["7000 m"]
    assert set(read) <= {"7", "7000"}


_SNIPPETS = (
    "{}",
    "The log gives {} and no more.",
    "Ferries of the north · {} · Archive",
    "It was **{}**, by all accounts",
    "<li>{}</li>",
    '{{"note": "see below\\n{}"}}',
    "记录显示：{}。",
)
_MONTHS = ("January", "May", "September", "December")


def _forms(chance):
    """Return some ways to write one random answer. The grader does not accept all of them."""
    n, day, year = chance.randint(2, 999), chance.randint(1, 28), chance.randint(1500, 2020)
    month = chance.choice(_MONTHS)
    number = (1, 5, 9, 12)[_MONTHS.index(month)]
    first, last, other = chance.sample(["Eva", "Olaf", "Brevik", "Sund", "Tórshavn", "Voss"], 3)
    return chance.choice(
        [
            [f"{n}", f"{n}.0", f"{n} looms", f"{n}th", f"about {n}", f"{n} ({n - 1} to {n + 9})"],
            [f"{n} km", f"{n * 1000:,} metres", f"{n}km", f"{n} Kilometers", f"{n}公里", f"{n}"],
            [f"{n} million", f"{n * 10**6:,}", f"{n}×10⁶", f"{n}00万", f"${n} million", f"{n}e6"],
            [
                *(f"{day} {month} {year}", f"{month[:3]}. {day}, {year}", f"{month} {year}"),
                *(f"{year}-{number:02}-{day:02}", f"{year}年{number}月{day}日", f"{year}"),
                *(f"{day}/{number}/{year}", f"on the {day}th of {month}, {year}"),
            ],
            [
                *(f"{first} {last}", f"{first} K. {last}", f"{first[0]}. {last}"),
                *(f"Dr {first} {last}", f"{first} {last} (pilot)", f"{first} {last}".upper()),
            ],
            [f"The {first}", f"{first}", f"the {first} family", f"{first}'s", f"in {first}"],
            [f"{first} and {last}", f"{last}, {first}", f"{last} & the {first}", f"{first}"],
            [
                f"{first}, {last} and {other}",
                f"{other}; {first}; {last}",
                f"{last}、{other}、{first}",
            ],
        ]
    )


def test_whatever_grades_correct_is_found_in_a_snippet():
    chance = random.Random(17)
    tried = [
        (chance.choice(forms), chance.choice(forms))
        for forms in (_forms(chance) for _ in range(1500))
    ]
    # "No" is an everyday word, which is an answer only by its capital.
    tried += [pair for pair in pairs(SAME) + pairs(UNDERSTOOD) if pair[0] != "No"]
    questions = ("Which?", "Where was it?", "Who was it?", "How many looms?")
    correct = [(a, c) for a, c in tried if grade(chance.choice(questions), [a], c) == "correct"]
    assert sum(answer != candidate for answer, candidate in correct) > 500
    snippets = [(a, chance.choice(_SNIPPETS).format(c)) for a, c in correct]
    assert [(answer, text) for answer, text in snippets if not find_answer(text, [answer])] == []
