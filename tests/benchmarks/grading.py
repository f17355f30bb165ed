"""The rules against people's judgments. `--read` lists the misses in the tuning half."""

import gzip
import json
import os
import sys
import zlib
from collections import Counter
from pathlib import Path

from authoring.rules.grading.grader import grade


def main():
    counts = {"tuning": Counter(), "test": Counter()}
    file = Path(os.environ["BACKTRAIL_TEST_DATA"]) / "answers" / "dev.jsonl.gz"
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if len(row["candidate"].split()) <= 8]
    for row in rows:
        half = "test" if zlib.crc32(row["question"].encode()) % 2 else "tuning"
        said, accepted = grade(row["question"], row["gold"], row["candidate"]), row["correct"]
        counts[half][said, accepted] += 1
        if "--read" in sys.argv and half == "tuning" and (said == "correct") != accepted:
            print(said, accepted, row["question"][:70], row["gold"][:3], row["candidate"], sep="|")
    for half, n in counts.items():
        yes, no = (sum(n[key] for key in n if key[1] == side) for side in (True, False))
        for what, part, whole in (
            ("correct is right", n["correct", True], n["correct", True] + n["correct", False]),
            ("accepted, called correct", n["correct", True], yes),
            ("accepted, called incorrect", n["incorrect", True], yes),
            ("rejected, called incorrect", n["incorrect", False], no),
        ):
            print(f"{half}: {what}: {part / whole:.1%} ({part} of {whole})")


if __name__ == "__main__":
    main()
