from authoring.rules.text.passages import PassageIndex, search_terms


def test_a_rare_word_counts_for_more_than_frequent_ones():
    index = PassageIndex(["The ferry sailed.", "A ferry sails.", "Ferries sail.", "It was built."])
    assert index.ranked(search_terms("She built a ferry")) == [3, 0, 1, 2]


def test_endings_and_common_words_make_no_difference():
    assert search_terms("She painted the lighthouses") == search_terms("painting a lighthouse")


def test_chinese_characters_count_for_more_when_they_stand_together():
    index = PassageIndex(["波浪很大，宁可不去", "建于宁波"])
    assert index.ranked(search_terms("宁波")) == [1, 0]
