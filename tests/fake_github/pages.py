"""The browser's side of the manifest flow: registering the App, then installing it."""

import ipaddress
import json
import re
import secrets
from html import escape
from urllib.parse import parse_qsl, urlencode, urlsplit

from .server import Response
from .webhooks import EVENT_PERMISSIONS, is_loopback

MANIFEST_KEYS = {
    "callback_urls",
    "default_events",
    "default_permissions",
    "description",
    "hook_attributes",
    "name",
    "public",
    "redirect_url",
    "request_oauth_on_install",
    "setup_on_update",
    "setup_url",
    "url",
}


class Pages:
    def __init__(self, gh):
        self.gh = gh
        self.codes = set()  # handed to a browser and not yet exchanged for credentials
        self.signed_in = True
        self.apps = {}  # the owner of each registered name
        self._drafts = {}

    def handle(self, request):
        """None if the request is for the API."""
        target = f"{request.method} {request.path}"
        install = f"/apps/{self.gh.slug}/installations/new"
        if match := re.fullmatch("POST (?:/organizations/([^/]+))?/settings/apps/new", target):
            if not self.signed_in:
                return onward("/login", "Sign in", return_to=request.path)
            return self._review(request, owner=match[1] or "dev")
        if re.fullmatch("GET (/organizations/[^/]+)?/settings/apps/new", target):
            return page(200, "We didn't find an App Manifest for your request.")
        if match := re.fullmatch("GET (?:/organizations/([^/]+))?/settings/apps", target):
            names = [name for name, owner in self.apps.items() if owner == (match[1] or "dev")]
            return page(200, "GitHub Apps", "".join(f"<p>{escape(name)}</p>" for name in names))
        if target == "GET /login":
            return page(200, "Sign in to GitHub", button("Sign in", f"/session?{urlencode(request.query)}"))
        if target == "POST /session":
            self.signed_in = True  # The browser returns with a GET, so the manifest that it posted is lost.
            return Response(302, headers={"location": request.query["return_to"]})
        if match := re.fullmatch("POST /settings/apps/drafts/([0-9a-f]+)", target):
            return self._create(code=match[1])
        if target == f"GET {install}":
            return page(200, f"Install {self.gh.slug}", button("Install", install))
        if target == f"POST {install}":
            return self._install()
        return None

    def _review(self, request, owner):
        try:
            manifest = json.loads(dict(parse_qsl(request.body.decode())).get("manifest", ""))
        except ValueError:
            manifest = None
        if problems := list(manifest_problems(manifest, self.gh.allow_local_hooks)):
            return page(422, "Invalid GitHub App configuration", "".join(f"<p>{escape(p)}</p>" for p in problems))
        code = secrets.token_hex(20)
        self._drafts[code] = (manifest, owner, request.query.get("state"))
        return page(200, "Register a GitHub App", button("Create GitHub App", f"/settings/apps/drafts/{code}"))

    def _create(self, code):
        gh = self.gh
        with gh.lock:
            if code not in self._drafts:
                return page(404, "Not Found")
            if self._drafts[code][0].get("name") in self.apps:
                return page(422, "Name is already in use")
            manifest, gh.app_owner, state = self._drafts.pop(code)
            gh.manifest = manifest
            self.apps[manifest.get("name", gh.slug)] = gh.app_owner
            gh.app_events = list(manifest.get("default_events", []))
            gh.app_permissions = granted(manifest)
            gh.callback_urls = list(manifest.get("callback_urls", []))
            gh.webhook_url = active_hook(manifest)
            self.codes.add(code)
        return onward(manifest.get("redirect_url"), "App created", code=code, state=state)

    def _install(self):
        """Installs on the repositories that the test gave to installation 1, if any."""
        self.gh.install(1, self.gh.app_owner)
        return onward((self.gh.manifest or {}).get("setup_url"), "Installed", installation_id=1, setup_action="install")


def granted(manifest):
    return {"metadata": "read", **manifest.get("default_permissions", {})}


def active_hook(manifest):
    hook = manifest.get("hook_attributes", {})
    return hook.get("url") if hook.get("active", True) else None


def is_local(host):
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return is_loopback(host)


def manifest_problems(manifest, allow_local_hooks):
    if not isinstance(manifest, dict):
        yield "The manifest field must hold a JSON object"
        return
    for key in sorted(manifest.keys() - MANIFEST_KEYS):
        yield f"{key} is not a permitted key"
    if not manifest.get("url"):
        yield "url wasn't supplied"
    needs_hook = "hook_attributes" in manifest or manifest.get("default_events")
    if needs_hook and not manifest.get("hook_attributes", {}).get("url"):
        yield "Hook url cannot be blank"
    if (hook := active_hook(manifest)) and is_local(urlsplit(hook).hostname) and not allow_local_hooks:
        yield "Hook url is not supported because it isn't reachable over the public Internet"
    for name, level in granted(manifest).items():
        if level not in ("read", "write"):
            yield f"Default permission {name} must be read or write"
    for event in manifest.get("default_events", []):
        if EVENT_PERMISSIONS.get(event) not in granted(manifest):
            yield f"Default events are not supported by permissions: {event}"


def page(status, title, content=""):
    html = f"<!doctype html><title>{escape(title)}</title><h1>{escape(title)}</h1>{content}"
    return Response(status, html.encode(), {"content-type": "text/html; charset=utf-8"})


def button(label, action):
    return f'<form method="post" action="{action}"><button>{label}</button></form>'


def onward(url, title, **query):
    """Back to the App if it gave an address, else a page that ends the flow."""
    if not url:
        return page(200, title)
    given = urlencode({name: value for name, value in query.items() if value is not None})
    return Response(302, headers={"location": f"{url}{'&' if '?' in url else '?'}{given}"})
