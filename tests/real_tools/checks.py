"""Printing and counting results."""

from collections import Counter

DENIED = "Handoff denied this"  # by the guard
STOPPED = "Handoff stopped this command"  # by the gate
COUNTS = Counter()


def check(passed, what, seen=""):
    result = "ok" if passed else "FAIL"
    COUNTS[result] += 1
    print(f"{result:5} {what}" + (f"\n      {seen[-900:]!r}" if seen and not passed else ""), flush=True)


def allowed(agent, command, what):
    """The hook let it through, and it ran."""
    said = agent.shell(f"{command} && echo RAN-$((6*7))")
    check("RAN-42" in said, f"{agent.name}: {what}", said)
