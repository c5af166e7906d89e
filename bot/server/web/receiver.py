"""The process that serves HTTP: waitress, as a worker under gunicorn's supervisor.

Waitress reads a whole request before it gives it a thread, so a slow or stalled client holds up nobody.
"""

import logging
import os
import socket
import time
from contextlib import suppress
from typing import Any

from gunicorn.workers.base import Worker
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

MAX_BODY_BYTES = 25 * 2**20
_LAST_REQUESTS_SECONDS = 5  # how long a stopping server waits for requests that have begun
_SETTINGS: dict[str, Any] = {
    "threads": 8,
    "connection_limit": 500,
    "channel_timeout": 10,  # GitHub has given up by then
    "cleanup_interval": 1,
    "max_request_header_size": 2**16,
    "max_request_body_size": MAX_BODY_BYTES + 2**20,  # waitress also counts the framing of a chunked body
    "recv_bytes": 2**16,
    "clear_untrusted_proxy_headers": False,
}


class Receiver(Worker):  # type: ignore[misc]
    def run(self) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that has to wait.
        sockets: dict[int, Any] = {}
        server: Any = create_server(self.wsgi, sockets, sockets=[self.sockets[0].sock], **_SETTINGS)
        server.channel_class = _Channel
        while self.alive and self.ppid == os.getppid():
            self.notify()
            _serve(sockets, 1)
        wasyncore.dispatcher.close(server)  # This closes the port, and leaves the open connections alone.
        for _ in range(_LAST_REQUESTS_SECONDS * 10):
            _serve(sockets, 0.1)
            if not any(channel.busy for channel in server.active_channels.values()):
                break


def _serve(sockets: dict[int, Any], seconds: float) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        wasyncore.loop(left, use_poll=True, map=sockets, count=1)


class _Parser(HTTPRequestParser):
    """Hands a request that is too large to the routes at once, without its body, so that they answer and count it."""

    too_large = False

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.content_length <= MAX_BODY_BYTES and not isinstance(self.error, RequestEntityTooLarge):
            return consumed
        self.error, self.expect_continue = None, False
        self.too_large = self.completed = True
        self.headers = {**self.headers, "CONTENT_LENGTH": str(MAX_BODY_BYTES + 1), "CONNECTION": "close"}
        return len(data)


class _Channel(HTTPChannel):
    """After a 413, reads and drops the rest of the body. A sender that is cut off may never see the answer."""

    parser_class = _Parser
    _refused = _dropping = False

    @property
    def busy(self) -> bool:
        return bool(self.request or self.requests or self.total_outbufs_len)

    def service(self) -> None:
        self._refused = any(isinstance(request, _Parser) and request.too_large for request in self.requests)
        super().service()

    def received(self, data: bytes) -> bool:
        return not self._dropping and super().received(data)

    def handle_close(self) -> None:
        if self._refused and not self._dropping and self.socket:
            self._dropping, self.will_close = True, False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                return
        super().handle_close()
