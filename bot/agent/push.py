"""`handoff push`: the gate, a push that no rival can slip under, and the header brought up to date."""

from collections.abc import Callable
from dataclasses import replace

from bot.agent.checkout import Checkout, deleted_branch
from bot.agent.handover import Outcome, passed, pin_of
from bot.agent.pins import Pins
from bot.agent.sources.base import HeaderSource
from bot.core.gate.question import Pin, Question
from bot.core.model import UnreadableError
from bot.core.refusal import RefusalError


def push(checkout: Checkout, work: HeaderSource, session: str) -> Outcome:
    work.prepare_push()
    pins, head = Pins(checkout, session, work.branch, work.number), checkout.head()
    with pins.locked():
        pin = pins.load()
        if pin and pin.pushing:
            pin, finished = _resume(checkout, work, pins, pin)
            if finished and pin.sha == head:
                return finished
        report = passed(work, Question(("push",), pin=pin))
        if not report.case.location.on_remote:
            pin = replace(pin_of(report), sha=None)
        elif not (pin and pin.work_item):
            raise _not_accepted(session)
        pin = replace(pin, published=True)
        if pin.sha == head:
            return Outcome("OK", [f"Nothing to push: {work.branch} is at {head[:7]}."], {"head": head, "pushed": False})
        _require_fast_forward(checkout, work.branch, pin.sha, head)
        pins.save(replace(pin, pushing=head))  # so that a second run knows whose commit the remote has
        _move(checkout, work.branch, pin.sha, head)
        return _finish(work, pins, pin, head)


def push_without_header(checkout: Checkout, session: str, has_pull_at: Callable[[str], bool]) -> Outcome | None:
    """Publishes a new branch, and adds to it until it has a pull request. None if the branch is not such a one."""
    branch, head = checkout.branch, checkout.head()
    pins, tip = Pins(checkout, session, branch), checkout.remote.tip(branch)
    with pins.locked():
        pin = pins.load()
        if tip is None:
            _require_new(checkout, session, pin)
        elif pin is None or pin.work_item or has_pull_at(tip):
            return None
        if tip != head:
            _require_fast_forward(checkout, branch, tip, head)
            pins.save(Pin(tip, pushing=head))
            _move(checkout, branch, tip, head)
        pins.save(Pin(head))
    lines = [
        f"{branch} is on {checkout.remote.name} at {head[:7]}.",
        "Open its pull request with the header from `handoff template`.",
    ]
    return Outcome("OK", lines, {"head": head, "pushed": tip != head})


def _require_new(checkout: Checkout, session: str, pin: Pin | None) -> None:
    if (pin and pin.sha and pin.published) or checkout.was_pushed:
        raise deleted_branch(checkout.branch)
    if (followed := Pins(checkout, session, checkout.upstream).load()) and followed.number:
        raise RefusalError(
            "BLOCKED_IDENTITY",
            f"`{checkout.branch}` follows `{checkout.upstream}`, which this session accepted, under another name.",
            f"To push there, add `--pr {followed.number}`. For a new branch, run `git branch --unset-upstream` first.",
        )


def _resume(checkout: Checkout, work: HeaderSource, pins: Pins, pin: Pin) -> tuple[Pin, Outcome | None]:
    """Finishes a push that was interrupted, if it arrived."""
    assert pin.pushing
    tip = checkout.remote.tip(work.branch)
    if tip == pin.pushing:
        return replace(pin, sha=tip, pushing=None), _finish(work, pins, pin, pin.pushing)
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
            f"The local branch does not contain `{lease[:7]}`, so this push would drop commits from the remote.",
            f"Bring them in with `git pull --rebase {checkout.remote.name} {branch}`, then push again.",
        )


def _move(checkout: Checkout, branch: str, lease: str | None, head: str) -> None:
    if not checkout.remote.push(head, branch, lease):
        raise RefusalError(
            "BLOCKED_STALE_STATE",
            f"Someone else has just pushed to `{branch}`.",
            "Run `handoff check` to see what came, and read it before you go on.",
        )


def _finish(work: HeaderSource, pins: Pins, pin: Pin, head: str) -> Outcome:
    pushed = f"Pushed {head[:7]} to {work.branch}."
    try:
        recorded = work.record_push(pin.sha, head)
    except UnreadableError as error:
        cause = f"{pushed} The header could not be updated: {error}."
        raise RefusalError("UNVERIFIED", cause, "Run `handoff push` again to finish.", mutation="PERFORMED") from None
    except RefusalError as refusal:
        pins.save(replace(pin, sha=head, pushing=None))
        raise RefusalError(
            refusal.status, f"{pushed} {refusal.cause}", refusal.next_step, mutation="PERFORMED"
        ) from None
    pins.save(replace(pin, sha=head, pushing=None))
    return Outcome("OK", [f"{pushed} {recorded}"], {"head": head, "pushed": True})


def _not_accepted(session: str) -> RefusalError:
    return RefusalError(
        "BLOCKED_PHASE",
        f"This session ({session}) has not accepted the work.",
        "Run `handoff accept --expect SHA` with the SHA that you were handed. If you did, and your tool starts a new "
        "shell each time, set HANDOFF_SESSION.",
    )
