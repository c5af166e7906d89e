import os
from pathlib import Path

import pytest

from tests.cycle.world import OURS, STATE, World, only_in_a_clone
from tests.git import IDENTITY, git

STALE = "BLOCKED_STALE_STATE"


def test_apply_makes_one_commit_on_the_live_tip_and_leaves_the_checkout_alone(world):
    world.rival({"run.sh": "old\n"}, mode="100755")
    world.begin()
    git(world.clone, "config", "core.autocrlf", "true")
    (world.clone / "README.md").write_text("Mine.\n")
    git(world.clone, "add", "README.md")
    files = {"記録/第 1 回=案.md": "決定\r\n".encode("cp932"), "records/[a]*.bin": bytes(range(256)), "empty": b""}
    adds = [word for path, data in files.items() for word in ("--add", f"{path}={world.file(data)}")]
    world.run("read", "--record", "run.sh")
    assert "+決定" in world.run("stage", *adds, "--update", f"./run.sh={world.file('new')}")["diff"]
    tip = world.rival({"other.md": "Unrelated.\n"})

    def checkout():
        branches = git(world.clone, "for-each-ref", "refs/heads")
        return (world.clone / ".git/index").read_bytes(), branches, set(world.clone.iterdir())

    before = checkout()
    result = world.run("apply")
    assert (result["phase"], result["commit"]) == ("idle", world.tip())
    assert git(world.remote, "rev-parse", "main^") == tip
    assert set(git(world.remote, "diff", "--name-only", "-z", tip, "main").split("\0")[:-1]) == {*files, "run.sh"}
    assert {path: world.show(path) for path in files} == files
    assert git(world.remote, "ls-tree", "main", "run.sh").startswith("100755")
    assert checkout() == before


def test_bad_destinations_and_files_leave_the_stage_as_it_was(staged, place):
    staged.run("discard")
    staged.rival({"link": "ops"}, mode="120000")
    staged.begin()
    before = staged.stage()["diff"]
    (staged.clone / "out").symlink_to(staged.folder)
    file = staged.file("x")
    cases = {
        "/etc/x": "absolute",
        "a/../../x": "`..`",
        ".git/config": ".git",
        "a/.GIT/x": ".git",
        "link/x": "link is a symbolic link",
        "ops": "is a folder",
        "new/": "names a folder",
        "README.md/x": "README.md is a file",
        "records/old.md": "never overwrites",
    }
    if place == "clone":
        cases["out/x"] = "symbolic link"
    for path, said in cases.items():
        assert said in staged.refusal("stage", "--add", f"{path}={file}")
    assert "twice" in staged.refusal("stage", "--add", f"a={file}", "--update", f"./a={file}")
    assert "a file and a folder" in staged.refusal("stage", "--add", f"a={file}", "--add", f"a/b={file}")
    assert "Use --add" in staged.refusal("stage", "--update", f"a={file}")
    assert "Cannot read none" in staged.refusal("stage", "--add", "a=none")
    assert "DEST=FILE" in staged.refusal("stage", "--add", "a")
    assert staged.run("stage")["diff"] == before


def test_a_cycle_can_end_without_a_commit_if_that_is_said(running):
    assert "--omit" in running.refusal("stage")
    running.run("stage", "--omit", "nothing was adopted")
    assert (running.run("apply")["phase"], running.tip()) == ("idle", running.first)


@pytest.mark.parametrize(
    "files",
    [
        {"ops/state.md": STATE.replace("step 1", "dropped 1")},
        {"ops/state.md": None},
        {"records/new/1.md": "Theirs.\n"},
        {"records/new": "A file where a folder is needed.\n"},
        {"records/new/1.md/inside": "A folder where a file is needed.\n"},
    ],
)
def test_a_rivals_edit_is_never_overwritten(staged, files):
    tip = staged.rival(files)
    assert "--onto-tip" in staged.refusal("apply", expect=STALE)
    assert "cannot be merged" in staged.refusal("stage", "--onto-tip", expect=STALE)
    staged.refusal("apply", "--to", "results", expect=STALE)
    assert (staged.tip(), staged.tip("results"), staged.run("status")["phase"]) == (tip, None, "staged")


def test_onto_tip_merges_as_often_as_the_branch_moves(staged):
    for theirs in ("nine", "NINE"):
        staged.rival({"ops/state.md": STATE.replace("step 9", theirs)})
        staged.refusal("apply", expect=STALE)
        staged.run("stage", "--onto-tip")
    staged.run("apply")
    assert staged.show("ops/state.md").decode() == OURS.replace("step 9", "NINE")


def test_a_conflict_is_settled_by_naming_the_commit_that_was_taken_in(staged):
    staged.rival({"ops/state.md": "Rewritten.\n"})
    resolved = staged.refusal("stage", "--onto-tip", expect=STALE).split()[-2:]
    staged.stage("--onto-tip", *resolved, state="Rewritten, and done.\n")
    staged.run("apply")
    assert staged.show("ops/state.md") == b"Rewritten, and done.\n"


@pytest.mark.parametrize(("path", "status", "commits"), [("other.md", "OK", 1), ("ops/state.md", STALE, 0)])
def test_a_push_that_lands_between_the_check_and_ours(staged, path, status, commits):
    theirs = staged.rival({path: "Theirs.\n"}, branch="waiting")
    staged.move_before_push(theirs)
    staged.run("apply", expect=status)
    assert (staged.show(path), len(staged.our_commits())) == (b"Theirs.\n", commits)


def test_a_protected_branch_is_reached_through_a_squash_merge_again_and_again(staged):
    staged.protect()
    assert "--to" in staged.refusal("apply")
    commit = staged.run("apply", "--to", "results")["commit"]
    assert staged.run("apply", "--to", "results")["commit"] == commit == staged.tip("results")
    assert "not been merged" in staged.refusal("apply", expect="BLOCKED_PHASE")
    assert staged.run("status")["pushed_to"] == "results"
    staged.squash("results")
    staged.rival({"ops/state.md": "Edited after the merge.\n"})
    result = staged.run("apply")
    assert (result["phase"], result["changed_since"]) == ("idle", ["ops/state.md"])
    for path in ("records/2.md", "records/3.md"):
        staged.begin()
        for text in ("Draft.", "Final."):
            staged.run("stage", "--add", f"{path}={staged.file(text)}")
            staged.run("apply", "--to", "results")
        assert git(staged.remote, "merge-base", "main", "results") == staged.tip()
        assert git(staged.remote, "diff", "--name-only", "main", "results") == path
        staged.squash("results")
        assert (staged.run("apply")["phase"], staged.show(path)) == ("idle", b"Final.")


def test_to_replaces_only_this_cycles_own_commit(staged, place):
    theirs = staged.rival({"theirs.md": "Theirs.\n"}, branch="taken")
    staged.refusal("apply", "--to", "taken", expect="BLOCKED_COLLISION")
    assert "not a valid branch" in staged.refusal("apply", "--to", "a b")
    staged.run("apply", "--to", "results")
    staged.stage(record="Second.\n")
    staged.run("apply", "--to", "results")
    assert staged.show("records/new/1.md", "results") == b"Second.\n"
    assert len(staged.our_commits("results")) == (1 if place == "clone" else 2)  # The server never forces.
    review = staged.rival({"review.md": "A fix.\n"}, branch="results")
    staged.stage(record="Third.\n")
    staged.refusal("apply", "--to", "results", expect="BLOCKED_COLLISION")
    assert (staged.tip("taken"), staged.tip("results")) == (theirs, review)
    staged.squash("results")
    staged.run("stage", "--onto-tip")
    staged.run("apply", "--to", "main")
    assert staged.show("records/new/1.md") == b"Third.\n"


def test_an_unmerged_branch_of_a_discarded_cycle_is_kept(staged):
    commit = staged.run("apply", "--to", "results")["commit"]
    kept = staged.kept(staged.run("discard")["copy"])
    assert (kept["staged/ops/state.md"], kept["submissions/judge.md"]) == (OURS, "A verdict.\n")
    staged.begin()
    staged.stage(record="Other.\n")
    staged.refusal("apply", "--to", "results", expect="BLOCKED_COLLISION")
    assert staged.tip("results") == commit


@only_in_a_clone
def test_the_pin_and_the_stage_survive_garbage_collection(world):
    world.rival({"ops/state.md": "Known only to the pin.\n"})
    world.begin()
    away = world.remote.rename(world.folder / "away")
    git(world.clone, "gc", "-q", "--prune=now")
    assert "-Known only to the pin." in world.stage(state="Rewritten.\n")["diff"]
    git(world.clone, "gc", "-q", "--prune=now")
    world.refusal("apply", expect="UNVERIFIED")
    away.rename(world.remote)
    world.run("apply")
    assert world.show("ops/state.md").decode() == "Rewritten.\n"


@pytest.mark.parametrize("option", ["--depth=1", "--single-branch", "--filter=blob:none"])
@only_in_a_clone
def test_narrow_clones_on_another_branch(world, option):
    git(world.remote, "config", "uploadpack.allowFilter", "true")
    world.rival({"side.md": "Side.\n"}, branch="side")
    world.cwd = world.folder / "narrow"
    git(world.folder, "clone", "-q", option, "--branch=side", world.remote.as_uri(), world.cwd)
    world.rival({"README.md": "Later.\n"})
    world.begin()
    world.stage()
    world.rival({"README.md": "Later still.\n"})
    assert world.run("apply")["commit"] == world.tip()


@only_in_a_clone
def test_a_subfolder_of_a_detached_worktree_finishes_the_cycle_of_another_branch(world):
    world.rival({"side.md": "Side.\n"}, branch="side")
    world.begin("--branch", "side")
    git(world.clone, "worktree", "add", "-q", "--detach", world.folder / "second")
    world.cwd = world.folder / "second/ops"
    (world.cwd / "draft.md").write_text("Draft.\n")
    world.run("stage", "--add", "records/draft.md=draft.md")
    world.run("apply")
    assert (world.show("records/draft.md", "side"), world.tip()) == (b"Draft.\n", world.first)


@only_in_a_clone
def test_without_a_git_identity(staged):
    Path(os.environ["GIT_CONFIG_GLOBAL"]).write_text("[user]\nuseConfigOnly = true\n")
    assert "git config user.email" in staged.refusal("apply")
    assert staged.run("status")["phase"] == "staged"


def test_to_does_not_move_a_long_lived_branch_that_is_merely_behind(staged):
    git(staged.remote, "branch", "production", "main")
    staged.rival({"unreleased.md": "Not yet.\n"})
    staged.refusal("apply", "--to", "production", expect="BLOCKED_COLLISION")
    assert staged.tip("production") == staged.first


def test_a_proposal_that_was_turned_down_is_not_pushed_directly(staged):
    staged.run("apply", "--to", "results")
    git(staged.remote, "branch", "-D", "results")
    staged.refusal("apply", expect="BLOCKED_PHASE")
    assert staged.tip() == staged.first


def test_what_a_later_stage_leaves_out_is_in_the_copy(staged):
    staged.run("stage", "--omit", "all of it")
    assert staged.kept(staged.run("apply")["copy"])["unstaged/2/ops/state.md"] == OURS


@only_in_a_clone
def test_a_repository_with_sha_256_ids(tmp_path, world):
    world = World(tmp_path / "wide")
    world.create("--object-format=sha256")
    world.begin()
    world.stage()
    assert [world.run("apply")["commit"]] == world.our_commits()
    assert len(world.tip()) == 64


def test_a_proposal_is_found_behind_a_merge_commit_and_later_edits(staged):
    proposed = staged.run("apply", "--to", "results")["commit"]
    main = staged.rival({"other.md": "Unrelated.\n"})
    tree = git(staged.remote, "rev-parse", staged.rival({"other.md": "Unrelated.\n"}, "results") + "^{tree}")
    merge = git(staged.remote, *IDENTITY, "commit-tree", "-m", "Merge", "-p", main, "-p", proposed, tree)
    git(staged.remote, "update-ref", "refs/heads/main", merge)
    staged.rival({"ops/state.md": "Edited after the merge.\n"})
    assert staged.run("apply")["commit"] == merge


def test_the_diff_is_one_that_git_applies(running):
    diff = running.stage(record="No newline", state=STATE.replace("step 9\n", "a\rb\r\nlast"))["diff"]
    git(running.clone, "apply", stdin=diff.encode())
    running.run("apply")
    assert all(
        (running.clone / path).read_bytes() == running.show(path) for path in ("ops/state.md", "records/new/1.md")
    )


def test_after_a_refused_stage_the_advice_is_not_to_apply_the_earlier_one(staged):
    diff = staged.run("stage")["diff"]
    assert "staged before still is" in staged.refusal("stage", "--add", f"README.md={staged.file('Corrected.')}")
    assert "apply" not in staged.run("status")["next"]
    assert (staged.run("stage")["diff"], staged.run("status")["next"]) == (diff, "handoff cycle apply")


@pytest.mark.parametrize(("option", "status"), [("--add", STALE), ("--append", "BLOCKED_PHASE")])
def test_a_proposal_that_was_edited_and_merged_is_not_advised_again(running, option, status):
    running.run("stage", option, f"log.md={running.file('A tpyo.')}")
    running.run("apply", "--to", "review")
    assert "discard" not in running.refusal("apply", expect="BLOCKED_PHASE")
    running.rival({"log.md": "A typo.\n"}, branch="review")
    running.squash("review")
    assert "handoff cycle discard" in running.run("apply", expect=status)["next"].splitlines()[0]


@only_in_a_clone
def test_an_update_from_a_file_is_written_byte_for_byte(running):
    state = "完了しました。\r\n".encode("cp932")
    running.stage(state=state)
    running.run("apply")
    assert running.show("ops/state.md") == state
