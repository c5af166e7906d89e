"""Signing in from a chat: the way in, and each refusal on it."""

import html
import re
from urllib.parse import urlsplit

import pytest

from bot.server.store.tables import sign_in_requests, sign_ins
from tests.browser import words
from tests.chats.clients import CLAUDE, Steps, agree, browser_for, chat_server, query_of, works


def test_the_sdks_client_needs_only_the_address(chats, member, signed_in):
    issue = chats.gh.names[f"{member}/shop"].open_issue("WORK_ITEM_ID: refunds\nEXECUTOR: Codex", "Refunds", member)
    chat = signed_in(chats, member)
    assert issue.url in str(chat("list"))
    assert chat.sign_ins == 1


def test_without_a_token_the_answer_leads_to_the_sign_in(chats):
    for refused in (chats.get("/mcp"), Steps(chats).post("/mcp/", json={}), Steps(chats).call(token="made-up")):
        assert refused.status_code == 401
        address = re.search('resource_metadata="(.*?)"', refused.headers["WWW-Authenticate"])[1]
        resource = chats.get(address.removeprefix(chats.url)).json()
        assert (resource["resource"], resource["authorization_servers"]) == (f"{chats.url}/mcp", [chats.url])
    assert chats.get("/.well-known/oauth-protected-resource").json() == resource
    offered = chats.get("/.well-known/oauth-authorization-server").json()
    assert (offered["code_challenge_methods_supported"], offered["scopes_supported"]) == (["S256"], ["offline_access"])


@pytest.mark.parametrize(
    ("language", "said"),
    [("en", "Your sign-in will go to claude.ai."), ("ja", "サインインの結果は claude.ai に渡されます。")],
)
def test_the_consent_page_names_the_client_and_where_it_returns_to(chats, language, said):
    client = Steps(chats, client_name="<i>計画</i>\u202e\n{x}" + "a" * 999)
    client.browser.session.headers["Accept-Language"] = language
    page = client.browser.open(client.address())
    assert said in words(page)
    assert html.escape("<i>計画</i> {x}" + "a" * 47) + "<" in page.text
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert re.search("HttpOnly.*SameSite=Lax", page.headers["Set-Cookie"])


def test_cancelling_on_either_page_tells_the_client(chats):
    client = Steps(chats)
    client.browser.open(client.address())
    ours = client.browser.submit(follow=False, cancel="")
    client.browser.open(client.address())
    client.browser.submit()
    githubs = client.visit(client.browser.submit(follow=False, cancel="").headers["location"])
    for answer in (ours, githubs):
        assert (answer.status_code, answer.headers["location"]) == (303, f"{CLAUDE}?state=ours&error=access_denied")


@pytest.mark.parametrize(
    "redirect",
    [
        "https://chatgpt.com/connector/oauth/abc",
        "https://claude.com/api/mcp/auth_callback",
        "https://chat.example/anywhere",
        "https://other.example/",
        "http://localhost:1234/callback",
    ],
)
def test_chats_loopback_and_the_configured_hosts_may_be_returned_to(chats, member, redirect):
    client = Steps(chats, redirect, token_endpoint_auth_method="client_secret_post", scope="claudeai")
    back = client.come_back(member, scope="offline_access anything")
    assert back.headers["location"].startswith(f"{redirect}?state=ours&code=")
    assert works(client.call(token=client.redeem(query_of(back)["code"]).json()["access_token"]))


@pytest.mark.parametrize(
    "redirect",
    [
        "https://elsewhere.example/",
        "https://claude.ai.elsewhere.example/",
        "https://claude.ai@elsewhere.example/",
        "https://someone@claude.ai/",
        "http://claude.ai/",
        "program://localhost/",
    ],
)
def test_a_foreign_redirect_is_refused(chats, redirect):
    refused = Steps(chats, redirect).registered
    assert (refused.status_code, refused.json()["error"]) == (400, "invalid_redirect_uri")
    assert "HANDOFF_REDIRECT_HOSTS" in refused.json()["error_description"]
    client = Steps(chats, redirect_uris=[CLAUDE, redirect])
    assert client.registered.json()["redirect_uris"] == [CLAUDE]
    refused = client.visit(client.address(redirect_uri=redirect))
    assert (refused.status_code, "address that it returns to" in refused.text) == (400, True)


def test_a_client_that_the_server_has_lost_gets_a_page(chats):
    client = Steps(chats)
    page = client.visit(client.address(client_id="lost"))
    assert (page.status_code, page.headers["Content-Type"]) == (400, "text/html; charset=utf-8")
    assert "Remove the connector" in page.text


def test_only_the_port_of_a_loopback_address_may_change(chats, member):
    client = Steps(chats, "http://127.0.0.1:1111/callback")
    assert client.visit(client.address(redirect_uri="http://127.0.0.1:2222/other")).status_code == 400
    client.redirect = "http://127.0.0.1:2222/callback"
    assert works(client.sign_in(member).call())


def test_another_resource_is_refused(chats):
    client = Steps(chats)
    refused = query_of(client.visit(client.address(resource="https://elsewhere.example/mcp")))
    assert (refused["error"], f"{chats.url}/mcp" in refused["error_description"]) == ("invalid_target", True)
    for typed in (f"{chats.url}/mcp/", f"{chats.url.upper()}/mcp", ""):
        assert "request" in query_of(client.visit(client.address(resource=typed)))


def test_a_code_works_once_and_only_for_its_client_and_verifier(chats, member):
    client, other = Steps(chats), Steps(chats)
    code, other.verifier = query_of(client.come_back(member))["code"], client.verifier
    assert client.call(token=code).status_code == 401
    refused = [other.redeem(code), client.redeem(code, code_verifier="another")]
    assert client.redeem(code).ok
    for answer in (*refused, client.redeem(code)):
        assert (answer.status_code, answer.json()["error"]) == (400, "invalid_grant")


def test_the_browser_that_agreed_must_be_the_one_that_comes_back(chats, member):
    client, other = Steps(chats), Steps(chats)
    callback = agree(client.browser, client.address(), member)
    without_cookie = other.visit(callback)
    other.browser.open(other.address())
    for refused in (without_cookie, other.visit(callback)):
        assert (refused.status_code, "began in another browser" in words(refused)) == (403, True)
    assert "code" in query_of(client.visit(callback))
    assert "already finished" in words(client.visit(callback))


def test_the_consent_page_cannot_be_skipped_or_answered_from_elsewhere(chats):
    client, other = Steps(chats), browser_for(chats)
    page = client.browser.open(client.address())
    skipped = client.visit(f"{chats.url}/oauth/callback?code=1&state={page.url.partition('request=')[2]}")
    other.open(client.address())
    other.page = page
    assert (skipped.status_code, other.submit(follow=False).status_code) == (403, 403)


def test_an_old_consent_page_says_so(chats):
    client = Steps(chats)
    client.browser.open(client.address())
    with chats.engine.begin() as connection:
        connection.execute(sign_in_requests.update().values(expires_at=0))
    assert "has expired" in words(client.browser.submit(follow=False))


def test_a_person_who_reaches_no_installation_is_refused(chats, member):
    refused = Steps(chats).come_back("passer-by")
    assert (refused.status_code, "passer-by can reach no repository" in words(refused)) == (403, True)
    assert f'href="{CLAUDE}?state=ours&amp;error=access_denied"' in refused.text
    assert not chats.count(sign_ins, sign_ins.c.login == "passer-by")


def test_when_github_refuses_the_servers_secret_the_page_names_the_setting(chats, member, monkeypatch):
    monkeypatch.setattr(chats.gh, "client_secret", "a newer one")
    refused = Steps(chats).come_back(member)
    assert (refused.status_code, "GITHUB_CLIENT_SECRET" in words(refused)) == (502, True)


def test_an_oversized_request_is_refused(chats, member):
    client = Steps(chats).sign_in(member)
    for refused, limit in (
        (client.call(repo="x" * 2**22), "4,096"),
        (Steps(chats, client_name="x" * 2**14).registered, "16"),
    ):
        assert (refused.status_code, f"over {limit} KiB" in refused.text) == (413, True)
    assert query_of(client.visit(client.address(scope="x" * 9000)))["error"] == "invalid_request"


def test_behind_a_proxy_with_a_path(gh, tmp_path):
    public = "https://handoff.example/team"
    with chat_server(gh, tmp_path, public, command=("serve", "--no-worker")) as server:
        gh.add_repo("acme/shop")
        address = re.search('resource_metadata="(.*?)"', server.get("/mcp").headers["WWW-Authenticate"])[1]
        assert server.get(urlsplit(address).path).json()["resource"] == f"{public}/mcp"
        assert server.get("/.well-known/oauth-authorization-server/team").json()["token_endpoint"] == f"{public}/token"
        client = Steps(server)
        assert re.match("__Host-.*Secure", client.browser.open(client.address()).headers["Set-Cookie"])
        assert works(client.sign_in().call())
