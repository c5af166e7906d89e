"""`--check`: what is not working. It changes nothing, and does not use the network."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bot.core.config.policy import POLICY_PATH
from bot.core.config.policy_file import read_policy
from bot.core.message import MessageError
from bot.core.refusal import RefusalError
from bot.github.user import choose_server
from bot.hook import install
from bot.init import formats, hooks, servers, texts, workflow
from bot.init.draft import Draft, File
from bot.init.sharing import WIDER_PATH, find_as_shared
from bot.language import tr
from bot.local.git import Git
from bot.local.remote import Remote, host_of, remote_names
from bot.render.words import words


def problems(git: Git, tools: list[str]) -> list[str]:
    checks = [_policy(git), _instructions(git, tools), _workflow(git), _token(git)]
    checks += [check(git, tool) for tool in tools for check in (_hook, _server)]
    found: list[str] = []
    for check in checks:
        try:
            found += check
        except RefusalError as error:
            found.append(str(error))
    return list(dict.fromkeys(found))


def _policy(git: Git) -> Iterator[str]:
    try:
        read_policy((git.root / POLICY_PATH).read_bytes())
    except FileNotFoundError:
        yield tr("{path} is missing. Run `handoff init`.", path=POLICY_PATH)
    except (MessageError, OSError) as error:
        yield tr("{path} must be corrected: {error}", path=POLICY_PATH, error=words(error))


def _instructions(git: Git, tools: list[str]) -> Iterator[str]:
    texts.teach(draft := Draft(), git.root, claude="claude" in tools)
    for file in draft.changed:
        yield tr("The block in {path} is missing or out of date. Run `handoff init`.", path=file.path.name)


def _workflow(git: Git) -> Iterator[str]:
    file = File(git.root / workflow.PATH)
    if workflow.is_unedited(file) and not workflow.is_current(file):
        action = workflow.named_action(file)
        yield tr("{path} is out of date. Run `handoff init --action {action}`.", path=workflow.PATH, action=action)


def _token(git: Git) -> Iterator[str]:
    names = sorted(remote_names(git), key=lambda name: (name != "origin", name))
    host = next((host_of(remote.url) for name in names if (remote := Remote(git, name)).repository), None)
    try:
        choose_server(host, os.environ)
    except RefusalError as error:
        yield str(error)


def _hook(git: Git, tool: str) -> Iterator[str]:
    project, user = hooks.files(Draft(), tool, git)
    if not (holders := [file for file in (project, user) if any(hooks.handlers(file))]):
        yield tr("The hook is missing from {path}. Run `handoff init {tool}`.", path=project.path, tool=tool)
    for file in holders:
        command, settings = install.command_of(next(hooks.handlers(file)).fields), hooks.settings(file)
        if install.with_hook(settings, tool, command) != settings:
            yield tr("The hook in {path} is out of date. Run `handoff init {tool}`.", path=file.path, tool=tool)
        is_shared = WIDER_PATH in command
        program = find_as_shared(install.HOOK) if is_shared else _only_word(command)
        if not _runs(program):
            yield _cannot_run(install.HOOK, file, tool, is_shared=is_shared)
        if tool == "codex":
            yield from _codex_trust(git, file)
    if tool == "claude":
        layers = (File(install.settings_path(tool, git)), File(git.root / hooks.CLAUDE_SHARED), user)  # the first wins
        deciding = next((file for file in layers if "disableAllHooks" in formats.load(file)), None)
        if deciding and formats.load(deciding)["disableAllHooks"]:
            yield tr("{path} turns every hook off. Remove `disableAllHooks` from it.", path=deciding.path)


def _codex_trust(git: Git, file: File) -> Iterator[str]:
    config = File(install.home_folder("codex") / "config.toml")
    roots = (git.root, hooks.home_of_hooks("codex", git).root)
    projects = [name for name in formats.table(config, "projects") if Path(os.path.realpath(name)) in roots]
    if not any(formats.table(config, "projects", name).get("trust_level") == "trusted" for name in projects):
        yield tr("Codex does not trust this project, so it ignores `.codex`. Start Codex here, and trust the folder.")
    for handler in hooks.handlers(file):
        event = re.sub(r"(?<=.)(?=[A-Z])", "_", handler.event).lower()
        keys = (f"{path}:{event}:{handler.place}" for path in (file.path, file.real))
        states = (formats.table(config, "hooks", "state", key) for key in keys)
        if not any(state.get("trusted_hash") and state.get("enabled", True) for state in states):
            yield tr("Codex skips the hook in {path}. Trust it and turn it on with /hooks.", path=file.path)


def _server(git: Git, tool: str) -> Iterator[str]:
    file, entry = servers.find(Draft(), tool, git)
    if not entry:
        yield tr("The MCP server is missing from {path}. Run `handoff init {tool}`.", path=file.path, tool=tool)
    elif entry.get("enabled") is False:
        yield tr("The MCP server is turned off in {path}. Remove `enabled` from its entry.", path=file.path)
    elif servers.is_ours(entry):
        is_shared = entry["command"] == servers.SHARED_LAUNCH["command"]
        if not _runs(find_as_shared("handoff") if is_shared else entry["command"], "--version"):
            yield _cannot_run("handoff", file, tool, is_shared=is_shared)


def _only_word(command: str) -> str | None:
    try:
        (word,) = shlex.split(command)
    except ValueError:
        return None
    return word


def _runs(program: str | None, *arguments: str) -> bool:
    """The hook is sent an event that it ignores. It always exits with 0, and reports a failure on standard error."""
    if program is None:
        return False
    event = json.dumps({"hook_event_name": "Notification", "session_id": "check", "cwd": "/"}).encode()
    try:
        return not subprocess.run(
            [program, *arguments], input=event, cwd="/", capture_output=True, timeout=30, check=True
        ).stderr
    except (OSError, subprocess.SubprocessError):
        return False


def _cannot_run(name: str, file: File, tool: str, *, is_shared: bool) -> str:
    if is_shared:
        return tr("{path} cannot run `{name}`. Put it on PATH, or link it in ~/.local/bin.", path=file.path, name=name)
    return tr("{path} cannot run `{name}`. Run `handoff init {tool}`.", path=file.path, name=name, tool=tool)
