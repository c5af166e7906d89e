"""Serving the tools in a clone, over standard input and output.

While it serves, the SDK points standard input at the null device and standard output at standard error. So neither a
stray print nor a child process can disturb the protocol.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from bot.checkout.checkout import Checkout
from bot.local.callers import take_session
from bot.local.session import chosen_session, session_id
from bot.mcp import clone, cycle, handover, recovery
from bot.mcp.instructions import INSTRUCTIONS
from bot.mcp.serving import Arguments, Tool, ToolServer, outcome_of, result
from bot.render.outcome import Outcome

_SESSION = {"session": Annotated[str | None, Field(description="Leave this out, unless the user names a session.")]}
_REPO = {"repo": Annotated[str | None, Field(description="OWNER/NAME. Default: the checkout's remote.")]}
_PULL = _REPO | {"pr": Annotated[int | None, Field(ge=1, description="Default: the branch's pull request.")]} | _SESSION
_HEADER = {
    "header": Annotated[str | None, Field(description="The path of a file to read the header from, instead of GitHub.")]
}
_CHECKOUTS_OWN = "What is left out is the checkout's."


class Server(ToolServer):
    def __init__(self, folder: Path) -> None:
        super().__init__(INSTRUCTIONS)
        self._folder = folder
        self.offer(handover.list_, {}, _CHECKOUTS_OWN)
        self.offer(handover.resume, _PULL)
        self.offer(handover.report, _SESSION, _CHECKOUTS_OWN)
        self.offer(clone.start, _HEADER | _REPO | _SESSION)
        tool: Tool
        for tool in (handover.check, clone.accept, clone.push):
            self.offer(tool, _HEADER | _PULL)
        for tool in (clone.sync, handover.to, handover.back, handover.finish):
            self.offer(tool, _PULL)
        for tool in (*cycle.TOOLS, *recovery.TOOLS):
            self.offer(tool, _SESSION if tool in (cycle.cycle_prepare, recovery.folder_restore) else {})

    def answer(self, tool: Tool, own: Arguments, added: Arguments, meta: Mapping[str, Any]) -> CallToolResult:
        def call() -> Outcome:
            header = None if added.get("header") is None else Path(added["header"])
            session = _caller(added.get("session"), meta)
            return tool(clone.Clone(Checkout(self._folder, session, added.get("repo"), added.get("pr"), header)), **own)

        return result(outcome_of(call), tool)


def _caller(given: str | None, meta: Mapping[str, Any]) -> str:
    """The session that makes a call. Only Codex sends `sessionId`, which a subagent shares with its parent."""
    call_id = meta.get("claudecode/toolUseId") or meta.get("callId")
    announced = take_session(str(call_id)) if call_id else None
    return session_id(chosen_session(given) or announced or str(meta.get("sessionId") or meta.get("threadId") or ""))
