import itertools
from contextlib import ExitStack

import pytest

from tests.chats.clients import chat_server, connected
from tests.conftest import checked_github

_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def shared_chats(tmp_path_factory):
    hosts = "ＨＴＴＰＳ://Chat.Example/back、 other.example,"
    with (
        checked_github() as gh,
        chat_server(gh, tmp_path_factory.mktemp("chats"), HANDOFF_REDIRECT_HOSTS=hosts) as server,
    ):
        yield server


@pytest.fixture
def chats(shared_chats):
    """A server process with chats on, which tests share. Its GitHub is `chats.gh`."""
    gh, hook = shared_chats.gh, shared_chats.gh.webhook_url
    yield shared_chats
    gh.webhook_url, gh.latency = hook, 0
    for trap in gh.faults:
        trap.clear()
    for hold in gh.holds:
        hold.release()


@pytest.fixture
def member(chats):
    """The login of a new person, who can write to one repository, `LOGIN/shop`, and reach no other."""
    login = f"member{(number := next(_numbers))}"
    chats.gh.add_repo(f"{login}/shop", installation=5000 + number).permissions = {login: "write"}
    return login


@pytest.fixture
def signed_in():
    """`signed_in(server, login)` gives the SDK's client, signed in as that person."""
    with ExitStack() as stack:
        yield lambda server, login="dev": stack.enter_context(connected(server, login))
