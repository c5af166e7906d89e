import html
import json
import re
import stat

import requests

from tests.harness import Server, open_with_header, wait_for


def register(server, query=""):
    """Clicks through as a browser would, and returns the address that GitHub sends it back to."""
    link = wait_for(lambda: re.search(r"\S+/setup\?token=\S+", server.log))[0]
    page = requests.get(link + query, timeout=30).text
    action, manifest = map(html.unescape, re.search(r'action="(.*?)">\s*<input.*? value="(.*?)"', page).groups())
    review = requests.post(action, data={"manifest": manifest}, timeout=30)
    create = server.gh.url + re.search(r'action="(.*?)"', review.text)[1]
    return requests.post(create, allow_redirects=False, timeout=30).headers["location"]


def test_registering_starts_the_app_without_a_restart_and_closes_the_page(gh, tmp_path):
    gh.manifest_gives_secret = False
    repo = gh.add_repo("acme/shop")
    with Server(gh, tmp_path, configured=False, HANDOFF_PUBLIC_URL="https://handoff.example/") as server:
        assert [server.get(path).status_code for path in ("/readyz", "/setup", "/setup?token=x")] == [503, 403, 403]
        assert server.post("ping", {}).status_code == 503
        back = register(server, "&org=acme")
        assert (gh.app_owner, gh.webhook_url) == ("acme", "https://handoff.example/api/github/webhooks")
        assert requests.get(re.sub("state=.", "state=x", back), timeout=30).status_code == 403

        done = requests.get(back, timeout=30)
        assert f"WEBHOOK_SECRET={gh.webhook_secret}\n" in done.text
        assert done.headers["Cache-Control"] == "no-store"
        assert requests.get(back, timeout=30).status_code == 404
        stored = tmp_path / "data/credentials.json"
        assert (stat.S_IMODE(stored.stat().st_mode), json.loads(stored.read_text())["version"]) == (0o600, 1)

        gh.webhook_url = f"{server.url}/api/github/webhooks"
        pr = open_with_header(repo, "a")
        server.settle()
        assert pr.status.state == "success"
        assert gh.webhook_secret not in server.log

        assert server.stop() == 0
        assert server.start().get("/readyz").ok


def test_a_failed_exchange_can_be_tried_again(gh, tmp_path):
    with Server(gh, tmp_path, configured=False) as server:
        back = register(server)
        assert (gh.webhook_url, gh.app_events) == (None, [])
        gh.fail("POST", "/conversions")
        assert [requests.get(back, timeout=30).status_code for _ in range(2)] == [502, 200]
