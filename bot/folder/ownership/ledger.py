"""Tracking which session made each uncommitted change, by comparing files before and after each tool call."""

import re
import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from bot.folder.ownership.committing import sort_out
from bot.folder.ownership.fingerprints import MISSING, Fingerprint, differs, fingerprint
from bot.folder.ownership.litter import is_litter
from bot.folder.ownership.records import UNKNOWN, Change, Records, Running, Tree
from bot.folder.ownership.scene import Scene
from bot.folder.ownership.sessions import LIVE_SECONDS, is_live, top
from bot.folder.ownership.status import Status, read_status
from bot.local.git import Git

_CALL_SECONDS = 900  # a call that has not reported back by then was refused, or died
_WRITES = r"(?:>\s*\S*|\b(?:sed -i|perl -\w*i|tee|touch|rm|git (?:restore|checkout))\b[^;&|\n]*)"
_MOST_SEEN = 1000


class Ledger:
    """One working tree's part of the records. Changes to it are saved only inside `records.opened`."""

    def __init__(self, git: Git, records: Records) -> None:
        self.git = git
        self.records = records
        self.root = str(git.root)
        self.now = time.time()
        self.status: Status | None = None  # as last observed
        new: Tree = {"moved": None, "changes": {}, "running": {}, "seen": {}, "branches_with_work": []}
        self.tree = records["trees"].setdefault(self.root, new)
        for call in [call for call, run in self.tree["running"].items() if run["at"] < self.now - _CALL_SECONDS]:
            self.abandon(call)

    def observe(self) -> Status:
        """Reads git's status, and attributes each change since the last observation.

        A change becomes a doubt if calls that could have made it are running, and otherwise belongs to UNKNOWN. Owners
        whose work someone else changed or wiped get a hit.
        """
        status, before = read_status(self.git), self.tree["changes"]
        now = {
            p: fingerprint(f"{self.root}/{p}", before[p]["content"] if p in before else None)
            for p in {*before, *status.changes}
        }
        altered = {
            path for path in now if path not in before or now[path]["digest"] != before[path]["content"]["digest"]
        }
        left = {before[path]["content"]["digest"]: before[path] for path in altered if path in before}
        arrived = {now[path]["digest"] for path in altered if path in status.changes} - {MISSING}
        moved, wiped = self.tree["moved"], {hit["path"] for hit in self.records["hits"] if "digest" in hit}
        same_head = moved is not None and moved["head"] == status.head
        self.tree["changes"] = after = {}
        for path in sorted(now):
            calls = self._suspects(path) if path in altered else []
            if path in altered and path in before:
                # A clean file under a new HEAD was more likely committed, with further edits, than wiped.
                gone = (path not in status.changes and same_head) or now[path]["digest"] == MISSING
                self._hit(before[path], path, "wiped" if gone else "changed", self._owners_of(calls))
                self._tell_doers(calls, path, before[path], arrived, gone=gone)
            if path not in status.changes:
                continue
            # A file that was moved keeps its owners.
            origin = before.get(path) or (left.get(now[path]["digest"]) if now[path]["digest"] != MISSING else None)
            after[path] = change = _carried_on(origin, now[path])
            if origin is None and path in wiped and (owners := self._take_back(path, now[path]["digest"])):
                change["owners"] = owners
            elif calls:
                change["doubts"].append({"calls": calls, "settled": False})
            elif path in altered:
                change["owners"][UNKNOWN] = self._modified_at(path)
        if not same_head:
            by = self._owners_of(self._commands(r"\bgit\b")) if moved else []
            self.tree["moved"] = {"head": status.head, "by": by, "at": self.now}
        self.status = status
        return status

    def begin(self, call: str, owner: str, command: str, paths: Sequence[str] | None) -> None:
        """Records that a call has started. `paths` are the files that it will write, or None if that is not known."""
        stale = [] if paths is not None else self.stale(owner, self.tree["seen"].get(owner, {}))
        running: Running = {
            "owner": owner,
            "at": self.now,
            "command": command[:4000],
            "paths": None if paths is None else list(paths),
            "stale": stale,
        }
        self.tree["running"][call] = running

    def finish(self, call: str) -> None:
        """Records that a call has run. Its session now owns what changed meanwhile, and counts as having seen it."""
        running = self.tree["running"]
        running[call]["over"] = False
        self.observe()
        run = running.pop(call)
        owner, written = run["owner"], []
        # An edit that names its file and reports back explains the change, so no shell command is suspected of it.
        cleared = {call} | {
            other
            for other, parallel in running.items()
            if parallel["owner"] == owner or (run["paths"] is not None and parallel["paths"] is None)
        }
        for path, change in self.tree["changes"].items():
            for doubt in change["doubts"]:
                if call in doubt["calls"]:
                    doubt["calls"], doubt["settled"] = [c for c in doubt["calls"] if c not in cleared], True
                    doubt["unlikely"] = all(running[other]["at"] < run["at"] for other in doubt["calls"])
                    change["owners"][owner] = self.now
                    written.append(path)
            change["doubts"] = [doubt for doubt in change["doubts"] if doubt["calls"]]
        if run["paths"] is None:  # a checkout or a formatter also changes files that end up clean
            known, foreign = self.tree["seen"].get(owner, {}), self.foreign(owner)
            written = [p for p in (*written, *self.stale(owner, known)) if p not in run["stale"] and p not in foreign]
        self.saw(owner, written)

    def unfinished(self, owner: str) -> list[str]:
        return [call for call, run in self.tree["running"].items() if run["owner"] == owner and not run.get("over")]

    def abandon(self, call: str) -> None:
        """Forgets a call that never reported back."""
        self.give_up_on(call)
        del self.tree["running"][call]

    def give_up_on(self, call: str) -> None:
        """Stops suspecting a call, though it may still report back.

        It may never have run, so a change that no other call could have made goes to UNKNOWN. If it set out to write
        that file and nobody else had changed it, its session comes first, and so may commit the file.
        """
        run = self.tree["running"][call]
        run["over"] = True
        for path, change in self.tree["changes"].items():
            for doubt in change["doubts"]:
                if doubt["calls"] == [call] and not doubt["settled"]:
                    if not change["owners"] and (
                        path in (run["paths"] or ()) or re.search(_writing(path), run["command"])
                    ):
                        change["owners"][run["owner"]] = self.now
                    change["owners"][UNKNOWN] = self.now
                doubt["calls"] = [other for other in doubt["calls"] if other != call]
            change["doubts"] = [doubt for doubt in change["doubts"] if doubt["calls"]]

    def assign(self, owners: Mapping[str, Collection[str]]) -> None:
        """Sets these paths' owners outright, for their content as it is now."""
        for path, names in owners.items():
            content = fingerprint(self.git.root / path)
            self.tree["changes"][path] = {
                "content": content,
                "owners": dict.fromkeys(sorted(names), self.now),
                "doubts": [],
            }

    def saw(self, owner: str, paths: Iterable[str]) -> None:
        """Records these files' current content as what the owner last read or wrote."""
        seen = self.tree["seen"].setdefault(owner, {})
        for path in paths:
            seen[path] = fingerprint(self.git.root / path, seen.pop(path, None))
        for oldest in list(seen)[:-_MOST_SEEN]:
            del seen[oldest]

    def stale(self, owner: str, paths: Iterable[str]) -> list[str]:
        """Returns those of the paths that have changed since this owner last read or wrote them."""
        seen = self.tree["seen"].get(owner, {})
        return [path for path in paths if path in seen and differs(self.git.root / path, seen[path])]

    def work_was_touched(self, owner: str) -> bool:
        """Whether any file that this owner changed differs from its record. It is cheap, because it runs no git."""
        own = ((path, change) for path, change in self.tree["changes"].items() if owner in change["owners"])
        return any(differs(self.git.root / path, change["content"]) for path, change in own)

    def owners(self) -> dict[str, list[str]]:
        """Returns each changed path's owners. A session with a running call counts for what changed during the call."""
        return {
            path: sorted(
                {*change["owners"], *(o for doubt in change["doubts"] for o in self._owners_of(doubt["calls"]))}
            )
            for path, change in self.tree["changes"].items()
        }

    def foreign(self, owner: str) -> frozenset[str]:
        """Returns the changed paths that someone else may have had a hand in, except for litter."""
        changes = self.tree["changes"].items()
        shared = (path for path, change in changes if change["doubts"] or change["owners"].keys() - {owner})
        return frozenset(path for path in shared if not is_litter(path))

    def caller(self, session: str) -> str:
        """Returns the owner that is running a `handoff folder` command. A subagent's shell names only its parent."""
        running = (run for run in self.tree["running"].values() if not run.get("over"))
        found = {r["owner"] for r in running if top(r["owner"]) == session and re.search(r"\bhandoff\b", r["command"])}
        return found.pop() if len(found) == 1 else session

    def live(self, owner: str) -> dict[str, str]:
        """Maps each other live session to this working tree if it is live here, and otherwise to its latest one.

        A subagent's parent is left out, because it is waiting for the subagent and is not a rival.
        """
        since = self.now - LIVE_SECONDS
        return {
            other: self.root if roots.get(self.root, 0) > since else max(roots, key=roots.__getitem__)
            for other, session in self.records["sessions"].items()
            if other not in (owner, top(owner)) and is_live(session, self.now) and (roots := session["roots"])
        }

    def scene(self, owner: str, status: Status) -> Scene:
        """Returns the tree as the owner's next call finds it, which is after its earlier calls have ended."""
        for call in self.unfinished(owner):
            self.give_up_on(call)
        live, foreign = self.live(owner), self.foreign(owner)
        here = tuple(other for other, root in live.items() if root == self.root)
        return Scene(status, foreign, here, tuple(live), *sort_out(self.records, self.tree, owner, foreign, self.now))

    def tell(self, owner: str, path: str, what: str, by: Sequence[str], written_at: float = 0) -> None:
        self.records["hits"].append(
            {
                "owner": owner,
                "root": self.root,
                "path": path,
                "what": what,
                "written_at": written_at,
                "by": list(by),
                "at": self.now,
                "told": False,
            }
        )

    def _hit(self, lost: Change, path: str, what: str, by: list[str]) -> None:
        for owner, written_at in lost["owners"].items():
            if by != [owner]:
                self.tell(owner, path, what, by, written_at)
                self.records["hits"][-1]["digest"] = lost["content"]["digest"]

    def _take_back(self, path: str, digest: str) -> dict[str, float]:
        """The owners of wiped work that is back byte for byte, as after a stash. They need no notice any more."""
        hits = [
            hit for hit in self.records["hits"] if hit.get("digest") == digest != MISSING and hit["what"] == "wiped"
        ]
        returned = [hit for hit in hits if (hit["root"], hit["path"]) == (self.root, path)]
        for hit in returned:
            hit["told"] = True
            del hit["digest"]
        return {hit["owner"]: hit["written_at"] for hit in returned}

    def _tell_doers(self, calls: list[str], path: str, lost: Change, arrived: set[str], *, gone: bool) -> None:
        """Tells the sessions whose shell commands changed a person's work, or wiped their own without moving it."""
        doers = {run["owner"] for call in calls if (run := self.tree["running"][call])["paths"] is None}
        own = gone and len(doers) == 1 and doers <= lost["owners"].keys() and lost["content"]["digest"] not in arrived
        for doer in doers if own or UNKNOWN in lost["owners"] else ():
            self.tell(doer, path, "discarded" if gone else "rewrote", [doer], max(lost["owners"].values()))

    def _suspects(self, path: str) -> list[str]:
        """Returns the running calls that may have changed this path.

        These are the calls that declared it (or a file in that submodule), and the shell commands that may write it. A
        command counts beside a declared edit only if it began later, since that edit may have failed without a word.
        """
        running = {call: run for call, run in self.tree["running"].items() if not run.get("over")}
        declared = [c for c, run in running.items() if any(f"{p}/".startswith(f"{path}/") for p in run["paths"] or ())]
        return declared + self._commands(_writing(path), max((running[call]["at"] for call in declared), default=0))

    def _commands(self, evidence: str, since: float = 0) -> list[str]:
        """The running commands that match this pattern, or all of them if none does."""
        commands = {
            call: run["command"]
            for call, run in self.tree["running"].items()
            if run["paths"] is None and run["at"] > since and not run.get("over")
        }
        likely = (
            [call for call, command in commands.items() if re.search(evidence, command)] if len(commands) > 1 else []
        )
        return likely or list(commands)

    def _owners_of(self, calls: Iterable[str]) -> list[str]:
        return sorted({self.tree["running"][call]["owner"] for call in calls}) or [UNKNOWN]

    def _modified_at(self, path: str) -> float:
        try:
            return min((self.git.root / path).lstat().st_mtime, self.now)
        except OSError:
            return self.now


def _writing(path: str) -> str:
    """A pattern for the commands that plainly write this file."""
    return _WRITES + re.escape(path.rpartition("/")[2])


def _carried_on(origin: Change | None, content: Fingerprint) -> Change:
    doubts = origin["doubts"] if origin else []
    return {
        "content": content,
        "owners": dict(origin["owners"]) if origin else {},
        "doubts": [d.copy() for d in doubts],
    }
