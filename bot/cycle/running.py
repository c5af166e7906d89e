"""The commands of a started cycle: `read`, `say`, `submit` and `correct`.

They still work after `stage`, because staging can be repeated.
"""

import difflib
import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import PurePosixPath

from bot.core.names import id_key
from bot.core.refusal import RefusalError
from bot.cycle import copies, inputs, trees
from bot.cycle.model import OWNER, Cycle, Document, Mode, Phase, Speech
from bot.cycle.report import document_blocks, listed, pinned, report
from bot.cycle.store import Store, require
from bot.cycle.trees import Tree
from bot.language import tr
from bot.render.outcome import Outcome

_STARTED = (Phase.RUNNING, Phase.STAGED)


def read(tree: Tree, store: Store, name: str | None, records: Sequence[str]) -> Outcome:
    """Gives the turns so far, with the files of `name` if there is one. With `records` alone, it gives only those."""
    if (kept := copies.named(store, records)) is not None:
        blocks = document_blocks(kept) or [tr("That cycle ended with no work in it.")]
        return report(store.load(), blocks, files=[asdict(each) for each in kept])
    cycle = require(store, "read", *_STARTED)
    name = None if name is None else _speaker(cycle, name)
    head = tr("From {pin}.", pin=pinned(cycle))
    if name:
        head = tr("For {name}, from {pin}.", name=name, pin=pinned(cycle))
    if cycle.mode is Mode.INTERACTIVE:
        if tree.tip(cycle.remote, cycle.branch) == cycle.pin:
            head += " " + tr("The remote confirms that commit.")
        else:
            head += " " + tr("The branch has changed since; the pin holds.")
    documents = [each for each in cycle.documents if name and (each.section == "rules" or each.participant == name)]
    documents += (asked := _records(tree, cycle, records))
    if asked and tree.root is None:
        _note_read(store, cycle.pin, [each.path for each in asked])
    turns = cycle.turns if name or not records else ()
    blocks = [listed(tr("The owner's corrections"), cycle.corrections), head, *document_blocks(documents)]
    blocks += [
        "===== " + tr("turn {number}: {name}", number=number, name=turn.name) + f" =====\n{turn.text}"
        for number, turn in enumerate(turns, 1)
    ]
    if not (name or records or turns):
        blocks.append(tr("Nobody has spoken yet."))
    details = {"files": [asdict(each) for each in documents], "turns": [asdict(turn) for turn in turns]}
    advice = name and _after_reading(cycle, name)
    return report(cycle, blocks, advice, participant=name, corrections=cycle.corrections, **details)


def _after_reading(cycle: Cycle, name: str) -> str:
    quoted = shlex.quote(name)
    if cycle.turns or name not in cycle.participants:
        return f"handoff cycle say {quoted} FILE"
    if cycle.mode is Mode.INTERACTIVE:
        return tr(
            "handoff cycle submit {name} FILE, or for one turn of many, handoff cycle say {name} FILE", name=quoted
        )
    return f"handoff cycle submit {quoted} FILE"


def _records(tree: Tree, cycle: Cycle, typed: Sequence[str]) -> list[Document]:
    if not typed:
        return []
    tree.fetch(cycle.remote, cycle.pin)  # the repository may have been cloned again since `prepare`
    listing = tree.listing(cycle.pin)
    paths = list(dict.fromkeys(trees.spelt(listing, str(PurePosixPath(path))) for path in typed))
    folders = [path for path in paths if path == "." or (path in listing and listing[path].mode == trees.FOLDER)]
    found = tree.read(cycle.pin, {path: listing[path] for path in paths if path in listing and path not in folders})
    if missing := [path for path in paths if path not in found and path not in folders]:
        near = difflib.get_close_matches(missing[0], [path for path in listing if listing[path].is_file])
        advice = inputs.hint(near) + tr("Give a file's path from the repository's root.")
        cause = tr("No file on {where} matches {paths}.", where=pinned(cycle), paths=", ".join(missing))
        raise RefusalError("ERROR", cause, advice, missing=missing)
    return [
        Document("records", None, path, inputs.shown(found[path])) if path in found else _folder(tree, cycle.pin, path)
        for path in paths
    ]


def _folder(tree: Tree, pin: str, folder: str) -> Document:
    """A folder reads as the list of the files under it."""
    listing = tree.listing(pin) if folder == "." else tree.listing(pin, folder)
    files = [path for path in listing if listing[path].mode != trees.FOLDER]
    inside = sorted(path for path in files if PurePosixPath(path).is_relative_to(folder))
    return Document("records", None, f"{folder}/", "".join(f"{path}\n" for path in inside))


def _note_read(store: Store, pin: str, paths: Sequence[str]) -> None:
    with store.locked():
        if (cycle := store.load()) and cycle.pin == pin:
            store.save(replace(cycle, records_read=tuple(dict.fromkeys((*cycle.records_read, *paths)))))


def say(tree: Tree, store: Store, name: str, file: str | bytes) -> Outcome:
    """Adds a turn. `file` is read as `submit` reads it."""
    _speaker(require(store, "say", *_STARTED), name)
    text = inputs.read_text(tree.root, file)
    with store.locked():
        cycle = require(store, "say", *_STARTED)
        name = _speaker(cycle, name)
        store.save(cycle := replace(cycle, turns=(*cycle.turns, Speech(name, text))))
    said = tr("Saved turn {number}, by {name}.", number=len(cycle.turns), name=name)
    return report(cycle, [said, _reminder(cycle)], participant=name, turn=len(cycle.turns))


def submit(tree: Tree, store: Store, name: str, file: str | bytes) -> Outcome:
    """`file` is a name as typed at the command line, or the output itself."""
    # Refuse before waiting for standard input, and do not hold the lock while waiting.
    _taking_part(require(store, "submit", *_STARTED), name)
    text = inputs.read_text(tree.root, file)
    with store.locked():
        cycle = require(store, "submit", *_STARTED)
        name = _taking_part(cycle, name)
        if replaced := name in cycle.submissions:
            cycle = replace(cycle, replaced=(*cycle.replaced, Speech(name, cycle.submissions[name])))
        store.save(cycle := replace(cycle, submissions=cycle.submissions | {name: text}))
    said = tr("Saved the output of {name}.", name=name)
    if replaced:
        said = tr("Replaced the output of {name}. The earlier one is kept in the cycle's copy.", name=name)
    return report(cycle, [said, _reminder(cycle)], participant=name, replaced=replaced)


def correct(tree: Tree, store: Store, text: str) -> Outcome:
    with store.locked():
        cycle = require(store, "correct", *_STARTED)
        if not (text := text.strip()):
            raise RefusalError("ERROR", tr("The correction is empty."), tr("Give its text in quotes."))
        store.save(cycle := replace(cycle, corrections=(*(each for each in cycle.corrections if each != text), text)))
    said = tr("Saved the correction. Every later read begins with it.")
    return report(cycle, [said, _reminder(cycle)], corrections=cycle.corrections)


def _taking_part(cycle: Cycle, name: str) -> str:
    return inputs.participant(name, cycle.participants, tr("Participants are chosen at `prepare`, by --with."))


def _speaker(cycle: Cycle, name: str) -> str:
    if id_key(name) == OWNER and OWNER not in map(id_key, cycle.participants):
        return OWNER
    advice = tr("Participants are chosen at `prepare`, by --with. The owner speaks as `{owner}`.", owner=OWNER)
    return inputs.participant(name, cycle.participants, advice)


def _reminder(cycle: Cycle) -> str:
    return tr("What is staged has not changed: stage again if this should change it.") if cycle.staged else ""
