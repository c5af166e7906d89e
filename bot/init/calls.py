"""Setting a checkout up, undoing that, and checking it, as calls that return an outcome."""

from collections.abc import Iterator, Sequence

from bot.core.config.languages import ENGLISH
from bot.core.config.policy import POLICY_PATH
from bot.core.config.policy_file import policy_or_error
from bot.core.refusal import RefusalError
from bot.folder.recovery.store import Store
from bot.hook.install import TOOLS, home_folder
from bot.init import health, hooks, script, servers, texts, workflow
from bot.init.draft import Draft, File
from bot.init.sharing import Sharing, find_as_shared
from bot.language import N_, current_language, speaking, team_language, tr
from bot.local.git import Git
from bot.render.outcome import Outcome, whole_call
from bot.render.words import as_sentence, words

_SIGNS = {
    "claude": (".claude", "CLAUDE.md"),
    "codex": (".codex",),
    "cursor": (".cursor", ".cursorrules"),
    "copilot": (".github/copilot-instructions.md", ".github/hooks"),
}
_DONE = {"create": N_("Created {path}"), "update": N_("Updated {path}"), "delete": N_("Deleted {path}")}
_PLANNED = {
    "create": N_("Would create {path}"),
    "update": N_("Would update {path}"),
    "delete": N_("Would delete {path}"),
}
_STEPS = {
    "claude": N_(
        "In a new Claude Code session, approve the `handoff` server. `claude -p` needs `--allowedTools mcp__handoff`."
    ),
    "codex": N_(
        "In a new Codex session, trust the folder, then trust the hook with /hooks: until then it is skipped silently. "
        "Codex asks before a tool that changes something. `codex exec` cannot ask, and needs "
        '`default_tools_approval_mode = "approve"` under `[mcp_servers.handoff]` in .codex/config.toml.'
    ),
    "cursor": N_("In Cursor's settings, turn the `handoff` MCP server on."),
    "copilot": N_("In a new Copilot CLI session, trust the folder."),
}


@whole_call
def set_up(
    named: Sequence[str],
    language: str | None,
    *,
    dry_run: bool,
    shared: bool = False,
    source: str | None = None,
    action: str | None = None,
) -> Outcome:
    """What is `shared` is for all tools unless some are named, since this machine does not show the team's."""
    needs_variable = language not in (None, ENGLISH, current_language())
    with speaking(team_language(language or ENGLISH)):
        git, draft = Git.require(), Draft()
        tools = _chosen(named or (TOOLS if shared else ()), git, may_be_none=action is not None)
        sharing = Sharing(git, draft)
        texts.put_policy(policy := draft.open(git.root / POLICY_PATH), language)
        texts.teach(draft, git.root, claude="claude" in tools)
        for_action = [] if action is None else _add_workflow(draft, git, action)
        written = [file for file in draft.files.values() if not file.real.is_relative_to(git.common_dir)]
        steps = [as_sentence(words(error))] if (error := policy_or_error(policy.data).error) else []
        if shared:
            settings = _share(draft, git, tools, source, steps)
        else:
            settings = [file for file in _add(draft, git, tools) if not sharing.make_private(file)]
        to_commit = [file for file in written + settings if file in draft.changed or sharing.is_uncommitted(file)]
        if names := ", ".join(dict.fromkeys(git.within(file.real for file in to_commit))):
            steps.append(tr("Commit {names}. The policy counts once it is on the default branch.", names=names))
        steps += for_action
        if settings and not find_as_shared("handoff"):
            steps.append(tr("Put Handoff's scripts on PATH or link them in ~/.local/bin, where shared settings look."))
        steps += [*dict.fromkeys(_own_servers(draft, git, tools)), *(tr(_STEPS[tool]) for tool in tools)]
        if needs_variable:
            steps.append(tr("For the commands and the hook, set `HANDOFF_LANGUAGE={code}`.", code=language))
        return _carry_out(git, draft, tools, [*steps, tr("Run `handoff init --check`.")], dry_run=dry_run)


def _add_workflow(draft: Draft, git: Git, action: str) -> list[str]:
    """Returns what is left to do."""
    steps = [
        tr("If your copy of Handoff is private, let this repository use it: see its Settings > Actions > General."),
        tr("Once the workflow is on the default branch, require the `handoff` status, not the workflow's job."),
        tr("The workflow needs no App. If Handoff's App is installed on this repository, take it off."),
    ]
    if not workflow.put(draft.open(git.root / workflow.PATH), action):
        kept = tr("Your edits to {path} were kept. For a new one, delete it and run this again.", path=workflow.PATH)
        steps.insert(0, kept)
    return steps


def _add(draft: Draft, git: Git, tools: list[str]) -> list[File]:
    """Returns the project's settings that have the hook or the server."""
    for tool in tools:
        hooks.add(draft, tool, git)
        servers.add(draft, tool, git)
    hooked = (file for tool in tools if any(hooks.handlers(file := hooks.files(draft, tool, git)[0])))
    served = (servers.find(draft, tool, git) for tool in tools)
    return [*hooked, *(file for file, entry in served if servers.is_ours(entry))]


def _share(draft: Draft, git: Git, tools: list[str], source: str | None, steps: list[str]) -> list[File]:
    """Returns the files to commit, and adds to the steps."""
    files, sharing = [draft.open(git.root / script.PATH)], Sharing(git, draft)
    if script.put(files[0], source):
        steps.append(tr("In each cloud environment's set-up step, run `sh {path}`.", path=script.PATH))
    else:
        steps.append(tr("Run this again with `--source URL`, so that {path} knows where Handoff is.", path=script.PATH))
    for tool in tools:
        servers.add(draft, tool, git, for_team=True)
        files += [hooks.share(draft, tool, git), servers.find(draft, tool, git)[0]]
    for file in dict.fromkeys(files):
        if not (names := git.within([file.real])) or sharing.is_tracked(file):
            continue
        if file.before is not None and git.is_ignored(names[0]):
            steps.append(tr("{path} was private. Look for secrets in it before you commit it.", path=names[0]))
        if sharing.is_ignored_by_others(file):
            steps.append(tr("Git ignores {path}, so add it with `git add --force`.", path=names[0]))
    return files


@whole_call
def remove(named: Sequence[str], *, dry_run: bool, shared: bool = False) -> Outcome:
    """What is committed is the team's, and goes only if `shared`."""
    git, draft = Git.require(), Draft()
    tools, sharing = [tool for tool in TOOLS if tool in named or not named], Sharing(git, draft)
    staying = [tool for tool in _tools_set_up(git) if tool not in tools]
    steps = []
    for tool in tools:
        hooks.remove(draft, tool, git)
        if servers.FILES[tool] not in map(servers.FILES.get, staying):
            servers.remove(draft, tool, git)
        if any(hooks.handlers(hooks.files(draft, tool, git)[1])):
            steps.append(
                tr("To remove your hook for all projects, run `handoff folder uninstall {tool} --user`.", tool=tool)
            )
    texts.forget(draft, git.root, claude="claude" in tools, everyone=not staying)
    if (setup := draft.open(git.root / script.PATH)).text is not None and not staying:
        setup.delete()
    if not staying and workflow.named_action(flow := draft.open(git.root / workflow.PATH)):
        if workflow.is_unedited(flow):
            flow.delete()
        else:
            steps.append(
                tr("{path} was kept, as it is edited or in git. Delete it if nobody needs it.", path=workflow.PATH)
            )
        if shared and flow in draft.changed and sharing.is_teams(flow):
            steps.append(tr("Stop requiring the `handoff` status, unless the App will write it."))
    if not staying and (policy := draft.open(git.root / POLICY_PATH)).text is not None:
        if texts.is_unedited(policy) and (shared or not sharing.is_tracked(policy)):
            policy.delete()
        elif shared or not sharing.is_teams(setup):
            steps.append(
                tr("{path} was kept, as it is edited or in git. Delete it if nobody needs it.", path=POLICY_PATH)
            )
    main = Sharing(hooks.home_of_hooks("codex", git), draft)
    teams = [file for file in draft.changed if sharing.is_teams(file) or main.is_teams(file)]
    for file in teams:
        if not (shared and git.within([file.real])):
            file.text = file.before
    if shared and not staying and policy in draft.changed and sharing.is_tracked(policy):
        teams.append(policy)
    names = ", ".join(git.within(file.real for file in teams))
    if names and shared:
        steps.append(tr("Commit the changes to {names}.", names=names))
    elif names:
        steps.append(tr("The team's set-up stays in {names}. `--remove --shared` takes it out.", names=names))
    if (snapshots := Store(git).folder).is_dir():
        steps.append(tr("Snapshots of uncommitted work stay in {path}. Delete it if you need none.", path=snapshots))
    return _carry_out(git, draft, tools, steps, dry_run=dry_run)


@whole_call
def check(named: Sequence[str]) -> Outcome:
    git = Git.require()
    set_up = _tools_set_up(git)
    if (git.root / script.PATH).exists():  # The team's settings are also for tools that this person does not have.
        set_up = [tool for tool in set_up if home_folder(tool).is_dir()] or set_up
    has_workflow = (git.root / workflow.PATH).exists()
    tools = _chosen(named or set_up, git, may_be_none=has_workflow)
    found = health.problems(git, tools)
    checked = ", ".join(tools) or workflow.PATH
    lines = [f"- {problem}" for problem in found] or [tr("No problem was found for {tools}.", tools=checked)]
    return Outcome.of("ERROR" if found else "OK", lines, {"tools": tools, "problems": found})


def _chosen(named: Sequence[str], git: Git, *, may_be_none: bool) -> list[str]:
    def has_signs(tool: str) -> bool:
        return home_folder(tool).is_dir() or any((git.root / sign).exists() for sign in _SIGNS[tool])

    tools = [tool for tool in TOOLS if (tool in named if named else has_signs(tool))]
    if tools or may_be_none:
        return tools
    raise RefusalError(
        "ERROR",
        tr("Neither this checkout nor your home folder shows signs of Claude Code, Codex, Cursor or Copilot."),
        tr("Name the tools, as in `handoff init claude codex`."),
    )


def _tools_set_up(git: Git) -> list[str]:
    """Those with the hook, and for a server that none of them uses, the first tool that reads its file."""
    found: list[str] = []
    for part in (_has_hook, _has_server):
        for tool in TOOLS:
            try:
                is_there = part(tool, git)
            except RefusalError:  # settings that cannot be read may well hold ours
                is_there = True
            if is_there and (part is _has_hook or servers.FILES[tool] not in map(servers.FILES.get, found)):
                found.append(tool)
    return [tool for tool in TOOLS if tool in found]


def _has_hook(tool: str, git: Git) -> bool:
    return any(hooks.handlers(hooks.files(Draft(), tool, git)[0]))


def _has_server(tool: str, git: Git) -> bool:
    return bool(servers.find(Draft(), tool, git)[1])


def _own_servers(draft: Draft, git: Git, tools: list[str]) -> Iterator[str]:
    for file, entry in (servers.find(draft, tool, git) for tool in tools):
        if not servers.is_ours(entry):
            yield tr("Your own `handoff` server in {path} was kept. See that it runs `handoff mcp`.", path=file.path)


def _carry_out(git: Git, draft: Draft, tools: list[str], steps: list[str], *, dry_run: bool) -> Outcome:
    draft.check_writable()
    if not dry_run:
        draft.save()
    lines, changes = [], []
    for file in draft.changed:
        name = next(iter(git.within([file.real])), str(file.real))
        lines.append(tr((_PLANNED if dry_run else _DONE)[file.change], path=name))
        changes.append({"path": name, "change": file.change})
        if dry_run:
            lines.append(file.diff())
            changes[-1]["diff"] = file.diff()
    lines = lines or [tr("There is nothing to change.")]
    if steps and not dry_run:
        lines += [tr("Left for you to do:"), *(f"- {step}" for step in steps)]
    return Outcome.of("OK", lines, {"tools": tools, "dry_run": dry_run, "changes": changes, "steps": steps})
