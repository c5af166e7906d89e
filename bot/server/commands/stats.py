"""`handoff stats`: what the gate caught, from the audit log and the index."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.core.gate.verdict import Cause, Verdict
from bot.core.lineage import State, trace
from bot.language import tr
from bot.server.settings import StartupError
from bot.server.store.audit import Kind
from bot.server.store.index import Index
from bot.server.store.tables import audit, pulls, repositories


@dataclass(frozen=True)
class Stats:
    checks: int
    checks_refused: int
    mix_ups: int
    rivals: int
    stale_headers: int
    blocks_fixed: int
    median_seconds_to_fix: float | None
    handovers: int
    median_seconds_to_successor: float | None
    active: int
    stopped: int
    finished: int
    receipt_share: float | None


def collect(engine: sa.Engine, repository: str | None, since: float) -> Stats:
    with engine.connect() as connection:
        ids = _repositories(connection, repository)
        log = connection.execute(audit.select().where(audit.c.repository.in_(ids)).order_by(audit.c.seq)).all()
        work = [_work(Index(connection, repository_id), since) for repository_id in ids]
    recent = [row for row in log if row.at >= since]
    checks = [Verdict(row.verdict) for row in recent if row.kind == Kind.CHECK]
    causes, fixes = _verdict_changes([row for row in log if row.kind == Kind.VERDICT], since)
    kinds = Counter(row.kind for row in recent)
    states = sum((states for states, _ in work), Counter[str]())
    waits = [wait for _, waits in work for wait in waits]
    return Stats(
        checks=len(checks),
        checks_refused=sum(not verdict.passes for verdict in checks),
        mix_ups=causes[Cause.WRONG_PLACE] + causes[Cause.ID_CONFLICT] + kinds[Kind.UNKNOWN_SHA],
        rivals=kinds[Kind.RIVAL],
        stale_headers=causes[Cause.STALE],
        blocks_fixed=len(fixes),
        median_seconds_to_fix=_median(fixes),
        handovers=len(waits),
        median_seconds_to_successor=_median(waits),
        active=states[State.ACTIVE],
        stopped=states[State.PAUSED],
        finished=states[State.DONE],
        receipt_share=states["receipt"] / states[State.DONE] if states[State.DONE] else None,
    )


def _repositories(connection: sa.Connection, name: str | None) -> list[int]:
    rows = connection.execute(repositories.select()).all()
    ids = [
        row.id
        for row in rows
        if not name or name.casefold() in (row.name.casefold(), row.name.casefold().split("/")[-1])
    ]
    if name and not ids:
        known = ", ".join(sorted(row.name for row in rows)[:10]) or tr("none yet")
        raise StartupError(tr("The App has not seen a repository {name}. It knows: {known}.", name=name, known=known))
    return ids


def _verdict_changes(rows: Sequence[Any], since: float) -> tuple[Counter[str], list[float]]:
    """How often each cause arose, and how long each block that was lifted had lasted."""
    arisen: Counter[str] = Counter()
    causes: dict[tuple[int, int], set[str]] = {}
    blocked_at: dict[tuple[int, int], float] = {}
    fixes = []
    for row in rows:
        key, verdict = (row.repository, row.number), Verdict(row.verdict)
        if verdict is Verdict.UNVERIFIED:
            continue
        before, causes[key] = causes.get(key, set()), set(row.causes.split())
        if row.at >= since:
            arisen.update(causes[key] - before)
        if verdict.blocks:
            blocked_at.setdefault(key, row.at)
        elif (start := blocked_at.pop(key, None)) and row.at >= since:
            fixes.append(row.at - start)
    return arisen, fixes


def _work(index: Index, since: float) -> tuple[Counter[str], list[float]]:
    """The states of pull requests that are open or changed lately, and each one's wait after its predecessor."""
    times = sa.select(pulls.c.number, pulls.c.open, pulls.c.created_at, pulls.c.closed_at, pulls.c.updated_at)
    rows = {row.number: row for row in index.connection.execute(times.filter_by(repository=index.repository))}
    states: Counter[str] = Counter()
    waits = []
    for number, row in rows.items():
        entry = index.entry(number) if row.open or row.updated_at >= since else None
        if not entry or not (lineage := trace(entry.member, index)).own:
            continue
        states[lineage.own.state] += 1
        states["receipt"] += entry.member.receipt is not None
        ends = [
            rows[node.member.number].closed_at
            for node in lineage.before
            if node.member and node.member.number != number
        ]
        if ends and row.created_at >= since:
            waits.append(max(0, row.created_at - max(end or row.created_at for end in ends)))
    return states, waits


def _median(values: list[float]) -> float | None:
    return round(statistics.median(values), 1) if values else None
