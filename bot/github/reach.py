"""The repositories that a person can reach through the App, asked with their own token."""

from collections.abc import Iterator
from typing import Any

from bot.core.model import Repository
from bot.github import shapes
from bot.github.api import Api
from bot.github.errors import known_shape


def reachable(api: Api) -> Iterator[Repository]:
    """Fetched as they are consumed."""
    with known_shape():
        for installation in _installations(api):
            yield from _repositories(api, installation)


@known_shape()
def reaches(api: Api, repository: Repository) -> bool:
    """For a repository that the person can see, as anyone can see a public one: whether the App is installed on it."""
    owner = repository.name.partition("/")[0].casefold()
    return any(
        each["repository_selection"] == "all" or repository.id in (found.id for found in _repositories(api, each))
        for each in _installations(api)
        if ((each["account"] or {}).get("login") or "").casefold() == owner
    )


def _installations(api: Api) -> Iterator[Any]:
    return (each for each in api.pages("/user/installations", "installations") if not each.get("suspended_at"))


def _repositories(api: Api, installation: Any) -> Iterator[Repository]:
    return map(shapes.repository, api.pages(f"/user/installations/{installation['id']}/repositories", "repositories"))
