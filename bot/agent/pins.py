"""What a session has accepted, on disk: one file for each session and branch."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any

from bot.agent.checkout import Checkout
from bot.core.gate.question import Pin
from bot.local.state import StateFile, digest, state_folder


class Pins:
    """A pin belongs to the clone that it was taken in. A copy serves the session when it asks from outside any."""

    def __init__(self, checkout: Checkout, session: str, branch: str, number: int | None = None) -> None:
        self._number = number
        self._repository = next((name.casefold() for name in checkout.repositories), None)
        homes = filter(None, [str(checkout.found.common_dir) if checkout.found else None, self._repository])
        self._files = [
            StateFile(state_folder(home) / "pins" / f"{digest(f'{session} {branch}')}.json") for home in homes
        ]

    def load(self) -> Pin | None:
        """Forks and other repositories can use the same branch name, and their pins are not this work's."""
        pin = self._files[0].load(_pin)
        pairs = [(pin.number, self._number), (pin.repository, self._repository)] if pin else []
        return pin if all(None in pair or pair[0] == pair[1] for pair in pairs) else None

    def save(self, pin: Pin) -> None:
        for file in self._files:
            file.save(asdict(pin) | {"repository": self._repository})

    def locked(self) -> AbstractContextManager[None]:
        return self._files[0].locked()


def _pin(content: Any) -> Pin:
    pin = Pin(**content)
    if not all(isinstance(value, str | None) for name, value in content.items() if name not in ("number", "published")):
        raise TypeError(content)
    return pin
