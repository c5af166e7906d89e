"""Results that are too long for a chat. They are read in parts, and nothing is stored between the parts.

A part ends with a `rest`: the tool, how many characters are left, and their digest. Given that, the text is made again
and its end is taken. What `cycle_prepare` and `cycle_stage` showed is made again from the cycle, by `cycle_read`.
"""

import json
import re
from dataclasses import replace

from mcp.types import CallToolResult, TextContent

from bot.core.refusal import RefusalError
from bot.cycle import diffs
from bot.cycle.model import Phase
from bot.cycle.report import document_blocks, report
from bot.cycle.store import Store, require
from bot.cycle.trees import Tree
from bot.language import tr
from bot.mcp import cycle
from bot.mcp.place import Place
from bot.mcp.serving import Tool, name_of, result, text_of
from bot.pulls.texts import digest
from bot.render.outcome import Outcome, UsageError
from bot.server.chats.tools_advice import call

LIMIT = 100_000
_PART = LIMIT - 10_000  # which leaves room to say what is left out
_SENT_TWICE = 20_000  # Above this, the structured content is left out, and every client shows the text.
_REST = re.compile(r"([a-z_]+)-(\d{1,9})-([0-9a-f]{8})")
_HEADING = re.compile(r"^===== (.{1,200}) =====$|^\+\+\+ b/(.{1,200})$", re.MULTILINE)
_MOST_NAMED = 30
_READ_AGAIN = ("list", "resume", "report", "cycle_read", "cycle_status")


def source(tool: Tool, rest: str | None) -> Tool:
    """What makes the text that this call shows. Raises UsageError."""
    found = _REST.fullmatch(rest.strip()) if rest else None
    if found and tool is cycle.cycle_read and found[1] in _FROM_CYCLE:
        return lambda place, **ignored: place.cycle(_FROM_CYCLE[found[1]])
    if rest and not (found and found[1] == name_of(tool)):
        raise UsageError(tr("`rest` must be copied from a result that was cut short."))
    return _status if tool is cycle.cycle_status else tool


def fitted(outcome: Outcome, tool: Tool, rest: str | None) -> CallToolResult:
    """The result, or the next part of it."""
    step = outcome.details.get("next")
    ending = text_of(Outcome("OK", "\n" + tr("Next: {step}", step=step))) if step else ""
    text, name = text_of(outcome).removesuffix(ending).rstrip("\n"), name_of(tool)
    is_refusal = "error" in outcome.details
    if rest and not is_refusal and (found := _REST.fullmatch(rest.strip())):
        name, text = found[1], text[-int(found[2]) :]
        if digest(text)[:8] != found[3]:
            cause = tr("The result has changed since its first part was read, or the arguments differ.")
            return result(Outcome.of_failure(RefusalError("ERROR", cause, tr("Read it again from its start."))))
    elif len(text) + len(json.dumps(outcome.as_json, ensure_ascii=False)) <= _SENT_TWICE:
        return result(outcome, tool)
    if not text.startswith("STATUS = "):
        text = f"STATUS = {outcome.status}\n{text}"
    if len(text + ending) > LIMIT:
        text, left, names = _cut(text)
        text += "\n\n" + tr("Cut short: {count} characters are left out.", count=len(left))
        text += " " + tr("They hold: {names}", names=names) if names else ""
        if not is_refusal and name in (*_READ_AGAIN, *_FROM_CYCLE):
            reading = call("cycle_read" if name in _FROM_CYCLE else name, rest=f"{name}-{len(left)}-{digest(left)[:8]}")
            if name in _FROM_CYCLE:
                step = tr("Read the rest before you go on: {call}", call=reading)
            else:
                step = tr("Read the rest before you go on, with the same other arguments: {call}", call=reading)
            ending = "\n" + tr("Next: {step}", step=step)
    return CallToolResult(content=[TextContent(type="text", text=f"{text}\n{ending}".rstrip("\n"))])


def _cut(text: str) -> tuple[str, str, str]:
    """The first part, which ends with a whole line if it can; what is left; and the files that this is of."""
    end = text.rfind("\n", _PART // 2, _PART) + 1 or _PART
    headings = list(_HEADING.finditer(text))
    first = max((index for index, found in enumerate(headings) if found.start() <= end), default=0)
    names = [found[1] or found[2] for found in headings[first:]]
    return text[:end], text[end:], ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)


def _status(place: Place) -> Outcome:
    """A new chat needs the outputs to carry on, and may be shown only the text."""
    outcome = cycle.cycle_status(place)
    if not isinstance(outputs := outcome.details.get("submissions"), dict):
        return outcome
    head, mark, step = outcome.text.rpartition("\n\n")
    blocks = [f"===== {tr('output of {name}', name=name)} =====\n{text}" for name, text in outputs.items()]
    return replace(outcome, text="\n\n".join([head, *blocks]) + mark + step)


def _files(tree: Tree, store: Store) -> Outcome:
    prepared = require(store, "read", Phase.PREPARED, Phase.RUNNING, Phase.STAGED)
    return report(prepared, document_blocks(prepared.documents))


def _diff(tree: Tree, store: Store) -> Outcome:
    staged = require(store, "read", Phase.STAGED)
    return report(staged, ["".join(diffs.diff(tree, change) for change in staged.changes)])


_FROM_CYCLE = {"cycle_prepare": _files, "cycle_stage": _diff}
