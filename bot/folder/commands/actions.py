"""The guard's commands that change who owns what, or where a session works."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bot.core.refusal import RefusalError
from bot.folder.commands import install, locks
from bot.folder.guard.messages import when, who
from bot.folder.ownership import records
from bot.folder.ownership.ledger import Ledger
from bot.folder.ownership.records import UNKNOWN
from bot.folder.recovery import snapshots
from bot.language import N_, tr
from bot.local.git import Git
from bot.local.state import digest, state_folder, write_atomically

if TYPE_CHECKING:
    from bot.folder.recovery.restore import Restored

_DESTROYED = {
    "wiped": N_("{path} of {owner}: wiped at {time}"),
    "changed": N_("{path} of {owner}: changed at {time}"),
}


def relative(git: Git, name: str, *, follow: bool = False) -> str:
    """Turns a typed path into one relative to the tree's root. With `follow`, a symlink stands for its target."""
    typed = Path(os.path.normpath(Path(name).absolute()))
    inside = git.within(
        [typed.resolve() if follow or typed.resolve() == git.root else typed.parent.resolve() / typed.name]
    )
    if not inside or ".git" in inside[0].lower().split("/"):
        raise RefusalError(
            "ERROR", tr("{name} is outside this working tree.", name=name), tr("Name a path in {root}.", root=git.root)
        )
    return inside[0]


@contextmanager
def observed(git: Git) -> Iterator[Ledger]:
    """Locks the records, and yields this tree's ledger after bringing it up to date with the files."""
    with records.opened(git) as opened:
        ledger = Ledger(git, opened)
        ledger.observe()
        yield ledger


@contextmanager
def writing(git: Git, session: str) -> Iterator[tuple[Ledger, list[str]]]:
    """Yields the ledger and an empty list. The session becomes an owner of the paths that the caller adds to it."""
    with observed(git) as ledger:
        owners, written = ledger.owners(), list[str]()
        yield ledger, written
        # If the hook has never seen this session id but a call is running, the agent's tool probably did not pass its
        # id to the shell. The hook then attributes the paths to the right session when that call finishes.
        if session in ledger.records["sessions"] or not ledger.tree["running"]:
            ledger.assign({path: {*owners.get(path, ()), session} for path in written})
        ledger.saw(session, written)


def claim(git: Git, session: str, names: Sequence[str]) -> list[str]:
    wanted = {name: relative(git, name) for name in names}
    with observed(git) as ledger:
        found = {
            name: [path for path in ledger.tree["changes"] if prefix == "." or f"{path}/".startswith(f"{prefix}/")]
            for name, prefix in wanted.items()
        }
        if missing := [name for name, paths in found.items() if not paths and not os.path.lexists(name)]:
            raise RefusalError(
                "ERROR",
                tr("There is no {paths}.", paths=", ".join(missing)),
                tr("`handoff folder scan` lists the changes."),
            )
        claimed = sorted({path for paths in found.values() for path in paths})
        ledger.assign(dict.fromkeys(claimed, (session,)))
    return claimed


def snapshot(git: Git) -> snapshots.Snapshot:
    with observed(git) as ledger:
        owners = ledger.owners()
    return snapshots.take(git, "on request", owners=owners)


def restore(git: Git, session: str, bring_back: Callable[[], "Restored"], *, exact: bool = False) -> "Restored":
    """Runs `bring_back`, returns each restored file to its earlier owners, whoever restores it, and tells them."""
    with observed(git) as ledger:
        present, result = ledger.owners(), bring_back()
        for path in (file.path for file in result.files if file.restored):
            owners = result.owners.get(path) or _last_wiped(ledger, path) or [session]
            others = set(present.get(path, ())) - set(owners)
            ledger.assign({path: owners if exact else {*owners, *others}})
            for owner in others - {session, UNKNOWN} if exact else ():
                ledger.tell(owner, path, "changed", [session])
            for owner in set(owners) - {session, UNKNOWN}:
                ledger.tell(owner, path, "restored", [session])
            if session in owners:
                ledger.saw(session, [path])
    return result


def _last_wiped(ledger: Ledger, path: str) -> list[str]:
    """Returns the owners that this path had when it was last wiped. A saved diff does not record any."""
    hits = [
        hit for hit in ledger.records["hits"] if (hit["root"], hit["path"], hit["what"]) == (ledger.root, path, "wiped")
    ]
    return [hit["owner"] for hit in hits if hit["at"] == hits[-1]["at"]]


def worktree(git: Git, name: str) -> Path:
    """Creates a worktree beside the main one, on a new branch.

    If this tree has the hook in settings that git does not carry over, it is installed in the new tree too.
    """
    if not git.is_branch_name(name):
        raise RefusalError(
            "ERROR", tr("`{name}` cannot be a branch's name.", name=name), tr("Use letters, digits and hyphens.")
        )
    main = git.common_dir.parent if git.common_dir.name == ".git" else git.root
    path = main.with_name(f"{main.name}-{name.replace('/', '-')}")
    if path.exists() or git.commit(f"refs/heads/{name}"):
        raise RefusalError(
            "ERROR",
            tr("{path} or the branch `{name}` exists already.", path=path, name=name),
            tr("Choose another name."),
        )
    git.run("worktree", "add", "--quiet", "-b", name, str(path))
    new = Git(path, git.common_dir)
    for tool in set(install.installed(git)) - set(install.installed(new)):
        install.install(tool, new)
    return path


def stand_down(git: Git, session: str, findings: Sequence[str]) -> tuple[Path, dict[str, list[str]]]:
    """Leaves a note outside the working tree, and points the other sessions to it."""
    with observed(git) as ledger:
        owners = ledger.owners()
        hits = [hit for hit in ledger.records["hits"] if session in hit["by"] and hit["what"] in _DESTROYED]
        note = {
            "theirs": [f"{path} ({who(owners[path], session)})" for path in sorted(ledger.foreign(session))],
            "changed": [path for path in owners if session in owners[path]],
            "destroyed": [
                tr(_DESTROYED[hit["what"]], path=hit["path"], owner=who([hit["owner"]]), time=when(hit["at"]))
                for hit in hits
            ],
            "findings": list(findings),
            "released": locks.unlock_all(git, session),
        }
        path = state_folder(git.common_dir) / f"stand-down-{time.strftime('%Y%m%d-%H%M%S')}-{digest(session)[:6]}.md"
        write_atomically(path, os.fsencode(stand_down_text(session, note)))
        for other in ledger.live(session):
            ledger.tell(other, str(path), "stood down", [session])
    return path, note


def stand_down_text(session: str, note: dict[str, list[str]]) -> str:
    titles = {
        "theirs": tr("Others' uncommitted files"),
        "changed": tr("What this session changed, left as it is"),
        "destroyed": tr("Others' work that this session may have hit"),
        "findings": tr("Findings"),
        "released": tr("Locks released"),
    }
    sections = [
        f"## {titles[key]}\n\n" + "\n".join(f"- {item}" for item in items or [tr("none")])
        for key, items in note.items()
    ]
    return "\n\n".join(["# " + tr("Session {session} stood down", session=session), *sections]) + "\n"
