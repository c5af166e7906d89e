"""`handoff folder scan`: who else is at work here?"""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bot.core.refusal import RefusalError
from bot.folder.commands import locks
from bot.folder.commands.actions import observed
from bot.folder.guard.messages import when, who
from bot.folder.ownership.ledger import Ledger
from bot.folder.ownership.records import UNKNOWN
from bot.local.git import Git
from bot.local.remote import Remote, remote_names
from bot.render.escape import printable


@dataclass(frozen=True)
class File:
    path: str
    uncommitted: bool
    owners: list[str]  # the sessions known to have changed it, without UNKNOWN
    foreign: bool
    modified_at: float | None  # None once deleted


@dataclass(frozen=True)
class Scan:
    files: list[File]
    sessions: dict[str, str]  # the other live sessions, each with its working tree
    locks: list[locks.Lock]
    footsteps: list[str]  # signs that someone else is doing the same work
    hooked: bool  # whether the hook has seen this session


def scan(git: Git, session: str, minutes: float) -> Scan:
    since = time.time() - minutes * 60
    # Ask the remote before locking the records, because every hook call waits for that lock.
    remote_footsteps, has_work = _remote_signs(git)
    with observed(git) as ledger:
        owners, hooked = ledger.owners(), session in ledger.records["sessions"]
        # Without the hook, an unattributed change may well be this session's own, so it does not count as foreign.
        foreign = {path for path in ledger.foreign(session) if hooked or set(owners[path]) - {session, UNKNOWN}}
        footsteps = [*_local_signs(ledger, session, since, hooked, has_work), *remote_footsteps]
        sessions = ledger.live(session)
    files = []
    for path in sorted({*owners, *filter(None, git.text("ls-files", "-z").split("\0"))}):
        modified = None
        with suppress(OSError):
            modified = (git.root / path).lstat().st_mtime
        if path in owners or (modified or 0) >= since:
            files.append(File(path, path in owners, [o for o in owners.get(path, ()) if o], path in foreign, modified))
    return Scan(files, sessions, locks.held(git), footsteps, hooked)


def describe(found: Scan, session: str) -> str:
    lines = []
    changed = [file for file in found.files if file.uncommitted]
    for file in changed:
        whose = who(file.owners, session) or "unattributed"
        whose += " and a person or an unknown tool" * (file.foreign and file.owners == [session])
        at = when(file.modified_at) if file.modified_at else "deleted"
        lines.append(f"{'FOREIGN' if file.foreign else 'changed'}  {file.path}: {whose}, {at}")
    recent = sorted((file for file in found.files if not file.uncommitted), key=lambda file: -(file.modified_at or 0))
    lines += [f"recent   {file.path}: committed, {when(file.modified_at or 0)}" for file in recent[:20]]
    lines += [f"recent   and {len(recent) - 20} more"] * (len(recent) > 20)
    lines += [f"live     {who([other])} in {root}" for other, root in found.sessions.items()]
    lines += [f"lock     {lock}" for lock in found.locks] + [f"rival?   {step}" for step in found.footsteps]
    if changed and not found.hooked:
        lines.append(f"The hook has not seen session {session}, so its own changes cannot be told from a person's.")
    return "\n".join(map(printable, lines)) or "No changes, and nobody else is here."


def _local_signs(ledger: Ledger, session: str, since: float, hooked: bool, has_work: bool | None) -> Iterator[str]:
    """Yields local signs of a rival: someone else moved HEAD, or the branch's work has gone since an earlier scan."""
    moved = ledger.tree["moved"]
    if moved and moved["by"] not in ([], [session]) and moved["at"] >= since:
        by = f" by {who(moved['by'], session)}" if hooked or moved["by"] != [UNKNOWN] else ""
        yield f"HEAD was moved to {(moved['head'] or 'nothing')[:7]}{by}, noticed at {when(moved['at'])}."
    branch, known = ledger.git.branch(), ledger.tree["branches_with_work"]
    if branch and has_work and branch not in known:
        known[:] = [*known[-50:], branch]
    elif has_work is False and branch in known:
        yield "This branch no longer differs from the default branch: its work was merged or undone."


def _remote_signs(git: Git) -> tuple[list[str], bool | None]:
    """Returns the remote's signs of a rival, and whether the branch has changes that the default branch lacks.

    The second value is None if that is not known.
    """
    branch, head = git.branch(), git.commit("HEAD")
    if not (branch and head and remote_names(git)):
        return [], None
    footsteps = []
    try:
        remote = Remote.of(git, branch)
        heads = remote.heads(branch)
        tip = heads.tips.get(branch)
        if tip and not git.is_ancestor(tip, head):
            footsteps.append(f"{remote.name}/{branch} is at {tip[:7]}, which this checkout does not contain.")
        if not heads.default_tip or heads.default_branch == branch:
            return footsteps, None
        remote.fetch(heads.default_tip)
        own = set(
            git.text("diff", "--name-only", "-z", "--no-renames", f"{heads.default_tip}...{head}").split("\0")
        ) - {""}
        differing = set(git.text("diff", "--name-only", "-z", "--no-renames", heads.default_tip, head).split("\0"))
    except RefusalError as error:
        return [*footsteps, f"Not checked on the remote. {error.cause}"], None
    if own and own.isdisjoint(differing):
        return [
            *footsteps,
            f"This branch's diff is empty: {heads.default_branch} already has all of its changes.",
        ], None
    return footsteps, bool(own)
