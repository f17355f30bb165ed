import json
import random
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.cli.main import run
from authoring.evidence.copied_text import credits_wikipedia, share_passages
from authoring.evidence.publishers import explain_publisher, publisher_of
from authoring.rules.text.addresses import unwrap_address, without_tracking
from schemas.sources import UNKNOWN_ORIGIN, Passage, Reading

PUBLISHERS = {
    "Wikimedia": "de.m.wikipedia.org/wiki/A WWW.WIKIWAND.COM./en/A a.toolforge.org"
    " en-m-wikipedia-org.translate.goog/wiki/A web.archive.org/web/2020/http:/dbpedia.org/A",
    "notwikipedia.org": "notwikipedia.org wikipedia.org.notwikipedia.org/wikipedia.org",
    "a-b.co.uk": "news.a-b.co.uk www-a--b-co-uk.translate.goog google.de/amp/s/a-b.co.uk/x",
    "ann.blogspot.com": "ann.blogspot.com ann.blogspot.co.uk ann.blogspot.de",
    "ann.wordpress.com": "ann.wordpress.com ann.files.wordpress.com/a.pdf",
    "ann.substack.com": "ann.substack.com/p/a open.substack.com/pub/ann/p/a substack.com/@ann",
    "medium.com/ann": "medium.com/@Ann/a ann.medium.com/a",
    "github.com/ann": "github.com/Ann/a ann.github.io raw.githubusercontent.com/ann/a/b",
    "youtube.com": "youtu.be/a m.youtube.com/watch?v=a",
    "bücher.de": "bücher.de xn--bcher-kva.de",
    "127.0.0.1": "127.0.0.1:80 127.0.0.1:81",
    "127.0.0.2": "127.0.0.2 127.0.0.2:9/web/20200101000000id_/http://127.0.0.3:8/a",
    UNKNOWN_ORIGIN: "archive.ph/Ab1Cd t.co/a doi.org/10.1/a google.com/url?sa=t web.archive.org"
    " web.archive.org/web/2020/ perma.cc/A-B",
}
WRAPPERS = [
    lambda url: f"https://web.archive.org/web/20200101000000id_/{url}",
    lambda url: f"https://web.archive.org/web/2020/{url.replace('//', '/', 1)}",
    lambda url: f"https://archive.ph/newest/{url}",
    lambda url: f"https://www.google.co.uk/amp/s/{url.removeprefix('https://')}",
    lambda url: f"https://a-b.cdn.ampproject.org/c/s/{url.removeprefix('https://')}",
    lambda url: f"https://translate.google.com/translate?sl=de&u={quote(url, safe='')}",
    lambda url: f"https://www.google.com/url?q={quote(url, safe='')}&sa=t",
    lambda url: f"https://duckduckgo.com/l/?uddg={quote(url, safe='')}",
    lambda url: f"https://r.jina.ai/{url}",
]
ADDRESSES = st.from_regex(
    r"https://x[a-z]{1,5}\.(com|co\.uk|github\.io)/[a-z/]{0,6}(%20)?(\?id=[0-9]&q=a%26b)?",
    fullmatch=True,
)


@pytest.mark.parametrize("name", PUBLISHERS)
def test_addresses_of_one_publisher(name):
    for address in PUBLISHERS[name].split():
        assert publisher_of(f"https://{address}") == name, address


@given(ADDRESSES, st.lists(st.sampled_from(WRAPPERS), max_size=5))
def test_any_nest_of_wrappers_gives_the_address_back(url, wrappers):
    wrapped = url
    for wrap in wrappers:
        wrapped = wrap(wrapped)
    assert unwrap_address(wrapped) == url
    assert publisher_of(wrapped) == publisher_of(url)


@given(st.text(), st.sampled_from([*WRAPPERS, str]))
def test_any_text_has_a_publisher_and_a_reason(text, wrap):
    assert publisher_of(wrap(text))
    assert explain_publisher(wrap(text)).endswith(".")
    assert without_tracking(without_tracking(text)) == without_tracking(text)


def test_only_tracking_is_dropped():
    assert (
        without_tracking("https://a.org/?utm_x=1&q=a+%2F&si=2&fbclid=3#b")
        == "https://a.org/?q=a+%2F&si=2#b"
    )
    assert without_tracking("https://youtu.be/a?si=2") == "https://youtu.be/a"


def test_the_command_counts_known_publishers(capsys):
    urls = ["https://en.wikipedia.org/A", "https://dbpedia.org/A", "a.org", "https://t.co/a"]
    assert run(["publishers", *urls, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["independent"], report["groups"]) == (2, [urls[:2], urls[2:3], urls[3:]])
    assert run(["publishers", "not an address"]) == 2


def page(*texts):
    return Reading(format="HTML", passages=[Passage(text=text, locator="") for text in texts])


@pytest.mark.parametrize("letters", ["abcdefgh  ", "абвгдежз  ", "山川日月水火木金", "กขคงจฉชซ"])
def test_long_shared_passages_make_a_copy_in_any_script(letters):
    def text(seed, size):
        return "".join(random.Random(seed).choices(letters, k=size))

    notices = [f"We use cookies. {text(5, 900)}", f"Licensed under CC BY. {text(6, 900)}"]
    story, quotation = text(1, 1300), text(2, 150)
    first = page(text(3, 5000), story, quotation, *notices)
    assert share_passages(first, page(text(4, 5000), f"{story[:600]}[1] x", story[600:].upper()))
    assert share_passages(page(story[:500]), first)
    assert not share_passages(first, page(text(4, 5000), quotation, *notices))
    assert not share_passages(page(), page())


def test_a_credit_to_wikipedia_is_more_than_a_mention():
    assert credits_wikipedia(page('This article uses material from the Wikipedia article "Tay".'))
    assert credits_wikipedia(page("Source: Wikipedia"))
    assert not credits_wikipedia(page("Students copy from Wikipedia, the free encyclopedia."))
