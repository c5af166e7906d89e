"""How strict the gate is in one repository."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.core.message import Message

POLICY_PATH = ".github/handoff.yml"


class Tier(StrEnum):
    LOW = "low"
    STANDARD = "standard"
    HIGH = "high"
    UNKNOWN = "UNKNOWN"  # treated as high


@dataclass(frozen=True)
class Risk:
    tier: Tier = Tier.STANDARD
    reason: Message | None = None

    @property
    def high(self) -> bool:
        return self.tier in (Tier.HIGH, Tier.UNKNOWN)


@dataclass(frozen=True)
class Policy:
    observe: bool = False
    exempt_authors: tuple[str, ...] = ("dependabot[bot]", "renovate[bot]")
    trusted_authors: tuple[str, ...] = (
        "claude[bot]",
        "chatgpt-codex-connector[bot]",
        "Copilot",
        "cursor[bot]",
        "devin-ai-integration[bot]",
        "google-labs-jules[bot]",
    )
    roles: Mapping[str, frozenset[str]] | None = None  # by `id_key` of the role
    risk: Mapping[Tier, Sequence[str]] | None = None
    error: Message | None = None  # why the file could not be read; the rest is then the default

    def exempts(self, login: str | None) -> bool:
        return _listed(login, self.exempt_authors)

    def trusts(self, login: str | None) -> bool:
        return _listed(login, self.trusted_authors)


def _listed(login: str | None, logins: tuple[str, ...]) -> bool:
    return login is not None and login.casefold() in (listed.casefold() for listed in logins)
