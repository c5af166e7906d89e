"""Each release's database, credentials and comments under today's server.

Pull requests 1, 2 and 5 are one lineage, and 3 and 4 another. When the database was dumped, 5 had a job and no status
yet, and 3 had still to be told of its successor. At 487ee84 that job was queued. At cfacde3 it was running when the
process was killed, 3 was in the merge queue, and other repositories had sweeps and backfills in every state.
"""

import json
from contextlib import ExitStack

import psycopg
import pytest

from tests.fake_github import FakeGitHub
from tests.harness import Server, header
from tests.released.release import handoff, restore_sqlite, since, write

METRICS = "webhooks_total jobs_total job_seconds database_up inbox_unfinished oldest_event_seconds workers"


@pytest.fixture(params=["sqlite", "postgresql"])
def kind(request):
    return request.param


@pytest.fixture
def restore_database(request, release, kind):
    def restore(data):
        """Returns the settings that lead to it."""
        if kind == "sqlite":
            restore_sqlite(data / "handoff.sqlite", release.text("sqlite.sql"))
            return {}
        url = request.getfixturevalue("postgres").create()
        with psycopg.connect(url) as connection:
            connection.execute(release.text("postgresql.sql"))
        return {"DATABASE_URL": url}

    return restore


@pytest.fixture(scope="module")
def running():
    """The servers that the tests share, by release and kind of database, and what stops them."""
    with ExitStack() as stack:
        yield {}, stack


@pytest.fixture
def upgraded(release, kind, restore_database, running, tmp_path_factory):
    """A server with only the stored credentials, after the work that it found. No webhook arrived before that."""
    servers, stack = running
    if (release, kind) not in servers:
        folder = tmp_path_factory.mktemp("upgraded")
        settings = restore_database(folder / "data") | {"HANDOFF_WORKER_TIMEOUT_SECONDS": str(release.worker_timeout)}
        gh = stack.enter_context(FakeGitHub())
        write(folder / "data/credentials.json", release.text("credentials.json", KEY=json.dumps(gh.private_key)[1:-1]))
        repo = release.restore_github(gh, release.restore_remote(folder))
        if release.name == "487ee84":
            begin_under_another_item(repo.pulls[2])
        server = servers[release, kind] = stack.enter_context(Server(gh, folder, configured=False, **settings))
        server.settle()
        gh.webhook_url = f"{server.url}/api/github/webhooks"
    return servers[release, kind]


def begin_under_another_item(pr):
    """That release indexed only a pull request's last item, so the upgrade must find the earlier one on GitHub."""
    later, pr.body = (
        pr.body,
        header(pr.head, "pay-1b", PREDECESSOR_WORK_ITEM="pay-1", TERMINAL_RECEIPT="The first chat."),
    )
    pr.comment(later.replace("pay-1", "pay-1b"))


@pytest.fixture
def pulls(upgraded):
    return upgraded.gh.names["acme/shop"].pulls


def test_a_job_that_was_queued_or_killed_is_finished(pulls):
    statuses = pulls[5].repo.statuses(pulls[5].head, context=None)
    assert [status.state for status in statuses] == ["success"]
    assert statuses[0].context == "handoff"
    assert "**OK**" in pulls[5].summary


def test_a_waiting_row_gets_its_job(pulls):
    assert "Successor: #4 (active)" in pulls[3].summary


@since("cfacde3")
def test_a_relative_is_told(pulls):
    assert "- #5 **pay-3** (" in pulls[1].summary


@since("cfacde3")
def test_sweeps_and_backfills_are_carried_out(upgraded):
    others = [repo for repo in upgraded.gh.repos.values() if repo.name != "shop"]
    assert [pr.status and pr.status.state for repo in others for pr in repo.pulls.values()] == ["success"] * 5


@since("cfacde3")
def test_a_merge_group_still_follows_its_pull_request(upgraded, pulls):
    """Only the database says that it is queued."""
    pr = pulls[3]
    pr.edit(header(pulls[4].head, "tax-1"))
    upgraded.settle()
    assert [status.state for status in pr.repo.statuses(pr.group.sha)] == ["failure"]


def test_the_old_lineage_shows(pulls):
    assert "- #1 **pay-1** (done) · Claude Code\n  - Finished: The design is agreed.\n" in pulls[5].summary
    assert "- #2 **pay-1b** (done)\n  - Finished: The first chat.\n" in pulls[5].summary
    assert "- #2 **pay-2** (active) · Codex\n" in pulls[5].summary


def test_old_comments_are_known_by_their_markers_alone(release, upgraded):
    """The database has no record of this copy of the repository."""
    repo = release.restore_github(upgraded.gh, upgraded.folder / "shop.git", "other/shop", installation=2)
    pr = repo.pulls[2]
    summary, *replies = pr.bot_comments
    pr.comment("/handoff set EXECUTOR: Cursor")
    asked = pr.comment("/handoff help")
    upgraded.settle()
    assert "EXECUTOR: Cursor" in summary.body
    assert pr.bot_comments[:-1] == [summary, *replies]
    assert f"comment={asked.id}" in pr.bot_comments[-1].body


def test_the_routes_answer(upgraded):
    assert upgraded.get("/healthz").json()["status"] == "ok"
    assert upgraded.get("/readyz").json()["status"] == "ok"
    metrics = upgraded.get("/metrics").text
    assert [name for name in METRICS.split() if f"# TYPE handoff_{name} " not in metrics] == []
    assert upgraded.get("/").ok
    assert "already set up" in upgraded.get("/setup").text
    assert upgraded.post("ping", {}).status_code == 200
    assert upgraded.post("ping", {}, secret="another").status_code == 401
    assert upgraded.post("pull_request", b"{").status_code == 400


def test_stats_counts_what_the_release_counted(release, kind, restore_database, tmp_path):
    """The database is in the default data folder."""
    settings = restore_database(tmp_path / "handoff") | {"XDG_DATA_HOME": tmp_path}
    then = release.json(f"{kind}-stats.json")
    now = json.loads(handoff(tmp_path, "stats", "--repo", "acme/shop", "--json", **settings).stdout)
    assert {key: now.get(key) for key in then} == then
