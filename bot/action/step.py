"""The workflow's step: its variables and event come in, and its log, summary, output and exit code go out."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from bot.action.event import READERS, Event, Subject
from bot.action.handling import handle
from bot.action.run import Run
from bot.core.gate.verdict import Verdict
from bot.core.refusal import RefusalError
from bot.github.repo import Repo
from bot.github.user import named_repo, token_api
from bot.language import current_language, ntr, speaking, tr
from bot.render import escape
from bot.render.status import status_for

_REQUIRED = ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY", "GITHUB_API_URL", "GITHUB_TOKEN")
_WRITTEN = ("statuses", "pull-requests", "issues")


class _SetupError(Exception):
    """The workflow must be corrected."""


def run_step(variables: Mapping[str, str], log: Callable[[str], None]) -> int:
    """Returns the exit code."""
    try:
        event, repo = _read(variables)
    except (_SetupError, RefusalError) as error:
        log(_logged(str(error), "error"))
        return 1
    with speaking(current_language()):
        run = Run(repo)
        handle(run, event)
        has_failed = _has_failed(run, event)
        lines = [*(("", each) for each in _results(run)), *_troubles(run, event, has_failed)]
        for level, text in lines:
            log(_logged(text, level))
        try:
            _append(variables.get("GITHUB_STEP_SUMMARY"), "".join(f"- {escape.text(text)}\n" for _, text in lines))
            if event.subject is Subject.PULL:
                judgement = run.readings[event.number].judgement if event.number else None
                verdict = judgement.entry.verdict.verdict if judgement else Verdict.UNVERIFIED
                _append(variables.get("GITHUB_OUTPUT"), f"verdict={verdict}\n")
        except OSError as error:
            log(_logged(tr("The step's results could not be written: {error}", error=error), "error"))
            return 1
    return int(has_failed)


def _read(variables: Mapping[str, str]) -> tuple[Event, Repo]:
    given = {name: variables.get(name, "").strip() for name in _REQUIRED}
    if missing := [name for name, value in given.items() if not value]:
        text = tr(
            "Not set: {names}. Run this as a step of a workflow, and give it GITHUB_TOKEN under `env:`.",
            names=", ".join(missing),
        )
        raise _SetupError(text)
    name, path, repository, url, token = given.values()
    if name not in READERS:
        text = tr(
            "Handoff does not handle the event `{name}`. Under `on:`, keep only these: {known}.",
            name=name,
            known=", ".join(READERS),
        )
        raise _SetupError(text)
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise _SetupError(tr("GITHUB_REPOSITORY must be written as OWNER/REPO."))
    if not (token.isascii() and token.isprintable()):
        raise _SetupError(tr("GITHUB_TOKEN has characters that no token has. Give it the workflow's own token."))
    try:
        event = READERS[name](json.loads(Path(path).read_bytes()))
    except (OSError, KeyError, TypeError, AttributeError, ValueError) as error:
        text = tr("GITHUB_EVENT_PATH must name the JSON file of a `{name}` event ({error}).", name=name, error=error)
        raise _SetupError(text) from None
    return event, named_repo(token_api(url, token), repository)


def _is_read_only_fork(run: Run, event: Event) -> bool:
    return event.from_fork and bool(run.repo.api.lacking) and all("=write" in each for each in run.repo.api.lacking)


def _has_failed(run: Run, event: Event) -> bool:
    """Once a pull request has its status, what else fails is left to the next run or sweep."""
    own = run.readings.get(event.number)
    has_status = own and own.judgement and (not own.judgement.pull.open or any(own.statuses.values()))
    return bool(run.failures) and not has_status and not _is_read_only_fork(run, event)


def _results(run: Run) -> Iterator[str]:
    for number, reading in run.readings.items():
        if reading.judgement:
            yield f"#{number} {status_for([reading.judgement.entry.verdict]).description}"
        elif reading.entry:
            yield tr("#{number} is the plan for `{work_item}`.", number=number, work_item=reading.entry.work_item)
    calls = run.repo.api.calls
    yield ntr("{count} call to GitHub.", "{count} calls to GitHub.", calls)


def _troubles(run: Run, event: Event, has_failed: bool) -> Iterator[tuple[str, str]]:
    """Each with its level in the log."""
    level, lacking = "error" if has_failed else "warning", run.repo.api.lacking
    if _is_read_only_fork(run, event):
        yield "notice", tr("A fork's token cannot write, so the status may be out of date. Comment `/handoff status`.")
        return
    if lacking:
        lines = ", ".join(sorted(set(map(_permission_line, lacking))))
        yield level, tr("The token lacks a permission. Under `permissions:` in the workflow, add {lines}.", lines=lines)
    for number, error in run.failures.items():
        if not (lacking and "not accessible" in error.said):
            text = tr("{error}. The next run or sweep will try again.", error=str(error).rstrip("."))
            yield level, f"#{number}: {text}" if number else text
    if run.is_cut_short:
        yield "warning", tr("Few of this hour's calls to GitHub are left, so the rest waits for the next sweep.")


def _permission_line(lacking: str) -> str:
    """As the workflow has it. GitHub names only what the refused call needs, such as `issues=read`."""
    name = lacking.partition("=")[0].replace("_", "-")
    return f"`{name}: {'write' if name in _WRITTEN else 'read'}`"


def _logged(text: str, level: str) -> str:
    """One line that the runner obeys only as meant. It takes `::` at the start for a command, and `##[` anywhere."""
    text = escape.printable(text).replace("##[", "## [")
    return f"::{level}::{text.replace('%', '%25')}" if level else f"- {text}"


def _append(path: str | None, text: str) -> None:
    if path:
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(text)
