"""What the guard says to an agent."""

import shlex
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from bot.folder.ownership.ledger import Ledger
from bot.folder.ownership.records import UNKNOWN, Hit
from bot.folder.ownership.scene import Advice, Denial
from bot.language import N_, tr
from bot.local.git import Git
from bot.render.escape import printable

_MOST_LISTED = 15
_ADVICE = {
    Advice.NAME_YOUR_PATHS: N_("Name your own paths instead. `handoff folder scan {session}` shows whose is what."),
    Advice.COMMIT_YOUR_PATHS: N_(
        "Name your own paths: `git add PATH`, `git commit --only PATH`. For an empty commit, use "
        "`git commit --allow-empty --only`. `handoff folder scan {session}` shows whose is what."
    ),
    Advice.SNAPSHOT: N_("To keep a copy without hiding anyone's work, run `handoff folder snapshot {session}`."),
    Advice.WORKTREE: N_("Do this in a folder of your own: `handoff folder worktree NAME {session}`."),
    Advice.READ_AGAIN: N_("Read it again, then make your edit on what is there now."),
}
_NOTICES = {  # by a hit's `what`
    "changed": N_("Handoff: your uncommitted work in {paths} was changed by {who}. Read it again."),
    "wiped": N_("Handoff: your uncommitted work in {paths} was wiped by {who}. Read it again."),
    "restored": N_("Handoff: your uncommitted work in {paths} was restored by {who}. Read it again."),
    "stood down": N_("Handoff: {who} has stood down, and left its findings in {paths}."),
}


def denial(denied: Denial, owner: str, ledger: Ledger) -> str:
    session, owners = _session_option(owner), ledger.owners()
    lines = [tr("Handoff denied this. {reason}", reason=denied.reason)]
    for path in denied.paths[:_MOST_LISTED]:
        if path in owners:
            by = who(owners[path], owner)
            at = when(max(ledger.tree["changes"][path]["owners"].values(), default=ledger.now))
            lines.append(tr("- {path}: changed by {who}, {time}", path=printable(path), who=by, time=at))
        else:
            lines.append(f"- {printable(path)}")
    if more := denied.paths[_MOST_LISTED:]:
        lines.append(tr("- and {count} more", count=len(more)))
    sessions = ledger.records["sessions"]
    live = ledger.live(owner)
    for other in denied.sessions:
        at = when(sessions[other]["at"])
        lines.append(tr("- {who} is live in {root}, seen {time}", who=who([other]), root=live[other], time=at))
    lines.append(tr(_ADVICE[denied.advice], session=session))
    if denied.paths and denied.advice is not Advice.READ_AGAIN:
        lines.append(
            tr(
                "Only if the user says that these changes are yours: `handoff folder claim PATH {session}`.",
                session=session,
            )
        )
    return "\n".join(lines)


def welcome(owner: str, ledger: Ledger) -> str:
    lines = [tr("Handoff guards this folder. Give its commands `{session}`.", session=_session_option(owner))]
    if live := [other for other, root in ledger.live(owner).items() if root == ledger.root]:
        lines.append(tr("Also working here: {who}.", who=who(live)))
    if foreign := sorted(ledger.foreign(owner)):
        lines.append(
            tr("Leave these uncommitted changes alone, since they are not yours: {paths}.", paths=some(foreign))
        )
    return " ".join(lines)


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


def who(owners: Iterable[str], reader: str | None = None) -> str:
    names = {UNKNOWN: tr("a person or an unknown tool"), reader: tr("you")}
    return tr(" and ").join(names.get(owner) or tr("session {session}", session=printable(owner)) for owner in owners)


def when(moment: float) -> str:
    ago = max(0, time.time() - moment)
    if ago >= 86_400:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
    return tr(
        "{time} ({minutes:.0f} min ago)", time=time.strftime("%H:%M:%S", time.localtime(moment)), minutes=ago / 60
    )


def some(paths: Sequence[str]) -> str:
    listed, more = printable(", ".join(paths[:_MOST_LISTED])), len(paths) - _MOST_LISTED
    return tr("{paths} and {count} more", paths=listed, count=more) if more > 0 else listed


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
            if all(written[path] <= snapshot.taken_at for path in held):
                text = N_("It was saved, at {time}. If it should be back, run in {root}: `{command}`")
            else:
                text = N_(
                    "Only an earlier version was saved, at {time}. If it should be back, run in {root}: `{command}`"
                )
            return tr(text, time=when(snapshot.taken_at), root=root, command=restore)
    return None


def _session_option(owner: str) -> str:
    return f"--session {shlex.quote(owner)}"
