"""Putting the hook into an agent's settings, and taking it out. Everything else there is kept."""

import codecs
import json
import shlex
import shutil
import sysconfig
from pathlib import Path
from typing import Any

from bot.core.refusal import RefusalError
from bot.language import tr
from bot.local.git import Git
from bot.local.state import write_atomically
from bot.render.words import words

HOOK = "handoff-hook"
# The hook is named by an absolute path, so a project's settings go in a file that other machines do not share.
_IN_PROJECT = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}
_IN_HOME = {**_IN_PROJECT, "claude": ".claude/settings.json"}
_LIFE = dict.fromkeys(("SessionStart", "Stop", "SubagentStop", "SessionEnd"))
_EVENTS: dict[str, dict[str, str | None]] = {  # by tool: the events to hook, each with its matcher
    "claude": dict.fromkeys(
        ("PreToolUse", "PostToolUse", "PostToolUseFailure"), "Bash|Edit|MultiEdit|NotebookEdit|Write|Read"
    )
    | _LIFE,
    "codex": dict.fromkeys(("PreToolUse", "PostToolUse"), "Bash|apply_patch|Edit|Write") | _LIFE,
    "cursor": dict.fromkeys(("preToolUse", "postToolUse"), "Write|StrReplace|Edit|Delete")
    | dict.fromkeys(("beforeShellExecution", "afterShellExecution", "beforeReadFile", "afterFileEdit"))
    | dict.fromkeys(("sessionStart", "stop", "sessionEnd")),
}


def install(tool: str, git: Git | None) -> Path:
    """Installs the hook for one working tree, or for all of the user's projects if `git` is None."""
    path, command = _settings_path(tool, git), shlex.quote(_executable())
    settings = _without_hook(_load(path))
    if tool == "cursor":
        settings.setdefault("version", 1)
    for event, matcher in _EVENTS[tool].items():
        entry = (
            {"command": command}
            if tool == "cursor"
            else {"hooks": [{"type": "command", "command": command, "timeout": 30}]}
        )
        settings.setdefault("hooks", {}).setdefault(event, []).append(
            {"matcher": matcher, **entry} if matcher else entry
        )
    is_new = not path.exists()
    _save(path, settings)
    if git and is_new:
        _exclude(git, _IN_PROJECT[tool])
    return path


def uninstall(tool: str, git: Git | None) -> Path | None:
    """Returns the settings file that the hook was removed from, or None if it was not there."""
    path = _settings_path(tool, git)
    if (settings := _without_hook(_load(path))) == _load(path):
        return None
    if settings in ({}, {"version": 1}) and not (path.is_symlink() or (git and git.maybe("ls-files", "--", str(path)))):
        path.unlink()
    else:
        _save(path, settings)
    return path


def installed(git: Git) -> list[str]:
    paths = {tool: _settings_path(tool, git) for tool in _EVENTS}
    return [tool for tool, path in paths.items() if path.is_file() and HOOK.encode() in path.read_bytes()]


def _settings_path(tool: str, git: Git | None) -> Path:
    return git.root / _IN_PROJECT[tool] if git else Path.home() / _IN_HOME[tool]


def _executable() -> str:
    """Returns the hook's absolute path. The agent's PATH may lack it, and a missing hook lets every call through."""
    if found := shutil.which(HOOK, path=sysconfig.get_path("scripts")) or shutil.which(HOOK):
        return str(Path(found).absolute())
    raise RefusalError(
        "ERROR", tr("`{hook}` was not found.", hook=HOOK), tr("Install Handoff again, or put its scripts on PATH.")
    )


def _load(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        settings: dict[str, Any] = json.loads(data) if data.removeprefix(codecs.BOM_UTF8).strip() else {}
        lists = list(settings.get("hooks", {}).values())
        if not all(isinstance(found, list) for found in (*lists, *(e.get("hooks", []) for es in lists for e in es))):
            raise TypeError
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise RefusalError(
            "ERROR",
            tr("{path} cannot be read as JSON: {error}", path=path, error=words(error)),
            tr("Correct it; it was not changed."),
        ) from None
    except (AttributeError, TypeError):
        raise RefusalError(
            "ERROR",
            tr("{path} does not hold `hooks` as lists by event.", path=path),
            tr("Correct it; it was not changed."),
        ) from None
    return settings


def _without_hook(settings: dict[str, Any]) -> dict[str, Any]:
    """Removes our hook from the settings in place, along with any list or entry that this leaves empty."""

    def is_ours(entry: Any) -> bool:
        return isinstance(entry, dict) and str(entry.get("command", "")).rstrip("'\"").endswith(HOOK)

    def remove(entries: list[Any]) -> bool:
        """Removes our hook from a list, and returns whether that emptied the list."""
        had_some = bool(entries)
        entries[:] = [
            entry
            for entry in entries
            if not (is_ours(entry) or (isinstance(entry, dict) and remove(entry.get("hooks", []))))
        ]
        return had_some and not entries

    hooks = settings.get("hooks", {})
    for event in [event for event, entries in hooks.items() if remove(entries)]:
        del hooks[event]
        if not hooks:
            del settings["hooks"]
    return settings


def _save(path: Path, settings: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, (json.dumps(settings, indent=2, ensure_ascii=False) + "\n").encode())


def _exclude(git: Git, name: str) -> None:
    """Makes git ignore a new settings file.

    Otherwise it would be an uncommitted change with no owner, and the guard would deny `git add -A`.
    """
    if not git.is_ignored(name):
        exclude = git.common_dir / "info/exclude"
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("a") as file:
            file.write(f"\n/{name}\n")
