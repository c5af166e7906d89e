"""Follows the guides as a reader would, typing what their blocks say and looking for what they promise."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.core.config.policy_file import read_policy
from tests.examples import blocks, shell_commands
from tests.fake_github import clock
from tests.week import board_of

GUIDES = Path(__file__).parents[2] / "docs/guides"


class Guide:
    def __init__(self, name):
        self.page = GUIDES / name
        self._shell, self.stands_for = iter(blocks(self.page, "sh")), {}

    def type(self, agent, exits=0):
        """Types the next shell block. Returns what Handoff printed last. Opening a pull request is left to the test."""
        output = ""
        for words in shell_commands(next(self._shell)):
            program, *arguments = (self.stands_for.get(word, word) for word in words)
            if program == "handoff":
                result = agent.run(*arguments)
                output = result.output
                assert result.exit_code == exits, output
            elif program == "git":
                agent.git(*arguments)
        return output

    def promises(self, words, output):
        assert words in " ".join(self.page.read_text().split())
        assert words in output


@pytest.fixture
def reader(team, tmp_path, monkeypatch):
    """A clone of the default branch, whose user has an empty home folder."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    return team.clone("reader", branch="main")


def publish(agent):
    agent.git("add", "--all")
    agent.git("commit", "-m", "Set up")
    agent.git("push")


def test_a_first_job_in_a_terminal(team, reader):
    guide = Guide("terminal.md")
    guide.promises("Left for you to do", guide.type(reader))
    publish(reader)
    (shown,) = blocks(GUIDES / "app.md", "yaml")
    assert read_policy((reader.folder / ".github/handoff.yml").read_bytes()) == read_policy(shown.encode())
    next_chat = team.clone("codex", branch="main")

    guide.stands_for["12"] = team.repo.open_issue(blocks(guide.page, "text")[0], "Refunds").number
    guide.promises("Started refund-api", guide.type(reader))
    (reader.folder / "AGENTS.md").write_text("A change")
    pr = team.repo.open_pull("claude/refund-api", guide.type(reader))
    guide.promises("BLOCKED_AUTHORITY", guide.type(reader, exits=5))
    guide.promises("Paste this into a new chat", guide.type(reader))
    assert reader.code("push") == 5
    guide.stands_for["512572f"] = pr.head[:7]
    assert "The receipt is on" in guide.type(next_chat)


def test_a_cloud_agent_starts_on_the_branch_that_it_was_given(team, reader):
    guide = Guide("cloud-agents.md")
    assert "sh .github/handoff-setup.sh" in guide.type(reader)
    publish(reader)
    guide.type(reader)  # The script needs a package index, so it has tests of its own.
    guide.stands_for["12"] = team.repo.open_issue("WORK_ITEM_ID: refund-api", "Refunds").number
    reader.git("switch", "-c", "claude/given")
    assert "Started refund-api on claude/given" in guide.type(reader)


def test_a_cycle(reader):
    guide = Guide("cycle.md")
    reader.commit(blocks(guide.page, "yaml")[0], ".github/handoff-context.yml")
    for path in ("README.md", "ops/state.md", "roles/judge.md"):
        reader.commit("Text\n", path)
    reader.git("push")
    guide.type(reader)
    (reader.folder / "decision.md").write_text("Half up.\n")
    guide.promises("Saved the output of judge", guide.type(reader))
    assert "+Half up." in guide.type(reader)
    guide.promises("Applied to main", guide.type(reader))
    assert (reader.folder / "ops/state.md").read_text() == "Text\nHalf up.\n"


def test_a_shared_folder(reader):
    guide, file = Guide("shared-folder.md"), reader.folder / "notes.md"
    reader.commit("Old", file.name)
    guide.type(reader)
    file.write_text("A person's edit")
    event = {"hook_event_name": "PreToolUse", "session_id": "reader", "cwd": str(reader.folder), "tool_name": "Bash"}

    def before(command):
        text = json.dumps(event | {"tool_input": {"command": command}})
        hook = Path(sys.executable).with_name("handoff-hook")
        return subprocess.run([hook], input=text, capture_output=True, text=True, check=True).stdout

    guide.promises("would discard changes that are not yours", before("git checkout -- ."))
    assert "notes.md" in guide.type(reader, exits=8)
    guide.promises("Carry on", guide.type(reader))
    before("make clean")
    file.write_text("Old")
    guide.stands_for["9ab1fb294f79"] = re.search(r"\b[0-9a-f]{12}\b", guide.type(reader))[0]
    guide.promises("restored:", guide.type(reader))
    assert file.read_text() == "A person's edit"


def test_from_a_first_status_through_a_plan_and_a_review_to_the_merge(app, repo):
    start, job, review = Guide("app.md"), Guide("plan-to-merge.md"), Guide("review.md")

    def settled():
        app.settle()
        clock.skip(60)
        app.sweep()

    def send(comment):
        pr.comment(comment, "owner" if "approve" in comment else "dev")
        settled()
        return pr.bot_comments[-1].body

    def heading():
        return re.findall(r"### (.*)", board_of(repo).body.partition(pr.title)[0])[-1]

    (policy,) = blocks(start.page, "yaml")
    repo.commit("main", {".github/handoff.yml": policy})
    first = repo.open_pull("claude/try", title="Try")
    settled()
    assert first.status.state == "success" and "claude/try" in first.summary
    start.promises("Handoff board", board_of(repo).title)

    header, resume, finish = blocks(job.page, "text")
    plan = repo.open_issue(header, "Refunds")
    settled()
    job.promises("is planned, and not started", plan.summary)
    pr = repo.open_pull("claude/refunds", re.search(r"Closes #\d+", plan.summary)[0], title="Add the refund API")
    pr.push()
    settled()
    assert pr.status.state == "success"
    job.promises("With an agent", heading())
    assert pr.head in send(resume)

    to, back, _ = blocks(review.page, "text")
    review.promises("The work is now with Codex", send(to))
    pr.push()
    settled()
    assert pr.status.state == "failure"
    assert "Next action: round half up" in send(back)
    send(finish)
    job.promises("Your move", heading())

    repo.commit("main", {".github/handoff.yml": policy + blocks(review.page, "yaml")[0]})
    settled()
    assert pr.status.state == "pending"
    send(re.search(r"/handoff approve .*", board_of(repo).body)[0])
    assert pr.status.state == "success"
    pr.push()
    settled()
    job.promises("BLOCKED_STALE_STATE", pr.status.description)
    job.promises("/handoff sync", pr.summary)
