"""An issue and a pull request, with their comments and reviews."""

import copy
from dataclasses import dataclass, field
from datetime import datetime

from .clock import now, seconds
from .webhooks import atomic

QUEUE_PREFIX = "gh-readonly-queue/"
SUMMARY_MARKER = "<!-- handoff-bot:summary"
UNCHANGED = object()


@dataclass
class Review:
    id: int
    author: str | None
    state: str
    sha: str
    body: str = ""
    submitted_at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class MergeGroup:
    branch: str
    sha: str
    base_sha: str


class Comment:
    def __init__(self, pr, body, author, through_app):
        self.gh = pr.gh
        self.pr = pr
        self.id = pr.gh.next_id()
        self.body = body
        self.author = author
        self.through_app = through_app
        self.reactions = []
        self.created_at = now()
        self.edited_at = None

    def __repr__(self):
        return f"Comment({self.author!r}, {self.body!r})"

    @property
    def url(self):
        return f"{self.pr.url}#issuecomment-{self.id}"

    @property
    def updated_at(self):
        return self.edited_at or self.created_at

    @atomic
    def edit(self, body, by=None):
        self.pr.before_change()
        changes = {"body": {"from": self.body}}
        self.body = body
        self.edited_at = self.pr.updated_at = now()
        self.gh.events.issue_comment(self, "edited", by or self.author, changes=changes)

    @atomic
    def delete(self, by="dev"):
        # GitHub does not promise that a deletion moves the PR's updated_at, so here it does not.
        self.pr.before_change()
        self.pr.comments.remove(self)
        del self.pr.repo.comments[self.id]
        if by != self.author:
            self.pr.events.append(("comment_deleted", now()))
        self.gh.events.issue_comment(self, "deleted", by)


class Issue:
    draft = False

    def __init__(self, repo, number, title, body, author):
        self.gh, self.repo, self.id, self.number = repo.gh, repo, repo.gh.next_id(), number
        self.title, self.body, self.author = title, body, author
        self.comments = []
        self.reviews = []
        self.events = []  # (its name, when)
        self.locked = False
        self.earlier = []  # (when it changed, how it was before), kept only while the repository lags
        self.created_at = self.updated_at = now()
        self.closed_at = None

    def __repr__(self):
        return f"{type(self).__name__}({self.repo.full_name}#{self.number})"

    @property
    def url(self):
        return f"{self.repo.url}/issues/{self.number}"

    @property
    def state(self):
        return "closed" if self.closed_at else "open"

    @property
    @atomic
    def bot_comments(self):
        return [comment for comment in self.comments if comment.author == self.gh.bot_login]

    @property
    def summary(self):
        return next((comment.body for comment in self.bot_comments if SUMMARY_MARKER in comment.body), None)

    def before_change(self):
        if self.repo.lag:
            state = copy.copy(self)
            state.comments, state.reviews = list(map(copy.copy, self.comments)), list(map(copy.copy, self.reviews))
            state.events = list(self.events)
            self.earlier.append((seconds(), state))

    def as_read(self, part):
        """The state that a read of this part shows."""
        horizon = seconds() - self.repo.lag.get(part, 0)
        return next((state for changed, state in self.earlier if changed > horizon), self)

    @atomic
    def edit(self, body=UNCHANGED, title=None, by=None):
        self._changed("edited", by or self.author, changes=self._rewrite(body, title))

    @atomic
    def comment(self, body, author="dev", through_app=False):
        self.before_change()
        comment = Comment(self, body, author, through_app)
        self.comments.append(comment)
        self.repo.comments[comment.id] = comment
        self.updated_at = now()
        self.gh.events.issue_comment(comment, "created", author)
        return comment

    @atomic
    def lock(self, locked=True):
        self.locked = locked
        self._changed("locked" if locked else "unlocked", "dev")

    @atomic
    def close(self, by="dev"):
        self.before_change()
        self.closed_at = now()
        self._changed("closed", by)

    @atomic
    def reopen(self, by="dev"):
        self.before_change()
        self.closed_at = None
        self._changed("reopened", by)

    @atomic
    def delete(self, by="dev"):
        self.repo.deleted_issues.add(self.number)
        del self.repo.issues[self.number]
        self._changed("deleted", by)

    def _rewrite(self, body, title):
        self.before_change()
        changes = {}
        if body is not UNCHANGED:
            changes["body"] = {"from": self.body or ""}
            self.body = body
        if title:
            changes["title"] = {"from": self.title}
            self.title = title
        return changes

    def _changed(self, action, sender, **extra):
        self.updated_at = now()
        self.gh.events.issues(self, action, sender, **extra)


class Pull(Issue):
    def __init__(self, repo, number, head_repo, branch, base, title, body, author, draft):
        super().__init__(repo, number, title, body, author)
        self.head_repo = head_repo
        self.branch = branch
        self.head = head_repo.branches[branch]
        self.base = base
        self.base_sha = repo.branches[base]  # a snapshot, as on GitHub: it does not follow the base branch
        self.draft = draft
        self.reviewers = ()  # who is asked, and has not answered
        self.group = self.merge_sha = self.merged_at = None

    @property
    def url(self):
        return f"{self.repo.url}/pull/{self.number}"

    @property
    def status(self):
        statuses = self.repo.statuses(self.head)
        return statuses[-1] if statuses else None

    def as_read(self, part):
        """The head trails only through `push(lag=True)`."""
        state = super().as_read(part)
        state.head = self.head
        return state

    def fork_point(self):
        tip = self.base_sha if self.closed_at else self.repo.branches.get(self.base, self.base_sha)
        return self.repo.store.merge_base(tip, self.head)

    def changes(self):
        return self.repo.store.diff(self.fork_point(), self.head)

    def push(self, *args, **kwargs):
        return self.head_repo.commit(self.branch, *args, **kwargs)

    @atomic
    def update_branch(self, rebase=False):
        """GitHub's button, where no file was changed on both sides. The rebase makes one commit."""
        store, tip = self.repo.store, self.repo.branches[self.base]
        if rebase:
            sha = store.add(
                tip, store.edits(self.fork_point(), self.head), store.commits[self.head].message, self.author
            )
        else:
            message = f"Merge branch '{self.base}' into {self.branch}"
            sha = store.add(self.head, store.edits(self.fork_point(), tip), message, "dev", merged=tip)
        self.head_repo.move_branch(self.branch, sha)
        return sha

    @atomic
    def catch_up(self):
        tip = self.head_repo.branches.get(self.branch, self.head)
        if tip != self.head:
            self.head, self.updated_at = tip, now()

    @atomic
    def edit(self, body=UNCHANGED, base=None, title=None, by=None, automatic=False):
        """`automatic` is GitHub's own change of base, after the parent has merged."""
        changes = self._rewrite(body, title)
        if base:
            changes["base"] = {"ref": {"from": self.base}, "sha": {"from": self.base_sha}}
            self.base, self.base_sha = base, self.repo.branches[base]
            self.events.append(("automatic_base_change_succeeded" if automatic else "base_ref_changed", now()))
        self._changed("edited", by or self.author, changes=changes)

    @atomic
    def request_review(self, login):
        self.reviewers += (login,)
        self._changed("review_requested", self.author, requested_reviewer=self.gh.events.shapes.user(login))

    @atomic
    def review(self, author, state="APPROVED", sha=None, body=""):
        self.before_change()
        review = Review(self.gh.next_id(), author, state, sha or self.head, body)
        self.reviews.append(review)
        self.updated_at = now()
        if state != "PENDING":
            self.reviewers = tuple(login for login in self.reviewers if login != author)
            self.gh.events.pull_request_review(self, review)
        return review

    @atomic
    def edit_review(self, review, body):
        self.before_change()
        changes, review.body = {"body": {"from": review.body}}, body
        self.gh.events.pull_request_review(self, review, "edited", changes=changes)

    @atomic
    def close(self):
        self.before_change()
        if self.group:
            self.dequeue("merged" if self.merged_at else "dequeued")
        self.closed_at = now()
        self._changed("closed", "dev")

    @atomic
    def merge(self, sha=None):
        """Squashes. In a mirror it only marks the PR merged, as `sha`: the real repository owns the base branch."""
        self.merge_sha = sha or self._squash_onto(self.repo.branches[self.base])
        self.merged_at = now()
        if not self.repo.mirrored:
            self.repo.move_branch(self.base, self.merge_sha)
        self.close()
        return self.merge_sha

    @atomic
    def reopen(self):
        self.before_change()
        self.closed_at = None
        self.catch_up()
        self._changed("reopened", "dev")

    @atomic
    def enqueue(self):
        """As on GitHub, a group is built on the one ahead of it in the queue."""
        ahead = {pr.group.sha for pr in self.repo.pulls.values() if pr.group and pr.base == self.base}
        last = (sha for sha in reversed(self.repo.store.commits) if sha in ahead)
        base_sha = next(last, self.repo.branches[self.base])
        branch = f"{QUEUE_PREFIX}{self.base}/pr-{self.number}-{base_sha}"
        self.group = MergeGroup(branch, self._squash_onto(base_sha), base_sha)
        self.repo.move_branch(branch, self.group.sha)
        self.gh.events.pull_request(self, "enqueued", "dev")
        self.gh.events.merge_group(self, "checks_requested")
        return self.group.sha

    @atomic
    def dequeue(self, reason="dequeued"):
        self.repo.delete_branch(self.group.branch)
        self.gh.events.merge_group(self, "destroyed", reason=reason)
        self.gh.events.pull_request(self, "dequeued", "dev", reason="MERGE" if self.merged_at else "MANUAL")
        self.group = None

    def _squash_onto(self, parent):
        store, files = self.repo.store, {}
        for change in self.changes():
            gone = change.path if change.status == "removed" else change.previous
            if gone in store.commits[parent].files:
                files[gone] = None
            if change.status != "removed":
                files[change.path] = change.content
        return store.add(parent, files, f"{self.title} (#{self.number})", self.author)

    def _changed(self, action, sender, **extra):
        self.updated_at = now()
        self.gh.events.pull_request(self, action, sender, **extra)
