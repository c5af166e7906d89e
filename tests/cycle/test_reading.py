import pytest

from bot.cli.cycle import cycle
from tests.cycle.world import CONTEXT, only_in_a_clone
from tests.git import git


def paths(result):
    return [file["path"] for file in result["files"]]


def test_prepare_prints_the_files_in_order_from_the_remote(world):
    pin = world.rival({"README.md": "Newer than the clone.\n"})
    (world.clone / "README.md").write_text("Only in the working tree.\n")
    result = world.run("prepare", "--with", "Critic", "--record", "records/old.md", "--session", "any")
    order = ["README.md", "ops/state.md", "ops/rules/共通 規則.md", "roles/critic/role.md", "records/old.md"]
    assert (result["pin"], paths(result), result["outstanding"]) == (pin, order, ["critic"])
    text = world.invoke("prepare").stdout
    assert text.index("Newer than the clone.") < text.index("step 1") < text.index("根拠を示す。")
    assert not any(word in text for word in ("working tree", "You judge", "An old record"))


def test_links_are_followed_and_binary_files_are_only_named(world):
    world.rival({"ops/rules/link.md": "../../README.md"}, mode="120000")
    world.rival({"records/a.png": b"\x89PNG\0\0\0\0\x01", "records/\udcff.md": "An odd name.\n"})
    files = {file["path"]: file["content"] for file in world.run("prepare", "--record", "records")["files"]}
    assert (files["ops/rules/link.md"], files["records/a.png"]) == ("What this governs.\n", None)
    world.run("start")
    world.run("discard")
    world.rival({"README.md": "nowhere"}, mode="120000")
    assert "README.md (entry)" in world.refusal("prepare")


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        ({CONTEXT: None}, (), "ommit and push"),
        ({CONTEXT: "entry: [README.md]\nrule: [a]\n"}, (), "line 2: unknown key `rule`"),
        ({"ops/state.md": None}, (), "ops/state.md (state)"),
        ({}, ("--record", "records/none.md"), "records/none.md"),
        ({}, ("--with", "jugde"), "Did you mean judge?"),
        ({}, ("--branch", "none"), "no branch none"),
    ],
)
def test_a_refused_prepare_keeps_the_earlier_one(world, files, options, said):
    world.run("prepare")
    world.rival(files)
    assert said in world.refusal("prepare", *options)
    assert world.run("status")["pin"] == world.first


@only_in_a_clone
def test_a_remote_that_is_unreachable_or_missing(world):
    world.run("prepare")
    world.remote.rename(world.folder / "away")
    assert "could not be read" in world.refusal("prepare", expect="UNVERIFIED")
    world.refusal("start", expect="UNVERIFIED")
    git(world.clone, "remote", "remove", "origin")
    assert all("git remote add origin" in world.refusal(step) for step in ("prepare", "start"))


def test_the_pin_must_be_live_at_start_and_holds_afterwards(world):
    world.run("prepare", "--with", "judge")
    world.rival({"roles/judge/role.md": "Second.\n"})
    assert "prepare again" in world.refusal("start", expect="BLOCKED_STALE_STATE")
    world.begin("--with", "critic", "--mode", "interactive")
    world.rival({"roles/judge/role.md": "Third.\n"})
    assert [file["content"] for file in world.run("read", "judge")["files"]] == ["根拠を示す。\n", "Second.\n"]
    assert "submit critic" in world.refusal("stage", "--omit", "all", expect="BLOCKED_PHASE")


@pytest.mark.parametrize(("mode", "offline"), [("batch", "OK"), ("interactive", "UNVERIFIED")])
def test_only_interactive_reads_need_the_remote(world, mode, offline):
    world.begin("--mode", mode)
    reconnect = world.cut_off()
    assert ("You judge" in str(world.run("read", "judge", expect=offline))) == (offline == "OK")
    reconnect()
    assert "You judge" in str(world.run("read", "judge"))


def test_corrections_come_first_and_are_listed_apart_at_stage(running):
    running.run("correct", "上限は月ごと")
    text = running.invoke("read", "judge").stdout
    assert text.index("上限は月ごと") < text.index("根拠を示す。")
    result = running.stage("--omit", "small talk")
    lists = [result[key] for key in ("added", "updated", "omitted", "corrections")]
    assert lists == [["records/new/1.md"], ["ops/state.md"], ["small talk"], ["上限は月ごと"]]
    assert "-step 1\n+done 1\n" in result["diff"]
    only_here = ["output of judge", "correction: 上限は月ごと", "staged: records/new/1.md", "staged: ops/state.md"]
    assert running.run("status")["only_here"] == only_here


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_text_reads_the_same_in_every_encoding(world, encoding):
    world.rival({CONTEXT: "participants:\r\n  審判: [ops/rules/共通 規則.md]\r\n".encode(encoding)})
    assert paths(world.run("prepare", "--with", "審判")) == ["ops/rules/共通 規則.md"]
    world.run("start")
    world.run("submit", "審判", stdin="Replaced later.")
    world.run("submit", "審判", world.file("採用する。\r\n以上\r\n".encode(encoding)))
    assert world.run("status")["submissions"] == {"審判": "採用する。\n以上\n"}


def test_a_bad_submission_keeps_the_earlier_one(running):
    assert "is empty" in running.refusal("submit", "judge", stdin=" \n")
    assert "not text" in running.refusal("submit", "judge", stdin=b"\x81\x00\x00\x00\x01")
    assert "Cannot read none.md" in running.refusal("submit", "judge", "none.md")
    assert "which has judge" in running.refusal("submit", "critic", stdin="No.")
    assert "is empty" in running.refusal("correct", " ")
    assert running.run("status")["submissions"] == {"judge": "A verdict.\n"}


@only_in_a_clone
def test_a_damaged_state_file_is_named_and_left_alone(staged):
    (file,) = staged.folder.glob("state/*/cycle.json")
    whole = file.read_text()
    for damaged in (whole[:200], "[]", '{"version": 1}', whole.replace('"after": "', '"after": 1, "x": "')):
        file.write_text(damaged)
        assert all(f"{file} is damaged" in staged.refusal(step) for step in ("status", "prepare", "apply", "discard"))
        assert file.read_text() == damaged


@only_in_a_clone
def test_every_help_has_an_example(world):
    assert all("Example:" in world.invoke(*words, "--help").stdout for words in [(), *zip(cycle.commands)])
