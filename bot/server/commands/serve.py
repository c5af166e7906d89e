"""`handoff serve`: checks the settings, then runs the receiver and a worker under gunicorn.

Gunicorn's supervising process lives as long as the server, so the heavy imports happen only in its children.
"""

import multiprocessing
import os
import secrets
import signal
import socket
import sys
from concurrent.futures import ProcessPoolExecutor
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication

from bot.language import tr
from bot.server.credentials import Credentials, load_credentials
from bot.server.public_address import check_public_address
from bot.server.settings import Settings, StartupError, load_settings

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication

    from bot.server.runtime import Runtime


def serve(*, with_worker: bool) -> None:
    settings = load_settings()
    if not (credentials := load_credentials(settings)):
        check_public_address(settings)
    # Until gunicorn handles SIGTERM, exit in an orderly way, so that the migrating child is not left behind.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        child.submit(_migrate, settings).result()
    _Server(settings, credentials, _listen(settings), with_worker).run()


def _migrate(settings: Settings) -> None:
    from bot.server.logs import configure_logs
    from bot.server.schema import migrate

    configure_logs()
    migrate(settings)


def _listen(settings: Settings) -> socket.socket:
    """Opens the port here, so that a busy one gives one clear line. Gunicorn would retry for five seconds."""
    host = settings.host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, settings.port), family=family, dualstack_ipv6=host == "::")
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


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, settings: Settings, credentials: Credentials | None, listener: socket.socket, with_worker: bool
    ) -> None:
        self._with_worker = with_worker
        self._settings = settings
        self._configured = credentials is not None
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "127.0.0.1"}.get(host, host)
        self._address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._descriptor = listener.detach()
        self._token = secrets.token_urlsafe(24)
        self._runtime: Runtime | None = None
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            "workers": 1,  # set-up and the caches live in one process; more capacity comes from more servers
            "worker_class": "bot.server.web.receiver.Receiver",
            "graceful_timeout": 25,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": self._announce,
            "worker_exit": self._stop,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> "WSGIApplication":
        from werkzeug.middleware.proxy_fix import ProxyFix

        from bot.server.logs import configure_logs
        from bot.server.runtime import Runtime
        from bot.server.web.routes import create_app

        configure_logs()
        self._runtime = Runtime(self._settings, with_worker=self._with_worker)
        # The credentials are read again, because set-up may have stored them since the supervisor started.
        if credentials := load_credentials(self._settings):
            self._runtime.activate(credentials)
        # Behind a proxy that ends TLS, the set-up page must give the browser an https address to come back to.
        return ProxyFix(create_app(self._runtime, self._token), x_for=0, x_proto=1)

    def _announce(self, arbiter: Any) -> None:
        print(tr("Handoff is listening on {address}", address=self._address), flush=True)
        if not self._configured:
            link = f"{self._address}/setup?token={self._token}"
            print(tr("It has no GitHub App yet. Register one here:") + f"\n\n    {link}\n", flush=True)
            if public := self._settings.handoff_public_url:
                print(tr("From another machine: {link}", link=link.replace(self._address, public)), flush=True)

    def _stop(self, arbiter: Any, worker: Any) -> None:
        if self._runtime:
            self._runtime.stop()
            if not worker.alive:
                os._exit(0)  # Ends any job that is still running, because another worker is about to take it over.
