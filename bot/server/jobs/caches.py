"""Answers that a worker keeps for a while, because asking again would cost time or quota on every push."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import TTLCache

Value = TypeVar("Value")


class Cache(Generic[Value]):
    def __init__(self, most: int, seconds: float) -> None:
        self._values: TTLCache[Hashable, Value] = TTLCache(most, seconds)
        self._lock = threading.Lock()

    def get(self, key: Hashable, ask: Callable[[], Value], *, fresh: bool = False) -> Value:
        with self._lock:
            value = None if fresh else self._values.get(key)
        if value is None:
            value = ask()
            with self._lock:
                self._values[key] = value
        return value
