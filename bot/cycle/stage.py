"""`stage`: deciding exactly what `apply` will write."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.config.context import CONTEXT_PATH
from bot.core.refusal import RefusalError
from bot.cycle import appending, diffs, encoding, inputs, landing, trees, updating
from bot.cycle.model import Change, Cycle, Document, Phase, Staged
from bot.cycle.report import document_blocks, listed, report
from bot.cycle.store import Store, require
from bot.cycle.trees import Listing, Tree
from bot.language import N_, tr
from bot.render.outcome import FAILURES, Outcome, as_refusal

Pair = str | tuple[str, bytes]  # DEST=FILE as typed at the command line, or a destination and its content


@dataclass(frozen=True)
class Request:
    adds: Sequence[Pair]
    updates: Sequence[Pair]
    appends: Sequence[Pair]
    omitted: Sequence[str]
    resolved: Sequence[str]
    onto_tip: bool


def stage(tree: Tree, store: Store, request: Request) -> Outcome:
    with store.locked():
        cycle = require(store, "stage", Phase.RUNNING, Phase.STAGED)
        if names := cycle.outstanding:
            cause = tr("Nothing has been submitted yet for {names}.", names=", ".join(names))
            advice = f"handoff cycle submit {shlex.quote(names[0])} FILE"
            raise RefusalError("BLOCKED_PHASE", cause, advice, phase=cycle.phase, outstanding=names)
        if cycle.attempts:
            _refuse_if_landed(tree, cycle)
        try:
            staged, merged = _requested(tree, cycle, request)
            if request.onto_tip:
                tip = landing.live_tip(tree, cycle)
                listing = tree.listing(tip)
                changes = tuple(_onto(tree, cycle, each, tip, listing) for each in staged.changes)
                staged = replace(staged, changes=changes)
        except FAILURES as error:
            refusal = as_refusal(error)
            if cycle.staged and (request.adds or request.updates or request.appends):
                store.save(replace(cycle, staged=replace(cycle.staged, outdated=True)))
                refusal.cause = tr("None of this was staged. What was staged before still is.") + "\n" + refusal.cause
            raise refusal from None
        kept = {change.path for change in staged.changes}
        dropped = [change for change in cycle.changes if change.path not in kept]
        store.save(cycle := replace(cycle, staged=staged, unstaged=(*cycle.unstaged, *dropped)))
    return _report(tree, cycle, staged, [change.path for change in dropped], merged)


def _refuse_if_landed(tree: Tree, cycle: Cycle) -> None:
    """Refuses if the staged files have already reached the branch, because staging again would write them twice."""
    if commit := landing.landed(tree, cycle, landing.live_tip(tree, cycle)):
        cause = tr("What was staged has already reached {branch}, as {commit}.", branch=cycle.branch, commit=commit[:7])
        advice = tr("Run handoff cycle apply to end this cycle, and make further changes in the next.")
        raise RefusalError("BLOCKED_PHASE", cause, advice, phase=cycle.phase)


def _requested(tree: Tree, cycle: Cycle, request: Request) -> tuple[Staged, list[str]]:
    """Returns what to stage, and the paths whose file had to be merged with the pin's version."""
    omitted = tuple(text.strip() for text in request.omitted if text.strip())
    given = (*request.adds, *request.updates, *request.appends)
    if not (given or request.resolved):
        if cycle.staged and (request.onto_tip or not omitted):
            return replace(cycle.staged, omitted=omitted or cycle.staged.omitted, outdated=False), []
        if not omitted:
            advice = tr("Give --add, --update or --append DEST=FILE; to write nothing, say why with --omit TEXT.")
            raise RefusalError("ERROR", tr("Nothing was given to stage."), advice)
    if sum(isinstance(pair, str) and pair.endswith("=-") for pair in given) > 1:
        cause = tr("Standard input is given for two destinations.")
        raise RefusalError("ERROR", cause, tr("Put one of them in a file."))
    tree.fetch(cycle.remote, cycle.pin)  # the repository may have been cloned again since `prepare`
    pin = tree.listing(cycle.pin)
    bases = dict(_resolved(tree, pin, pair) for pair in request.resolved)
    changes: list[Change] = []
    merged = []
    for option, pairs in (("--add", request.adds), ("--update", request.updates), ("--append", request.appends)):
        for pair in pairs:
            typed, file = inputs.split_pair(tree.root, option, pair) if isinstance(pair, str) else pair
            path = trees.spelt(pin, inputs.destination(tree.root, typed))
            _refuse_if_reserved(tree, cycle, path)
            _refuse_overlap(path, changes)
            listing = bases.get(path, pin)
            if option == "--append":
                history = _before(tree, listing, path, new=path not in listing)
                change = appending.appended(path, history, _entry(tree, cycle, path, file))
            else:
                before = _before(tree, listing, path, new=option == "--add")
                after = inputs.read_bytes(tree.root, file)
                if before and isinstance(file, bytes):  # A tool gives text, which has no encoding of its own.
                    after = encoding.rewritten(path, before, file.decode())
                change = Change(path, before, after)
            if bases.pop(path, None) is None and option == "--update":
                as_given, change = change, updating.keeping_results(tree, cycle, change, file)
                if change != as_given:
                    merged.append(path)
            if option == "--update" and tree.root is None and listing[path] == pin.get(path):
                updating.refuse_if_unread(cycle, path)  # Any other version was printed with its conflict.
            changes.append(change)
    if bases:
        cause = tr(
            "{option} names {paths}, but no file is given for that.",
            option=inputs.option(tree.root, "resolved"),
            paths=", ".join(bases),
        )
        raise RefusalError("ERROR", cause, tr("Repeat the whole stage command, with --update DEST=FILE."))
    return Staged(tuple(changes), omitted), merged


def _entry(tree: Tree, cycle: Cycle, path: str, file: str | bytes) -> str:
    if tree.checked_out(cycle.pin, path, file) is not None:
        cause = tr("{path} would be appended to itself.", path=path)
        raise RefusalError("ERROR", cause, tr("Give --append a file with only the new lines, or use --update."))
    return inputs.read_text(tree.root, file)


def _resolved(tree: Tree, pin: Listing, pair: str) -> tuple[str, Listing]:
    path, _, name = pair.rpartition("=")
    if not path or not (commit := tree.commit(name)):
        cause = tr("`{pair}` is not DEST=COMMIT with a known commit.", pair=pair)
        raise RefusalError("ERROR", cause, tr("Copy it from the refusal of `stage`."))
    return trees.spelt(pin, inputs.destination(tree.root, path)), tree.listing(commit)


def _refuse_if_reserved(tree: Tree, cycle: Cycle, path: str) -> None:
    if tree.is_reserved(cycle.pin, path):
        said = N_("{path} is in `.github/`, or linked from there. A chat may write only {file} there.")
        cause = tr(said, path=path, file=CONTEXT_PATH)
        raise RefusalError("ERROR", cause, tr("Stage again without it, and change it in a pull request."))


def _refuse_overlap(path: str, earlier: list[Change]) -> None:
    for other in (change.path for change in earlier):
        if path == other:
            cause = tr("The destination {path} is given twice.", path=path)
            raise RefusalError("ERROR", cause, tr("Give each destination once."))
        if path.startswith(f"{other}/") or other.startswith(f"{path}/"):
            cause = tr("{other} and {path} need one name to be both a file and a folder.", other=other, path=path)
            raise RefusalError("ERROR", cause, tr("Rename one of them."))


def _before(tree: Tree, listing: Listing, path: str, *, new: bool) -> bytes | None:
    if problem := trees.obstacle(listing, path):
        cause = tr("{path} cannot be written: {problem}.", path=path, problem=problem)
        raise RefusalError("ERROR", cause, tr("Choose another destination."))
    if new and path in listing:
        cause = tr(
            "{path} already exists, and {option} never overwrites.", path=path, option=inputs.option(tree.root, "add")
        )
        raise RefusalError("ERROR", cause, tr("Choose a new name, or use --update if it is meant to change."))
    if not new and path not in listing:
        cause = tr("{path} is not in the pinned commit, so it cannot be updated.", path=path)
        raise RefusalError("ERROR", cause, tr("Use --add for a new file. DEST starts at the repository's root."))
    return trees.content(tree, listing, path)


def _onto(tree: Tree, cycle: Cycle, change: Change, tip: str, listing: Listing) -> Change:
    """Merges a staged change with the file's version at `tip`, or refuses if that is not possible."""
    if moved := appending.moved(tree, cycle, change, listing):
        return moved
    path = change.path
    resolved = shlex.quote(f"{path}={tip[:12]}")
    advice, shown = tr("Stage again with another destination for it, or without it."), ""
    if not (problem := trees.obstacle(listing, path)):
        theirs = trees.content(tree, listing, path)
        if theirs in (change.before, change.after):
            return change
        if path in listing and any(attempt.blobs.get(path) == listing[path].oid for attempt in cycle.attempts):
            return Change(path, theirs, change.after)  # this cycle's own earlier version, merged in the meantime
        if theirs is None:
            problem = tr("it was deleted")
            advice = tr(
                "Stage again without it, or bring it back with --add and --resolved {resolved}", resolved=resolved
            )
        elif change.before is None:
            problem = tr("someone else added a file of that name")
        else:
            try:
                if (merged := tree.merge(change.before, change.after, theirs)) is not None:
                    return Change(path, theirs, merged)
                problem = tr("the two edits conflict")
            except trees.CannotMergeError as error:
                problem = str(error)
            advice = tr(
                "Work the branch's version (git show {object}) into your file, then repeat the whole stage "
                "command with --onto-tip --resolved {resolved}",
                object=shlex.quote(f"{tip[:12]}:{path}"),
                resolved=resolved,
            )
            if not tree.root:  # A chat has no other way to read a file that is newer than the pin.
                shown = "\n\n" + document_blocks([Document(tip[:7], None, path, inputs.shown(theirs))])[0]
                advice = tr(
                    "Work the branch's version, shown above, into your text, then repeat the whole stage command "
                    "with --onto-tip --resolved {resolved}",
                    resolved=resolved,
                )
    cause = tr("{path} cannot be merged onto {tip}: {problem}.", path=path, tip=tip[:7], problem=problem)
    raise RefusalError("BLOCKED_STALE_STATE", cause + shown, advice, conflicts=[path], tip=tip)


def _report(tree: Tree, cycle: Cycle, staged: Staged, dropped: list[str], merged: list[str]) -> Outcome:
    added = [change.path for change in staged.changes if change.before is None and not change.entry]
    updated = [change.path for change in staged.changes if change.before is not None and not change.entry]
    appended = [change.path for change in staged.changes if change.entry]
    diff = "".join(diffs.diff(tree, change) for change in staged.changes)
    blocks = [
        listed(tr("New confirmed records"), added),
        listed(tr("Updates to state and learning"), updated),
        listed(tr("Merged with the pin's version, which the checkout lacks"), merged),
        listed(tr("Entries for the end of a history"), appended),
        listed(tr("Left out"), staged.omitted),
        listed(tr("Corrections, as candidates (written only if a staged file holds them)"), cycle.corrections),
        listed(tr("No longer staged (kept in the cycle's copy)"), dropped),
        diff or tr("No file is staged, so apply will end the cycle without a commit."),
    ]
    lists = {"added": added, "updated": updated, "omitted": staged.omitted, "corrections": cycle.corrections}
    return report(
        cycle, blocks, None, **lists, appended=appended, merged=merged, dropped=dropped, diff=diff, expect=cycle.expect
    )
