"""What a route is, what it is given and what it can answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlencode

from .server import json_response
from .shapes import Shapes

REPO = "/repos/{owner}/{repo}"
NUMBERS = {"installation_id", "pull_number", "issue_number", "comment_id"}
WITH_SLASHES = {"ref", "basehead", "branch", "tree_sha", "path"}
ROUTES = []


class ApiError(Exception):
    def __init__(self, status, message, headers=None, **extra):
        super().__init__(message)
        self.response = json_response(status, {"message": message, **extra, "status": str(status)}, headers)


def found(thing, message="Not Found"):
    if thing is None:
        raise ApiError(404, message)
    return thing


def require(condition, field, message):
    if not condition:
        raise ApiError(422, "Validation Failed", errors=[{"field": field, "code": "custom", "message": message}])


@dataclass(frozen=True)
class Route:
    method: str
    template: str
    callers: tuple[str, ...]
    permission: tuple[str, str] | None
    pattern: re.Pattern
    handler: Callable

    def arguments(self, match):
        given = match.groupdict("")
        return {name: int(value) if name in NUMBERS else unquote(value) for name, value in given.items()}


def route(method, template, permission=None, callers=("installation", "user")):
    """Registers a handler under its OpenAPI template. `permission` is like "contents:read"."""

    def parameter(match):
        name = match[1]
        if name == "path":  # the root directory has none
            return "(?:/(?P<path>.*))?"
        return f"/(?P<{name}>{'[0-9]+' if name in NUMBERS else '.+' if name in WITH_SLASHES else '[^/]+'})"

    def register(handler):
        pattern = re.sub(r"/\{(\w+)\}", parameter, template.removeprefix(REPO))
        if template.startswith(REPO):
            pattern = "/(?:repos/(?P<repo_name>[^/]+/[^/]+)|repositories/(?P<repo_id>[0-9]+))" + pattern
        needs = tuple(permission.split(":")) if permission else None
        ROUTES.append(Route(method, template, callers, needs, re.compile(pattern), handler))
        ROUTES.sort(key=lambda each: each.template.endswith("/{ref}"))  # It would swallow `/{ref}/status`.
        return handler

    return register


@dataclass
class Context:
    gh: Any
    shapes: Shapes
    caller: Any
    repo: Any
    path: str
    query: dict
    body: dict

    def choice(self, name, *allowed):
        """A query parameter with a fixed set of values, the first being the default."""
        value = self.query.get(name, allowed[0])
        require(value in allowed, name, f"{name} must be one of {allowed}")
        return value

    def number(self, name, default):
        value = self.query.get(name, "")
        return int(value) if value.isdecimal() and int(value) else default

    def page(self, items, shape, wrap=None, parameter="page"):
        """One page with its Link header. `wrap` is for the routes that put their list in an object."""
        size, number = min(self.number("per_page", 30), 100), self.number(parameter, 1)
        last = max(1, -(-len(items) // size))
        links = {"prev": number - 1} if number > 1 else {}
        links |= {"next": number + 1, "last": last} if number < last else {}
        links |= {"first": 1} if number > 1 else {}
        path = re.sub("^/repos/[^/]+/[^/]+", lambda _: f"/repositories/{self.repo.id}", self.path)
        link = ", ".join(
            f'<{self.shapes.api}{path}?{urlencode(self.query | {parameter: page})}>; rel="{rel}"'
            for rel, page in links.items()
        )
        shaped = [shape(item) for item in items[(number - 1) * size : number * size]]
        return json_response(200, wrap(shaped) if wrap else shaped, {"link": link} if link else None)

    def counted_page(self, key, items, shape):
        return self.page(items, shape, lambda shaped: {"total_count": len(items), key: shaped})
