"""Commands in any order, with a rival pushing in between, against a small model of the phases."""

import itertools
import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.git import git

STARTED = {"running": "running", "staged": "staged"}
MOVES = {
    "prepare": {"idle": "prepared", "prepared": "prepared"},
    "start": {"prepared": "running"},
    "read": STARTED,
    "say": STARTED,
    "submit": STARTED,
    "correct": STARTED,
    "stage": {"running": "staged", "staged": "staged"},
    "apply": {"staged": "idle"},
    "discard": {"prepared": "idle", "running": "idle", "staged": "idle"},
}
# Chance alone would seldom reach the last phases, so random steps are put between those of a whole cycle.
ROUTE = ("prepare", "start", "submit", "stage", "apply")
DETOURS = st.lists(st.sampled_from([*MOVES, "rival", "clash"]), max_size=3)


def test_no_order_skips_a_phase_writes_early_or_loses_work(world):
    numbers, seen = itertools.count(), set()

    @settings(max_examples=18, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.tuples(*[DETOURS] * len(ROUTE)))
    @example(([*MOVES][1:], ["rival", "start", "prepare"], [*MOVES][:6], [], ["clash", "apply", "stage"]))
    @example((["prepare", "discard"], [], [], [], []))
    def check(detours):
        world.run("discard", expect=None)
        before, record, stale = world.run("status"), None, False
        for step in (step for detour, onward in zip(detours, ROUTE, strict=True) for step in (*detour, onward)):
            text, tip = f"text {next(numbers)}", world.tip()
            if step in ("rival", "clash"):
                clash = step == "clash" and before["phase"] == "staged"
                world.rival({before["staged"][0] if clash else "other.md": text})
                stale |= clash
                continue
            arguments = {
                "prepare": ("--with", "judge"),
                "read": ("judge",),
                "say": ("owner",),
                "submit": ("judge",),
                "correct": (text,),
                "stage": ("--add", f"records/{text}={world.file(text)}"),
            }
            phase = MOVES[step].get(before["phase"])
            if not phase or (step == "stage" and before["outstanding"]):
                status = "BLOCKED_PHASE"
            elif (step == "start" and before["pin"] != tip) or (step == "apply" and stale):
                status = "BLOCKED_STALE_STATE"
            else:
                status = "OK"
            result = world.run(step, *arguments.get(step, ()), stdin=text, expect=status)
            after = world.run("status")
            seen.add((step, status))
            assert (world.tip() != tip) == ((step, status) == ("apply", "OK"))
            if status != "OK":
                assert after == before
                continue
            assert after["phase"] == phase
            if step == "apply":
                assert world.show(f"records/{record}").decode() == record
            elif step == "discard":
                kept = [file.read_text() for file in Path(result["copy"]).glob("s*/**/*") if file.is_file()]
                assert len(kept) == len(before["submissions"]) + len(before["staged"])
            elif step == "stage":
                record, stale = text, False
            else:
                assert set(after["only_here"]) >= set(before["only_here"])
            before = after

    check()
    assert seen >= {(step, status) for step in MOVES for status in ("OK", "BLOCKED_PHASE")}
    assert seen >= {("start", "BLOCKED_STALE_STATE"), ("apply", "BLOCKED_STALE_STATE")}


@pytest.mark.parametrize("path", ["ops/state.md", "records/old.md"], ids=["printed", "not printed"])
def test_no_order_of_cycles_loses_an_earlier_result(world, path):
    """Each cycle adds a line, to a text that it takes from a source that may be out of date."""
    chance, own = random.Random(path), world.clone / path
    sources = ["checkout", "copy of the checkout", "last text", "pin", "append"] * 3
    chance.shuffle(sources)
    results, text, seen = [], own.read_text(), set()
    for number, source in enumerate(sources):
        if chance.random() < 0.25:
            git(world.clone, "checkout", "-q", "--", path)
            git(world.clone, "pull", "-q")
        world.run("prepare")
        world.run("start")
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
    assert seen == {"OK", "BLOCKED_STALE_STATE"}
