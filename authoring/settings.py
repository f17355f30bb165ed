"""A workspace's settings: backtrail.toml, and the BACKTRAIL_… variables that override it."""

import difflib
import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, get_args
from urllib.parse import urlsplit

import tomlkit
from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from authoring.atomic_files import atomic_write
from authoring.errors import InputError, StorageError
from schemas.base import Model
from schemas.protocol import Mode
from schemas.records import Thinking

FILE_NAME = "backtrail.toml"


class DatabaseSettings(Model):
    url: str | None = Field(default=None, description="Default: SQLite, in the workspace.")


class ServerSettings(Model):
    url: str = Field(default="", description="Where people open the app, if not on this machine.")

    @field_validator("url")
    @classmethod
    def _is_origin(cls, url: str) -> str:
        url = url.strip().lower().rstrip("/")
        if url and not re.fullmatch(r"https?://[a-z0-9.-]+(:\d+)?", url):
            raise ValueError(
                'give an address with no path, such as "https://backtrail.example.org"'
            )
        return re.sub(r"^(https:.*):443$|^(http:.*):80$", r"\1\2", url)  # as browsers write it


class GraphSettings(Model):
    kind: Literal["wikidata", "wikibase", "embedded"] = Field(
        default="wikidata", description="Where items and facts come from."
    )
    sparql_url: str | None = Field(default=None, description="Default: Wikidata's query service.")
    api_url: str | None = Field(default=None, description="Default: Wikidata's Action API.")

    @model_validator(mode="after")
    def _has_addresses(self) -> Self:
        if self.kind == "wikibase" and not (self.sparql_url and self.api_url):
            raise ValueError('kind = "wikibase" needs both sparql_url and api_url')
        return self


@dataclass(frozen=True, kw_only=True)
class SearchEngine:
    """What the settings, their screen and the search check need to know about an engine."""

    module: str
    """The engine's client in `outside/search/`, which has `first_page(settings, root, query)`."""
    title: str
    """The engine's name in a sentence."""
    label: str
    """The words for the engine on the settings screen."""
    address: Literal["required", "optional", "none"]
    """Whether the engine takes the `url` setting."""
    is_local: bool = False
    """A local engine has neither a region nor a rate to set."""
    proves_empty_pages: bool = False
    """The client itself tells an empty page from a refusal, so no control search is needed."""


EngineName = Literal["ddgs", "searxng", "brave", "serper", "corpus"]
SEARCH_ENGINES: dict[EngineName, SearchEngine] = {
    "ddgs": SearchEngine(
        module="keyless",
        title="ddgs",
        label="DuckDuckGo, or another keyless engine if it refuses",
        address="none",
        proves_empty_pages=True,
    ),
    "searxng": SearchEngine(
        module="searxng", title="SearXNG", label="Our own SearXNG", address="required"
    ),
    "brave": SearchEngine(
        module="brave", title="Brave", label="Brave (key in BRAVE_API_KEY)", address="optional"
    ),
    "serper": SearchEngine(
        module="serper",
        title="Serper",
        label="Google, through Serper (key in SERPER_API_KEY)",
        address="optional",
    ),
    "corpus": SearchEngine(
        module="local_corpus",
        title="corpus",
        label="The documents loaded into this workspace",
        address="none",
        is_local=True,
        proves_empty_pages=True,
    ),
}


class SearchSettings(Model):
    engine: EngineName = Field(default="ddgs", description="What answers searches.")
    url: str | None = Field(default=None, description="The engine's base address, if it has one.")
    region: str = Field(default="", description="Country and language, such as `us-en`.")
    per_minute: float | None = Field(
        default=None, ge=1, allow_inf_nan=False, description="The most searches in a minute."
    )
    read_pages: bool = Field(default=False, description="Scan the pages behind the results too.")
    keep_results: bool = Field(default=True, description="Store titles, snippets and addresses.")

    @field_validator("region")
    @classmethod
    def _is_region(cls, region: str) -> str:
        parts = region.strip().lower().split("-")
        if region.strip() and not re.fullmatch("[a-z]{2}-[a-z]{2}", "-".join(parts)):
            raise ValueError('give a country and a language, such as "us-en" or "br-pt"')
        return "-".join(parts)

    @model_validator(mode="after")
    def _has_address(self) -> Self:
        engine = SEARCH_ENGINES[self.engine]
        if engine.address == "required" and not self.url:
            raise ValueError(f'engine = "{self.engine}" needs the url of your {engine.title}')
        return self


class FetchSettings(Model):
    allow_hosts: tuple[str, ...] = Field(
        default=(), description="Private hosts that sources may come from."
    )
    archive_url: str = Field(
        default="https://web.archive.org",
        description='The Wayback Machine that is asked for dead pages; "" or "off" for none.',
    )

    @field_validator("archive_url")
    @classmethod
    def _is_address(cls, url: str) -> str:
        if url in ("", "off"):  # an empty variable counts as unset, so it needs a word
            return ""
        if not url.startswith(("http://", "https://")):
            raise ValueError('give an address that starts with https://, or "off"')
        return url.rstrip("/")


class SpeechSettings(Model):
    # The smallest size that does well outside English, and still keeps up on a laptop.
    model: str = Field(
        default="small", description='A faster-whisper size or folder; "" or "off" for none.'
    )

    @field_validator("model")
    @classmethod
    def _may_be_off(cls, model: str) -> str:
        return "" if model == "off" else model


VENDOR_HOSTS = {
    "openai": "api.openai.com",
    "openai-chat": "api.openai.com",
    "openai-responses": "api.openai.com",
    "anthropic": "api.anthropic.com",
    "google": "generativelanguage.googleapis.com",
}
"""The server that each vendor's provider uses, unless a model has a `base_url`."""


class ModelSettings(Model):
    model: str = Field(description="`provider:name`, such as `openai-chat:smol`.")
    base_url: str | None = Field(default=None, description="A server other than the provider's.")
    thinking: Thinking = Field(
        default="high", description="How much it is asked to reason, if it can."
    )
    max_tokens: int | None = Field(
        default=None,
        gt=0,
        description="The longest reply, with reasoning. Default: 32,000 if reasoning is asked "
        "for, else 16,000.",
    )
    max_input_tokens: int = Field(
        default=100_000, gt=0, description="The longest prompt for it, when it judges reports."
    )
    images: bool | None = Field(
        default=None, description="It takes images. Default: yes, unless it has a base_url."
    )
    input_price: float | None = Field(
        default=None, ge=0, allow_inf_nan=False, description="US dollars a million tokens read."
    )
    output_price: float | None = Field(
        default=None, ge=0, allow_inf_nan=False, description="US dollars a million tokens written."
    )
    per_minute: int | None = Field(default=None, gt=0, description="The most calls in a minute.")
    max_searches: int = Field(
        default=50, gt=0, description="The most searches that OpenAI or Anthropic runs for one try."
    )

    @model_validator(mode="after")
    def _has_both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both input_price and output_price, or neither")
        return self

    @property
    def provider(self) -> str:
        """The part of `model` before the colon, such as `openai-chat`."""
        return self.model.partition(":")[0]

    @property
    def sees(self) -> bool:
        """Whether the model takes images. If unset, it does unless it has a `base_url`."""
        return not self.base_url if self.images is None else self.images

    @property
    def service(self) -> str:
        """The name of whoever receives the model's prompts: its provider, or its own server."""
        provider = self.provider
        if self.base_url:
            server = urlsplit(self.base_url).netloc.rpartition("@")[2].lower()
            # A vendor also has regional addresses, such as eu.api.openai.com.
            host = "." + server.removesuffix(":443").rstrip(".")
            vendors = (name for name, home in VENDOR_HOSTS.items() if host.endswith(f".{home}"))
            provider = next(vendors, "")
            if not provider:
                return re.sub("^localhost(?=:|$)", "127.0.0.1", server) or self.base_url
        return provider.partition("-")[0]  # `openai-chat` and `openai` are one vendor.

    def token_limit(self, *, reasoning: bool) -> int:
        """Return the `max_tokens` to send with a request.

        The default is lower without reasoning, since some models that cannot reason refuse the
        higher.
        """
        return self.max_tokens or (32_000 if reasoning else 16_000)


class PanelMember(Model):
    model: str = Field(description="A name under `[models]`.")
    mode: Mode = Field(default="closed-book", description="How it may look for the answer.")


class JudgeSettings(Model):
    model: str | None = Field(default=None, description="A name under `[models]`.")


class AuthorSettings(Model):
    model: str | None = Field(default=None, description="The co-author: a name under `[models]`.")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BACKTRAIL_",
        env_nested_delimiter="_",
        env_nested_max_split=1,
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
    )

    contact: str = Field(default="", description="Your e-mail or site, sent to Wikimedia.")
    practice: bool = Field(default=False, description="Marks everything here as invented.")
    concurrency: int = Field(default=8, ge=1, le=256, description="Questions checked at a time.")
    spending_cap: float | None = Field(
        default=None, gt=0, description="US dollars for one run over many questions."
    )
    database: DatabaseSettings = DatabaseSettings()
    server: ServerSettings = ServerSettings()
    graph: GraphSettings = GraphSettings()
    search: SearchSettings = SearchSettings()
    fetch: FetchSettings = FetchSettings()
    speech: SpeechSettings = SpeechSettings()
    models: dict[str, ModelSettings] = {}
    panel: tuple[PanelMember, ...] = ()
    judge: JudgeSettings = JudgeSettings()
    author: AuthorSettings = AuthorSettings()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def judge_model(self) -> ModelSettings | None:
        return self.models[self.judge.model] if self.judge.model else None

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        for name in (*(member.model for member in self.panel), self.judge.model, self.author.model):
            if name is not None and name not in self.models:
                raise ValueError(f"the model {name!r} is used, but there is no [models.{name}]")
        return self


_loaded: dict[Path, tuple[str, Settings]] = {}


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a TOML file, or raise InputError with the reason why it cannot be read."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Mend that line.") from error


def load_settings(root: Path) -> Settings:
    """Return a workspace's settings, from its file and the environment.

    The app calls this at every click, so they are validated again only when either has changed.
    """
    path = root / FILE_NAME
    values = read_toml(path) if path.exists() else {}
    overrides = [name for name in os.environ if name.upper().startswith("BACKTRAIL_")]
    given = repr((values, [(name, os.environ[name]) for name in overrides]))
    if (known := _loaded.get(path)) is None or known[0] != given:
        known = _loaded[path] = (given, _validate(values, path))
    return known[1]


def save_settings(root: Path, changes: dict[str, Any]) -> None:
    """Replace top-level keys in the settings file, keeping its other keys and its comments.

    An empty value removes its key. Nothing is written unless the result is valid.
    """
    path = root / FILE_NAME
    document = tomlkit.document()
    if path.exists():
        read_toml(path)  # for its plain errors
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    for key, value in changes.items():
        if value:
            document[key] = value
        else:
            document.pop(key, None)
    text = tomlkit.dumps(document)
    _validate(tomllib.loads(text), path)
    if not root.is_dir():
        raise StorageError(f"Cannot write {path}: its folder is gone. Check the disk.")
    # A database url can hold a password, so a new file is private and an old one keeps its mode.
    with atomic_write(path, path.stat().st_mode if path.exists() else 0o600) as stream:
        stream.write(text.encode())


def _validate(values: dict[str, Any], path: Path) -> Settings:
    where = f"{path} (or a BACKTRAIL_ variable)"
    if private := [key for key in values if key.startswith("_")]:
        # BaseSettings would take these for its own options.
        raise InputError(f"{where}: unknown key {private[0]!r}.")
    try:
        return Settings(**values)
    except ValidationError as error:
        raise InputError(f"{where}: {explain_validation_error(error, Settings)}") from error
    except SettingsError as error:
        raise InputError(f"{where}: {error}. A list or a table is written as JSON.") from error


def explain_validation_error(error: ValidationError, model: type[BaseModel]) -> str:
    """Describe a validation error's first problem. For an unknown key, suggest the nearest one."""
    problems = error.errors()
    problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    key = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        table = problem["loc"][:-1]
        missing = [p["loc"] for p in problems if p["type"] == "missing"]
        known = [str(loc[-1]) for loc in missing if loc[:-1] == table] or _keys(model, table)
        nearest = difflib.get_close_matches(str(problem["loc"][-1]), known, n=1, cutoff=0)
        return f"unknown key {key!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else "")
    message = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {message}." if key else f"{message}."


def _keys(model: type[BaseModel], path: tuple[int | str, ...]) -> list[str]:
    """Return the keys that are allowed in the nested table that `path` leads to."""
    for part in path:
        if field := model.model_fields.get(str(part)):
            for inner in (field.annotation, *get_args(field.annotation)):
                if isinstance(inner, type) and issubclass(inner, BaseModel):
                    model = inner
    return list(model.model_fields)
