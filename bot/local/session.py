"""Who is asking. Never the folder: two agents in one folder are two sessions."""

import os

_VARIABLES = ("HANDOFF_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


def session_id(given: str | None = None) -> str:
    for value in (given, *map(os.environ.get, _VARIABLES)):
        if value and value.strip():
            return value.strip()
    return f"terminal-{os.getsid(0)}"
