"""A chat that calls the remote server's tools in this process, as a person who has signed in."""

import ast
import itertools
import re
from contextlib import ExitStack
from functools import cache
from types import SimpleNamespace

import pytest
from anyio.from_thread import start_blocking_portal

from tests.cycle.chat import sign_in
from tests.fake_github.direct import without_sockets
from tests.mcp.conftest import Chat


class RemoteChat(Chat):
    def text(self, tool, **arguments):
        """All that claude.ai shows its model."""
        result = self.result(tool, arguments)
        assert not result.is_error, result.content
        return result.content[0].text


def calls_in(advice, **blanks):
    """Each call that the advice spells out, with `blanks` in the place of its `…`."""
    for found in re.finditer(r"\b[a-z_]+\((?:\w+=.*?)?\)", advice):
        call = ast.parse(found[0].replace("…", "...").replace("=true", "=True")).body[0].value
        given = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        filled = {name: blanks.get(name) if value is ... else value for name, value in given.items()}
        yield call.func.id, {name: value for name, value in filled.items() if value is not None}


@cache
def _tools(number, engine):
    """The server for each test's first chat, second chat and so on. Making the tools' schemas is slow."""
    from bot.server.chats.tools import chat_server

    tools = SimpleNamespace()
    tools.server = chat_server(lambda: tools.person, engine)
    return tools


@pytest.fixture
def chat_as():
    from mcp import Client  # It takes a second, which most workers can be spared.

    numbers = itertools.count()
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def start(gh, login="dev", engine=None):
            stack.enter_context(without_sockets(gh))
            tools = _tools(next(numbers), engine)
            tools.person = sign_in(gh, login)
            client = Client(tools.server)
            return RemoteChat(portal, stack.enter_context(portal.wrap_async_context_manager(client)))

        yield start
