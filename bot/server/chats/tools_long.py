"""Results that are too long for a chat. They are read in parts, and nothing is stored between the parts.

A part ends with a `rest`: the tool, how many characters are left, and their digest. Given that, the text is made again
and its end is taken. What `cycle_prepare` and `cycle_stage` showed is made again by `cycle_read`: from the cycle,
or for a conflict from the commit that `rest` names in place of the tool.
"""

import json
import re
from collections.abc import Sequence

from mcp.types import CallToolResult, TextContent

from bot.core.names import read_sha
from bot.core.refusal import RefusalError
from bot.cycle import diffs, inputs, trees
from bot.cycle.model import Document, Phase
from bot.cycle.report import document_blocks, report
from bot.cycle.store import Store, require
from bot.cycle.trees import Tree
from bot.language import N_, tr
from bot.mcp import cycle
from bot.mcp.serving import Tool, name_of, result, text_of
from bot.pulls.texts import digest
from bot.render.outcome import Outcome, UsageError
from bot.server.chats.cycles_tools import IN_A_CHAT
from bot.server.chats.tools_advice import call

LIMIT = 100_000
_PART = LIMIT - 10_000  # which leaves room to say what is left out
_SENT_TWICE = 20_000  # Above this, the structured content is left out, and every client shows the text.
_REST = re.compile(r"(?P<of>[a-z_]+|[0-9a-f]{40})-(?P<left>\d{1,9})-(?P<digest>[0-9a-f]{8})")
_HEADING = re.compile(r"^===== (.{1,200}) =====$|^\+\+\+ b/(.{1,200})$", re.MULTILINE)
_MOST_NAMED = 30


def source(tool: Tool, rest: str | None) -> Tool:
    """What makes the text that this call shows. Raises UsageError."""
    found = _REST.fullmatch(rest.strip()) if rest else None
    if found and tool is cycle.cycle_read and found["of"] in _FROM_CYCLE:
        return lambda place, **ignored: place.cycle(_FROM_CYCLE[found["of"]])
    if found and tool is cycle.cycle_read and read_sha(found["of"]):
        return lambda place, record, **ignored: place.cycle(_at_commit, found["of"], record)
    if rest and not (found and found["of"] == name_of(tool)):
        raise UsageError(tr("`rest` must be copied from a result that was cut short."))
    return IN_A_CHAT.get(tool, tool)


def fitted(outcome: Outcome, tool: Tool, repo: str | None, rest: str | None) -> CallToolResult:
    """The result, or the next part of it."""
    step = outcome.details.get("next")
    ending = text_of(Outcome("OK", "\n" + tr("Next: {step}", step=step))) if step else ""
    text, name = text_of(outcome).removesuffix(ending).rstrip("\n"), name_of(tool)
    if rest and "error" not in outcome.details and (found := _REST.fullmatch(rest.strip())):
        name, text = found["of"], text[-int(found["left"]) :]
        if digest(text)[:8] != found["digest"]:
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
        ending = _read_on(outcome, name, repo, f"{len(left)}-{digest(left)[:8]}") + ending * (
            "error" in outcome.details
        )
    return CallToolResult(content=[TextContent(type="text", text=f"{text}\n{ending}".rstrip("\n"))])


def _read_on(outcome: Outcome, name: str, repo: str | None, mark: str) -> str:
    """The line that says how to read the rest. A refusal has none, unless it shows a file that is in conflict."""
    details, said = outcome.details, N_("Read the rest before you go on: {call}")
    if "conflicts" in details:
        reading = call("cycle_read", repo=repo, record=details["conflicts"], rest=f"{details['tip']}-{mark}")
    elif "error" in details:
        return ""
    elif name in _FROM_CYCLE:
        reading = call("cycle_read", repo=repo, rest=f"{name}-{mark}")
    else:
        said = N_("Read the rest before you go on, with the same other arguments: {call}")
        reading = call("cycle_read" if read_sha(name) else name, rest=f"{name}-{mark}")
    return "\n" + tr("Next: {step}", step=tr(said, call=reading))


def _cut(text: str) -> tuple[str, str, str]:
    """The first part, which ends with a whole line if it can; what is left; and the files that this is of."""
    end = text.rfind("\n", _PART // 2, _PART) + 1 or _PART
    headings = list(_HEADING.finditer(text))
    first = max((index for index, found in enumerate(headings) if found.start() <= end), default=0)
    names = [found[1] or found[2] for found in headings[first:]]
    return text[:end], text[end:], ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)


def _files(tree: Tree, store: Store) -> Outcome:
    prepared = require(store, "read", Phase.PREPARED, Phase.RUNNING, Phase.STAGED)
    return report(prepared, document_blocks(prepared.documents), expect=None if prepared.staged else prepared.expect)


def _diff(tree: Tree, store: Store) -> Outcome:
    staged = require(store, "read", Phase.STAGED)
    return report(staged, ["".join(diffs.diff(tree, change) for change in staged.changes)], expect=staged.expect)


def _at_commit(tree: Tree, store: Store, commit: str, paths: Sequence[str]) -> Outcome:
    require(store, "read", Phase.RUNNING, Phase.STAGED)
    listing = tree.listing(commit)
    files = [Document("", None, path, inputs.shown(trees.content(tree, listing, path) or b"")) for path in paths]
    return Outcome("OK", "".join(document_blocks(files)))


_FROM_CYCLE = {"cycle_prepare": _files, "cycle_stage": _diff}
