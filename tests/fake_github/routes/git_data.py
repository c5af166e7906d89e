"""Blobs, a file's history, and making trees, commits and branches."""

import base64
import binascii
import re

from tests.git import git

from ..clock import now
from ..git import Commit, blob_sha, real_commit, with_mode
from ..routing import REPO, ApiError, found, require, route
from ..server import json_response
from .code import git_ref

MODES = ("100644", "100755", "120000")
BAD_REF = re.compile(r"[\x00-\x20~^:?*\[\\]|\.\.|@\{|//|/\.|[/.]$|\.lock(/|$)")


@route("GET", REPO + "/git/blobs/{file_sha}", "contents:read")
def get_blob(ctx, file_sha):
    content = found(ctx.repo.store.blobs.get(file_sha))
    encoded = {"content": base64.encodebytes(content).decode(), "encoding": "base64"}
    return {"sha": file_sha, "size": len(content), **encoded}


@route("GET", REPO + "/commits", "contents:read")
def list_commits(ctx):
    """As in `git log PATH`, a merge that took the file from one parent is left out, with its other parents."""
    store, path = ctx.repo.store, ctx.query.get("path")
    todo, listed = {found(ctx.repo.resolve(ctx.query.get("sha", "HEAD")))}, []
    for commit in reversed(store.commits.values()):
        if commit.sha in todo:
            same = [sha for sha in commit.parents if store.commits[sha].files.get(path) == commit.files.get(path)]
            todo.update(same[:1] if path and same else commit.parents)
            if not path or (not same and (commit.parents or path in commit.files)):
                listed.append(commit)
    return ctx.page(listed, lambda commit: ctx.shapes.commit(ctx.repo, commit))


@route("GET", REPO + "/commits/{ref}", "contents:read")
def get_commit_with_files(ctx, ref):
    def shape(change):
        signs = [line[0] for line in (change.patch or "").splitlines()]
        return ctx.shapes.file(change) | {"additions": signs.count("+"), "deletions": signs.count("-")}

    if not (sha := ctx.repo.resolve(ref)):
        raise ApiError(422, f"No commit found for SHA: {ref}")
    commit = ctx.repo.store.commits[sha]
    changes = ctx.repo.store.diff(next(iter(commit.parents), None), sha)
    return ctx.page(changes, shape, lambda files: ctx.shapes.commit(ctx.repo, commit) | {"files": files})


def admit_writer(ctx):
    if ctx.repo.archived:
        raise ApiError(403, "Repository was archived so is read-only.")
    if ctx.caller.kind == "user" and not ctx.repo.can_write(ctx.caller.login):
        raise ApiError(404, "Not Found")


@route("POST", REPO + "/git/blobs", "contents:write")
def create_blob(ctx):
    admit_writer(ctx)
    text = ctx.body.get("content")
    require(isinstance(text, str), "content", "content must be a string")
    try:
        content = base64.b64decode(text, validate=True) if ctx.body.get("encoding") == "base64" else text.encode()
    except binascii.Error:
        raise ApiError(422, "content is not valid Base64") from None
    ctx.repo.store.blobs[blob_sha(content)] = content
    return json_response(201, {"sha": blob_sha(content)})


@route("POST", REPO + "/git/trees", "contents:write")
def create_tree(ctx):
    admit_writer(ctx)
    store, base = ctx.repo.store, ctx.body.get("base_tree")
    require(base is None or base in store.trees, "base_tree", "base_tree is not a valid tree oid")
    require(ctx.body.get("tree"), "tree", "Invalid tree info")
    files = dict(store.trees.get(base, {}))
    for entry in ctx.body["tree"]:
        path = entry["path"]
        require(not {"", ".", "..", ".git"} & set(path.split("/")), "tree.path", "contains a malformed path component")
        require(entry.get("mode") in MODES and entry.get("type") == "blob", "tree.mode", "Must supply a valid mode")
        require(("sha" in entry) != ("content" in entry), "tree.sha", "Must supply either tree.sha or tree.content")
        require("content" in entry or entry["sha"] in store.blobs, "tree.sha", "is not a valid blob")
        if path.startswith(".github/workflows/"):  # That needs `workflows: write`.
            raise ApiError(403, "Resource not accessible by integration")
        content = entry["content"].encode() if "content" in entry else store.blobs[entry["sha"]]
        files[path] = with_mode(content, entry["mode"])
    return json_response(201, {"sha": store.tree_sha(files)})


@route("POST", REPO + "/git/commits", "contents:write")
def create_commit(ctx):
    admit_writer(ctx)
    repo, store, parents = ctx.repo, ctx.repo.store, tuple(ctx.body.get("parents", ()))
    require(ctx.body.get("tree") in store.trees, "tree", "Tree SHA does not exist")
    require(set(parents) <= store.commits.keys(), "parents", "Parent SHA does not exist or is not a commit object")
    require(isinstance(ctx.body.get("message"), str), "message", "message wasn't supplied")
    made = (parents, store.trees[ctx.body["tree"]], ctx.body["message"].rstrip(), ctx.caller.login, now())
    sha = real_commit(repo.mirrored, *made) if repo.mirrored else store.next_sha()
    store.commits[sha] = Commit(sha, *made)
    return json_response(201, ctx.shapes.git_commit(repo, store.commits[sha]))


@route("POST", REPO + "/git/refs", "contents:write")
def create_ref(ctx):
    admit_writer(ctx)
    ref = ctx.body.get("ref", "")
    require(ref.startswith("refs/heads/") and not BAD_REF.search(ref), "ref", f"{ref} is not a valid ref name.")
    if ref in ctx.repo.refs():
        raise ApiError(422, "Reference already exists")
    if any(other.startswith(f"{ref}/") or ref.startswith(f"{other}/") for other in ctx.repo.refs()):
        raise ApiError(422, "Reference update failed")
    return json_response(201, move(ctx, ref.removeprefix("refs/heads/")))


@route("PATCH", REPO + "/git/refs/{ref}", "contents:write")
def update_ref(ctx, ref):
    admit_writer(ctx)
    if not ref.startswith("heads/") or (branch := ref.removeprefix("heads/")) not in ctx.repo.branches:
        raise ApiError(422, "Reference does not exist")
    return move(ctx, branch)


def move(ctx, branch):
    repo, sha, before = ctx.repo, ctx.body.get("sha"), ctx.repo.branches.get(branch)
    if sha not in repo.store.commits:
        raise ApiError(422, "Object does not exist")
    if before and before not in repo.store.ancestors(sha) and ctx.body.get("force") is not True:
        raise ApiError(422, "Update is not a fast forward")
    if branch in repo.protections:
        raise ApiError(422, f"Protected branch update failed for refs/heads/{branch}.")
    if any(ruleset.branch == branch for ruleset in repo.rulesets):
        raise ApiError(422, "Repository rule violations found")
    if repo.mirrored:
        git(repo.mirrored, "update-ref", f"refs/heads/{branch}", sha)
    repo.move_branch(branch, sha, ctx.caller.login)
    return git_ref(ctx, f"refs/heads/{branch}", sha)
