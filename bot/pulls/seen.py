"""Descriptions that only an event still holds, because they were rewritten before anything read them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from bot.core import markers
from bot.core.kept import Kept
from bot.core.model import Comment, Pull
from bot.github.repo import Repo
from bot.pulls.texts import parse


class Seen(NamedTuple):
    at: datetime  # the event's time, by GitHub's clock
    bodies: tuple[str, ...]  # oldest first


def kept_of(body: str, pull: Pull) -> Kept:
    parsed = parse(body, is_description=True)
    return Kept(parsed.reading.header, parsed.closes_in(pull.repository.name))


def with_seen(repo: Repo, pull: Pull, comments: Sequence[Comment], kept: Kept, seen: Seen) -> Kept:
    """What is kept, with what the event's descriptions had and the present one lacks.

    An event can come late, or again. So it replaces nothing that was kept after it, and counts for nothing once a
    comment has been deleted after it, which is how a person lets a lost header go.
    """
    if pull.updated_at < seen.at:  # It is the reading that is behind.
        return kept
    records = (each for each in comments if each.body.startswith((markers.SUMMARY, markers.LOST)))
    is_late = any(markers.is_from_app(each, None) and (each.updated_at or seen.at) >= seen.at for each in records)
    described, known = kept_of(pull.body, pull), kept
    for body in seen.bodies:
        had = kept_of(body, pull)
        gone = had.missing_from(described)
        gone = replace(gone, closes=had.closes if gone.closes else ())
        if is_late:
            gone = Kept(gone.missing_from(kept).header, () if kept.closes else gone.closes)
        known = known.missing_from(gone).under(gone)
    if known.record == kept.record:
        return kept
    deleted_at = repo.last_events(pull.number).get("comment_deleted")
    return kept if deleted_at and deleted_at >= seen.at else known
