"""Telling a session what happened to uncommitted work, and how to bring it back."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from bot.folder.guard.messages import some, when, who
from bot.folder.ownership.records import Hit
from bot.language import N_, tr
from bot.local.git import Git

_MOST_LISTED = 15
_NOTICES = {  # by a hit's `what`
    "changed": N_("Handoff: your uncommitted work in {paths} was changed by {who}. Read it again."),
    "wiped": N_("Handoff: your uncommitted work in {paths} was wiped by {who}. Read it again."),
    "restored": N_("Handoff: your uncommitted work in {paths} was restored by {who}. Read it again."),
    "stood down": N_("Handoff: {who} has stood down, and left its findings in {paths}."),
}


def notice(owner: str, hits: Sequence[Hit]) -> str:
    groups: dict[tuple[str, tuple[str, ...], str], dict[str, float]] = {}
    for hit in hits:
        groups.setdefault((hit["what"], tuple(hit["by"]), hit["root"]), {})[hit["path"]] = hit["written_at"]
    lines = []
    for (what, by, root), written in groups.items():
        lines.append(tr(_NOTICES[what], paths=some(list(written)), who=who(by, owner)))
        if what in ("changed", "wiped") and (advice := _restore_advice(owner, Path(root), written)):
            lines.append(advice)
        elif what == "wiped":
            lines.append(
                tr("No snapshot has it. If you still have a diff of it, use `handoff folder restore --diff FILE`.")
            )
    return "\n".join(lines)


def _restore_advice(owner: str, root: Path, written: Mapping[str, float]) -> str | None:
    """Returns advice for restoring the owner's work in these files, from the newest snapshot that has any of it."""
    from bot.folder.recovery.snapshots import listing

    git = Git.find(root) if root.is_dir() else None
    for snapshot in listing(git) if git else ():
        if snapshot.root == str(root) and (
            held := [path for path in written if owner in snapshot.owners.get(path, ())]
        ):
            named = shlex.join(held) if len(held) <= _MOST_LISTED else ""
            restore = f"handoff folder restore {snapshot.id} {named} --session {shlex.quote(owner)}"
            if all(written[path] <= snapshot.taken_at for path in held):
                text = N_("It was saved, at {time}. If it should be back, run in {root}: `{command}`")
            else:
                text = N_(
                    "Only an earlier version was saved, at {time}. If it should be back, run in {root}: `{command}`"
                )
            return tr(text, time=when(snapshot.taken_at), root=root, command=restore)
    return None
