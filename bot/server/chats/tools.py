"""The tools that a chat is offered, each called as the person who signed in."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any

import sqlalchemy as sa
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult
from pydantic import Field

from bot import clock
from bot.core.config.languages import ENGLISH
from bot.cycle.model import Phase
from bot.github.api import TIMEOUT_SECONDS
from bot.language import speaking
from bot.mcp import cycle, handover
from bot.mcp.serving import Arguments, Tool, ToolServer, name_of, outcome_of
from bot.render.outcome import Outcome
from bot.server.chats import tools_long, tools_plans
from bot.server.chats.person import Person
from bot.server.chats.tools_advice import in_tools
from bot.server.chats.tools_guidance import GUIDANCE, INSTRUCTIONS
from bot.server.chats.tools_place import OnGitHub

CALL_SECONDS = 50  # ChatGPT gives up after about 60

_REPO = {"repo": Annotated[str | None, Field(description="OWNER/NAME. Not needed if the user can reach only one.")]}
_PULL = _REPO | {"pr": Annotated[int | None, Field(ge=1, description="The number of a pull request, or of a plan.")]}
_WORK = _PULL | {"id": Annotated[str | None, Field(description="The work item's ID, in place of `pr`.")]}
_REST = {"rest": Annotated[str | None, Field(description="Only as a result that was cut short gives it.")]}
_TOOLS: dict[Tool, Mapping[str, object]] = {
    handover.list_: _REST,
    handover.resume: _PULL | _REST,
    handover.report: _REST,
    handover.check: _WORK,
    handover.to: _WORK,
    handover.back: _WORK,
    handover.finish: _WORK,
    tools_plans.plan: _REPO,
    tools_plans.draft_plan: _REPO,
    **dict.fromkeys(cycle.TOOLS, _REPO),
    cycle.cycle_read: _REPO | _REST,
    cycle.cycle_status: _REPO | _REST,
}


def chat_server(person: Callable[[], Person], engine: sa.Engine, **options: Any) -> MCPServer[None]:
    """`person` is asked once for each call, in its thread. A RefusalError from it becomes the call's result."""
    return _ChatServer(person, engine, options)


class _ChatServer(ToolServer):
    def __init__(self, person: Callable[[], Person], engine: sa.Engine, options: Mapping[str, Any]) -> None:
        super().__init__(INSTRUCTIONS, **options)
        self._person, self._engine = person, engine
        for tool, added in _TOOLS.items():
            self.offer(tool, added, GUIDANCE[name_of(tool)])

    def answer(self, tool: Tool, own: Arguments, added: Arguments, meta: Mapping[str, Any]) -> CallToolResult:
        repo, rest = added.get("repo"), added.get("rest")
        last_request = clock.now() + CALL_SECONDS - TIMEOUT_SECONDS

        def call() -> Outcome:
            person = self._person()
            person = replace(person, api=person.api.until(last_request))
            place = OnGitHub(person, self._engine, repo or "", added.get("pr"), added.get("id"))
            if "repo" in added:
                place.open_repo("")  # which sets the language, also for a refusal of the arguments
            return tools_long.source(tool, rest)(place, **own)

        with speaking(ENGLISH):
            outcome = outcome_of(call)
            has_ended = outcome.details.get("phase") == Phase.IDLE and tool is not cycle.cycle_read
            outcome = in_tools(outcome, repo, may_quote=not has_ended)
            return tools_long.fitted(outcome, tool, repo, rest)
