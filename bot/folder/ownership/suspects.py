"""Which of the running calls may have changed a file."""

import re
from collections.abc import Iterable, Mapping

from bot.folder.ownership.records import UNKNOWN, Running

Calls = Mapping[str, Running]
_WRITES = r"(?:>\s*\S*|\b(?:sed -i|perl -\w*i|tee|touch|rm|git (?:restore|checkout))\b[^;&|\n]*)"
_FORCES = r"\b(?:reset|checkout|switch)\b[^;&|\n]*\s(?:--hard|--force|--discard-changes|-q?f)\b"


def suspects(running: Calls, path: str) -> list[str]:
    """Returns the calls that declared this path (or a file in that submodule), and the commands that may write it.

    A command counts beside a declared edit only if it began later, since that edit may have failed without a word.
    """
    declared = [
        call
        for call, run in running.items()
        if not run.get("over") and any(f"{named}/".startswith(f"{path}/") for named in run["paths"] or ())
    ]
    commands = _commands(running, max((running[call]["at"] for call in declared), default=0))
    return declared + (_matching(running, commands, _writing(path)) if len(commands) > 1 else commands)


def likeliest(running: Calls, calls: list[str], path: str) -> list[str]:
    """Narrows several suspects to the one that began last, if no other names the file."""
    if len(calls) < 2 or any(running[call]["paths"] is not None for call in calls):
        return calls
    naming = _matching(running, calls, rf"(?<![\w.-]){_name(path)}(?![\w.-])")
    return naming if naming == [max(calls, key=lambda call: running[call]["at"])] else calls


def late_suspects(running: Calls, path: str) -> list[str]:
    """The commands that were given up on, but would be suspected if they turn out to be still running."""
    late = {call: run | {"over": False} for call, run in running.items() if run.get("over") and run["paths"] is None}
    everyone = {**running, **late}
    calls = likeliest(everyone, suspects(everyone, path), path) if late else []
    return [call for call in calls if call in late] if all(everyone[c]["paths"] is None for c in calls) else []


def resets(running: Calls, calls: list[str]) -> bool:
    """Whether one of these commands moves HEAD by force and commits nothing, so that a file now clean was wiped."""
    commands = [running[call]["command"] for call in calls]
    return any(re.search(_FORCES, command) and "commit" not in command for command in commands)


def movers_of_head(running: Calls) -> list[str]:
    return owners_of(running, _matching(running, _commands(running), r"\bgit\b"))


def plainly_writes(run: Running, path: str) -> bool:
    return path in (run["paths"] or ()) or bool(re.search(_writing(path), run["command"]))


def owners_of(running: Calls, calls: Iterable[str]) -> list[str]:
    return sorted({running[call]["owner"] for call in calls}) or [UNKNOWN]


def _commands(running: Calls, since: float = 0) -> list[str]:
    return [call for call, run in running.items() if run["paths"] is None and run["at"] > since and not run.get("over")]


def _matching(running: Calls, calls: list[str], evidence: str) -> list[str]:
    """The calls whose command matches this pattern, or all of them if none does."""
    return [call for call in calls if re.search(evidence, running[call]["command"])] or calls


def _writing(path: str) -> str:
    return _WRITES + _name(path)


def _name(path: str) -> str:
    return re.escape(path.rpartition("/")[2])
