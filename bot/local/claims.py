"""Creating a branch on the remote so that only one of several who try at once succeeds.

Rivals would all push the same commit, so the branch cannot tell who made it. Each therefore also pushes a commit of its
own to a hidden ref, in the same atomic push.
"""

import os
from typing import NamedTuple

from bot.local.git import GitError
from bot.local.remote import TRANSFER_SECONDS, Remote
from bot.local.state import digest

_IDENTITY = {f"GIT_{who}_{what}": "handoff" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


class Held(NamedTuple):
    tip: str | None  # of the branch
    claim: str | None  # It outlives a branch that was deleted.


def new_claim(remote: Remote, base: str) -> str:
    message = f"Start {os.urandom(16).hex()}"
    return remote.git.text("commit-tree", "--no-gpg-sign", "-p", base, "-m", message, f"{base}^{{tree}}", env=_IDENTITY)


def held(remote: Remote, branch: str) -> Held:
    refs = _refs(branch)
    found = remote.refs(*refs)
    return Held(found.get(refs[0]), found.get(refs[1]))


def claim_branch(remote: Remote, branch: str, base: str, claim: str, before: Held) -> bool:
    """Creates the branch at `base` if the remote is still as it was `before`. False if someone else has created it."""
    branch_ref, claim_ref = _refs(branch)
    leases = (f"--force-with-lease={branch_ref}:", f"--force-with-lease={claim_ref}:{before.claim or ''}")
    arguments = ("--atomic", "--no-follow-tags", "--quiet", *leases, "--", remote.name)
    try:
        remote.git.run("push", *arguments, f"{base}:{branch_ref}", f"{claim}:{claim_ref}", timeout=TRANSFER_SECONDS)
    except GitError:
        if (now := held(remote, branch)) == before:
            raise
        return now.claim == claim  # The push may have succeeded although its reply was lost.
    return True


def _refs(branch: str) -> tuple[str, str]:
    return f"refs/heads/{branch}", f"refs/handoff/started/{digest(branch)}"
