"""How strict the gate is in one repository."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    observe: bool = False
    exempt_authors: tuple[str, ...] = ("dependabot[bot]", "renovate[bot]")
    trusted_authors: tuple[str, ...] = ("claude[bot]", "chatgpt-codex-connector[bot]", "Copilot", "cursor[bot]")
    roles: Mapping[str, frozenset[str]] | None = None  # by `id_key` of the role

    def exempts(self, login: str | None) -> bool:
        return _listed(login, self.exempt_authors)

    def trusts(self, login: str | None) -> bool:
        return _listed(login, self.trusted_authors)


def _listed(login: str | None, logins: tuple[str, ...]) -> bool:
    return login is not None and login.casefold() in (listed.casefold() for listed in logins)
