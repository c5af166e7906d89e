"""A repository's open work as of one moment, read in bulk. It is for looking: nothing can be written through it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any, NoReturn

from bot.core.model import Comment, Issue, Pull
from bot.github import shapes
from bot.github.api import PAGE_SIZE, Api, Response
from bot.github.errors import GitHubError, NotFoundError, is_refusal, known_shape
from bot.github.repo import Repo

_MOST_LISTED = 1000  # of pull requests, of issues and of comments
_THREADS_PER_PAGE = 5  # A page of everyone's comments is read for each five threads that have some.


class WouldWriteError(Exception):
    """Whoever looked has found something to change."""


class _Looking(Api):
    """Asks for each address once."""

    def __init__(self, live: Api) -> None:
        super().__init__(live._connections, live._credential)
        self._live = live
        self._answers: dict[str, Response | NotFoundError] = {}

    def _read(self, url: str) -> Response:
        if url not in self._answers:
            try:
                self._answers[url] = self._live._read(url)
            except NotFoundError as error:
                self._answers[url] = error
        if isinstance(answer := self._answers[url], NotFoundError):
            raise answer
        return answer

    def write(self, method: str, path: str, body: object = None) -> NoReturn:
        raise WouldWriteError


class Snapshot(Repo):
    """It lists what is open, and what has been closed and has changed `since` then."""

    @known_shape()
    def __init__(self, live: Repo, since: float) -> None:
        super().__init__(_Looking(live.api), live.path)
        closed = takewhile(lambda pull: pull.updated_at.timestamp() > since, islice(self.pulls("closed"), PAGE_SIZE))
        self.listed_pulls = {pull.number: pull for pull in (*islice(self.pulls("open"), _MOST_LISTED), *closed)}
        closed_issues = (each for each in self._list("closed", PAGE_SIZE) if shapes.listed(each).updated_at > since)
        threads = [*self._list("open", _MOST_LISTED), *closed_issues]
        self.listed_issues = {issue.number: issue for issue in map(shapes.issue, threads) if issue}
        self._counts: dict[int, int] = {each["number"]: each["comments"] for each in threads}
        self.latest: dict[int, list[Comment]] = defaultdict(list)  # by thread, the comments that came in bulk
        self._read_comments()

    def _list(self, state: str, most: int) -> list[Any]:
        try:
            return list(islice(self.api.pages(f"{self.path}/issues", state=state, sort="updated"), most))
        except GitHubError as error:
            if not is_refusal(error):
                raise
            return []

    def _read_comments(self) -> None:
        wanted = {number for number, count in self._counts.items() if count}
        most = min(_MOST_LISTED, PAGE_SIZE * (1 + len(wanted) // _THREADS_PER_PAGE)) if wanted else 0
        # One that is written meanwhile moves the rest down, so the next page may repeat some.
        for number, comment in islice(self.latest_comments(None), most):
            if number in wanted and all(comment.id != other.id for other in self.latest[number]):
                self.latest[number].append(comment)
                wanted -= {number} if self.has_comments_of(number) else set()
            if not wanted:
                return

    def has_comments_of(self, number: int) -> bool:
        return len(self.latest.get(number, ())) == self._counts.get(number)

    def comments(self, number: int) -> Iterator[Comment]:
        if not self.has_comments_of(number):
            return super().comments(number)
        return iter(sorted(self.latest.get(number, ()), key=lambda comment: comment.id))

    def pull(self, number: int) -> Pull:
        return self.listed_pulls.get(number) or super().pull(number)

    def pulls_at(self, sha: str) -> list[int]:
        return [pull.number for pull in self.listed_pulls.values() if pull.open and pull.head == sha]

    def tip(self, branch: str) -> str | None:
        return self.refs("refs/heads/").get(f"refs/heads/{branch}") or super().tip(branch)

    def issue(self, number: int) -> Issue | None:
        return self.listed_issues.get(number) or super().issue(number)
