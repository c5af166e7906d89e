"""Pull requests and issues, their comments and reactions."""

import zlib

from ..clock import stamp
from ..pulls import UNCHANGED
from ..routing import REPO, ApiError, found, require, route
from ..server import Response, json_response
from ..shapes import REACTIONS
from .checks import commit_named

MAX_FILES = 3000
MAX_COMMENT_BYTES = 262_144


@route("GET", REPO + "/pulls", "pull_requests:read")
def list_pulls(ctx):
    state, sort = ctx.choice("state", "open", "closed", "all"), ctx.choice("sort", "created", "updated")
    direction = ctx.choice("direction", None, "asc", "desc") or ("desc" if sort == "created" else "asc")
    pulls = [pr for pr in ctx.repo.pulls.values() if state in (pr.state, "all")]
    owner, _, branch = ctx.query.get("head", "").partition(":")
    if branch:  # GitHub ignores a head without its owner
        pulls = [pr for pr in pulls if (pr.head_repo.owner.lower(), pr.branch) == (owner.lower(), branch)]
    if base := ctx.query.get("base"):
        pulls = [pr for pr in pulls if pr.base == base]
    pulls.sort(key=lambda pr: (getattr(pr, f"{sort}_at"), pr.number), reverse=direction == "desc")
    return ctx.page(pulls, ctx.shapes.pull)


@route("GET", REPO + "/pulls/{pull_number}", "pull_requests:read")
def get_pull(ctx, pull_number):
    return ctx.shapes.full_pull(found(ctx.repo.pulls.get(pull_number)).as_read("pull"))


@route("GET", REPO + "/pulls/{pull_number}/files", "pull_requests:read")
def list_files(ctx, pull_number):
    return ctx.page(found(ctx.repo.pulls.get(pull_number)).changes()[:MAX_FILES], ctx.shapes.file)


@route("GET", REPO + "/pulls/{pull_number}/reviews", "pull_requests:read")
def list_reviews(ctx, pull_number):
    pr = found(ctx.repo.pulls.get(pull_number))
    return ctx.page(pr.as_read("reviews").reviews, lambda review: ctx.shapes.review(pr, review))


@route("GET", REPO + "/commits/{commit_sha}/pulls", "pull_requests:read")
def list_pulls_of_commit(ctx, commit_sha):
    """The open PRs that bring the commit, and the merged one that brought it. Not those closed unmerged."""
    sha, store = commit_named(ctx, commit_sha), ctx.repo.store

    def brings(pr):
        return sha in store.ancestors(pr.head) and not ((base := pr.fork_point()) and sha in store.ancestors(base))

    live = [pr for pr in ctx.repo.pulls.values() if pr.state == "open" or pr.merged_at]
    return ctx.page([pr for pr in live if sha in (pr.head, pr.merge_sha) or brings(pr)], ctx.shapes.pull)


@route("GET", REPO + "/issues", "issues:read")
def list_issues(ctx):
    """Pull requests are issues too."""
    state, sort = ctx.choice("state", "open", "closed", "all"), ctx.choice("sort", "created", "updated")
    listed = ctx.repo.pulls | (ctx.repo.issues if ctx.repo.has_issues else {})
    issues = [each for each in listed.values() if state in (each.state, "all")]
    issues = [each for each in issues if ctx.query.get("creator") in (None, each.author)]
    issues = [each for each in issues if stamp(each.updated_at) >= ctx.query.get("since", "")]
    issues.sort(
        key=lambda each: (getattr(each, f"{sort}_at"), each.number),
        reverse=ctx.choice("direction", "desc", "asc") == "desc",
    )
    return ctx.page(issues, ctx.shapes.issue)


@route("GET", REPO + "/issues/comments", "issues:read")
def list_all_comments(ctx):
    sort, direction = ctx.choice("sort", "created", "updated"), ctx.choice("direction", "asc", "desc")
    comments = [each for each in ctx.repo.comments.values() if stamp(each.updated_at) >= ctx.query.get("since", "")]
    comments.sort(key=lambda each: (getattr(each, f"{sort}_at"), each.id), reverse=direction == "desc")
    return ctx.page(comments, ctx.shapes.comment)


@route("GET", REPO + "/issues/{issue_number}", "issues:read")
def get_issue(ctx, issue_number):
    return ctx.shapes.issue(found((ctx.repo.pulls | ctx.repo.issues).get(issue_number)).as_read("issue"))


@route("POST", REPO + "/issues", "issues:write")
def create_issue(ctx):
    require(ctx.body.get("title"), "title", "title cannot be blank")
    issue = ctx.repo.open_issue(issue_body(ctx), ctx.body["title"], ctx.caller.login)
    return json_response(201, ctx.shapes.issue(issue))


@route("PATCH", REPO + "/issues/{issue_number}", "issues:write")
def update_issue(ctx, issue_number):
    issue, caller = found(ctx.repo.issues.get(issue_number)), ctx.caller
    if caller.kind == "user" and caller.login != issue.author and not ctx.repo.can_write(caller.login):
        raise ApiError(403, "Must have admin rights to Repository.")
    if ctx.body.keys() & {"body", "title"}:
        issue.edit(issue_body(ctx) if "body" in ctx.body else UNCHANGED, ctx.body.get("title"), by=caller.login)
    if ctx.body.get("state", issue.state) != issue.state:
        (issue.close if ctx.body["state"] == "closed" else issue.reopen)(by=caller.login)
    return ctx.shapes.issue(issue)


def issue_body(ctx):
    body = ctx.body.get("body")
    require(len((body or "").encode()) <= MAX_COMMENT_BYTES, "body", "Body is too long (maximum is 65536 characters)")
    return body


@route("GET", REPO + "/issues/{issue_number}/comments", "pull_requests:read")
def list_comments(ctx, issue_number):
    comments = found((ctx.repo.pulls | ctx.repo.issues).get(issue_number)).as_read("comments").comments
    if since := ctx.query.get("since"):
        comments = [comment for comment in comments if stamp(comment.updated_at) >= since]
    return ctx.page(comments, ctx.shapes.comment)


@route("GET", REPO + "/issues/{issue_number}/events", "pull_requests:read")
def list_events(ctx, issue_number):
    events = found(ctx.repo.pulls.get(issue_number)).as_read("events").events
    return ctx.page(events, lambda event: {"event": event[0], "created_at": stamp(event[1])})


@route("POST", REPO + "/issues/{issue_number}/comments", "pull_requests:write")
def create_comment(ctx, issue_number):
    pr = found((ctx.repo.pulls | ctx.repo.issues).get(issue_number))
    if pr.locked and not ctx.repo.can_write(ctx.caller.login):
        raise ApiError(403, "Unable to create comment because issue is locked.")
    comment = pr.comment(comment_body(ctx), ctx.caller.login, ctx.caller.through_app)
    return json_response(201, ctx.shapes.comment(comment))


@route("GET", REPO + "/issues/comments/{comment_id}", "pull_requests:read")
def get_comment(ctx, comment_id):
    return ctx.shapes.comment(found(ctx.repo.comments.get(comment_id)))


@route("PATCH", REPO + "/issues/comments/{comment_id}", "pull_requests:write")
def update_comment(ctx, comment_id):
    comment = editable_comment(ctx, comment_id)
    comment.edit(comment_body(ctx), by=ctx.caller.login)
    return ctx.shapes.comment(comment)


@route("DELETE", REPO + "/issues/comments/{comment_id}", "pull_requests:write")
def delete_comment(ctx, comment_id):
    editable_comment(ctx, comment_id).delete(by=ctx.caller.login)
    return Response(204)


@route("GET", REPO + "/issues/comments/{comment_id}/reactions", "pull_requests:read")
def list_reactions(ctx, comment_id):
    comment, wanted = found(ctx.repo.comments.get(comment_id)), ctx.choice("content", None, *REACTIONS)
    reactions = [(login, content) for login, content in comment.reactions if wanted in (None, content)]
    return ctx.page(reactions, lambda given: reaction(ctx, comment, *given))


@route("POST", REPO + "/issues/comments/{comment_id}/reactions", "pull_requests:write")
def create_reaction(ctx, comment_id):
    comment, content = found(ctx.repo.comments.get(comment_id)), ctx.body.get("content")
    require(content in REACTIONS, "content", "content is not included in the list")
    given = (ctx.caller.login, content)
    if new := given not in comment.reactions:
        comment.reactions.append(given)
    return json_response(201 if new else 200, reaction(ctx, comment, *given))


def reaction(ctx, comment, login, content):
    number = zlib.crc32(f"{comment.id} {login} {content}".encode())
    return {"id": number, "user": ctx.shapes.user(login), "content": content}


def comment_body(ctx):
    body = ctx.body.get("body")
    require(isinstance(body, str) and body.strip(), "body", "Body cannot be blank")
    require(len(body.encode()) <= MAX_COMMENT_BYTES, "body", "Body is too long (maximum is 65536 characters)")
    return body


def editable_comment(ctx, comment_id):
    comment, caller = found(ctx.repo.comments.get(comment_id)), ctx.caller
    if caller.kind == "user" and caller.login != comment.author and not ctx.repo.can_write(caller.login):
        raise ApiError(403, "Must have admin rights to Repository.")
    return comment
