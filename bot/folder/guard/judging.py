"""Judging a call that could do harm, and taking the snapshot that comes before it."""

from pathlib import Path

from bot.core.refusal import RefusalError
from bot.folder.guard import messages
from bot.folder.guard.protocol import Call, Kind
from bot.folder.ownership import records
from bot.folder.ownership.fingerprints import MISSING, fingerprint
from bot.folder.ownership.ledger import Ledger
from bot.folder.ownership.scene import Advice, Danger, Denial, Review, Scene
from bot.language import tr
from bot.local.git import Git


def judge(call: Call, trees: list[Git]) -> tuple[bool, list[str]]:
    """Whether the call is denied, and what to tell the agent."""
    views = _Views(call.owner)
    reviews = [_review_write(call, git, views) for git in trees if git.within(call.paths)]
    if call.kind is Kind.SHELL:
        from bot.folder.rules import review

        reviews.append(review(call.command, call.cwd, views.scene))
    denial = next((found.denial for found in reviews if found.denial), None)
    result = Review(denial, tuple(danger for found in reviews for danger in found.dangers))
    said = [line for danger in result.dangers for line in _keep_copy(call, danger, views)]
    # If the records cannot be read, every change looks foreign. That justifies denying a call that could discard work,
    # but not one that only stages or commits.
    if not result.denial or (views.trouble and not result.dangers):
        return False, said
    denial_text = messages.denial(result.denial, call.owner, views.ledger(result.denial.git))
    return True, [denial_text, *filter(None, [views.trouble]), *said]


class _Views:
    """Caches each working tree's state as of this call, so that the records need not stay locked while rules run."""

    def __init__(self, owner: str) -> None:
        self._owner = owner
        self._seen: dict[Path, tuple[Ledger, Scene]] = {}
        self.trouble: str | None = None

    def scene(self, git: Git) -> Scene:
        return self._look(git)[1]

    def ledger(self, git: Git) -> Ledger:
        return self._look(git)[0]

    def _look(self, git: Git) -> tuple[Ledger, Scene]:
        if git.root not in self._seen:
            try:
                with records.opened(git, recover=True) as opened:
                    ledger = Ledger(git, opened)
                    status = ledger.observe()
            except RefusalError as error:
                self.trouble = tr("Handoff cannot tell whose changes are whose. {error}", error=error)
                ledger = Ledger(git, records.empty())
                status = ledger.observe()
            self._seen[git.root] = ledger, ledger.scene(self._owner, status)
        return self._seen[git.root]


def _review_write(call: Call, git: Git, views: _Views) -> Review:
    ledger, scene = views.ledger(git), views.scene(git)
    there = [path for path in git.within(call.paths) if fingerprint(git.root / path)["digest"] != MISSING]
    known = ledger.tree["seen"].get(call.owner, {})
    if stale := ledger.stale(call.owner, there):
        reason = tr("The file has changed since you last read or wrote it.")
        return Review(Denial(git, reason, Advice.READ_AGAIN, tuple(stale)), ())
    at_stake = [path for path in git.within(call.replaced) if path in there and path in scene.foreign]
    if unread := tuple(path for path in at_stake if path not in known):
        reason = tr("This would replace changes that are not yours, and that you have not read.")
        return Review(Denial(git, reason, Advice.READ_AGAIN, unread), ())
    unlisted = [path for path in git.within(call.replaced) if path in there and path not in scene.status.changes]
    ignored = tuple(path for path in unlisted if git.is_ignored(path))
    return Review(None, (Danger(git, ignored),) if at_stake or ignored else ())


def _keep_copy(call: Call, danger: Danger, views: _Views) -> list[str]:
    from bot.folder.recovery import snapshots

    status = views.scene(danger.git).status
    if not (status.changes or danger.ignored):
        return []
    label = f"before {' '.join(call.command.split())[:100] or 'an overwrite'}"
    try:
        taken = snapshots.take(
            danger.git, label, status=status, ignored=danger.ignored, owners=views.ledger(danger.git).owners()
        )
    except (RefusalError, OSError) as error:
        return [tr("Handoff could not take a snapshot first. {error}", error=error)]
    return (
        [tr("Handoff's snapshot {snapshot} lacks: {paths}.", snapshot=taken.id, paths=messages.some(taken.skipped))]
        if taken.skipped
        else []
    )
