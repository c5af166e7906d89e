"""`make demo`: the real server against the fake GitHub, through one piece of work."""

import tempfile
import textwrap

from tests.fake_github import FakeGitHub
from tests.harness import Server, header


def story(server):
    """Yields (what happened, the pull request, the comment worth reading)."""
    repo = server.gh.add_repo("acme/shop")
    pr = repo.open_pull("feat/refund", "Adds the refund API.")
    server.settle()
    yield "An agent opens a pull request that has no WORK_ITEM_ID.", pr, pr.summary

    fields = {"EXECUTOR": "Claude Code", "AUTHORIZED_ACTIONS": "edit, commit, push", "NEXT_ACTION": "add the tests"}
    pr.edit(body=header(pr.head, "refund-api", **fields))
    server.settle()
    yield "It puts the header in the description.", pr, None

    pr.push(message="Round refunds half up", author="reviewer")
    server.settle()
    yield "Someone else pushes, so what was handed over is stale.", pr, pr.summary

    pr.comment(f"/handoff sync {pr.head}")
    server.settle()
    yield "The agent reads the new commit and sends the sync line.", pr, None

    pr.comment("/handoff finish refund API merged, tests pass")
    pr.merge()
    fields = {"PREDECESSOR_WORK_ITEM": "refund-api", "EXECUTOR": "Codex", "NEXT_ACTION": "add the refund button"}
    successor = repo.open_pull("feat/refund-ui", header(repo.commit("feat/refund-ui"), "refund-ui", **fields))
    server.settle()
    yield "The work is merged, and a successor names it.", successor, successor.summary


def main():
    with FakeGitHub() as gh, tempfile.TemporaryDirectory() as folder, Server(gh, folder) as server:
        for step, (happened, pr, comment) in enumerate(story(server), 1):
            print(f"{step}. {happened}\n   #{pr.number} handoff [{pr.status.state}] {pr.status.description}\n")
            if comment:
                print(textwrap.indent(comment.partition("\n")[2], "   │ ", lambda line: True), end="\n\n")


if __name__ == "__main__":
    main()
