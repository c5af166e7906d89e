"""How a call to GitHub fails."""

from bot.core.model import UnreadableError
from bot.language import tr


class GitHubError(UnreadableError):
    """GitHub refused or did not answer (status 0). Trying again later may help."""

    def __init__(self, message: str, status: int = 0, said: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.said = said  # GitHub's own words, which are never translated


class NotFoundError(GitHubError):
    pass


class RateLimitedError(GitHubError):
    def __init__(self, status: int, wait_seconds: float | None) -> None:
        super().__init__(tr("GitHub's rate limit was reached"), status)
        self.wait_seconds = wait_seconds  # None when GitHub did not say


class UninstalledError(Exception):
    """The installation no longer exists."""


class SuspendedError(Exception):
    """The installation's owner has suspended it."""
