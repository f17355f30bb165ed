"""A real HTTP server on loopback, driven by a function."""

import contextlib
import json
import socket
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    params: dict  # of the address and of a posted form
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object = b""  # bytes, text (sent as HTML), or anything else (sent as JSON)
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Drip:
    """A body of unstated length that comes a byte at a time, for much longer than a test takes."""

    seconds: float = 20

    def write_to(self, stream):
        end = time.monotonic() + self.seconds
        while time.monotonic() < end:
            stream.write(b"\0")
            time.sleep(0.02)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(handler, host="127.0.0.1"):
    """Yield the base address of a server that answers every request with `handler(request)`."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            params = dict(parse_qsl(address.query))
            if "urlencoded" in self.headers.get("Content-Type", ""):
                params.update(parse_qsl(body.decode()))
            response = handler(Request(self.command, address.path, params, self.headers, body))
            if isinstance(response.body, Drip):
                with contextlib.suppress(ConnectionError):
                    self.send_response(response.status)
                    self.end_headers()
                    response.body.write_to(self.wfile)
                return
            if isinstance(response.body, bytes):
                content, kind = response.body, "application/octet-stream"
            elif isinstance(response.body, str):
                content, kind = response.body.encode(), "text/html; charset=utf-8"
            else:
                content, kind = json.dumps(response.body).encode(), "application/json"
            headers = {"Content-Type": kind, "Content-Length": len(content), **response.headers}
            with contextlib.suppress(ConnectionError):  # the client may have given up
                self.send_response(response.status)
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer((host, 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://{host}:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()
