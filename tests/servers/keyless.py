"""The engines that ddgs scrapes, on loopback. Its real scrapers read these pages."""

from urllib.parse import urlsplit

from ddgs.http_client import HttpClient

from authoring.outside.search import ddgs
from tests.servers.web import Response

_RESULT = {
    "duckduckgo": '<div class="body"><h2>Mill</h2><a href="{}">On the Tay</a></div>',
    "brave": '<div data-type="web"><a href="{}"><div class="title">Mill</div></a>'
    '<div class="snippet"><div class="content">On the Tay</div></div></div>',
    "startpage": '<div class="result css"><a href="{}"><h2>Mill</h2></a><p>On the Tay</p></div>',
    "yahoo": '<div class="relsrch"><div class="Title"><a href="{}"><h3>Mill</h3></a></div>'
    '<div class="Text">On the Tay</div></div>',
    "mojeek": '<ul class="results"><li><h2><a href="{}">Mill</a></h2>'
    '<p class="s">On the Tay</p></li></ul>',
}


def listing(engine, *urls):
    """A page of results in this engine's layout."""
    return Response(f"<html><body>{''.join(map(_RESULT[engine].format, urls))}</body></html>")


class KeylessEngines:
    """Sends every request of ddgs to one server on loopback, whatever host it was meant for.

    Changing an engine's `search_url` would not do, since some scrapers have other addresses in
    their code. `replies` maps an engine to a response or a handler, and any other engine refuses.
    """

    def __init__(self, serve, monkeypatch):
        self.replies, self.requests = {}, []
        base, send = serve(self._answer), HttpClient.request

        def redirected(client, method, url, **options):
            return send(
                client, method, f"{base}/{urlsplit(url).hostname.split('.')[-2]}", **options
            )

        monkeypatch.setattr(HttpClient, "request", redirected)
        monkeypatch.setattr(ddgs, "PER_MINUTE", None)
        monkeypatch.delenv("DDGS_PROXY", raising=False)

    @property
    def asked(self):
        """The engine of each search so far, in order."""
        return [request.path[1:] for request in self.requests]

    def _answer(self, request):
        if not request.params:  # Startpage's front page, which is asked for a token
            return Response("<html></html>")
        self.requests.append(request)
        reply = self.replies.get(request.path[1:], Response("Slow down", 202))
        return reply(request) if callable(reply) else reply
