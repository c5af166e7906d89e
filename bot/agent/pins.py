"""What a session has accepted, on disk: one file for each session and branch."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any

from bot.agent.checkout import Checkout
from bot.core.gate.question import Pin
from bot.core.gate.report import Report
from bot.core.header.model import Field
from bot.local.state import StateFile, digest, state_folder


class Pins:
    """A pin is stored for its clone. A copy is stored under the repository's name, for calls from outside a clone."""

    def __init__(self, checkout: Checkout, session: str, branch: str, number: int | None = None) -> None:
        self._number = number
        self._repository = next((name.casefold() for name in checkout.repositories), None)
        homes = filter(None, [str(checkout.found.common_dir) if checkout.found else None, self._repository])
        self._files = [
            StateFile(state_folder(home) / "pins" / f"{digest(f'{session} {branch}')}.json") for home in homes
        ]

    def load(self) -> Pin | None:
        """Ignores a pin for another pull request or repository, which can have a branch of the same name."""
        pin = self._files[0].load(_pin)
        pairs = [(pin.number, self._number), (pin.repository, self._repository)] if pin else []
        return pin if all(None in pair or pair[0] == pair[1] for pair in pairs) else None

    def save(self, pin: Pin) -> None:
        for file in self._files:
            file.save(asdict(pin) | {"repository": self._repository})

    def locked(self) -> AbstractContextManager[None]:
        return self._files[0].locked()


def pin_of(report: Report) -> Pin:
    header, location = report.case.header, report.case.location
    work_item, executor, role = map(header.text, (Field.WORK_ITEM_ID, Field.EXECUTOR, Field.ROLE))
    return Pin(location.head, work_item, executor, role, location.number, published=location.on_remote)


def _pin(content: Any) -> Pin:
    pin = Pin(**content)
    if not all(isinstance(value, str | None) for name, value in content.items() if name not in ("number", "published")):
        raise TypeError(content)
    return pin
