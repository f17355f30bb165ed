"""A whole practice run, from no workspace to a download, under strace.

It follows the app, its worker and every child, whatever language they are written in.
"""

import os
import re
import signal
from pathlib import Path

from tests.benchmarks._browser import tabs
from tests.benchmarks._findings import Row
from tests.browser.driver import BACKTRAIL, running
from tests.browser.walks import from_seed_to_download

CALLS = "connect,bind,sendto,sendmsg,sendmmsg,execve"
SCREENS = ("Videos", "Questions", "Delivery", "Evaluate", "Settings")


def leaves(line):
    """A name's look-up counts, even if the resolver is on this machine."""
    hosts = re.findall(r'inet_addr\("(.*?)"\)|inet_pton\(AF_INET6, "(.*?)"', line)
    is_foreign = any("".join(host) not in ("127.0.0.1", "::1") for host in hosts)
    return is_foreign or "htons(53)" in line or "systemd/resolve" in line


def run(root):
    trace = root / "trace"
    strace = ["strace", "-f", "--seccomp-bpf", "-s", "0", "-e", f"trace={CALLS}", "-o", trace]
    with tabs() as open_tab, running(*strace, BACKTRAIL, "serve", cwd=root) as url:
        try:
            tab, requests = open_tab(url, "traffic"), []
            tab.page.on("request", requests.append)
            tab.page.on("websocket", requests.append)
            tab.page.reload()
            from_seed_to_download(tab)
            for screen in SCREENS:
                tab.go(screen)
        finally:
            os.kill(int(Path(trace).read_text().split()[0]), signal.SIGKILL)  # strace's child
    lines = trace.read_text().splitlines()
    addressed = [line for line in lines if "sa_family=AF_INET" in line]
    programs = sum("execve(" in line for line in lines)
    row = Row("traffic of a practice run: the app and its children", 1)
    row.seen = f"{programs} programs; {len(addressed)} calls with an internet address"
    row.expect(any("bind(" in line for line in addressed), "strace did not see the app listen")
    row.failures += filter(leaves, lines)
    yield row
    sockets = [one.url for one in requests if one.url.startswith("ws")]
    foreign = tab.foreign_requests + [one for one in sockets if not one.startswith(f"ws{url[4:]}/")]
    yield Row("traffic of a practice run: the page", 1, f"{len(requests)} requests", foreign)
