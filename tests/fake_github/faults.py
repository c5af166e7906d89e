"""Errors and pauses that a test plants in the path of a request."""

import re
import threading

from .server import json_response


class Trap:
    def __init__(self, method, path_regex, after_effect, times, installation=None):
        self.method = method
        self.pattern = re.compile(path_regex)
        self.after_effect = after_effect
        self.times = times
        self.installation = installation
        self.hits = 0

    def catch(self, method, paths, installation):
        caught = (
            (self.times is None or self.hits < self.times)
            and self.method in (method, "*")
            and self.installation in (installation, None)
            and any(self.pattern.search(path) for path in paths)
        )
        self.hits += caught
        return caught

    def clear(self):
        self.times = 0


class Fault(Trap):
    def __init__(self, method, path_regex, status, times, headers, message, after_effect, installation):
        super().__init__(method, path_regex, after_effect, times, installation)
        self.status = status
        self.headers = {name.lower(): value for name, value in (headers or {}).items()}
        self.message = message

    def response(self):
        return json_response(self.status, {"message": self.message}, self.headers)


class Hold(Trap):
    def __init__(self, method, path_regex, after_effect):
        super().__init__(method, path_regex, after_effect, times=1)
        self.reached = threading.Event()
        self._released = threading.Event()

    def park(self):
        self.reached.set()
        self._released.wait()

    def release(self):
        self.clear()
        self._released.set()
