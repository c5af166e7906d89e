"""A chat that was given only the address plans, hands over and runs two cycles, in Japanese, on real processes."""

from tests.chats.clients import Steps, chat_server, twin
from tests.cycle.world import FILES

STATE = "".join(f"{number}. 未着手\n" for number in range(1, 10))
PLAN = "WORK_ITEM_ID: 返金-1\nEXECUTOR: Codex\nAUTHORIZED_ACTIONS: edit, commit, push"


def test_from_a_plan_through_two_cycles(gh, tmp_path, database, signed_in):
    def last_commit():
        commit = shop.store.commits[shop.branches["main"]]
        return commit.parents, commit.author, commit.files["ops/state.md"].decode()

    with chat_server(gh, tmp_path / "one", **database) as server, twin(server, tmp_path / "two") as second:
        shop = gh.add_repo("acme/shop")
        shop.permissions = {"aki": "write", "ren": "write"}
        first = shop.commit(
            "main", FILES | {"ops/state.md": STATE, ".github/handoff.yml": "language: ja"}, author="ren"
        )
        chat = signed_in(server, "aki")

        issue = shop.issues[chat("plan", title="返金の端数", header=PLAN, body="切り捨てにする。")["number"]]
        chat("to", pr=issue.number, executor="Claude Code", allow=["push"], next="端数を直す")
        (handover,) = [comment for comment in issue.comments if comment.author == "aki"]
        assert (issue.author, handover.through_app, "Claude Code" in handover.body) == ("aki", True, True)
        assert "端数を直す" in chat.result("resume", id="返金-1").content[0].text

        prepared = chat.result("cycle_prepare", **{"with": ["judge"]}).content[0].text
        assert ("根拠を示す。" in prepared, "参加者: judge" in prepared) == (True, True)
        chat("cycle_start", expect=first)
        chat("cycle_submit", name="judge", text="一番を終えた。\n")
        state = STATE.replace("1. 未着手", "1. 完了")
        staged = chat("cycle_stage", add={"records/一.md": "一番を終えた。\n"}, update={"ops/state.md": state})
        assert server.stop() == 0
        server.start()
        chat("cycle_apply", expect=staged["expect"])
        assert last_commit() == ((first,), "aki", state)

        chat("cycle_start", expect=chat("cycle_prepare", **{"with": ["judge"]})["expect"])
        elsewhere = Steps(server).sign_in("aki")  # another chat of hers, which reaches the other process
        assert '"OK"' in elsewhere.call("cycle_submit", second, name="judge", text="二番を終えた。\n").text
        assert "二番を終えた。" in chat.result("cycle_status").content[0].text
        colleague = Steps(server).sign_in("ren").call("cycle_status").json()["result"]
        assert (colleague["structuredContent"]["phase"], "二番" in str(colleague)) == ("idle", False)
        staged = chat("cycle_stage", update={"ops/state.md": state.replace("2. 未着手", "2. 完了")})

        theirs = state.replace("9. 未着手", "9. 保留")
        rivals = shop.commit("main", {"ops/state.md": theirs}, author="ren")
        assert "onto_tip" in chat("cycle_apply", "BLOCKED_STALE_STATE", expect=staged["expect"])["next"]
        staged = chat("cycle_stage", onto_tip=True)
        gh.sign_ins.revoke("aki")
        assert (elsewhere.call("cycle_apply", second).status_code, chat.sign_ins) == (401, 1)
        chat("cycle_apply", expect=staged["expect"])
        assert (last_commit(), chat.sign_ins) == (((rivals,), "aki", theirs.replace("2. 未着手", "2. 完了")), 2)
        assert "Traceback" not in server.log + second.log
