"""Clicks through the set-up pages as a browser does."""

import html
import re
from urllib.parse import urljoin

import requests

from tests.harness import wait_for


class PlainProxy(requests.adapters.HTTPAdapter):
    """Passes requests on as a bare `proxy_pass` does: with the server's own Host, and no X-Forwarded headers."""

    def __init__(self, address, server):
        super().__init__()
        self.address, self.server = address, server

    def send(self, request, **options):
        passed = request.copy()
        passed.url = request.url.replace(self.address, self.server.url, 1)
        assert passed.url.startswith("http://127.0.0.1:"), f"nothing serves {request.url}"
        response = super().send(passed, **options)
        response.url, response.request = request.url, request
        return response


class Browser:
    """Keeps cookies and submits forms. It reaches only loopback, and `address` through a proxy."""

    def __init__(self, server, address=None, sends_referrer=True):
        self.server, self.address, self.sends_referrer = server, address, sends_referrer
        self.session = requests.Session()
        self.session.trust_env = False
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, PlainProxy(address or "no proxy", server))

    def open(self, url):
        self.page = self.session.get(url, timeout=30)
        return self.page

    def submit(self, follow=True, **typed):
        (form,) = re.findall(r'<form method="post" action="(.*?)"', self.page.text)
        fields = re.findall(r'<input[^>]* name="(.*?)" value="(.*?)"', self.page.text)
        says_where = self.sends_referrer and '<meta name="referrer" content="same-origin">' in self.page.text
        self.page = self.session.post(
            urljoin(self.page.url, html.unescape(form)),
            data={name: html.unescape(value) for name, value in fields} | typed,
            headers={"Referer": self.page.url} if says_where else {},
            allow_redirects=follow,
            timeout=30,
        )
        return self.page

    def choose(self, org="", **ticked):
        self.open(printed_link(self.server).replace(self.server.url, self.address or self.server.url))
        return self.submit(org=org, **ticked)

    def register(self, org="", **ticked):
        """Clicks through, and returns the address that GitHub sends the browser back to."""
        self.choose(org, **ticked)
        self.submit()
        return self.submit(follow=False).headers["location"]


def printed_link(server):
    return wait_for(lambda: re.search(r"\S+/setup\?token=\S+", server.log))[0]


def words(page):
    return " ".join(html.unescape(re.sub("<.*?>", "", page.text)).split())


def shown(page):
    """The settings that one click selects whole."""
    return dict(re.findall(r'(\w+)=<span class="value">(.*?)</span>', page.text))
