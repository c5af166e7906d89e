"""What sweeps do about repositories in which nothing happens."""

from bot.server.store import tables
from bot.server.store.tables import inbox
from tests.harness import Server, open_with_header, wait_for


def wait_for_sweeps(gh, count):
    start = len(gh.calls)
    wait_for(lambda: sum(call.path == "/app/installations" for call in gh.calls[start:]) > count)


def test_idle_sweeps_read_no_pull_request_and_start_no_job_for_a_repository(gh, tmp_path):
    repo = gh.add_repo("acme/shop")
    prs = [open_with_header(repo, f"b{n}", f"job-{n}") for n in range(6)]
    with Server(gh, tmp_path, HANDOFF_SWEEP_SECONDS="0.3", HANDOFF_RECHECK_SECONDS="1e12") as server:
        gh.webhook_url = None
        wait_for(lambda: all(pr.summary for pr in prs))

        def sweeps_start_no_job():
            before = server.count(inbox, inbox.c.installation != 0)
            wait_for_sweeps(gh, 3)
            return server.count(inbox, inbox.c.installation != 0) == before and not server.count(
                inbox, inbox.c.installation != 0, inbox.c.done_at.is_(None)
            )

        wait_for(sweeps_start_no_job)
        gh.expire_tokens()
        gh.calls.clear()
        wait_for_sweeps(gh, 13)
        assert 0 < sum(call.billed for call in gh.calls) <= 5
        prs[0].push()
        wait_for(lambda: "BLOCKED_STALE_STATE" in prs[0].summary)


def test_a_rate_limit_that_a_sweep_meets_pauses_the_installation(gh, tmp_path):
    gh.add_repo("acme/shop")
    with Server(gh, tmp_path, HANDOFF_SWEEP_SECONDS="0.3", HANDOFF_RECHECK_SECONDS="1e12") as server:
        wait_for(lambda: server.count(tables.repositories, tables.repositories.c.swept_through == 0))
        limit = gh.fail("GET", "/pulls$", status=429, times=None, headers={"Retry-After": "60"})
        wait_for(lambda: server.count(tables.pauses))
        wait_for_sweeps(gh, 3)
    assert limit.hits == 1


def test_a_repository_without_pull_requests_is_left_alone_until_they_are_turned_on(gh, tmp_path):
    repo = gh.add_repo("acme/shop")
    pr = open_with_header(repo, "a")
    repo.has_pull_requests = False
    with Server(gh, tmp_path, HANDOFF_SWEEP_SECONDS="0.3") as server:
        repo.commit("main", {".github/handoff.yml": "mode: observe"})
        wait_for(lambda: server.count(inbox, inbox.c.reason == "policy", inbox.c.done_at.is_not(None)))
        wait_for_sweeps(gh, 3)
        assert server.count(inbox, inbox.c.attempts > 0) == 0
        assert sum(call.path.endswith("/pulls") for call in gh.calls) == 1
        repo.has_pull_requests = True
        assert wait_for(lambda: pr.status).state == "success"
