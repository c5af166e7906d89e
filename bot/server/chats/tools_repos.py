"""Which repository a call is about. It must be one that the person can see, and that the App is installed on."""

import re
from itertools import islice

from bot.core.header.syntax.characters import narrow, visible
from bot.core.model import Repository
from bot.core.refusal import RefusalError
from bot.github.api import Api
from bot.github.errors import GitHubError, is_refusal
from bot.github.reach import reach, reachable
from bot.language import tr
from bot.render.escape import printable

_MOST_NAMED = 30
_HOST = r"https?://[^/]+/|git@[^:]+:|[\w-]+\.[\w.-]+/"
_NAME = re.compile(rf"(?:{_HOST})?([\w-]+/(?!\.+(?:/|$|\.git))[\w.-]+?)(?:\.git)?(?:/.*)?", re.ASCII)


def find_repo(api: Api, given: str) -> Repository:
    """Takes OWNER/NAME or an address. Without either, it is the only one that the person can reach."""
    if not (given := narrow(visible(given)).strip()):
        if len(some := _some(api)) == 1:
            return some[0]
        raise _choose(tr("`repo` is needed, unless the user can reach exactly one repository."), some)
    if not (found := _NAME.fullmatch(given)):
        raise _choose(tr("`{name}` is not a repository's name.", name=printable(given[:200])), _some(api))
    try:
        if repository := reach(api, found[1]):
            return repository
    except GitHubError as error:
        if not is_refusal(error):
            raise
    cause = tr("The user cannot see {name}, or Handoff's App is not installed on it.", name=found[1])
    raise _choose(cause, _some(api))


def _some(api: Api) -> list[Repository]:
    return list(islice(reachable(api), _MOST_NAMED + 1))


def _choose(cause: str, some: list[Repository]) -> RefusalError:
    names = [each.name for each in some]
    step = tr("Stop, and tell the user to have the App installed on their repository.")
    if names:
        shown = ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
        step = tr("Give the one that the user means as `repo`, or else ask them. They can reach: {names}", names=shown)
    return RefusalError("ERROR", cause, step, repositories=names[:_MOST_NAMED])
