"""Refs, commits, trees, comparisons and file contents."""

import base64
from urllib.parse import quote

from ..clock import stamp
from ..git import blob_sha, mode_of, real_diff, split_tree
from ..routing import REPO, ApiError, found, route

MAX_INLINE_BYTES = 1024 * 1024
MAX_DIRECTORY = 1000
MAX_COMPARED_COMMITS = 250
MAX_COMPARED_FILES = 300


@route("GET", REPO + "/git/ref/{ref}", "contents:read")
def get_ref(ctx, ref):
    if not ctx.repo.branches:
        raise ApiError(409, "Git Repository is empty.")
    return git_ref(ctx, f"refs/{ref}", found(ctx.repo.lagging_refs().get(f"refs/{ref}")))


@route("GET", REPO + "/git/matching-refs/{ref}", "contents:read")
def list_matching_refs(ctx, ref):
    return [git_ref(ctx, name, sha) for name, sha in sorted(ctx.repo.refs().items()) if name.startswith(f"refs/{ref}")]


@route("GET", REPO + "/activity", "contents:read")
def list_activities(ctx):
    def shape(numbered):
        number, (at, branch, before, after, by) = numbered
        if before and after:
            kind = "push" if before in ctx.repo.store.ancestors(after) else "force_push"
        else:
            kind = "branch_creation" if after else "branch_deletion"
        return {
            "id": number,
            "node_id": f"PSH_{number}",
            "before": before or "0" * 40,
            "after": after or "0" * 40,
            "ref": f"refs/heads/{branch}",
            "timestamp": stamp(at),
            "activity_type": kind,
            "actor": ctx.shapes.user(by),
        }

    wanted = ctx.query.get("ref", "").removeprefix("refs/heads/")
    listed = [(number, each) for number, each in enumerate(ctx.repo.activity, 1) if wanted in ("", each[1])]
    return ctx.page(listed[::-1], shape, parameter="after")


def git_ref(ctx, name, sha):
    url = f"{ctx.shapes.repo_url(ctx.repo)}/git"
    target = {"type": "commit", "sha": sha, "url": f"{url}/commits/{sha}"}
    return {"ref": name, "url": f"{url}/{quote(name)}", "object": target}


@route("GET", REPO + "/git/commits/{commit_sha}", "contents:read")
def get_commit(ctx, commit_sha):
    """Unlike most routes, this one takes only a full SHA."""
    return ctx.shapes.git_commit(ctx.repo, found(ctx.repo.store.commits.get(commit_sha.lower())))


@route("GET", REPO + "/git/trees/{tree_sha}", "contents:read")
def get_tree(ctx, tree_sha):
    store = ctx.repo.store

    def entries(files, prefix=""):
        for name, item in split_tree(files).items():
            path = prefix + name
            if isinstance(item, bytes):
                store.blobs[blob_sha(item)] = item
                yield {"path": path, "mode": mode_of(item), "type": "blob", "sha": blob_sha(item), "size": len(item)}
            else:
                yield {"path": path, "mode": "040000", "type": "tree", "sha": store.tree_sha(item)}
                if "recursive" in ctx.query:
                    yield from entries(item, f"{path}/")

    commit = ctx.repo.resolve(tree_sha)
    files = store.commits[commit].files if commit else found(store.trees.get(tree_sha))
    sha = store.tree_sha(files)
    url = f"{ctx.shapes.repo_url(ctx.repo)}/git/trees/{sha}"
    listed, most = list(entries(files)), ctx.repo.most_tree_entries
    return {"sha": sha, "url": url, "tree": listed[:most], "truncated": len(listed) > most}


@route("GET", REPO + "/compare/{basehead}", "contents:read")
def compare(ctx, basehead):
    repo, store = ctx.repo, ctx.repo.store
    base, head = (found(repo.resolve(name)) for name in basehead.partition("...")[::2])
    common = found(store.merge_base(base, head), f"No common ancestor between {base} and {head}.")
    ahead, behind = store.between(base, head), store.between(head, base)

    def shape(commit):
        return ctx.shapes.commit(repo, commit)

    comparison = {
        "url": f"{ctx.shapes.repo_url(repo)}/compare/{quote(basehead)}",
        "html_url": f"{repo.url}/compare/{quote(basehead)}",
        "status": ("diverged" if behind else "ahead") if ahead else ("behind" if behind else "identical"),
        "ahead_by": len(ahead),
        "behind_by": len(behind),
        "total_commits": len(ahead),
        "base_commit": shape(store.commits[base]),
        "merge_base_commit": shape(store.commits[common]),
    }
    if ctx.number("page", 1) == 1:
        files = (
            real_diff(repo.mirrored, common, head) if repo.mirrored else map(ctx.shapes.file, store.diff(common, head))
        )
        comparison["files"] = list(files)[:MAX_COMPARED_FILES]
    if ctx.query.keys() & {"page", "per_page"}:
        return ctx.page(ahead, shape, lambda commits: comparison | {"commits": commits})
    return comparison | {"commits": [shape(commit) for commit in ahead[-MAX_COMPARED_COMMITS:]]}


@route("GET", REPO + "/contents/{path}", "contents:read")
def get_contents(ctx, path):
    repo, ref = ctx.repo, ctx.query.get("ref", ctx.repo.default_branch)

    def entry(path, item):
        is_file = isinstance(item, bytes)
        return {
            "type": "file" if is_file else "dir",
            "name": path.rpartition("/")[2],
            "path": path,
            "sha": blob_sha(item) if is_file else repo.store.tree_sha(item),
            "size": len(item) if is_file else 0,
            "url": f"{ctx.shapes.repo_url(repo)}/contents/{quote(path)}?ref={quote(ref)}",
            "html_url": f"{repo.url}/{'blob' if is_file else 'tree'}/{quote(ref)}/{quote(path)}",
        }

    files = repo.store.commits[found(repo.resolve(ref), f"No commit found for the ref {ref}")].files
    if (content := files.get(path)) is not None:
        if len(content) > MAX_INLINE_BYTES:
            return entry(path, content) | {"encoding": "none", "content": ""}
        return entry(path, content) | {"encoding": "base64", "content": base64.encodebytes(content).decode()}
    prefix = f"{path.rstrip('/')}/" if path else ""
    inside = {name.removeprefix(prefix): content for name, content in files.items() if name.startswith(prefix)}
    return [entry(prefix + name, item) for name, item in split_tree(found(inside or None)).items()][:MAX_DIRECTORY]
