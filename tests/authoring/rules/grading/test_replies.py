import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.grading.grader import grade
from authoring.rules.grading.replies import read_reply


@given(
    st.from_regex(r"[A-Z青][a-zé0-9]{0,8}( [A-Z][a-z]{1,8})?", fullmatch=True),
    st.integers(0, 100),
    st.sampled_from(["{}: ", "**{}:** ", "**{}**: ", "{}：", "### {}:\n", "- {}: ", "1. {}: "]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_the_three_lines_are_read_however_they_are_dressed(answer, confidence, label, newline):
    lines = {"Explanation": "In 1987.", "Exact Answer": answer, "Confidence": f"{confidence}%"}
    reply = read_reply(newline.join(label.format(k) + v for k, v in lines.items()))
    assert (reply.answer, reply.confidence, reply.is_well_formed) == (answer, confidence, True)


@given(st.lists(st.sampled_from(["Exact Answer:", "Confidence:", "\n", "**"]) | st.text()))
def test_a_reply_without_an_answer_is_never_well_formed(parts):
    reply = read_reply("".join(parts))
    assert reply.answer or not reply.is_well_formed
    assert reply.confidence is None or 0 <= reply.confidence <= 100


@pytest.mark.parametrize(
    "text",
    [
        "It must be Marit Quillhaven, I think.",
        "Exact Answer: Olaf Berg\nOn reflection:\nExact Answer: Marit Quillhaven",
    ],
)
def test_an_untidy_reply_with_the_answer_is_never_a_miss(text):
    assert grade("Who?", ["Marit Quillhaven"], read_reply(text).answer) != "incorrect"


@pytest.mark.parametrize(
    ("answer", "candidate", "result"),
    [
        ("Tórshavn", "torshavn.", "correct"),
        ("1,200", "1200", "correct"),
        ("1987", "1978", "incorrect"),
        ("Tórshavn", "I don't know", "incorrect"),
    ],
)
def test_plain_cases_need_no_judge(answer, candidate, result):
    assert grade("Which?", [answer], candidate) == result


@pytest.mark.parametrize(
    ("text", "confidence"),
    [
        ("<think>Confidence: 10%</think>Exact Answer: Oslo\nConfidence: 90%", 90),
        ("Exact Answer: Rome\nConfidence: 10%\nNo.\nExact Answer: Oslo\nConfidence: 90%", 90),
        ("Exact Answer: Oslo\nConfidence: how sure you are, from 0% to 100%", None),
        ("Exact Answer: Oslo\nConfidence: 0.9", 90),
        ("Exact Answer: Oslo\nConfidence: 0.9 %", 0.9),
    ],
)
def test_the_confidence_is_that_of_the_last_answer(text, confidence):
    assert read_reply(text).confidence == confidence
