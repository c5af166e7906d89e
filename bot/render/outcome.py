"""How a call ends. A refusal is an outcome like any other, so that a caller has no exceptions to handle."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import ParamSpec, Self

from bot.core.refusal import EXIT_CODES, RefusalError, UnreadableError
from bot.language import tr

Arguments = ParamSpec("Arguments")
FAILURES = (RefusalError, UnreadableError, OSError)
_NOT_WRITABLE = re.compile("Read-only file system|Operation not permitted|Permission denied(?! \\()")


class UsageError(Exception):
    """The caller's arguments make no sense. Nothing was read or changed."""


@dataclass(frozen=True)
class Outcome:
    status: str  # a key of EXIT_CODES
    text: str
    details: Mapping[str, object] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()  # for standard error, so that they stay out of a pipe

    @classmethod
    def of(cls, status: str, lines: list[str], details: Mapping[str, object]) -> Self:
        return cls(status, "\n".join([f"STATUS = {status}", *lines]), details)

    @classmethod
    def of_failure(cls, error: RefusalError | UnreadableError | OSError) -> Self:
        refusal = _blaming_the_sandbox(as_refusal(error))
        lines = [f"MUTATION = {refusal.mutation}", refusal.cause, tr("Next: {step}", step=refusal.next_step)]
        details = {"mutation": refusal.mutation, "error": refusal.cause, "next": refusal.next_step}
        return cls.of(refusal.status, lines, details | refusal.details)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    @property
    def as_json(self) -> dict[str, object]:
        return {"status": self.status, **self.details}


def whole_call(call: Callable[Arguments, Outcome]) -> Callable[Arguments, Outcome]:
    """Makes a function return its refusals and failures as outcomes."""

    @wraps(call)
    def guarded(*arguments: Arguments.args, **options: Arguments.kwargs) -> Outcome:
        try:
            return call(*arguments, **options)
        except FAILURES as error:
            return Outcome.of_failure(error)

    return guarded


def as_refusal(error: RefusalError | UnreadableError | OSError) -> RefusalError:
    if isinstance(error, UnreadableError):
        cause = tr("{sentence}.", sentence=error)
        return RefusalError("UNVERIFIED", cause, tr("Check the network and your token, then try again."))
    if isinstance(error, OSError):
        cause = f"{error.strerror}: {error.filename}."
        return RefusalError("ERROR", cause, tr("Check the path and its permissions, then try again."))
    return error


def _blaming_the_sandbox(refusal: RefusalError) -> RefusalError:
    """Names Codex's sandbox, and the way to work from it, if it explains the failure."""
    offline = os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED")
    # On Linux, a sandbox that allows the network sets no variable of its own.
    read_only = os.environ.get("CODEX_THREAD_ID") and "Read-only file system" in refusal.cause
    confined = offline or os.environ.get("CODEX_SANDBOX") or read_only
    if confined and refusal.status in ("ERROR", "UNVERIFIED") and _NOT_WRITABLE.search(refusal.cause):
        cause = tr("This ran in Codex's sandbox, where `.git` and the home folder are read-only.")
    elif offline and refusal.status == "UNVERIFIED":
        cause = tr("This ran in Codex's sandbox, which has no network.")
    else:
        return refusal
    step = tr(
        "Use the tools of the `handoff` MCP server, such as `resume`, `accept` and `push`, which run outside the "
        "sandbox. If the tool is missing, ask the user to run `handoff init codex`, or to run this command."
    )
    return RefusalError(refusal.status, f"{refusal.cause} {cause}", step, mutation=refusal.mutation, **refusal.details)
