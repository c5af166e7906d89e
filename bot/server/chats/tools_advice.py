"""Advice is written as commands, for a terminal. This spells those that a chat has tools for as calls of the tools."""

import json
import re
import shlex
from dataclasses import replace
from functools import partial

from bot.language import tr
from bot.render.outcome import Outcome

_WORD = r"""(?:(?:'[^']*'|"'")+|[\w@%+=:,./-]*[\w/])"""  # as `shlex.quote` writes one
_OPTION = rf"--onto-tip|--(?:add|update|append) DEST=FILE|--[a-z]+ {_WORD}|--record"
_COMMAND = re.compile(
    rf"(?<![/\w])handoff (?:cycle (?P<step>read|submit|say) (?P<name>(?!-){_WORD})(?P<text> FILE)?"
    rf"|(?P<tool>cycle [a-z]+|check|resume))(?P<options>(?: (?:{_OPTION}))*)"
    rf"|--resolved (?=\S*=|')(?P<resolved>{_WORD})"
    rf"|'[^'\s]*'|(?<![\w/-])`?--(?P<flag>[a-z][a-z-]*)(?: DEST=FILE| N\b)?(?:`|(?![\w`]))",
    re.ASCII,
)
_TO_COPY = re.compile("/handoff|[A-Z_]+:|>")  # the lines of a comment
_LISTS = ("record", "omit", "resolved", "with")


def in_tools(outcome: Outcome, repo: str | None = None, *, may_quote: bool = True) -> Outcome:
    """Where the text may quote files or a brief, which is for an executor's terminal, only its `Next:` changes."""
    if not isinstance(step := outcome.details.get("next"), str):
        return outcome
    spell = partial(_spelt, repo, outcome.details.get("expect", ...))
    if step == tr("Check the network and your token, then try again."):  # A chat has neither.
        spelt = tr("Try again in a minute. If it fails again, stop and tell the user.")
    else:
        lines = step.split("\n")
        spelt = "\n".join(line if _TO_COPY.match(line) else _COMMAND.sub(spell, line) for line in lines)
    text = outcome.text.removesuffix(step)
    text = text if may_quote else _COMMAND.sub(spell, text)
    return replace(outcome, text=text + spelt, details={**outcome.details, "next": spelt})


def call(tool: str, **arguments: object) -> str:
    """How a call of a tool is written. An Ellipsis stands for what the caller must fill in."""
    arguments = {name: value for name, value in arguments.items() if value is not None}
    values = ("…" if value is ... else json.dumps(value, ensure_ascii=False) for value in arguments.values())
    return f"{tool}({', '.join(map('{}={}'.format, arguments, values))})"


def _spelt(repo: str | None, expect: object, found: re.Match[str]) -> str:
    if found["resolved"]:
        return "resolved=" + json.dumps(shlex.split(found["resolved"]), ensure_ascii=False)
    if found["flag"]:
        return f"`{found['flag'].replace('-', '_')}`"
    if not (found["step"] or found["tool"]):  # a quoted name
        return found[0]
    arguments: dict[str, object] = {"repo": repo}
    if found["step"]:
        arguments["name"] = shlex.split(found["name"])[0]
    if found["text"]:
        arguments |= {"text": ..., "turn": True} if found["step"] == "say" else {"text": ...}
    for option in re.findall(_OPTION, found["options"], re.ASCII):
        flag, *values = shlex.split(option)
        name = flag.removeprefix("--").replace("-", "_")
        arguments[name] = _value(name, *values)
    tool = found["tool"] or f"cycle {found['step']}".replace("say", "submit")
    if tool in ("cycle start", "cycle apply"):
        arguments["expect"] = expect  # Left blank by a result that does not show what the value stands for.
    return call(tool.replace(" ", "_"), **arguments)


def _value(name: str, typed: str = "") -> object:
    if name == "onto_tip":
        return True
    if typed in ("", "DEST=FILE", "TEXT", "NEW_BRANCH"):
        return ...
    return int(typed) if name == "pr" else [typed] if name in _LISTS else typed
