"""The order of the phases. It runs with no clone, where a step starts no process."""

import itertools
import random

from bot.cycle import apply, prepare, running, stage, status
from tests.cycle.world import only_on_github

STALE = "BLOCKED_STALE_STATE"
STARTED = {"running": "running", "staged": "staged"}
MOVES = {
    prepare.prepare: {"idle": "prepared", "prepared": "prepared"},
    prepare.start: {"prepared": "running"},
    running.read: STARTED,
    running.say: STARTED,
    running.submit: STARTED,
    running.correct: STARTED,
    stage.stage: {"running": "staged", "staged": "staged"},
    apply.apply: {"staged": "idle"},
    status.discard: {"prepared": "idle", "running": "idle", "staged": "idle"},
}
ROUTE = (prepare.prepare, prepare.start, running.submit, stage.stage, apply.apply)


def steps(chance):
    """Chance alone would seldom reach the last phases, so random steps are put between those of a whole cycle."""
    for onward in itertools.chain(*[ROUTE] * 20):
        yield from chance.choices([*MOVES, "rival", "clash", "clash"], k=chance.randrange(4))
        yield onward


@only_on_github
def test_no_order_skips_a_phase_writes_early_or_loses_work(world):
    """Steps in any order, with a rival pushing in between, against a small model of the phases."""
    repo = world.unmirror()

    def run(step, *arguments, expect="OK"):
        result = world.call(step, *arguments).as_json
        assert result["status"] == expect, result
        return result

    before, record, stale, seen = run(status.status), None, False, set()
    for number, step in enumerate(steps(random.Random(3))):
        text, tip = f"text {number}", repo.branches["main"]
        if step in ("rival", "clash"):
            clash = step == "clash" and before["phase"] == "staged"
            repo.commit("main", {before["staged"][0] if clash else "other.md": text})
            stale |= clash
            continue
        arguments = {
            prepare.prepare: (["judge"], [], "batch", None, "chat"),
            running.read: ("judge", []),
            running.say: ("owner", text.encode()),
            running.submit: ("judge", text.encode()),
            running.correct: (text,),
            stage.stage: (stage.Request([(f"records/{text}", text.encode())], (), (), (), (), False),),
            apply.apply: (None,),
        }
        phase = MOVES[step].get(before["phase"])
        if not phase or (step is stage.stage and before["outstanding"]):
            expected = "BLOCKED_PHASE"
        elif (step is prepare.start and before["pin"] != tip) or (step is apply.apply and stale):
            expected = STALE
        else:
            expected = "OK"
        result = run(step, *arguments.get(step, ()), expect=expected)
        after = run(status.status)
        seen.add((step, expected))
        assert (repo.branches["main"] != tip) == ((step, expected) == (apply.apply, "OK"))
        if expected != "OK":
            assert after == before
            continue
        assert after["phase"] == phase
        if step is apply.apply:
            assert repo.store.commits[result["commit"]].files[f"records/{record}"] == record.encode()
        elif step is status.discard:
            kept = str(run(running.read, None, [result["copy"]])["files"])
            assert all(
                text in kept for text in (*before["submissions"].values(), *before["corrections"], *before["staged"])
            )
        elif step is stage.stage:
            record, stale = text, False
        else:
            assert set(after["only_here"]) >= set(before["only_here"])
        before = after
    assert seen >= {(step, expected) for step in MOVES for expected in ("OK", "BLOCKED_PHASE")}
    assert seen >= {(prepare.start, STALE), (apply.apply, STALE)}
