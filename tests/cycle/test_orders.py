"""Commands in any order, with a rival pushing in between, against a small model of the phases."""

import itertools
from pathlib import Path

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

STARTED = {"running": "running", "staged": "staged"}
MOVES = {
    "prepare": {"idle": "prepared", "prepared": "prepared"},
    "start": {"prepared": "running"},
    "read": STARTED,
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
    @example(([*MOVES][1:], ["rival", "start", "prepare"], [*MOVES][:5], [], ["clash", "apply", "stage"]))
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
