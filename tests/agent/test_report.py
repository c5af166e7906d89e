"""One piece of work, from the plan to the report."""

import re

from tests.agent.conftest import Agent
from tests.harness import Server, header, open_with_header
from tests.markup import HOSTILE


def test_the_merge_commit_leads_to_the_whole_history(gh, team, tmp_path):
    shop, api = team.repo, gh.add_repo("acme/api")
    team.set_policy("approvers: [aki]")
    plan = "WORK_ITEM_ID: refund\nEXECUTOR: Claude Code\nAUTHORIZED_ACTIONS: push\nPROHIBITED_ACTIONS: deploy"
    issue = shop.open_issue(plan, "Refunds")
    claude = team.clone("claude")
    assert claude.code("start", "--issue", issue.number) == 0
    assert "Planned by dev for Claude Code" in claude.run("report", "refund").output
    claude.commit("Add refunds")
    assert claude.code("push") == 0
    pr = shop.open_pull("refund", claude.run("template").stdout)

    with Server(gh, tmp_path / "server") as server:
        assert claude.code("to", "Codex", "--allow", "push", "--note", "Half-even broke the totals.") == 0
        pr.comment("/handoff set BLOCKERS: the tax table")
        assert Agent("codex", claude.folder).code("finish", "the rounding is settled") == 0
        pr.comment(header(pr.head, "refund-2", PREDECESSOR_WORK_ITEM="refund", EXECUTOR="Codex"))
        server.settle()
        for part in (
            "**refund** (done) · Codex\n  - Finished: the rounding is settled",
            "carry over from `refund`: deploy",
            "the tax table",
        ):
            assert part in pr.summary
        assert "WORK_ITEM_ID: refund-2" in claude.run("resume", "refund").output

        successor = open_with_header(
            api, "a", "webhooks", PREDECESSOR_WORK_ITEM=f"acme/shop#{pr.number}", EXECUTOR="Cursor"
        )
        server.settle()
        assert f"Predecessor: acme/shop#{pr.number} (elsewhere)" in successor.summary
        assert "was not found on any pull request" not in successor.summary
        assert "refund" not in successor.summary

    pr.comment(f"/handoff approve merge {pr.head}", "aki")
    pr.review("reviewer")
    pr.comment("/handoff finish refunds are live")
    team.owner.git("fetch")
    team.owner.git("merge", "--squash", "origin/refund")
    team.owner.git("commit", "-m", "Refunds")
    team.owner.git("push", "origin", "main")
    merged = pr.merge(team.owner.git("rev-parse", "HEAD"))

    report = claude.json("report", merged[:10], "--repo", "acme/shop", "--repo", "acme/api")
    assert [(item["work_item"], item["state"]) for item in report["work_items"]] == [
        ("refund", "done"),
        ("refund-2", "done"),
        ("webhooks", "active"),
    ]
    kinds = [[event["kind"] for event in chapter["events"]] for chapter in report["history"]]
    assert (kinds[0], kinds[2]) == (["planned"], ["opened"])
    assert sorted(kinds[1]) == sorted(["opened", "handed_over", "continued", "merged", *["finished", "approved"] * 2])
    for part in (
        issue.url,
        successor.url,
        merged,
        "Handed to Codex: Half-even",
        "Approved by aki",
        "refunds are live",
        "flowchart TD",
    ):
        assert part in report["report"]
    both = ["--repo", "acme/api", "--repo", "acme/shop"]
    for subject in ("webhooks", "#1", pr.url):
        assert len(claude.json("report", subject, *both)["history"]) == 3
    assert [len(claude.json("report", *subject)["history"]) for subject in ([], [f"#{issue.number}"])] == [2, 2]


def test_what_cannot_be_found_or_read_is_said(team):
    agent = team.clone("agent")
    assert [agent.code("report", subject) for subject in ("pay-2", "#9", "1234567abc", "acme/api#1")] == [3] * 4
    partial = agent.run("report", "pay-1", "--repo", "acme/gone", "--repo", "acme/shop")
    assert partial.exit_code == 6
    assert "acme/gone could not be read" in partial.output
    assert team.pr.url in partial.output


def test_text_from_github_cannot_break_the_tables(team):
    for text in HOSTILE:
        team.pr.comment(f"/handoff to a | b as {text.splitlines()[0]}\n\n{text}\n\n| x |\n\n/handoff finish c | {text}")
    report = team.clone("agent").run("report").stdout
    rows = [line for line in report.partition("\n## ")[2].splitlines()[1:] if line]
    assert len(rows) > len(HOSTILE)
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {4}


def test_a_plan_is_found_whatever_the_case_of_its_repository(gh, team, tmp_path):
    shop = gh.add_repo("acme/api")
    issue = shop.open_issue("Later", "Refunds")
    issue.comment("WORK_ITEM_ID: refund")
    shop.open_pull("a", f"WORK_ITEM_ID: refund\n\nCloses Acme/API#{issue.number}")
    assert "Planned by dev" in Agent("user", tmp_path).run("report", "refund", "--repo", "acme/api").output
