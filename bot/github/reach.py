"""The repositories that a person can reach through the App, asked with their own token."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from bot.core.model import Repository
from bot.github import shapes
from bot.github.api import Api
from bot.github.errors import known_shape
from bot.github.repo import Repo


def reachable(api: Api) -> Iterator[Repository]:
    """Fetched as they are consumed."""
    with known_shape():
        for installation in _installations(api):
            yield from _repositories(api, installation)


@known_shape()
def reach(api: Api, name: str) -> Repository | None:
    """None for a repository that the person can see, as anyone can a public one, but that lacks the App."""
    with ThreadPoolExecutor(1) as pool:
        installations = pool.submit(lambda: list(_installations(api)))
        repository = Repo(api, f"/repos/{name}").about()
    owner = repository.name.partition("/")[0].casefold()
    has_app = any(
        each["repository_selection"] == "all" or repository.id in (found.id for found in _repositories(api, each))
        for each in installations.result()
        if ((each["account"] or {}).get("login") or "").casefold() == owner
    )
    return repository if has_app else None


def _installations(api: Api) -> Iterator[Any]:
    return (each for each in api.pages("/user/installations", "installations") if not each.get("suspended_at"))


def _repositories(api: Api, installation: Any) -> Iterator[Repository]:
    return map(shapes.repository, api.pages(f"/user/installations/{installation['id']}/repositories", "repositories"))
