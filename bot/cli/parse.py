"""`handoff parse`: show how a text is read."""

import click

from bot.cli.output import fail, json_option, show
from bot.core.header.model import Reading
from bot.core.message import Topic
from bot.language import tr
from bot.render.words import words


@click.command()
@click.argument("file", default="-")
@json_option
def parse(file: str, as_json: bool) -> None:
    """Show how a text's handoff header is read.

    Reads FILE, or standard input if FILE is - or left out, in UTF-8, UTF-16, CP932 or CP1252. Exits 0 whenever
    the text could be read, with or without a header.

    \b
    Examples:
      handoff parse handoff.md
      gh pr view 12 --json body --jq .body | handoff parse --json
    """
    try:
        reading = _read(file)
    except (OSError, ValueError) as error:
        cause = tr("{error}; check the path.", error=error.strerror) if isinstance(error, OSError) else words(error)
        name = tr("standard input") if file == "-" else click.format_filename(file)
        message = tr("Cannot read {name}: {cause}", name=name, cause=cause)
        raise fail(as_json, message) from error
    show(as_json, _as_json(reading), _as_text(reading))


def _read(file: str) -> Reading:
    from bot.core.decoding import decode_text
    from bot.core.gate.permissions import NOWHERE, wording_notes
    from bot.core.header.reader import MAX_TEXT_BYTES, read_header
    from bot.core.header.slash_commands import read_commands

    most_bytes = 2 * MAX_TEXT_BYTES + 2  # the longest text, as UTF-16 with its byte order mark
    with click.open_file(file, "rb") as stream:
        data = stream.read(most_bytes + 1)
    if len(data) > most_bytes or len((text := decode_text(data)).encode()) > MAX_TEXT_BYTES:
        raise ValueError(
            tr("The text is over {limit:,} bytes long, which is GitHub's limit; shorten it.", limit=MAX_TEXT_BYTES)
        )
    reading = read_header(text, expected=True)
    patches = [
        Topic.COMMAND_PATCHES(command=command.name, fields=tuple(f"`{name}`" for name in command.patch.values))
        for command in read_commands(text)
        if command.patch
    ]
    wording = [note for _, note in wording_notes(reading.header, NOWHERE)] if reading.header else []
    return Reading(reading.header, (*reading.notes, *wording, *dict.fromkeys(patches)))


def _as_json(reading: Reading) -> dict[str, object]:
    header = reading.header
    return {
        "status": "OK",
        "header": dict(header.values) if header else None,
        "problems": list(map(words, header.problems.values())) if header else [],
        "notes": list(map(words, reading.notes)),
    }


def _as_text(reading: Reading) -> str:
    header = reading.header
    if header is None:
        lines = [
            tr("No header found. A header needs a line such as `WORK_ITEM_ID: pay-204`, outside quotes and comments.")
        ]
    else:
        lines, width = [], max(map(len, header.values), default=0) + 1
        for name in header.values:
            value = header.text(name) or (tr("(unreadable)") if name in header.problems else tr("(empty)"))
            lines.append(f"{name + ':':<{width}} {value}")
        lines += [tr("Problem: {problem}", problem=words(problem)) for problem in header.problems.values()]
    return "\n".join(lines + [tr("Note: {note}", note=words(note)) for note in reading.notes])
