import pytest

from tests.folder.sessions import Session
from tests.git import git


@pytest.fixture
def shop(tmp_path, own_git):
    """A repository with three committed files."""
    folder = tmp_path / "my shop"
    folder.mkdir()
    for name in ("a.py", "b.py", "共有.txt"):
        (folder / name).write_text("one = 1\n")
    git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Start")
    return folder


@pytest.fixture
def me(shop):
    return Session("me", shop)


@pytest.fixture
def peer(shop):
    return Session("peer", shop)
