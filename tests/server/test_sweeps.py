"""Sweeps, backfill and the operator's commands."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from bot.server.queue.nudges import Reason
from bot.server.store import tables
from tests.conftest import on_a_server, on_both_databases
from tests.forked import run_forked
from tests.harness import Server, header, open_with_header, wait_for


def run(server, *command, **settings):
    return run_forked(command, server.env | settings)


@on_both_databases
def test_without_webhooks_sweeps_find_everything_and_cost_nothing_when_idle(app):
    gh, app.gh.webhook_url = app.gh, None
    repo = gh.add_repo("acme/shop")
    pr = open_with_header(repo, "a")
    app.sweep()
    assert pr.summary
    pr.push()
    app.sweep()
    assert "BLOCKED_STALE_STATE" in pr.summary
    synced = pr.comment(f"/handoff sync {pr.head}")
    app.sweep()
    assert (len(synced.reactions), pr.status.state) == (1, "success")
    group = pr.enqueue()
    app.sweep()
    assert repo.statuses(group)[0].state == "success"
    for policy, shown in (("mode: [", "UNVERIFIED"), (None, "**OK**")):
        repo.commit("main", {".github/handoff.yml": policy})
        app.sweep()
        assert shown in pr.summary

    # Neither of these moves the pull request's `updated_at`, so only the deep sweep sees them.
    repo.add_status(pr.head, "handoff", "pending", "someone else's")
    pr.bot_comments[0].delete()
    app.sweep(Reason.DEEP_SWEEP)
    assert (bool(pr.summary), pr.status.state) == (True, "success")

    app.sweep(), app.sweep()
    gh.calls.clear()
    app.sweep()
    assert any("matching-refs" in call.path for call in gh.calls)
    assert not any(call.billed for call in gh.calls)

    gh.uninstall(1)
    app.sweep()
    assert not app.count(tables.pulls)


def test_a_server_sweeps_by_itself_and_deeply_from_time_to_time(gh, tmp_path):
    with Server(gh, tmp_path, HANDOFF_SWEEP_SECONDS="0.3", HANDOFF_RECHECK_SECONDS="2"):
        gh.webhook_url = None
        repo = gh.add_repo("acme/shop")
        pr = open_with_header(repo, "a")
        wait_for(lambda: pr.summary)
        repo.add_status(pr.head, "handoff", "pending", "someone else's")
        wait_for(lambda: pr.status.state == "success")


def test_downtime_and_a_deleted_database_heal_without_writing_anything_twice(gh, tmp_path):
    repo = gh.add_repo("acme/shop")
    with Server(gh, tmp_path, HANDOFF_SWEEP_SECONDS="300", HANDOFF_WORKER_TIMEOUT_SECONDS="3") as server:
        first = open_with_header(repo, "a")
        first.comment("/handoff help")
        first.merge()
        second = open_with_header(repo, "b")
        server.settle()
        server.kill()
        second.push()
        server.start()
        wait_for(lambda: "BLOCKED_STALE_STATE" in second.summary)
        server.settle()
        shown = [comment.body for pr in (first, second) for comment in pr.bot_comments]

        server.kill()
        shutil.rmtree(tmp_path / "data")
        gh.calls.clear()
        server.start()
        wait_for(lambda: server.count(tables.pulls) == 2)
        server.settle()
    assert [comment.body for pr in (first, second) for comment in pr.bot_comments] == shown
    assert [call.path for call in gh.calls if call.method != "GET" and "/app/" not in call.path] == []


@on_a_server
def test_installing_backfills_beside_live_events_and_comments_on_no_closed_pull_request(app, missed):
    with missed() as deliveries:
        repo = app.gh.add_repo(f"backfill/shop{len(app.gh.repos)}", installation=10**7 + len(app.gh.repos))
        closed = open_with_header(repo, "closed")
        closed.merge()
        prs = [open_with_header(repo, f"b{n}", f"pay-{n}") for n in range(1, 5)]
    readings = [app.gh.hold("GET", f"{repo.full_name}/pulls/[2-5]$") for _ in range(2)]
    app.gh.deliver(deliveries[0])
    assert readings[1].reached.wait(20)
    live = open_with_header(repo, "live", "live")
    app.until(lambda: live.summary)
    assert not any(pr.status for pr in prs)
    for reading in readings:
        reading.release()
    app.settle()
    assert {pr.status.state for pr in prs} == {"success"}
    assert (closed.comments, closed.status) == ([], None)
    assert "Predecessor: #1 (done)" in prs[0].summary


def test_reindex_rebuilds_the_index_and_writes_nothing(gh, tmp_path, database):
    repo = gh.add_repo("acme/shop")
    open_with_header(repo, "a").merge()
    repo.open_pull("b")
    server = Server(gh, tmp_path, **database)
    for _ in range(2):
        assert json.loads(run(server, "reindex", "--json").stdout) == {"status": "OK", "pull_requests": 2}
    assert not any(pr.status or pr.comments for pr in repo.pulls.values())
    with server:
        pr = open_with_header(repo, "c")
        server.settle()
    assert "Predecessor: #1 (done)" in pr.summary


def test_doctor_names_what_is_wrong(gh, tmp_path):
    gh.add_repo("acme/shop")
    server = Server(gh, tmp_path)
    gh.webhook_url = "https://handoff.example/api/github/webhooks"
    assert run(server, "doctor").returncode == 0

    gh.app_permissions["statuses"] = "read"
    gh.app_events.remove("merge_group")
    sick = run(
        server, "doctor", HANDOFF_PUBLIC_URL="https://moved.example", DATABASE_URL="postgres://u:sesame@127.0.0.1:9/d"
    )
    assert sick.returncode == 1
    assert "FAIL installation acme: Missing permission statuses: write, event merge_group" in sick.stdout
    assert "Change it to https://moved.example/api/github/webhooks" in sick.stdout
    assert ("FAIL database" in sick.stdout, "sesame" in sick.stdout) == (True, False)
    assert "FAIL credentials: GitHub answered 401" in run(server, "doctor", APP_ID="1").stdout


def test_doctor_says_how_to_add_the_review_event_and_passes(gh, tmp_path):
    gh.add_repo("acme/shop")
    gh.webhook_url = "https://handoff.example/api/github/webhooks"
    gh.app_events.remove("pull_request_review")
    done = run(Server(gh, tmp_path), "doctor")
    assert 'tick "Pull request review"' in done.stdout
    assert done.returncode == 0


def test_doctor_leads_an_older_app_to_plans_and_passes_meanwhile(gh, tmp_path):
    gh.app_permissions["issues"] = "read"
    gh.app_events.remove("issues")
    gh.add_repo("acme/shop")
    server, gh.webhook_url = Server(gh, tmp_path), "https://handoff.example/api/github/webhooks"
    done = run(server, "doctor")
    assert (done.returncode, '"Read and write"' in done.stdout, 'tick "Issues"' in done.stdout) == (0, True, True)
    gh.app_permissions["issues"] = "write"
    done = run(server, "doctor")
    assert (done.returncode, f"can accept at {gh.url}/settings/installations/1" in done.stdout) == (0, True)


def test_doctor_leads_an_existing_app_to_chats_and_passes_meanwhile(gh, tmp_path):
    gh.add_repo("acme/shop")
    server, gh.webhook_url = Server(gh, tmp_path), "https://handoff.example/api/github/webhooks"
    done = run(server, "doctor")
    assert (done.returncode, "chats: Off" in done.stdout) == (0, True)
    for step in ("HANDOFF_PUBLIC_URL", "GITHUB_CLIENT_SECRET", "/oauth/callback", 'set "Contents"'):
        assert step in done.stdout
    gh.app_permissions["contents"] = "write"
    on = {"HANDOFF_PUBLIC_URL": "https://handoff.example", "GITHUB_CLIENT_ID": "i", "GITHUB_CLIENT_SECRET": "s"}
    done = run(server, "doctor", **on)
    assert (done.returncode, "On, at https://handoff.example/mcp" in done.stdout) == (0, True)
    assert f"write contents at {gh.url}/settings/installations/1" in done.stdout
    gh.accept_permissions(1)
    assert "cycle_apply" not in run(server, "doctor", **on).stdout


def test_reindex_notices_a_policy_that_changes_while_it_runs(gh, tmp_path):
    repo = gh.add_repo("acme/shop")
    for number in range(2):
        open_with_header(repo, f"b{number}", f"job-{number}")
    server, reading = Server(gh, tmp_path), gh.hold("GET", "/contents/", after_effect=True)
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(run, server, "reindex")
        assert reading.reached.wait(30)
        repo.commit("main", {".github/handoff.yml": "mode: observe"})
        with server.engine.begin() as connection:
            connection.execute(tables.repositories.update().values(policy_edition=1))
        reading.release()
    assert done.result().returncode == 0
    assert server.count(tables.pulls, tables.pulls.c.observe) == 1


def test_a_push_costs_five_calls_and_a_lost_permission_is_noticed(app, repo):
    repo.permissions["reviewer"] = "write"
    pr = repo.open_pull("a")
    pr.comment(header(pr.head), author="reviewer")
    app.settle()
    app.gh.calls.clear()
    pr.push()
    app.settle()
    assert sum(call.billed for call in app.gh.calls) <= 5
    del repo.permissions["reviewer"]
    pr.edit(title="Look again")
    app.settle()
    assert pr.status.description.startswith("BLOCKED_IDENTITY")


@on_a_server
def test_logs_and_metrics_hold_no_secret_body_or_name(app, repo):
    open_with_header(repo, "a", "confidential-job")
    delivery = next(delivery for delivery in reversed(app.gh.deliveries) if delivery.event == "pull_request")
    app.settle()
    lines = [json.loads(line) for line in app.log.splitlines()[1:]]
    assert any(delivery.id in line.get("deliveries", ()) for line in lines)
    metrics = app.get("/metrics").text
    assert all(part in metrics for part in ('handoff_webhooks_total{status="202"}', "handoff_workers 1.0"))
    for secret in ("confidential", app.gh.webhook_secret, "ghs_", repo.full_name):
        assert secret not in app.log + metrics


def test_later_sweeps_keep_the_reserve_and_go_on_past_a_failing_repository(app):
    gh, app.gh.webhook_url = app.gh, None
    broken, repo = gh.add_repo("acme/broken"), gh.add_repo("acme/shop")
    old = [open_with_header(repo, f"b{n}", f"job-{n}") for n in range(3)]
    gh.fail("GET", f"{broken.full_name}/pulls", status=451, times=None)
    gh.remaining[1] = 600
    for _ in range(4):
        app.begin_sweep()
        for _ in range(8):
            app.step()
    new = open_with_header(repo, "new", "new")
    app.begin_sweep()
    app.until(lambda: new.summary)
    assert [pr.status for pr in old] == [None] * 3
