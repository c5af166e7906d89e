"""Running a step of the cycle for a chat: the files are on GitHub, and the cycle is in the database."""

from collections.abc import Callable
from typing import Concatenate

import sqlalchemy as sa

from bot.core.model import Repository
from bot.cycle.remote.tree import GitHubTree
from bot.cycle.store import Store
from bot.cycle.trees import Tree
from bot.render.outcome import Arguments, Outcome, whole_call
from bot.server.chats.cycles_store import CycleRows
from bot.server.chats.person import Person


@whole_call
def on_github(
    person: Person,
    repository: Repository,
    engine: sa.Engine,
    phase: Callable[Concatenate[Tree, Store, Arguments], Outcome],
    *given: Arguments.args,
    **options: Arguments.kwargs,
) -> Outcome:
    """Runs one step of this person's cycle. GitHub must have just shown them the repository, whose files it holds."""
    tree = GitHubTree(person.api, repository, person.login)
    return phase(tree, CycleRows(engine, person.id, repository.id), *given, **options)
