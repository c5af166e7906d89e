"""`handoff list` against the fake GitHub, which takes 100 ms for a round trip."""

import statistics
import tempfile

from benchmarks.app import ROUND_TRIP, row
from benchmarks.commands import seconds
from tests.fake_github import FakeGitHub
from tests.harness import HANDOFF, clean_environment, open_with_header


def measure(count, rounds):
    """The median seconds, and the calls, with this many open pull requests. Half of them are stale."""
    with FakeGitHub() as gh, tempfile.TemporaryDirectory() as folder:
        repo = gh.add_repo("acme/shop")
        for number in range(count):
            pr = open_with_header(repo, f"b{number}", f"job-{number}", EXECUTOR="Codex")
            pr.comment("/handoff set NEXT_ACTION: review")
            repo.add_check(pr.push() if number % 2 else pr.head, "test")
        gh.latency = ROUND_TRIP
        env = clean_environment() | {"GITHUB_API_URL": gh.url, "GH_TOKEN": gh.user_token("dev")}
        times = [seconds([HANDOFF, "list", "--repo", "acme/shop"], cwd=folder, env=env) for _ in range(rounds)]
        return statistics.median(times), len(gh.calls) // rounds


def report():
    (time, few), (_, many) = measure(40, 5), measure(400, 1)
    row("handoff list, 40 open pull requests, median of 5", f"{time:.2f} s, {few} calls", "<= 3 s", time <= 3)
    row("The same with 400", f"{many} calls", f"<= {10 * few}", many <= 10 * few)
