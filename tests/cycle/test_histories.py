"""Updates that keep earlier results, and entries appended to a history."""

import random

import pytest

from tests.cycle.world import OURS, STATE, only_in_a_clone
from tests.git import git

STALE = "BLOCKED_STALE_STATE"
HISTORY, OLD = "records/old.md", "An old record.\n"


def whole_cycle(world, option, path, file):
    world.begin()
    staged = world.run("stage", option, f"{path}={file}")
    world.run("apply")
    return staged


@pytest.mark.parametrize("elsewhere", [False, True], ids=["this worktree", "another worktree"])
@only_in_a_clone
def test_the_checkouts_copy_is_merged_with_the_last_result(world, elsewhere):
    root = world.folder / "second" if elsewhere else world.clone
    git(world.clone, "worktree", "add", "-q", "--detach", world.folder / "second")
    whole_cycle(world, "--update", "ops/state.md", world.file(OURS))
    (root / "ops/state.md").write_text(STATE + "step 10\n")
    assert whole_cycle(world, "--update", "ops/state.md", root / "ops/state.md")["merged"] == ["ops/state.md"]
    assert world.show("ops/state.md").decode() == OURS + "step 10\n"


@only_in_a_clone
def test_the_checkouts_copy_can_grow_from_cycle_to_cycle_without_a_pull(world):
    for text in (OLD + "1\n", OLD + "1\n2\n"):
        (world.clone / HISTORY).write_text(text)
        whole_cycle(world, "--update", HISTORY, world.clone / HISTORY)
        assert world.show(HISTORY).decode() == text


def test_a_result_is_undone_only_on_purpose(world):
    whole_cycle(world, "--append", HISTORY, world.file("First."))
    (world.clone / HISTORY).write_text(OLD + "Second.\n")
    world.begin()
    update = ("stage", "--update", f"{HISTORY}={HISTORY}")
    refusal = world.refusal(*update, expect=STALE)
    assert "`-First.`" in refusal
    world.run("read", "--record", HISTORY)
    world.run(*update, *refusal.split()[-2:])
    world.run("apply")
    assert world.show(HISTORY).decode() == OLD + "Second.\n"


@only_in_a_clone
def test_a_text_edited_from_the_stale_checkout_cannot_drop_the_last_result(world):
    whole_cycle(world, "--update", "ops/state.md", world.file(STATE + "Decided: monthly\n"))
    world.begin()
    edited = world.file("Another first line\n" + STATE.partition("\n")[2])
    assert "`-Decided: monthly`" in world.refusal("stage", "--update", f"ops/state.md={edited}", expect=STALE)


def test_a_printed_file_is_rewritten_freely(world):
    for text in ("# State\nOpen: a\nOpen: b\n", "# State\nOpen: c\n", "# State\nNothing is open.\n"):
        whole_cycle(world, "--update", "ops/state.md", world.file(text))
        assert world.show("ops/state.md").decode() == text


@pytest.mark.parametrize("path", [HISTORY, "records/new.md"])
def test_an_entry_follows_whatever_was_pushed_meanwhile(running, path):
    assert running.run("stage", "--append", f"{path}=-", stdin="Ours.")["appended"] == [path]
    running.rival({path: "Theirs.\n"})
    running.run("stage", "--onto-tip")
    running.rival({path: "Theirs.\nOurs.\nNo newline"})
    running.run("apply")
    assert running.show(path) == b"Theirs.\nOurs.\nNo newline\nOurs.\n"
    assert len(running.our_commits()) == 1


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_an_entry_takes_the_historys_encoding_and_line_endings(world, codec):
    old = "これまでの決定の記録です。\r\n"
    world.rival({HISTORY: old.encode(codec)})
    whole_cycle(world, "--append", HISTORY, world.file("上限は月ごと。\n"))
    assert world.show(HISTORY) == (old + "上限は月ごと。\r\n").encode(codec)


def test_a_proposed_entry_that_was_merged_among_others_is_not_written_twice(running):
    running.run("stage", "--append", f"{HISTORY}=-", stdin="Ours.\n")
    running.run("apply", "--to", "review")
    running.rival({HISTORY: OLD + "Theirs.\n"})
    assert "--to review" in running.refusal("apply", expect="BLOCKED_PHASE")
    running.run("apply", "--to", "review")
    assert running.show(HISTORY, "review").decode() == OLD + "Theirs.\nOurs.\n"
    merged = running.rival({HISTORY: OLD + "Theirs.\nMore.\nOurs.\n"})
    assert running.run("apply")["phase"] == "idle"
    assert running.tip() == merged


def test_entries_that_cannot_be_appended(world, place):
    world.rival({"image": bytes(range(256)), "sjis.md": "これまでの決定の記録です。\n".encode("cp932")})
    world.begin()
    if place == "clone":
        assert "itself" in world.refusal("stage", "--append", f"{HISTORY}={HISTORY}")
    assert "empty" in world.refusal("stage", "--append", f"{HISTORY}=-", stdin="\n")
    assert "is a folder" in world.refusal("stage", "--append", "records=-", stdin="x")
    assert "not text" in world.refusal("stage", "--append", "image=-", stdin="x")
    assert "cannot hold `🎉`" in world.refusal("stage", "--append", "sjis.md=-", stdin="完了しました🎉")
    world.run("stage", "--append", f"{HISTORY}=-", stdin="x")
    world.rival({HISTORY: None})
    world.refusal("apply", expect=STALE)
    assert "deleted" in world.refusal("stage", "--onto-tip", expect=STALE)


@pytest.mark.parametrize("path", ["ops/state.md", HISTORY], ids=["printed", "not printed"])
def test_no_order_of_cycles_loses_an_earlier_result(world, path):
    """Each cycle adds a line, to a text that it takes from a source that may be out of date."""
    chance, own = random.Random(1), world.clone / path
    sources = ["checkout", "copy of the checkout", "last text", "pin", "append"] * 2
    chance.shuffle(sources)
    results, text, seen = [], own.read_text(), set()
    for number, source in enumerate(sources):
        if chance.random() < 0.25:
            git(world.clone, "checkout", "-q", "--", path)
            git(world.clone, "pull", "-q")
        world.run("prepare")
        world.run("start")
        world.run("read", "--record", path)
        line = f"result {number}\n"
        arguments = entry = ("--append", f"{path}={world.file(line)}")
        if source != "append":
            old = {"pin": world.show(path).decode(), "last text": text}.get(source, own.read_text())
            text = old + line if chance.random() < 0.6 else line + old
            if source == "checkout":
                own.write_text(text)
            arguments = ("--update", f"{path}={own if source == 'checkout' else world.file(text)}")
        status = world.run("stage", *arguments, expect="OK" if source in ("pin", "append") else None)["status"]
        seen.add(status)
        if status != "OK":
            world.run("stage", *entry)
        world.run("apply")
        results.append(line)
        assert set(results) <= set(world.show(path).decode().splitlines(keepends=True)), (number, source)
    assert seen == {"OK", STALE}


def test_a_run_of_entries_is_kept_from_the_first_on(world):
    for entry in ("First.", "Second.", "Third."):
        whole_cycle(world, "--append", HISTORY, world.file(entry))
    git(world.clone, "pull", "-q")
    world.begin()
    without_first = world.file(OLD + "Second.\nThird.\n")
    assert "`-First.`" in world.refusal("stage", "--update", f"{HISTORY}={without_first}", expect=STALE)
