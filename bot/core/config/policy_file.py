"""The policy file, `.github/handoff.yml`."""

import re
from typing import Annotated, Any, Literal

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BeforeValidator, Field

from bot.core.actions.words import action_name
from bot.core.config.policy import POLICY_PATH, Policy, Tier
from bot.core.config.yaml_file import FileError, Strict, Strings, read_model
from bot.core.message import MessageError, Topic
from bot.core.names import id_key


def _valid_patterns(patterns: list[str]) -> list[str]:
    try:
        GitIgnoreSpec.from_lines(patterns)
    except re.error as error:
        raise MessageError(Topic.YAML_BAD_PATTERN(problem=str(error))) from None
    return patterns


def _folded(value: object) -> object:
    return id_key(value) if isinstance(value, str) else value


Patterns = Annotated[Strings, AfterValidator(_valid_patterns)]


class Role(Strict):
    may: Strings = Field(default=[], description="The most that a header may grant this role.")


class Risk(Strict):
    low: Patterns = Field(default=[], description="Paths that need no header.")
    standard: Patterns = Field(default=[], description="Paths that need an ID and a SHA.")
    high: Patterns = Field(default=[], description="Paths that need a full header, as do those in no tier.")


class PolicyFile(Strict):
    """Handoff's policy for one repository."""

    mode: Annotated[Literal["enforce", "observe"], BeforeValidator(_folded)] = Field(
        default="enforce", description="In observe mode the status always succeeds, and says what would block."
    )
    exempt_authors: Strings = Field(
        default=list(Policy.exempt_authors), description="Their pull requests need no header."
    )
    trusted_authors: Strings = Field(
        default=list(Policy.trusted_authors), description="Their comments count, even without write access."
    )
    roles: dict[str, Role | None] | None = Field(default=None, description="Caps grants. An unlisted role gets none.")
    risk: Risk | None = Field(default=None, description="Gitignore-style patterns. The highest tier touched wins.")


def read_policy(data: bytes) -> Policy:
    """Raises FileError."""
    file = read_model(data, PolicyFile)
    risk = file.risk
    return Policy(
        observe=file.mode == "observe",
        exempt_authors=tuple(login.removeprefix("@") for login in file.exempt_authors),
        trusted_authors=tuple(login.removeprefix("@") for login in file.trusted_authors),
        roles=None if file.roles is None else {id_key(name): _actions(role) for name, role in file.roles.items()},
        risk=None if risk is None else {Tier.LOW: risk.low, Tier.STANDARD: risk.standard, Tier.HIGH: risk.high},
    )


def policy_or_error(data: bytes) -> Policy:
    try:
        return read_policy(data)
    except FileError as error:
        return Policy(error=Topic.POLICY_INVALID(path=POLICY_PATH, error=error.message))


def json_schema() -> dict[str, Any]:
    schema = PolicyFile.model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "type": ["object", "null"]}


def _actions(role: Role | None) -> frozenset[str]:
    return frozenset(action_name(item) for entry in (role.may if role else ()) for item in re.split("[,、]", entry))
