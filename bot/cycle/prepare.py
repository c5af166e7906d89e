"""Opening a cycle: `prepare` pins a commit and copies the files to read, and `start` makes that pin final."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import PurePosixPath

from bot.core.config.context import CONTEXT_PATH, Context, Section, read_context, reading_order
from bot.core.config.yaml_file import FileError
from bot.core.refusal import RefusalError
from bot.cycle import inputs, trees
from bot.cycle.model import Cycle, Document, Mode, Phase
from bot.cycle.report import document_blocks, pinned, report
from bot.cycle.store import Store, out_of_order, require, require_seen
from bot.cycle.trees import Listing, Tree
from bot.language import N_, tr
from bot.render.outcome import Outcome
from bot.render.words import words


def prepare(
    tree: Tree, store: Store, names: Sequence[str], records: Sequence[str], mode: str, branch: str | None, session: str
) -> Outcome:
    with store.locked():
        if (earlier := store.load()) and earlier.started:
            raise out_of_order("prepare", earlier)
        remote, branch, pin = _live_tip(tree, branch)
        where = tr("{branch} at {commit}", branch=branch, commit=pin[:7])
        listing = tree.listing(pin)
        context = _context(tree, pin, listing, where)
        known = list(context.participants or ())
        advice = tr(
            "Use one of its names, or add this one under `participants` and push it to {branch}.", branch=branch
        )
        taking_part = tuple(dict.fromkeys(inputs.participant(name, known, advice, CONTEXT_PATH) for name in names))
        listing = tree.listing(pin, *_folders(context, taking_part, records)) if tree.root is None else listing
        files = {path for path, entry in listing.items() if entry.mode not in (trees.FOLDER, trees.SUBMODULE)}
        documents = _documents(tree, pin, listing, reading_order(context, files, taking_part, records), where)
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
        cycle = Cycle(name, remote, branch, pin, Mode(mode), taking_part, documents, session=session)
        store.save(cycle)
    who = ", ".join(taking_part) or tr("nobody")
    if known and not taking_part:
        option = inputs.option(tree.root, "with")
        who = tr("nobody (prepare again, and give {option} any of {names})", option=option, names=", ".join(known))
    head = tr("Pinned {pin}, in {mode} mode.\nTaking part: {names}", pin=pinned(cycle), mode=mode, names=who)
    blocks = [_replacement(earlier, session) if earlier else "", head, *document_blocks(documents)]
    replaced = earlier and {"session": earlier.session, "pin": earlier.pin, "participants": earlier.participants}
    return report(cycle, blocks, files=[asdict(each) for each in documents], replaced=replaced, expect=cycle.expect)


def start(tree: Tree, store: Store, expect: str | None = None) -> Outcome:
    with store.locked():
        require_seen(store.load(), expect, "start")  # first, because another chat may have started its own pin
        cycle = require(store, "start", Phase.PREPARED)
        if (tip := tree.tip(cycle.remote, cycle.branch)) != cycle.pin:
            said = N_("{branch} was deleted since it was pinned at {pin}.")
            if tip:
                said = N_("{branch} has moved to {tip} since it was pinned at {pin}.")
            cause = tr(said, branch=cycle.branch, tip=tip and tip[:7], pin=cycle.pin[:7])
            advice = tr("Run handoff cycle prepare again.")
            raise RefusalError("BLOCKED_STALE_STATE", cause, advice, pin=cycle.pin, tip=tip)
        store.save(cycle := replace(cycle, started=True))
    return report(cycle, [tr("Started on {pin}. The pin holds until the cycle ends.", pin=pinned(cycle))])


def _replacement(earlier: Cycle, session: str) -> str:
    said = N_("This replaces the cycle that another session ({session}) prepared on {pin}, with {names}.")
    if earlier.session in (None, session):
        said = N_("This replaces the cycle that was prepared on {pin}, with {names}.")
    return tr(said, session=earlier.session, pin=pinned(earlier), names=", ".join(earlier.participants) or tr("nobody"))


def _live_tip(tree: Tree, branch: str | None) -> tuple[str, str, str]:
    remote, name, tip = tree.source(branch)
    if not name or not tip:
        cause = N_("The remote has no branch {branch}.") if branch else N_("The remote has no default branch.")
        raise RefusalError("ERROR", tr(cause, branch=branch), tr("Push it first, or name another with --branch."))
    tree.fetch(remote, tip)
    return remote, name, tip


def _context(tree: Tree, pin: str, listing: Listing, where: str) -> Context:
    found = tree.read(pin, {CONTEXT_PATH: listing[CONTEXT_PATH]} if CONTEXT_PATH in listing else {})
    if not found:
        if (misnamed := CONTEXT_PATH.replace(".yml", ".yaml")) in listing:
            advice = tr("Rename {misnamed} to it, then commit and push.", misnamed=misnamed)
        elif tree.root and (tree.root / CONTEXT_PATH).exists():
            advice = tr("Commit and push it: the copy in the working tree is never read.")
        else:
            advice = tr("Write it, then commit and push. The line `entry: [README.md]` is enough to begin.")
        raise RefusalError("ERROR", tr("There is no {file} on {where}.", file=CONTEXT_PATH, where=where), advice)
    try:
        return read_context(found[CONTEXT_PATH])
    except FileError as error:
        cause = tr("{file} on {where} is invalid, {error}", file=CONTEXT_PATH, where=where, error=words(error))
        raise RefusalError("ERROR", cause, tr("Correct it, push, and prepare again."), line=error.line) from None


def _folders(context: Context, names: Sequence[str], records: Sequence[str]) -> list[str]:
    """Where the wanted files lie, so that the rest of a large repository need not be listed. Empty if anywhere."""
    patterns = [pattern for section in reading_order(context, (), names, records) for pattern in section.missing]
    parts = [PurePosixPath(pattern.lstrip("/")).parts for pattern in patterns]
    folders = ["/".join(takewhile(lambda part: not re.search(r"[*?\[\\]| $", part), each)) for each in parts]
    return (folders or [CONTEXT_PATH]) if all(folders) else []


def _documents(tree: Tree, pin: str, listing: Listing, sections: list[Section], where: str) -> tuple[Document, ...]:
    found = tree.read(pin, {path: listing[path] for section in sections for path in section.paths})
    missing = [
        f"{path} ({section.participant or section.name})"
        for section in sections
        for path in (*section.missing, *(path for path in section.paths if path not in found))
    ]
    if missing:
        advice = tr(
            "Push what is missing, or correct the path in {file} or --record. Paths start at the root.",
            file=CONTEXT_PATH,
        )
        cause = tr("No file on {where} matches {paths}.", where=where, paths=", ".join(missing))
        raise RefusalError("ERROR", cause, advice, missing=missing)
    return tuple(
        Document(section.name, section.participant, path, inputs.shown(found[path]))
        for section in sections
        for path in section.paths
    )
