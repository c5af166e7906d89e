"""The life of a sign-in: refreshing, revoking, restarts and several processes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from bot.server.chats.github_tokens import Vault
from bot.server.store import sign_ins as store
from bot.server.store.pruning import prune
from bot.server.store.sign_ins import SignIn, SignIns, digest
from bot.server.store.tables import clients, sign_in_requests, sign_ins, tokens
from tests.chats.clients import Steps, chat_server, twin, works
from tests.conftest import on_both_databases

DAY = 86_400


def change(server, statement):
    with server.engine.begin() as connection:
        assert connection.execute(statement).rowcount


def age_githubs_token(server, login, *, known):
    """GitHub's token expires. If that is `known`, the server's record says so too."""
    server.gh.auth.end_app_user_tokens(login)
    with server.engine.connect() as connection:
        sign_in = SignIn(*connection.execute(sign_ins.select().filter_by(login=login)).one())
    if known:
        vault = Vault(server.gh.client_secret)
        sealed = vault.seal(replace(vault.open(sign_in), expires_at=1))
        change(server, sign_ins.update().filter_by(id=sign_in.id).values(github_tokens=sealed))


def test_processes_share_a_sign_in_and_refresh_githubs_token_once(gh, tmp_path, database):
    with (
        chat_server(gh, tmp_path / "one", command=("serve", "--no-worker"), **database) as one,
        twin(one, tmp_path / "two") as two,
        ThreadPoolExecutor(12) as pool,
    ):
        gh.add_repo("acme/shop")
        client = Steps(one).sign_in()
        client.tokens = client.refresh(two).json()
        one.kill()
        one.start()
        assert works(client.call(server=one))
        gh.latency = 0.1
        for refreshes, known in enumerate((True, False), 1):
            age_githubs_token(one, "dev", known=known)
            gh.calls.clear()
            answers = list(pool.map(lambda server: client.call(server=server), [one, two] * 6))
            assert all(map(works, answers)), [answer.text for answer in answers]
            assert gh.sign_ins.refreshes == refreshes
            assert any(call.status == 401 for call in gh.calls) != known
        gh.sign_ins.revoke("dev")
        assert [client.call(server=server).status_code for server in (one, two)] == [401, 401]


def test_an_expired_token_is_refused_and_the_sdks_client_refreshes_it(chats, member, signed_in):
    client, chat = Steps(chats).sign_in(member), signed_in(chats, member)
    change(chats, tokens.update().filter_by(kind="access").values(expires_at=0))
    refused = client.call()
    assert (refused.status_code, refused.json()["error"]) == (401, "invalid_token")
    chat("list")
    assert chat.sign_ins == 1


def test_a_refresh_token_rotates_and_opens_nothing_else(chats, member):
    client, other = Steps(chats).sign_in(member), Steps(chats)
    other.tokens = old = client.tokens
    assert other.refresh().json()["error"] == "invalid_grant"
    assert client.call(token=old["refresh_token"]).status_code == 401
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: client.refresh().json(), range(4)))
    assert len({answer["refresh_token"] for answer in (old, *answers)}) == 5
    assert all(works(client.call(token=answer["access_token"])) for answer in answers)
    used = tokens.update().filter_by(digest=digest(old["refresh_token"]))
    change(chats, used.values(expires_at=tokens.c.expires_at - store.GRACE_SECONDS))
    assert client.refresh().json()["error"] == "invalid_grant"


def test_a_client_can_end_its_own_sign_in(chats, member):
    client, other = Steps(chats).sign_in(member), Steps(chats).sign_in(member)
    assert client.post("/revoke", data=client.id | {"token": client.tokens["refresh_token"]}).ok
    assert (client.call().status_code, works(other.call())) == (401, True)


def test_revoking_the_app_ends_every_sign_in_of_that_person_alone(chats, member):
    chats.gh.names[f"{member}/shop"].permissions[colleague := f"{member}-colleague"] = "read"
    theirs, other = [Steps(chats).sign_in(member) for _ in range(2)], Steps(chats).sign_in(colleague)
    chats.gh.sign_ins.revoke(member)
    for client in theirs:
        assert (client.call().status_code, client.refresh().json()["error"]) == (401, "invalid_grant")
    assert works(other.call())
    assert chats.post("github_app_authorization", {"action": "revoked"}).status_code == 400


@pytest.mark.parametrize("tokens_expire", [True, False])
def test_when_that_webhook_is_lost_githubs_refusal_ends_the_sign_in(
    chats, member, signed_in, monkeypatch, tokens_expire
):
    monkeypatch.setattr(chats.gh.sign_ins, "tokens_expire", tokens_expire)
    chat = signed_in(chats, member)
    chat("list")
    chats.gh.webhook_url = None
    chats.gh.sign_ins.revoke(member)
    assert "GitHub has ended this sign-in" in chat.result("list").content[0].text
    chat("list")
    assert chat.sign_ins == 2


def test_an_outage_at_github_or_a_death_while_refreshing_ends_no_sign_in(chats, member):
    client = Steps(chats).sign_in(member)
    age_githubs_token(chats, member, known=True)
    outage = chats.gh.fail("POST", "/login/oauth/access_token", times=None)
    assert "GitHub answered 502" in client.call().text
    outage.clear()
    held = sign_ins.update().filter_by(login=member)
    change(chats, held.values(renewing_until=store.clock.now() + 0.2))
    assert works(client.call())


@pytest.mark.parametrize("changed", [{"HANDOFF_PUBLIC_URL": "https://new.example"}, {"GITHUB_CLIENT_SECRET": "new"}])
def test_a_token_for_another_address_or_from_before_a_new_secret_is_refused(chats, member, tmp_path, changed):
    client = Steps(chats).sign_in(member)
    with twin(chats, tmp_path, **changed) as other:
        assert (client.call(server=other).status_code, client.refresh(other).json()["error"]) == (401, "invalid_grant")
    assert works(client.call())


def test_no_token_is_stored_or_logged_and_githubs_reach_no_client(chats, member):
    client = Steps(chats).sign_in(member)
    age_githubs_token(chats, member, known=False)
    answers = [client.call(), client.call(repo="no/such"), client.refresh(), client.redeem(client.code)]
    ours = [
        client.code,
        *(held[f"{kind}_token"] for held in (client.tokens, answers[2].json()) for kind in ("access", "refresh")),
    ]
    githubs = [*chats.gh.sign_ins.issued, chats.gh.client_secret]
    stored = b"".join(path.read_bytes() for path in Path(chats.env["HANDOFF_DATA_DIR"]).glob("handoff.sqlite*"))
    assert (digest(ours[1]).encode() in stored, member in chats.log) == (True, True)
    assert [token for token in ours + githubs if token.encode() in stored or token in chats.log] == []
    assert [token for token in githubs for answer in answers if token in f"{answer.headers}{answer.text}"] == []


@on_both_databases
def test_what_anyone_can_add_is_limited_and_what_is_unused_is_pruned(app, clock, monkeypatch):
    def left_after(seconds):
        clock.skip(seconds)
        prune(app.engine, clock.seconds())
        return [app.count(table) for table in (clients, sign_in_requests, sign_ins, tokens)]

    monkeypatch.setattr(store, "MOST_UNUSED", 2)
    kept = SignIns(app.engine)
    kept.add_client("used", {"name": "used"})
    code, _ = (kept.begin(SignIn(name, 1, "dev", "", {}, "")) for name in ("finished", "abandoned"))
    assert (bool(kept.trade(code, "code", "used")), kept.trade(code, "code", "used")) == (True, None)
    for name in "abc":
        clock.skip(1)
        kept.add_client(name, {"name": name})
        kept.add_request({})
    assert [name for name in ("used", *"abc") if kept.client(name)] == ["used", "b", "c"]
    assert left_after(0) == [3, 2, 2, 3]
    assert left_after(DAY + 1) == [1, 0, 1, 1]
    assert left_after(90 * DAY) == [1, 0, 0, 0]
    assert left_after(730 * DAY) == [0, 0, 0, 0]
