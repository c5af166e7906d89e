"""A server with chats turned on, a person's clicks, and two clients: the SDK's, and one that takes a step at a time."""

import base64
import hashlib
import secrets
import socket
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.browser import Browser
from tests.harness import Server

CLAUDE = "https://claude.ai/api/mcp/auth_callback"  # Only ever read from a Location header.


def chat_server(gh, folder, public=None, **options):
    """Not yet started. Without a `public` address it has its own, which stays the same over a restart."""
    if not public:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            options["PORT"] = str(probe.getsockname()[1])
        public = f"http://127.0.0.1:{options['PORT']}"
    gh.callback_urls.append(f"{public}/oauth/callback")
    gh.app_permissions["contents"] = "write"
    on = {"HANDOFF_PUBLIC_URL": public, "GITHUB_CLIENT_ID": gh.client_id, "GITHUB_CLIENT_SECRET": gh.client_secret}
    return Server(gh, folder, **on | options)


def twin(server, folder, **settings):
    """Another web process with the same address and database, on a port of its own. Not yet started."""
    return Server(server.gh, folder, ("serve", "--no-worker"), **server.env | {"PORT": "0"} | settings)


def browser_for(server):
    return Browser(server, server.env["HANDOFF_PUBLIC_URL"])


def agree(browser, url, login):
    """Clicks through both pages, and returns the address that GitHub sends the browser back to."""
    browser.open(url)
    browser.submit()
    return browser.submit(follow=False, login=login).headers["location"]


def sign_in(server, url, login):
    """All the way back to a client that listens on loopback."""
    browser = browser_for(server)
    browser.open(agree(browser, url, login))


def query_of(response):
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


class Chat:
    """The SDK's own client, which was given only the address. `sign_ins` counts how often it sent the person off."""

    def __init__(self, server, login, portal):
        self.server, self.login, self.portal, self.sign_ins = server, login, portal, 0

    async def open_browser(self, url):
        self.sign_ins += 1
        threading.Thread(target=sign_in, args=(self.server, url, self.login), daemon=True).start()

    def result(self, tool, **arguments):
        return self.portal.call(partial(self.client.call_tool, tool, arguments, 60))

    def __call__(self, tool, status="OK", **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        assert result.structured_content["status"] == status, result.content
        return result.structured_content


@contextmanager
def connected(server, login="dev"):
    import httpx2  # These take a second, which most workers can be spared.
    from anyio.from_thread import start_blocking_portal
    from mcp import Client
    from mcp.client.oauth import BrowserAuth
    from mcp.client.streamable_http import streamable_http_client

    new_http = partial(httpx2.AsyncClient, verify=False, trust_env=False, timeout=60)  # It reaches no https address.
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        chat = Chat(server, login, portal)
        auth = BrowserAuth("Test chat", open_url=chat.open_browser, http_client_factory=new_http)
        http = stack.enter_context(portal.wrap_async_context_manager(new_http(auth=auth)))
        client = Client(streamable_http_client(f"{server.url}/mcp", http_client=http))
        chat.client = stack.enter_context(portal.wrap_async_context_manager(client))
        yield chat


class Steps:
    """A client that makes one request at a time, so that a test can change any of them."""

    def __init__(self, server, redirect=CLAUDE, **metadata):
        self.server, self.redirect, self.browser = server, redirect, browser_for(server)
        self.public, self.verifier = server.env["HANDOFF_PUBLIC_URL"], secrets.token_urlsafe(48)
        usual = {"client_name": "Claude", "redirect_uris": [redirect], "token_endpoint_auth_method": "none"}
        self.registered = self.post("/register", json=usual | metadata)
        self.id = {name: self.registered.json().get(name) for name in ("client_id", "client_secret")}

    def post(self, path, server=None, **options):
        return browser_for(self.server).session.post((server or self.server).url + path, timeout=60, **options)

    def address(self, **changed):
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).decode().rstrip("=")
        query = {"client_id": self.id["client_id"], "redirect_uri": self.redirect, "response_type": "code"}
        query |= {"code_challenge": challenge, "state": "ours", "resource": f"{self.public}/mcp"}
        return f"{self.public}/authorize?{urlencode(query | changed)}"

    def visit(self, url):
        """Follows no redirect."""
        return self.browser.session.get(url, allow_redirects=False, timeout=60)

    def come_back(self, login="dev", **changed):
        return self.visit(agree(self.browser, self.address(**changed), login))

    def redeem(self, code, **changed):
        grant = {"grant_type": "authorization_code", "code": code, "code_verifier": self.verifier}
        return self.post("/token", data=self.id | grant | {"redirect_uri": self.redirect} | changed)

    def sign_in(self, login="dev"):
        self.code = query_of(self.come_back(login))["code"]
        self.tokens = self.redeem(self.code).json()
        return self

    def refresh(self, server=None):
        grant = {"grant_type": "refresh_token", "refresh_token": self.tokens["refresh_token"]}
        return self.post("/token", server, data=self.id | grant)

    def call(self, tool="list", server=None, token=None, **arguments):
        headers = {"Authorization": f"Bearer {token or self.tokens['access_token']}", "Accept": "application/json"}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        return self.post("/mcp", server, json=message, headers=headers)


def works(response):
    result = response.json().get("result", {}) if response.ok else {}
    return result.get("structuredContent", {}).get("status") == "OK"
