"""The server's settings, from the environment."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings

from bot.language import tr

WEBHOOK_PATH = "/api/github/webhooks"
MCP_PATH = "/mcp"
CALLBACK_PATH = "/oauth/callback"
CONSENT_PATH = "/oauth/consent"


class StartupError(Exception):
    """The server cannot start. The message is one line that names the cause and the fix."""


class Settings(BaseSettings):
    app_id: str | None = Field(default=None, description="The App's ID, from its settings page.")
    private_key: str | None = Field(
        default=None,
        repr=False,
        description="The App's key: PEM with real line ends, `\\n` or spaces, or all in base64.",
    )
    private_key_path: Path | None = Field(
        default=None, description="The key's file. Default: the only `*.pem` in the working folder."
    )
    webhook_secret: str | None = Field(
        default=None, repr=False, description="The App's webhook secret. There is no default secret."
    )
    github_client_id: str | None = Field(
        default=None,
        description="From the App's settings page. With its secret and `HANDOFF_PUBLIC_URL`, it turns chats on.",
    )
    github_client_secret: str | None = Field(default=None, repr=False, description="The secret for that client ID.")
    host: str = Field(
        default="127.0.0.1", description="Where to listen. The `Procfile` gives `0.0.0.0`, and `::` adds IPv6."
    )
    port: int = Field(default=3000, ge=0, le=65535, description="The port to listen on.")
    github_api_url: str = Field(
        default="https://api.github.com", description="For Enterprise Server: `https://HOST/api/v3`."
    )
    database_url: str | None = Field(
        default=None,
        repr=False,
        description="PostgreSQL (`postgresql://` or `postgres://`). Default: SQLite in the data folder.",
    )
    handoff_data_dir: Path = Field(
        default_factory=lambda: platformdirs.user_data_path("handoff"),
        description="Holds `handoff.sqlite` and `credentials.json`. Default: the user's data folder.",
    )
    handoff_public_url: str | None = Field(
        default=None,
        description="Where GitHub can reach the server; a final `/api/github/webhooks` is dropped. Before "
        "registration, a loopback address is refused, and so is a private one except with Enterprise "
        "Server.",
    )
    handoff_redirect_hosts: str = Field(
        default="",
        description="Hosts that a sign-in may return to, with commas between them, besides chatgpt.com, claude.ai, "
        "claude.com and loopback.",
    )
    handoff_sweep_seconds: float | None = Field(
        default=None,
        ge=0,
        allow_inf_nan=False,
        description="Between sweeps. Default: 300, or 15 without webhooks. `0` turns sweeps off.",
    )
    handoff_recheck_seconds: float = Field(
        default=12 * 3600, ge=1, allow_inf_nan=False, description="Between deep sweeps. One also runs at start."
    )
    handoff_worker_timeout_seconds: float = Field(
        default=30, ge=1, allow_inf_nan=False, description="After this silence, a worker's jobs go to another."
    )

    @model_validator(mode="before")
    @classmethod
    def _trimmed(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Pasted values bring line ends with them, and a blank setting is an unset one."""
        values = {name: value.strip() if isinstance(value, str) else value for name, value in values.items()}
        return {name: value for name, value in values.items() if value != ""}

    @field_validator("github_api_url", "handoff_public_url")
    @classmethod
    def _web_address(cls, value: str | None) -> str | None:
        if value is None:
            return None
        parts = urlsplit(value)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(tr("it must be an address that starts with https:// or http://"))
        return value.rstrip("/")

    @field_validator("handoff_public_url")
    @classmethod
    def _without_webhook_path(cls, value: str | None) -> str | None:
        """Takes the webhook's address for the server's. Set-up and `doctor` add the path themselves."""
        return value and value.removesuffix(WEBHOOK_PATH).rstrip("/")

    @field_validator("database_url")
    @classmethod
    def _with_driver(cls, value: str | None) -> str | None:
        if value is None or re.match(r"sqlite:///[^:?]", value):
            return value
        found = re.fullmatch(r"postgres(?:ql)?(?:\+\w+)?(://.*)", value)
        if not found:
            raise ValueError(tr("it must look like postgresql://user:password@host/database"))
        return f"postgresql+psycopg{found[1]}"

    @field_validator("handoff_data_dir", "private_key_path")
    @classmethod
    def _absolute(cls, value: Path | None) -> Path | None:
        try:
            return value and value.expanduser().absolute()
        except RuntimeError:
            raise ValueError(tr("there is no such user's home folder")) from None

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.handoff_data_dir / 'handoff.sqlite'}"

    @property
    def github_web_url(self) -> str:
        return self.github_api_url.removesuffix("/api/v3").replace("://api.", "://", 1)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        raise StartupError(
            tr("{setting} is not valid: {reason}.", setting=str(first["loc"][0]).upper(), reason=reason)
        ) from None
