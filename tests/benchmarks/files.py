"""Import and export at two sizes: `python -m tests.benchmarks.files [COUNT...]`.

The exports share one process, so the memory beside each is the peak so far.
"""

import csv
import os
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from authoring.people.permissions import OWNER
from authoring.releases.releases import drafts
from authoring.workspace import open_workspace
from exports.exporter import export
from exports.formats import FORMATS
from schemas.sets import TOPICS

PROGRAM = Path(sys.executable).with_name("backtrail")


def write_questions(path, count):
    """Forty words each: half of them common, half from 20,000 made-up ones."""
    chance = random.Random(1)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    rare = ["".join(chance.choices(syllables, k=3)) for _ in range(20_000)]
    common = ["the", "of", "in", "and", "was", "later", "won", "studied", "city", "a", "prize"]
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["Question", "Gold answer", "Topic"])
        for _ in range(count):
            words = " ".join(f"{chance.choice(common)} {chance.choice(rare)}" for _ in range(20))
            answer = " ".join(chance.choices(rare, k=2)).title()
            table.writerow([f"Who {words}?", answer, chance.choice(TOPICS)])


def report(label, wall, cpu, peak, more=""):
    load = os.getloadavg()[0]
    figures = f"{wall:6.1f} s wall {cpu:6.1f} s CPU {peak / 1024:4.0f} MB  load {load:.1f}"
    print(f"{label:24} {figures}  {more}", flush=True)


def run_import(root, file):
    """The real command, while another writer measures how long it is kept out."""
    began, locked, longest = time.monotonic(), None, 0
    command = [PROGRAM, "import", file, "--set", "s", "--workspace", root]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as process,
        closing(sqlite3.connect(root / "backtrail.db", timeout=0)) as other,
    ):
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            try:
                other.execute("BEGIN IMMEDIATE").execute("ROLLBACK")
                locked = None
            except sqlite3.OperationalError:
                locked = locked or time.monotonic()
                longest = max(longest, time.monotonic() - locked)
            time.sleep(0.05)
    _, status, usage = ended
    assert status == 0
    cpu, lock = usage.ru_utime + usage.ru_stime, f"write lock held {longest:.1f} s"
    report("import", time.monotonic() - began, cpu, usage.ru_maxrss, lock)


def run_exports(root, count):
    def timed(label, work, *arguments):
        wall, cpu = time.monotonic(), time.process_time()
        result = work(*arguments)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        report(label, time.monotonic() - wall, time.process_time() - cpu, peak)
        return result

    def gather():
        bundle = drafts(open_workspace(root), OWNER, "s")
        assert sum(1 for _ in bundle.entries) == count  # the first reading asks the gate
        return bundle

    bundle = timed("drafts", gather)
    for name, file_format in FORMATS.items():
        out = root.parent / (name + file_format.suffix)
        timed(f"export {name}", export, OWNER, bundle, file_format, out)


def main(count):
    print(f"{count:,} questions", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        root = folder / "workspace"
        for words in (["init"], ["set", "create", "s", "--protocol", "difficulty-only"]):
            subprocess.run([PROGRAM, *words, "--workspace", root], check=True, capture_output=True)
        write_questions(folder / "in.csv", count)
        run_import(root, folder / "in.csv")
        with ProcessPoolExecutor(1) as process:
            process.submit(run_exports, root, count).result()


if __name__ == "__main__":
    for size in sys.argv[1:] or (10_000, 100_000):
        main(int(size))
