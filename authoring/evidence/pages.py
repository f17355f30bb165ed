"""Classifies a fetched page: real content, a block or login page, missing, or needing scripts.

Walls and soft 404s are known by their title or a stock sentence, on a page with little text. The
sentences are English, and a paywall under a long teaser is not noticed.
"""

import re
from urllib.parse import parse_qsl

from authoring.errors import InputError, NotFoundError
from authoring.outside.fetch.client import UPLOAD_ADVICE
from authoring.reading.formats import HTML
from authoring.rules.text.addresses import host_of, split_address
from schemas.sources import Access, Reading

# A page with more prose than this is an article, whatever it is about.
_MAX_PROSE_OF_A_NOTICE = 700
_MIN_PARAGRAPH_BYTES = 120
# For each kind: a whole title or first heading, and the start of a sentence said to the visitor.
_SIGNS = {
    "block page": (
        r"just a moment|attention required|access (?:to this page has been )?denied|robot check"
        r"|(?:error )?(?:403 )?forbidden|(?:security|bot) check|human verification|captcha"
        r"|are you a (?:robot|human)|pardon our interruption|request (?:rejected|blocked)"
        r"|too many requests|ddos-guard|before you continue(?: to \w+)?|zugriff verweigert"
        r"|accès refusé|acceso denegado|доступ (?:запрещ[её]н|ограничен)|安全验证|人机验证",
        r"(?:verify|verifying|confirm|prove) (?:that )?you(?: a|')re (?:a human|human|not a)"
        r"|checking (?:your browser|if the site connection)|you(?: ha|')ve been blocked"
        r"|enable javascript and cookies to continue|complete the (?:security check|captcha)"
        r"|our systems have detected unusual traffic|request unsuccessful\. incapsula"
        r"|enable js and disable any ad ?blocker|you don't have permission to access"
        r"|press (?:&|and) hold to confirm",
    ),
    "login wall": (
        r"(?:log|sign)[ -]?in(?: required| or sign up| to (?:continue|your account|\w+))?"
        r"|(?:401 )?unauthori[sz]ed|authentication required|anmelden|se connecter"
        r"|iniciar sesión|войти|登录|登入|ログイン",
        r"(?:you (?:must|need to|have to) (?:be )?)?"
        r"(?:(?:log|sign)(?:g?ed)?[ -]?in|subscribe|register)(?: or [\w ]{1,25}?)? to "
        r"(?:continue|keep reading|(?:view|read|see|access) (?:this|the (?:full|rest)))"
        r"|this (?:article|content|page) is (?:only )?(?:available )?(?:for|to) (?:subscri|member)",
    ),
    "missing page": (
        r"(?:(?:error|fehler|erreur) )?404(?: error)?"
        r"|(?:(?:error )?404\W*)?(?:(?:page|file|article|content) )?not found(?:\W*404)?"
        r"|410 gone|(?:this )?domain (?:name )?(?:is )?for sale|seite nicht gefunden"
        r"|page (?:introuvable|non trouvée)|página no encontrada|страница не найдена"
        r"|页面不存在|页面未找到|找不到(?:页面|网页|網頁)|(?:お探しの)?ページが見つかりません(?:でした)?",
        r"(?:the|this|that) (?:requested )?(?:page|article|url)(?: (?:that )?you[\w' ]{1,30}?)? "
        r"(?:(?:could|can) ?(?:not|n?'t) be found|(?:was not|wasn't) found|does(?: not|n't) exist"
        r"|no longer exists|is no longer available|(?:has|might have|may have) been removed)"
        r"|we (?:could|can) ?(?:not|n?'t) (?:seem to )?find (?:the|that|this) page"
        r"|that page can't be found|this domain (?:is|may be) for sale",
    ),
}
_POLITE = r"(?:(?:oops|sorry|we're sorry|please|but)\W+)*"
_LOGIN = re.compile(r"/(?:wp-|service)?(?:log|sign)[-_]?(?:in|on)(?:\.\w+)?(?:/|$)|/authwall", re.I)
_HOME = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|home|default)(?:\.\w+)?)?/?", re.I)
_EMPTY_APP_ROOT = re.compile(
    rb"""id=["']?(?:root|app|__next|__nuxt)["']?[^<>]{0,200}>\s{0,200}</|<app-root""", re.I
)
_WAITING_FOR_SCRIPTS = re.compile(
    r"^loading\b.{0,30}$|(?:enable|requires?|turn on|activate|needs) javascript"
    r"|javascript (?:is (?:required|disabled)|must be enabled|enabled)",
    re.I | re.M,
)


def refusal(reading: Reading, final_url: str, asked: str = "") -> InputError | None:
    """Return the error that says why a page cannot be evidence, or None if it can.

    `asked` is the address that was requested, before any redirects.
    """
    kind = _kind_by_wording(reading) or (_kind_by_redirect(asked, final_url) if asked else "")
    page = asked or final_url or "This page"
    if kind in ("missing page", "home page"):
        how = "says that it is missing" if kind == "missing page" else "now leads to the home page"
        return NotFoundError(f"{page} {how}. Check the address, or use another source.")
    return InputError(f"{page} shows a {kind}, not its content. {UPLOAD_ADVICE}") if kind else None


def needs_javascript(content: bytes, reading: Reading) -> bool:
    """Return whether a web page is nearly empty and seems to fill itself in by running scripts."""
    if reading.format != HTML or not re.search(rb"<script", content, re.I):
        return False
    text = "\n".join(passage.text for passage in reading.passages)
    if len(text) > 400 or _prose_bytes(reading) > 200:
        return False
    return not text or bool(_EMPTY_APP_ROOT.search(content) or _WAITING_FOR_SCRIPTS.search(text))


def access_of(url: str, reading: Reading) -> Access:
    """Guess from its address and format how a visitor reaches the content, such as by a search."""
    if reading.modality in ("audio", "video"):
        return "media playback"
    if reading.format != HTML:
        return "download"
    parts = split_address(url)
    path, names = parts.path.lower(), {name.lower() for name, _ in parse_qsl(parts.query)}
    if re.search(r"youtube\.com$|youtu\.be$|vimeo\.com$|soundcloud\.com$", host_of(url)):
        return "media playback"
    view = r"/(?:maps?|viewer|(?:virtual-)?tour|streetview)(?:/|$)|[@#=/]-?\d+\.\d+[,/]-?\d+\.\d+"
    if re.search(view, f"{path}#{parts.fragment}") or names & {"lat", "bbox", "zoom"}:
        return "interactive view"
    if names & {"q", "s", "query", "search", "keyword", "keywords", "term", "wd"} or re.search(
        r"/search(?:\.\w+)?(?:/|$)", path
    ):
        return "site search"
    if any(re.match(r"filter|facet|(?:year|date|from|to|category|sort)$", name) for name in names):
        return "form or filter"
    if re.search(r"(?:^|&)(?:paged?|pg|offset|start)=\d|(?:^|&)cursor=", parts.query) or re.search(
        r"/page/\d+", path
    ):
        return "paging or scrolling"
    return "plain page"


def _prose_bytes(reading: Reading) -> int:
    """Return the size in bytes of the passages that are long enough to be paragraphs."""
    sizes = (len(passage.text.encode()) for passage in reading.passages)
    return sum(size for size in sizes if size >= _MIN_PARAGRAPH_BYTES)


def _kind_by_wording(reading: Reading) -> str:
    """Return the key of `_SIGNS` that a short page's title or sentences match, or else ""."""
    if reading.format != HTML or _prose_bytes(reading) > _MAX_PROSE_OF_A_NOTICE:
        return ""
    texts = [passage.text[:300].lower().replace("’", "'") for passage in reading.passages]
    titles = [*re.split(r" [-–—·:]+ |\||_", reading.title[:300].lower()), *texts[:1]]
    for kind, (title, sentence) in _SIGNS.items():
        # A menu may well begin with "Log in", or a comment box ask for it under a short notice.
        is_login = kind == "login wall"
        headings = titles[:-1] if is_login and texts else titles
        if any(re.fullmatch(rf"\W*{_POLITE}(?:{title})\W*", head) for head in headings) and (
            _prose_bytes(reading) < _MAX_PROSE_OF_A_NOTICE / 2 or kind == "missing page"
        ):
            return kind
        sentence_pattern = re.compile(rf"{_POLITE}(?:{sentence})")
        if len(texts) < 100 and any(sentence_pattern.match(text) for text in texts):
            return kind
    return ""


def _kind_by_redirect(asked: str, final_url: str) -> str:
    """Return "login wall" or "home page" if the request was redirected to one, or else ""."""
    before, after = split_address(asked), split_address(final_url)
    if _LOGIN.search(after.path) and not _LOGIN.search(before.path):
        return "login wall"
    # A short link, or a page that became a site of its own, rightly leads to another home page.
    deep = host_of(asked) == host_of(final_url) or before.path.strip("/").count("/") > 0
    at_home = _HOME.fullmatch(after.path) and not after.query and not after.fragment
    return "home page" if deep and at_home and not _HOME.fullmatch(before.path) else ""
