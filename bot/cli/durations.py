"""Lengths of time, as people type and read them."""

import re

import click

from bot.language import tr

_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> float:
        found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([wdhms])", str(value).strip().lower())
        if not found or not float(found[1]):
            self.fail(
                tr("{value!r} is not a length of time. Write it like 90s, 30m, 12h, 30d or 4w.", value=value),
                param,
                ctx,
            )
        return float(found[1]) * _SECONDS[found[2]]


def spoken(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    unit = next((unit for unit in "dhm" if seconds >= 2 * _SECONDS[unit]), "s")
    return f"{seconds / _SECONDS[unit]:.0f}{unit}"
