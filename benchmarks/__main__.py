"""`make bench` runs every part. `python -m benchmarks app` runs one."""

import importlib
import sys

for part in sys.argv[1:] or ["app", "idle", "chats", "action", "commands", "listing", "hook", "reader"]:
    importlib.import_module(f"benchmarks.{part}").report()
    print()
