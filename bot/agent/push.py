"""`push`: runs the gate, pushes only if the branch is still at the session's pin, and updates the header."""

from dataclasses import replace
from pathlib import Path

from bot.agent.checkout import Checkout, deleted_branch
from bot.agent.gate import require_pass
from bot.agent.outcome import Outcome, whole_call
from bot.agent.pins import Pins, pin_of
from bot.agent.selection import FROM_CHECKOUT, Selection
from bot.agent.sources.base import HeaderSource
from bot.agent.sources.find import find_source
from bot.core.gate.question import Pin, Question
from bot.core.model import UnreadableError
from bot.core.refusal import RefusalError
from bot.language import tr


@whole_call
def push(folder: Path, session: str, *, selection: Selection = FROM_CHECKOUT) -> Outcome:
    checkout = Checkout(folder, selection)
    is_named = selection.header is not None or checkout.pull_number
    outcome = None if is_named else _push_without_header(checkout, session)
    return outcome or _push_under_header(checkout, find_source(checkout, session), session)


def _push_under_header(checkout: Checkout, source: HeaderSource, session: str) -> Outcome:
    source.prepare_push()
    pins, head = Pins(checkout, session, source.branch, source.number), checkout.head()
    with pins.locked():
        pin = pins.load()
        if pin and pin.pushing:
            pin, finished = _finish_interrupted(checkout, source, pins, pin)
            if finished and pin.sha == head:
                return finished
        report = require_pass(source, Question(("push",), pin=pin))
        if not report.case.location.on_remote:
            pin = replace(pin_of(report), sha=None)
        elif not (pin and pin.work_item):
            raise _not_accepted(session)
        pin = replace(pin, published=True)
        if pin.sha == head:
            return Outcome.of(
                "OK",
                [tr("Nothing to push: {branch} is at {head}.", branch=source.branch, head=head[:7])],
                {"head": head, "pushed": False},
            )
        _require_fast_forward(checkout, source.branch, pin.sha, head)
        pins.save(replace(pin, pushing=head))  # After a crash, this tells the next run that the commit is its own.
        _move(checkout, source.branch, pin.sha, head)
        return _finish(source, pins, pin, head)


def _push_without_header(checkout: Checkout, session: str) -> Outcome | None:
    """Publishes a new branch, and adds to it until it has a pull request. None if the branch is not such a one."""
    branch, head = checkout.branch, checkout.head()
    pins, tip = Pins(checkout, session, branch), checkout.remote.tip(branch)
    with pins.locked():
        pin = pins.load()
        if tip is None:
            _require_new(checkout, session, pin)
        elif pin is None or pin.work_item or _has_pull_at(checkout, tip):
            return None
        if tip != head:
            _require_fast_forward(checkout, branch, tip, head)
            pins.save(Pin(tip, pushing=head))
            _move(checkout, branch, tip, head)
        pins.save(Pin(head))
    lines = [
        tr("{branch} is on {remote} at {head}.", branch=branch, remote=checkout.remote.name, head=head[:7]),
        tr("Open its pull request with the header from `handoff template`."),
    ]
    return Outcome.of("OK", lines, {"head": head, "pushed": tip != head})


def _has_pull_at(checkout: Checkout, tip: str) -> bool:
    from bot.agent.sources.pull import find_pull  # GitHub's libraries are slow to load

    return bool((source := find_pull(checkout)) and (source.pull.open or source.pull.head == tip))


def _require_new(checkout: Checkout, session: str, pin: Pin | None) -> None:
    if (pin and pin.sha and pin.published) or checkout.was_pushed:
        raise deleted_branch(checkout.branch)
    if (followed := Pins(checkout, session, checkout.upstream).load()) and followed.number:
        raise RefusalError(
            "BLOCKED_IDENTITY",
            tr(
                "`{branch}` follows `{upstream}`, which this session accepted, under another name.",
                branch=checkout.branch,
                upstream=checkout.upstream,
            ),
            tr(
                "To push there, add `--pr {number}`. For a new branch, run `git branch --unset-upstream` first.",
                number=followed.number,
            ),
        )


def _finish_interrupted(checkout: Checkout, source: HeaderSource, pins: Pins, pin: Pin) -> tuple[Pin, Outcome | None]:
    """Finishes a push that was interrupted, if it arrived."""
    assert pin.pushing
    tip = checkout.remote.tip(source.branch)
    if tip == pin.pushing:
        return replace(pin, sha=tip, pushing=None), _finish(source, pins, pin, pin.pushing)
    if tip and tip != pin.sha:
        checkout.remote.fetch(tip)
        if checkout.git.is_ancestor(pin.pushing, tip):  # a rival has built on it, so the header is theirs to update
            pin = replace(pin, sha=pin.pushing)
    pins.save(pin := replace(pin, pushing=None))
    return pin, None


def _require_fast_forward(checkout: Checkout, branch: str, lease: str | None, head: str) -> None:
    if lease and not checkout.git.is_ancestor(lease, head):
        raise RefusalError(
            "BLOCKED_STALE_STATE",
            tr(
                "The local branch does not contain `{sha}`, so this push would drop commits from the remote.",
                sha=lease[:7],
            ),
            tr(
                "Bring them in with `git pull --rebase {remote} {branch}`, then push again.",
                remote=checkout.remote.name,
                branch=branch,
            ),
        )


def _move(checkout: Checkout, branch: str, lease: str | None, head: str) -> None:
    if not checkout.remote.push(head, branch, lease):
        raise RefusalError(
            "BLOCKED_STALE_STATE",
            tr("Someone else has just pushed to `{branch}`.", branch=branch),
            tr("Run `handoff check` to see what came, and read it before you go on."),
        )


def _finish(source: HeaderSource, pins: Pins, pin: Pin, head: str) -> Outcome:
    pushed = tr("Pushed {head} to {branch}.", head=head[:7], branch=source.branch)
    try:
        recorded = source.record_push(pin.sha, head)
    except UnreadableError as error:
        cause = f"{pushed} " + tr("The header could not be updated: {error}.", error=error)
        raise RefusalError(
            "UNVERIFIED", cause, tr("Run `handoff push` again to finish."), mutation="PERFORMED"
        ) from None
    except RefusalError as refusal:
        pins.save(replace(pin, sha=head, pushing=None))
        raise RefusalError(
            refusal.status, f"{pushed} {refusal.cause}", refusal.next_step, mutation="PERFORMED"
        ) from None
    pins.save(replace(pin, sha=head, pushing=None))
    return Outcome.of("OK", [f"{pushed} {recorded}"], {"head": head, "pushed": True})


def _not_accepted(session: str) -> RefusalError:
    return RefusalError(
        "BLOCKED_PHASE",
        tr("This session ({session}) has not accepted the work.", session=session),
        tr(
            "Run `handoff accept --expect SHA` with the SHA that you were handed. If you did, and your tool starts "
            "a new shell each time, set HANDOFF_SESSION."
        ),
    )
