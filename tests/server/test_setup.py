import base64
import html
import json
import re
import stat
from types import SimpleNamespace
from urllib.parse import urljoin, urlsplit

import pytest
import requests
from flask import Flask

from bot.render.policy import first_policy
from bot.server.credentials import load_credentials
from bot.server.settings import Settings, StartupError
from bot.server.web import setup
from tests.browser import Browser, printed_link, shown, words
from tests.harness import Server, open_with_header

PUBLIC = "https://handoff.example"


def restart(server):
    server.kill()
    server.env["PORT"] = str(urlsplit(server.url).port)
    server.start()


def assert_names_the_unused_app(gh, page):
    (name,) = gh.pages.apps
    assert f"Delete the unused App, {name} " in words(page)
    assert name in requests.get(re.search(r'href="(\S+/settings/apps)"', page.text)[1], timeout=30).text
    assert "printed when it last started" in words(page)


@pytest.fixture
def new(gh, tmp_path):
    with Server(gh, tmp_path, configured=False) as server:
        yield server


def test_registering_starts_the_app_without_a_restart(gh, tmp_path):
    gh.manifest_gives_secret = gh.allow_local_hooks = False
    repo = gh.add_repo("acme/shop")
    address = f"{PUBLIC}/api/github/webhooks/"
    with Server(gh, tmp_path, configured=False, HANDOFF_PUBLIC_URL=address) as server:
        assert [server.get(path).status_code for path in ("/readyz", "/setup", "/setup?token=x")] == [503, 403, 403]
        assert server.post("ping", {}).status_code == 503
        browser = Browser(server)
        back = browser.register("acme")
        assert back.startswith(f"{server.url}/setup?")
        assert (gh.app_owner, gh.webhook_url) == ("acme", f"{PUBLIC}/api/github/webhooks")
        for forged in (back.partition("&state")[0], back.replace("=acme.", "=other."), back[:-32] + "0" * 32):
            assert browser.open(forged).status_code == 403

        done = browser.open(back)
        assert shown(done)["WEBHOOK_SECRET"] == gh.webhook_secret
        assert (gh.app_permissions["contents"], "callback_urls" in gh.manifest) == ("read", False)
        assert ("CLIENT" in done.text, server.get("/mcp").status_code) == (False, 404)
        assert done.headers["Cache-Control"] == "no-store"
        stored = tmp_path / "data/credentials.json"
        assert (stat.S_IMODE(stored.stat().st_mode), json.loads(stored.read_text())["version"]) == (0o600, 1)

        gh.webhook_url = f"{server.url}/api/github/webhooks"
        pr = open_with_header(repo, "a")
        server.settle()
        assert pr.status.state == "success"
        assert gh.webhook_secret not in server.log

        assert server.stop() == 0
        server.env["HANDOFF_PUBLIC_URL"] = "http://localhost:3000"  # This stops only a server that has no App.
        assert server.start().get("/readyz").ok


def test_ticking_the_box_for_chats_stores_the_client_and_gives_the_address_to_paste(gh, tmp_path):
    with Server(gh, tmp_path, configured=False, HANDOFF_PUBLIC_URL=PUBLIC) as server:
        browser = Browser(server)
        assert " checked>" in browser.choose("not a name", chats="on").text
        assert "cannot change your code" not in browser.choose("acme", chats="on").text
        done = browser.open(browser.register("acme", chats="on"))
        assert (gh.app_permissions["contents"], gh.manifest["callback_urls"]) == ("write", [f"{PUBLIC}/oauth/callback"])
        assert f"{PUBLIC}/mcp" in words(done)
    stored = load_credentials(Settings(handoff_data_dir=tmp_path / "data"))
    assert stored.client_id == gh.client_id
    assert load_credentials(Settings(**{name.lower(): value for name, value in shown(done).items()})) == stored
    rotated = load_credentials(Settings(handoff_data_dir=tmp_path / "data", github_client_secret="new"))
    assert (rotated.client_id, rotated.client_secret) == (gh.client_id, "new")


@pytest.mark.parametrize(
    ("setting", "address"),
    [(PUBLIC, PUBLIC), ("https://Handoff.example:443/bot", f"{PUBLIC}/bot"), ("", f"{PUBLIC}/tools/bot")],
)
def test_github_sends_the_browser_back_through_a_proxy_that_hides_its_address(gh, tmp_path, setting, address):
    with Server(gh, tmp_path, configured=False, HANDOFF_PUBLIC_URL=setting) as server:
        browser = Browser(server, address)
        assert f"You will return to {address}/setup." in words(browser.choose())
        back = browser.register()
        assert back.startswith(f"{address}/setup?")
        assert shown(browser.open(back)) == shown(browser.open(back)) != {}
        (cookie,) = browser.session.cookies
        assert (cookie.secure, cookie.has_nonstandard_attr("HttpOnly")) == (True, True)


def test_a_browser_that_does_not_say_where_it_is_returns_to_the_public_address(gh, tmp_path):
    with Server(gh, tmp_path, configured=False, HANDOFF_PUBLIC_URL=PUBLIC) as server:
        page = requests.post(printed_link(server), data={"org": ""}, headers={"Origin": "null"}, timeout=30)
        assert f'"redirect_url": "{PUBLIC}/setup"' in html.unescape(page.text)


def test_with_no_referrer_and_no_public_address_it_asks_before_anything_is_registered(new):
    browser = Browser(new, f"{PUBLIC}/bot", sends_referrer=False)
    browser.choose("acme")
    for typed in (PUBLIC, "javascript:alert(1)//setup", f"\u3000{browser.page.url}"):
        assert (browser.page.status_code, "address bar" in browser.page.text) == (400, True)
        browser.submit(page=typed)
    assert "Register the App for acme" in words(browser.page)
    browser.submit()
    assert shown(browser.submit())
    assert browser.page.url.startswith(f"{PUBLIC}/bot/setup?code=")


def test_the_last_page_gives_the_policy_that_init_writes_before_the_required_check(new):
    browser = Browser(new)
    back = browser.register()
    for language in ("en", "ja"):
        browser.session.headers["Accept-Language"] = language
        page = browser.open(back).text
        block = re.search(r'(?s)<pre class="file"><span class="value">(.*?)</span>', page)
        assert html.unescape(block[1]) == first_policy(language)
        assert page.index(".github/handoff.yml") < block.start() < page.index("Rulesets")
    assert "<code>language: ja</code>" in page


def test_a_wrong_path_leads_to_the_front_page_in_the_browsers_language(new):
    browser = Browser(new, f"{PUBLIC}/bot")
    browser.session.headers["Accept-Language"] = "ja"
    for path in ("/setpu", "/setup/", "/a/b/c", "/mcp", "/oauth/callback"):
        page = browser.open(f"{PUBLIC}/bot{path}")
        assert (page.status_code, "見つかりません" in page.text) == (404, True)
        assert urljoin(page.url, re.search('href="(.*?)"', page.text)[1]) == f"{PUBLIC}/bot/"
    assert "<h1>Handoff&nbsp;はまだ<wbr>セットアップされていません</h1>" in browser.open(f"{PUBLIC}/bot/").text


def test_only_the_browser_that_did_the_set_up_sees_the_result_again(gh, new):
    browser, colleague = Browser(new), Browser(new)
    colleague.choose()
    back = browser.register()
    requests.get(back, cookies=browser.session.cookies, timeout=30)  # The first answer never reaches the browser.
    for url in (back, f"{new.url}/setup", printed_link(new)):
        again = browser.open(url)
        assert base64.b64decode(shown(again)["PRIVATE_KEY"]).decode() == gh.private_key
        assert f"/apps/{gh.slug}/installations/new" in again.text
        assert "unused" not in again.text
        for other in (colleague, Browser(new)):
            assert (other.open(url).status_code, shown(other.page)) == (404, {})

    restart(new)
    assert (browser.open(back).status_code, "handoff doctor" in words(browser.page)) == (404, True)


def test_another_browser_can_finish_and_is_then_the_one_that_sees_the_result(new):
    first, second = Browser(new), Browser(new)
    back = first.register()
    assert [browser.open(back).status_code for browser in (second, second, first)] == [200, 200, 404]


def test_the_result_outlasts_a_failure_to_start_working_but_not_an_hour(gh, tmp_path, clock):
    def activate(credentials):
        raise OSError("the database is down")

    settings = Settings(github_api_url=gh.url, handoff_data_dir=tmp_path)
    app = Flask(setup.__name__)
    app.register_blueprint(
        setup.setup_page(SimpleNamespace(settings=settings, credentials=None, activate=activate), "t")
    )
    client = app.test_client()
    state = re.search(r'state=(.*?)"', client.get("/setup?token=t&org=&page=http://localhost/setup").text)[1]
    gh.pages.codes.add("c")
    page = client.get(f"/setup?code=c&state={state}")
    assert ("PRIVATE_KEY" in shown(page), "could not start working" in page.text) == (True, True)
    for minutes, status in ((59, 200), (2, 404)):
        clock.skip(60 * minutes)
        assert client.get("/setup").status_code == status


def test_credentials_that_cannot_be_stored_are_shown_and_work_as_settings_only_when_whole(gh, new, tmp_path):
    browser = Browser(new)
    back = browser.register()
    (tmp_path / "data/credentials.json").mkdir()
    done = browser.open(back)
    assert ("are not stored" in words(done), "are stored" in words(done)) == (True, False)
    copied = {name.lower(): value for name, value in shown(done).items()}
    assert load_credentials(Settings(**copied)).private_key == gh.private_key
    with pytest.raises(StartupError, match="whole value that set-up showed"):
        load_credentials(Settings(**copied | {"private_key": copied["private_key"][:80]}))


def test_the_front_page_says_what_to_do_and_holds_no_secret(gh, new):
    browser = Browser(new)
    before = browser.open(new.url)
    browser.open(browser.register())
    after = browser.open(new.url)
    assert (before.status_code, after.status_code) == (200, 200)
    assert ("not set up yet" in before.text, "is running" in after.text) == (True, True)
    for secret in (printed_link(new).partition("=")[2], gh.webhook_secret):
        assert secret not in before.text + after.text


def test_the_one_button_registers_for_the_organisation_however_it_is_written(gh, new):
    browser = Browser(new)
    for typed in [
        " acme ",
        "@acme",
        "acme/shop",
        "@acme/team",
        "\uff20\uff41\uff43\uff4d\uff45\uff0fshop\u3000",
        "GitHub.com/acme/",
        "https://www.github.com/acme?tab=repositories",
        "https://github.com/acme/shop/pull/1#top",
        "https://github.com/orgs/acme/people",
        "https://github.com/organizations/acme/settings/apps",
        "git@github.com:acme/shop.git",
        f"{gh.url}/acme/shop",
    ]:
        assert f'action="{gh.url}/organizations/acme/settings/apps/new?' in browser.choose(typed).text, typed
    assert f'action="{gh.url}/settings/apps/new?' in browser.choose(" ").text

    unreadable = ["@", "/", "Acme Inc", "acme.inc/shop", "äcme", "a" * 40, "https://github.com/", '"><script>']
    for typed in [*unreadable, "https://github.com/settings/apps", "https://gitlab.example/acme"]:
        page = browser.choose(typed)
        assert (page.status_code, "<script>" in page.text) == (400, False), typed
        assert page.request.method == "GET", "Back cannot return to the answer to a POST"
        assert f'value="{typed}"' in html.unescape(page.text)
    assert "for acme" in browser.submit(org="acme").text


def test_a_restart_in_the_middle_names_the_app_to_delete_before_starting_again(gh, new):
    browser, old_link = Browser(new), printed_link(new)
    back = browser.register("acme")
    restart(new)
    assert "Each start prints a new link" in words(browser.open(old_link))
    assert browser.open(back).status_code == 403
    assert_names_the_unused_app(gh, browser.page)
    assert not new.get("/readyz").ok
    gh.pages.apps.clear()
    assert shown(browser.open(browser.register("acme")))


def test_a_failed_exchange_can_be_tried_again(gh, new):
    browser = Browser(new)
    back = browser.register()
    assert (gh.webhook_url, gh.app_events) == (None, [])
    gh.fail("POST", "/conversions")
    assert [browser.open(back).status_code for _ in range(2)] == [502, 200]


def test_a_spent_code_names_the_app_to_delete_before_starting_again(gh, new):
    browser = Browser(new)
    back = browser.register()
    gh.pages.codes.clear()
    assert browser.open(back).status_code == 410
    assert_names_the_unused_app(gh, browser.page)
    gh.pages.apps.clear()
    assert shown(browser.open(browser.register()))


def test_a_second_app_from_another_tab_is_called_unused(new):
    browser = Browser(new)
    first, second = browser.register(), browser.register("acme")
    browser.open(first)
    assert re.search(r"is unused.*/organizations/acme/settings/apps", browser.open(second).text, re.DOTALL)


def test_the_advice_for_a_manifest_lost_at_sign_in_works(gh, new):
    gh.pages.signed_in = False
    browser = Browser(new)
    ours = browser.choose("acme")
    assert re.search("found no manifest.*press the button again", words(ours))
    browser.submit()
    assert "didn't find an App Manifest" in words(browser.submit())
    browser.open(ours.url)
    browser.submit()
    assert shown(browser.submit())
    assert list(gh.pages.apps.values()) == ["acme"]
