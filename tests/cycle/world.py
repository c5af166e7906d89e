"""A real remote, a rival who pushes to it, and the clone that the commands run in."""

import json
import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.core.refusal import EXIT_CODES
from bot.local.state import state_folder
from tests.git import git, git_bytes

CONTEXT = ".github/handoff-context.yml"
STATE = "".join(f"step {number}\n" for number in range(1, 10))
OURS = STATE.replace("step 1", "done 1")
FILES = {
    CONTEXT: (Path(__file__).parents[2] / "examples/handoff-context.yml").read_text(),
    "README.md": "What this governs.\n",
    "ops/state.md": STATE,
    "ops/rules/共通 規則.md": "根拠を示す。\n",
    "roles/judge/role.md": "You judge.\n",
    "roles/critic/role.md": "You object.\n",
    "records/old.md": "An old record.\n",
}

# Every other test of a world runs in both places.
only_in_a_clone = pytest.mark.parametrize("place", ["clone"])
only_on_github = pytest.mark.parametrize("place", ["github"])


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class World:
    def __init__(self, folder):
        self.folder, self.remote, self.clone = folder, folder / "remote.git", folder / "my clone"
        self.cwd, self.first = self.clone, None

    def create(self, *options):
        self.folder.mkdir(exist_ok=True)
        git(self.folder, "init", "-q", "--bare", "--template=", *options, "-b", "main", self.remote)
        self.first = self.rival(FILES)
        git(self.folder, "clone", "-q", "--template=", self.remote.as_uri(), self.clone)

    def copy(self, other):
        """Takes another world's remote, clone and cycle, which is quicker than making them."""
        shutil.copytree(other.remote, self.remote)
        shutil.copytree(other.clone, self.clone)
        config = self.clone / ".git/config"
        config.write_text(config.read_text().replace(other.remote.as_uri(), self.remote.as_uri()))
        for state in other.folder.glob("state/*"):
            shutil.copytree(state, state_folder((self.clone / ".git").resolve()))
        self.first = other.first

    def tip(self, branch="main"):
        ref = self.remote / "refs/heads" / branch
        return ref.read_text().strip() if ref.exists() else None

    def rival(self, files, branch="main", mode="100644"):
        """Commits on the remote. None deletes a file."""
        parent = self.tip(branch) or self.tip()
        script = f"commit refs/heads/{branch}\ncommitter rival <rival@example.com> 1 +0000\ndata 5\nrival\n".encode()
        script += f"from {parent}\n".encode() if parent else b""
        for path, content in files.items():
            if (data := as_bytes(content)) is None:
                script += f"D {path}\n".encode()
            else:
                script += os.fsencode(f"M {mode} inline {path}\ndata {len(data)}\n") + data + b"\n"
        git(self.remote, "fast-import", "--quiet", stdin=script)
        return self.tip(branch)

    def squash(self, branch):
        paths = git(self.remote, "diff", "--name-only", f"main...{branch}").splitlines()
        return self.rival({path: self.show(path, branch) for path in paths})

    def show(self, path, branch="main"):
        return git_bytes(self.remote, "cat-file", "blob", f"{branch}:{path}")

    def our_commits(self, branch="main"):
        return git(self.remote, "rev-list", "--author=tester", branch).split()

    def file(self, content):
        path = self.folder / f"input {os.urandom(4).hex()}"
        path.write_bytes(as_bytes(content))
        return str(path)

    def invoke(self, *arguments, stdin=None):
        with chdir(self.cwd):
            return CliRunner().invoke(main, ["cycle", *arguments], input=stdin, catch_exceptions=False)

    def run(self, *arguments, expect="OK", stdin=None):
        done = self.invoke(*arguments, "--json", stdin=stdin)
        result = json.loads(done.stdout)
        assert result["status"] == (expect or result["status"]), result
        assert done.exit_code == EXIT_CODES[result["status"]]
        return result

    def refusal(self, *arguments, expect="ERROR", stdin=None):
        result = self.run(*arguments, expect=expect, stdin=stdin)
        assert result["mutation"] == "NOT_PERFORMED"
        return f"{result['error']} {result['next']}"

    def begin(self, *options):
        self.run("prepare", "--with", "judge", *options)
        self.run("start")
        self.run("submit", "judge", stdin="A verdict.\n")

    def stage(self, *options, record="New.\n", state=OURS, expect="OK"):
        files = ("--add", f"records/new/1.md={self.file(record)}", "--update", f"ops/state.md={self.file(state)}")
        return self.run("stage", *files, *options, expect=expect)

    def cut_off(self):
        """Makes the remote unreachable, and returns the function that brings it back."""
        away = self.remote.rename(self.folder / "away")
        return lambda: away.rename(self.remote)

    def protect(self):
        hook = self.remote / "hooks/update"
        hook.parent.mkdir()
        hook.write_text('#!/bin/sh\n[ "$1" != refs/heads/main ]\n')
        hook.chmod(0o755)

    def move_before_push(self, commit):
        """Someone moves `main` there just before our first push."""
        move = f'"$GIT" -C "{self.remote}" update-ref refs/heads/main {commit} {self.tip()} 2>/dev/null'
        os.environ["PATH"] = self.wrapped_git(f'[ "$3" = push ] && {move}\nexec "$GIT" "$@"')

    def kept(self, copy):
        """The texts in an ended cycle's copy."""
        files = [file for file in Path(copy).rglob("*") if file.is_file() and file.name != "cycle.json"]
        return {str(file.relative_to(copy)): file.read_text() for file in files}

    def wrapped_git(self, script):
        """A PATH on which `git` is this shell script. In it, $GIT is the real one and $3 the subcommand."""
        wrapper = self.folder / "bin/git"
        wrapper.parent.mkdir(exist_ok=True)
        wrapper.write_text(f"#!/bin/sh\nGIT='{shutil.which('git', path=os.environ['REAL_PATH'])}'\n{script}\n")
        wrapper.chmod(0o755)
        return f"{wrapper.parent}{os.pathsep}{os.environ['REAL_PATH']}"
