"""What came between a stated commit and a pull request's head, and whether any of it is new work."""

from concurrent.futures import ThreadPoolExecutor

from bot.core.changes import Comparison, base_explains, depends_on_base, matching_files
from bot.core.model import Drift, Pull, Relation
from bot.github.repo import Repo


def drift_between(repo: Repo, pull: Pull, stated: str, head: str) -> Drift:
    """An ordinary push costs one request: commits that only add to the stated one, and change files, are new work."""
    between = repo.compare(stated, head)
    only_adds = between.relation is Relation.BEHIND and not between.has_merge and between.count == len(between.commits)
    if between.fork_point is None or (only_adds and between.files != ()):
        return Drift(between.relation, between.count, between.commits, url=between.url)

    base = _base(repo, pull)
    with ThreadPoolExecutor(2) as pool:
        before, after = pool.map(lambda sha: repo.compare(base, sha), (stated, head))
    same = _is_same_change(repo, before, after)
    if after.fork_point is None or len(before.commits) < before.count or len(after.commits) < after.count:
        return Drift(between.relation, between.count, between.commits, same=same, url=between.url)
    earlier = {commit.sha for commit in before.commits}
    own = tuple(commit for commit in after.commits if commit.sha not in earlier)
    return Drift(between.relation, len(own), own, max(0, between.count - len(own)), same, between.url)


def _base(repo: Repo, pull: Pull) -> str:
    """After a merge the base branch may hold both commits, so that each would seem to change nothing."""
    if not pull.merged:
        return pull.base_branch
    return (pull.merge_commit and repo.first_parent(pull.merge_commit)) or pull.base_sha


def _is_same_change(repo: Repo, before: Comparison, after: Comparison) -> bool:
    pairs = matching_files(before, after)
    if pairs is None or not (before.fork_point and after.fork_point):
        return False
    return not depends_on_base(pairs) or base_explains(pairs, _touched(repo, before.fork_point, after.fork_point))


def _touched(repo: Repo, old: str, new: str) -> set[str] | None:
    """The paths that differ between two commits of the base, or None if GitHub does not list them all."""
    if old == new:
        return set()
    sides = [forward := repo.compare(old, new)]
    if forward.relation is not Relation.BEHIND:
        sides.append(repo.compare(new, old))
    if any(side.files is None for side in sides):
        return None
    return {path for side in sides for file in side.files or () for path in file.paths}
