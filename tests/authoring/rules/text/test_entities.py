from authoring.reading.subtitles import without_markup


def test_a_reference_of_thousands_of_digits_stays_text():
    endless = "&#" + "9" * 5000
    assert without_markup(f"&#65; &amp; {endless}") == f"A & {endless}"
