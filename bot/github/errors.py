"""How a call to GitHub fails."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.refusal import UnreadableError
from bot.language import N_, tr


class GitHubError(UnreadableError):
    """GitHub refused or did not answer (status 0). Trying again later may help.

    Its text is translated when it is shown, since a call can fail before the policy has said in which language.
    """

    def __init__(self, text: str, status: int = 0, said: str = "", **arguments: object) -> None:
        super().__init__(text)
        self.status = status
        self.said = said  # GitHub's own words, which are never translated
        self._arguments = arguments

    def __str__(self) -> str:
        return tr(self.args[0], status=self.status, message=self.said or tr("no message"), **self._arguments)


class NotFoundError(GitHubError):
    pass


class RateLimitedError(GitHubError):
    def __init__(self, status: int, wait_seconds: float | None, *, quota_spent: bool = False) -> None:
        super().__init__(N_("GitHub's rate limit was reached"), status)
        self.wait_seconds = wait_seconds  # None when GitHub did not say
        self.quota_spent = quota_spent  # the hourly quota, which every call needs


class CommentLimitError(RateLimitedError):
    """GitHub takes no more comments or reactions for now. Other calls may go on."""


@contextmanager
def known_shape() -> Iterator[None]:
    """Turns the errors of reading JSON that is not shaped as GitHub documents it into a GitHubError."""
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise GitHubError(N_("GitHub's answer was not in the expected form")) from error


class UninstalledError(Exception):
    """The installation no longer exists."""


class SuspendedError(Exception):
    """The installation's owner has suspended it."""


def is_refusal(error: GitHubError) -> bool:
    """GitHub will not let us do this, as opposed to failing or asking us to wait."""
    return isinstance(error, NotFoundError) or (type(error) is GitHubError and error.status in (403, 451))
