"""Requests to GitHub: PyGithub's requester, without its sleeps and resends, plus ETags, paging and redirects."""

import copy
import json
import logging
import math
import queue
import re
import threading
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self
from urllib.parse import urlencode, urlsplit

import requests
from cachetools import LRUCache
from github import Github
from github.Requester import Requester

from bot import __version__, clock
from bot.github.errors import CommentLimitError, GitHubError, NotFoundError, RateLimitedError, known_shape
from bot.language import N_

API_VERSION = "2022-11-28"
PAGE_SIZE = 100
TIMEOUT_SECONDS = 15
CACHE_BYTES = 16 * 2**20
SECONDARY_LIMIT_SECONDS = 60  # what GitHub asks for when its answer names no time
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
        raise GitHubError(N_("GitHub redirected a request in a circle"), response.status)

    def cached(self, key: tuple[str, str]) -> Response | None:
        with self._cache_lock:
            entry = self._cache.get(key)
        return Response(200, entry[0], zlib.decompress(entry[1]).decode()) if entry else None

    def remember(self, key: tuple[str, str], response: Response) -> None:
        if "etag" not in response.headers:
            return
        packed = zlib.compress(response.text.encode(), 1)  # A page of pull requests can be megabytes.
        if len(packed) < CACHE_BYTES // 4:
            kept = {name: response.headers[name] for name in ("etag", "link") if name in response.headers}
            with self._cache_lock:
                self._cache[key] = kept, packed

    def _exchange(self, method: str, url: str, headers: Mapping[str, str], body: object) -> Response:
        host = urlsplit(self.base_url).hostname
        if not url.startswith("/") and urlsplit(url).hostname != host:
            raise GitHubError(N_("GitHub pointed to another host than {host}; check GITHUB_API_URL"), host=host)
        try:
            requester = self._idle.get_nowait()
        except queue.Empty:
            requester = self._new_requester()
        try:
            return Response(*requester.requestJson(method, url, headers=dict(headers), input=body))
        except requests.RequestException as error:
            cause = N_("GitHub did not answer at {host} ({error})")
            raise GitHubError(cause, host=host, error=type(error).__name__) from error
        except RuntimeError as error:  # PyGithub refuses a 301 to another host or scheme
            raise GitHubError(
                N_("GitHub pointed to another address than {url}; check GITHUB_API_URL"), url=self.base_url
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


@dataclass(frozen=True)
class FixedToken:
    """A credential that cannot be renewed."""

    value: str = field(repr=False)
    name: str = "user"

    def token(self) -> str:
        return self.value

    def renew(self, refused: str) -> bool:
        return False


class Api:
    """GitHub as one identity sees it. Every read is confirmed by GitHub, at no cost when nothing changed."""

    def __init__(self, connections: Connections, credential: Credential | None) -> None:
        self._connections = connections
        self._credential = credential
        self.quota: Quota | None = None
        self.calls = 0  # how many requests have been sent
        self.writes = 0  # how many of them were no reads
        self.lacking: set[str] = set()  # the permissions that GitHub named when it refused one, as `issues=write`
        self._no_comments_until = 0.0
        self._comments_refused = 0  # in a row
        self._deadline = math.inf

    def until(self, deadline: float) -> Self:
        """The same view, which sends no request after that time."""
        limited = copy.copy(self)
        limited._deadline = deadline
        return limited

    def get(self, path: str, **query: str | int) -> Any:
        return _parsed(self._read(f"{path}?{urlencode(query)}" if query else path))

    def confirms(self, path: str) -> bool:
        """For the calls that answer yes with an empty 204, and no with a 404."""
        try:
            return self._send("GET", path, {}, None).status == 204
        except NotFoundError:
            return False

    def find(self, path: str, **query: str | int) -> Any:
        """Like `get`, but None where there is no such thing."""
        try:
            return self.get(path, **query)
        except NotFoundError:
            return None

    def pages(self, path: str, /, under: str | None = None, **query: str | int) -> Iterator[Any]:
        """Every item of a list, fetched as it is consumed. `under` names the list within an object.

        Only the query of a link is followed. Its path is `/repositories/ID/…`, which some proxies refuse.
        """
        url: str | None = f"{path}?{urlencode({**query, 'per_page': PAGE_SIZE})}"
        while url:
            response = self._read(url)
            yield from _items(_parsed(response), under)
            links = requests.utils.parse_header_links(response.headers.get("link", ""))
            url = next((f"{path}?{urlsplit(link['url']).query}" for link in links if link.get("rel") == "next"), None)

    def write(self, method: str, path: str, body: object = None) -> Any:
        """Sent once. If the reply is lost, the caller must look before it writes again."""
        response = self._send(method, path, {}, body)
        return _parsed(response) if response.text else None

    def write_comment(self, method: str, path: str, body: object = None) -> Any:
        """Like `write`, for comments and reactions. After GitHub has limited those, none is sent until it is time."""
        if (wait := self._no_comments_until - clock.now()) > 0:
            raise CommentLimitError(429, wait)
        try:
            written = self.write(method, path, body)
        except RateLimitedError as error:
            if error.quota_spent:
                raise
            wait = limit_wait(error, self._comments_refused)
            self._no_comments_until, self._comments_refused = clock.now() + wait, self._comments_refused + 1
            raise CommentLimitError(error.status, wait) from error
        self._comments_refused = 0
        return written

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
        if clock.now() > self._deadline:
            raise GitHubError(N_("GitHub was too slow for this call to end in time"))
        token = self._credential.token() if self._credential else None
        sent = {"Accept": "application/vnd.github+json", **headers}
        if token:
            sent["Authorization"] = f"Bearer {token}"
        self.calls += 1
        self.writes += method != "GET"
        response = self._connections.send(method, url, sent, body)
        if response.status == 401 and not renewed and self._credential and token and self._credential.renew(token):
            return self._send(method, url, headers, body, renewed=True)
        self.quota = _quota(response.headers) or self.quota
        if response.status == 403 and "not accessible" in response.text:
            self.lacking.update(re.findall(r"\w+=\w+", response.headers.get("x-accepted-github-permissions", "")))
        if response.status >= 300 and response.status != 304:
            raise _error(response)
        return response


def limit_wait(error: RateLimitedError, earlier_refusals: int) -> float:
    """The seconds that GitHub asks for. If it names no time, the wait doubles with each refusal."""
    wait = error.wait_seconds
    return min(SECONDARY_LIMIT_SECONDS * 2 ** min(earlier_refusals, 4) if wait is None else max(wait, 1), 3700)


@known_shape()
def _items(page: Any, under: str | None) -> list[Any]:
    items = page[under] if under else page
    if not isinstance(items, list):
        raise TypeError(type(items))
    return items


def _is_full(response: Response) -> bool:
    page = _parsed(response)
    return isinstance(page, list) and len(page) >= PAGE_SIZE


def _parsed(response: Response) -> Any:
    try:
        return json.loads(response.text)
    except ValueError:
        raise GitHubError(N_("GitHub's answer was not JSON; check GITHUB_API_URL"), response.status) from None


def _quota(headers: Mapping[str, str]) -> Quota | None:
    try:
        remaining, limit, reset = (float(headers[f"x-ratelimit-{name}"]) for name in ("remaining", "limit", "reset"))
    except (KeyError, ValueError):
        return None
    return Quota(int(remaining), int(limit), reset)


def _error(response: Response) -> GitHubError:
    status, headers = response.status, response.headers
    message, codes = _explanation(response.text)
    throttled = "abuse" in codes or "rate limit" in message.lower()
    if status in (403, 429) or (status == 422 and throttled):
        spent = headers.get("x-ratelimit-remaining") == "0"
        if headers.get("retry-after", "").isdecimal():
            return RateLimitedError(status, int(headers["retry-after"]), quota_spent=spent)
        if spent and headers.get("x-ratelimit-reset", "").isdecimal():
            return RateLimitedError(status, int(headers["x-ratelimit-reset"]) - clock.now() + 1, quota_spent=True)
        if status == 429 or throttled:
            return RateLimitedError(status, None)
    kind = NotFoundError if status in (404, 410) else GitHubError
    return kind(N_("GitHub answered {status}: {message}"), status, message)


def _explanation(text: str) -> tuple[str, set[object]]:
    """An error's message and codes. A 422 says only "Validation Failed", and gives its causes in `errors`."""
    try:
        body = json.loads(text)
        errors = body.get("errors") or []
        causes = [
            each if isinstance(each, dict) else {"message": each}
            for each in ([errors] if isinstance(errors, str) else errors)
        ]
        details = [cause.get("message") or f"{cause.get('field')} {cause.get('code')}" for cause in causes]
        return "; ".join([body["message"], *details])[:300], {cause.get("code") for cause in causes}
    except (ValueError, KeyError, TypeError, AttributeError):
        return "", set()
