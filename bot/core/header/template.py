"""A header filled from live state, ready to paste."""

import re
from collections.abc import Mapping
from datetime import date

from bot.core.gate.location import Location
from bot.core.header.model import Field, Header, Value


def new_id(day: date, branch: str) -> str:
    words = re.findall(r"[^\W_]+", branch)
    return "-".join([f"{day:%Y%m%d}", *words])[:80]


def live_header(location: Location, work_item: str) -> Header:
    values: dict[Field, Value] = {
        Field.WORK_ITEM_ID: work_item,
        Field.REPOSITORY: next(iter(location.repositories), None),
        Field.PR: f"#{location.number}" if location.number else None,
        Field.BRANCH: location.branch,
        Field.CURRENT_HEAD_SHA: location.head,
    }
    return Header({name: value for name, value in values.items() if value})


def placeholder(name: Field) -> str:
    return f"<{name.lower()}>"


def unfilled(values: Mapping[Field, Value]) -> tuple[Field, ...]:
    """The fields of a patch that only its sender can fill in."""
    return tuple(name for name, value in values.items() if value == placeholder(name))


def blank_header() -> Header:
    """The fields worth filling in at a handoff."""
    names = (Field.EXECUTOR, Field.ROLE, Field.AUTHORIZED_ACTIONS, Field.NEXT_ACTION, Field.COMPLETION_CRITERIA)
    return Header(dict.fromkeys(names))
