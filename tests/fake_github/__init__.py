"""A stateful, strict GitHub on a loopback port, for the tests, the demo and the benchmarks."""

from .api import Call
from .faults import Fault, Hold
from .github import FakeGitHub
from .pulls import Comment, Pull
from .repos import Repo, Status
from .routes import ROUTE_PERMISSIONS
from .webhooks import EVENT_PERMISSIONS, Delivery

__all__ = [
    "EVENT_PERMISSIONS",
    "ROUTE_PERMISSIONS",
    "Call",
    "Comment",
    "Delivery",
    "FakeGitHub",
    "Fault",
    "Hold",
    "Pull",
    "Repo",
    "Status",
]
