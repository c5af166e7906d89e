"""What a running process holds."""

from bot.github.app import App
from bot.server.credentials import Credentials
from bot.server.queue.inbox import Inbox
from bot.server.queue.nudges import Nudge
from bot.server.settings import Settings
from bot.server.store.database import open_engine
from bot.server.store.health import Health
from bot.server.worker.process import Worker


class Runtime:
    def __init__(self, settings: Settings, *, with_worker: bool) -> None:
        self._with_worker = with_worker
        self.settings = settings
        self.credentials: Credentials | None = None
        self.engine = open_engine(settings.database)
        self.health = Health(self.engine)
        self._inbox = Inbox(self.engine)
        self._worker: Worker | None = None

    def activate(self, credentials: Credentials) -> None:
        """At start, or as soon as set-up has the credentials."""
        if self._with_worker:
            app = App(self.settings.github_api_url, credentials.app_id, credentials.private_key)
            worker = Worker(self.settings, self.engine, self._inbox, app)
            worker.start()
            self._worker = worker
        self.credentials = credentials

    def accept(self, nudge: Nudge) -> bool:
        """False for a delivery that was accepted before."""
        stored = self._inbox.add(nudge)
        if stored:
            self.wake()
        return stored

    def wake(self) -> None:
        """Makes the worker, if there is one, look for jobs now."""
        if self._worker:
            self._worker.wake()

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()
