"""The copy of an ended cycle's work, as files."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import quote

from bot.core.refusal import RefusalError
from bot.cycle import inputs
from bot.cycle.model import Cycle, Document
from bot.cycle.store import Store
from bot.language import tr


def files_of(cycle: Cycle) -> dict[str, bytes]:
    files = {f"staged/{change.path}": change.after for change in cycle.changes}
    files |= {f"unstaged/{number}/{change.path}": change.after for number, change in enumerate(cycle.unstaged, 1)}
    texts = {f"submissions/{_file_name(name)}.md": text for name, text in cycle.submissions.items()}
    for number, output in enumerate(cycle.replaced, 1):
        texts[f"replaced/{number}/{_file_name(output.name)}.md"] = output.text
    texts["turns.md"] = "\n".join(f"## {turn.name}\n\n{turn.text.rstrip()}\n" for turn in cycle.turns)
    texts["corrections.md"] = "\n\n".join(cycle.corrections)
    texts["omitted.md"] = "\n\n".join(cycle.staged.omitted if cycle.staged else ())
    return files | {name: text.encode(errors="backslashreplace") for name, text in texts.items() if text}


def named(store: Store, typed: Sequence[str]) -> list[Document] | None:
    """The files that these paths name in the store's copies. None if no path lies in one."""
    paths = [PurePosixPath(path) for path in typed]
    names = [name for name in (store.copies() if paths else ()) if any(path.is_relative_to(name) for path in paths)]
    if not names:
        return None
    cycles = {name: cycle for name in names if (cycle := store.copy(name))}
    files = {PurePosixPath(name, path): data for name in cycles for path, data in files_of(cycles[name]).items()}
    known = [*files, *map(PurePosixPath, names)]
    if missing := [str(path) for path in paths if not any(each.is_relative_to(path) for each in known)]:
        cause = tr("No file on {where} matches {paths}.", where=", ".join(names), paths=", ".join(missing))
        raise RefusalError("ERROR", cause, f"handoff cycle read --record {names[0]}", missing=missing)
    wanted = [file for file in files if any(map(file.is_relative_to, paths))]
    return [Document("records", None, str(file), inputs.shown(files[file])) for file in wanted]


def _file_name(name: str) -> str:
    return "".join(letter if letter.isalnum() else quote(letter, safe="") for letter in name)
