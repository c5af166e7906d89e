"""What a client is told about each tool's effects, by which it decides when to ask its user."""

from mcp.types import ToolAnnotations

_READ_ONLY = {"list", "resume", "report", "check", "draft_plan", "cycle_read", "cycle_status"}
# These can replace something: a branch's history, the grants in force, a file, or a cycle's unapplied work.
_DESTRUCTIVE = {"push", "to", "back", "finish", "cycle_apply", "cycle_discard", "folder_restore"}
# Calling these again with the same arguments changes nothing more.
_IDEMPOTENT = {"accept", "push", "sync", "plan", "cycle_start", "cycle_stage", "cycle_apply", "cycle_discard"}
_LOCAL = {"cycle_correct", "cycle_discard", "folder_snapshot", "folder_restore"}  # The rest may ask the remote.


def annotations_of(name: str) -> ToolAnnotations:
    return ToolAnnotations(
        title=name.replace("_", " ").capitalize(),
        read_only_hint=name in _READ_ONLY,
        destructive_hint=name in _DESTRUCTIVE,
        idempotent_hint=name in _READ_ONLY | _IDEMPOTENT,
        open_world_hint=name not in _LOCAL,
    )
