"""Replies that the fake GitHub never gives."""

import pytest
import responses

from bot.github.errors import CommentLimitError, GitHubError, RateLimitedError
from bot.github.user import named_repo, user_api

API = "http://127.0.0.1:9"
SHOP = f"{API}/repos/acme/shop"


@pytest.fixture
def http():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


@pytest.fixture
def shop(http, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", API)
    monkeypatch.setenv("GH_TOKEN", "token")
    return named_repo(user_api(None), "acme/shop")


@pytest.mark.parametrize(
    ("errors", "said"),
    [
        ([{"code": "custom", "message": "too many statuses"}], "Validation Failed; too many statuses"),
        ([{"field": "body", "code": "missing"}], "Validation Failed; body missing"),
        (["one", "two"], "Validation Failed; one; two"),
        ("one", "Validation Failed; one"),
    ],
)
def test_a_422_keeps_its_cause(http, shop, errors, said):
    http.post(f"{SHOP}/issues/1/comments", status=422, json={"message": "Validation Failed", "errors": errors})
    with pytest.raises(GitHubError, match=f"422: {said}$"):
        shop.add_comment(1, "text")


def test_a_422_can_be_a_limit_on_comments_and_then_none_is_sent(http, shop):
    body = {"message": "Validation Failed", "errors": [{"code": "abuse"}]}
    http.post(f"{SHOP}/issues/1/comments", status=422, json=body)
    for _ in range(2):
        with pytest.raises(CommentLimitError) as raised:
            shop.add_comment(1, "text")
        assert 0 < raised.value.wait_seconds <= 60
    assert len(http.calls) == 1


def test_a_spent_quota_is_not_taken_for_a_limit_on_comments(http, shop):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9999999999"}
    http.post(f"{SHOP}/issues/1/comments", status=403, headers=headers, json={"message": "rate limit exceeded"})
    with pytest.raises(RateLimitedError) as raised:
        shop.add_comment(1, "text")
    assert type(raised.value) is RateLimitedError


@pytest.mark.parametrize("body", ["", "<html>Sign in</html>", "{}", '{"message": "hello"}', '"text"'])
@pytest.mark.parametrize(
    ("path", "read"),
    [
        ("pulls/1", lambda repo: repo.pull(1)),
        ("issues/1/comments", lambda repo: list(repo.comments(1))),
        ("pulls/1/reviews", lambda repo: list(repo.review_texts(1))),
        ("contents/policy", lambda repo: repo.file("policy", None, 100)),
        ("collaborators/dev/permission", lambda repo: repo.can_write("dev")),
        ("commits/abc/pulls", lambda repo: repo.pulls_at("abc")),
        ("git/ref/heads/main", lambda repo: repo.tip("main")),
    ],
)
def test_a_200_that_makes_no_sense_is_a_failure_and_not_an_absence(http, shop, path, read, body):
    http.get(f"{SHOP}/{path}", body=body)
    with pytest.raises(GitHubError):
        read(shop)
