"""Questions that leave the graph, from nothing to review."""

from playwright.sync_api import expect


def start(tab, seed):
    tab.click("New question", exact=False)
    tab.fill("Seed fact", seed, then="Enter")
    tab.click("Choose", tab.row("Candidates", seed))
    return tab


def reaches_review(tab):
    tab.send_to_review()
    tab.sees("you play the reviewers too")


def test_an_answer_off_the_graph(app, open_tab):
    tab = start(open_tab(app[0]), "Mirabeth Oxlowe")
    tab.make_clues("educated at", "award received", "date of death")
    tab.blur("died on", "0s")
    tab.picture("choices")
    tab.fill("A clue in your own words", "died in a familiar place", then="Enter")
    tab.field("A clue in your own words").fill("own house")
    tab.click("Add hidden name")
    tab.menu("familiar place", "It leads to own house")
    tab.click("Back to the list")
    tab.select("The answer is", "own house")
    why = tab.page.get_by_role("textbox", name="only one such answer")
    why.fill("A person dies once")
    why.press("Enter")
    tab.menu("Mirabeth Oxlowe", "Where else is it mentioned?")
    tab.click("Read", tab.row("Results", "personal file"))
    tab.use_selection("died at home", "Cite for clue 4")
    # The quote says "at home", so it does not show the answer.
    tab.sees("Cite the answer")
    tab.fill("A clue in your own words", "is put in other words", then="Enter")
    tab.menu("in other words", "Make it a worked step")
    expect(tab.page.get_by_text("Cite the answer")).to_have_count(0)
    tab.sees("1 match in this graph")
    tab.picture("off")
    reaches_review(tab)


def test_only_sentences_in_at_most_25_clicks_and_fields(app, open_tab):
    tab = start(open_tab(app[0]), "Sunniva Thrushcombe")
    tab.click("Search")
    tab.click("Read", tab.row("Results", "Obituary"))
    for clue, quote in (
        ("was fond of a stroll", "her long evening walks"),
        ("welcomed visitors", "stood open to callers"),
    ):
        tab.fill("A clue in your own words", clue, then="Enter")
        tab.use_selection(quote, "Cite for clue")
    tab.fill("A clue in your own words", "died in December", then="Enter")
    tab.click("Next best passage")
    tab.click("Cite for clue 3")
    tab.has_cited("died in December")
    tab.fill("Question", "Who was fond of a stroll, welcomed visitors and died in December?")
    reaches_review(tab)
    expect(tab.row("Checks", "No clue can be counted")).to_be_visible()
    assert tab.actions <= 25
