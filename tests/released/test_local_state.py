"""The release's pins, cycle, locks, tickets, snapshots and records under today's commands."""

import pytest

from tests.git import git
from tests.released.release import FIXTURES, STAGED, WORK, Clone, handoff, write

TICKET = next(FIXTURES.glob("state/*/tickets/*")).stem
SNAPSHOT = next(FIXTURES.glob("state/*/snapshots/records/*")).stem


@pytest.fixture
def pr(gh, clone):
    return gh.names["acme/shop"].pulls[2]


@pytest.fixture
def rival_head(gh, clone, pr):
    """A rival has pushed and brought the header up to date, so only a pin can tell."""
    rival = Clone(gh, clone.remote, "rival")
    head = rival.commit("Get there first")
    git(rival.root, "push")
    pr.repo.refresh()
    pr.comment(f"/handoff sync {head}")
    return head


def test_a_pin_lets_a_push_through_and_its_comment_is_reused(clone, pr):
    comments = list(pr.comments)
    head = clone.commit("Add the tests")
    assert clone.json("codex-1", "push")["status"] == "OK"
    assert git(clone.remote, "rev-parse", "api") == head
    assert pr.comments == comments
    assert comments[-1].body.startswith(f"/handoff sync {head}")


def test_a_pin_refuses_a_moved_head(clone, rival_head):
    git(clone.root, "fetch")
    git(clone.root, "reset", "--soft", rival_head)
    clone.commit("Add the tests")
    assert clone.json("codex-1", "push")["status"] == "BLOCKED_STALE_STATE"
    assert git(clone.remote, "rev-parse", "api") == rival_head


def test_a_pin_is_found_from_outside_the_clone(clone, rival_head, tmp_path):
    check = ["check", "--repo", "acme/shop", "--pr", 2, "--session"]
    assert handoff(tmp_path, *check, "codex-1", **clone.settings).exit_code == 4
    assert handoff(tmp_path, *check, "codex-2", **clone.settings).exit_code == 0


def test_a_pin_remembers_its_executor(clone, pr):
    pr.comment("/handoff set EXECUTOR: Cursor")
    assert clone.json("codex-1", "check")["status"] == "BLOCKED_AUTHORITY"


def test_a_staged_cycle_applies(clone):
    status = clone.json("chat", "cycle", "status")
    assert status["submissions"] == {"judge": "上限は月ごと。\n"}
    assert status["corrections"] == ["The limit is per month."]
    assert "Decide." in clone.run("chat", "cycle", "read", "judge").stdout
    assert "pricing ideas" in clone.run("chat", "cycle", "stage").stdout
    assert clone.json("chat", "cycle", "apply")["phase"] == "idle"
    assert git(clone.remote, "show", "main:records/limits.md") == "上限は月ごと。\r"
    assert git(clone.remote, "show", "main:ops/state.md") == "Limits are settled."


def test_a_lock_collides(clone):
    refusal = clone.json("bob", "folder", "lock", "database")
    assert refusal["status"] == "BLOCKED_COLLISION"
    assert refusal["holder"] == "alice"
    assert "running migrations" in refusal["error"]


def test_the_default_state_folder_is_where_it_was(clone, tmp_path):
    (tmp_path / "state").rename(tmp_path / "handoff")
    refusal = clone.json("bob", "folder", "lock", "database", HANDOFF_STATE_DIR=None, XDG_STATE_HOME=tmp_path)
    assert refusal["status"] == "BLOCKED_COLLISION"


def test_a_ticket_writes_back_only_onto_what_was_handed_over(clone, tmp_path):
    write_back = ["folder", "write-back", TICKET, f"refund.txt={write(tmp_path / 'answer', 'Round up.')}"]
    write(clone.root / "new.txt", "It did not exist when the ticket was made.")
    assert clone.json("alice", *write_back)["paths"] == ["new.txt"]
    (clone.root / "new.txt").unlink()
    assert clone.json("alice", *write_back)["status"] == "OK"
    assert (clone.root / "refund.txt").read_text() == "Round up."


def test_a_snapshot_restores_byte_for_byte(clone):
    git(clone.root, "reset", "--hard")
    git(clone.root, "clean", "--force")
    assert [found["id"] for found in clone.json("alice", "folder", "snapshot", "--list")["snapshots"]] == [SNAPSHOT]
    assert clone.json("alice", "folder", "restore", SNAPSHOT)["status"] == "OK"
    assert {name: (clone.root / name).read_bytes() for name in WORK} == WORK
    assert f"{git(clone.root, 'show', ':refund.txt')}\n" == STAGED.decode()


def test_records_say_whose_change_it_is(clone):
    scan = clone.json("bob", "folder", "scan")
    owners = {file["path"]: file["owners"] for file in scan["files"] if file["uncommitted"]}
    assert owners == {"refund.txt": ["alice"], "返金.dat": ["alice"], "todo.txt": []}
    assert scan["sessions"] == {"alice": str(clone.root)}
