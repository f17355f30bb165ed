import pytest

from authoring.errors import InputError
from authoring.rules.statistics import apportion
from exports.incoming.topics import read_topics


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Art, old\r\n\r\n历史\r\n art,  OLD \r\n"),
        ("a.csv", 'Topic\n"Art, old"\n历史\n"Art, old"'),
        ("a.csv", 'sep=;\nMy log;\n\nQuery; Category\n"a\nb";Art, old\nc;历史\nd;Art, old\n;\n'),
        ("a.tsv", "topic\tcount\nArt, old\t2\n历史\t1\nTotal\t3\n"),
        (
            "a.jsonl",
            '{"Topic":"Art, old","count":2}\n{"metadata":{"topic":"历史"}}\n{"topic":null}',
        ),
        ("a.json", '[\n"Art, old", {"category": "历史"}, "Art, old"]'),
    ],
)
def test_every_way_of_saving_gives_the_same_counts(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_topics(tmp_path / name) == {"Art, old": 2, "历史": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no topics"),
        ("count\n12\n30", "No column is named topic"),
        ("id,query\n1,Why?", "No column is named topic"),
        ("query,topic\nWhy, then?,Art", "Row 2 has more cells"),
        ("topic;count\nArt;1.234", "Row 2 has the count '1.234'"),
        ('{"topic": "Art"}\n{"topic": ', "Line 2 cannot be read"),
        ('{"topic": ["Art", "Music"]}', "several topics"),
        ("PK\x03\x04\0\0", "not a text file"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_topics(tmp_path / "a.csv")


def test_a_list_may_open_with_a_bracket_or_have_commas_under_a_heading(tmp_path):
    (tmp_path / "a.txt").write_text("[2020] Art\nMusic")
    assert read_topics(tmp_path / "a.txt") == {"[2020] Art": 1, "Music": 1}
    (tmp_path / "a.txt").write_text("Topic\nArt, old\nMusic")
    assert read_topics(tmp_path / "a.txt") == {"Art, old": 1, "Music": 1}


def test_text_that_is_cut_off_inside_a_character_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes("topic,count\nArt,2\n".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="not readable as text"):
        read_topics(tmp_path / "a.csv")


def test_real_topics(data):
    folder = data / "question-sets"
    queries = read_topics(folder / "drb_query.jsonl")
    assert (len(queries), queries.total()) == (22, 100)
    assert apportion(queries, 500) == {topic: 5 * n for topic, n in queries.items()}
    assert read_topics(folder / "simple_qa_first500.csv").total() == 500
