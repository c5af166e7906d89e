"""The context file, `.github/handoff-context.yml`: what a new chat reads, and in which order."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from pathspec import PathSpec
from pydantic import Field

from bot.core.config.yaml_file import Strict, Strings, read_model
from bot.core.names import id_key

CONTEXT_PATH = ".github/handoff-context.yml"


class Context(Strict):
    entry: Strings = Field(default=[], description="What the repository is for. `prepare` prints it.")
    state: Strings = Field(default=[], description="Where the work stands. `prepare` prints it.")
    rules: Strings = Field(default=[], description="What binds everyone. `prepare` and `read NAME` print it.")
    participants: dict[str, Strings] | None = Field(
        default=None, description="A list for each name. `prepare --with NAME` and `read NAME` print it."
    )
    records: Strings = Field(default=[], description="Past results, printed for `--record PATH`.")

    def participant(self, name: str) -> str | None:
        """The name as the file spells it."""
        return next((known for known in self.participants or () if id_key(known) == id_key(name)), None)


@dataclass(frozen=True)
class Section:
    name: str  # entry, state, rules, participant or records
    participant: str | None
    paths: tuple[str, ...]
    missing: tuple[str, ...]  # entries that name no file


def read_context(data: bytes) -> Context:
    """Raises FileError."""
    return read_model(data, Context)


def reading_order(
    context: Context, files: Collection[str], participants: Iterable[str] = (), records: Iterable[str] = ()
) -> list[Section]:
    """`participants` are spelt as in the file. Records are read only when asked for."""
    wanted: list[tuple[str, str | None, list[str]]] = [
        ("entry", None, context.entry),
        ("state", None, context.state),
        ("rules", None, context.rules),
        *(("participant", name, (context.participants or {})[name]) for name in participants),
        ("records", None, list(records)),
    ]
    sections = []
    for name, participant, patterns in wanted:
        found = {pattern: matching(pattern, files) for pattern in patterns}
        paths = tuple(dict.fromkeys(path for paths in found.values() for path in paths))
        sections.append(Section(name, participant, paths, tuple(p for p, paths in found.items() if not paths)))
    return sections


def matching(pattern: str, files: Collection[str]) -> list[str]:
    """Patterns start at the repository's root, so `README.md` is that one file. A folder stands for all in it."""
    pattern = pattern.removeprefix("./").lstrip("/")
    if pattern in files:
        return [pattern]
    try:
        return sorted(map(str, PathSpec.from_lines("gitignore", [f"/{pattern}"]).match_files(files)))
    except (ValueError, re.error):
        return []
