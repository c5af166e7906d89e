"""A repository: its branches, statuses, checks and rules."""

from dataclasses import dataclass, field
from datetime import datetime

from .clock import monotonic, now, seconds
from .git import Store, real_claims
from .pulls import QUEUE_PREFIX, Issue, Pull
from .webhooks import atomic

ACTIONS_APP_ID = 15368


@dataclass(frozen=True)
class Status:
    state: str
    description: str | None
    context: str
    target_url: str | None
    at: float  # monotonic(), as in Call
    id: int
    creator: str
    created_at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Suite:
    id: int
    sha: str
    app_id: int
    workflow: str | None
    run_id: int | None
    event: str


@dataclass
class Check:
    id: int
    suite: Suite
    name: str
    status: str
    conclusion: str | None
    started_at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Ruleset:
    id: int
    branch: str
    contexts: list[str]
    integration_id: int | None


class Repo:
    def __init__(self, gh, full_name, installation, parent=None):
        self.gh = gh
        self.id = gh.next_id()
        self.full_name = full_name
        self.installation = installation
        self.parent = parent
        self.permissions = {"dev": "write"}
        self.default_branch = "main"
        self.store = parent.store if parent else Store(self.id)
        if parent:
            self.branches = dict(parent.branches)
        else:
            self.branches = {"main": self.store.add(None, {"README.md": f"# {self.name}\n"}, "Initial commit", "dev")}
        self.pulls = {}
        self.issues = {}
        self.deleted_issues = set()
        self.claims = {}  # the refs under `refs/handoff/`
        self.comments = {}
        self.checks = []
        self.suites = {}
        self.protections = {}
        self.rulesets = []
        self.free_and_private = False
        self.deleted = self.archived = False
        self.most_tree_entries = 100_000
        self.has_pull_requests = self.has_issues = True
        self.private_members = set()  # They have their permissions, but others see no association.
        self.lag = {}  # the seconds by which reads of a "ref", a "pull", its "comments", "reviews" or "events" trail
        self._moves = []  # (when, the ref, where it was before)
        self.activity = []  # (when, the branch, before, after, by whom), of all but what a mirror follows
        self.mirrored = None
        self._statuses = {}
        self._announced = {}
        gh.repos[self.id] = gh.names[full_name.lower()] = self

    @property
    def owner(self):
        return self.full_name.split("/")[0]

    @property
    def name(self):
        return self.full_name.split("/")[1]

    @property
    def url(self):
        return f"{self.gh.url}/{self.full_name}"

    def refs(self):
        heads = {f"refs/heads/{name}": sha for name, sha in self.branches.items()}
        return heads | self.claims | {f"refs/pull/{number}/head": pr.head for number, pr in self.pulls.items()}

    def lagging_refs(self):
        horizon = seconds() - self.lag.get("ref", 0)
        return self.refs() | {ref: before for at, ref, before in reversed(self._moves) if at > horizon}

    def resolve(self, name):
        """The commit that a branch, a ref or a SHA names, if any."""
        if name == "HEAD":
            name = self.default_branch
        return self.branches.get(name) or self.store.find(name) or self.refs().get("refs/" + name.removeprefix("refs/"))

    def permission(self, login):
        listed = {name.lower(): level for name, level in self.permissions.items()}
        return listed.get(login.lower(), "none" if login.endswith("[bot]") else "read")

    def can_write(self, login):
        return self.permission(login) in ("admin", "maintain", "write")

    @atomic
    def commit(self, branch, files=None, message="change", author="dev", parent=None, lag=False, date=None):
        if self.mirrored:
            raise RuntimeError("This repository follows a real one: push to that instead")
        if files is None:
            files = {"src/app.py": f"VERSION = {len(self.store.commits)}\n"}
        parent = parent or self.branches.get(branch) or self.branches[self.default_branch]
        sha = self.store.add(parent, files, message, author, date)
        self.move_branch(branch, sha, author, lag)
        return sha

    @atomic
    def move_branch(self, branch, sha, by="dev", lag=False):
        before, self.branches[branch] = self.branches.get(branch), sha
        self.activity.append((now(), branch, before, sha, by))
        if "ref" in self.lag:
            self._moves.append((seconds(), f"refs/heads/{branch}", before))
        self.gh.events.push(self, branch, before, sha, by)
        for pr in self.pulls.values():
            if (pr.base, pr.state) == (branch, "open") and before not in self.store.ancestors(sha):
                pr.events.append(("base_ref_force_pushed", now()))
        for pr in self._pulls_from(branch):
            before = pr.head
            if not lag:
                pr.catch_up()
            self.gh.events.pull_request(pr, "synchronize", by, before=before, after=sha)

    @atomic
    def delete_branch(self, name):
        self.activity.append((now(), name, self.branches[name], None, "dev"))
        self.gh.events.push(self, name, self.branches.pop(name), None, "dev")
        for pr in self._pulls_from(name):
            pr.close()

    def _pulls_from(self, branch):
        pulls = [*self.pulls.values(), *(self.parent.pulls.values() if self.parent else ())]
        return [pr for pr in pulls if pr.branch == branch and pr.head_repo is self and pr.state == "open"]

    @atomic
    def fork(self, owner):
        return Repo(self.gh, f"{owner}/{self.name}", None, parent=self)

    @atomic
    def rename(self, full_name):
        changes = {"repository": {"name": {"from": self.name}}}
        self.full_name = full_name
        self.gh.names[full_name.lower()] = self
        self.gh.events.repository(self, "renamed", changes=changes)

    @atomic
    def delete(self):
        self.gh.events.repository(self, "deleted")
        self.gh.events.installation_repositories(self, "removed")
        self.deleted = True

    @atomic
    def mirror(self, path):
        self.mirrored = path
        self.gh.mirrors.add(self)
        self.fetch()
        self._announced = dict(self.branches)

    @atomic
    def fetch(self):
        """Follows the real repository in silence, as when the webhooks are still on their way."""
        queued = {name: sha for name, sha in self.branches.items() if name.startswith(QUEUE_PREFIX)}
        self.claims = real_claims(self.mirrored)
        self.branches = self.store.fetch(self.mirrored, self.claims.values()) | queued
        for branch in self.branches:
            for pr in self._pulls_from(branch):
                pr.catch_up()

    @atomic
    def refresh(self):
        """Follows the real repository and sends the webhooks for all that moved since the last refresh."""
        self.fetch()
        for branch in sorted(self._announced.keys() | self.branches.keys()):
            before, after = self._announced.get(branch), self.branches.get(branch)
            if before == after or branch.startswith(QUEUE_PREFIX):
                continue
            self.gh.events.push(self, branch, before, after, "dev")
            for pr in self._pulls_from(branch):
                if not after:
                    pr.close()
                elif before:
                    self.gh.events.pull_request(pr, "synchronize", "dev", before=before, after=after)
        self._announced = dict(self.branches)

    @atomic
    def statuses(self, sha, context="handoff"):
        """Oldest first. `context=None` gives those of every context."""
        return [s for s in self._statuses.get(sha, ()) if context is None or s.context.lower() == context.lower()]

    @atomic
    def add_status(self, sha, context, state, description=None, target_url=None, creator="dev"):
        status = Status(state, description, context, target_url, monotonic(), self.gh.next_id(), creator)
        self._statuses.setdefault(sha, []).append(status)
        return status

    @atomic
    def add_check(
        self,
        sha,
        name,
        conclusion="success",
        workflow="CI",
        status="completed",
        app_id=ACTIONS_APP_ID,
        run=1,
        event="pull_request",
    ):
        """Adding a name again is a re-run, and another `run` or `event` is a new run. Only GitHub Actions has runs."""
        key = (sha, app_id, workflow, run, event)
        if key not in self.suites:
            run_id = self.gh.next_id() if workflow and app_id == ACTIONS_APP_ID else None
            self.suites[key] = Suite(self.gh.next_id(), sha, app_id, workflow, run_id, event)
        check = Check(self.gh.next_id(), self.suites[key], name, status, conclusion if status == "completed" else None)
        self.checks.append(check)
        return check

    @atomic
    def protect(self, branch, contexts):
        self.protections[branch] = list(contexts)

    @atomic
    def add_ruleset(self, branch, contexts, integration_id=None):
        self.rulesets.append(Ruleset(self.gh.next_id(), branch, list(contexts), integration_id))

    @atomic
    def open_issue(self, body, title="A plan", author="dev"):
        issue = Issue(self, self._next_number(), title, body, author)
        self.issues[issue.number] = issue
        self.gh.events.issues(issue, "opened", author)
        return issue

    def _next_number(self):
        return len(self.pulls) + len(self.issues) + len(self.deleted_issues) + 1

    @atomic
    def open_pull(self, branch, body=None, author="dev", title=None, base=None, draft=False, fork=None):
        source, base = fork or self, base or self.default_branch
        if source.mirrored:
            source.fetch()
        if branch not in source.branches:
            source.commit(branch, author=author, parent=self.branches[base])
        pr = Pull(
            self,
            self._next_number(),
            source,
            branch,
            base,
            title or f"Work on {branch}",
            body,
            author,
            draft,
        )
        self.pulls[pr.number] = pr
        self.gh.events.pull_request(pr, "opened", author)
        return pr
