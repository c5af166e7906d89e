"""The hook as the release installed it: its settings name its console script, which imports today's code."""

import json
import subprocess

import pytest

from tests.git import git
from tests.harness import clean_environment
from tests.released.release import WORK, fixture, restore_scripts, write

SETTINGS = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}
WIPE = "git checkout -- ."


@pytest.fixture
def scripts(tmp_path):
    return restore_scripts(tmp_path / "bin")


@pytest.fixture
def hook(clone, scripts, tmp_path):
    """Calls the command that a tool's settings give for an event, and returns its answer."""

    def call(tool, event, **message):
        [entry] = json.loads(fixture(f"hooks/{tool}.json", BIN=scripts))["hooks"][event]
        done = subprocess.run(
            ["sh", "-c", entry.get("hooks", [entry])[0]["command"]],
            input=json.dumps({"hook_event_name": event, "cwd": str(clone.root), **message}),
            cwd=clone.root,
            env=clean_environment() | {"HANDOFF_STATE_DIR": str(tmp_path / "state")},
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        assert done.stderr == ""  # a hook that fails to import something says so here, and exits 0
        assert done.returncode == 0
        answer = json.loads(done.stdout or "{}")
        return answer.get("hookSpecificOutput", answer)

    return call


def shell(session, command):
    return {"session_id": session, "tool_name": "Bash", "tool_input": {"command": command}}


@pytest.mark.parametrize("tool", ["claude", "codex"])
def test_it_denies_wiping_a_peers_work_and_keeps_a_copy(clone, hook, tool):
    answer = hook(tool, "PreToolUse", **shell("bob", WIPE))
    assert answer["permissionDecision"] == "deny"
    assert "refund.txt: changed by session alice" in answer["permissionDecisionReason"]
    assert WIPE in clone.json("bob", "folder", "snapshot", "--list")["snapshots"][0]["label"]


def test_it_denies_the_same_in_cursor(hook):
    answer = hook("cursor", "beforeShellExecution", conversation_id="bob", command=WIPE)
    assert answer["permission"] == "deny"
    assert "refund.txt: changed by session alice" in answer["agent_message"]


def test_it_lets_an_owner_discard_its_own_work(hook):
    assert hook("claude", "PreToolUse", **shell("alice", "git checkout -- refund.txt")) == {}


def test_it_denies_an_edit_to_a_file_that_changed_since_it_was_read(clone, hook):
    file = write(clone.root / "tax.txt", "Tax is 10%.\n")
    answer = hook("claude", "PreToolUse", session_id="alice", tool_name="Edit", tool_input={"file_path": str(file)})
    assert answer["permissionDecision"] == "deny"


def test_it_tells_a_new_session_who_is_here(hook):
    assert "Also working here: session alice" in hook("claude", "SessionStart", session_id="bob")["additionalContext"]


def test_it_tells_an_owner_how_to_get_wiped_work_back(clone, hook, scripts):
    git(clone.root, "reset", "--hard")
    notice = hook("claude", "PreToolUse", **shell("alice", "ls"))["additionalContext"]
    assert "refund.txt was wiped" in notice
    subprocess.run(["sh", "-c", f"{scripts}/{notice.split('`')[-2]}"], cwd=clone.root, timeout=60, check=True)
    assert (clone.root / "refund.txt").read_bytes() == WORK["refund.txt"]


@pytest.mark.parametrize("tool", SETTINGS)
def test_uninstall_finds_it(clone, scripts, tool):
    settings = write(clone.root / SETTINGS[tool], fixture(f"hooks/{tool}.json", BIN=scripts))
    clone.run("alice", "folder", "uninstall", tool)
    assert not settings.exists()
