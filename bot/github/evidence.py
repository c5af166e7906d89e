"""Reading checks, requirements and reviews."""

from collections.abc import Iterator
from datetime import datetime
from urllib.parse import quote

from bot.core.evidence import Check, Requirement, Review
from bot.github import shapes
from bot.github.errors import GitHubError, known_shape
from bot.github.repo import Repo
from bot.language import N_, tr

Workflows = dict[int, tuple[str, str]]  # by check suite: the workflow's name, and its run's address


def workflows(repo: Repo, sha: str) -> Workflows:
    runs = repo.api.pages(f"{repo.path}/actions/runs", under="workflow_runs", head_sha=sha)
    return {run.get("check_suite_id"): (run.get("name") or run["path"], run["html_url"]) for run in runs}


def check_runs(repo: Repo, sha: str, known: Workflows) -> Iterator[Check]:
    for run in repo.api.pages(f"{repo.path}/commits/{sha}/check-runs", under="check_runs"):
        app = run.get("app") or {}
        workflow, url = known.get((run.get("check_suite") or {}).get("id", 0), (app.get("name"), run.get("html_url")))
        yield Check(run["name"], run["head_sha"], run["conclusion"] or run["status"], workflow, url, app.get("id"))


def statuses(repo: Repo, sha: str) -> Iterator[Check]:
    for status in repo.api.pages(f"{repo.path}/commits/{sha}/status", under="statuses"):
        yield Check(status["context"], sha, status["state"], url=status.get("target_url"))


def protection_requires(repo: Repo, branch: str) -> Iterator[Requirement]:
    about = repo.api.get(f"{repo.path}/branches/{quote(branch)}")
    if about.get("protected") and "protection" not in about:
        raise GitHubError(N_("GitHub shows the branch as protected, but not how"))
    rule = (about.get("protection") or {}).get("required_status_checks") or {}
    if rule.get("enforcement_level") != "off":
        apps = {check["context"]: check.get("app_id") for check in rule.get("checks") or ()}
        for name in dict.fromkeys([*apps, *(rule.get("contexts") or ())]):
            yield Requirement(name, None if apps.get(name) == -1 else apps.get(name))


def rulesets_require(repo: Repo, branch: str) -> Iterator[Requirement]:
    for rule in repo.api.pages(f"{repo.path}/rules/branches/{quote(branch)}"):
        if rule["type"] == "required_status_checks":
            for check in rule["parameters"]["required_status_checks"]:
                yield Requirement(check["context"], check.get("integration_id"))


def reviews(repo: Repo, number: int) -> Iterator[Review]:
    for review in repo.api.pages(f"{repo.path}/pulls/{number}/reviews"):
        with known_shape():
            author, at = shapes.login(review.get("user")) or tr("a deleted user"), review.get("submitted_at")
            yield Review(author, review["state"], review.get("commit_id") or "", at and datetime.fromisoformat(at))
