"""The cycle's tools, which take text where the commands take files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from bot.agent.outcome import Outcome
from bot.cycle import apply, prepare, running, stage, status

Texts = Annotated[dict[str, str] | None, Field(description="Each file's whole text, by its path from the root.")]


def cycle_prepare(
    folder: Path,
    with_: Annotated[Sequence[str], Field(alias="with", description="The participants who take part.")] = (),
    record: Annotated[Sequence[str], Field(description="The paths of records to read too.")] = (),
    mode: Literal["batch", "interactive"] = "batch",
    branch: str | None = None,
) -> Outcome:
    """準備: pin the remote branch, and return the files to read, in order."""
    return prepare.prepare(folder, with_, record, mode, branch)


def cycle_start(folder: Path) -> Outcome:
    """開始: begin the work, if the branch is still at the pin."""
    return prepare.start(folder)


def cycle_read(folder: Path, name: str) -> Outcome:
    """Return the corrections, the rules and the files of the participant `name`."""
    return running.read(folder, name)


def cycle_submit(folder: Path, name: str, text: str) -> Outcome:
    """Save the output of the participant `name`."""
    return running.submit(folder, name, text.encode())


def cycle_correct(folder: Path, text: str) -> Outcome:
    """Save a correction by the owner, for later reads."""
    return running.correct(folder, text)


def cycle_stage(
    folder: Path,
    add: Texts = None,
    update: Texts = None,
    omit: Annotated[Sequence[str], Field(description="What is left out on purpose.")] = (),
    onto_tip: Annotated[bool, Field(description="Merge with what the branch has gained since the pin.")] = False,
    resolved: Annotated[Sequence[str], Field(description="After a conflict: DEST=COMMIT, from the refusal.")] = (),
) -> Outcome:
    """反映整理: choose the new files (`add`) and changed files (`update`) to write back, and return the diff. Staging
    again replaces the whole list."""
    return stage.stage(folder, stage.Request(_contents(add), _contents(update), omit, resolved, onto_tip))


def cycle_apply(folder: Path, to: str | None = None) -> Outcome:
    """反映開始: push what is staged as one commit, and read it back. With `to`, push to that branch for review."""
    return apply.apply(folder, to)


def cycle_discard(folder: Path) -> Outcome:
    """Drop the unapplied cycle, keeping a copy of its work."""
    return status.discard(folder)


def cycle_status(folder: Path) -> Outcome:
    """Show the cycle's phase, its next step, and what exists only here."""
    return status.status(folder)


def _contents(texts: dict[str, str] | None) -> list[tuple[str, bytes]]:
    return [(path, text.encode()) for path, text in (texts or {}).items()]


TOOLS = (
    cycle_prepare,
    cycle_start,
    cycle_read,
    cycle_submit,
    cycle_correct,
    cycle_stage,
    cycle_apply,
    cycle_discard,
    cycle_status,
)
