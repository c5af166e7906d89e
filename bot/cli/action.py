"""`handoff action`: what the App does, as a step of a GitHub Actions workflow."""

import os

import click

from bot.cli.output import show


@click.command()
def action() -> None:
    """Handle the event of a GitHub Actions run, as the App would. The Action runs this.

    It reads GITHUB_EVENT_NAME, GITHUB_EVENT_PATH, GITHUB_REPOSITORY, GITHUB_API_URL and GITHUB_TOKEN.

    \b
    Example:
      GITHUB_EVENT_NAME=workflow_dispatch handoff action
    """
    from bot.action.step import run_step

    raise click.exceptions.Exit(run_step(os.environ, lambda line: show(False, {}, line)))
