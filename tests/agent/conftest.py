import json
import subprocess
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from tests.git import git
from tests.harness import HANDOFF, header

BRANCH = "feat/返金"


@dataclass
class Agent:
    name: str
    folder: Path

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def commit(self, message="Change", path=None):
        file = self.folder / (path or f"{self.name} メモ.txt")
        file.parent.mkdir(exist_ok=True)
        file.write_text(message)
        self.git("add", file)
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, stdin=None):
        """In this process, which is quicker. A traceback fails the test."""
        with chdir(self.folder):
            env = {"HANDOFF_SESSION": self.name}
            return CliRunner().invoke(main, [*map(str, arguments)], stdin, env, catch_exceptions=False)

    def code(self, *arguments):
        return self.run(*arguments).exit_code

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def spawn(self, *arguments):
        command = [HANDOFF, *map(str, arguments), "--session", self.name]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120, check=False)


class Team:
    """A real bare remote that the fake GitHub follows, with one pull request, and clones of it."""

    def __init__(self, gh, folder):
        self.folder, self.remote = folder, folder / "shop.git"
        git(folder, "init", "--bare", "--initial-branch=main", self.remote)
        self.owner = self.clone("owner", branch=None)
        self.owner.git("switch", "-c", "main")
        self.owner.commit("Start")
        self.owner.git("switch", "-c", BRANCH)
        self.handed = self.owner.commit("Design")
        self.owner.git("push", "origin", "main", BRANCH)
        self.text = header(self.handed, EXECUTOR="Codex", AUTHORIZED_ACTIONS="push", REPOSITORY="acme/shop")
        self.repo = gh.add_repo("acme/shop")
        self.repo.mirror(self.remote)
        self.pr = self.repo.open_pull(BRANCH, self.text)

    def clone(self, name, *options, url="git@github.example:acme/shop.git", branch=BRANCH):
        folder, rewrite = self.folder / f"{name}'s clone", f"url.{self.remote.as_uri()}.insteadOf"
        git(self.folder, "clone", "-c", f"{rewrite}={url}", *options, *(["-b", branch] if branch else []), url, folder)
        return Agent(name, folder)

    def on_main(self, text="Other work", path="other.txt"):
        """Someone pushes to the default branch."""
        self.owner.git("fetch")
        self.owner.git("switch", "-C", "main", "origin/main")
        sha = self.owner.commit(text, path)
        self.owner.git("push", "origin", "main")
        return sha

    def set_policy(self, text):
        self.on_main(text, ".github/handoff.yml")

    def on_branch(self, *command, branch=BRANCH):
        """Someone runs a git command on the branch, or else commits to it, and pushes without Handoff."""
        self.owner.git("fetch")
        self.owner.git("switch", "-C", branch, f"origin/{branch}")
        self.owner.git(*command) if command else self.owner.commit(f"Fix {self.owner.git('rev-parse', 'HEAD')}")
        self.owner.git("push", "--force", "origin", branch)
        return self.owner.git("rev-parse", "HEAD")

    def update_branch(self, branch=BRANCH):
        return self.on_branch("merge", "--no-edit", "origin/main", branch=branch)

    def merge(self, pr):
        self.repo.fetch()
        self.owner.git("fetch")
        self.owner.git("switch", "-C", "main", "origin/main")
        self.owner.git("merge", "--no-ff", "--no-edit", pr.head)
        self.owner.git("push", "origin", "main")
        self.repo.fetch()
        return pr.merge(self.owner.git("rev-parse", "HEAD"))

    @property
    def tip(self):
        return git(self.remote, "rev-parse", BRANCH)


@pytest.fixture
def team(gh, tmp_path, monkeypatch, own_git):
    monkeypatch.setenv("GITHUB_API_URL", gh.url)
    monkeypatch.setenv("GH_TOKEN", gh.user_token("dev"))
    for name in ("GH_REPO", "GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    return Team(gh, tmp_path)


@pytest.fixture(params=["pull request", "file"])
def source(request, team):
    """The options that say where the header is."""
    if request.param == "pull request":
        return []
    (team.folder / "handoff.md").write_text(team.text)
    return ["--header", team.folder / "handoff.md"]


@pytest.fixture
def agent(team):
    """A clone whose session has accepted the work."""
    agent = team.clone("agent")
    assert agent.code("accept", "--expect", team.handed) == 0
    return agent
