"""Commands for whoever runs the App."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from bot.cli.output import fail


@contextmanager
def one_line_errors(as_json: bool = False) -> Iterator[None]:
    from bot.server.settings import StartupError

    try:
        yield
    except StartupError as error:
        raise fail(as_json, str(error)) from None


@click.command()
def serve() -> None:
    """Run the GitHub App. Without credentials, print a link to the set-up page.

    \b
    Example:
      HANDOFF_PUBLIC_URL=https://handoff.example.com handoff serve
    """
    from bot.server import serve

    with one_line_errors():
        serve.serve()
