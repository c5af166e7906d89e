"""The release's database, credentials and comments under today's server.

Pull requests 1, 2 and 5 are one lineage, and 3 and 4 another. When the database was dumped, 5 had a queued job and
no status yet, and 3 had a waiting inbox row, to be told of its successor.
"""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.fake_github import FakeGitHub
from tests.harness import Server, header
from tests.released.release import fixture, handoff, restore_github, restore_remote, write


def restore_database(request, data):
    """Returns the settings that lead to it."""
    data.mkdir(parents=True)
    if request.param == "sqlite":
        with closing(sqlite3.connect(data / "handoff.sqlite")) as connection:
            connection.executescript(fixture("sqlite.sql"))
        return {}
    url = request.getfixturevalue("postgres").create()
    with psycopg.connect(url) as connection:
        connection.execute(fixture("postgresql.sql"))
    return {"DATABASE_URL": url}


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def upgraded(request, tmp_path_factory):
    """A server with only the stored credentials, after the work that it found. No webhook has arrived."""
    folder = tmp_path_factory.mktemp("upgraded")
    settings = restore_database(request, folder / "data")
    settings["HANDOFF_WORKER_TIMEOUT_SECONDS"] = "3600"  # or a job that cannot be run would soon be replaced
    with FakeGitHub() as gh:
        write(folder / "data/credentials.json", fixture("credentials.json", KEY=json.dumps(gh.private_key)[1:-1]))
        restore_github(gh, restore_remote(folder))
        with Server(gh, folder, configured=False, **settings) as server:
            server.settle()
            gh.webhook_url = f"{server.url}/api/github/webhooks"
            yield server


@pytest.fixture
def pulls(upgraded):
    return upgraded.gh.names["acme/shop"].pulls


def test_a_queued_job_is_finished(pulls):
    statuses = pulls[5].repo.statuses(pulls[5].head, context=None)
    assert [status.state for status in statuses] == ["success"]
    assert statuses[0].context == "handoff"
    assert "**OK**" in pulls[5].summary


def test_a_waiting_row_gets_its_job(pulls):
    assert "Successor: #4 (active)" in pulls[3].summary


def test_the_old_lineage_shows(pulls):
    assert "| #1 | pay-1 | Claude Code | done | The design is agreed. |" in pulls[5].summary
    assert "| #2 | pay-2 | Codex | active |" in pulls[5].summary


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_work_item_that_the_release_did_not_index_is_found_again(request, gh, tmp_path, kind):
    """The release kept only a pull request's last item. Here, 2 turns out to have begun under another."""
    request.param = kind
    settings = restore_database(request, tmp_path / "data")
    pulls = restore_github(gh, restore_remote(tmp_path)).pulls
    pulls[2].body = header(pulls[2].head, "pay-1b", PREDECESSOR_WORK_ITEM="pay-1", TERMINAL_RECEIPT="The first chat.")
    pulls[2].comment(header(pulls[2].head, "pay-2", PREDECESSOR_WORK_ITEM="pay-1b"))
    with Server(gh, tmp_path, **settings) as server:
        server.settle()
    for row in ("| #1 | pay-1 |", "| #2 | pay-1b |  | done | The first chat. |", "| #2 | pay-2 |"):
        assert row in pulls[5].summary


def test_old_comments_are_known_by_their_markers_alone(upgraded):
    """The database has no record of this copy of the repository."""
    repo = restore_github(upgraded.gh, upgraded.folder / "shop.git", "other/shop", installation=2)
    pr = repo.pulls[2]
    summary, *replies = pr.bot_comments
    pr.edit(header(pr.head, "pay-9"))
    asked = pr.comment("/handoff help")
    upgraded.settle()
    assert "pay-9" in summary.body
    assert pr.bot_comments[:-1] == [summary, *replies]
    assert f"comment={asked.id}" in pr.bot_comments[-1].body


def test_the_routes_answer(upgraded):
    assert upgraded.get("/healthz").json()["status"] == "ok"
    assert upgraded.get("/readyz").json()["status"] == "ok"
    assert "# TYPE handoff_" in upgraded.get("/metrics").text
    assert "already set up" in upgraded.get("/setup").text
    assert upgraded.post("ping", {}).status_code == 200
    assert upgraded.post("ping", {}, secret="another").status_code == 401
    assert upgraded.post("pull_request", b"{").status_code == 400


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, tmp_path):
    """The release's own statistics, and the settings for its database in the default data folder."""
    settings = restore_database(request, tmp_path / "handoff") | {"XDG_DATA_HOME": tmp_path}
    return json.loads(fixture(f"{request.param}-stats.json")), settings


def test_stats_counts_what_the_release_counted(stored, tmp_path):
    then, settings = stored
    now = json.loads(handoff(tmp_path, "stats", "--repo", "acme/shop", "--json", **settings).stdout)
    assert {key: now.get(key) for key in then} == then
