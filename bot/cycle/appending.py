"""Adding an entry to the end of a history, whatever the history has gained in the meantime."""

from collections.abc import Mapping
from dataclasses import replace

from bot.core.decoding import codec_of, decode_text
from bot.core.refusal import RefusalError
from bot.cycle import inputs, trees
from bot.cycle.model import Change, Cycle
from bot.language import tr
from bot.local.git import Git


def appended(path: str, history: bytes | None, entry: str) -> Change:
    """The change that puts the entry on lines of its own, in the history's encoding and line endings."""
    lines = entry.removesuffix("\n") + "\n"
    if not history:
        return Change(path, history, lines.encode(), entry)
    try:
        text, codec = decode_text(history), codec_of(history)
    except ValueError:
        cause = tr("{path} is not text, so nothing can be appended to it.", path=path)
        raise RefusalError("ERROR", cause, tr("Choose another destination.")) from None
    if text and not text.endswith("\n"):
        lines = "\n" + lines
    if "\r\n" in text:
        lines = lines.replace("\n", "\r\n")
    try:
        return Change(path, history, history + lines.encode(codec), entry)
    except UnicodeEncodeError as error:
        cause = tr(
            "{path} is in {encoding}, which cannot hold `{letter}`.",
            path=path,
            encoding=codec,
            letter=lines[error.start],
        )
        advice = tr("Stage the entry without it, or convert the file to UTF-8 with --update.")
        raise RefusalError("ERROR", cause, advice) from None


def onto(git: Git, cycle: Cycle, tip: str) -> Cycle:
    """The cycle with each of its entries appended to the file's version at `tip`."""
    if not cycle.staged or not any(change.entry for change in cycle.changes):
        return cycle
    tree = trees.listing(git, tip)
    changes = tuple(moved(git, cycle, change, tree) or change for change in cycle.changes)
    return replace(cycle, staged=replace(cycle.staged, changes=changes))


def moved(git: Git, cycle: Cycle, change: Change, tree: Mapping[str, trees.Entry]) -> Change | None:
    """The same entry, appended to the file in `tree`. None if the change is no entry, or its file has gone."""
    path, entry = change.path, change.entry
    if not entry or trees.obstacle(tree, path):
        return None
    if (history := trees.content(git, tree, path)) is None:
        return change if change.before is None else None
    # A proposal that was merged together with other entries matches no staged file, but must not be written twice.
    for attempt in cycle.attempts:
        if attempt.branch != cycle.branch and path in attempt.blobs:
            before, proposed = (_count(entry, git.file(commit, path)) for commit in (attempt.parent, attempt.commit))
            if before < proposed <= _count(entry, history):
                return Change(path, history, history, entry)
    return appended(path, history, entry)


def _count(entry: str, history: bytes | None) -> int:
    """How often the history holds the entry as whole lines."""
    try:
        lines = inputs.as_text(history or b"").splitlines()
    except ValueError:
        return 0
    wanted = entry.splitlines()
    return sum(lines[at : at + len(wanted)] == wanted for at in range(len(lines)))
