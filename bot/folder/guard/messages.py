"""What the guard says to an agent."""

import shlex
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from bot.folder.ownership.ledger import Ledger
from bot.folder.ownership.records import UNKNOWN, Hit
from bot.folder.ownership.scene import Advice, Denial
from bot.local.git import Git
from bot.render.escape import printable

_MOST_LISTED = 15
_ADVICE = {
    Advice.NAME_YOUR_PATHS: "Name your own paths instead. `handoff folder scan {session}` shows whose is what.",
    Advice.COMMIT_YOUR_PATHS: (
        "Name your own paths: `git add PATH`, `git commit --only PATH`. For an empty commit, use "
        "`git commit --allow-empty --only`. `handoff folder scan {session}` shows whose is what."
    ),
    Advice.SNAPSHOT: "To keep a copy without hiding anyone's work, run `handoff folder snapshot {session}`.",
    Advice.WORKTREE: "Do this in a folder of your own: `handoff folder worktree NAME {session}`.",
    Advice.READ_AGAIN: "Read it again, then make your edit on what is there now.",
}


def denial(denied: Denial, owner: str, ledger: Ledger) -> str:
    session, owners = _session_option(owner), ledger.owners()
    lines = [f"Handoff denied this. {denied.reason}"]
    for path in denied.paths[:_MOST_LISTED]:
        times = ledger.tree["changes"][path]["owners"].values() if path in owners else ()
        whose = (
            f": changed by {who(owners[path], owner)}, {when(max(times, default=ledger.now))}" if path in owners else ""
        )
        lines.append(f"- {printable(path)}{whose}")
    if more := denied.paths[_MOST_LISTED:]:
        lines.append(f"- and {len(more)} more")
    sessions = ledger.records["sessions"]
    live = ledger.live(owner)
    lines += [f"- {who([o])} is live in {live[o]}, seen {when(sessions[o]['at'])}" for o in denied.sessions]
    lines.append(_ADVICE[denied.advice].format(session=session))
    if denied.paths and denied.advice is not Advice.READ_AGAIN:
        lines.append(f"Only if the user says that these changes are yours: `handoff folder claim PATH {session}`.")
    return "\n".join(lines)


def welcome(owner: str, ledger: Ledger) -> str:
    lines = [f"Handoff guards this folder. Give its commands `{_session_option(owner)}`."]
    if live := [other for other, root in ledger.live(owner).items() if root == ledger.root]:
        lines.append(f"Also working here: {who(live)}.")
    if foreign := sorted(ledger.foreign(owner)):
        lines.append(f"Leave these uncommitted changes alone, since they are not yours: {some(foreign)}.")
    return " ".join(lines)


def notice(owner: str, hits: Sequence[Hit]) -> str:
    groups: dict[tuple[str, str, str], dict[str, float]] = {}
    for hit in hits:
        groups.setdefault((hit["what"], who(hit["by"], owner), hit["root"]), {})[hit["path"]] = hit["written_at"]
    lines = []
    for (what, by, root), written in groups.items():
        if what == "stood down":
            lines.append(f"Handoff: {by} has stood down, and left its findings in {some(list(written))}.")
            continue
        lines.append(f"Handoff: your uncommitted work in {some(list(written))} was {what} by {by}. Read it again.")
        if what != "restored" and (advice := _restore_advice(owner, Path(root), written)):
            lines.append(advice)
        elif what == "wiped":
            lines.append(
                "No snapshot has it. If you still have a diff of it, use `handoff folder restore --diff FILE`."
            )
    return "\n".join(lines)


def who(owners: Iterable[str], reader: str | None = None) -> str:
    names = {UNKNOWN: "a person or an unknown tool", reader: "you"}
    return " and ".join(names.get(owner) or f"session {printable(owner)}" for owner in owners)


def when(moment: float) -> str:
    ago = max(0, time.time() - moment)
    if ago >= 86_400:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
    return f"{time.strftime('%H:%M:%S', time.localtime(moment))} ({ago / 60:.0f} min ago)"


def some(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _MOST_LISTED} more" if len(paths) > _MOST_LISTED else ""
    return printable(", ".join(paths[:_MOST_LISTED])) + more


def _restore_advice(owner: str, root: Path, written: Mapping[str, float]) -> str | None:
    """Returns advice for restoring the owner's work in these files, from the newest snapshot that has any of it."""
    from bot.folder.recovery.snapshots import listing

    git = Git.find(root) if root.is_dir() else None
    for snapshot in listing(git) if git else ():
        if snapshot.root == str(root) and (
            held := [path for path in written if owner in snapshot.owners.get(path, ())]
        ):
            named = shlex.join(held) if len(held) <= _MOST_LISTED else ""
            restore = f"handoff folder restore {snapshot.id} {named} {_session_option(owner)}"
            saved = "It" if all(written[path] <= snapshot.taken_at for path in held) else "Only an earlier version"
            return f"{saved} was saved, at {when(snapshot.taken_at)}. If it should be back, run in {root}: `{restore}`"
    return None


def _session_option(owner: str) -> str:
    return f"--session {shlex.quote(owner)}"
