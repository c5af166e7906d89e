"""The App, its installations, and who may do what."""

from datetime import timedelta

from ..auth import TOKEN_SECONDS
from ..clock import now, stamp
from ..routing import REPO, ApiError, found, require, route
from ..server import Response, json_response


@route("GET", "/app", callers=("app",))
def get_app(ctx):
    return ctx.shapes.app() | {"client_id": ctx.gh.client_id, "installations_count": len(ctx.gh.installations)}


@route("GET", "/app/installations", callers=("app",))
def list_installations(ctx):
    return ctx.page(list(ctx.gh.installations.values()), ctx.shapes.installation)


@route("GET", "/app/installations/{installation_id}", callers=("app",))
def get_installation(ctx, installation_id):
    return ctx.shapes.installation(found(ctx.gh.installations.get(installation_id)))


@route("POST", "/app/installations/{installation_id}/access_tokens", callers=("app",))
def create_token(ctx, installation_id):
    if found(ctx.gh.installations.get(installation_id)).suspended_at:
        raise ApiError(403, "This installation has been suspended")
    held = ctx.gh.permissions_of(ctx.gh.installations[installation_id])
    permissions = (ctx.body or {}).get("permissions") or held
    if any(level > held.get(name, "") for name, level in permissions.items()):  # "read" < "write"
        raise ApiError(422, "The permissions requested are not granted to this installation.")
    token = {
        "token": ctx.gh.auth.installation_token(installation_id, permissions),
        "expires_at": stamp(now() + timedelta(seconds=TOKEN_SECONDS)),
        "permissions": permissions,
        "repository_selection": "selected",
    }
    return json_response(201, token)


@route("GET", "/app/hook/config", callers=("app",))
def get_hook(ctx):
    config = {"url": found(ctx.gh.webhook_url), "content_type": ctx.gh.webhooks.content_type, "insecure_ssl": "0"}
    return config | ({"secret": "********"} if ctx.gh.webhook_secret else {})


@route("PATCH", "/app/hook/config", callers=("app",))
def update_hook(ctx):
    gh = ctx.gh
    found(gh.webhook_url)
    content_type = ctx.body.get("content_type", gh.webhooks.content_type)
    require(content_type in ("json", "form"), "content_type", "content_type must be json or form")
    gh.webhooks.content_type = content_type
    gh.webhook_url = ctx.body.get("url", gh.webhook_url)
    gh.webhook_secret = ctx.body.get("secret", gh.webhook_secret)
    return get_hook(ctx)


@route("GET", "/app/hook/deliveries", callers=("app",))
def list_deliveries(ctx):
    def outcome(attempt):
        return "success" if 200 <= attempt.status < 400 else "failure"

    def shape(attempt):
        payload = attempt.delivery.payload
        failure = f"Invalid HTTP Response: {attempt.status}" if attempt.status else "failed to connect to host"
        return {
            "id": attempt.id,
            "guid": attempt.delivery.id,
            "delivered_at": stamp(attempt.at),
            "redelivery": attempt.redelivery,
            "status": "OK" if outcome(attempt) == "success" else failure,
            "status_code": attempt.status,
            "event": attempt.delivery.event,
            "action": payload.get("action"),
            "installation_id": payload.get("installation", {}).get("id"),
            "repository_id": payload.get("repository", {}).get("id"),
        }

    wanted = ctx.choice("status", None, "success", "failure")
    attempts = [attempt for attempt in reversed(ctx.gh.webhooks.attempts) if wanted in (None, outcome(attempt))]
    return ctx.page(attempts, shape, parameter="cursor")


@route("POST", "/app-manifests/{code}/conversions", callers=("anonymous", "user"))
def convert_manifest(ctx, code):
    gh = ctx.gh
    if code not in gh.pages.codes:
        raise ApiError(404, "Not Found")
    gh.pages.codes.remove(code)
    if not gh.manifest_gives_secret:
        gh.webhook_secret = None  # so deliveries go unsigned until the App sets one
    credentials = {
        "client_id": gh.client_id,
        "client_secret": gh.client_secret,
        "webhook_secret": gh.webhook_secret,
        "pem": gh.private_key,
    }
    return json_response(201, ctx.shapes.app() | credentials)


@route("GET", "/installation/repositories", callers=("installation",))
def list_repositories(ctx):
    return ctx.counted_page("repositories", ctx.gh.repos_of(ctx.caller.installation), ctx.shapes.repo)


@route("GET", "/user", callers=("user",))
def get_user(ctx):
    return ctx.shapes.user(ctx.caller.login)


@route("GET", "/user/installations", callers=("user",))
def list_installations_of_user(ctx):
    return ctx.counted_page("installations", list(installations_reached(ctx).values()), ctx.shapes.installation)


@route("GET", "/user/installations/{installation_id}/repositories", callers=("user",))
def list_repositories_of_user(ctx, installation_id):
    def shape(repo):
        rights = {"admin": repo.permission(login) == "admin", "push": repo.can_write(login), "pull": True}
        return ctx.shapes.repo(repo) | {"permissions": rights}

    found(installations_reached(ctx).get(installation_id))
    login = ctx.caller.login
    return ctx.counted_page("repositories", ctx.gh.repos_reached(login, installation_id), shape)


def installations_reached(ctx):
    if not ctx.caller.through_app:
        raise ApiError(403, "You must authenticate with an access token authorized to a GitHub App")
    return {key: each for key, each in ctx.gh.installations.items() if ctx.gh.repos_reached(ctx.caller.login, key)}


@route("GET", REPO, "metadata:read")
def get_repo(ctx):
    return ctx.shapes.repo(ctx.repo)


@route("GET", REPO + "/assignees/{assignee}", "pull_requests:read")
def check_assignable(ctx, assignee):
    """Everyone who was given a permission can be assigned, also if it is only to read."""
    found(ctx.repo.permissions.get(assignee))
    return Response(204)


@route("GET", REPO + "/collaborators/{username}/permission", "metadata:read")
def get_permission(ctx, username):
    if ctx.caller.kind == "user" and not ctx.repo.can_write(ctx.caller.login):
        raise ApiError(403, "Must have push access to view collaborator permission.")
    if username == "Copilot":
        raise ApiError(404, "Copilot is not a user")
    role = ctx.repo.permission(username)
    permission = {"maintain": "write", "triage": "read"}.get(role, role)
    return {"permission": permission, "role_name": role, "user": ctx.shapes.user(username)}
