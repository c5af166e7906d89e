"""The release's commands, exit codes, JSON keys, settings and policy keys. A later version may only add to them.

`commands.json` and `results.json` hold what `commands` and `tour` returned at the release. The routes and the status
context are held in `test_server.py`, which has a server running.
"""

import json
import socket

import click
import pytest

from bot.cli.main import main
from tests.git import git
from tests.harness import HANDOFF, Server, header
from tests.released.release import Clone, fixture, handoff, restore_github, restore_remote, write

POLICY = """
mode: observe
exempt_authors: [robot]
trusted_authors: [agent]
roles: {implementer: {may: [edit]}}
risk: {low: ["docs/**"], standard: ["*"], high: ["migrations/**"]}
"""


def commands(command=main, name="handoff", parent=None):
    """For each command, what it accepts and what it requires. An argument is known by its position."""
    context = command.make_context(name, [], parent, resilient_parsing=True)
    parameters = command.get_params(context)
    arguments = [parameter for parameter in parameters if isinstance(parameter, click.Argument)]
    accepts, requires = [], []
    for parameter in parameters:
        about = parameter.to_info_dict()
        positional = parameter in arguments
        for spelling in [f"argument {arguments.index(parameter) + 1}"] if positional else sorted(parameter.opts):
            accepts.append(spelling if positional or about["is_flag"] else f"{spelling} VALUE")
            accepts += [f"{spelling} repeats"] * (parameter.multiple or parameter.nargs == -1)
            accepts += [f"{spelling} may be {choice}" for choice in about["type"].get("choices", ())]
            accepts += [f"{spelling} defaults to {about['default']}"] * bool(about["default"])
            requires += [spelling] * parameter.required
    found = {name: {"accepts": accepts, "requires": requires}}
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= commands(command.get_command(context, child), f"{name} {child}", context)
    return found


def keys(value, path=""):
    """The path of every key at any depth, and for a value that is not null also `path:type`."""
    if isinstance(value, dict):
        return {path}.union(*(keys(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return {f"{path}[]"}.union(*(keys(item, f"{path}[]") for item in value))
    kinds = {str: "string", bool: "boolean", int: "number", float: "number"}
    return {path} if value is None else {path, f"{path}:{kinds[type(value)]}"}


def tour(gh, folder):
    """Runs each command that takes `--json` to a success and to its refusals."""
    remote, results = restore_remote(folder), {}
    repo = restore_github(gh, remote)
    clone = Clone(gh, remote)
    text = write(folder / "text.md", "Settled.\n")

    def step(line, *arguments, session="alice", stdin=None, at=None, **settings):
        """`line` is a command, and after a `#` what sets this run apart."""
        words = [*line.partition("#")[0].split(), *arguments, "--json"]
        done = handoff(at or clone.root, *words, stdin=stdin, HANDOFF_SESSION=session, **clone.settings | settings)
        result = json.loads(done.stdout or "{}")
        results[line] = {"exit": done.exit_code, "status": result.get("status"), "keys": keys(result) - {""}}
        return result

    step("parse", stdin=header("not a commit", NEXT_ACTION="test"))
    step("parse missing.md")
    step("parse --no-such-flag")
    step("config check -", stdin=POLICY)
    step("config check - # unknown key", stdin="no_such_key: 1")
    step("config check # no file")

    step("template pay-3 --predecessor pay-2 --executor Codex --role implementer --allow edit")
    step("template # outside a clone", at=folder)
    step("resume pay-1")
    step("resume unknown-1")
    step("check push")
    step("check deploy")
    step("check --header - # no ID", stdin=f"CURRENT_HEAD_SHA: {repo.pulls[2].head}")
    step("check # GitHub is down", GITHUB_API_URL="http://127.0.0.1:9")
    repo.pulls[3].author = "dependabot[bot]"
    repo.pulls[3].edit("No header.")
    step("check --pr 3 # exempt")
    clone.commit("Add the tests")
    step("push # not accepted")
    step("accept # stale", "--expect", git(remote, "rev-parse", "main"))
    step("accept")
    step("accept # a rival", session="bob")
    step("push")
    repo.refresh()
    step("push # a rival", session="bob")

    for name in ("start", "read judge", "submit judge", "correct text", "stage", "apply", "discard"):
        step(f"cycle {name} # idle", stdin="text")
    step("cycle status # idle")
    step("cycle status # outside a clone", at=folder)
    step("cycle prepare --with jugde")
    step("cycle prepare --with judge --record records/first.md")
    step("cycle start")
    step("cycle prepare # running")
    step("cycle read judge")
    step("cycle correct text")
    step("cycle stage --omit text # an output is missing")
    step("cycle submit judge", text)
    step("cycle stage", "--add", f"records/new.md={text}", "--update", f"ops/state.md={text}", "--omit", "text")
    step("cycle status")
    step("cycle apply --to api")
    step("cycle apply --to review")
    step("cycle apply # not merged")
    step("cycle apply --to main")
    step("cycle prepare")
    git(remote, "update-ref", "refs/heads/main", "main~")
    step("cycle start # moved")
    step("cycle prepare # again")
    step("cycle start # again")
    step("cycle stage # again", "--update", f"ops/state.md={write(folder / 'other.md', 'Reopened.')}")
    git(remote, "update-ref", "refs/heads/main", "review")
    step("cycle apply # moved")
    step("cycle stage --onto-tip # conflict")
    step("cycle discard")

    step("folder install claude")
    step("folder uninstall claude")
    write(clone.root / "refund.txt", "Round up.\n")
    step("folder claim refund.txt")
    step("folder lock database")
    step("folder lock database # held", session="bob")
    step("folder unlock database # held", session="bob")
    step("folder scan")
    step("folder scan # foreign", session="bob")
    step("folder unlock database")
    snapshot = step("folder snapshot")["id"]
    step("folder snapshot --list")
    ticket = step("folder delegate refund.txt")["ticket"]
    git(clone.root, "reset", "--hard")
    step("folder write-back # changed", ticket, f"refund.txt={text}")
    step("folder restore", snapshot)
    step("folder write-back", ticket, f"refund.txt={text}")
    step("folder restore # conflict", snapshot)
    step("folder note NOTES.md --section Refunds", stdin="Half up.")
    step("folder note README.md/NOTES.md --section Refunds", stdin="Half up.")
    step("folder stand-down --finding text")
    step("folder worktree own")
    outside = ["install claude", "uninstall claude", "claim a", "snapshot", "restore a", "delegate a", "worktree a"]
    for name in [*outside, "stand-down"]:
        step(f"folder {name} # outside a clone", at=folder)

    app = gh.env | {"HANDOFF_DATA_DIR": folder / "data"}
    step("stats # no database", **app)
    step("reindex # no credentials", HANDOFF_DATA_DIR=folder / "data")
    step("doctor # no credentials", HANDOFF_DATA_DIR=folder / "data")
    step("doctor", **app)
    step("reindex", **app)
    step("stats", **app)
    return results


def test_every_command_takes_what_it_took_and_requires_no_more():
    then, now = json.loads(fixture("commands.json")), commands()
    assert then.keys() - now.keys() == set()
    assert [(name, it) for name in then for it in then[name]["accepts"] if it not in now[name]["accepts"]] == []
    assert [(name, it) for name in then for it in now[name]["requires"] if it not in then[name]["requires"]] == []


def test_every_command_ends_as_it_did_and_keeps_its_keys(gh, tmp_path, own_git):
    then, now = json.loads(fixture("results.json")), tour(gh, tmp_path)
    assert {line: now[line]["status"] for line in then} == {line: then[line]["status"] for line in then}
    assert {line: now[line]["exit"] for line in then} == {line: then[line]["exit"] for line in then}
    assert [(line, key) for line in then for key in then[line]["keys"].split() if key not in now[line]["keys"]] == []


@pytest.mark.parametrize(
    "name",
    [
        "PORT",
        "DATABASE_URL",
        "GITHUB_API_URL",
        "HANDOFF_PUBLIC_URL",
        "HANDOFF_SWEEP_SECONDS",
        "HANDOFF_WORKER_TIMEOUT_SECONDS",
    ],
)
def test_a_server_setting_is_read(tmp_path, name):
    """The tour depends on the credentials and the data folder."""
    assert f"{name} is not valid" in handoff(tmp_path, "doctor", HANDOFF_DATA_DIR=tmp_path, **{name: "?"}).output


def test_the_host_is_read(gh, tmp_path):
    """A port that is taken makes the server name its address at once."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server = Server(gh, tmp_path, executable=HANDOFF, HOST="localhost", PORT=str(taken.getsockname()[1])).launch()
        try:
            server.process.wait(60)
        finally:
            server.kill()
    assert "localhost" in server.log


def test_the_key_may_be_given_by_its_path(gh, tmp_path):
    gh.add_repo("acme/shop")
    key = {"PRIVATE_KEY": None, "PRIVATE_KEY_PATH": write(tmp_path / "key", gh.private_key)}
    assert handoff(tmp_path, "doctor", HANDOFF_DATA_DIR=tmp_path, **gh.env | key).exit_code == 0


def test_the_token_and_the_repository_may_come_from_the_environment(clone, tmp_path):
    settings = clone.settings | {"GH_TOKEN": None, "GITHUB_TOKEN": clone.settings["GH_TOKEN"], "GH_REPO": "acme/shop"}
    assert handoff(tmp_path, "check", "--pr", 2, **settings).exit_code == 0


def test_each_session_variable_is_read(clone):
    for name in ("HANDOFF_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"):
        assert clone.json(None, "folder", "lock", name, **{name: "carol"})["session"] == "carol"
