"""Webhook payloads, and who is told of what."""

from .auth import WORKFLOW_LOGIN
from .clock import stamp
from .shapes import Shapes, signature

NO_COMMIT = "0" * 40
MAX_PUSHED_COMMITS = 2048


class Events:
    def __init__(self, gh):
        self.gh = gh
        self.shapes = Shapes(gh, gh.url)

    def installation(self, installation, action):
        repos = [self.shapes.repo_name(repo) for repo in self.gh.repos_of(installation.id)]
        self._emit_for_installation("installation", installation, action=action, repositories=repos)

    def installation_repositories(self, repo, action):
        if installation := self.gh.installations.get(repo.installation):
            lists = {"repositories_added": [], "repositories_removed": []}
            lists[f"repositories_{action}"].append(self.shapes.repo_name(repo))
            self._emit_for_installation(
                "installation_repositories", installation, action=action, repository_selection="selected", **lists
            )

    def repository(self, repo, action, **extra):
        self._emit("repository", repo, "dev", action=action, **extra)

    def push(self, repo, branch, before, after, sender):
        store = repo.store
        known = before or (repo.branches.get(repo.default_branch) if branch != repo.default_branch else None)
        commits = store.between(known, after)[:MAX_PUSHED_COMMITS] if after else []
        self._emit(
            "push",
            repo,
            sender,
            ref=f"refs/heads/{branch}",
            before=before or NO_COMMIT,
            after=after or NO_COMMIT,
            created=not before,
            deleted=not after,
            forced=bool(before and after and before not in store.ancestors(after)),
            commits=[self._pushed_commit(store, commit) for commit in commits],
            head_commit=after and self._pushed_commit(store, store.commits[after]),
            pusher=signature(sender),
        )

    def pull_request(self, pr, action, sender, **extra):
        pull = self.shapes.full_pull(pr)
        self._emit("pull_request", pr.repo, sender, action=action, number=pr.number, pull_request=pull, **extra)

    def pull_request_review(self, pr, review, action="submitted", **extra):
        shape = self.shapes.review(pr, review) | {"state": review.state.lower()}
        pull = self.shapes.pull(pr)
        self._emit(
            "pull_request_review", pr.repo, review.author, action=action, review=shape, pull_request=pull, **extra
        )

    def issues(self, issue, action, sender, **extra):
        self._emit("issues", issue.repo, sender, action=action, issue=self.shapes.issue(issue), **extra)

    def issue_comment(self, comment, action, sender, **extra):
        issue, shape = self.shapes.issue(comment.pr), self.shapes.comment(comment)
        self._emit("issue_comment", comment.pr.repo, sender, action=action, issue=issue, comment=shape, **extra)

    def merge_group(self, pr, action, **extra):
        store = pr.repo.store
        group = {
            "head_sha": pr.group.sha,
            "head_ref": f"refs/heads/{pr.group.branch}",
            "base_sha": pr.group.base_sha,
            "base_ref": f"refs/heads/{pr.base}",
            "head_commit": self._commit(store, store.commits[pr.group.sha]),
        }
        self._emit("merge_group", pr.repo, "dev", action=action, merge_group=group, **extra)

    @staticmethod
    def _commit(store, commit):
        return {
            "id": commit.sha,
            "tree_id": store.tree_sha(commit.files),
            "message": commit.message,
            "timestamp": stamp(commit.date),
            "author": signature(commit.author),
            "committer": signature(commit.author),
        }

    def _pushed_commit(self, store, commit):
        paths = {"added": [], "removed": [], "modified": []}
        for change in store.diff(commit.parents[0] if commit.parents else None, commit.sha):
            if change.previous:
                paths["removed"].append(change.previous)
            paths["added" if change.previous else change.status].append(change.path)
        return self._commit(store, commit) | paths

    def _emit(self, event, repo, sender, **payload):
        if self.gh.runs is not None and sender != WORKFLOW_LOGIN:
            about = {"repository": self.shapes.repo(repo), "sender": self.shapes.user(sender or "ghost")}
            self.gh.runs.append((event, payload | about))
        installation = self.gh.installations.get(repo.installation)
        if event in self.gh.app_events and installation and not installation.suspended_at:
            payload["repository"] = self.shapes.repo(repo)
            payload["installation"] = {"id": installation.id, "node_id": f"I_{installation.id}"}
            payload["sender"] = self.shapes.user(sender or "ghost")
            self.gh.webhooks.emit(event, payload)

    def _emit_for_installation(self, event, installation, **payload):
        payload |= {"installation": self.shapes.installation(installation), "sender": self.shapes.user("dev")}
        self.gh.webhooks.emit(event, payload)
