"""The cycle's tools that differ in a chat.

All of a person's chats share one cycle, and nothing tells them apart. So `start` and `apply` need `expect`, and only a
result that shows the files or the diff gives its value.
"""

from dataclasses import asdict, replace

from bot.cycle import diffs, status
from bot.cycle.model import Phase
from bot.cycle.report import document_blocks
from bot.cycle.store import Store
from bot.cycle.trees import Tree
from bot.language import tr
from bot.mcp import cycle
from bot.mcp.place import Place
from bot.mcp.serving import Tool
from bot.render.outcome import Outcome


def _start(place: Place, expect: str | None) -> Outcome:
    return cycle.cycle_start(place, expect or "")


def _apply(place: Place, to: str | None, expect: str | None) -> Outcome:
    """Its advice repeats the caller's own value."""
    outcome = cycle.cycle_apply(place, to, expect or "")
    if not expect or outcome.details.get("phase") == Phase.PREPARED:
        return outcome
    return replace(outcome, details={**outcome.details, "expect": expect})


def _status(tree: Tree, store: Store) -> Outcome:
    """With all that a new chat needs to carry on: what `prepare` printed, the outputs and the diff."""
    outcome = status.status(tree, store)
    if not (now := store.load()):
        return outcome
    head, mark, step = outcome.text.rpartition("\n\n")
    diff = "".join(diffs.diff(tree, change) for change in now.changes)
    outputs = [f"===== {tr('output of {name}', name=name)} =====\n{text}" for name, text in now.submissions.items()]
    blocks = [head, *document_blocks(now.documents), *outputs, diff and f"===== {tr('staged diff')} =====\n{diff}"]
    shown = {"files": [asdict(each) for each in now.documents], "diff": diff, "expect": now.expect}
    text = "\n\n".join(block.rstrip("\n") for block in blocks if block)
    return replace(outcome, text=text + mark + step, details={**outcome.details, **shown})


IN_A_CHAT: dict[Tool, Tool] = {
    cycle.cycle_start: _start,
    cycle.cycle_apply: _apply,
    cycle.cycle_status: lambda place: place.cycle(_status),
}
