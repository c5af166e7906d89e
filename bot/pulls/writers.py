"""Who has write access, as far as a person's token can tell."""

import threading

from bot.github.errors import GitHubError, is_refusal
from bot.github.repo import Repo


class Writers:
    """GitHub tells only those with push access. For anyone else, this goes by who belongs to the repository."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._known: dict[str, bool] = {}
        self._refused = False
        self._asking = threading.Lock()  # so that threads do not all ask about one login
        self.assumed: set[str] = set()  # the logins that were taken for writers without GitHub saying so

    def __call__(self, login: str, is_member: bool) -> bool:
        with self._asking:
            if login not in self._known:
                self._known[login] = self._ask(login, is_member)
        return self._known[login]

    def _ask(self, login: str, is_member: bool) -> bool:
        if not self._refused:
            try:
                return self._repo.can_write(login)
            except GitHubError as error:
                if not is_refusal(error):
                    raise
                self._refused = True
        # A private member of the organisation is not shown as a member, but can be assigned issues.
        belongs = is_member or self._repo.is_assignable(login)
        if belongs:
            self.assumed.add(login)
        return belongs
