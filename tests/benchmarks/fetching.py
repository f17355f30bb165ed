"""Input past each fetch limit is refused in under 5 s and 500 MB. All of it is on loopback."""

import multiprocessing
import resource
import time
import zlib

from authoring.errors import InputError
from authoring.outside.fetch.client import fetch
from authoring.outside.fetch.transfer import MAX_BYTES
from tests.servers.web import Response, serving


def refuse(url):
    start = time.monotonic()
    try:
        fetch(url, allow_hosts=["127.0.0.1"], resolve=lambda _: ["127.0.0.1"])
    except InputError:
        return time.monotonic() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    raise AssertionError(f"{url} was not refused")


def main():
    packer = zlib.compressobj(wbits=31)
    packed = b"".join(packer.compress(bytes(10**6)) for _ in range(1000)) + packer.flush()
    large = bytes(2 * MAX_BYTES)
    chunked = {"Transfer-Encoding": "chunked", "Content-Length": 1}
    cases = {
        "/size": Response(large),
        "/unstated-size": Response(b"%x\r\n%b\r\n0\r\n\r\n" % (len(large), large), 200, chunked),
        "/inflated-size": Response(packed, 200, {"Content-Encoding": "gzip"}),
        "/redirects": Response(status=302, headers={"Location": "/redirects"}),
    }
    # A new process for each case, whose peak memory owes nothing to the server's.
    with (
        multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool,
        serving(lambda request: cases.get(request.path, Response(status=404))) as base,
    ):
        for path in cases:
            seconds, megabytes = pool.apply(refuse, [base + path])
            print(f"{path[1:]:15} refused in {seconds:.2f} s, peak {megabytes:.0f} MB")
            if seconds >= 5 or megabytes >= 500:
                raise SystemExit("That is over 5 s or 500 MB.")


if __name__ == "__main__":
    main()
