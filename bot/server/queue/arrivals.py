"""Storing nudges as they arrive: several in one commit, and without keeping a webhook waiting for long."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from bot.server.queue.nudges import Nudge

# GitHub waits ten seconds. This must also stay below the database's own timeouts: while a commit is overdue, the
# requests that are queued for a thread are refused at once, where otherwise each would wait its own turn.
PATIENCE_SECONDS = 4


class Arrivals:
    """One thread makes the commits. Nudges that arrive during one are stored together in the next."""

    def __init__(self, store: Callable[[list[Nudge]], list[bool]]) -> None:
        self._store = store
        self._waiting: deque[tuple[Nudge, Future[bool]]] = deque()
        self._storer = ThreadPoolExecutor(1)
        self._commit_began: float | None = None

    def add(self, nudge: Nudge) -> bool:
        """Returns what `store` says of the nudge. After a `TimeoutError`, it may yet be stored."""
        now = time.monotonic()
        patience = (self._commit_began or now) + PATIENCE_SECONDS - now
        if patience <= 0:
            raise TimeoutError
        stored: Future[bool] = Future()
        self._waiting.append((nudge, stored))
        self._storer.submit(self._commit)
        return stored.result(patience)

    def _commit(self) -> None:
        if not (batch := [self._waiting.popleft() for _ in range(len(self._waiting))]):
            return
        self._commit_began = time.monotonic()
        try:
            results = self._store([nudge for nudge, _ in batch])
        except Exception as error:
            for _, stored in batch:
                stored.set_exception(error)
        else:
            for (_, stored), result in zip(batch, results, strict=True):
                stored.set_result(result)
        finally:
            self._commit_began = None
