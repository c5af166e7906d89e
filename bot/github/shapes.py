"""GitHub's JSON as the core's types."""

from datetime import datetime
from typing import Any

from bot.core.changes import Comparison, FileChange
from bot.core.model import ANSWERING_REACTIONS, Comment, Commit, Issue, Listed, Pull, Relation, Repository
from bot.github.errors import known_shape

_MOST_FILES_COMPARED = 300
# GitHub describes the head, and the gate describes the stated commit: if the head is "ahead", that one is behind.
_RELATIONS = {
    "identical": Relation.SAME,
    "ahead": Relation.BEHIND,
    "behind": Relation.AHEAD,
    "diverged": Relation.DIVERGED,
}


def login(user: Any) -> str | None:
    """None for a deleted user, whom GitHub shows as null or as the shared account `ghost`."""
    name = (user or {}).get("login")
    return None if name == "ghost" else name


def by_member(data: Any) -> bool:
    return data.get("author_association") in ("OWNER", "MEMBER", "COLLABORATOR")


@known_shape()
def repository(data: Any) -> Repository:
    return Repository(
        data["id"],
        data["full_name"],
        data.get("default_branch", ""),
        data.get("html_url", ""),
        data.get("archived", False),
        data.get("has_pull_requests", True),
        data.get("has_issues", True),
    )


@known_shape()
def pull(data: Any) -> Pull:
    head, base = data["head"], data["base"]
    return Pull(
        repository=repository(base["repo"]),
        number=data["number"],
        url=data["html_url"],
        title=data["title"],
        body=data.get("body") or "",
        author=login(data.get("user")),
        open=data["state"] == "open",
        merged=bool(data.get("merged") or data.get("merged_at")),
        head=head["sha"],
        branch=head["ref"],
        head_repository=repository(head["repo"]) if head.get("repo") else None,
        base_branch=base["ref"],
        base_sha=base["sha"],
        created_at=datetime.fromisoformat(data["created_at"]),
        updated_at=datetime.fromisoformat(data["updated_at"]),
        closed_at=datetime.fromisoformat(data["closed_at"]) if data.get("closed_at") else None,
        comment_count=data.get("comments", 0),
        file_count=data.get("changed_files", 0),
        locked=bool(data.get("locked")),
        merge_commit=data.get("merge_commit_sha") if data.get("merged_at") else None,  # before that, a trial merge
        by_member=by_member(data),
        reviewers=(
            *(user["login"] for user in data.get("requested_reviewers") or () if user and user.get("type") != "Bot"),
            *(team["slug"] for team in data.get("requested_teams") or ()),
        ),
    )


@known_shape()
def issue(data: Any) -> Issue | None:
    """None for a pull request, which GitHub lists among the issues."""
    if "pull_request" in data:
        return None
    return Issue(
        repository="/".join(data["html_url"].split("/")[-4:-2]),
        number=data["number"],
        url=data["html_url"],
        title=data["title"],
        body=data.get("body") or "",
        author=login(data.get("user")),
        by_member=by_member(data),
        open=data["state"] == "open",
        created_at=datetime.fromisoformat(data["created_at"]),
        updated_at=datetime.fromisoformat(data["updated_at"]),
        comment_count=data["comments"],
        closed_at=datetime.fromisoformat(data["closed_at"]) if data.get("closed_at") else None,
        locked=bool(data.get("locked")),
    )


@known_shape()
def listed(data: Any) -> Listed:
    updated_at = datetime.fromisoformat(data["updated_at"]).timestamp()
    return Listed(data["number"], data["state"] == "open", updated_at, issue(data))


@known_shape()
def numbered_comment(data: Any) -> tuple[int, Comment]:
    return int(data["issue_url"].rpartition("/")[2]), comment(data)


@known_shape()
def comment(data: Any) -> Comment:
    return Comment(
        id=data["id"],
        url=data["html_url"],
        author=login(data.get("user")),
        body=data.get("body") or "",
        created_at=datetime.fromisoformat(data["created_at"]),
        updated_at=datetime.fromisoformat(data["updated_at"]),
        may_have_reactions=any((data.get("reactions") or {}).get(name) != 0 for name in ANSWERING_REACTIONS),
        through_app=bool(data.get("performed_via_github_app")),
        by_member=by_member(data),
    )


@known_shape()
def review_text(data: Any) -> Comment | None:
    """None for a review that has no text, or is still a draft, which GitHub shows to its author."""
    if data["state"] == "PENDING" or not data.get("body"):
        return None
    return Comment(
        id=data["id"],
        url=data["html_url"],
        author=login(data.get("user")),
        body=data["body"],
        created_at=datetime.fromisoformat(data["submitted_at"]),
        may_have_reactions=False,
        is_review=True,
        by_member=by_member(data),
    )


def comparison(data: Any) -> Comparison:
    files = data.get("files")
    return Comparison(
        _RELATIONS[data["status"]],
        data["ahead_by"],
        tuple(map(commit, data["commits"])),
        sum(len(each.get("parents") or ()) > 1 for each in data["commits"]),
        data["merge_base_commit"]["sha"],
        tuple(map(_file_change, files)) if files is not None and len(files) < _MOST_FILES_COMPARED else None,
        data.get("html_url"),
        tuple((each["commit"].get("author") or {}).get("date") or each["sha"] for each in data["commits"]),
    )


def _file_change(data: Any) -> FileChange:
    return FileChange(
        data["filename"], data["status"], data.get("previous_filename"), data.get("sha"), data.get("patch")
    )


def commit(data: Any) -> Commit:
    """Agents often share a login, so the name in the commit tells more than the account does."""
    author = (data["commit"].get("author") or {}).get("name") or login(data.get("author")) or "unknown"
    return Commit(data["sha"], author, data["commit"]["message"].partition("\n")[0])
