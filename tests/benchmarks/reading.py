"""Reading at two sizes, finding a quote from cold, and the cost of each refusal."""

import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from authoring.errors import InputError
from authoring.reading.read import read
from authoring.rules.text.quotes import find_quote
from schemas.sources import Reading
from tests.files import PAST_LIMITS, pdf

WORDS = """the of and a in mill river company built sold stood weavers’ international wool,
    flax. Stanley Tay 1896 12.5 well-known office during between after[3] report""".split()  # noqa: SIM905


def pages(count):
    """Pages of 45 lines of 12 words: about 3,200 characters."""
    draw = random.Random(0).choices
    return [[" ".join(draw(WORDS, k=12)) for _ in range(45)] for _ in range(count)]


def cold(*arguments):
    command = [sys.executable, "-m", "tests.benchmarks.reading", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def find(path, quote):
    passages = Reading.model_validate_json(Path(path).read_bytes()).passages
    start = time.perf_counter()
    found = find_quote(passages, quote)
    print(round(1000 * (time.perf_counter() - start)), found.locator if found else "not found")


def refuse(path):
    content, start = Path(path).read_bytes(), time.perf_counter()
    try:
        read(content)
    except InputError:
        # Linux only. This process's own ru_maxrss would include that of the one that started it.
        own = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
        peak = own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"{time.perf_counter() - start:.2f} s, {peak * 1024 / 1e6:.0f} MB")
    else:
        print("NOT REFUSED")


def main(file):
    for case, make in PAST_LIMITS.items():
        file.write_bytes(make())
        print(f"refusing {case}: {cold('refuse', file)}", flush=True)
    large = pages(10_000)
    makers = {
        "HTML": lambda some: "".join(f"<p>{' '.join(page)}" for page in some).encode(),
        "PDF": pdf,
    }
    for name, make in makers.items():
        for count in (10_000, 1_000):
            content, start = make(large[:count]), time.perf_counter()
            reading = read(content)
            took = time.perf_counter() - start
            print(f"reading {count:,} pages of {name}: {took:.2f} s {reading.problem}", flush=True)
    file.write_text(reading.model_dump_json(), encoding="utf-8")
    quote = " ".join(large[999][-3:-1])
    quotes = {"24 words": quote, "absent": f"{quote} 7", "120 words": " ".join(large[999][:10])}
    for name, words in quotes.items():
        runs = [cold("find", file, words).split(" ", 1) for _ in range(5)]
        times = [int(run[0]) for run in runs]
        print(
            f"finding {name}: median {statistics.median(times)} ms, most {max(times)}: {runs[0][1]}"
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        {"find": find, "refuse": refuse}[sys.argv[1]](*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(Path(folder) / "file")
