"""Printing results, for people and for programs."""

import json
from collections.abc import Mapping

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def show(as_json: bool, result: Mapping[str, object], text: str) -> None:
    output = json.dumps(result, ensure_ascii=False, indent=2) if as_json else text
    # As bytes, so that a console's legacy code page cannot refuse a value.
    click.echo(output.encode(errors="backslashreplace"))


def fail(as_json: bool, message: str, **details: object) -> click.exceptions.Exit | click.ClickException:
    """The exception that ends a command with exit code 1."""
    if not as_json:
        return click.ClickException(message)
    show(True, {"status": "ERROR", "error": message, **details}, "")
    return click.exceptions.Exit(1)
