"""How the hook tells the MCP server which session makes a call: one small file for each call.

The server outlives Claude Code's `/clear`, so its environment may name a session that has ended.
"""

import time
from contextlib import suppress
from pathlib import Path

from bot.local.state import StateFile, digest, state_root

_KEPT_SECONDS = 7 * 24 * 3600  # a call may wait long for the user's permission


def leave_session(call_id: str, session: str) -> None:
    StateFile(_folder() / digest(call_id)).save({"session": session}, durable=False)


def take_session(call_id: str) -> str | None:
    """Returns what the hook left for this call. Removes it, and any old files of calls that never arrived."""
    file = StateFile(_folder() / digest(call_id))
    session = file.load(lambda content: str(content["session"]))
    for path in _folder().glob("*"):
        with suppress(OSError):  # another server may have been quicker
            if path == file.path or path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()
    return session


def _folder() -> Path:
    return state_root() / "callers"
