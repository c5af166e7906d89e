"""A team's week, under the recommended policy and one login, with no terminal on the owner's side.

`make demo` prints it. The tests live it through the App and through the Action.
"""

import re
from pathlib import Path
from typing import NamedTuple

from tests.fake_github import clock

RECOMMENDED = re.search(r"(?s)```yaml\n(.*?)```", (Path(__file__).parents[1] / "docs/reference/policy.md").read_text())[
    1
]
APPROVALS = "approvers: [dev]\nneeds: {merge: [approval]}\n"
WORDS = {
    "en": {
        "refund": "Add the refund API",
        "export": "Export orders as CSV",
        "button": "Add the export button",
        "search": "Try a faster search",
        "next": "add POST /refunds, with tests",
        "review": "check the rounding",
        "fix": "round half up, not half even",
        "done": "refunds work, and round half up",
    },
    "ja": {
        "refund": "返金 API を追加",
        "export": "注文を CSV で出力",
        "button": "出力ボタンを追加",
        "search": "検索の高速化を試す",
        "next": "POST /refunds をテスト付きで追加する",
        "review": "端数処理を確認する",
        "fix": "偶数丸めではなく四捨五入にする",
        "done": "返金が動作し、端数は四捨五入",
    },
}
STEPS = {
    "plan": ("ChatGPT files a plan as an issue.", "ChatGPT が計画を Issue として登録します。"),
    "opened": (
        "A cloud agent opens a pull request that closes it, and pushes three times.",
        "クラウドのエージェントが、その Issue をクローズする PR を作成し、3回プッシュします。",
    ),
    "review": ("The owner hands it to a reviewer.", "オーナーがレビュー担当に引き継ぎます。"),
    "back": ("The review sends it back.", "レビューで差し戻されます。"),
    "old chat": (
        'The agent pushes again, and someone presses "Update branch". A chat with an old commit is refused.',
        "エージェントが再びプッシュし、誰かが「Update branch」を押します。古いコミットのままのチャットは拒否されます。",
    ),
    "receipt": ("The agent leaves its receipt.", "エージェントが完了報告を残します。"),
    "approved": ("The owner sends the line that the board offers.", "オーナーが、ボードに表示された行を送ります。"),
    "merged": ("The owner merges.", "オーナーがマージします。"),
    "no plan": (
        "Another agent opens a pull request with no plan and no header.",
        "別のエージェントが、計画もヘッダーもない PR を作成します。",
    ),
    "stacked": ("A third is stacked on it.", "その上に3つ目の PR を積みます。"),
    "during review": (
        "The second is pushed to during its review. That is out of turn.",
        "2つ目の PR にレビュー中のプッシュがあります。これは担当外のプッシュです。",
    ),
    "sent back": ("The owner gives the work back.", "オーナーが作業を差し戻します。"),
    "rewind": ("A force push then drops a commit.", "その後、強制プッシュでコミットが失われます。"),
    "restored": ("The commit is pushed again.", "そのコミットをプッシュし直します。"),
    "after receipt": ("The third is pushed to after its receipt.", "3つ目の PR に、完了報告の後でプッシュがあります。"),
    "abandoned": (
        "Both are closed. Another job is begun, and nothing happens to it for four hours.",
        "どちらもクローズします。別の作業が始まりますが、4時間動きがありません。",
    ),
}


class Step(NamedTuple):
    name: str
    place: object  # the plan or the pull request that it is about
    turns: dict  # whose move each piece of work truly is, by number
    comment: str | None = None  # the one worth reading


def board_of(repo):
    (board,) = (issue for issue in repo.issues.values() if "<!-- handoff-bot:board v1 -->" in issue.body)
    return board


def week(front_end, language="en"):
    """The front end has `gh`, `settle` to handle all events so far, and `sweep`. It needs the clock to be shared."""
    repo, words = front_end.gh.add_repo("acme/shop"), WORDS[language]

    def step(name, place, turns, comment=lambda: None):
        front_end.settle()
        clock.skip(60)
        front_end.sweep()
        return Step(name, place, turns, comment())

    def send(pr, text):
        clock.skip(30)
        pr.comment(text)
        front_end.settle()
        return lambda: pr.bot_comments[-1].body

    def push(pr, message):
        clock.skip(30)
        pr.push({f"{pr.branch}/{message}.py": "pass\n"}, message)
        front_end.settle()

    repo.commit("main", {".github/handoff.yml": f"{RECOMMENDED}{APPROVALS}language: {language}\n"})
    front_end.settle()
    text = f"WORK_ITEM_ID: refund-api\nEXECUTOR: Claude Code\nPROHIBITED_ACTIONS: deploy\nNEXT_ACTION: {words['next']}"
    plan = repo.open_issue(text, words["refund"])
    yield step("plan", plan, {plan.number: "planned"}, lambda: plan.summary)

    pr = repo.open_pull("claude/refund-x7k2", f"Closes #{plan.number}", title=words["refund"])
    front_end.settle()
    for message in ("route", "rounding", "tests"):
        push(pr, message)
    yield step("opened", pr, {pr.number: "agent"}, lambda: pr.summary)
    old = pr.head
    yield step("review", pr, {pr.number: "agent"}, send(pr, f"/handoff to Codex as reviewer: {words['review']}"))
    pr.review("dev", "COMMENTED", body=f"/handoff back {words['fix']}")
    yield step("back", pr, {pr.number: "agent"}, lambda: pr.bot_comments[-1].body)
    push(pr, "half-up")
    repo.commit("main", {"CHANGES.md": "Other work"})
    pr.update_branch()
    yield step("old chat", pr, {pr.number: "agent"}, send(pr, f"/handoff check push {old[:7]}"))
    send(pr, f"/handoff finish {words['done']}")
    yield step("receipt", pr, {pr.number: "person"}, lambda: board_of(repo).body)
    send(pr, re.search(r"/handoff approve .*", board_of(repo).body)[0])
    yield step("approved", pr, {pr.number: "person"})
    pr.merge()
    plan.close()
    yield step("merged", pr, {})

    second = repo.open_pull("codex/export", title=words["export"])
    push(second, "csv")
    yield step("no plan", second, {second.number: "agent"}, lambda: second.summary)
    third = repo.open_pull("codex/export-button", title=words["button"], base=second.branch)
    push(third, "button")
    both = {second.number: "agent", third.number: "agent"}
    yield step("stacked", third, both)

    send(second, f"/handoff to Claude as reviewer: {words['review']}")
    before = second.head
    push(second, "tweak")
    yield step("during review", second, both | {second.number: "person"}, lambda: second.summary)
    yield step("sent back", second, both, send(second, "/handoff back"))
    whole = second.head
    repo.move_branch(second.branch, before)
    yield step("rewind", second, both | {second.number: "person"}, lambda: second.summary)
    repo.move_branch(second.branch, whole)
    yield step("restored", second, both)
    send(third, f"/handoff finish {words['button']}")
    push(third, "afterthought")
    yield step("after receipt", third, both | {third.number: "person"}, lambda: board_of(repo).body)

    third.close(), second.close()
    idle = repo.open_pull("cursor/search", title=words["search"])
    front_end.settle()
    clock.skip(4 * 3600)
    yield step("abandoned", idle, {idle.number: "quiet"}, lambda: board_of(repo).body)
