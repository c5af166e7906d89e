"""The policy that judges a pull request: the default branch's, never the pull request's own."""

from dataclasses import replace

from bot.core.config.policy import POLICY_PATH, Policy, Risk
from bot.core.config.policy_file import policy_or_error
from bot.core.config.risk import classify
from bot.core.config.yaml_file import MAX_BYTES
from bot.core.model import Pull
from bot.github.repo import Repo


def load_policy(repo: Repo, ref: str | None = None) -> Policy:
    data = repo.file(POLICY_PATH, ref, MAX_BYTES)
    return Policy() if data is None else policy_or_error(data)


def applied(repo: Repo, pull: Pull, policy: Policy) -> tuple[Policy, Risk]:
    """A pull request that repairs a broken policy is judged by the defaults, so it cannot bring its own rules."""
    if policy.error:
        repairs = POLICY_PATH in (repo.changed_paths(pull) or ()) and not load_policy(repo, pull.head).error
        return (replace(policy, error=None) if repairs else policy), Risk()
    return policy, Risk() if policy.risk is None else classify(policy.risk, repo.changed_paths(pull))
