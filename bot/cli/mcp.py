"""`handoff mcp`: the commands as tools, for a chat with no shell and for Codex's sandbox."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=".",
    metavar="DIR",
    help="The checkout to work in. Default: the current folder.",
)
def mcp(folder: Path) -> None:
    """Serve the commands as MCP tools, over standard input and output.

    \b
    Example:
      claude mcp add handoff -- handoff mcp
    """
    from bot.mcp.server import Server

    Server(folder).run()
