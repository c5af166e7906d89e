"""The docs' examples: reading them from a page, and the piece of work that gives them their example comments."""

import re
import shlex
import textwrap
from itertools import dropwhile, groupby

from tests.harness import header

POLICY = "fail_on_stale: new-work\n"
APPROVALS = "approvers: [owner]\nneeds: {merge: [approval]}\n"


def blocks(page, *languages):
    """The page's fenced blocks in these languages. Of a `console` block, only what is typed."""
    found = re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```$", page.read_text())
    texts = [(language, textwrap.dedent(text)) for language, text in found if language in languages]
    return ["".join(re.findall(r"(?m)^\$ (.*\n)", text)) if kind == "console" else text for kind, text in texts]


def shell_commands(block):
    """The words of each command, without the variables set before it or a redirection after it."""
    for line in block.replace("\\\n", "").splitlines():
        for is_joint, words in groupby(shlex.split(line, comments=True), lambda word: word in ("|", "&&", ">", "<")):
            if not is_joint and (command := list(dropwhile(re.compile(r"[A-Z_]+=").match, words))):
                yield command


def visible(comment):
    return re.sub(r"(?m)^<!-- handoff-bot:.*-->$", "", comment).strip()


def story(server, language="en"):
    """Yields (a name, what happened, the pull request, the comment worth reading)."""

    def ask(pr, command):
        pr.comment(command)
        server.settle()
        return pr.bot_comments[-1].body

    policy = f"{POLICY}language: {language}\n"
    repo = server.gh.add_repo("acme/shop")
    repo.commit("main", {".github/handoff-context.yml": "entry: [README.md]", ".github/handoff.yml": policy})
    repo.protect("main", ["test", "e2e"])
    pr = repo.open_pull("feat/refund", "Adds the refund API.", title="Add the refund API")
    server.settle()
    yield "missing", "An agent opens a pull request that has no WORK_ITEM_ID.", pr, pr.summary

    handed = pr.head
    fields = {"EXECUTOR": "Claude Code", "AUTHORIZED_ACTIONS": "edit, commit, push", "NEXT_ACTION": "add the tests"}
    pr.edit(body=header(handed, "refund-api", **fields))
    pr.review("reviewer")
    server.settle()
    yield "passing", "It puts the header in the description.", pr, None

    pr.push(message="Round refunds half up", author="Codex")
    server.settle()
    yield "stale", "Another agent pushes, so what was handed over is stale.", pr, pr.summary

    pr.comment(f"/handoff sync {pr.head}")
    server.settle()
    yield "synced", "That agent sends the sync line.", pr, None

    answer = ask(pr, f"/handoff check push {handed[:7]}")
    yield "check", "The first agent, still on the old commit, asks whether it may push.", pr, answer

    repo.add_check(pr.head, "test")
    repo.add_check(pr.head, "lint", "skipped")
    yield "status", "Someone is told that CI is green, and asks for the evidence.", pr, ask(pr, "/handoff status")

    repo.commit("main", {"CHANGES.md": "Other work"})
    pr.update_branch()
    server.settle()
    yield "updated", 'Someone presses "Update branch". That adds no work, so it needs no sync.', pr, pr.summary

    answer = ask(
        pr, "/handoff to Cursor as auditor: audit it\nAUTHORIZED_ACTIONS: review\n\nHalf-even broke the totals."
    )
    yield "handover", "The work is handed on for an audit.", pr, answer

    repo.commit("main", {".github/handoff.yml": policy + APPROVALS})
    server.settle()
    yield "awaiting", "The team decides that a merge needs the owner's approval.", pr, pr.summary

    pr.comment(f"/handoff approve merge {pr.head}", "owner")
    server.settle()
    yield "approved", "The owner sends it.", pr, None

    repo.commit("main", {".github/handoff.yml": policy})
    pr.comment("/handoff finish refunds are live, and round half up")
    pr.merge()
    fields = {"PREDECESSOR_WORK_ITEM": "refund-api", "EXECUTOR": "Cursor", "NEXT_ACTION": "add the refund button"}
    body = header(repo.commit("feat/refund-ui"), "refund-ui", **fields)
    pr = repo.open_pull("feat/refund-ui", body, title="Add the refund page")
    server.settle()
    yield "successor", "The work is merged, and a successor names it.", pr, pr.summary

    yield "resume", "A new chat asks for its brief.", pr, ask(pr, "/handoff resume")
