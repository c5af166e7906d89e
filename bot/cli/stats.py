"""`handoff stats`."""

import time
from dataclasses import asdict

import click

from bot.cli.durations import Duration, spoken
from bot.cli.output import json_option, show
from bot.cli.server import one_line_errors


@click.command()
@click.option("--repo", metavar="OWNER/NAME", help="Only this repository.")
@click.option("--since", type=Duration(), default="30d", show_default=True, help="How far back to look.")
@json_option
def stats(repo: str | None, since: float, as_json: bool) -> None:
    """Show what the App has caught. Run it with the server's settings.

    \b
    Example:
      handoff stats --repo acme/shop --since 7d
    """
    from bot.server.commands.stats import collect
    from bot.server.schema import existing_database
    from bot.server.settings import load_settings

    with one_line_errors(as_json), existing_database(load_settings()) as engine:
        found = collect(engine, repo, time.time() - since)
    share = "-" if found.receipt_share is None else f"{found.receipt_share:.0%}"
    rows = {
        "Checks refused": f"{found.checks_refused} of {found.checks}",
        "Mix-ups of job, PR, branch or SHA": found.mix_ups,
        "Rival work found": found.rivals,
        "Headers gone stale (as after any push)": found.stale_headers,
        "Block to fix, median": f"{spoken(found.median_seconds_to_fix)} ({found.blocks_fixed} fixed)",
        "Predecessor to successor, median": f"{spoken(found.median_seconds_to_successor)} ({found.handovers} in all)",
        "Active / stopped": f"{found.active} / {found.stopped}",
        "Finished with a receipt": f"{share} of {found.finished}",
    }
    show(as_json, {"status": "OK", **asdict(found)}, "\n".join(f"{name:40}{value}" for name, value in rows.items()))
