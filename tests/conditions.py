"""Which events start the job of the workflow that `init` writes. `make action` holds this reading to act's."""

import json
import re
from functools import cache

import yaml

from bot.init import workflow

_TOKEN = re.compile(r"'[^']*'|github[\w.]+|\|\||&&")


@cache
def written():
    return yaml.safe_load(workflow.current())


def job():
    (only,) = written()["jobs"].values()
    return only


@cache
def _condition():
    def in_python(found):
        token = found[0]
        return repr(token[1:-1]) if token[0] == "'" else {"||": "or", "&&": "and"}.get(token, f"value({token!r})")

    return compile(_TOKEN.sub(in_python, job()["if"]), "if", "eval")


def starts_job(event, payload):
    triggers = written()[True]  # YAML reads the key `on` as true
    trigger = triggers[event] if isinstance(triggers.get(event), dict) else {}
    if event not in triggers or payload.get("action") not in trigger.get("types", [payload.get("action")]):
        return False
    changed = {
        path for each in payload.get("commits", []) for kind in ("added", "modified", "removed") for path in each[kind]
    }
    if "paths" in trigger and changed.isdisjoint(trigger["paths"]):
        return False
    branch = payload.get("ref", "").removeprefix("refs/heads/")

    def value(path):
        found = {"github": {"event_name": event, "event": payload, "ref_name": branch}}
        for name in path.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    functions = {
        "value": value,
        "contains": lambda text, word: word.lower() in text.lower(),
        "format": lambda form, *parts: form.format(*(part or "" for part in parts)),
        "fromJSON": json.loads,
    }
    return bool(eval(_condition(), functions))
