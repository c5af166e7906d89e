"""The table of `handoff list`: fitted to a terminal, or one line of tab-separated fields for each item."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from bot.core.work import Ci, Item, Turn, Work
from bot.language import N_, tr
from bot.render.board import HEADINGS, reasons
from bot.render.escape import printable
from bot.render.labels import told_apart
from bot.render.words import words

_TURN_STYLES = {Turn.PERSON: "red", Turn.QUIET: "yellow", Turn.AGENT: "green", Turn.PLANNED: "blue"}
_ENDED = {"done": N_("Done"), "paused": N_("Paused"), "superseded": N_("Superseded")}
_CI_STYLES = {Ci.FAILED: "red", Ci.RUNNING: "yellow", Ci.PASSED: "green"}
_LABELS = "state work_item url executor verdict ci age blockers next_action duplicates turn".split()  # noqa: SIM905
_GAP = 2
_WIDEST_ID, _WIDEST_EXECUTOR = 40, 16
_ROOM_FOR_NOTES = 40  # With less than this beside the columns, the notes go below each row.


class Screen(NamedTuple):
    width: int
    colour: bool = True


def listing(works: Sequence[Work], now: datetime, screen: Screen | None) -> str:
    if screen is None:
        return "\n".join("\t".join(map(_one_line, _fields(work.item, now))) for work in works)
    if not works:
        return tr("No work is in flight.")
    console = Console(width=screen.width, force_terminal=screen.colour, highlight=False, emoji=False, markup=False)
    with console.capture() as page:
        _print_table(console, works, now)
    return "\n".join(line.rstrip() for line in page.get().split("\n")).rstrip()


def labelled_listing(works: Sequence[Work], now: datetime) -> str:
    """For a model, which may be shown no JSON: the fields under a row of their names, and whose move it is."""
    rows = [[*_fields(work.item, now), work.item.turn or "-"] for work in works]
    return (
        "\n".join("\t".join(map(_one_line, row)) for row in [_LABELS, *rows]) if rows else tr("No work is in flight.")
    )


def _fields(item: Item, now: datetime) -> list[str]:
    flag = ",".join(item.duplicates)
    fields = (
        item.work_item,
        item.url,
        item.executor,
        item.verdict,
        item.ci,
        _age(item, now),
        item.blockers,
        item.next_action,
        flag,
    )
    return [item.state, *(str(field or "-") for field in fields)]


def _print_table(console: Console, works: Sequence[Work], now: datetime) -> None:
    items = [work.item for work in works]
    several = len({item.repository for item in items}) > 1
    titles = [
        Text(title, "dim") for title in (tr("ID"), tr("Link"), tr("Executor"), tr("Verdict"), tr("CI"), tr("Age"))
    ]
    rows = [_cells(item, now, several) for item in items]
    widths = _widths([titles, *rows], console.width)
    names = told_apart([row[0].plain for row in rows], widths[0], cell_len)
    beside = console.width - sum(widths) - _GAP * len(widths)
    console.print(_line(titles, widths), no_wrap=True)
    for (title, style), group in groupby(zip(works, rows, strict=True), key=lambda pair: _heading(pair[0])):
        console.print(Text(f"\n{tr(title)}", f"bold {style}"))
        for work, cells in group:
            line = _line([Text(names[cells[0].plain], cells[0].style), *cells[1:]], widths)
            notes = list(_notes(work, several))
            if beside < _ROOM_FOR_NOTES:
                console.print(line, no_wrap=True)
                for note in notes:
                    console.print(Padding(_fitted(note, 2 * (console.width - 8)), (0, 0, 0, 4)))
            else:
                parts = [part for note in notes for part in _fitted(note, 2 * beside - 4).wrap(console, beside)] or [
                    Text()
                ]
                for at, part in enumerate(parts):
                    console.print(Text.assemble(" " * line.cell_len if at else line, " " * _GAP, part), no_wrap=True)


def _heading(work: Work) -> tuple[str, str]:
    if turn := work.item.turn:
        return HEADINGS[turn], _TURN_STYLES[turn]
    return N_("From outside the team") if work.open else _ENDED[work.item.state], "dim"


def _verdict_style(item: Item) -> str:
    return {"blocked": "red", "waiting": "yellow"}.get(item.state, "")


def _cells(item: Item, now: datetime, several: bool) -> list[Text]:
    is_web = item.url.startswith(("https://", "http://")) and item.url.isprintable()
    return [
        Text(_one_line(item.work_item or item.title), "bold" if item.work_item else "italic"),
        Text(_short(f"{item.repository}#{item.number}", item, several), Style(link=item.url if is_web else None)),
        Text(_one_line(item.executor or "-")),
        Text(item.verdict or "-", _verdict_style(item)),
        Text(words(item.ci or "-"), _CI_STYLES.get(item.ci or Ci.NONE, "")),
        Text(_age(item, now)),
    ]


def _widths(rows: list[list[Text]], total: int) -> list[int]:
    """The ID, the link and the executor give way, the widest first, until the columns fit."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    widths[0], widths[2] = min(widths[0], _WIDEST_ID), min(widths[2], _WIDEST_EXECUTOR)
    while sum(widths) + _GAP * (len(widths) - 1) > total and max(widths[:3]) > 8:
        widths[
            max(range(3), key=lambda at: widths[at] - (10 if at == 0 else 0) * (widths[1] > 8 or widths[2] > 8))
        ] -= 1
    return widths


def _line(cells: list[Text], widths: list[int]) -> Text:
    fitted = (_fitted(cell, width) for cell, width in zip(cells, widths, strict=True))
    return Text(" " * _GAP).join(
        Text.assemble(cell, " " * (width - cell.cell_len)) for cell, width in zip(fitted, widths, strict=True)
    )


def _fitted(text: Text, width: int) -> Text:
    text = text.copy()
    text.truncate(width, overflow="ellipsis")
    return text


def _notes(work: Work, several: bool) -> Iterator[Text]:
    item = work.item
    if item.duplicates:
        others = ", ".join(_short(other, item, several) for other in item.duplicates)
        yield Text(tr("! The same ID is open in {others}", others=others), "bold red")
    for reason in reasons(work):
        yield Text(_one_line(reason.replace("`", "")), _verdict_style(item) or "yellow")
    if item.next_action:
        yield Text(f"→ {_one_line(item.next_action)}")


def _short(reference: str, item: Item, several: bool) -> str:
    return printable(reference.partition("/")[2] if several else reference.removeprefix(item.repository))


def _age(item: Item, now: datetime) -> str:
    minutes = max(0, int((now - item.created_at).total_seconds() // 60))
    return f"{minutes}m" if minutes < 60 else f"{minutes // 60}h" if minutes < 48 * 60 else f"{minutes // 1440}d"


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
