"""`apply` is killed by a stand-in for git, so that the product needs no hook for it."""

import itertools
import os
import shutil
import signal
import subprocess

import pytest

from tests.cycle.world import OURS, only_in_a_clone
from tests.harness import HANDOFF

pytestmark = [only_in_a_clone, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
KILL = "kill -9 $PPID; exit 1"
# A kill at a call that only reads objects, or writes a blob or a tree, is the same as a kill at the next one.
STEPS = """case $3 in
  ls-tree|cat-file|rev-parse|rev-list|merge-base|config|check-ref-format|hash-object|mktree) exec "$GIT" "$@";;
  push|update-ref) tick; "$GIT" "$@" && tick;;
  *) tick; exec "$GIT" "$@";;
esac"""


def killed_apply(world, script, *options):
    """Whether it was killed. A fork, since starting Python anew for every step would take most of the time."""
    path = world.wrapped_git(script)
    if not (child := os.fork()):
        try:
            os.environ["PATH"] = path
            world.invoke("apply", *options)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


@pytest.mark.parametrize("branch", ["main", "results"])
def test_killed_at_any_step_and_run_again_it_commits_once(staged, branch):
    options = () if branch == "main" else ("--to", branch)
    folders = (staged.remote, staged.clone / ".git", staged.folder / "state")
    for number, folder in enumerate(folders):
        shutil.copytree(folder, staged.folder / f"saved{number}")
    calls, pushed = staged.folder / "calls", set()
    for step in itertools.count():
        calls.write_text("0\n")
        tick = f'tick() {{ read n < "{calls}"; echo $((n + 1)) > "{calls}"; [ $n != {step} ] || {{ {KILL}; }}; }}'
        if not killed_apply(staged, f"{tick}\n{STEPS}", *options):
            break
        pushed.add(staged.tip(branch) not in (None, staged.first))
        if step % 2:
            staged.rival({"other.md": "On top.\n"}, branch if staged.tip(branch) else "main")
        staged.run("apply", *options)
        assert len(staged.our_commits(branch)) == 1
        assert staged.show("ops/state.md", branch).decode() == OURS
        for number, folder in enumerate(folders):
            shutil.rmtree(folder)
            shutil.copytree(staged.folder / f"saved{number}", folder)
    assert pushed == {False, True}


def kill_at_push(*, arrives):
    push = '"$GIT" "$@"; ' if arrives else ""
    return f'[ "$3" = push ] && {{ {push}{KILL}; }}\nexec "$GIT" "$@"'


def interrupt(world, *, arrives):
    assert killed_apply(world, kill_at_push(arrives=arrives))


def test_a_push_that_arrived_is_not_repeated_by_staging_again_or_by_a_rivals_edit(staged):
    environment = os.environ | {"PATH": staged.wrapped_git(kill_at_push(arrives=True))}
    done = subprocess.run([HANDOFF, "cycle", "apply"], cwd=staged.clone, env=environment, check=False)
    assert done.returncode == -signal.SIGKILL
    commit = staged.tip()
    tip = staged.rival({"ops/state.md": "Edited on top.\n", "records/new/1.md": None})
    assert "already reached main" in staged.stage(record="Second.\n", expect="BLOCKED_PHASE")["error"]
    assert (staged.run("apply")["commit"], staged.tip()) == (commit, tip)


def test_a_push_that_did_not_arrive_can_be_staged_anew(staged):
    interrupt(staged, arrives=False)
    staged.stage(record="Second.\n")
    staged.run("apply")
    assert (len(staged.our_commits()), staged.show("records/new/1.md")) == (1, b"Second.\n")


def test_discard_says_that_the_push_arrived(staged):
    interrupt(staged, arrives=True)
    assert "already reached main" in staged.invoke("discard").stdout
    assert len(staged.our_commits()) == 1


def test_a_failed_read_back_admits_the_push_and_keeps_the_cycle(staged):
    away = staged.folder / "away"
    cut = f'[ "$3" = push ] && {{ "$GIT" "$@"; mv "{staged.remote}" "{away}"; exit; }}'
    os.environ["PATH"] = staged.wrapped_git(f'{cut}\nexec "$GIT" "$@"')
    assert staged.run("apply", expect="UNVERIFIED")["mutation"] == "PERFORMED"
    assert "unknown whether" in staged.run("status")["note"]
    away.rename(staged.remote)
    assert [staged.run("apply")["commit"]] == staged.our_commits()


@pytest.mark.parametrize("arrives", [True, False])
def test_an_interrupted_entry_is_written_once(running, arrives):
    running.run("stage", "--append", "records/old.md=-", stdin="Ours.\n")
    interrupt(running, arrives=arrives)
    running.rival({"records/old.md": running.show("records/old.md") + b"Theirs.\n"})
    running.run("apply")
    assert sorted(running.show("records/old.md").splitlines()) == [b"An old record.", b"Ours.", b"Theirs."]
