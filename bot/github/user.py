"""GitHub as the person or agent at the command line sees it. The server and the token are chosen as `gh` does."""

import os
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote, urlsplit

from bot.core.refusal import RefusalError
from bot.github.api import Api, Connections, FixedToken
from bot.github.repo import Repo
from bot.language import tr

_GITHUB = "github.com"


def user_api(named_host: str | None) -> Api:
    url, token = choose_server(named_host, os.environ)
    return Api(Connections(url), FixedToken(token))


def token_api(url: str, token: str) -> Api:
    _server_in(url)
    return Api(Connections(url), FixedToken(token))


def choose_server(named_host: str | None, settings: Mapping[str, str]) -> tuple[str, str]:
    """The API's address and a token for it.

    GITHUB_API_URL comes first, then the host that the repository's name or remote gives, then GH_HOST.
    """
    work_host = _site(named_host or _first(settings, "GH_HOST"))
    if url := _first(settings, "GITHUB_API_URL"):
        host = _site(_server_in(url))
        is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
        return url, _find_token(settings, host, is_local=is_local, may_borrow=not _is_cloud(work_host))
    host = work_host or _GITHUB
    return f"https://api.{host}" if _is_cloud(host) else f"https://{host}/api/v3", _find_token(settings, host)


def named_repo(api: Api, name: str) -> Repo:
    return Repo(api, f"/repos/{quote(name)}")


def _first(settings: Mapping[str, str], *names: str) -> str:
    return next((value for name in names if (value := settings.get(name, "").strip())), "")


def _server_in(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    raise RefusalError("ERROR", tr("GITHUB_API_URL is not a web address."), tr("Write it as https://HOST/api/v3."))


def _site(host: str) -> str:
    """The name that `gh` knows a server by: `github.com` for `ssh.github.com`, `x.ghe.com` for `api.x.ghe.com`."""
    host = host.lower().removeprefix("https://").rstrip("/").removesuffix(":443")
    found = re.search(r"(?:^|\.)(github\.com|[^.]+\.ghe\.com)$", host)
    return found[1] if found else host


def _is_cloud(host: str) -> bool:
    return host == _GITHUB or host.endswith(".ghe.com")


def _find_token(settings: Mapping[str, str], host: str, *, is_local: bool = False, may_borrow: bool = False) -> str:
    """GH_TOKEN is github.com's. Another server gets it only on this machine, or as a last resort if it `may_borrow`.

    That is when GITHUB_API_URL names the server and the work is not on github.com, as in that server's own Actions.
    """
    usual = _first(settings, "GH_TOKEN", "GITHUB_TOKEN")
    own = usual if _is_cloud(host) else _first(settings, "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
    token = own or (usual if is_local else "") or _token_of_gh(host) or (usual if may_borrow else "")
    if not (token and token.isascii() and token.isprintable()):
        raise RefusalError(
            "UNVERIFIED",
            tr("There is no usable GitHub token for {host}, so the pull request cannot be read.", host=host),
            tr(
                "Set {variable}, or run `gh auth login`. With `--header FILE`, no token is needed.",
                variable="GH_TOKEN" if _is_cloud(host) or is_local else "GH_ENTERPRISE_TOKEN",
            ),
        )
    return token


def _token_of_gh(host: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["gh", "auth", "token", "--hostname", host]
        return subprocess.run(command, capture_output=True, text=True, timeout=15, check=True).stdout.strip()
    return ""
