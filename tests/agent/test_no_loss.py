"""A push loses no commit, and goes to no other branch than the work's."""

import subprocess

import pytest

from tests.agent.conftest import BRANCH
from tests.git import git


@pytest.fixture(autouse=True)
def may_force(team):
    team.pr.edit(body=team.text.replace("ACTIONS: push", "ACTIONS: push, force-push"))


def assert_never_forced(team, agent):
    tip = team.tip
    assert "--force" not in agent.json("push", "--pr", 1)["next"]
    assert agent.code("push", "--force", "--pr", 1) != 0
    assert team.tip == tip


def branches(team):
    return git(team.remote, "branch", "--format=%(refname:short)").split()


@pytest.mark.parametrize("move", [["checkout"], ["reset", "--hard"]])
def test_a_checkout_that_has_gone_to_the_default_branch_cannot_empty_the_work(team, agent, move):
    team.on_main()
    agent.git("fetch")
    agent.git(*move, "origin/main")
    assert_never_forced(team, agent)


def test_such_a_checkout_has_nothing_unpushed(team, agent):
    team.on_main()
    agent.git("fetch")
    agent.git("checkout", "origin/main")
    assert agent.code("to", "Cursor", "--pr", 1) == 0


def test_looking_at_a_peers_commit_is_not_having_it(team, agent):
    agent.git("switch", "--detach")
    mine, theirs = agent.commit(), team.on_branch()
    assert agent.code("sync", theirs) == 0
    agent.git("fetch")
    agent.git("checkout", theirs)
    agent.git("checkout", mine)
    assert_never_forced(team, agent)


@pytest.mark.parametrize("edited", [False, True])
def test_a_peers_merge_is_replaced_only_if_it_holds_no_edits(team, agent, edited):
    team.on_main()
    agent.git("pull", "--rebase", "origin", "main")
    team.update_branch()
    if edited:
        (team.owner.folder / "fix.txt").write_text("By hand")
        team.owner.git("add", "fix.txt")
        team.owner.git("commit", "--amend", "--no-edit")
        team.owner.git("push", "--force", "origin", BRANCH)
    assert agent.code("sync", team.tip) == 0
    assert agent.code("push", "--force") == (4 if edited else 0)


def test_half_a_rebase_is_not_pushed(team, agent):
    agent.commit("Mine", "other.txt")
    assert agent.code("push") == 0
    team.on_main("Theirs", "other.txt")
    subprocess.run(["git", "pull", "--rebase", "origin", "main"], cwd=agent.folder, capture_output=True, check=False)
    assert agent.code("push", "--force", "--pr", 1) == 7


def test_a_stacked_branchs_work_does_not_land_on_its_parent(team, agent):
    team.owner.git("switch", "-c", "stacked", BRANCH)
    team.owner.commit("Stacked")
    team.owner.git("push", "origin", "stacked")
    agent.git("fetch")
    agent.git("switch", "--detach", "origin/stacked")
    agent.commit()
    assert (agent.code("push"), team.tip) == (1, team.handed)


def test_a_published_branch_that_is_renamed_keeps_its_place(team):
    agent = team.clone("agent")
    agent.git("switch", "-c", "next")
    agent.commit()
    assert agent.code("push") == 0
    pr = team.repo.open_pull("next", agent.run("template", "--allow", "push").stdout)
    agent.git("branch", "-m", "better")
    sha = agent.commit()
    assert agent.code("push") == 0
    assert sha in pr.comments[-1].body
    assert branches(team) == [BRANCH, "main", "next"]


def test_the_default_actions_do_not_reach_the_default_branch(team):
    team.set_policy("require_header: false\ndefault_actions: [push]")
    team.repo.open_pull("main", "Release", base=BRANCH)
    agent = team.clone("agent", branch="main")
    agent.commit()
    assert [agent.code("accept"), agent.code("push")] == [0, 5]


def test_a_replaced_session_is_not_advised_back_in(team, agent):
    team.pr.comment("/handoff to Cursor\nAUTHORIZED_ACTIONS: push")
    team.pr.comment(f"/handoff sync {team.on_branch()}")
    for command in (["check", "read"], ["accept", "--expect", team.handed]):
        assert agent.json(*command)["next"].startswith("Stop")
    assert "Unless it was handed back to you, stop" in agent.run("accept").output
