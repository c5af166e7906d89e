"""The fake itself: the App's registration, its installations, and the controls that tests turn."""

import functools
import itertools
import threading
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import yaml

from .api import QUOTA, QUOTA_SECONDS, WORKFLOW_QUOTA, Exchange, workflows_of
from .auth import WORKFLOW_PERMISSIONS, Auth, app_key_pem
from .clock import now, seconds
from .events import Events
from .faults import Fault, Hold
from .pages import Pages
from .repos import Repo
from .server import Server
from .sign_ins import SignIns
from .webhooks import Webhooks


@dataclass
class Installation:
    id: int
    account: str
    accepted: dict  # the permissions that its owner has agreed to
    suspended_at: datetime | None = None


@functools.cache
def shipped_manifest():
    return yaml.safe_load((Path(__file__).parents[2] / "app.yml").read_text(encoding="utf-8"))


class FakeGitHub:
    def __init__(self):
        self.server = Server(self.handle)
        self.url = self.server.url
        self.lock = threading.RLock()
        self.next_id = itertools.count(1001).__next__

        self.app_id = 4242
        self.client_id = "Iv23fake4242"
        self.client_secret = "fake-client-secret"
        self.callback_urls = []
        self.slug = "handoff"
        self.app_owner = "dev"
        self.private_key = app_key_pem()
        self.app_events = list(shipped_manifest()["default_events"])
        self.app_permissions = dict(shipped_manifest()["default_permissions"])
        self.webhook_secret = "fake-webhook-secret"
        self.webhook_url = None
        self.manifest = None
        self.manifest_gives_secret = True
        self.allow_local_hooks = True

        self.installations = {}
        self.repos = {}  # by id
        self.names = {}  # by every name that a repository has had, in lower case
        self.mirrors = set()

        self.latency = 0.0
        self.remaining = defaultdict(lambda: QUOTA)  # by installation id, or by a person's login
        self.reset_at = seconds() + QUOTA_SECONDS  # every quota refills then
        self.calls = []
        self.deliveries = []
        self.runs = None  # Make it a list, and it gets each event that would start a workflow.
        self.faults = []
        self.holds = []

        self.auth = Auth(self)
        self.events = Events(self)
        self.pages = Pages(self)
        self.sign_ins = SignIns(self)
        self.webhooks = Webhooks(self)

    def start(self):
        self.server.start()
        self.webhooks.start()
        return self

    def stop(self):
        if not self.server.stopped:
            self.server.stop()
            self.webhooks.stop()
            for hold in self.holds:
                hold.release()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def bot_login(self):
        return f"{self.slug}[bot]"

    @property
    def env(self):
        return {
            "APP_ID": str(self.app_id),
            "PRIVATE_KEY": self.private_key,
            "WEBHOOK_SECRET": self.webhook_secret,
            "GITHUB_API_URL": self.url,
        }

    def add_repo(self, full_name, installation=1):
        """`installation=None` makes a repository without the App."""
        with self.webhooks.change():
            repo = Repo(self, full_name, installation)
            if installation in self.installations:
                self.events.installation_repositories(repo, "added")
            elif installation is not None:
                self.install(installation, repo.owner)
            return repo

    def repos_of(self, installation):
        return [repo for repo in self.repos.values() if repo.installation == installation and not repo.deleted]

    def install(self, installation, account):
        with self.webhooks.change():
            self.remaining.setdefault(installation, QUOTA)
            record = self.installations.setdefault(
                installation, Installation(installation, account, dict(self.app_permissions))
            )
            self.events.installation(record, "created")

    def permissions_of(self, installation, token=None):
        """What the App gives up is gone at once. What it adds must be accepted, and then needs a new token."""
        accepted = installation.accepted
        limits = [self.app_permissions, accepted, accepted if token is None else token]
        shared = [name for name in self.app_permissions if all(name in limit for limit in limits)]
        return {name: min(limit[name] for limit in limits) for name in shared}  # "read" < "write"

    def accept_permissions(self, installation):
        with self.webhooks.change():
            self.installations[installation].accepted = dict(self.app_permissions)
            self.events.installation(self.installations[installation], "new_permissions_accepted")

    def uninstall(self, installation):
        with self.webhooks.change():
            self.auth.revoke(installation)
            self.events.installation(self.installations.pop(installation), "deleted")

    def suspend(self, installation):
        with self.webhooks.change():
            self.installations[installation].suspended_at = now()
            self.events.installation(self.installations[installation], "suspend")

    def unsuspend(self, installation):
        with self.webhooks.change():
            self.installations[installation].suspended_at = None
            self.events.installation(self.installations[installation], "unsuspend")

    def user_token(self, login, through_app=False):
        return self.auth.app_user_token(login) if through_app else self.auth.user_token(login)

    def workflow_token(self, repo, permissions=None, read_only=False):
        """A job's GITHUB_TOKEN. A fork's pull request gets it `read_only`."""
        asked = WORKFLOW_PERMISSIONS if permissions is None else permissions
        self.remaining.setdefault(workflows_of(repo.id), WORKFLOW_QUOTA)
        given = dict.fromkeys(asked, "read") if read_only else asked
        return self.auth.workflow_token(repo, given | {"metadata": "read"})

    def repos_reached(self, login, installation):
        """Those that the person was given a permission on. That anyone may read a public one does not count."""
        listed = self.repos_of(installation)
        return [repo for repo in listed if login in repo.permissions and repo.permission(login) != "none"]

    def expire_tokens(self):
        with self.lock:
            self.auth.revoke()

    def deliver(self, delivery):
        return self.webhooks.send(delivery)

    def flush(self):
        """Waits until the webhooks that API calls have caused so far are sent."""
        self.webhooks.flush()

    def fail(
        self,
        method,
        path_regex,
        status=502,
        times=1,
        headers=None,
        message="Server Error",
        after_effect=False,
        installation=None,
    ):
        """`method="*"` is any. `times=None` lasts until cleared. `status=0` drops the connection."""
        fault = Fault(method, path_regex, status, times, headers, message, after_effect, installation)
        self.faults.append(fault)
        return fault

    def hold(self, method, path_regex, after_effect=False):
        """Parks the next matching request. After its effect, the answer it carries grows stale meanwhile."""
        hold = Hold(method, path_regex, after_effect)
        self.holds.append(hold)
        return hold

    def handle(self, request):
        return self.pages.handle(request) or self.sign_ins.handle(request) or Exchange(self, request).run()
