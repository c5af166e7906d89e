"""`handoff worker`: jobs without the receiver."""

import os
import signal
import sys
import threading

from bot.language import tr
from bot.server.credentials import require_credentials
from bot.server.logs import configure_logs
from bot.server.runtime import Runtime
from bot.server.schema import migrate
from bot.server.settings import load_settings


def work() -> None:
    settings = load_settings()
    credentials = require_credentials(settings)
    configure_logs()
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    migrate(settings)
    runtime = Runtime(settings, with_worker=True)
    runtime.activate(credentials)
    print(tr("Handoff's worker is running"), flush=True)
    while not stop.wait(0.25):
        runtime.wake()  # Webhooks arrive in another process, which cannot wake this one.
    runtime.stop()
    sys.stderr.flush()
    os._exit(0)  # Ends any job that is still running, because another worker is about to take it over.
