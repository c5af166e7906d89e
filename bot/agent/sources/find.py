"""Choosing the source of the header."""

from bot.agent.checkout import Checkout
from bot.agent.sources.base import HeaderSource
from bot.agent.sources.file import FileSource


def find_source(checkout: Checkout, session: str) -> HeaderSource:
    if checkout.selection.header is not None:
        return FileSource.open(checkout, checkout.selection.header)
    from bot.agent.sources.pull import find_pull, no_pull  # GitHub's libraries are slow to load

    if source := find_pull(checkout, session):
        return source
    raise no_pull(checkout)
