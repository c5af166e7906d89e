"""Conversations, and what is replaced along the way."""

TURNS = [("owner", "上限は日ごとですか。"), ("judge", "月ごとです。"), ("critic", "根拠は。"), ("judge", "規則です。")]


def test_an_interrupted_conversation_resumes_and_ends_in_one_commit(world):
    world.run("準備", "--with", "judge", "--with", "critic", "--mode", "interactive", "--session", "first")
    world.run("開始")
    for name, text in TURNS[:2]:
        world.run("say", name, stdin=text)
    assert "critic" in world.refusal("反映整理", "--omit", "all", expect="BLOCKED_PHASE")

    status = world.run("status", "--session", "second")
    assert status["last_speaker"] == "judge"
    assert "say critic" in status["next"]
    assert "Spoke last: judge" in world.invoke("status").stdout
    read = world.invoke("read", "critic").stdout
    assert read.index("You object.") < read.index(TURNS[0][1]) < read.index(TURNS[1][1])
    for name, text in TURNS[2:]:
        world.run("say", name, world.file(text))
    assert [(turn["name"], turn["text"]) for turn in world.run("read")["turns"]] == TURNS

    world.run("反映整理", "--append", "records/old.md=-", stdin="月ごと。")
    done = world.run("反映開始")
    assert world.our_commits() == [done["commit"]]
    assert world.show("records/old.md").decode() == "An old record.\n月ごと。\n"
    kept = world.kept(done["copy"])["turns.md"]
    assert all(text in kept for _, text in TURNS)


def test_a_bad_turn_is_not_saved(running):
    assert "Did you mean judge?" in running.refusal("say", "jugde", stdin="x")
    assert "empty" in running.refusal("say", "judge", stdin=" ")
    assert running.run("status")["turns"] == []


def test_a_record_is_read_at_the_pin(running):
    running.rival({"records/old.md": "Changed.\n", "records/later.md": "Later.\n"})
    files = running.run("read", "--record", "./records/old.md")["files"]
    assert [(file["path"], file["content"]) for file in files] == [("records/old.md", "An old record.\n")]
    assert "Did you mean records/old.md" in running.refusal("read", "--record", "records/later.md")
    assert running.run("read", "--record", "records")["files"][0]["content"] == "records/old.md\n"


def test_replaced_outputs_are_kept(running):
    running.run("submit", "judge", stdin="Second.")
    running.run("submit", "judge", stdin="Third.")
    kept = running.kept(running.run("discard")["copy"])
    assert [kept[path] for path in sorted(kept)] == ["A verdict.\n", "Second.", "Third."]


def test_prepare_says_whose_cycle_it_replaces(world):
    assert world.run("prepare", "--with", "judge", "--session", "alice")["replaced"] is None
    assert "another session (alice)" in world.invoke("prepare", "--session", "bob").stdout
    assert world.invoke("prepare", "--session", "bob").stdout.startswith("This replaces the cycle that was prepared")
