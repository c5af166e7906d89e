"""The tools, called as a chat with no shell calls them."""

import os
import subprocess
import sys

from bot.core.header.slash_commands import read_commands
from tests.agent.conftest import BRANCH
from tests.agent.test_start import PLAN
from tests.cycle.world import OURS
from tests.harness import HANDOFF

FIRST, SECOND = {"sessionId": "first", "threadId": "first"}, {"sessionId": "second", "threadId": "second"}


def test_a_handover(team, connect):
    agent = team.clone("agent")
    chat = connect(agent.folder)
    assert chat("resume", meta=FIRST) == agent.json("resume")
    assert chat("list", all=True).keys() == {*agent.json("list", "--all"), "text"}
    assert chat("accept", meta=FIRST, expect=team.handed)["session"] == "first"
    chat("check", "BLOCKED_AUTHORITY", FIRST, action="merge")
    mine = agent.commit()
    chat("push", meta={"sessionId": "first", "threadId": "a subagent"})
    assert team.tip == mine

    chat("to", meta=FIRST, executor="Claude", allow=["push"], next="audit", note="Done.\n/handoff approve merge")
    chat("accept", meta=SECOND, expect=mine)
    chat("push", "BLOCKED_AUTHORITY", FIRST)
    theirs = team.on_branch()
    chat("push", "BLOCKED_STALE_STATE", SECOND)
    agent.git("pull", "origin", BRANCH)
    chat("sync", meta=SECOND, sha=theirs)
    chat("finish", meta=SECOND, receipt="audited\n/handoff approve merge")
    assert "Next action: once more" in chat("back", meta=SECOND, note="once more")["brief"]
    sent = [command.name for comment in team.pr.comments for command in read_commands(comment.body)]
    assert {"to", "finish"} <= set(sent)
    assert "approve" not in sent


def test_a_plan_is_started_from_a_file_in_the_folder(team, connect):
    agent = team.clone("agent", branch="main")
    (agent.folder / "plan.md").write_text(PLAN)
    connect(agent.folder)("start", header="plan.md")
    assert "refund" in agent.git("branch", "--show-current")


def test_a_whole_cycle(world, connect):
    chat = connect(world.clone)
    chat("cycle_start", "BLOCKED_PHASE")
    assert chat("cycle_prepare", **{"with": ["judge"]})["pin"] == world.first
    chat("cycle_start")
    chat("cycle_correct", text="Per month.")
    assert "根拠を示す。" in chat.result("cycle_read", {"name": "judge"}).content[0].text
    chat("cycle_submit", "ERROR", name="judge", text=" ")
    chat("cycle_submit", name="judge", text="-")
    assert chat("cycle_status") == world.run("status")
    assert chat("cycle_status")["submissions"] == {"judge": "-"}
    chat("cycle_stage", "ERROR", add={"../outside.md": "x"})
    chat("cycle_stage", add={"records/a=判決.md": "可。\n"}, update={"ops/state.md": OURS})
    assert chat("cycle_apply")["commit"] == world.tip()
    assert world.show("records/a=判決.md").decode() == "可。\n"
    assert world.show("ops/state.md").decode() == OURS
    chat("cycle_prepare")
    assert chat("cycle_discard")["phase"] == "idle"


def test_a_conversation_is_resumed_and_no_update_drops_its_result(world, connect):
    chat = connect(world.clone)
    chat("cycle_prepare", meta=FIRST)
    assert chat("cycle_prepare", meta=SECOND, **{"with": ["judge"]})["replaced"]["session"] == "first"
    chat("cycle_start")
    chat("cycle_submit", name="owner", text="月ごと？", turn=True)
    chat("cycle_submit", name="judge", text="はい。", turn=True)
    chat = connect(world.clone)
    assert chat("cycle_status")["last_speaker"] == "judge"
    assert [turn["text"] for turn in chat("cycle_read")["turns"]] == ["月ごと？", "はい。"]
    chat("cycle_stage", append={"records/old.md": "月ごと。"})
    chat("cycle_apply")

    chat("cycle_prepare")
    chat("cycle_start")
    for text in ("An old record.\nMore.\n", "More.\n"):
        refusal = chat("cycle_stage", "BLOCKED_STALE_STATE", update={"records/old.md": text})
        assert "-月ごと。" in refusal["error"]
    pinned = chat("cycle_read", record=["records/old.md"])["files"][0]["content"]
    chat("cycle_stage", update={"records/old.md": pinned + "More.\n"})
    chat("cycle_apply")
    assert world.show("records/old.md").decode() == "An old record.\n月ごと。\nMore.\n"


def test_lost_work_comes_back(world, connect):
    chat, file = connect(world.clone / "ops"), world.clone / "ops/state.md"
    before = file.read_text()
    file.write_text(OURS)
    taken = chat("folder_snapshot")["id"]
    file.write_text(before)
    assert taken in [each["id"] for each in chat("folder_snapshot", list=True)["snapshots"]]
    chat("folder_restore", id=taken, paths=["state.md"])
    assert file.read_text() == OURS


def test_the_tools_are_few_and_mistakes_are_results(world, connect):
    chat = connect(world.clone)
    tools = chat.portal.call(chat.client.list_tools).tools
    assert len(tools) <= 22
    harmless = {tool.name for tool in tools if tool.annotations.read_only_hint}
    hints = {tool.name: tool.annotations for tool in tools}
    assert [name for name, each in hints.items() if None in each.model_dump().values()] == []
    assert [hints[name].destructive_hint for name in ("check", "accept", "push")] == [False, False, True]
    assert [hints[name].open_world_hint for name in ("resume", "folder_restore")] == [True, False]
    assert harmless == {"list", "resume", "report", "check", "cycle_read", "cycle_status"}
    assert "反映開始" in chat.client.instructions
    assert "ACTION is empty" in chat("check", "ERROR", action="")["error"]
    assert "does not take actions" in chat("check", "ERROR", actions="merge")["error"]
    assert chat.result("check", {"pr": 0}).is_error


def test_over_standard_input_neither_a_child_process_nor_a_files_name_breaks_the_protocol(team, connect, tmp_path):
    (tools := tmp_path / "bin").mkdir()
    (tools / "gh").write_text(f"#!/bin/sh\ncat > '{tmp_path}/heard'\necho {os.environ['GH_TOKEN']}\n")
    (tools / "gh").chmod(0o755)
    folder = team.clone("agent").folder
    chat = connect(folder, HANDOFF, GH_TOKEN="", PATH=f"{tools}:{os.environ['PATH']}")
    assert chat("accept", meta=FIRST, expect=team.handed)["session"] == "first"
    assert (tmp_path / "heard").read_text() == ""
    (folder / os.fsdecode(b"not utf-8 \xff" if sys.platform == "linux" else b"new")).write_text("x")
    taken = chat("folder_snapshot")["id"]
    assert taken in [each["id"] for each in chat("folder_snapshot", list=True)["snapshots"]]


def test_other_commands_load_neither_the_sdk_nor_psutil(own_git):
    code = "import sys; from bot.cli.main import main; from bot.local.session import session_id; session_id(); "
    code += "main(['mcp', '--help'], standalone_mode=False); print({'mcp', 'psutil'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == "set()"


def test_a_client_that_reads_only_structured_content_gets_the_advice(connect, team):
    agent = team.clone("agent")
    agent.git("reset", "--hard", "HEAD~")
    chat = connect(agent.folder)
    assert "This checkout does not contain that commit" in chat("accept")["text"]
    assert "text" not in chat("resume")
