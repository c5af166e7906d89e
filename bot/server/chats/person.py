"""Who is calling a tool."""

from dataclasses import dataclass

from bot.github.api import Api


@dataclass(frozen=True)
class Person:
    id: int  # GitHub's, which survives a change of login
    login: str
    api: Api  # GitHub as this person sees it through the App
