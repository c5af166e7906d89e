"""Serving HTTP. Waitress reads a whole request before it gives it a thread, so a stalled client holds up nobody."""

import logging
import socket
import threading
import time
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

MAX_BODY_BYTES = 25 * 2**20
_THREADS = 8
_LAST_REQUESTS_SECONDS = 5  # how long a stopping server waits for requests that have begun
_SETTINGS: dict[str, Any] = {
    "connection_limit": 500,
    "channel_timeout": 10,  # GitHub has given up by then
    "cleanup_interval": 1,
    "max_request_header_size": 2**16,
    # Up to here the body is read, and the route refuses it. A sender that is cut off may never see the answer.
    "max_request_body_size": 2 * MAX_BODY_BYTES,
    "recv_bytes": 2**16,
    "clear_untrusted_proxy_headers": False,
}


def receive(app: WSGIApplication, listener: socket.socket, stop: threading.Event, more_threads: int) -> None:
    """Serves until `stop` is set. Then it closes the port, and answers the requests that have begun."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that has to wait.
    sockets: dict[int, Any] = {}
    server: Any = create_server(app, sockets, sockets=[listener], threads=_THREADS + more_threads, **_SETTINGS)
    while not stop.is_set():
        wasyncore.loop(0.5, use_poll=True, map=sockets, count=1)
    wasyncore.dispatcher.close(server)  # This leaves the open connections alone.
    deadline = time.monotonic() + _LAST_REQUESTS_SECONDS
    while time.monotonic() < deadline:
        wasyncore.loop(0.1, use_poll=True, map=sockets, count=1)
        if not any(each.request or each.requests or each.total_outbufs_len for each in server.active_channels.values()):
            break
