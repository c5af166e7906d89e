"""Whose a cycle in the database is, its lock, and its copy."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from bot.core.refusal import RefusalError
from bot.cycle import apply
from bot.cycle import running as steps
from bot.server.chats import cycles_store
from bot.server.chats.cycles_store import CycleRows
from bot.server.store.database import open_engine
from bot.server.store.pruning import prune
from bot.server.store.tables import cycles
from tests.cycle.chat import sign_in
from tests.cycle.world import OURS, only_on_github

pytestmark = only_on_github
on_both = pytest.mark.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


@on_both
def test_a_cycle_follows_its_person_and_its_repository(engine, staged):
    staged.run("correct", "Nul \0 and 絵文字 🎉")
    staged.person = sign_in(staged.gh, "dev", number=2**40)
    assert staged.run("status")["phase"] == "idle"
    staged.run("prepare")
    staged.repo.rename("acme/store")
    staged.gh.add_repo("acme/shop")
    staged.person = sign_in(staged.gh, "renamed")
    assert staged.run("status")["phase"] == "idle"
    staged.name, staged.engine = "acme/store", open_engine(engine.url.render_as_string(hide_password=False))
    assert staged.run("status")["corrections"] == ["Nul \0 and 絵文字 🎉"]
    staged.repo.permissions["renamed"] = "none"
    assert "404" in staged.refusal("read", "judge", expect="UNVERIFIED")
    staged.engine.dispose()


@on_both
def test_a_copy_is_read_by_its_person_alone_until_it_is_pruned(engine, staged, clock):
    advice = staged.invoke("discard").stdout
    assert "30 days" in advice
    copy = advice.partition("handoff cycle read --record ")[2].split()[0]
    assert copy in staged.invoke("status").stdout
    staged.run("prepare")
    assert [file["content"] for file in staged.run("read", "--record", f"{copy}/staged/ops")["files"]] == [OURS]
    assert "No file" in staged.refusal("read", "--record", f"{copy}/none")
    owner, staged.person = staged.person, sign_in(staged.gh, "dev", number=2)
    staged.refusal("read", "--record", copy, expect="BLOCKED_PHASE")
    staged.person = owner
    prune(engine, clock.seconds() + 29 * 86_400)
    assert staged.kept(copy)["submissions/judge.md"] == "A verdict.\n"
    prune(engine, clock.seconds() + 31 * 86_400)
    assert staged.refusal("read", "--record", copy, expect="BLOCKED_PHASE")
    assert staged.run("status")["phase"] == "prepared"


@on_both
def test_calls_at_once_take_turns_and_hold_no_connection_at_github(engine, staged, monkeypatch):
    monkeypatch.setattr("bot.clock.sleep", lambda seconds: time.sleep(0.005))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: staged.call(steps.say, "owner", b"%d" % number), range(6)))
        assert sorted(turn["text"] for turn in staged.run("status")["turns"]) == list("012345")
        hold = staged.gh.hold("PATCH", "/git/refs")
        first = pool.submit(staged.call, apply.apply, None)
        assert hold.reached.wait(20)
        connections = engine.pool.checkedout()
        second = pool.submit(staged.call, apply.apply, None)
        hold.release()
    assert (connections, first.result().status, second.result().status) == (0, "OK", "BLOCKED_PHASE")
    assert len(staged.our_commits()) == 1


@on_both
def test_a_lock_lasts_only_while_its_holder_renews_it(engine, running, clock, monkeypatch):
    holder = CycleRows(engine, running.person.id, running.repo.id)
    monkeypatch.setattr(cycles_store, "RENEW_SECONDS", 3600)  # as if its process were killed, or paused
    with holder.locked():
        cycle = holder.load()
        running.run("correct", "After the wait.")
        with pytest.raises(RefusalError, match="Another call"):
            holder.save(cycle)

    def until_renewed(seconds):
        clock.skip(10)
        with engine.connect() as connection:
            while connection.scalar(sa.select(cycles.c.held_until)) < clock.seconds() + 10:
                time.sleep(0.005)

    monkeypatch.setattr(cycles_store, "RENEW_SECONDS", 0.005)
    monkeypatch.setattr("bot.clock.sleep", until_renewed)
    with holder.locked():
        running.refusal("correct", "Too early.", expect="BLOCKED_COLLISION")
    assert running.run("status")["corrections"] == ["After the wait."]


def test_a_row_that_cannot_be_read_is_left_alone(engine, running):
    with engine.connect() as connection:
        whole = json.loads(connection.scalar(sa.select(cycles.c.content)))
    assert whole["version"] == 1
    for content, said in (
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
        (json.dumps(whole | {"version": 2}), "newer"),
    ):
        with engine.begin() as connection:
            connection.execute(cycles.update().values(content=content))
        assert all(said in running.refusal(step) for step in ("status", "prepare", "discard"))
        with engine.connect() as connection:
            assert connection.scalar(sa.select(cycles.c.content)) == content
