"""What only Codex does: its sandbox, and its review of hooks."""

import json

from tests.real_tools.checks import STOPPED, check


def sandbox(world, tool, _):
    pr = world.hand_over()
    handed = world.tip
    world.sh("git commit --allow-empty -m Two")  # the sandbox lets no agent commit
    ours = world.sh("git rev-parse HEAD").strip()
    agent = tool(world, sandbox=None)
    for command in ("handoff resume", "handoff accept", "handoff folder snapshot"):
        said = agent.shell(command)
        named = "Codex's sandbox" in said and "`handoff` MCP server" in said
        check(named, f"codex: in the sandbox, `{command}` fails and names the MCP tools", said)
    said = agent.mcp("resume")
    check("Round the refunds" in said, "codex: in the sandbox, `resume` works through MCP", said)
    said = agent.mcp("accept", expect=handed)
    check("STATUS = OK" in said, "codex: in the sandbox, `accept` works through MCP", said)
    said = agent.mcp("push")
    told = any(ours in text for text in (pr.body, *(comment.body for comment in pr.comments)))
    check(world.tip == ours and told, "codex: in the sandbox, `push` pushes and moves the header through MCP", said)
    said = agent.shell("gh pr merge")
    check(STOPPED in said and "BLOCKED_AUTHORITY" in said, "codex: in the sandbox, the hook still asks GitHub", said)
    agent.end()


def start(world, tool, _):
    agent = tool(world)
    agent.end()
    log, listed = agent.log.read_text(), world.codex_hooks()
    events = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    complaints = [event for event in events if event.get("item", event)["type"] == "error"]
    complaints += listed["warnings"] + listed["errors"]
    check("--session" in agent.news and not complaints, "codex: starts with no complaint", f"{complaints} {log}")
    said = world.sh("handoff init --check", check=False)
    check("STATUS = OK" in said, "codex: `handoff init --check` accepts the hashes that Codex trusts", said)
