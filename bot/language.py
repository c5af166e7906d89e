"""Choosing a language, and looking a sentence up in its gettext catalogue. English needs no catalogue.

Write a whole sentence as one literal with named placeholders, so that a translator can reorder it:
`tr("Pushed {sha} to {branch}.", sha=sha, branch=branch)`.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from bot.core.config.languages import ENGLISH, language_named

if TYPE_CHECKING:
    from gettext import NullTranslations

DOMAIN = "handoff"
CATALOGUES = Path(__file__).with_name("locale")  # LANGUAGE/LC_MESSAGES/handoff.mo
_spoken: ContextVar[str | None] = ContextVar("language", default=None)


def tr(text: str, /, **arguments: object) -> str:
    return translation(text).format(**arguments)


def ntr(singular: str, plural: str, count: int, /, **arguments: object) -> str:
    """Like `tr`, for a text whose form depends on `{count}`."""
    if (language := current_language()) == ENGLISH:
        text = singular if count == 1 else plural
    else:
        text = _catalogue(language).ngettext(singular, plural, count)
    return text.format(count=count, **arguments)


def N_(text: str) -> str:
    """Marks a text in a table for the catalogue. Pass it to `tr` when it is shown."""
    return text


def translation(text: str) -> str:
    """The text in the current language, with its braces as they are."""
    language = current_language()
    return text if language == ENGLISH else _catalogue(language).gettext(text)


def current_language() -> str:
    """The language of the enclosing `speaking`, or else the user's: HANDOFF_LANGUAGE, then the locale."""
    return _spoken.get() or first_known([_asked_for()] if _asked_for() else _locales())


def team_language(of_policy: str) -> str:
    """The policy's language, unless that is only the default, or the user has asked for one."""
    return current_language() if _asked_for() or of_policy == ENGLISH else of_policy


def first_known(names: Iterable[str]) -> str:
    return next(filter(None, map(language_named, names)), ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Sets the language for this thread."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def switch_to(language: str) -> None:
    """Changes the language until the enclosing `speaking` ends."""
    _spoken.set(language)


def _asked_for() -> str:
    return os.environ.get("HANDOFF_LANGUAGE", "").strip()


def _locales() -> list[str]:
    """As in other programs, LANGUAGE lists preferences that come before the locale, unless the locale is C."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return [] if locale in ("C", "POSIX") else [*os.environ.get("LANGUAGE", "").split(":"), locale]


@cache
def _catalogue(language: str) -> "NullTranslations":
    import gettext  # here, because the hook must start quickly

    return gettext.translation(DOMAIN, CATALOGUES, [language])
