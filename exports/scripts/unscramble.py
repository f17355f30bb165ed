"""Run with: python unscramble.py. It writes the plain files into the folder `plain`."""

import base64
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def plain(value: Any, key: bytes) -> Any:
    if isinstance(value, list):
        return [plain(one, key) for one in value]
    if isinstance(value, dict):
        return {name: plain(one, key) for name, one in value.items()}
    return bytes(b ^ key[n % len(key)] for n, b in enumerate(base64.b64decode(value))).decode()


def rows(name: str, id_name: str, canary: str) -> Iterator[dict[str, Any]]:
    key = hashlib.sha256(canary.encode()).digest()
    with (HERE / name).open("rb") as lines:
        for row in map(json.loads, lines):
            yield {id_name: row.pop(id_name), **plain(row, key), "canary": canary}


def tsv_cell(text: str) -> str:
    """Put text on one line. It is quoted only if a CSV reader would take it to be quoted."""
    text = " ".join(text.split())
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def main() -> None:
    canary = json.loads((HERE / "manifest.json").read_bytes())["canary"]
    (out := HERE / "plain").mkdir(exist_ok=True)
    with (out / "corpus.jsonl").open("wb") as corpus:
        for row in rows("corpus.jsonl", "docid", canary):
            corpus.write(f"{json.dumps(row)}\n".encode())
    apart = 0
    with (
        (out / "queries.jsonl").open("wb") as queries,
        (out / "queries.tsv").open("wb") as topics,
        (out / "queries_without_evidence.jsonl").open("wb") as others,
    ):
        for row in rows("queries.jsonl", "query_id", canary):
            line = f"{json.dumps(row)}\n".encode()
            # BrowseComp-Plus's evaluation divides by the number of a question's evidence documents.
            if "answer" in row and not row["evidence_docs"]:
                others.write(line)
                apart += 1
            else:
                queries.write(line)
                topics.write(f"{row['query_id']}\t{tsv_cell(row['query'])}\n".encode())
    print(f"The plain files are in {out}. Do not publish them.")  # noqa: T201
    if apart:
        print(f"Questions set apart in queries_without_evidence.jsonl: {apart}.")  # noqa: T201


if __name__ == "__main__":
    main()
