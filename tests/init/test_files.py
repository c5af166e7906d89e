"""What `init` writes, and what it leaves as it was."""

import codecs
import json
import re
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest

from bot.core.config.policy_file import read_policy
from bot.init.texts import INSTRUCTIONS
from tests.git import git

ALL = ("claude", "codex", "cursor", "copilot")
ROOT = Path(__file__).parents[2]
SCRIPTS = sysconfig.get_path("scripts")
SETTINGS = (".claude/settings.local.json", ".mcp.json", ".codex/hooks.json", ".cursor/hooks.json", ".cursor/mcp.json")
SETTINGS += (".github/hooks/handoff.json",)
TOML = '# mine\nmodel = "o"  # why\n\n[mcp_servers.other]\ncommand = "x"\n\n# about the screen\n[tui]\ntheme = "暗"\n'


def test_it_sets_up_once_and_can_be_undone(project):
    before = project.files()
    planned = project.init(*ALL, "--dry-run")["changes"]
    assert (project.files(), all(change.pop("diff") for change in planned)) == (before, True)
    assert project.init(*ALL)["changes"] == planned
    assert git(project.root, "ls-files", "--others", "--exclude-standard").split() == [
        ".github/handoff.yml",
        "AGENTS.md",
        "CLAUDE.md",
    ]
    assert project.init(*ALL)["changes"] == []
    project.init("--remove")
    assert (project.files(), [path.name for path in project.root.iterdir()]) == (before, [".git"])


def test_the_texts_are_those_of_the_docs(project):
    project.init("codex")
    recipe = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/reference/policy.md").read_text())[1]
    assert repr(read_policy((project.root / ".github/handoff.yml").read_bytes())) == repr(read_policy(recipe.encode()))
    assert (ROOT / "examples/AGENTS.md").read_text() == INSTRUCTIONS
    assert INSTRUCTIONS.isascii()
    assert len((project.root / "AGENTS.md").read_text().splitlines()) < 30


def test_codex_gets_what_its_sandbox_needs(project):
    project.init("codex")
    server = tomllib.loads((project.root / ".codex/config.toml").read_text())["mcp_servers"]["handoff"]
    assert (server["command"], server["args"], server["required"]) == (f"{SCRIPTS}/handoff", ["mcp"], True)
    assert {"GH_TOKEN", "HANDOFF_STATE_DIR", "SSH_AUTH_SOCK"} <= set(server["env_vars"])
    assert project.json(".codex/hooks.json")["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3


@pytest.mark.parametrize(("tool", "name"), [("claude", ".claude/settings.local.json"), ("codex", ".codex/hooks.json")])
def test_the_hook_sees_our_tools_and_comments(project, tool, name):
    project.init(tool)
    matcher = project.json(name)["hooks"]["PreToolUse"][0]["matcher"]
    seen = ["Bash", "mcp__handoff__push", "mcp__github__add_issue_comment", "mcp__github__merge_pull_request"]
    seen += ["mcp__gh__push_files", "mcp__gh__create_or_update_file", "mcp__gh__delete_file"]
    assert [name for name in (*seen, "TodoWrite", "mcp__github__get_issue") if re.search(matcher, name)] == seen


def test_committed_settings_get_no_path_and_still_start(project):
    for name in SETTINGS:
        project.write(name, "{}")
    project.write(".codex/config.toml", TOML)
    git(project.root, "add", "-A")
    project.init(*ALL)
    assert [path for path, data in project.files().items() if SCRIPTS.encode() in data] == []
    assert "required" not in (project.root / ".codex/config.toml").read_text()

    def output(*command):
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(project.home)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout

    hook = project.json(".cursor/hooks.json")["hooks"]["stop"][0]["command"]
    assert output("sh", "-c", hook) == "{}\n"
    for name in ("handoff", "handoff-hook"):
        project.write(project.home / ".local/bin" / name, f'#!/bin/sh\necho {name} "$@"\n').chmod(0o755)
    server = project.json(".mcp.json")["mcpServers"]["handoff"]
    assert (output("sh", "-c", hook), output(server["command"], *server["args"])) == ("handoff-hook\n", "handoff mcp\n")


def test_a_new_file_that_gitignore_brings_back_gets_no_path(project):
    project.write(".gitignore", "*.json\n!.mcp.json\n")
    project.init("claude")
    assert SCRIPTS not in (project.root / ".mcp.json").read_text()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *(("AGENTS.md", text) for text in (b"", b"no line end", b"a\r\nb\n", "規則\r\n".encode("cp932"))),
        ("AGENTS.md", "規則\r\n".encode("utf-16")),
        ("CLAUDE.md", codecs.BOM_UTF8 + b"# Rules\r\n"),
        (".codex/config.toml", b""),
        (".codex/config.toml", TOML.encode()),
        (".codex/config.toml", codecs.BOM_UTF8 + TOML.replace("\n", "\r\n").encode()),
        (".codex/config.toml", b'model = "o"\n# last\n'),
        (".mcp.json", codecs.BOM_UTF8 + b'{\r\n\t"note": "\\ud83d"\r\n}\r\n'),
    ],
)
def test_a_file_comes_back_byte_for_byte(project, name, data):
    file = project.write(name, data)
    project.init(*ALL)
    assert (file.read_bytes() != data, project.init(*ALL)["changes"]) == (True, [])
    project.init("--remove")
    assert file.read_bytes() == data


@pytest.mark.parametrize(
    "text", ['mcp_servers = { other = { command = "x" } }\n', 'mcp_servers.other.command = "x"\nmodel = "o"\n']
)
def test_other_ways_to_write_toml_keep_their_meaning(project, text):
    file = project.write(".codex/config.toml", text)
    project.init("codex")
    assert set(tomllib.loads(file.read_text())["mcp_servers"]) == {"other", "handoff"}
    project.init("--remove")
    assert tomllib.loads(file.read_text()) == tomllib.loads(text)


def test_what_the_user_adds_later_is_kept(project):
    project.init("codex")
    config = project.root / ".codex/config.toml"
    config.write_text(config.read_text().replace(SCRIPTS, "/old") + "tool_timeout_sec = 9  # slow\n# next\n[tui]\n")
    hooks = project.json(".codex/hooks.json")
    hooks["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "true"}]})
    project.write(".codex/hooks.json", json.dumps(hooks))
    agents = project.write("AGENTS.md", (project.root / "AGENTS.md").read_text().replace("Begin", "Old") + "Mine\n")
    policy = project.write(".github/handoff.yml", "mode: observe\n")
    assert [change["path"] for change in project.init()["changes"]] == ["AGENTS.md", ".codex/config.toml"]
    assert "tool_timeout_sec = 9  # slow" in config.read_text()
    project.init("--remove")
    assert [file.read_text() for file in (config, agents, policy)] == ["# next\n[tui]\n", "Mine\n", "mode: observe\n"]


def test_a_server_of_the_users_own_is_left_alone(project):
    text = '{"mcpServers": {"handoff": {"command": "uvx", "args": ["handoff", "mcp"]}}}'
    file = project.write(".mcp.json", text)
    assert any("was kept" in step for step in project.init("claude")["steps"])
    project.init("--remove")
    assert file.read_text() == text


@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_linked_instructions_get_one_block(project, link, target):
    file = project.write(target, "Rules\n")
    (project.root / link).symlink_to(target)
    project.init("claude")
    assert (file.read_text().count("handoff:begin"), "@AGENTS.md" in file.read_text()) == (1, False)
    project.init("--remove")
    assert ((project.root / link).is_symlink(), file.read_text()) == (True, "Rules\n")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *((".cursor/mcp.json", text) for text in ("{ // c\n}", "[]", '{"mcpServers": []}', '{"a": 1, "a": 2}')),
        (".mcp.json", b'{"a": "\xff"}'),
        (".codex/hooks.json", '{"hooks": {"Stop": {}}}'),
        (".codex/config.toml", "model = "),
        ("AGENTS.md", "<!-- handoff:begin -->\nMine\n"),
        (".cursor", "a file, not a folder"),
    ],
)
def test_one_bad_file_stops_everything(project, name, data):
    project.write(name, data)
    before = project.files()
    assert name in project.init(*ALL, exits=1)["error"]
    assert project.files() == before


def test_removing_one_tool_leaves_the_others_working(project):
    project.init("claude", "cursor")
    project.init("claude", "--remove")
    assert (project.init("--check")["tools"], (project.root / "CLAUDE.md").exists()) == (["cursor"], False)


def test_in_a_worktree_the_hook_of_codex_goes_to_the_main_checkout(project, monkeypatch):
    git(project.root, "commit", "--allow-empty", "-m", "First")
    git(project.root, "worktree", "add", "../side")
    monkeypatch.chdir("../side")
    project.init("codex")
    assert "SessionStart" in project.json(".codex/hooks.json")["hooks"]
    assert git(project.root, "status", "--porcelain") == ""
