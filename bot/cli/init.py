"""`handoff init`."""

import click

from bot.cli.output import finish, json_option


@click.command()
@click.argument("tools", nargs=-1, type=click.Choice(["claude", "codex", "cursor"]))
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option("--remove", is_flag=True, help="Undo the set-up.")
@click.option("--check", is_flag=True, help="Say what is not working. Exit 1 if anything is.")
@json_option
def init(tools: tuple[str, ...], dry_run: bool, remove: bool, check: bool, as_json: bool) -> None:
    """Set this checkout up for agents: the policy, AGENTS.md, and each tool's hook and MCP server.

    With no tool named, it takes those that the checkout or your home folder shows signs of. It commits nothing.

    \b
    Example:
      handoff init claude codex
    """
    from bot.init import calls

    if check and (dry_run or remove):
        raise click.UsageError("--check changes nothing, so it goes with neither --dry-run nor --remove.")
    if check:
        finish(as_json, calls.check(tools))
    finish(as_json, (calls.remove if remove else calls.set_up)(tools, dry_run=dry_run))
