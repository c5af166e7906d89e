"""Puts what release 487ee84 stored back where that release kept it.

The files in `487ee84/` were written by that commit's server, commands and hook, run against the fake GitHub. Paths,
addresses and the private key were then replaced by `@NAMES@`. They are never edited or made again: a later release
gets a folder of its own.
"""

import hashlib
import itertools
import json
import os
import re
import sys
import time
from contextlib import chdir
from decimal import Decimal
from pathlib import Path

from click.testing import CliRunner

from bot.cli.main import main
from tests.git import git
from tests.harness import clean_environment

FIXTURES = Path(__file__).with_name("487ee84")
MADE_AT = 1_798_270_079
_LONG_NUMBER = re.compile(r"(?<![\w.])(?:\d{10,13}(?:\.\d+)?|\d\.\d+e\+09)\b")  # SQLite dumps with exponents

# The clone's uncommitted work when the state was stored. Session alice made it, except for `todo.txt`.
STAGED = b"Round half even.\n"
WORK = {
    "refund.txt": b"Round half up.\r\nNo final newline.",
    "返金.dat": "返金\n".encode("cp932") + b"\0\xff",
    "todo.txt": b"A person wrote this.\n",
}


def fixture(name, **places):
    """The text with its places filled in, and its times moved as if it had just been written."""
    shift = int(time.time()) - MADE_AT

    def shifted(found):
        number = Decimal(found[0])
        for per_second in (1, 1000):
            if abs(number / per_second - MADE_AT) < 86_400:
                return str(number + shift * per_second)
        return found[0]

    text = _LONG_NUMBER.sub(shifted, (FIXTURES / name).read_text(encoding="utf-8"))
    return re.sub(r"@([A-Z]+)@", lambda found: str(places[found[1]]), text)


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def handoff(folder, *arguments, stdin=None, **settings):
    """Runs the command in this process, with no setting but the state folder and those given."""
    env = dict.fromkeys(os.environ) | clean_environment() | dict.fromkeys(["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"])
    env["HANDOFF_STATE_DIR"] = os.environ.get("HANDOFF_STATE_DIR")
    env |= {name: value and str(value) for name, value in settings.items()}
    with chdir(folder):
        return CliRunner().invoke(main, [*map(str, arguments)], stdin, env, catch_exceptions=False)


def restore_remote(folder):
    """A bare repository with the commits that the other fixtures name."""
    git(folder, "init", "--bare", "--initial-branch=main", "--object-format=sha1", "shop.git")
    git(folder / "shop.git", "fast-import", stdin=(FIXTURES / "history.fast-export").read_bytes())
    return folder / "shop.git"


def restore_github(gh, remote, name="acme/shop", installation=1):
    """The pull requests and comments under their old ids. A further copy gets a repository id of its own."""
    stored, new_ids = json.loads(fixture("github.json", GITHUB=gh.url)), itertools.count(10_000 * installation)
    hook, gh.webhook_url = gh.webhook_url, None

    def next_id_is(old):
        gh.next_id = itertools.chain([old], new_ids).__next__

    next_id_is(next(new_ids) if gh.repos else stored["id"])
    repo = gh.add_repo(name, installation)
    repo.mirror(remote)
    for pull in stored["pulls"]:
        pr = repo.open_pull(pull["branch"], pull["body"])
        for comment in pull["comments"]:
            next_id_is(comment["id"])
            pr.comment(comment["body"], comment["author"])
        if pull["merged"]:
            pr.merge()
    gh.webhook_url = hook
    return repo


class Clone:
    """A clone on the branch of pull request 2, with no state yet."""

    def __init__(self, gh, remote, name="shop"):
        self.remote, self.root = remote, remote.parent.resolve() / name
        self.settings = {"GITHUB_API_URL": gh.url, "GH_TOKEN": gh.user_token("dev")}
        url = "git@github.example:acme/shop.git"
        git(remote.parent, "clone", "-c", f"url.{remote.as_uri()}.insteadOf={url}", "-b", "api", url, self.root)

    def run(self, session, *arguments, stdin=None, **settings):
        return handoff(self.root, *arguments, stdin=stdin, **self.settings | {"HANDOFF_SESSION": session} | settings)

    def json(self, session, *arguments, **settings):
        return json.loads(self.run(session, *arguments, "--json", **settings).stdout)

    def commit(self, message):
        git(self.root, "commit", "--allow-empty", "--only", "-m", message)
        return git(self.root, "rev-parse", "HEAD")

    def restore_state(self, state):
        """The release named a clone's folder by the digest of its git directory. The other digests hold no path."""
        own = hashlib.sha256(os.fsencode(self.root / ".git")).hexdigest()[:16]
        for file in filter(Path.is_file, (FIXTURES / "state").rglob("*")):
            data = fixture(file, ROOT=self.root) if file.suffix == ".json" else file.read_bytes()
            write(state / str(file.relative_to(FIXTURES / "state")).replace("@CLONE@", own), data)
        git(self.root, "update-ref", "refs/handoff/cycle-pin", "origin/main")
        write(self.root / "refund.txt", STAGED)
        git(self.root, "add", "refund.txt")
        for name, data in WORK.items():
            write(self.root / name, data)


def restore_scripts(folder):
    """The console scripts as pip wrote them. An editable install keeps these when the code changes."""
    for name in ("handoff", "handoff-hook"):
        write(folder / name, fixture(f"bin/{name}", PYTHON=sys.executable)).chmod(0o755)
    return folder
