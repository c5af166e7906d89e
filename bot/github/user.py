"""GitHub as the person or agent at the command line sees it."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from bot.core.refusal import RefusalError
from bot.github.api import Api, Connections
from bot.github.repo import Repo
from bot.language import tr


@dataclass(frozen=True)
class _Token:
    value: str
    name: str = "user"

    def token(self) -> str:
        return self.value

    def renew(self, refused: str) -> bool:
        return False


def user_api() -> Api:
    url = os.environ.get("GITHUB_API_URL", "").strip() or "https://api.github.com"
    host = None
    with suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname if parts.scheme in ("http", "https") and parts.port != 0 else None
    if not host:
        raise RefusalError("ERROR", tr("GITHUB_API_URL is not a web address."), tr("Write it as https://HOST/api/v3."))
    return Api(Connections(url), _Token(_find_token(host.removeprefix("api."))))


def named_repo(api: Api, name: str) -> Repo:
    return Repo(api, f"/repos/{quote(name)}")


def _find_token(host: str) -> str:
    token = os.environ.get("GH_TOKEN", "").strip() or os.environ.get("GITHUB_TOKEN", "").strip()
    if not token:
        with suppress(OSError, subprocess.SubprocessError):
            command = ["gh", "auth", "token", "--hostname", host]
            token = subprocess.run(command, capture_output=True, text=True, timeout=15, check=True).stdout.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise RefusalError(
            "UNVERIFIED",
            tr("There is no usable GitHub token, so the pull request cannot be read."),
            tr("Set GH_TOKEN, or run `gh auth login`. With `--header FILE`, no token is needed."),
        )
    return token
