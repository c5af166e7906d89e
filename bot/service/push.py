"""`handoff push`: the gate, a push that no rival can slip under, and the header brought up to date."""

from collections.abc import Callable
from dataclasses import replace

from bot.core.ask import Ask, Pin
from bot.core.model import UnreadableError
from bot.core.refusal import RefusalError
from bot.service.checkout import Checkout, deleted_branch
from bot.service.handover import Outcome, passed, pin_of
from bot.service.pins import Pins
from bot.service.work import Work


def push(checkout: Checkout, work: Work, session: str) -> Outcome:
    work.prepare_push()
    pins, head = Pins(checkout, session, work.branch, work.number), checkout.head()
    with pins.locked():
        pin = pins.load()
        if pin and pin.pushing:
            pin, finished = _resume(checkout, work, pins, pin)
            if finished and pin.sha == head:
                return finished
        report = passed(work, Ask(("push",), pin=pin))
        if not report.case.place.on_remote:
            pin = pin_of(report)
        elif not (pin and pin.work_item):
            raise _not_accepted(session)
        if pin.sha == head:
            return Outcome("OK", [f"Nothing to push: {work.branch} is at {head[:7]}."], {"head": head, "pushed": False})
        _require_fast_forward(checkout, pin, head)
        pins.save(replace(pin, pushing=head))  # so that a second run knows whose commit the remote has
        _move(checkout, work.branch, pin, head)
        return _finish(work, pins, pin, head)


def push_without_header(checkout: Checkout, session: str, has_open_pull: Callable[[], bool]) -> Outcome | None:
    """Publishes a new branch, and adds to it until it has a pull request. None if the branch is not such a one."""
    branch, head = checkout.branch, checkout.head()
    pins, tip = Pins(checkout, session, branch), checkout.remote.tip(branch)
    with pins.locked():
        pin = pins.load() or Pin(None)
        if tip is None and (pin.sha or checkout.was_pushed):
            raise deleted_branch(branch)
        if tip and (pin.work_item or not (pin.sha or pin.pushing) or has_open_pull()):
            return None
        pin = Pin(tip) if tip == pin.pushing else pin
        if pin.sha != head:
            _require_fast_forward(checkout, pin, head)
            pins.save(replace(pin, pushing=head))
            _move(checkout, branch, pin, head)
        pins.save(Pin(head))
    lines = [
        f"{branch} is on the remote at {head[:7]}.",
        "Open its pull request with the header from `handoff template`.",
    ]
    return Outcome("OK", lines, {"head": head, "pushed": pin.sha != head})


def _resume(checkout: Checkout, work: Work, pins: Pins, pin: Pin) -> tuple[Pin, Outcome | None]:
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


def _require_fast_forward(checkout: Checkout, pin: Pin, head: str) -> None:
    if pin.sha and not checkout.git.is_ancestor(pin.sha, head):
        raise RefusalError(
            "BLOCKED_STALE_STATE",
            f"The local branch does not contain `{pin.sha[:7]}`, so this push would drop commits from the remote.",
            "Bring them in with `git pull --rebase`, then push again.",
        )


def _move(checkout: Checkout, branch: str, pin: Pin, head: str) -> None:
    if not checkout.remote.push(head, branch, pin.sha):
        raise RefusalError(
            "BLOCKED_STALE_STATE",
            f"Someone else has just pushed to `{branch}`.",
            "Run `handoff check` to see what came, and read it before you go on.",
        )


def _finish(work: Work, pins: Pins, pin: Pin, head: str) -> Outcome:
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
