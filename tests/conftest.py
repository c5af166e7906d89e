import functools
import gc
import itertools
import os
from contextlib import contextmanager, suppress

import jwt
import pytest

from tests.fake_github import FakeGitHub
from tests.fake_github import clock as github_clock
from tests.fake_github.schema import check_calls
from tests.git import SYSTEM
from tests.harness import Server, replies
from tests.in_process import Database, InProcess
from tests.postgres import Postgres

gc.set_threshold(100_000, 50, 100)  # At the default, pytest spends a third of its time collecting garbage.
os.environ["LANGUAGE"] = "en"  # whatever the developer reads
os.environ.pop("HANDOFF_LANGUAGE", None)
os.environ |= SYSTEM
os.environ["no_proxy"] = "127.0.0.1,localhost"  # Otherwise each request searches the whole environment for a proxy.
jwt.algorithms.load_pem_private_key = functools.cache(jwt.algorithms.load_pem_private_key)  # 50 ms for each signature
_numbers = itertools.count(1)
# The tests that mostly wait for a real server, in two groups that take about as long.
WAITING = (
    ("tests/soak/", "tests/server/test_database", "tests/server/test_slow_clients", "tests/released/test_server"),
    ("tests/server/test_recovery", "tests/server/test_sweeps", "tests/server/test_setup", "tests/test_package"),
)
# For a test of `app` whose subject is the queue or the store.
on_both_databases = pytest.mark.parametrize("app", ["sqlite", "postgresql"], indirect=True)
# For a test of `app` that needs jobs to run side by side, or real HTTP.
on_a_server = pytest.mark.parametrize("app", ["server"], indirect=True)


def pytest_configure():
    """Temporary folders go into memory where there is room, since git makes many small files and SQLite syncs."""
    with suppress(OSError):
        memory = os.statvfs("/dev/shm")
        if memory.f_bavail * memory.f_frsize > 2**31 and not memory.f_flag & (os.ST_NOEXEC | os.ST_RDONLY):
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays, so no later collection need go through it.


def pytest_collection_modifyitems(items):
    """Each worker is dealt one stretch of the list. Two begin with the tests that wait, while the others compute."""
    first, second = ([item for item in items if item.nodeid.startswith(files)] for files in WAITING)
    rest = [item for item in items if not item.nodeid.startswith(sum(WAITING, ()))]
    middle = max(len(items) // 2 - len(first), 0)
    items[:] = first + rest[:middle] + second + rest[middle:]


@contextmanager
def checked_github():
    """Under `make schemas`, every call that a test made is also held to GitHub's OpenAPI description."""
    with FakeGitHub() as gh:
        yield gh
    if packages := os.environ.get("OCTOKIT_DIR"):
        assert check_calls(gh.calls, f"{packages}/openapi/generated/api.github.com.json") == []


@pytest.fixture
def gh():
    """A GitHub of this test's own."""
    with checked_github() as fake:
        yield fake


@pytest.fixture
def clock(monkeypatch):
    """One clock for the fake GitHub and for Handoff in this process. A wait moves it on, and takes no time."""
    monkeypatch.setattr(github_clock, "skipped", 0.0)
    monkeypatch.setattr("bot.clock.now", github_clock.seconds)
    monkeypatch.setattr("bot.clock.sleep", github_clock.skip)
    return github_clock


@pytest.fixture
def own_git(tmp_path, monkeypatch):
    """Git without the developer's settings or any network, and local state in this test's folder."""
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_ALLOW_PROTOCOL": "file", "HANDOFF_STATE_DIR": tmp_path / "state"}
    settings |= {f"GIT_{who}_{what}": "dev" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    for name in [
        name for name in os.environ if name.startswith(("CLAUDE_", "CODEX_", "COPILOT_", "CURSOR_", "HANDOFF_SESSION"))
    ]:
        monkeypatch.delenv(name)
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture(scope="session")
def postgres():
    if not os.environ.get("POSTGRES_BIN"):
        pytest.skip("set POSTGRES_BIN to the folder that holds initdb, as .ci/run does")
    with Postgres(os.environ["POSTGRES_BIN"]) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The settings for an empty database of each kind."""
    return {"DATABASE_URL": request.getfixturevalue("postgres").create()} if request.param == "postgresql" else {}


@pytest.fixture(scope="session")
def shared_sqlite(tmp_path_factory):
    return Database(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def shared_postgresql(tmp_path_factory, postgres):
    yield (database := Database(tmp_path_factory.mktemp("data"), postgres.create()))
    database.engine.dispose()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with checked_github() as fake, Server(fake, tmp_path_factory.mktemp("app")) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """A server process that tests share. Its GitHub is `server.gh`."""
    gh, hook = shared_server.gh, shared_server.gh.webhook_url
    yield shared_server
    gh.webhook_url = hook
    for trap in gh.faults:
        trap.clear()
    for hold in gh.holds:
        hold.release()
    shared_server.settle()


@pytest.fixture
def app(request):
    """The App, in this process unless the test asks for a server. Its GitHub is `app.gh`."""
    fixture, kind = request.getfixturevalue, getattr(request, "param", "sqlite")
    if kind == "server":
        yield fixture("server")
        return
    fixture("clock")
    with InProcess(fixture("gh"), fixture(f"shared_{kind}")) as running:
        yield running


@pytest.fixture
def repo(app):
    """A new repository, in an installation of its own."""
    number = next(_numbers)
    repo = app.gh.add_repo(f"team{number}/shop", installation=number)
    app.settle()
    return repo


@pytest.fixture
def missed(app):
    """Within this context, GitHub's webhooks do not arrive. It yields the list that they end up in."""

    @contextmanager
    def context():
        hook, app.gh.webhook_url, start, lost = app.gh.webhook_url, None, len(app.gh.deliveries), []
        yield lost
        lost += app.gh.deliveries[start:]
        app.gh.webhook_url = hook

    return context


@pytest.fixture
def ask(app):
    """Sends a comment and returns its one answer: a reply's text, or a reaction's name."""

    def send(pr, text, author="dev"):
        comment = pr.comment(text, author)
        app.settle()
        (answer,) = replies(comment) + [content for _, content in comment.reactions]
        return answer

    return send
