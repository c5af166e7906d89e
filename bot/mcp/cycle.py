"""The cycle's tools, which take text where the commands take files."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from bot.cycle import apply, prepare, running, stage, status
from bot.mcp.place import Place
from bot.render.outcome import Outcome

Texts = Annotated[dict[str, str] | None, Field(description="Each file's whole text, by its path from the root.")]
Expect = Annotated[str | None, Field(description="From the result that showed you the files, or the diff.")]


def cycle_prepare(
    place: Place,
    with_: Annotated[Sequence[str], Field(alias="with", description="The participants who take part.")] = (),
    record: Annotated[Sequence[str], Field(description="The paths of records to read too.")] = (),
    mode: Literal["batch", "interactive"] = "batch",
    branch: str | None = None,
) -> Outcome:
    """準備: pin the remote branch, and return the files to read, in order."""
    return place.cycle(prepare.prepare, with_, record, mode, branch, place.session)


def cycle_start(place: Place, expect: Expect = None) -> Outcome:
    """開始: begin the work, if the branch is still at the pin."""
    return place.cycle(prepare.start, expect)


def cycle_read(
    place: Place,
    name: str | None = None,
    record: Annotated[Sequence[str], Field(description="Files to read at the pin, or folders to list.")] = (),
) -> Outcome:
    """Return the corrections, the rules, the files of the participant `name` and the turns so far. Without `name`,
    return the turns, or the files in `record`."""
    return place.cycle(running.read, name, record)


def cycle_submit(
    place: Place,
    name: str,
    text: str,
    turn: Annotated[bool, Field(description="Add a turn to the conversation. `name` may then be `owner`.")] = False,
) -> Outcome:
    """Save the output of the participant `name`, in place of an earlier one. With `turn`, this is `cycle say`."""
    return place.cycle(running.say if turn else running.submit, name, text.encode())


def cycle_correct(place: Place, text: str) -> Outcome:
    """Save a correction by the owner, for later reads."""
    return place.cycle(running.correct, text)


def cycle_stage(
    place: Place,
    add: Texts = None,
    update: Texts = None,
    append: Annotated[dict[str, str] | None, Field(description="Only the new lines, by each history's path.")] = None,
    omit: Annotated[Sequence[str], Field(description="What is left out on purpose.")] = (),
    onto_tip: Annotated[bool, Field(description="Merge with what the branch has gained since the pin.")] = False,
    resolved: Annotated[Sequence[str], Field(description="DEST=COMMIT, from a refusal.")] = (),
) -> Outcome:
    """反映整理: choose the new files (`add`), changed files (`update`) and entries for histories (`append`) to write
    back, and return the diff. Write an update from the pin's version. Staging again replaces the whole list."""
    request = stage.Request(_contents(add), _contents(update), _contents(append), omit, resolved, onto_tip)
    return place.cycle(stage.stage, request)


def cycle_apply(place: Place, to: str | None = None, expect: Expect = None) -> Outcome:
    """反映開始: push what is staged as one commit, and read it back. With `to`, push to that branch for review."""
    return place.cycle(apply.apply, to, expect)


def cycle_discard(place: Place) -> Outcome:
    """Drop the unapplied cycle, keeping a copy of its work."""
    return place.cycle(status.discard)


def cycle_status(place: Place) -> Outcome:
    """Show the cycle's phase, who spoke last, its next step, and what exists only here."""
    return place.cycle(status.status)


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
