"""The child process that runs an embedded graph's queries.

It reads each query, and writes each reply, as one line of JSON. It is run as a script, and imports
nothing of Backtrail so that it starts quickly.
"""

import json
import os
import signal
import sys
import threading
from queue import SimpleQueue

from pyoxigraph import QuerySolutions, Store, Triple


def rows_of(store: Store, query: str) -> list[dict[str, str]]:
    """Run a SELECT query and return its rows as text. Unbound variables are left out."""
    solutions = store.query(query)
    if not isinstance(solutions, QuerySolutions):
        raise SyntaxError("it is not a SELECT query")
    names = [variable.value for variable in solutions.variables]
    return [
        {
            name: str(term) if isinstance(term, Triple) else term.value
            for name, term in zip(names, solution, strict=True)
            if term is not None
        }
        for solution in solutions
    ]


def _listen(queries: SimpleQueue[str]) -> None:
    """Queue each query from standard input, and end the process when the input closes."""
    for line in sys.stdin.buffer:
        queries.put(json.loads(line))
    # The pipe closes when the parent ends, however it ends. Do not finish the query first.
    os._exit(0)


def _serve(path: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    store = Store.read_only(path)
    queries: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(queries,), daemon=True).start()
    while True:
        try:
            reply: object = {"rows": rows_of(store, queries.get())}
        except (SyntaxError, RuntimeError, OSError) as error:
            reply = {"error": str(error)}
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
