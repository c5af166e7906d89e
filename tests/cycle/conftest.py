import os
from unittest import mock

import pytest

from tests.cycle.world import World
from tests.harness import clean_environment


@pytest.fixture
def world(tmp_path):
    settings = tmp_path / "gitconfig"
    settings.write_text("[user]\nname = tester\nemail = tester@example.com\n[core]\nfsync = none\n")
    environment = {name: value for name, value in clean_environment().items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": str(settings), "GIT_CONFIG_NOSYSTEM": "1", "REAL_PATH": os.environ["PATH"]}
    with mock.patch.dict(os.environ, environment | {"HANDOFF_STATE_DIR": str(tmp_path / "state")}, clear=True):
        yield World(tmp_path)


@pytest.fixture
def running(world):
    world.begin()
    return world


@pytest.fixture
def staged(running):
    running.stage()
    return running
