"""Requests to GitHub: PyGithub's requester, without its sleeps and resends, plus ETags, paging and redirects."""

import json
import logging
import queue
import threading
import time
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import urlencode, urlsplit

import requests
from cachetools import LRUCache
from github import Github
from github.Requester import Requester

from bot import __version__
from bot.github.errors import GitHubError, NotFoundError, RateLimitedError
from bot.language import tr

API_VERSION = "2022-11-28"
PAGE_SIZE = 100
TIMEOUT_SECONDS = 15
CACHE_BYTES = 16 * 2**20
_ENTRY_BYTES = 1000  # what an entry costs besides its text

logging.getLogger("github").setLevel(logging.WARNING)  # it logs to stderr at INFO by itself


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    text: str


@dataclass(frozen=True)
class Quota:
    remaining: int
    limit: int
    resets_at: float


class Connections:
    """One per process. Lends each request a client of its own, since PyGithub's are not thread-safe."""

    def __init__(self, base_url: str) -> None:
        self.base_url = base_url.rstrip("/")
        self._idle: queue.LifoQueue[Requester] = queue.LifoQueue()
        self._cache: LRUCache[tuple[str, str], tuple[dict[str, str], bytes]] = LRUCache(
            CACHE_BYTES, getsizeof=lambda entry: len(entry[1]) + _ENTRY_BYTES
        )
        self._cache_lock = threading.Lock()

    def send(self, method: str, url: str, headers: Mapping[str, str], body: object) -> Response:
        """One request. A redirect is followed with the same method and body: nothing was written at the old address."""
        for _ in range(4):
            response = self._exchange(method, url, headers, body)
            if response.status not in (301, 302, 307, 308) or "location" not in response.headers:
                return response
            url = response.headers["location"]
        raise GitHubError(tr("GitHub redirected a request in a circle"), response.status)

    def cached(self, key: tuple[str, str]) -> Response | None:
        with self._cache_lock:
            entry = self._cache.get(key)
        return Response(200, entry[0], zlib.decompress(entry[1]).decode()) if entry else None

    def remember(self, key: tuple[str, str], response: Response) -> None:
        if "etag" not in response.headers:
            return
        packed = zlib.compress(response.text.encode(), 1)  # a page of pull requests is megabytes of repetition
        if len(packed) < CACHE_BYTES // 4:
            kept = {name: response.headers[name] for name in ("etag", "link") if name in response.headers}
            with self._cache_lock:
                self._cache[key] = kept, packed

    def _exchange(self, method: str, url: str, headers: Mapping[str, str], body: object) -> Response:
        host = urlsplit(self.base_url).hostname
        if not url.startswith("/") and urlsplit(url).hostname != host:
            raise GitHubError(tr("GitHub pointed to another host than {host}; check GITHUB_API_URL", host=host))
        try:
            requester = self._idle.get_nowait()
        except queue.Empty:
            requester = self._new_requester()
        try:
            return Response(*requester.requestJson(method, url, headers=dict(headers), input=body))
        except requests.RequestException as error:
            cause = tr("GitHub did not answer at {host} ({error})", host=host, error=type(error).__name__)
            raise GitHubError(cause) from error
        except RuntimeError as error:  # PyGithub refuses a 301 to another host or scheme
            raise GitHubError(
                tr("GitHub pointed to another address than {url}; check GITHUB_API_URL", url=self.base_url)
            ) from error
        finally:
            self._idle.put(requester)

    def _new_requester(self) -> Requester:
        return Github(
            base_url=self.base_url,
            user_agent=f"handoff/{__version__}",
            api_version=API_VERSION,
            timeout=TIMEOUT_SECONDS,
            retry=0,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester


class Credential(Protocol):
    @property
    def name(self) -> str:
        """Whose view of GitHub this is; cached responses are kept apart by it."""

    def token(self) -> str: ...

    def renew(self, refused: str) -> bool:
        """Drop a token that GitHub refused. True if a new one is worth trying."""


class Api:
    """GitHub as one identity sees it. Every read is confirmed by GitHub, at no cost when nothing changed."""

    def __init__(self, connections: Connections, credential: Credential | None) -> None:
        self._connections = connections
        self._credential = credential
        self.quota: Quota | None = None

    def get(self, path: str, **query: str | int) -> Any:
        return _parsed(self._read(f"{path}?{urlencode(query)}" if query else path))

    def find(self, path: str, **query: str | int) -> Any:
        """Like `get`, but None where there is no such thing."""
        try:
            return self.get(path, **query)
        except NotFoundError:
            return None

    def pages(self, path: str, under: str | None = None, **query: str | int) -> Iterator[Any]:
        """Every item of a list, fetched as it is consumed. `under` names the list within an object."""
        url: str | None = f"{path}?{urlencode({**query, 'per_page': PAGE_SIZE})}"
        while url:
            response = self._read(url)
            page = _parsed(response)
            yield from page[under] if under else page
            links = requests.utils.parse_header_links(response.headers.get("link", ""))
            url = next((link["url"] for link in links if link.get("rel") == "next"), None)

    def write(self, method: str, path: str, body: object = None) -> Any:
        """Sent once. If the reply is lost, the caller must look before it writes again."""
        return _parsed(self._send(method, path, {}, body))

    def _read(self, url: str) -> Response:
        key = (self._credential.name if self._credential else "", url)
        cached = self._connections.cached(key)
        # An ETag covers one page's items, so a full last page would hide the page that has since appeared after it.
        if cached and "per_page=" in url and 'rel="next"' not in cached.headers.get("link", "") and _is_full(cached):
            cached = None
        response = self._send("GET", url, {"If-None-Match": cached.headers["etag"]} if cached else {}, None)
        if response.status == 304 and cached:
            return cached
        self._connections.remember(key, response)
        return response

    def _send(self, method: str, url: str, headers: Mapping[str, str], body: object, renewed: bool = False) -> Response:
        token = self._credential.token() if self._credential else None
        sent = {"Accept": "application/vnd.github+json", **headers}
        if token:
            sent["Authorization"] = f"Bearer {token}"
        response = self._connections.send(method, url, sent, body)
        if response.status == 401 and not renewed and self._credential and token and self._credential.renew(token):
            return self._send(method, url, headers, body, renewed=True)
        self.quota = _quota(response.headers) or self.quota
        if response.status >= 300 and response.status != 304:
            raise _error(response)
        return response


def _is_full(response: Response) -> bool:
    page = _parsed(response)
    return isinstance(page, list) and len(page) >= PAGE_SIZE


def _parsed(response: Response) -> Any:
    try:
        return json.loads(response.text) if response.text else None
    except ValueError:
        raise GitHubError(tr("GitHub's answer was not JSON; check GITHUB_API_URL"), response.status) from None


def _quota(headers: Mapping[str, str]) -> Quota | None:
    try:
        remaining, limit, reset = (float(headers[f"x-ratelimit-{name}"]) for name in ("remaining", "limit", "reset"))
    except (KeyError, ValueError):
        return None
    return Quota(int(remaining), int(limit), reset)


def _error(response: Response) -> GitHubError:
    status, headers = response.status, response.headers
    try:
        message = str(json.loads(response.text)["message"])[:200]
    except (ValueError, KeyError, TypeError):
        message = tr("no message")
    if status in (403, 429):
        if headers.get("retry-after", "").isdecimal():
            return RateLimitedError(status, int(headers["retry-after"]))
        if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
            return RateLimitedError(status, int(headers["x-ratelimit-reset"]) - time.time() + 1)
        if status == 429 or "rate limit" in message.lower():
            return RateLimitedError(status, None)
    kind = NotFoundError if status in (404, 410) else GitHubError
    return kind(tr("GitHub answered {status}: {message}", status=status, message=message), status, message)
