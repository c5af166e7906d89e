"""Runs the scenarios in Claude Code, Codex, Copilot CLI and MCP's TypeScript client. A check prints `ok` or `FAIL`."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.real_tools import codex, gate, guard, identity, shared
from tests.real_tools.checks import COUNTS, check
from tests.real_tools.isolation import loopback_up, run_isolated
from tests.real_tools.puppets import Claude, Codex, Copilot
from tests.real_tools.remote import TypeScript, remote
from tests.real_tools.world import World

BOTH = (gate.unasked, gate.pinned, identity.identity, guard.collision, guard.alone, guard.subagent)
SHARED = (shared.installed, shared.asked_once, shared.not_installed)
SCENARIOS = {
    Claude: (*BOTH, *SHARED, remote),
    Codex: (*BOTH, codex.sandbox, codex.start, *SHARED, remote),
    Copilot: (gate.unasked, identity.one_session, guard.collision, *SHARED),
    TypeScript: (remote,),
}


def inside(args, programs):
    loopback_up()
    for tool, other in ((Claude, Codex), (Codex, Claude), (Copilot, Claude), (TypeScript, None)):
        for scenario in SCENARIOS[tool]:
            name = scenario.__name__
            if args.tool not in (None, tool.name) or (args.only and name not in args.only):
                continue
            with World(args.scratch / f"{tool.name}-{name}", programs) as world:
                try:
                    own = f"claude codex {'copilot' * (tool is Copilot)}"
                    if scenario is not remote:
                        world.set_up("--shared" if scenario in SHARED else own)
                    scenario(world, tool, other)
                except Exception as error:
                    check(False, f"{tool.name}: {name} could not finish", f"{type(error).__name__}: {error}")
    print(f"{COUNTS['ok']} passed, {COUNTS['FAIL']} failed")
    return 1 if COUNTS["FAIL"] or not COUNTS["ok"] else 0


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.real_tools", description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder in which npm put the tools")
    parser.add_argument("--tool", choices=[tool.name for tool in SCENARIOS])
    parser.add_argument(
        "--only", nargs="+", choices=sorted({each.__name__ for some in SCENARIOS.values() for each in some})
    )
    parser.add_argument("--keep", action="store_true", help="keep the homes, clones and logs")
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    programs = {tool.name: args.bin.absolute() / tool.name for tool in (Claude, Codex, Copilot)}
    for program in programs.values():
        if not os.access(program, os.X_OK):
            parser.error(f"{program} cannot be run")
    if args.scratch:
        return inside(args, programs)
    scratch = Path(tempfile.mkdtemp(prefix="real-tools-")).resolve()
    try:
        return run_isolated(["-m", "tests.real_tools", *sys.argv[1:], "--scratch", scratch], scratch)
    finally:
        if args.keep:
            print(f"Kept in {scratch}", file=sys.stderr)
        else:
            shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(main())
