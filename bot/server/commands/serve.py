"""`handoff serve` and `handoff worker`. The slow imports wait until the settings have been checked."""

import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bot.language import tr
from bot.server.credentials import Credentials, load_credentials, require_credentials
from bot.server.public_address import check_public_address
from bot.server.settings import Settings, StartupError, load_settings

if TYPE_CHECKING:
    from bot.server.runtime import Runtime


def serve(*, with_worker: bool) -> None:
    settings, token = load_settings(), secrets.token_urlsafe(24)
    if not (credentials := load_credentials(settings)):
        check_public_address(settings)
    listener = _listen(settings)
    with _running(settings, credentials, with_worker=with_worker) as (runtime, stop):
        from werkzeug.middleware.proxy_fix import ProxyFix

        from bot.server.web.chats import THREADS
        from bot.server.web.receiver import receive
        from bot.server.web.routes import create_app

        # Behind a proxy that ends TLS, the set-up page must give the browser an https address to come back to.
        app = ProxyFix(create_app(runtime, token), x_for=0, x_proto=1)
        _announce(settings, listener, None if credentials else token)
        receive(app, listener, stop, more_threads=THREADS if settings.handoff_public_url else 0)


def work() -> None:
    """Runs jobs without the receiver."""
    settings = load_settings()
    with _running(settings, require_credentials(settings), with_worker=True) as (runtime, stop):
        print(tr("Handoff's worker is running"), flush=True)
        while not stop.wait(0.25):
            runtime.wake()  # Webhooks arrive in another process, which cannot wake this one.


@contextmanager
def _running(
    settings: Settings, credentials: Credentials | None, *, with_worker: bool
) -> Iterator[tuple["Runtime", threading.Event]]:
    """Yields the runtime, and an event that a signal to stop sets. Afterwards the process ends."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    from bot.server.logs import configure_logs
    from bot.server.runtime import Runtime
    from bot.server.schema import migrate

    configure_logs()
    migrate(settings)
    runtime = Runtime(settings, with_worker=with_worker)
    if credentials:
        runtime.activate(credentials)
    yield runtime, stop
    runtime.stop()
    sys.stderr.flush()
    os._exit(0)  # Ends any job that is still running, because another worker is about to take it over.


def _listen(settings: Settings) -> socket.socket:
    host = settings.host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, settings.port), family=family, backlog=1024, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise StartupError(
            tr(
                "Cannot listen on {host}:{port} ({reason}). Change HOST or PORT.",
                host=settings.host,
                port=settings.port,
                reason=reason,
            )
        ) from None


def _announce(settings: Settings, listener: socket.socket, setup_token: str | None) -> None:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "127.0.0.1"}.get(host, host)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    lines = [tr("Handoff is listening on {address}", address=address)]
    if setup_token:
        link = f"{address}/setup?token={setup_token}"
        lines.append(tr("It has no GitHub App yet. Register one here:") + f"\n\n    {link}\n")
        if public := settings.handoff_public_url:
            lines.append(tr("From another machine: {link}", link=link.replace(address, public)))
    print("\n".join(lines), flush=True)
