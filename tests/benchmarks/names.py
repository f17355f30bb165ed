"""Lists the first ten names found in 36 real texts, with no graph, so that they can be judged."""

import gzip
import json
import random
import tempfile
from pathlib import Path

from authoring.evidence.source_sentences import sentences_of
from authoring.evidence.sources import store_source
from authoring.reading.read import read
from authoring.rules.text.proper_names import proper_names
from authoring.workspace import make_workspace
from tests.benchmarks._slice import data_folder

FILES = ("wikipedia/articles.jsonl.gz", "wikipedia/obscure.jsonl.gz", "support/claims.jsonl.gz")


def main():
    pick = random.Random(6)
    with tempfile.TemporaryDirectory() as folder:
        workspace = make_workspace(Path(folder))
        for file in FILES:
            with gzip.open(data_folder() / file, "rt", encoding="utf-8") as lines:
                rows = [row for row in map(json.loads, lines) if row.get("lang", "en") == "en"]
            for row in pick.sample(rows, 12):
                content = row["text"].encode()
                source = store_source(workspace, content, read(content, name="page.txt"), "")
                found = proper_names(list(sentences_of(workspace, source)), row["title"])
                names = [one.name for one in found if one.is_sure][:10]
                print(f"{row['title'][:40]} ({len(names)}): {' | '.join(names)}")


if __name__ == "__main__":
    main()
