"""How long `subjects` takes on the remote graphs of large_graph.py, with nothing cached.

Name a number of people to run on only that graph: `python -m tests.benchmarks.subjects 100000`.
"""

import statistics
import sys
import time

from authoring.anchors.subject_choices import common_choices
from authoring.anchors.subjects import find_subjects
from authoring.people.permissions import OWNER
from authoring.rules.trail.subject_filters import SubjectFilter
from tests.benchmarks._people import store_with
from tests.benchmarks._slice import SET, data_folder
from tests.benchmarks.large_graph import SIZES, new_workspace
from tests.servers.documents import action_api
from tests.servers.oxigraph import oxigraph_server
from tests.servers.web import serving

COMPOSER, ACTOR, PHYSICIST = ("P106", "Q36834"), ("P106", "Q33999"), ("P106", "Q169470")
FRENCH, AMERICAN = ("P27", "Q142"), ("P27", "Q30")
FILTERS = {
    "anybody": SubjectFilter(),
    "people born in the 1880s": SubjectFilter(kind="Q5", between=(1880, 1889)),
    "people born in the 1500s": SubjectFilter(kind="Q5", between=(1500, 1509)),
    "French people": SubjectFilter(where=(FRENCH,)),
    "physicists": SubjectFilter(where=(PHYSICIST,)),
    "French composers": SubjectFilter(where=(COMPOSER, FRENCH)),
    "French composers born in the 1880s": SubjectFilter(
        where=(COMPOSER, FRENCH), between=(1880, 1889)
    ),
    "American actors born in the 1950s": SubjectFilter(
        where=(ACTOR, AMERICAN), between=(1950, 1959)
    ),
    "French actors born in the 1500s": SubjectFilter(where=(ACTOR, FRENCH), between=(1500, 1509)),
    "films of the 1930s": SubjectFilter(kind="Q11424", between=(1930, 1939)),
}


def measure(people):
    store = store_with(data_folder() / "wikidata" / "wikidata-slice.nt.gz", people)
    print(f"{people:,} people")
    with serving(action_api(store)) as api, oxigraph_server(store, timeout=60, copy=False) as url:
        times = []
        for name, wanted in FILTERS.items():
            with new_workspace(api, url) as workspace:
                started = time.perf_counter()
                found = find_subjects(workspace, OWNER, wanted, 20)
                times.append(time.perf_counter() - started)
            among = f"{'a sample of' if found.is_sample else 'all'} {found.considered:,}"
            print(f"  {name}: {times[-1]:.2f} s, {len(found.subjects)} from {among}")
        print(f"  subjects: median {statistics.median(times):.2f} s, most {max(times):.2f} s")
        with new_workspace(api, url) as workspace:
            started = time.perf_counter()
            common_choices(workspace, OWNER, SET)
            print(f"  the screen's common choices: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or SIZES):
        measure(size)
