"""One repository on GitHub."""

import base64
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote

from bot.core.changes import Comparison
from bot.core.gate.commit_status import CONTEXT
from bot.core.model import ANSWERING_REACTIONS, Comment, Issue, Listed, Pull, Relation, Repository, Status
from bot.github import shapes
from bot.github.api import Api
from bot.github.errors import GitHubError, NotFoundError, is_refusal, known_shape

_MOST_FILES_LISTED = 3000


class Repo:
    def __init__(self, api: Api, path: str) -> None:
        self.api = api
        self.path = path

    @property
    def name(self) -> str:
        """As it was addressed: `owner/name`, or its id."""
        return self.path.split("/", 2)[2]

    def about(self) -> Repository:
        return shapes.repository(self.api.get(self.path))

    def exists(self, number: int | None = None) -> bool:
        """Whether GitHub shows us the repository, or that pull request of it."""
        return self.api.find(f"{self.path}/pulls/{number}" if number else self.path) is not None

    @known_shape()
    def id_of(self, name: str) -> int | None:
        """The repository that a name leads to, by redirect if it is a former name."""
        if set(name.split("/")) & {".", ".."}:
            return None
        try:
            return int(self.api.get(f"/repos/{quote(name)}")["id"])
        except GitHubError as error:
            if is_refusal(error):
                return None
            raise

    def pull(self, number: int) -> Pull:
        return shapes.pull(self.api.get(f"{self.path}/pulls/{number}"))

    def pulls(self, state: str) -> Iterator[Pull]:
        """The most recently changed first, fetched as they are consumed."""
        return map(shapes.pull, self.api.pages(f"{self.path}/pulls", state=state, sort="updated", direction="desc"))

    def latest_pulls(self, count: int) -> list[Pull]:
        """The start of `pulls("all")`, without the cost of a whole page."""
        found = self.api.get(f"{self.path}/pulls", state="all", sort="updated", direction="desc", per_page=count)
        return [shapes.pull(data) for data in found]

    def issue(self, number: int) -> Issue | None:
        found = self.api.find(f"{self.path}/issues/{number}")
        return None if found is None else shapes.issue(found)

    def issues(self, state: str) -> Iterator[Issue | None]:
        """The most recently changed first, with None in the place of each pull request."""
        return map(shapes.issue, self.api.pages(f"{self.path}/issues", state=state, sort="updated", direction="desc"))

    def changes(self) -> Iterator[Listed]:
        """All issues and pull requests, the most recently changed first."""
        return map(shapes.listed, self.api.pages(f"{self.path}/issues", state="all", sort="updated", direction="desc"))

    def latest_changes(self, count: int) -> list[Listed]:
        """The start of `changes()`, without the cost of a whole page."""
        found = self.api.get(f"{self.path}/issues", state="all", sort="updated", direction="desc", per_page=count)
        return [shapes.listed(data) for data in found]

    def latest_comments(self, since: float | None) -> Iterator[tuple[int, Comment]]:
        """Those of all issues and pull requests, each with its number, the most recently changed first."""
        only = {"since": f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"} if since else {}
        found = self.api.pages(f"{self.path}/issues/comments", None, sort="updated", direction="desc", **only)
        return map(shapes.numbered_comment, found)

    def issues_by(self, login: str) -> list[Issue]:
        """Open or closed, oldest first. GitHub ignores a filter that it cannot use, so the author is checked here."""
        listed = self.api.pages(f"{self.path}/issues", state="all", creator=login, sort="created", direction="asc")
        return [issue for issue in map(shapes.issue, listed) if issue and issue.author == login]

    def open_issue(self, title: str, body: str) -> Issue:
        opened = shapes.issue(self.api.write_comment("POST", f"{self.path}/issues", {"title": title, "body": body}))
        assert opened  # It is no pull request.
        return opened

    def edit_issue(self, number: int, **values: str) -> None:
        self.api.write_comment("PATCH", f"{self.path}/issues/{number}", values)

    def pulls_from(self, owner: str, branch: str) -> list[Pull]:
        """Newest first. GitHub ignores a filter that it cannot use, so the branch is checked here too."""
        pulls = map(shapes.pull, self.api.pages(f"{self.path}/pulls", state="all", head=f"{owner}:{branch}"))
        return [pull for pull in pulls if pull.branch == branch]

    @known_shape()
    def changed_paths(self, pull: Pull) -> list[str] | None:
        """A rename counts both paths. None if GitHub cuts the list short, as it does at 3,000 files."""
        files = list(self.api.pages(f"{self.path}/pulls/{pull.number}/files"))
        if len(files) < pull.file_count or len(files) >= _MOST_FILES_LISTED > pull.file_count:
            return None
        return [path for file in files for path in (file["filename"], file.get("previous_filename")) if path]

    @known_shape()
    def file(self, path: str, ref: str | None, most: int) -> bytes | None:
        """From the default branch without a `ref`. A file over `most` bytes comes back as one byte too long."""
        found = self.api.find(f"{self.path}/contents/{quote(path)}", **({"ref": ref} if ref else {}))
        if found is None or isinstance(found, list) or found["type"] != "file":
            return None
        return bytes(most + 1) if found["size"] > most else base64.b64decode(found["content"])

    @known_shape()
    def files(self, sha: str) -> tuple[set[str], bool]:
        """The paths in a commit, and whether that is all of them."""
        tree = self.api.get(f"{self.path}/git/trees/{sha}", recursive=1)
        return {entry["path"] for entry in tree["tree"] if entry["type"] == "blob"}, not tree["truncated"]

    def pulls_with(self, sha: str) -> list[Pull]:
        """The open pull requests that have this commit, and the one that merged it. GitHub may leave out forks'."""
        try:
            pulls = list(map(shapes.pull, self.api.pages(f"{self.path}/commits/{sha}/pulls")))
        except GitHubError as error:
            if error.status in (404, 422):
                return []
            raise
        names = (self.name.casefold(),)
        return [pull for pull in pulls if str(pull.repository.id) in names or pull.repository.name.casefold() in names]

    def pulls_at(self, sha: str) -> list[int]:
        """The open pull requests whose head is this commit."""
        return [pull.number for pull in self.pulls_with(sha) if pull.open and pull.head == sha]

    def comments(self, number: int) -> Iterator[Comment]:
        """Oldest first, fetched as they are consumed."""
        return map(shapes.comment, self.api.pages(f"{self.path}/issues/{number}/comments"))

    def review_texts(self, number: int) -> Iterator[Comment]:
        return filter(None, map(shapes.review_text, self.api.pages(f"{self.path}/pulls/{number}/reviews")))

    @known_shape()
    def last_events(self, number: int) -> dict[str, datetime]:
        """When each kind of event last happened to a pull request, by GitHub's name for it."""
        events = self.api.pages(f"{self.path}/issues/{number}/events")
        return {event["event"]: datetime.fromisoformat(event["created_at"]) for event in events}

    def is_assignable(self, login: str) -> bool:
        """Whether the repository's issues can be assigned to this login. Anyone who can read it may ask."""
        return self.api.confirms(f"{self.path}/assignees/{quote(login, safe='')}")

    @known_shape()
    def can_write(self, login: str) -> bool:
        if login.endswith("[bot]"):  # GitHub answers "none" for every App.
            return False
        answer = self.api.find(f"{self.path}/collaborators/{quote(login, safe='')}/permission")
        return answer is not None and answer["permission"] in ("admin", "write")

    def branch_head(self, pull: Pull) -> str | None:
        """Where the pull request's branch points now. None if it is gone, or in a fork that cannot be read."""
        if pull.head_repository is None:
            return None
        if not pull.from_fork:
            return self.tip(pull.branch)
        try:
            return Repo(self.api, f"/repositories/{pull.head_repository.id}").tip(pull.branch)
        except GitHubError as error:
            if is_refusal(error):
                return None
            raise

    @known_shape()
    def head_at(self, pull: Pull, moment: datetime, head: str) -> str | None:
        """Where its branch pointed then. None if GitHub's log of pushes does not say, or does not reach `head` yet."""
        if pull.head_repository is None:
            return None
        path = f"/repositories/{pull.head_repository.id}" if pull.from_fork else self.path
        found = None
        try:
            for push in self.api.pages(f"{path}/activity", ref=f"refs/heads/{pull.branch}"):  # newest first
                if datetime.fromisoformat(push["timestamp"]) <= moment:
                    found = found or (head if push["after"] == head else None)
                    break
                found = str(push["before"])
        except GitHubError as error:
            if not is_refusal(error):
                raise
            return None
        return found if found and found.strip("0") else None  # Zeros stand for no branch.

    @known_shape()
    def tip(self, branch: str) -> str | None:
        ref = self.api.find(f"{self.path}/git/ref/heads/{quote(branch)}")
        return None if ref is None else str(ref["object"]["sha"])

    def listed_tip(self, branch: str) -> str | None:
        """Like `tip`, for a branch that is asked about often and may be gone."""
        return self.refs(f"refs/heads/{quote(branch)}").get(f"refs/heads/{branch}")

    def merge_groups(self) -> dict[str, str]:
        """Each merge group's ref, and its commit."""
        return self.refs("refs/heads/gh-readonly-queue/")

    @known_shape()
    def refs(self, prefix: str) -> dict[str, str]:
        """The commit of each ref that begins so. Unlike a 404 for one ref, an unchanged list is not billed."""
        refs = self.api.find(f"{self.path}/git/matching-{prefix}")
        return {ref["ref"]: ref["object"]["sha"] for ref in refs or ()}

    @known_shape()
    def message_of(self, sha: str) -> str:
        return str(self.api.get(f"{self.path}/git/commits/{sha}")["message"])

    @known_shape()
    def committed_at(self, sha: str) -> datetime:
        return datetime.fromisoformat(self.api.get(f"{self.path}/git/commits/{sha}")["committer"]["date"])

    @known_shape()
    def first_parent(self, sha: str) -> str | None:
        return next((str(parent["sha"]) for parent in self.api.get(f"{self.path}/git/commits/{sha}")["parents"]), None)

    @known_shape()
    def compare(self, old: str, new: str) -> Comparison:
        try:
            return shapes.comparison(self.api.get(f"{self.path}/compare/{quote(old)}...{quote(new)}"))
        except GitHubError as error:
            if error.status != 404 and not (error.status == 422 and "commit" in error.said.lower()):
                raise
            return Comparison(Relation.DIVERGED if "common ancestor" in error.said else Relation.UNKNOWN)

    @known_shape()
    def status(self, sha: str) -> Status | None:
        for status in self.api.pages(f"{self.path}/commits/{sha}/status", under="statuses"):
            if status["context"].casefold() == CONTEXT:
                return Status(status["state"], status.get("description") or "")
        return None

    def set_status(self, sha: str, status: Status, url: str | None) -> None:
        body = {"context": CONTEXT, "state": status.state, "description": status.description}
        self.api.write("POST", f"{self.path}/statuses/{sha}", {**body, "target_url": url} if url else body)

    def add_comment(self, number: int, body: str) -> Comment:
        return shapes.comment(self.api.write_comment("POST", f"{self.path}/issues/{number}/comments", {"body": body}))

    def edit_comment(self, comment_id: int, body: str) -> None:
        self.api.write_comment("PATCH", f"{self.path}/issues/comments/{comment_id}", {"body": body})

    @known_shape()
    def reactors(self, comment_id: int) -> set[str | None]:
        reactions = self.api.pages(f"{self.path}/issues/comments/{comment_id}/reactions")
        return {shapes.login(each.get("user")) for each in reactions if each["content"] in ANSWERING_REACTIONS}

    def react(self, comment_id: int, content: str) -> bool:
        """False if GitHub does not allow it."""
        try:
            self.api.write_comment("POST", f"{self.path}/issues/comments/{comment_id}/reactions", {"content": content})
        except GitHubError as error:
            if is_refusal(error):
                return False
            raise
        return True

    def delete_comment(self, comment_id: int) -> None:
        try:
            self.api.write_comment("DELETE", f"{self.path}/issues/comments/{comment_id}")
        except NotFoundError:
            return
