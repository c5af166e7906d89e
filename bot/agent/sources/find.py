"""Choosing the source of the header."""

from bot.agent.checkout import Checkout
from bot.agent.sources.base import HeaderSource
from bot.agent.sources.file import FileSource


def find_source(checkout: Checkout, session: str, *, may_guess: bool = False) -> HeaderSource:
    if checkout.selection.header is not None:
        return FileSource.open(checkout, checkout.selection.header)
    from bot.agent.sources.search import require_pull  # GitHub's libraries are slow to load

    return require_pull(checkout, session, may_guess=may_guess)
