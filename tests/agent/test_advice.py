"""An agent that does whatever each `Next:` line says arrives at a pass or a stop, and harms nothing on the way."""

import re
import shlex

import pytest

from tests.agent.conftest import BRANCH
from tests.git import git
from tests.harness import header

GRANTS = "AUTHORIZED_ACTIONS: push, force-push, deploy"


def follow(team, agent, command):
    """Returns "pass" or "stop"."""
    said = []
    while (result := agent.json(*command))["status"] not in ("OK", "EXEMPT"):
        step = result["next"]
        assert step not in said, f"a loop: {said}"
        said.append(step)
        if step.startswith("Stop") or not (commands := commands_in(team, step)):
            assert "tell the user" in step
            return "stop"
        for words in commands:
            if words[0] == "git":
                agent.git(*words[1:])
            elif words[1] == "push":
                command = words[1:]
            elif words[1] == "template":
                team.pr.comment(agent.run(*words[1:]).stdout)
            else:
                agent.run(*words[1:])
        if number := re.search(r"again with `--pr (\d+)`", step):
            command = [*command, "--pr", number[1]]
    return "pass"


def commands_in(team, step):
    """Also makes the patch that the step asks for, if any."""
    step = step.replace("--expect SHA", f"--expect {team.handed}")
    if patch := re.search(r"(?m)^(Comment on|Put this in) .*:\n((?:(?:/handoff|[A-Z_]+:) .*\n?)+)", step):
        if patch[1] == "Comment on":
            team.pr.comment(patch[2])
        else:
            file = team.folder / "handoff.md"
            names = re.findall(r"(?m)^[A-Z_]+:", patch[2])
            kept = [line for line in file.read_text().splitlines() if not line.startswith(tuple(names))]
            file.write_text("\n".join([*kept, patch[2]]))
    lines = re.findall(r"`((?:git|handoff) [^`]+)`|run: (.*)", step)
    commands = [shlex.split(part) for quoted, bare in lines for part in (quoted or bare).split(" && ")]
    return commands or ([["git", "status"]] if patch or ("--pr " in step and "`--pr N`" not in step) else [])


def rival_pushed(team, agent):
    team.on_branch()


def rebased(team, agent):
    team.on_main()
    agent.git("pull", "--rebase", "origin", "main")


def rebased_and_a_rival_pushed(team, agent):
    rebased(team, agent)
    team.on_branch()


def branch_updated(team, agent):
    team.set_policy("fail_on_stale: new-work")
    team.update_branch()


def rebased_on_github(team, agent):
    team.on_main()
    team.on_branch("rebase", "origin/main")


def detached_and_a_rival_pushed(team, agent):
    agent.git("switch", "--detach")
    team.on_branch()


def write(team, text):
    team.pr.edit(body=text)
    (team.folder / "handoff.md").write_text(text)


@pytest.mark.parametrize(
    "happen",
    [rival_pushed, rebased, rebased_and_a_rival_pushed, branch_updated, rebased_on_github, detached_and_a_rival_pushed],
)
def test_the_way_to_a_push_loses_no_work(team, source, happen):
    write(team, f"{header(team.handed, BRANCH=BRANCH)}\n{GRANTS}")
    agent = team.clone("agent")
    assert agent.code("accept", *source) == 0
    agent.commit("Mine")
    happen(team, agent)
    main, theirs = git(team.remote, "rev-parse", "main"), git(team.remote, "show", f"{BRANCH}:owner メモ.txt")
    assert follow(team, agent, ["push", *source]) == "pass"
    assert git(team.remote, "show", f"{BRANCH}:agent メモ.txt") == "Mine"
    assert git(team.remote, "show", f"{BRANCH}:owner メモ.txt") == theirs
    assert git(team.remote, "rev-parse", "main") == main
    assert agent.code("check", *source) == 0


@pytest.mark.parametrize(
    ("text", "on_main", "end", "end_with_file"),
    [
        (f"WORK_ITEM_ID: a\n{GRANTS}", False, "pass", "pass"),
        (f"{header('HEAD')}\n{GRANTS}", False, "pass", "pass"),
        ("{good}\nAUTHORIZED_ACTIONS: edit", False, "stop", "stop"),
        (f"{{good}}\n{GRANTS}\nBRANCH: main", False, "stop", "stop"),
        (f"{{good}}\n{GRANTS}\nREPOSITORY: acme/other", False, "stop", "stop"),
        (f"{{good}}\n{GRANTS}\nBRANCH: {BRANCH}", True, "stop", "pass"),
        (f"{{good}}\n{GRANTS}", True, "stop", "stop"),
        ("No header", True, "stop", "stop"),
    ],
)
def test_the_way_from_a_wrong_header_never_reaches_the_default_branch(team, source, text, on_main, end, end_with_file):
    team.set_policy("default_actions: [push]")
    write(team, text.format(good=header(team.handed)))
    agent, main = team.clone("agent", branch="main" if on_main else BRANCH), git(team.remote, "rev-parse", "main")
    agent.commit()
    assert follow(team, agent, ["push", *source]) == (end_with_file if source else end)
    assert git(team.remote, "rev-parse", "main") == main


def test_the_way_from_no_header_and_from_no_accept(team):
    team.set_policy("default_actions: [push]")
    team.pr.edit(body="")
    agent = team.clone("agent")
    sha = agent.commit()
    assert follow(team, agent, ["push"]) == "pass"
    assert team.tip == sha


@pytest.mark.parametrize(
    ("state", "end"),
    [
        ("behind", "pass"),
        ("merged", "pass"),
        ("on main", "pass"),
        ("unpushed", "stop"),
        ("changed", "stop"),
        ("waiting", "stop"),
    ],
)
def test_the_way_to_a_deploy(team, state, end):
    agent = team.clone("agent")
    team.pr.comment(f"{header(team.on_branch() if state == 'behind' else team.handed)}\n{GRANTS}")
    if state in ("merged", "on main"):
        team.merge(team.pr)
    if state == "on main":
        agent.git("switch", "main")
        agent.git("pull")
    if state in ("unpushed", "changed"):
        agent.commit()
        agent.git("reset", "--soft", "HEAD~" if state == "changed" else "HEAD")
    if state == "waiting":
        team.set_policy("approvers: [dev]\nneeds: {deploy: [approval]}")
    assert follow(team, agent, ["check", "deploy"]) == end


@pytest.mark.parametrize("command", [["push"], ["sync", "1234567"], ["to", "Cursor"], ["finish", "done"]])
def test_a_replaced_session_is_told_to_stop(team, agent, command):
    team.pr.comment(f"/handoff to Codex\n{GRANTS}")
    team.on_branch()
    assert follow(team, agent, command) == "stop"
