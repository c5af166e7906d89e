"""A small HTTP/1.1 server. Unlike http.server, it stops at once and closes the connections that it kept alive."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import responses
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # still percent-encoded
    query: dict
    headers: dict  # names in lower case
    body: bytes


@dataclass
class Response:
    status: int  # 0 drops the connection
    body: bytes = b""
    headers: dict = field(default_factory=dict)


def json_response(status, data, headers=None):
    body = json.dumps(data, ensure_ascii=False).encode()
    return Response(status, body, {"content-type": "application/json; charset=utf-8", **(headers or {})})


class Server:
    def __init__(self, handle):
        self.stopped = False
        self._handle = handle
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self._address = self._listener.getsockname()
        self._connections = set()
        self._thread = threading.Thread(target=self._accept, name="fake-github", daemon=True)
        self.url = f"http://127.0.0.1:{self._address[1]}"

    def start(self):
        self._thread.start()

    def stop(self):
        self.stopped = True
        socket.create_connection(self._address).close()  # the portable way to wake accept()
        self._thread.join()
        self._listener.close()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while not self.stopped:
            connection, _ = self._listener.accept()
            self._connections.add(connection)
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection):
        with suppress(ConnectionError), connection, connection.makefile("rb") as stream:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while request := read_request(stream):
                response = self._handle(request)
                if not response.status:
                    break
                connection.sendall(encode(response))
                if request.headers.get("connection", "").lower() == "close":
                    break
        self._connections.discard(connection)


def read_request(stream):
    """None once the client has gone, also if it was killed halfway through a request."""
    words = stream.readline().decode("latin-1").split()
    if len(words) != 3:
        return None
    headers = {}
    while (line := stream.readline()) != b"\r\n":
        if not line:
            return None
        name, _, value = line.decode("latin-1").partition(":")
        headers[name.lower()] = value.strip()
    length = int(headers.get("content-length", 0))
    if len(body := stream.read(length)) < length:
        return None
    path, _, query = words[1].partition("?")
    return Request(words[0], path, dict(parse_qsl(query, keep_blank_values=True)), headers, body)


def encode(response):
    lines = [f"HTTP/1.1 {response.status} {responses.get(response.status, '')}"]
    lines += [f"{name}: {value}" for name, value in response.headers.items()]
    lines += [f"content-length: {len(response.body)}", "", ""]
    return "\r\n".join(lines).encode("latin-1") + response.body
