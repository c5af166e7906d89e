"""Makes the tables of docs/reference from the source. `python -m tests.reference` rewrites them.

Where the source has only names, their meanings are here, and a name without one raises KeyError.
"""

import asyncio
import inspect
import re
import textwrap
from pathlib import Path

import click

from bot.cli.main import main
from bot.core.actions.vocabulary import ACTIONS
from bot.core.config.context import Context
from bot.core.config.policy_file import json_schema
from bot.core.gate.verdict import Cause, Verdict
from bot.core.header.model import LIST_FIELDS, MARKER_FIELDS, SHA_FIELDS, Field
from bot.core.refusal import EXIT_CODES
from bot.init.servers import _VARIABLES
from bot.mcp.server import Server
from bot.render import plan, replies
from bot.server.chats.tools import chat_server
from bot.server.settings import Settings

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "docs/reference"
BLOCK = re.compile(r"(?s)(?<=<!-- generated: )(\w+) -->\n.*?(?=<!-- end generated -->)")
SHARED_FLAGS = ("--json", "--session")

FIELDS = {
    "WORK_ITEM_ID": "The job's name, which outlasts chat titles and pull request numbers",
    "PREDECESSOR_WORK_ITEM": "The IDs of the work before",
    "SUCCESSOR_WORK_ITEM": "The IDs of the work after",
    "EXECUTOR": "Who has the work",
    "ROLE": "As what",
    "REPOSITORY": "The work's repository",
    "PR": "Its pull request",
    "BRANCH": "Its branch",
    "CURRENT_HEAD_SHA": "The commit that was handed over",
    "BASE_SHA": "The commit that the work is based on",
    "CURRENT_STATUS": "Where the work stands",
    "BLOCKERS": "What holds it up",
    "AUTHORIZED_ACTIONS": "What the executor may do: the *grants*",
    "PROHIBITED_ACTIONS": "What the executor may not do",
    "NEXT_ACTION": "What to do next",
    "COMPLETION_CRITERIA": "When the work is done",
    "TERMINAL_RECEIPT": "The *receipt*: how the work ended",
    "CHAT_NAME": "A label, never judged",
}
VERDICTS = {
    "UNVERIFIED": ("error", "GitHub or the [policy](policy.md) could not be read"),
    "BLOCKED_IDENTITY": (
        "failure",
        "The ID is missing or in conflict; `PR`, `BRANCH` or `REPOSITORY` is wrong; or a field that the risk tier "
        "needs is empty",
    ),
    "BLOCKED_STALE_STATE": (
        "failure",
        "`CURRENT_HEAD_SHA` is missing, unreadable or not the head, unless [the policy allows that]"
        "(policy.md#when-the-head-has-moved). The App says whether it is behind, ahead, diverged or no commit at all",
    ),
    "BLOCKED_AUTHORITY": (
        "failure",
        "The header grants more than its role may have, or `check` asked about an action that is not granted",
    ),
    "AWAITING_APPROVAL": ("pending", "Only the [approval](policy.md#approvals) for `merge` is missing"),
    "OK": ("success", "Nothing is wrong"),
    "EXEMPT": ("success", "There is no header and the policy asks for none, or it ignores the author"),
}
STATUSES = {
    "OK": "Done, or allowed",
    "EXEMPT": "The pull request needs no header",
    "ERROR": "Any other failure",
    "BLOCKED_IDENTITY": "The wrong work or place, or a missing field",
    "BLOCKED_STALE_STATE": "What was handed over no longer holds",
    "BLOCKED_AUTHORITY": "The action is not allowed",
    "UNVERIFIED": "The remote or GitHub could not be read. Nothing passes from a cache",
    "BLOCKED_PHASE": "An earlier step is missing",
    "BLOCKED_COLLISION": "Another session is in the way",
}


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def table(heads, rows):
    lines = ["| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in [heads, *rows]]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def every_command(command=main, name="handoff"):
    """Yields (the words to type, the command), each group before its members."""
    yield name, command
    for word, member in getattr(command, "commands", {}).items():
        yield from every_command(member, f"{name} {word}")


def options(name, command):
    context = click.Context(command, info_name=name)
    records = [each.get_help_record(context) for each in command.params if isinstance(each, click.Option)]
    return [(flag, " ".join(text.split()).replace("x>=", "at least ")) for flag, text in filter(None, records)]


def command_section(name, command):
    flags = options(name, command)
    shared = [f"[{flag}]" for flag, _ in flags if flag.startswith(SHARED_FLAGS)]
    own = [(f"`{flag}`", text) for flag, text in flags if not flag.startswith(SHARED_FLAGS)]
    arguments = command.collect_usage_pieces(click.Context(command))[1:]
    parts = [f"### {name}", code([" ".join([name, *["[OPTIONS]"] * bool(own), *shared, *arguments])])]
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        example = re.fullmatch("(?s)\b\nExamples?:\n(.*)", paragraph)
        parts.append(f"```sh\n{textwrap.dedent(example[1])}\n```" if example else paragraph.lstrip("\b\n"))
    return "\n\n".join([*parts, *[table(["Option", "Meaning"], own)] * bool(own)])


def commands():
    links = ", ".join(f"[`{name}`](#handoff-{name})" for name in main.commands)
    return "\n\n".join([links, *(command_section(*each) for each in every_command())])


def shown(default):
    if default in (None, "", []):
        return "none"
    return code(default if isinstance(default, list) else [str(default).lower()])


def policy_keys():
    schema = json_schema()
    inner = {"roles": ("roles.NAME", "Role"), "risk": ("risk", "Risk")}
    keys = {}
    for name, about in schema["properties"].items():
        keys[name] = about
        if name in inner:
            prefix, model = inner[name]
            keys |= {f"{prefix}.{key}": each for key, each in schema["$defs"][model]["properties"].items()}
    rows = []
    for name, about in keys.items():
        choices = about.get("enum") or [each["const"] for each in about.get("anyOf", ()) if "const" in each]
        meaning = about["description"] + (f" Values: {code(choices)}." if choices else "")
        rows.append((f"`{name}`", shown(about["default"]), meaning))
    return table(["Key", "Default", "Meaning"], rows)


def context_keys():
    keys = Context.model_json_schema()["properties"]
    return table(["Key, in reading order", "Holds"], [(f"`{key}`", keys[key]["description"]) for key in keys])


def settings():
    rows = [
        (f"`{name.upper()}`", "" if each.default_factory or not each.default else shown(each.default), each.description)
        for name, each in Settings.model_fields.items()
    ]
    assert all(meaning for _, _, meaning in rows), "Give each field of Settings a description."
    return table(["Variable", "Default", "Meaning"], rows)


def tools():
    """One row for each tool. Its words are those of the local server, where that has it."""
    local, chat = ({t.name: t for t in asyncio.run(s.list_tools())} for s in (Server(ROOT), chat_server(None, None)))

    def arguments(tool):
        if tool is None:
            return "not offered"
        required = tool.input_schema.get("required", ())
        names = [f"**`{name}`**" if name in required else f"`{name}`" for name in tool.input_schema["properties"]]
        return ", ".join(names) or "none"

    rows, meanings = [], {}
    for name in local | chat:
        tool = local.get(name) or chat[name]
        does = tool.description.partition("\n")[0].strip() + " Read-only." * bool(tool.annotations.read_only_hint)
        rows.append((f"`{name}`", does, arguments(local.get(name)), arguments(chat.get(name))))
    for place, offered in (("In a clone", local), ("In a chat", chat)):
        for tool in offered.values():
            for name, about in tool.input_schema["properties"].items():
                if "description" in about:
                    meanings.setdefault((name, about["description"]), {}).setdefault(place, []).append(tool.name)
    described = []
    for (name, meaning), places in sorted(meanings.items()):
        users = code(dict.fromkeys(tool for tools in places.values() for tool in tools))
        described.append((f"`{name}`", users if len(places) > 1 else f"{next(iter(places))}: {users}", meaning))
    heads = ["Tool", "Does", "Arguments in a clone", "Arguments in a chat"]
    return f"{table(heads, rows)}\n\n{table(['Argument', 'Of', 'Meaning'], described)}"


def slash_commands():
    def on_a_plan(name):
        return (
            "" if name not in plan.COMMANDS else "Yes" if plan.COMMANDS[name] == usage[name] else plan.COMMANDS[name][1]
        )

    usage = replies.USAGE
    rows = [(code([f"{name} {rest}".strip()]), does, on_a_plan(name)) for name, (rest, does) in usage.items()]
    return table(["`/handoff …`", "Does", "[On a plan](#on-a-plan)"], rows)


def fields():
    kinds = dict.fromkeys(LIST_FIELDS, "list") | dict.fromkeys(SHA_FIELDS, "SHA")
    rows = [(f"`{name}`", kinds.get(name, "text"), "Yes" * (name in MARKER_FIELDS), FIELDS[name]) for name in Field]
    return table(["Field", "Value", "Makes a header", "Holds"], rows)


def verdicts():
    return table(["Verdict", "Status", "When"], [(f"`{name}`", *VERDICTS[name]) for name in Verdict])


def actions():
    rows = [
        (f"`{name}`", code(word for word in words.split() if not word.isascii())) for name, words in ACTIONS.items()
    ]
    return table(["Action", "In Japanese"], rows)


def exit_codes():
    rows = [(number, f"`{status}`", STATUSES[status]) for status, number in EXIT_CODES.items()]
    usage = (click.UsageError.exit_code, "none", "Wrong usage. No JSON is printed")
    return table(["Exit", "`status`", "Meaning"], sorted([*rows, usage], key=lambda row: row[0]))


MAKERS = {
    "commands": commands,
    "policy_keys": policy_keys,
    "context_keys": context_keys,
    "settings": settings,
    "codex_variables": lambda: textwrap.fill(code(_VARIABLES), 120),
    "tools": tools,
    "slash_commands": slash_commands,
    "fields": fields,
    "verdicts": verdicts,
    "actions": actions,
    "exit_codes": exit_codes,
    "causes": lambda: textwrap.fill(code(Cause), 120),
}


def up_to_date(text):
    return BLOCK.sub(lambda found: f"{found[1]} -->\n\n{MAKERS[found[1]]()}\n\n", text)


if __name__ == "__main__":
    for page in FOLDER.glob("*.md"):
        page.write_text(up_to_date(page.read_text()))
