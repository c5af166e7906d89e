"""Identifying the session that runs a command. The folder plays no part, because two agents can share one."""

import os

_VARIABLES = ("HANDOFF_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


def session_id(given: str | None = None) -> str:
    for value in (given, *map(os.environ.get, _VARIABLES)):
        if value and value.strip():
            return value.strip()
    return f"terminal-{os.getsid(0)}"
