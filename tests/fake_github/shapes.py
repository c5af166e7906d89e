"""The JSON that both the API and the webhooks use: a subset of GitHub's, under GitHub's names."""

import zlib

from .clock import stamp
from .git import blob_sha

REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")


def signature(author):
    name = author or "ghost"
    return {"name": name, "email": f"{name.replace(' ', '.')}@example.com"}


class Shapes:
    def __init__(self, gh, api):
        self.gh = gh
        self.api = api  # PyGithub refuses a URL outside the base that it was given

    def repo_url(self, repo):
        return f"{self.api}/repos/{repo.full_name}"

    def user(self, login):
        if login is None:
            return None
        return {
            "login": login,
            "id": zlib.crc32(login.lower().encode()),
            "type": "Bot" if login.endswith("[bot]") or login == "Copilot" else "User",
            "url": f"{self.api}/users/{login}",
            "html_url": f"{self.gh.url}/{login}",
        }

    def app(self):
        gh = self.gh
        return {
            "id": gh.app_id,
            "slug": gh.slug,
            "name": (gh.manifest or {}).get("name", gh.slug),
            "owner": self.user(gh.app_owner),
            "html_url": f"{gh.url}/apps/{gh.slug}",
            "permissions": dict(gh.app_permissions),
            "events": list(gh.app_events),
        }

    def installation(self, installation):
        return {
            "id": installation.id,
            "account": self.user(installation.account),
            "app_id": self.gh.app_id,
            "app_slug": self.gh.slug,
            "repository_selection": "selected",
            "access_tokens_url": f"{self.api}/app/installations/{installation.id}/access_tokens",
            "repositories_url": f"{self.api}/installation/repositories",
            "html_url": f"{self.gh.url}/settings/installations/{installation.id}",
            "permissions": self.gh.permissions_of(installation),
            "events": list(self.gh.app_events),
            "suspended_at": stamp(installation.suspended_at),
        }

    @staticmethod
    def repo_name(repo):
        return {"id": repo.id, "name": repo.name, "full_name": repo.full_name, "private": False}

    def repo(self, repo):
        return self.repo_name(repo) | {
            "owner": self.user(repo.owner),
            "url": self.repo_url(repo),
            "html_url": repo.url,
            "default_branch": repo.default_branch,
            "fork": repo.parent is not None,
            "archived": repo.archived,
            "has_issues": repo.has_issues,
            "has_pull_requests": repo.has_pull_requests,
        }

    @staticmethod
    def association(repo, login):
        return "COLLABORATOR" if login and repo.can_write(login) and login not in repo.private_members else "NONE"

    def _end(self, repo, ref, sha):
        return {
            "label": f"{repo.owner}:{ref}",
            "ref": ref,
            "sha": sha,
            "user": self.user(repo.owner),
            "repo": None if repo.deleted else self.repo(repo),
        }

    def _thread(self, pr):
        return {
            "id": pr.id,
            "number": pr.number,
            "html_url": pr.url,
            "comments_url": f"{self.repo_url(pr.repo)}/issues/{pr.number}/comments",
            "state": pr.state,
            "title": pr.title,
            "body": pr.body,
            "draft": pr.draft,
            "locked": pr.locked,
            "user": self.user(pr.author),
            "author_association": self.association(pr.repo, pr.author),
            "created_at": stamp(pr.created_at),
            "updated_at": stamp(pr.updated_at),
            "closed_at": stamp(pr.closed_at),
        }

    def pull(self, pr):
        return self._thread(pr) | {
            "url": f"{self.repo_url(pr.repo)}/pulls/{pr.number}",
            "issue_url": f"{self.repo_url(pr.repo)}/issues/{pr.number}",
            "merged_at": stamp(pr.merged_at),
            "merge_commit_sha": pr.merge_sha,
            "requested_reviewers": [self.user(login) for login in pr.reviewers],
            "requested_teams": [],
            "head": self._end(pr.head_repo, pr.branch, pr.head),
            "base": self._end(pr.repo, pr.base, pr.base_sha),
        }

    def full_pull(self, pr):
        store, fork_point = pr.repo.store, pr.fork_point()
        return self.pull(pr) | {
            "user": self.user(pr.author or "ghost"),  # null in a list, but this form's schema forbids that
            "merged": pr.merged_at is not None,
            "comments": len(pr.comments),
            "commits": len(store.between(fork_point, pr.head)),
            "changed_files": len(store.diff(fork_point, pr.head)),
        }

    def issue(self, pr):
        url = self.repo_url(pr.repo)
        own = {
            "url": f"{url}/issues/{pr.number}",
            "user": self.user(pr.author or "ghost"),
            "comments": len(pr.comments),
        }
        if pr.number in pr.repo.pulls:
            own["pull_request"] = {
                "url": f"{url}/pulls/{pr.number}",
                "html_url": pr.url,
                "merged_at": stamp(pr.merged_at),
            }
        return self._thread(pr) | own

    def comment(self, comment):
        pr = comment.pr
        url = f"{self.repo_url(pr.repo)}/issues/comments/{comment.id}"
        given = [content for _, content in comment.reactions]
        counts = {content: given.count(content) for content in REACTIONS}
        return {
            "id": comment.id,
            "url": url,
            "html_url": comment.url,
            "issue_url": f"{self.repo_url(pr.repo)}/issues/{pr.number}",
            "body": comment.body,
            "user": self.user(comment.author),
            "author_association": self.association(pr.repo, comment.author),
            "created_at": stamp(comment.created_at),
            "updated_at": stamp(comment.updated_at),
            "performed_via_github_app": self.app()
            if comment.through_app or comment.author == self.gh.bot_login
            else None,
            "reactions": {"url": f"{url}/reactions", "total_count": len(given), **counts},
        }

    def review(self, pr, review):
        return {
            "id": review.id,
            "user": self.user(review.author),
            "body": review.body,
            "state": review.state,
            "commit_id": review.sha,
            "html_url": f"{pr.url}#pullrequestreview-{review.id}",
            "author_association": self.association(pr.repo, review.author),
        } | ({} if review.state == "PENDING" else {"submitted_at": stamp(review.submitted_at)})

    @staticmethod
    def file(change):
        shape = {"sha": blob_sha(change.content), "filename": change.path, "status": change.status}
        optional = {"previous_filename": change.previous, "patch": change.patch}
        return shape | {name: value for name, value in optional.items() if value}

    def git_commit(self, repo, commit):
        url, tree = self.repo_url(repo), repo.store.tree_sha(commit.files)
        signed = signature(commit.author) | {"date": stamp(commit.date)}
        return {
            "sha": commit.sha,
            "url": f"{url}/git/commits/{commit.sha}",
            "html_url": f"{repo.url}/commit/{commit.sha}",
            "message": commit.message,
            "author": signed,
            "committer": signed,
            "tree": {"sha": tree, "url": f"{url}/git/trees/{tree}"},
            "parents": [{"sha": sha, "url": f"{url}/git/commits/{sha}"} for sha in commit.parents],
        }

    def commit(self, repo, commit):
        inner = self.git_commit(repo, commit)
        outer = {key: inner.pop(key) for key in ("sha", "html_url", "parents")}
        return outer | {
            "url": f"{self.repo_url(repo)}/commits/{commit.sha}",
            "commit": inner,
            "author": self.user(commit.author),
            "committer": self.user(commit.author),
        }
