"""The tools that write a plan. An agent in a clone has `gh` for that, so only chats are offered them."""

from typing import Annotated

from pydantic import Field

from bot.render.outcome import Outcome
from bot.server.chats.tools_place import OnGitHub
from bot.work import planning

Header = Annotated[str, Field(description="`KEY: value` lines, as the tool's description shows.")]
Body = Annotated[str, Field(description="Markdown: the goal, the reasons, what was decided. No header fields.")]


def plan(place: OnGitHub, title: str, header: Header, body: Body = "") -> Outcome:
    """File a plan (計画) as a GitHub issue, once the user has agreed to it, and get the line with which a coding agent
    starts it. The same plan is never filed twice."""
    return planning.file_plan(place.repo, place.person.login, planning.Draft(title, header, body))


def draft_plan(place: OnGitHub, title: str, header: Header, body: Body = "") -> Outcome:
    """Check a plan (計画) for a coding agent without filing it, and get its text and a link to GitHub's filled-in form,
    which the user submits. Use this if you cannot call `plan`."""
    return planning.draft_plan(place.repo, place.person.login, planning.Draft(title, header, body))
