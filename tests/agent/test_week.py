"""A week under the policy that most teams should use: the real App, the command line and real git."""

import re
from pathlib import Path

from tests.agent.conftest import Agent
from tests.git import git
from tests.harness import Server

PAGE = (Path(__file__).parents[2] / "docs/reference/policy.md").read_text()
GENTLE = re.search(r"(?s)```yaml\n(.*?)```", PAGE)[1]
APPROVALS = """
approvers: [aki]
needs: {merge: [approval], deploy: [approval, checks]}
"""
WORK = "claude/refund"


def test_a_week_needs_no_manual_sync_and_has_no_needless_red(gh, team, tmp_path):
    repo = team.repo
    team.set_policy(GENTLE + APPROVALS)
    repo.protect("main", ["handoff", "test"])
    with Server(gh, tmp_path / "server") as server:

        def status(pr):
            repo.refresh()
            server.settle()
            return pr.status.description.partition(":")[0]

        # A person's pull request needs nothing.
        aki = team.clone("aki", branch="main")
        aki.git("switch", "-c", "typo")
        aki.commit("Fix a typo")
        aki.git("push", "origin", "typo")
        typo = repo.open_pull("typo", "Fixes a typo.")
        assert status(typo) == "EXEMPT"
        assert typo.bot_comments == []

        # An agent opens its own, and goes on pushing.
        claude = team.clone("claude", branch="main")
        claude.git("switch", "-c", WORK)
        claude.commit("Add refunds")
        assert claude.code("push") == 0
        pr = repo.open_pull(WORK, claude.run("template", "refund", "--executor", "Claude Code").stdout)
        claude.commit("Test refunds")
        assert claude.code("push") == 0
        assert status(pr) == "AWAITING_APPROVAL"
        assert claude.code("check", "merge") == 5

        # "Update branch" adds no work, but the agent must look before it goes on.
        team.merge(typo)
        old, updated = pr.head, team.update_branch(WORK)
        assert status(pr) == "AWAITING_APPROVAL"
        claude.commit("Round half up")
        assert [claude.code("push"), claude.code("accept", "--expect", old)] == [4, 4]
        assert claude.code("accept", "--expect", updated) == 0
        claude.git("pull", "--rebase", "origin", WORK)
        assert claude.code("push") == 0

        # So does a rebase.
        team.on_main()
        rebased = team.on_branch("rebase", "origin/main", branch=WORK)
        assert status(pr) == "AWAITING_APPROVAL"
        assert claude.code("accept", "--expect", rebased) == 0
        claude.git("pull", "--rebase", "origin", WORK)

        # An audit, and back.
        assert claude.code("to", "Codex", "--role", "auditor", "--allow", "review", "--next", "audit it") == 0
        codex = team.clone("codex", branch=WORK)
        assert [codex.code("accept", "--expect", rebased), codex.code("check", "review")] == [0, 0]
        assert [codex.code("check", "push"), claude.code("check", "push")] == [5, 5]
        back = ["to", "Claude Code", "--role", "implementer", "--allow", "edit,commit,push"]
        assert codex.code(*back, "--note", "Negative amounts round the wrong way.") == 0
        assert "> Negative amounts" in claude.run("resume", "refund").output
        assert claude.code("accept", "--expect", rebased) == 0
        head = claude.commit("Round negative amounts")
        assert claude.code("push") == 0

        # A new chat of the same tool takes over. The old one cannot beat it.
        pr.comment("/handoff to Claude Code: finish up\nAUTHORIZED_ACTIONS: edit, commit, push")
        new_chat = Agent("new chat", claude.folder)
        head, _ = claude.commit("Document refunds"), new_chat.code("accept", "--expect", head)
        assert [claude.code("push"), new_chat.code("push"), new_chat.code("check", "merge")] == [5, 0, 5]

        # The approval outlasts another "Update branch".
        assert status(pr) == "AWAITING_APPROVAL"
        pr.comment(f"/handoff approve merge,deploy {head}", "aki")
        team.on_main("More work")
        head = team.update_branch(WORK)
        assert status(pr) == "OK"
        assert [new_chat.code("check", "merge"), new_chat.code("accept", "--expect", head)] == [4, 0]
        assert new_chat.code("check", "merge") == 0

        # The deploy needs the checks, and the merged checkout.
        team.merge(pr)
        assert new_chat.code("check", "deploy") == 4
        new_chat.git("switch", "main")
        new_chat.git("pull")
        assert new_chat.code("check", "deploy", "--pr", pr.number) == 5
        repo.add_check(head, "test")
        assert new_chat.code("check", "deploy", "--pr", pr.number) == 0
        assert claude.code("check", "deploy", "--pr", pr.number) == 4
        assert new_chat.code("finish", "refunds are live", "--pr", pr.number) == 0
        server.settle()

    assert not [c for c in pr.comments if c.body.startswith("/handoff sync") and "handoff-bot:push" not in c.body]
    commits = [sha for sha in repo.store.commits if sha != team.handed]
    assert "failure" not in {shown[-1].state for sha in commits if (shown := repo.statuses(sha))}
    assert git(team.remote, "show", "main:claude メモ.txt") == "Document refunds"
