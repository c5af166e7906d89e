import os
from contextlib import ExitStack
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal

from tests.agent.conftest import team  # noqa: F401
from tests.cycle.conftest import templates, world  # noqa: F401


class Chat:
    """The SDK's own client, connected to Handoff's server."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def result(self, tool, arguments=None, meta=None):
        return self.portal.call(partial(self.client.call_tool, tool, arguments, 60, meta=meta))

    def __call__(self, tool, status="OK", meta=None, **arguments):
        result = self.result(tool, arguments, meta)
        assert not result.is_error, result.content
        assert result.structured_content["status"] == status, result.content
        return result.structured_content


@pytest.fixture
def connect(tmp_path):
    """Serves a folder from outside it. Without a `program` the server runs in this process, which saves seconds."""
    from mcp import Client, StdioServerParameters  # It takes a second, which most workers can be spared.

    from bot.mcp.server import Server

    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def start(folder, program=None, **settings):
            if program:
                arguments, env = ["mcp", "--folder", str(folder)], {**os.environ, **settings}
                server = StdioServerParameters(command=str(program), args=arguments, env=env, cwd=tmp_path)
            else:
                server = Server(folder.resolve())
            return Chat(portal, stack.enter_context(portal.wrap_async_context_manager(Client(server))))

        yield start


@pytest.fixture
def place():
    """Where `world` runs the cycle."""
    return "clone"
