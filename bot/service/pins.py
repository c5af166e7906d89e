"""What a session has accepted, on disk: one file for each session and branch."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any

from bot.core.ask import Pin
from bot.local.state import StateFile, digest, state_folder
from bot.service.checkout import Checkout


class Pins:
    def __init__(self, checkout: Checkout, session: str, branch: str, number: int | None = None) -> None:
        repository = checkout.found.common_dir if checkout.found else checkout.repositories[0].casefold()
        self._file = StateFile(state_folder(repository) / "pins" / f"{digest(f'{session} {branch}')}.json")
        self._number = number

    def load(self) -> Pin | None:
        """Two forks can use one branch name, so a pin taken on another pull request is not this one's."""
        pin = self._file.load(_pin)
        return pin if pin and (None in (pin.number, self._number) or pin.number == self._number) else None

    def save(self, pin: Pin) -> None:
        self._file.save(asdict(pin))

    def locked(self) -> AbstractContextManager[None]:
        return self._file.locked()


def _pin(content: Any) -> Pin:
    pin = Pin(**content)
    if not all(isinstance(value, str | None) for name, value in content.items() if name != "number"):
        raise TypeError(content)
    return pin
