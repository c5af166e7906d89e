"""The calls of `bot.work` that need GitHub, given the checkout's work and this machine's token."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.checkout.caller import InClone, caller_of
from bot.checkout.checkout import Checkout
from bot.checkout.finding import locate, require_source
from bot.checkout.pins import Pins
from bot.checkout.plans import claimed
from bot.checkout.sources.file import policy_at
from bot.checkout.sources.plan import PlanSource, current_plan
from bot.checkout.sources.pull import ClonePull
from bot.checkout.sources.search import candidates, guess_pull, open_repo, require_pull
from bot.core.model import Pull
from bot.core.refusal import RefusalError
from bot.local import claims
from bot.render.outcome import Outcome
from bot.work import patches
from bot.work import report as reporting
from bot.work.resume import plan_brief, resume_item, resume_pull


def hand_to(checkout: Checkout, handover: patches.Handover, expect: str | None = None) -> Outcome:
    source = _patchable(checkout)
    return patches.hand_to(source, caller_of(source), handover, expect)


def hand_back(checkout: Checkout, note: patches.HandBack, expect: str | None = None) -> Outcome:
    source = _patchable(checkout)
    return patches.hand_back(source, caller_of(source), note, expect)


def finish(checkout: Checkout, receipt: patches.Receipt, expect: str | None = None) -> Outcome:
    source = _patchable(checkout)
    return patches.finish(source, caller_of(source), receipt, expect)


def _patchable(checkout: Checkout) -> ClonePull | PlanSource:
    """The pull request, or else the plan. One that came from a file has nowhere to take a comment."""
    source = require_source(checkout := locate(checkout))
    if isinstance(source, ClonePull) or (isinstance(source, PlanSource) and source.started.issue):
        return source
    return guess_pull(checkout)


def sync(checkout: Checkout, sha: str | None = None) -> Outcome:
    source = require_pull(locate(checkout))
    pins = Pins(source.checkout, source.branch, source.number)
    with pins.locked():
        pin = pins.load()
        outcome = patches.sync(source, InClone(source.checkout, pin), sha)
        if pin and outcome.details["synced"]:
            pins.save(replace(pin, sha=str(outcome.details["head"]), pushing=None))
    return outcome


def resume(checkout: Checkout, work_item: str | None = None) -> Outcome:
    if work_item and not checkout.pr:
        return resume_item(next(candidates(checkout)), InClone(checkout), work_item, partial(_begun, checkout))
    if plan := current_plan(checkout := locate(checkout)):
        return plan_brief(InClone(checkout), policy_at(checkout, "HEAD"), None, plan.plan(), plan)
    return resume_pull(require_pull(checkout))


def report(checkout: Checkout, subject: str | None = None, repositories: Sequence[str] = ()) -> Outcome:
    """Without a subject, it is about the checkout's work."""
    about = (subject or "").strip() or partial(_own_work, checkout)
    return reporting.report(partial(open_repo, checkout.folder), repositories, about)


def _own_work(checkout: Checkout) -> Pull | str:
    plan = current_plan(checkout := locate(checkout))
    return plan.plan().work_item or "" if plan else require_pull(checkout).pull


def _begun(checkout: Checkout, key: str) -> PlanSource | None:
    """Only a clone of the repository can ask its remote what has been started."""
    with suppress(RefusalError):
        if checkout.found and checkout.repositories[:1] == replace(checkout, repo=None).repositories[:1]:
            started = claimed(checkout, claims.held(checkout.remote, "", key).by_item)
            return PlanSource(checkout, started) if started else None
    return None
