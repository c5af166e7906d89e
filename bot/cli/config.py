"""`handoff config`: the policy file."""

from pathlib import Path

import click

from bot.cli.output import fail, json_option, show
from bot.language import tr


@click.group()
def config() -> None:
    """Work with the policy file, .github/handoff.yml.

    \b
    Example:
      handoff config check
    """


@config.command()
@click.argument("file", required=False)
@json_option
def check(file: str | None, as_json: bool) -> None:
    """Validate a policy file: FILE, - for standard input, or this repository's.

    \b
    Example:
      handoff config check .github/handoff.yml
    """
    from bot.core.config.policy import POLICY_PATH
    from bot.core.config.policy_file import read_policy
    from bot.core.config.yaml_file import MAX_BYTES, FileError
    from bot.render.words import words

    root = next((folder for folder in (Path.cwd(), *Path.cwd().parents) if (folder / ".git").exists()), Path())
    name = click.format_filename(file or POLICY_PATH)
    try:
        with click.open_file(file or root / POLICY_PATH, "rb") as stream:
            read_policy(stream.read(MAX_BYTES + 1))
    except FileError as error:
        raise fail(as_json, f"{name} {words(error)}", line=error.line) from None
    except OSError as error:
        if file or not isinstance(error, FileNotFoundError):
            raise fail(
                as_json, tr("Cannot read {name}: {error}; check the path.", name=name, error=error.strerror)
            ) from None
        if (misnamed := (root / POLICY_PATH).with_suffix(".yaml")).exists():
            raise fail(
                as_json, tr("{file} is not read. Rename it to {path}.", file=misnamed, path=POLICY_PATH)
            ) from None
        show(
            as_json, {"status": "OK", "file": None}, tr("There is no {path}, so the defaults apply.", path=POLICY_PATH)
        )
    else:
        show(as_json, {"status": "OK", "file": name}, tr("{name} is valid.", name=name))
