import pytest

from authoring.rules.text.language import is_english, languages_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Who studied at the Universidad de Chile?", "en"),
        ("Which painter signed her letters to the harbour master as さくら?", "en"),
        ("Was ist das für ein Schiff?", "de"),
        ("Quel peintre a étudié à Paris dans sa jeunesse ?", "fr"),
        ("哪位画家曾在 University of the Arts 学习？", "CJK"),
        ("東京大学を卒業した画家は誰？", "HIRAGANA"),
    ],
)
def test_a_language_is_told_through_foreign_names(text, language):
    assert (languages_of(text), is_english(text)) == ({language}, language == "en")


@pytest.mark.parametrize("text", ["", "Kept bees.", "Kuka on maalari?"])
def test_a_text_with_no_sign_of_english_is_not_shown_to_be_english(text):
    assert not is_english(text)
