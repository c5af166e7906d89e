import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from tests.git import git


class Project:
    def __init__(self, root, home):
        self.root, self.home = root, home

    def init(self, *arguments, exits=0):
        result = CliRunner().invoke(main, ["init", "--json", *arguments], catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return json.loads(result.stdout)

    def write(self, name, data):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def json(self, name):
        return json.loads((self.root / name).read_bytes())

    def files(self):
        paths = [path for top in (self.root, self.home) for path in top.rglob("*") if ".git" not in path.parts]
        return {path: path.read_bytes() for path in (*paths, self.root / ".git/info/exclude") if path.is_file()}


@pytest.fixture
def project(tmp_path, monkeypatch, own_git):
    root, home = tmp_path / "my shop", tmp_path / "home"
    for folder in (root, home):
        folder.mkdir()
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "GH_CONFIG_DIR", "GH_HOST", "GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"HOME": home, "GITHUB_API_URL": "http://127.0.0.1:9", "GH_TOKEN": "test"}.items():
        monkeypatch.setenv(name, os.fspath(value))
    monkeypatch.chdir(root)
    git(root, "init")
    return Project(Path.cwd(), home)
