"""Shortening IDs so that similar ones can still be told apart."""

from collections.abc import Callable, Collection


def told_apart(names: Collection[str], most: int, width: Callable[[str], int] = len) -> dict[str, str]:
    """Maps each name to a label of at most that width, which keeps where it first differs from each other one."""
    return {name: name if width(name) <= most else _label(name, set(names) - {name}, most, width) for name in names}


def _label(name: str, others: set[str], most: int, width: Callable[[str], int]) -> str:
    differences = sorted({_first_difference(name, other) for other in others}, reverse=True)
    around = [at + step for step in (1, -1, 2, -2, 3, -3, 4) for at in differences]
    ends = [at for step in range(most) for at in (2 * step, 2 * step + 1, len(name) - 1 - step)]
    kept: set[int] = set()
    for at in (*differences, *around, *ends):
        if 0 <= at < len(name) and width(_elided(name, kept | {at})) <= most:
            kept.add(at)
    return _elided(name, kept)


def _first_difference(name: str, other: str) -> int:
    return next((at for at, letter in enumerate(name) if other[at : at + 1] != letter), len(name) - 1)


def _elided(name: str, kept: set[int]) -> str:
    starts_gap = {0} | {at + 1 for at in kept}
    return "".join(name[at] if at in kept else "…" for at in sorted(kept | starts_gap) if at < len(name))
