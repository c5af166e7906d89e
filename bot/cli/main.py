"""The entry point. Command modules keep heavy imports inside the commands that use them."""

import atexit
import gc

import click

from bot import __version__
from bot.cli.action import action
from bot.cli.config import config
from bot.cli.cycle import cycle
from bot.cli.folder import folder
from bot.cli.handover import accept, check, push, resume, template
from bot.cli.help import TranslatingGroup
from bot.cli.init import init
from bot.cli.mcp import mcp
from bot.cli.parse import parse
from bot.cli.patches import back, finish, sync, to
from bot.cli.server import doctor, reindex, serve, worker
from bot.cli.stats import stats
from bot.cli.work import list_, report, start


@click.group(cls=TranslatingGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="handoff")
@click.pass_context
def main(context: click.Context) -> None:
    """Check what an agent was told against live state, before anything is changed."""
    if context.invoked_subcommand in ("check", "accept", "push", "action"):
        # These spend most of their time importing, and collecting garbage meanwhile and at exit only slows them.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)


for command in (
    init,
    parse,
    start,
    template,
    check,
    accept,
    push,
    sync,
    to,
    back,
    finish,
    resume,
    list_,
    report,
    cycle,
    folder,
    mcp,
    config,
    action,
    serve,
    worker,
    doctor,
    reindex,
    stats,
):
    main.add_command(command)
