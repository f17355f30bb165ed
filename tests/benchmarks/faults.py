"""Break Backtrail in every way that docs/figures.md lists, and count what was lost.

`python -m tests.benchmarks.faults kills fuzz` runs only the trials that it names.
"""

import importlib
import os
import sys
import tempfile
import time
from pathlib import Path

TRIALS = ("kills", "restart", "disk", "typing", "markup", "fuzz", "traffic")


def main(names):
    os.environ["BACKTRAIL_SPEECH_MODEL"] = "off"
    failures = []
    print("| fault | trials | seen | failures |\n|---|---|---|---|")
    for name in names or TRIALS:
        started, before = time.monotonic(), sum(os.times()[:4])
        with tempfile.TemporaryDirectory() as folder:
            for row in importlib.import_module(f"tests.benchmarks._{name}").run(Path(folder)):
                print(f"| {row.fault} | {row.trials:,} | {row.seen} | {len(row.failures)} |")
                sys.stdout.flush()
                failures += [f"{row.fault}: {one}" for one in dict.fromkeys(row.failures)]
        print(
            f"{name}: {time.monotonic() - started:.0f} s, {sum(os.times()[:4]) - before:.0f} s of "
            f"CPU, load {os.getloadavg()[0]:.1f}",
            file=sys.stderr,
        )
    print(*failures, sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
