"""What happens to every API request: latency, faults, access, quota, redirects, ETags and the record of calls."""

import hashlib
import json
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlencode

from .auth import ANONYMOUS
from .clock import monotonic, seconds
from .routes import ROUTES
from .routing import ApiError, Context, found
from .server import Response, json_response
from .shapes import Shapes

QUOTA = 5000
WORKFLOW_QUOTA = 1000
QUOTA_SECONDS = 3600
API_VERSIONS = ("2022-11-28", "2026-03-10")
REPO_PREFIX = re.compile("/repos/[^/]+/[^/]+|/repositories/[0-9]+")


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    route: str | None  # None if there is no such route
    query: dict
    body: Any
    status: int  # what the client was told
    at: float
    installation: int | None
    billed: bool
    permission: tuple[str, str] | None


def workflows_of(repo_id):
    """Who pays for their calls. All of a repository's workflows share one quota."""
    return f"workflows of {repo_id}"


def quota_of(payer):
    return WORKFLOW_QUOTA if str(payer).startswith(workflows_of("")) else QUOTA


class Exchange:
    """One request, from arrival to answer."""

    def __init__(self, gh, request):
        self.gh = gh
        self.request = request
        self.path = request.path.removeprefix("/api/v3")
        self.api = gh.url + request.path.removesuffix(self.path)
        self.route, self.arguments = match_route(request.method, self.path)
        self.repo_name = self.arguments.pop("repo_name", "").lower()
        repo_id = self.arguments.pop("repo_id", "")
        self.repo = gh.repos.get(int(repo_id)) if repo_id else gh.names.get(self.repo_name)
        try:
            self.body = json.loads(request.body or "null")
        except ValueError:
            self.body = request.body
        try:
            self.caller, self.refusal = gh.auth.identify(request.headers.get("authorization")), None
        except ApiError as error:
            self.caller, self.refusal = ANONYMOUS, error
        self.installation = self.caller.installation or self.arguments.get("installation_id")
        self.payer = self.caller.installation or self.caller.login
        if self.caller.workflow_of:
            self.payer = workflows_of(self.caller.workflow_of)

    def run(self):
        gh = self.gh
        self._travel()
        hold = self._caught_by(gh.holds)
        if hold and not hold.after_effect:
            hold.park()
        with gh.webhooks.change(background=True):
            response = self._take_effect()
        if hold and hold.after_effect:
            hold.park()
        self._travel()
        return response

    def _travel(self):
        if self.gh.latency:
            time.sleep(self.gh.latency / 2)

    def _caught_by(self, traps):
        """A pattern written for a repository's name also catches a request by its id."""
        paths = [self.path, unquote(self.path)]
        if self.repo:
            paths.append(f"/repos/{self.repo.full_name}{unquote(self._below_repo())}")
        with self.gh.lock:
            return next((trap for trap in traps if trap.catch(self.request.method, paths, self.installation)), None)

    def _below_repo(self):
        return REPO_PREFIX.sub("", self.path, count=1)

    def _take_effect(self):
        gh, request = self.gh, self.request
        if seconds() >= gh.reset_at:
            gh.remaining.update({payer: quota_of(payer) for payer in gh.remaining})
            gh.reset_at = seconds() + QUOTA_SECONDS
        fault = self._caught_by(gh.faults)
        if not fault or fault.after_effect:
            try:
                response = self._conditional(self._answer())
            except ApiError as error:
                response = error.response
        if fault:
            response = fault.response()
        billed = bool(self.payer) and response.status != 304 and gh.remaining[self.payer] > 0
        if self.payer:
            gh.remaining[self.payer] -= billed
            response.headers = self._quota_headers() | response.headers
        gh.calls.append(
            Call(
                method=request.method,
                path=self.path,
                route=self.route and self.route.template,
                query=request.query,
                body=self.body,
                status=response.status,
                at=monotonic(),
                installation=self.installation,
                billed=billed,
                permission=self.route and self._permission(),
            )
        )
        return response

    def _answer(self):
        self._admit()
        if self.route.template.startswith("/repos/"):
            self._admit_to_repo()
            if self.repo_name not in ("", self.repo.full_name.lower()):
                return self._redirect()
        if not isinstance(self.body, dict | None):
            raise ApiError(400, "Problems parsing JSON")
        for repo in self.gh.mirrors:
            repo.fetch()
        shapes = Shapes(self.gh, self.api)
        context = Context(self.gh, shapes, self.caller, self.repo, self.path, self.request.query, self.body or {})
        answer = self.route.handler(context, **self.arguments)
        return answer if isinstance(answer, Response) else json_response(200, answer)

    def _admit(self):
        if self.refusal:
            raise self.refusal
        if self.request.headers.get("x-github-api-version", API_VERSIONS[0]) not in API_VERSIONS:
            raise ApiError(400, "The version in X-GitHub-Api-Version is not supported")
        if self.payer and self.gh.remaining[self.payer] <= 0:
            who = f"installation ID {self.payer}" if self.caller.installation else f"user {self.payer}"
            raise ApiError(403, f"API rate limit exceeded for {who}.")
        if self.caller.kind not in found(self.route).callers:
            if self.payer and "app" not in self.route.callers:
                raise ApiError(403, "Resource not accessible by integration")
            raise ApiError(401, "Requires authentication")
        if self.caller.installation and found(self.gh.installations.get(self.installation)).suspended_at:
            raise ApiError(403, "This installation has been suspended")

    def _admit_to_repo(self):
        if found(self.repo).deleted or self.caller.installation not in (None, self.repo.installation):
            raise ApiError(404, "Not Found")
        if "/pulls" in self.route.template and not self.repo.has_pull_requests:
            raise ApiError(404, "Not Found")
        name, level = self._permission()
        installation = self.gh.installations.get(self.caller.installation)
        if self.caller.through_app:
            installation = self._admit_person(name, level)
        held = installation and self.gh.permissions_of(installation, self.caller.permissions)
        if self.caller.workflow_of:  # Other repositories are public, so it may read them.
            own = self.caller.workflow_of == self.repo.id
            held = self.caller.permissions if own else {name: "read"}
        if held is not None and held.get(name) not in (level, "write"):
            needed = {"x-accepted-github-permissions": f"{name}={level}"}
            raise ApiError(403, "Resource not accessible by integration", needed)
        if self.arguments.get("issue_number") in self.repo.deleted_issues:
            raise ApiError(410, "This issue was deleted")
        if not self.repo.has_issues and (self._is_on_issue() or (name, level) == ("issues", "write")):
            raise ApiError(410, "Issues are disabled for this repo")

    def _admit_person(self, name, level):
        """Returns the installation that limits what the person may do through the App."""
        installation = found(self.gh.installations.get(self.repo.installation))
        if self.repo.permission(self.caller.login) == "none":
            raise ApiError(404, "Not Found")
        if installation.suspended_at:
            raise ApiError(403, "This installation has been suspended")
        if (name, level) == ("contents", "write") and not self.repo.can_write(self.caller.login):
            raise ApiError(403, "Resource not accessible by integration")
        return installation

    def _is_on_issue(self):
        if not self.repo:
            return False
        comment = self.repo.comments.get(self.arguments.get("comment_id"))
        return (comment.pr.number if comment else self.arguments.get("issue_number")) in self.repo.issues

    def _permission(self):
        """Issues and pull requests share the routes for comments, and each needs its own permission."""
        return ("issues", self.route.permission[1]) if self._is_on_issue() else self.route.permission

    def _redirect(self):
        url = f"{self.api}/repositories/{self.repo.id}{self._below_repo()}"
        if self.request.query:
            url += "?" + urlencode(self.request.query)
        status = 301 if self.request.method == "GET" else 307
        return json_response(status, {"message": "Moved Permanently", "url": url}, {"location": url})

    def _conditional(self, response):
        if self.request.method != "GET" or response.status != 200:
            return response
        token = self.request.headers.get("authorization", "")  # An ETag holds only for the token that got it.
        etag = response.headers["etag"] = f'W/"{hashlib.sha1(token.encode() + response.body).hexdigest()}"'
        if self.request.headers.get("if-none-match") in (etag, etag.removeprefix("W/")):
            return Response(304, headers={"etag": etag})
        return response

    def _quota_headers(self):
        left = self.gh.remaining[self.payer]
        return {
            "x-ratelimit-limit": max(quota_of(self.payer), left),
            "x-ratelimit-remaining": left,
            "x-ratelimit-used": max(quota_of(self.payer) - left, 0),
            "x-ratelimit-reset": int(self.gh.reset_at) + 1,
            "x-ratelimit-resource": "core",
        }


def match_route(method, path):
    for route in ROUTES:
        if route.method == method and (match := route.pattern.fullmatch(path)):
            return route, route.arguments(match)
    return None, {}
