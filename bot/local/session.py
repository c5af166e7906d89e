"""Identifying the session that runs a command. The folder plays no part, because two agents can share one."""

import os
from collections.abc import Mapping
from contextlib import suppress

_TERMINAL = "terminal-"


def session_id(given: str | None = None) -> str:
    if chosen := chosen_session(given):
        return chosen
    claude, codex = _tool_sessions(os.environ)
    if claude and codex:
        return _innermost(claude, codex)
    return claude or codex or f"{_TERMINAL}{os.getsid(0)}"


def is_terminal(session: str) -> bool:
    """Whether neither the user nor an agent's tool named this session."""
    return session.startswith(_TERMINAL)


def chosen_session(given: str | None = None) -> str:
    """The session that the user named, which comes before any tool's. It is empty if there is none."""
    return _first(given, os.environ.get("HANDOFF_SESSION"))


def _tool_sessions(environment: Mapping[str, str]) -> tuple[str, str]:
    """Claude Code's session and Codex's. A Codex subagent has a thread of its own, but its parent's session."""
    codex = _first(environment.get("CODEX_SESSION_ID"), environment.get("CODEX_THREAD_ID"))
    return _first(environment.get("CLAUDE_CODE_SESSION_ID")), codex


def _innermost(claude: str, codex: str) -> str:
    """Chooses when one tool was started from the other's shell.

    The inner tool inherited the outer one's variable and gave its own only to its children. So it is the nearest
    ancestor whose environment differs. Codex is assumed if that cannot be seen, because its sandbox hides processes.
    """
    import psutil

    with suppress(psutil.Error, OSError):
        for ancestor in psutil.Process().parents():
            if (theirs := _tool_sessions(ancestor.environ())) != (claude, codex):
                return claude if theirs[1] == codex else codex
    return codex


def _first(*values: str | None) -> str:
    return next((value.strip() for value in values if value and value.strip()), "")
