"""The traps in PyGithub's defaults are closed."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.core.model import Status
from bot.github.app import App
from bot.github.errors import GitHubError, RateLimitedError
from bot.github.repo import Repo


@pytest.fixture
def shop(gh):
    return gh.add_repo("acme/shop")


@pytest.fixture
def client(gh, shop):
    return App(gh.url, str(gh.app_id), gh.private_key).repo(1, shop.id)


def test_nothing_sleeps_and_no_request_is_sent_twice(gh, shop, client, monkeypatch):
    pr = shop.open_pull("a")
    monkeypatch.setattr(sys.modules["github.Requester"].time, "sleep", lambda seconds: seconds and pytest.fail("slept"))
    for status in (502, 0, 403):
        fault = gh.fail("POST", "/comments", status=status, times=None, after_effect=True)
        with pytest.raises(GitHubError):
            client.add_comment(pr.number, "once")
        assert fault.hits == 1
        fault.clear()
    assert len(pr.comments) == 3


@pytest.mark.parametrize(
    ("status", "headers", "message", "wait"),
    [
        (403, {"retry-after": "7"}, "slow down", 7),
        (429, {}, "Too Many Requests", None),
        (403, {}, "You have exceeded a secondary rate limit", None),
    ],
)
def test_rate_limits_say_how_long_to_wait(gh, client, status, headers, message, wait):
    gh.fail("GET", "/repositories", status=status, headers=headers, message=message)
    with pytest.raises(RateLimitedError) as raised:
        client.about()
    assert raised.value.wait_seconds == wait


def test_a_spent_quota_waits_for_its_reset(gh, client):
    gh.remaining[1], gh.reset_at = 0, time.time() + 600
    with pytest.raises(RateLimitedError) as raised:
        client.about()
    assert raised.value.wait_seconds == pytest.approx(600, abs=30)


def test_a_write_and_a_query_survive_a_rename(shop, client):
    by_name = Repo(client.api, "/repos/acme/shop")
    old = shop.commit("main", {"a.txt": "old"})
    shop.commit("main", {"a.txt": None})
    shop.rename("acme/store")
    by_name.set_status(old, Status("success", "OK"), None)
    assert [status.state for status in shop.statuses(old)] == ["success"]
    assert by_name.api.get(f"{by_name.path}/contents/a.txt", ref=old)["size"] == 3


def test_a_redirect_to_another_host_is_not_followed(gh, client):
    gh.fail("GET", "/repositories", status=307, headers={"location": gh.url.replace("127.0.0.1", "localhost")})
    with pytest.raises(GitHubError, match="another host"):
        client.about()


def test_threads_share_one_token_and_get_their_own_answers(gh, shop, client):
    numbers = [shop.open_pull(f"b{n}").number for n in range(8)] * 25
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert [pull.number for pull in pool.map(client.pull, numbers)] == numbers
    finally:
        sys.setswitchinterval(interval)
    assert sum(call.path.endswith("/access_tokens") for call in gh.calls) == 1


def test_the_apps_own_token_cannot_write_contents_even_where_the_app_may(gh, client):
    gh.app_permissions["contents"] = "write"
    gh.accept_permissions(1)
    client.about()
    (minted,) = [call.body["permissions"] for call in gh.calls if call.path.endswith("/access_tokens")]
    assert minted == gh.app_permissions | {"contents": "read"}


def test_a_refused_token_is_replaced(gh, client):
    client.about()
    gh.expire_tokens()
    assert client.about().name == "acme/shop"


def test_an_unchanged_answer_is_free_and_never_stands_in_for_a_failure(gh, shop, client):
    pr = shop.open_pull("a")
    assert client.pull(1) == client.pull(1)
    assert gh.calls[-1].status == 304
    pr.push()
    assert client.pull(1).head == pr.head
    gh.fail("GET", "/pulls/1")
    with pytest.raises(GitHubError):
        client.pull(1)


def test_later_pages_are_asked_for_at_our_own_path(gh, shop, client):
    pr = shop.open_pull("a")
    for number in range(101):
        pr.comment(str(number))
    comments = Repo(client.api, "/repos/acme/shop").comments(pr.number)
    assert [comment.body for comment in comments] == [str(number) for number in range(101)]
    assert [call.path for call in gh.calls if "/app/" not in call.path] == ["/repos/acme/shop/issues/1/comments"] * 2
