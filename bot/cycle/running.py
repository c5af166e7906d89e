"""The commands of a started cycle: `read`, `submit` and `correct`.

They still work after `stage`, because staging can be repeated.
"""

import shlex
from dataclasses import replace
from pathlib import Path

from bot.agent.outcome import Outcome, whole_call
from bot.core.refusal import RefusalError
from bot.cycle import inputs
from bot.cycle.model import Cycle, Mode, Phase
from bot.cycle.report import document_blocks, document_results, listed, pinned, report
from bot.cycle.store import Store
from bot.language import tr
from bot.local.git import Git

_STARTED = (Phase.RUNNING, Phase.STAGED)


@whole_call
def read(folder: Path, name: str) -> Outcome:
    store = Store(Git.require(folder))
    cycle = store.require("read", *_STARTED)
    name = _taking_part(cycle, name)
    head = tr("For {name}, from {pin}.", name=name, pin=pinned(cycle))
    if cycle.mode is Mode.INTERACTIVE:
        if store.remote(cycle).tip(cycle.branch) == cycle.pin:
            head += " " + tr("The remote confirms that commit.")
        else:
            head += " " + tr("The branch has changed since; the pin holds.")
    documents = [each for each in cycle.documents if each.section == "rules" or each.participant == name]
    blocks = [listed(tr("The owner's corrections"), cycle.corrections), head, *document_blocks(documents)]
    advice = f"handoff cycle submit {shlex.quote(name)} FILE"
    files = document_results(documents)
    return report(cycle, blocks, advice, participant=name, corrections=cycle.corrections, files=files)


@whole_call
def submit(folder: Path, name: str, file: str | bytes) -> Outcome:
    """`file` is a name as typed at the command line, or the output itself."""
    # Refuse before waiting for standard input, and do not hold the lock while waiting.
    _taking_part(Store(Git.require(folder)).require("submit", *_STARTED), name)
    text = inputs.read_submission(file)
    with Store.locked(folder) as store:
        cycle = store.require("submit", *_STARTED)
        name = _taking_part(cycle, name)
        replaced = name in cycle.submissions
        store.save(cycle := replace(cycle, submissions=cycle.submissions | {name: text}))
    said = tr("Replaced the output of {name}.", name=name) if replaced else tr("Saved the output of {name}.", name=name)
    return report(cycle, [said, _reminder(cycle)], participant=name, replaced=replaced)


@whole_call
def correct(folder: Path, text: str) -> Outcome:
    with Store.locked(folder) as store:
        cycle = store.require("correct", *_STARTED)
        if not (text := text.strip()):
            raise RefusalError("ERROR", tr("The correction is empty."), tr("Give its text in quotes."))
        store.save(cycle := replace(cycle, corrections=(*(each for each in cycle.corrections if each != text), text)))
    said = tr("Saved the correction. Every later read begins with it.")
    return report(cycle, [said, _reminder(cycle)], corrections=cycle.corrections)


def _taking_part(cycle: Cycle, name: str) -> str:
    return inputs.participant(name, cycle.participants, tr("Participants are chosen by `prepare --with`."))


def _reminder(cycle: Cycle) -> str:
    return tr("What is staged has not changed: stage again if this should change it.") if cycle.staged else ""
