import pytest

from tests.released.release import Clone, restore_github, restore_remote


@pytest.fixture
def clone(gh, tmp_path, own_git):
    """A clone with the release's state and uncommitted work, and the pull requests that it knew."""
    remote = restore_remote(tmp_path)
    restore_github(gh, remote)
    clone = Clone(gh, remote)
    clone.restore_state(tmp_path / "state")
    return clone
