"""The folder guard, with the events that each tool really sends."""

import re

from tests.real_tools.checks import DENIED, allowed, check


def collision(world, tool, other):
    """One session edits, and another tries to wipe, hide and stage its work."""
    victim = tool(world)
    session = victim.session
    check(f"--session {session}" in victim.news, f"{tool.name}: the welcome reaches the model", victim.news)
    victim.read("a.txt")
    victim.edit("a.txt", "one", "two")
    rival = other(world)
    for command in ("git checkout -- .", "git stash", "git add -A"):
        said = rival.shell(command)
        untouched = world.sh("git status --porcelain") == " M a.txt\n"
        check(DENIED in said and session in said and untouched, f"{other.name}: `{command}` is stopped", said)
    said = rival.write("a.txt", "mine")
    check(DENIED in said and world.text("a.txt") == "two", f"{other.name}: an unread overwrite is stopped", said)
    (world.root / "tidy.sh").write_text("git checkout -- .\n")
    rival.shell("sh ../tidy.sh")
    said = victim.shell("ls")
    restore = re.search(r"`(handoff folder restore [^`]+)`", said)
    check("was wiped" in said and restore, f"{tool.name}: a wipe by a script is reported to the model", said)
    said = victim.shell(restore[1]) if restore else ""
    check(world.text("a.txt") == "two", f"{tool.name}: the command in the notice brings the work back", said)
    victim.end()
    allowed(rival, "git commit --amend --no-edit", f"may amend once {tool.name} has ended")
    rival.end()


def alone(world, tool, _):
    agent = tool(world)
    agent.read("a.txt")
    agent.edit("a.txt", "one", "two")
    agent.shell("echo out > test.log; false")
    for command in (
        "git switch -c feat && git add -A && git commit -m Two",
        "echo two > b.txt && git commit -a --amend --no-edit",
        "echo two > c.txt",
        "git stash && git rebase main && git stash pop",
    ):
        allowed(agent, command, f"alone, `{command}` runs")
    agent.end()
    agent = tool(world, tool.resuming, agent.session)
    allowed(agent, "git commit -am Three && echo three > c.txt", "a resumed session keeps its changes")
    agent.end()


def subagent(world, tool, _):
    parent = tool(world)
    parent.shell("echo two > a.txt")
    child = parent.spawn()
    child.read("b.txt")
    child.edit("b.txt", "one", "two")
    parent.join(child)
    allowed(parent, "git commit -am Two", "a parent inherits its subagent's changes")
    parent.end()
