"""Looking up a sentence in the gettext catalogue of the user's language. English needs no catalogue.

Write a whole sentence as one literal with named placeholders, so that a translator can reorder it:
`tr("Pushed {sha} to {branch}.", sha=sha, branch=branch)`.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import NullTranslations

CATALOGUES = Path(__file__).with_name("locale")  # LANGUAGE/LC_MESSAGES/handoff.mo


def tr(text: str, /, **arguments: object) -> str:
    return _catalogue().gettext(text).format(**arguments)


def ntr(singular: str, plural: str, count: int, /, **arguments: object) -> str:
    """Like `tr`, for a text whose form depends on `{count}`."""
    return _catalogue().ngettext(singular, plural, count).format(count=count, **arguments)


def N_(text: str) -> str:
    """Marks a text in a table for the catalogue. Pass it to `tr` when it is shown."""
    return text


@cache
def _catalogue() -> "NullTranslations":
    import gettext  # here, because most runs of the hook say nothing and must start quickly

    return gettext.translation("handoff", CATALOGUES, fallback=True)
