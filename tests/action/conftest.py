import pytest

from tests.fake_github.direct import without_sockets
from tests.workflow import Workflow


@pytest.fixture
def workflow(gh, tmp_path, clock):
    with without_sockets(gh):
        yield Workflow(gh, tmp_path)


@pytest.fixture
def repo(workflow):
    """Without the App."""
    return workflow.gh.add_repo("acme/shop", installation=None)
