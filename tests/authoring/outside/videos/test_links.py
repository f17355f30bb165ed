import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.outside.videos.links import VideoLink, read_link, read_links

ID = "aB3_-xYz019"
ids = st.text(string.ascii_letters + string.digits + "_-", min_size=11, max_size=11)
FORMS = [
    *(
        "youtu.be/{}?si=x&t=90",
        "www.youtube.com/watch?v={}",
        "m.youtube.com/watch?list=PL1&amp;v={}",
    ),
    *("music.youtube.com/watch?v={}&list=RD", "YouTube.com/shorts/{}", "youtube.com/live/{}/"),
    *("www.youtube-nocookie.com/embed/{}?rel=0", "youtube.com/v/{}&hl=en"),
    "youtube.com/attribution_link?u=/watch%3Fv%3D{}",
]
AROUND = ["{}", "see {}.", "<{}>", "({})", "[youtu.be/x]({})", '"{}"', "- **{}**", "看{}。", "[{}]"]
entries = st.tuples(ids, *map(st.sampled_from, (["", "http://", "https://"], FORMS, AROUND)))


@given(st.lists(entries, max_size=5), st.sampled_from(["\n", "\r\n", " ", ", ", "\t"]))
def test_every_form_gives_the_watch_address(entries, between):
    text = between.join(
        around.format(scheme + form.format(video)) for video, scheme, form, around in entries
    )
    assert [(link.url, link.key) for link in read_links(text)] == [
        (f"https://www.youtube.com/watch?v={video}", f"youtube:{video}") for video, *_ in entries
    ]


@given(st.lists(st.text() | st.sampled_from(["http://", "youtu.be/", "a.test/", ID, *"[]:?#%@"])))
def test_any_text_gives_links_that_read_the_same_again(pieces):
    for link in read_links("".join(pieces)):
        assert isinstance(link, str) or read_link(link.url).key == link.key


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("youtube.com/playlist?list=PL1", "not one video"),
        ("youtube.com/embed/videoseries?list=PL1", "not one video"),
        ("https://www.youtube.com/@NASA", "not one video"),
        (f"youtu.be/{ID}x", "no valid video id"),
        ("ftp://a.test/a.mp4", "not a web address"),
        ("https://me:word@a.test/a.mp4", "password"),
    ],
)
def test_an_unusable_address_gives_its_reason(text, reason):
    [found] = read_links(text)
    assert reason in found


def test_a_direct_address_is_kept_and_its_key_is_clean():
    first = "https://A.test/w_1,h_2/Tay_(1).mp4?utm_source=x&n=1#t=1:30,99"
    key = "a.test/w_1,h_2/Tay_(1).mp4?n=1"
    assert read_links(f"e.g. {first},{key}") == [
        VideoLink(first, key, 90),
        VideoLink(f"https://{key}", key),
    ]
    assert not read_link(f"https://youtube.com.a.test/watch?v={ID}").on_youtube


@pytest.mark.parametrize(
    ("address", "start"),
    [
        (f"youtu.be/{ID}?t=90", 90),
        (f"youtube.com/watch?v={ID}&t=1h2m3s", 3723),
        (f"youtube.com/watch?v={ID}#t=1m30s", 90),
        (f"youtube.com/embed/{ID}?start=90&end=99", 90),
        (f"youtu.be/{ID}?t=soon", 0),
        (f"youtu.be/{ID}?t={'9' * 400}", 0),
        ("a.test/a.mp4#t=npt:0:01:30.5,120", 90.5),
        ("a.test/a.mp4?t=1700000000", 0),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_links_start_time_is_kept(address, start):
    link = read_link(address)
    assert link.start == read_link(link.url_with_start).start == start
