import os
from contextlib import contextmanager
from unittest import mock

import pytest

from tests.cycle.chat import Chat
from tests.cycle.world import World
from tests.fake_github.direct import without_sockets
from tests.git import SYSTEM
from tests.harness import clean_environment


@contextmanager
def world_in(folder, kind=World):
    settings = folder / "gitconfig"
    settings.write_text("[user]\nname = tester\nemail = tester@example.com\n")
    environment = {name: value for name, value in clean_environment().items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": str(settings), **SYSTEM, "REAL_PATH": os.environ["PATH"]}
    with mock.patch.dict(os.environ, environment | {"HANDOFF_STATE_DIR": str(folder / "state")}, clear=True):
        yield kind(folder)


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """A world in each phase, to be copied."""
    with world_in(tmp_path_factory.mktemp("idle")) as idle:
        idle.create()
    with world_in(tmp_path_factory.mktemp("running")) as running:
        running.copy(idle)
        running.begin()
    with world_in(tmp_path_factory.mktemp("staged")) as staged:
        staged.copy(running)
        staged.stage()
    return {"world": idle, "running": running, "staged": staged}


@pytest.fixture(params=["clone", "github"])
def place(request):
    return request.param


@pytest.fixture
def engine(request):
    database = request.getfixturevalue(f"shared_{getattr(request, 'param', 'sqlite')}")
    database.empty()
    return database.engine


@pytest.fixture
def github(gh, clock):
    with without_sockets(gh):
        yield gh


def copied(name):
    @pytest.fixture(name=name)
    def fixture(templates, tmp_path, place, request):
        with world_in(tmp_path, World if place == "clone" else Chat) as world:
            world.copy(templates[name if place == "clone" else "world"])
            if place == "github":
                world.connect(*map(request.getfixturevalue, ("github", "engine")))
                for step in {"running": [world.begin], "staged": [world.begin, world.stage]}.get(name, ()):
                    step()
            yield world

    return fixture


world, running, staged = map(copied, ("world", "running", "staged"))
