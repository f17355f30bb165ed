"""Seeded mutations of good input, for the parsers that we wrote. Only our own errors may come.

Input is cut, repeated and spliced with awkward pieces, or has a JSON value swapped for one of
another kind. Five seconds of CPU for one input is a failure too.
"""

import gzip
import io
import json
import random
import shutil
import time
import traceback
import zipfile
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from authoring.errors import BacktrailError
from authoring.outside.graph import dates
from authoring.people.permissions import OWNER
from authoring.reading.video.tracks import read_subtitles
from authoring.releases.releases import drafts
from authoring.reports import citations
from authoring.reports.race_files import summarise
from authoring.rules.grading.candidates import candidate_of
from authoring.rules.grading.grader import grade_with_finality, normal_form
from authoring.rules.text.dates import read_day
from authoring.sets.importing import import_questions
from authoring.solving.solver import with_text
from authoring.team import backups
from exports import exporter, formats
from exports.deep_research import read_files
from exports.incoming.import_reader import open_import
from exports.incoming.topics import read_topics
from exports.predictions import load_predictions
from exports.queries import read_queries
from schemas.records import Reply, Solver
from tests.benchmarks._findings import Row
from tests.builders import SET, Team

SLOW = 5  # seconds of CPU for one small input
PIECES = [
    *"\0\r\n\t\"'\\,;|:{}[]()<>-+.%$#*_`^/ \x1a\ufeff\u202e\u2028²½٣〇万亿😀İß",
    *("\\ud800", "\\u0000", "1e999", "NaN", "-1", "0", "00", "9" * 30, "9" * 5000, "[" * 2000),
    *("null", "[]", "{}", "http://[", "&#" + "9" * 5000, "-->", "```", "</think>", " million"),
]
VALUES = [None, True, -1, 0, 1.5, 1e308, 10**400, float("nan"), "", " ", "\ud800", "\0", "²"]
VALUES += [
    [],
    {},
    [None],
    [[]],
    [{}],
    {"": None},
    {"\ud800": "\ud800"},
    ["\ud800"],
    "[1",
    "9" * 5000,
]
REPORT = """# Ferries
Fares rose [1][2-4]. Crews shrank [the union](http://127.0.0.1/a_(b)) 【5†L1-L2】.[^n] `x[1]`

| year | fare [1, 2] |
|---|---|
| 1990 | 3 (http://127.0.0.1/c) |

## References
[1] http://127.0.0.1/1 - One
2. [Two](http://127.0.0.1/2#:~:text=a,b)
[^n]: <http://127.0.0.1/n>
"""
SUBTITLES = [
    "1\n00:00:01,000 --> 00:00:02,500\n<i>Hello</i> &amp; &#65;\n\n2\n0:03,0 --> 0:04,0\nBye\n",
    "WEBVTT\n\n00:01.000 --> 00:02.000 line:0\n<v A>Hello<00:01.500>\n\nNOTE x\n",
    "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,D,,0,0,0,,{\\i1}Hi\\Nyou\n",
]
AMOUNTS = ["3 March 1990", "1990-03-04", "03/04/1990", "1990年3月4日", "44 BC", "the 1930s", "XIV"]
AMOUNTS += [
    "1.2 million",
    "twenty-first",
    "$1,200.50",
    "12 km (11-13)",
    "三千五百万",
    "1/2",
    "5e3 %",
]


def mutated(chance, seed):
    """Text or bytes, with a few stretches cut, repeated or replaced."""
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(seed))
        end = start + chance.choice((0, 0, 1, 1, 4, 30))
        piece = chance.choice(PIECES)
        if isinstance(seed, bytes):
            piece = chance.choice((piece.encode(), chance.randbytes(end - start)))
        seed = (
            seed[:start] + chance.choice((piece, piece, seed[start:end] * 3, seed[:0])) + seed[end:]
        )
    return seed


def reshaped(chance, value):
    """JSON with one part, or one key, swapped for a value of another kind."""
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
        return chance.choice(VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = reshaped(chance, value[key])
    if isinstance(copy, dict) and chance.random() < 0.1:
        copy[chance.choice(("", "\ud800", f"{key}\ud800"))] = copy.pop(key)
    return copy


def damaged(chance, name, content):
    """A file: of an archive, mostly one member; of JSON, mostly its shape."""
    if name.endswith((".zip", ".xlsx")) and chance.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(content)) as old:
            names = old.namelist()
            victim = "manifest.json" if "manifest.json" in names else chance.choice(names)
            with zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
                for one in names:
                    member = old.read(one)
                    new.writestr(one, damaged(chance, one, member) if one == victim else member)
        return stream.getvalue()
    if name.endswith((".json", ".jsonl")) and chance.random() < 0.6:
        lines = content.splitlines() if name.endswith("l") else [content]
        n = chance.randrange(len(lines))
        lines[n] = json.dumps(reshaped(chance, json.loads(lines[n]))).encode()
        return b"\n".join(lines)
    return mutated(chance, content)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def question_files(team, root):
    row = {"question": "Who sailed?", "answer": "Marit", "aliases": ["M"], "topic": "Art"}
    row |= {"urls": ["http://127.0.0.1/a"], "metadata": {"topic": "Art"}, "id": 1}
    parquet.write_table(pa.Table.from_pylist([row]), table := io.BytesIO())
    files = {
        "q.csv": b'Title\nquestion,answer,aliases,urls\n"Who, then?",M,a|b,"[\'www.a.test\']"\n',
        "q.jsonl": lines(row, row | {"question": "Who rowed?"}),
        "q.json": json.dumps({"data": [row]}).encode(),
        "q.jsonl.gz": gzip.compress(lines(row), mtime=0),
        "q.parquet": table.getvalue(),
    }
    for name, out in (("jsonl", "own.jsonl"), ("xlsx", "q.xlsx"), ("browsecomp", "b.zip")):
        bundle = drafts(team.workspace, OWNER, SET)
        exporter.export(OWNER, bundle, formats.find_format(name), root / out)
        files[out] = (root / out).read_bytes()
    return files


def file_parsers(root):
    team = Team(root / "workspace", lambda _: "http://127.0.0.1:9")
    id_, here = team.write(), (team.workspace, OWNER, SET)
    backups.back_up(team.workspace, OWNER, root / "backup.zip")

    def questions(path):
        with open_import(path) as found:
            found.preview()
            import_questions(*here, found.questions())

    def restore(path):
        shutil.rmtree(root / "restored", ignore_errors=True)
        backups.restore(path, root / "restored")

    call = {"type": "tool_call", "tool_name": "search", "arguments": '{"q": "x"}', "output": "y"}
    steps = [call, {"type": "output_text", "output": "Exact Answer: M\nConfidence: 5%"}]
    trace = {"query_id": id_, "status": "completed", "usage": {"input_tokens": 1}, "result": steps}
    guess = {"id": id_, "answer": "M", "confidence": 5, "error": "", "tool_call_counts": {"a": 1}}
    predictions = {
        "p.csv": f"id,answer,confidence,cost,input_tokens\n{id_},Marit,50%,$0.1,1 000\n".encode(),
        "p.jsonl": lines(guess),
        "p.json": json.dumps(trace).encode(),
    }
    topics = {
        "t.csv": b"query,topic,count\nwho,Art,3\nwhat,Music,4\n",
        "t.txt": b'topic\nArt\n"Music"\n',
        "t.json": b'["Art", {"topic": "Music", "query": "who", "count": 2}]',
        "t.jsonl": lines({"query": "who", "metadata": {"topic": "Art"}, "count": 2}),
    }
    parts = ("comprehensiveness", "insight", "instruction_following", "readability")
    task = {"id": 1, "prompt": "Study ferries."}
    criteria = {part: [{"criterion": "c", "explanation": "e", "weight": 1}] for part in parts}
    weights = dict.fromkeys(parts, 0.25)
    tasks = {
        "query.jsonl": lines(task | {"topic": "Travel", "language": "en"}),
        "criteria.jsonl": lines(task | {"dimension_weight": weights, "criterions": criteria}),
        "system.jsonl": lines(task | {"article": "Fares rose."}),
    }
    scores = {"r.jsonl": lines(task | weights | {"overall_score": 0.25})}
    return {
        "questions": (1500, questions, question_files(team, root)),
        "predictions": (600, lambda p: load_predictions(*here, p, drafts=True), predictions),
        "topics": (1000, read_topics, topics),
        "queries": (500, read_queries, {"t.csv": topics["t.csv"], "t.jsonl": topics["t.jsonl"]}),
        "report tasks": (1000, lambda path: read_files([path], None, reference=False), tasks),
        "report scores": (500, summarise, scores),
        "a backup's manifest": (200, restore, {"b.zip": (root / "backup.zip").read_bytes()}),
    }


def _amounts(text):
    for other in (text, *AMOUNTS[::4]):
        grade_with_finality("How much?", [other], text)
    return normal_form(text), read_day(text)


def _reply(text):
    reply = with_text(Reply(solver=Solver(name="m", model="", mode="closed-book")), text)
    return candidate_of("Who?", ("Ada Lind",), reply)


def _stored_dates(text):
    for precision in (6, 7, 8, 9, 10, 11):
        dates.from_rdf(text, precision)
        dates.from_json(text, precision, "http://www.wikidata.org/entity/Q1985786")


REPLIES = ["<think>x</think>Explanation: a\n**Exact Answer:** b\nConfidence: 40.5%", '{"a": [1]}']
TEXT_PARSERS = {
    "reports' citations": (2000, citations.parse, [REPORT]),
    "subtitles": (2000, lambda text: read_subtitles(text.encode()), SUBTITLES),
    "models' replies": (3000, _reply, REPLIES),
    "dates and quantities": (3000, _amounts, AMOUNTS),
    "a graph's dates": (2000, _stored_dates, ["+1990-03-04T00:00:00Z", "-0044-03-15T00:00:00Z"]),
}


def fuzz(name, count, parse, seeds, spoil):
    row, chance, refused = Row(f"fuzzed: {name}", count), random.Random(name), 0
    for seed in seeds:
        parse(spoil(None, seed))  # a seed that is refused would test nothing
    found = {}
    for _ in range(count):
        given, started = spoil(chance, chance.choice(seeds)), time.process_time()
        try:
            parse(given)
        except BacktrailError:
            refused += 1
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # noqa: BLE001  A panic in Rust is no Exception.
            ours = [
                f for f in traceback.extract_tb(error.__traceback__) if "/lib/" not in f.filename
            ]
            place = f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
            what = given.read_bytes() if isinstance(given, Path) else given
            row.failures.append(found.setdefault(place, f"{place}: {error!r:.150} {what!r:.200}"))
        row.expect(time.process_time() - started < SLOW, f"slow on {given!r:.200}")
    row.seen = f"{refused:,} refused in words"
    return row


def run(root):
    def spoil_file(chance, seed):
        name, content = seed
        (root / name).write_bytes(damaged(chance, name, content) if chance else content)
        return root / name

    for name, (count, parse, seeds) in TEXT_PARSERS.items():
        yield fuzz(name, count, parse, seeds, lambda c, seed: mutated(c, seed) if c else seed)
    for name, (count, parse, files) in file_parsers(root).items():
        yield fuzz(name, count, parse, list(files.items()), spoil_file)
