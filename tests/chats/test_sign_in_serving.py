"""When the routes for chats exist, and what they leave for webhooks."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from bot.server.web.chats import MOST_CALLS
from tests.browser import Browser
from tests.chats.clients import Steps, chat_server, works
from tests.harness import HANDOFF, Server

ROUTES = [
    *("/mcp", "/authorize", "/register", "/token", "/revoke", "/oauth/consent", "/oauth/callback"),
    *("/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server"),
]
NO_WORKER = ("serve", "--no-worker")


def test_while_off_the_routes_are_404_and_nothing_of_theirs_is_imported(gh, tmp_path):
    off = {"GITHUB_CLIENT_SECRET": "", "PYTHONPROFILEIMPORTTIME": "1"}
    with chat_server(gh, tmp_path, executable=HANDOFF, **off) as server:
        assert {server.get(path).status_code for path in ROUTES} == {404}
        assert requests.post(f"{server.url}/mcp", json={}, timeout=30).status_code == 404
        gh.sign_ins.revoke("dev")
        assert gh.deliveries[-1].status == 200
        imported = re.findall(r"\| +(\S+)\n", server.log)
    assert "bot.server.web.chats" in imported
    assert [name for name in imported if re.match(r"bot\.server\.chats|bot\.mcp|mcp|starlette|a2wsgi", name)] == []


@pytest.mark.parametrize(("public", "status"), [("", 404), ("http://handoff.example", 503)])
def test_chats_need_an_https_address(gh, tmp_path, public, status):
    with chat_server(gh, tmp_path, command=NO_WORKER, HANDOFF_PUBLIC_URL=public) as server:
        refused = server.get("/mcp")
    assert (refused.status_code, "starts with https://" in refused.text) == (status, bool(public))


def test_the_address_works_as_soon_as_set_up_is_done(gh, tmp_path):
    public = "https://handoff.example"
    with Server(gh, tmp_path, NO_WORKER, configured=False, HANDOFF_PUBLIC_URL=public) as server:
        assert server.get("/mcp").status_code == 404
        browser = Browser(server, public)
        browser.open(browser.register(chats="on"))
        gh.add_repo("dev/shop")
        assert works(Steps(server).sign_in().call())


def test_slow_calls_are_capped_and_hold_up_neither_webhooks_nor_sign_ins(chats, member):
    client = Steps(chats).sign_in(member)
    holds = [chats.gh.hold("GET", f"/user/installations.*|/repos/{member}/.*") for _ in range(MOST_CALLS)]
    with ThreadPoolExecutor(MOST_CALLS) as pool:
        try:
            slow = [pool.submit(client.call) for _ in holds]
            for hold in holds:
                assert hold.reached.wait(30)
            refused = client.call()
            assert (refused.status_code, refused.headers["Retry-After"], "busy" in refused.text) == (503, "5", True)
            assert (chats.post("ping", {}).status_code, client.refresh().status_code) == (200, 200)
        finally:
            for hold in holds:
                hold.release()
    assert all(works(call.result()) for call in slow)
    assert works(client.call())


def test_a_failing_database_is_not_taken_for_a_bad_token(chats, member):
    client = Steps(chats).sign_in(member)

    def rename(old, new):
        with chats.engine.begin() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename("tokens", "away")
    try:
        assert [client.call().status_code, client.refresh().status_code] == [503, 503]
    finally:
        rename("away", "tokens")
    assert (works(client.call()), "chat request failed" in chats.log) == (True, True)
