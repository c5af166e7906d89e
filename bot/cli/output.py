"""Printing results and refusals, for people and for programs."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import click

from bot.core.model import UnreadableError
from bot.core.refusal import EXIT_CODES, RefusalError

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
session_option = click.option("--session", metavar="ID", help="Who you are. Default: from the environment.")


def show(as_json: bool, result: Mapping[str, object], text: str, *, err: bool = False) -> None:
    output = json.dumps(result, ensure_ascii=False, indent=2) if as_json else text
    # As bytes, so that a console's legacy code page cannot refuse a value.
    click.echo(output.encode(errors="backslashreplace"), err=err and not as_json)


def fail(as_json: bool, message: str, **details: object) -> click.exceptions.Exit | click.ClickException:
    """The exception that ends a command with exit code 1."""
    if not as_json:
        return click.ClickException(message)
    show(True, {"status": "ERROR", "error": message, **details}, "")
    return click.exceptions.Exit(1)


@contextmanager
def refusals(as_json: bool, *, err: bool = False) -> Iterator[None]:
    """Ends the command with the refusal's status, cause, next step and exit code, instead of a traceback."""
    try:
        try:
            yield
        except UnreadableError as error:
            raise RefusalError("UNVERIFIED", f"{error}.", "Check the network and your token, then try again.") from None
        except OSError as error:
            cause = f"{error.strerror}: {error.filename}."
            raise RefusalError("ERROR", cause, "Check the path and its permissions, then try again.") from None
    except RefusalError as refusal:
        result = {"status": refusal.status, "mutation": refusal.mutation, "error": refusal.cause}
        text = f"STATUS = {refusal.status}\nMUTATION = {refusal.mutation}\n{refusal.cause}\nNext: {refusal.next_step}"
        show(as_json, {**result, "next": refusal.next_step, **refusal.details}, text, err=err)
        raise click.exceptions.Exit(EXIT_CODES[refusal.status]) from None
