"""What both MCP servers do: make a tool of a function, and a result of its outcome."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, InputRequiredResult, TextContent

from bot import __version__
from bot.core.refusal import RefusalError
from bot.language import tr
from bot.mcp import cycle, handover
from bot.mcp.hints import annotations_of
from bot.render.escape import inert
from bot.render.outcome import FAILURES, Outcome, UsageError

Tool = Callable[..., Outcome]  # takes a place, and then its own arguments
Arguments = dict[str, Any]
_TEXTS_IN_JSON = (handover.resume, handover.report, *cycle.TOOLS)  # long ones, which must not be sent twice


class ToolServer(MCPServer[None]):
    def __init__(self, instructions: str, **options: Any) -> None:
        options.setdefault("log_level", "WARNING")
        super().__init__("handoff", instructions=instructions, version=__version__, **options)

    def answer(self, tool: Tool, own: Arguments, added: Arguments, meta: Mapping[str, Any]) -> CallToolResult:
        """Calls the tool with a place and its `own` arguments. This runs in a worker thread."""
        raise NotImplementedError

    def offer(self, tool: Tool, added: Mapping[str, object], guidance: str = "") -> None:
        """`added` has the types of optional arguments that are the server's, such as those that name the work."""
        _, *parameters = inspect.signature(tool).parameters.values()
        # `with` is a flag of the command line but a keyword in Python, so its parameter is `with_`.
        spellings = {each.name.removesuffix("_"): each.name for each in parameters}

        def serve(context: Context[None, Any], **given: object) -> CallToolResult:
            own = {spellings.get(name, name): value for name, value in given.items() if name not in added}
            return self.answer(tool, own, {name: given[name] for name in added}, context.request_context.meta or {})

        keyword = inspect.Parameter.KEYWORD_ONLY
        shown = [each.replace(kind=keyword) for each in parameters]
        shown += [inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in added.items()]
        shown.append(inspect.Parameter("context", keyword, annotation=Context))
        serve.__signature__ = inspect.Signature(shown, return_annotation=CallToolResult)  # type: ignore[attr-defined]
        description = " ".join([*(tool.__doc__ or "").split(), guidance]).strip()
        self.add_tool(serve, name=name_of(tool), description=description, annotations=annotations_of(name_of(tool)))

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Refuses unknown arguments. The SDK drops them, so a `check` with a misspelt `action` would pass."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := ", ".join(sorted(arguments.keys() - known))):
                cause = tr("`{tool}` does not take {names}.", tool=name, names=unknown)
                return result(_misused(cause + " " + tr("It takes {names}.", names=", ".join(known) or tr("none"))))
        return await super().call_tool(name, arguments, context)


def name_of(tool: Tool) -> str:
    return tool.__name__.removesuffix("_")


def outcome_of(call: Callable[[], Outcome]) -> Outcome:
    try:
        return call()
    except UsageError as error:
        return _misused(str(error))
    except FAILURES as error:
        return Outcome.of_failure(error)


def _misused(cause: str) -> Outcome:
    return Outcome.of_failure(RefusalError("ERROR", cause, tr("Correct the arguments, and call the tool again.")))


def result(outcome: Outcome, tool: Tool | None = None) -> CallToolResult:
    """Claude Code shows its model only the structured content, so advice that is only in the text is repeated there."""
    text = text_of(outcome)
    details = json.loads(_sendable(json.dumps(outcome.as_json, ensure_ascii=False)))
    if tool not in _TEXTS_IN_JSON and "error" not in details:
        details["text"] = text
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=details)


def text_of(outcome: Outcome) -> str:
    return _sendable(inert("\n".join([outcome.text, *outcome.remarks])))


def _sendable(text: str) -> str:
    """Replaces the bytes of a file's name that are not UTF-8, which the protocol cannot carry."""
    return text.encode(errors="replace").decode()
