"""`handoff init`."""

import click

from bot.cli.output import finish, json_option
from bot.core.config.languages import LANGUAGES
from bot.language import tr


@click.command()
@click.argument("tools", nargs=-1, type=click.Choice(["claude", "codex", "cursor", "copilot"]))
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="Set the policy's language, and write the block in it. Default: as the policy says.",
)
@click.option("--shared", is_flag=True, help="Write settings to commit, for teammates and cloud agents.")
@click.option(
    "--source", metavar="URL", help="Where the set-up script gets Handoff. Default: where this one came from."
)
@click.option(
    "--action",
    metavar="OWNER/REPO@REF",
    help="Also write a workflow that does the App's work, from this copy of Handoff's repository.",
)
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option("--remove", is_flag=True, help="Undo your set-up, or with --shared the team's.")
@click.option("--check", is_flag=True, help="Say what is not working. Exit 1 if anything is.")
@json_option
def init(
    tools: tuple[str, ...],
    language: str | None,
    shared: bool,
    source: str | None,
    action: str | None,
    dry_run: bool,
    remove: bool,
    check: bool,
    as_json: bool,
) -> None:
    """Set this checkout up for agents: the policy, AGENTS.md, and each tool's hook and MCP server.

    With no tool named, it takes those that the checkout or your home folder shows signs of. It commits nothing.

    \b
    Example:
      handoff init claude codex
      handoff init --shared
    """
    from bot.init import calls

    if check and (dry_run or remove):
        raise click.UsageError(tr("--check changes nothing, so it goes with neither --dry-run nor --remove."))
    if language and (check or remove):
        raise click.UsageError(tr("--language is for setting up, so it goes with neither --check nor --remove."))
    if source is not None and (check or remove or not shared):
        raise click.UsageError(tr("--source goes only with --shared, when setting up."))
    if action is not None and (check or remove):
        raise click.UsageError(tr("--action is for setting up. --check and --remove find the workflow without it."))
    if check:
        finish(as_json, calls.check(tools))
    if remove:
        finish(as_json, calls.remove(tools, dry_run=dry_run, shared=shared))
    finish(as_json, calls.set_up(tools, language, dry_run=dry_run, shared=shared, source=source, action=action))
