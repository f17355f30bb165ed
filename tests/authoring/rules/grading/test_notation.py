"""The rules are sure only when they understand everything in both texts."""

import pytest

from authoring.rules.grading.grader import grade, normal_form
from tests.authoring.rules.grading.test_grader import pairs

UNDERSTOOD = r"""
    G♯ minor | G-sharp minor
    G♯ minor | G# minor
    E♭ major | Eb major
    E♭ major | $E\flat$ major
    C++ | c++
    Canal+ | Canal Plus
    0.25 | \frac{1}{4}
    0.25 | ¼
    0.25 | .25
    2.5 | 2½
    2.5 | $2\tfrac{1}{2}$
    5/8 | 0.625
    4200000 | 4.2×10⁶
    4200000 | $4.2 \times 10^{6}$
    4200000 | 4.2e6
    4200000 | 4{,}200{,}000
    4200000 | four million two hundred thousand
    4200000 | 四百二十万
    0.001 | 10⁻³
    123 | one hundred and twenty-three
    73 | ٧٣
    -8 | minus eight
    -8 | −8
    12% | 12 per cent
    12% | $12\%$
    8 GB | 8 gigabytes
    7 km | 7 KM
    3 km² | 300 hectares
    $40 | 40 dollars
    $7 million | $7m
    4 May 1911 | the 4th day of May, 1911
    21 °C | 21 degrees Celsius
    63 BC | 63 B.C.E.
    AD 410 | 410 CE
    1914–18 | 1914 to 1918
    4 May 1911 | It sailed on May 4th, 1911.
    7 km | It is 7,000 metres long.
    3/4/1911 | 3/4/1911
    ∞ | ∞
"""
NOT_THE_SAME = r"""
    G♯ minor | G minor
    G♯ minor | It is in G minor.
    E♭ major | E major
    Eb major | E major
    A minor | minor
    E | E flat
    C | C#
    C++ | C#
    C++ | C
    O+ | O-
    O | O-
    Sagittarius A* | Sagittarius A
    73 | <73
    73 | ≥ 73
    73 | 73+
    73 | ±73
    73 | √73
    73 | 73!
    73 | 73%
    73 | 73‰
    73 | 73k
    73 | 73 dozen
    73 | 73 Millionen
    73 | 73以上
    73 | over 73
    73 | up to 73
    73 | 73 and a half
    73 | It was -73.
    73 | It was 73%.
    1911 | <1911
    1911 | -1911
    1911 | 1911 BC
    102 | 10²
    8 GB | 8 Gb
    8 GB | It holds 8 Gb.
    8 mW | 8 MW
    8 MB/s | 8 Mb/s
    8 mg | 8 Mg
    8 m | 8 m²
    $40 | €40
    $40 | It cost £40.
    21 °C | 21 °F
    63 BC | 63 AD
    63 BC | 63
    3/4 | 6/8
    3/4 | 3:4
    1.5 | 1.500
    (3, 4) | (4, 3)
    x+y | x=y
    2(x+1) | 2x+1
    Type I diabetes | Type II diabetes
    Sodium chloride | Sodium hydroxide
    the French army | the French navy
    Brevik | nicht Brevik
    Brevik | Brevik oder Sund
    Brevik | не Brevik
    किला | केला
"""
MAY_BE_THE_SAME = r"""
    7 billion | $7\text{B}$
    7 billion | 7bn
    7000 | 7k
    1.75 m | 5 ft 9 in
    1.75 m | 5'9"
    3400 | 3.400
    3.4 | 3,400
    3.4 | 3,4
    3400000 | 3.400.000
    340000 | 3,40,000
    1/3 | 0.33
    0.4 | 40%
    1234567 | 1.2 million
    1911 | '11
    1911 | MCMXI
    1911 | Meiji 44
    14 | XIV
    73 | soixante-treize
    73 | Dreiundsiebzig
    73 | Soixante Treize
    21 | Vingt-Et-Un
    1 January | New Year's Day
    14 July 1789 | Bastille Day
    Potassium | K
    Tungsten | w
    12 | a dozen
    63 BC | -62
    21 °C | 70 °F
    14:00 | 2 pm
    4 May 1911 | 4 mai 1911
    ∞ | infinity
    1.414 | \sqrt{2}
    Marit Quillhaven | 玛丽特·奎尔黑文
    Marit Quillhaven | Марит Квиллхавен
    Marit Quillhaven | ماريت كويلهافن
    東京 | とうきょう
    United Kingdom | UK
    United States | U.S.A.
    United States | usa
    Soviet Union | USSR
    Germany | FRG
    Gold | Au
    UK | GB
    California Institute of Technology | Caltech
    北京大学 | 北大
"""
PLAINLY_DIFFERENT = r"""
    Marit Quillhaven | Olaf Berg
    Brevik | Sund
    Norway | Chile
    C++ | Fortran
    Пушкин | Гоголь
    仰光号 | 青岚丸
    One Direction | Coldplay
    73 | 12
    73 | twelve
    B | C
    $7 million | $8m
    1911 | 1910
    0.25 | \frac{1}{2}
    12% | 30 percent
    8 GB | 8 MB
    $40 | 55 dollars
    63 BC | 44 BCE
    4200000 | 3×10⁶
    3-1 | 2-0
"""


def both_ways(text):
    return [ordered for pair in pairs(text) for ordered in (pair, pair[::-1])]


@pytest.mark.parametrize(("answer", "candidate"), pairs(UNDERSTOOD))
def test_a_known_notation_is_read(answer, candidate):
    assert grade("Which?", [answer], candidate) == "correct"


@pytest.mark.parametrize(("answer", "candidate"), pairs(NOT_THE_SAME))
def test_a_sign_or_word_that_may_change_the_answer_is_never_ignored(answer, candidate):
    assert grade("Which?", [answer], candidate) != "correct"
    assert normal_form(answer) != normal_form(candidate) or answer in ("3/4", "1.5")


@pytest.mark.parametrize(("answer", "candidate"), both_ways(MAY_BE_THE_SAME))
def test_what_the_rules_cannot_read_is_never_incorrect(answer, candidate):
    assert grade("Which?", [answer], candidate) != "incorrect"


@pytest.mark.parametrize(("answer", "candidate"), pairs(PLAINLY_DIFFERENT))
def test_a_plainly_different_answer_needs_no_judge(answer, candidate):
    assert grade("Which?", [answer], candidate) == "incorrect"


@pytest.mark.parametrize(
    ("question", "candidate", "result"),
    [
        ("What percentage was wool?", "73%", "correct"),
        ("How many looms?", "73 looms", "correct"),
        ("How many looms?", "12 looms", "incorrect"),
        ("How far, in kilometres?", "73 km", "correct"),
        ("How far, in kilometres?", "12 km", "incorrect"),
        ("How far, in kilometres?", "73 miles", "unsure"),
        ("How far, in kilometres?", "45.4 miles", "unsure"),
        ("How many million tonnes?", "73 million", "unsure"),
    ],
)
def test_the_question_supplies_a_unit_that_the_key_leaves_out(question, candidate, result):
    assert grade(question, ["73"], candidate) == result
