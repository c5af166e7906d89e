"""Gathering state evidence. What GitHub will not show is named as a gap, never guessed."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from bot.core.evidence import Evidence, standing, weigh
from bot.core.model import Pull
from bot.github import evidence as github
from bot.github.errors import GitHubError, RateLimitedError
from bot.github.repo import Repo

Item = TypeVar("Item")


def gather(repo: Repo, pull: Pull, head: str) -> Evidence:
    gaps: dict[str, str] = {}

    def read(what: str, items: Callable[[], Iterable[Item]]) -> list[Item]:
        try:
            return list(items())
        except RateLimitedError:
            raise
        except GitHubError as error:
            gaps[what] = f"{what} could not be read ({error})."
            return []

    workflows = dict(read("Workflow runs", lambda: github.workflows(repo, head).items()))
    checks = read("Check runs", lambda: github.check_runs(repo, head, workflows))
    checks += read("Commit statuses", lambda: github.statuses(repo, head))
    required = read("Branch protection", lambda: github.protection_requires(repo, pull.base_branch))
    required += read("Rulesets", lambda: github.rulesets_require(repo, pull.base_branch))
    reviews = read("Reviews", lambda: github.reviews(repo, pull.number))
    all_rules = gaps.keys().isdisjoint({"Branch protection", "Rulesets"})
    all_checks = gaps.keys().isdisjoint({"Check runs", "Commit statuses"})
    weighed = weigh(head, checks, required, all_rules=all_rules, all_checks=all_checks)
    return Evidence(head, weighed, standing(reviews), tuple(gaps.values()))
