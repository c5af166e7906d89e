"""The App's credentials: from the settings, or from the file that set-up stored."""

import base64
import json
import os
import re
import tempfile
import textwrap
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.core.decoding import decode_text
from bot.language import tr
from bot.server.settings import Settings, StartupError

FORMAT_VERSION = 1
_PEM = re.compile(r"-----BEGIN ((?:RSA )?PRIVATE KEY)-----(.*?)-----END \1-----", re.DOTALL)


@dataclass(frozen=True)
class Credentials:
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    # With these two, people can sign in from a chat.
    client_id: str | None = None
    client_secret: str | None = field(default=None, repr=False)


def credentials_path(settings: Settings) -> Path:
    return settings.handoff_data_dir / "credentials.json"


def load_credentials(settings: Settings) -> Credentials | None:
    """None when there are none at all, which calls for set-up."""
    is_set = settings.app_id or settings.private_key or settings.private_key_path or settings.webhook_secret
    found = _from_settings(settings) if is_set else _stored(credentials_path(settings))
    return found and replace(
        found,
        client_id=settings.github_client_id or found.client_id,
        client_secret=settings.github_client_secret or found.client_secret,
    )


def _from_settings(settings: Settings) -> Credentials:
    if not settings.app_id:
        raise StartupError(tr("APP_ID is not set, though other credentials are. Copy it from the App's settings page."))
    if not re.fullmatch(r"[0-9]+|Iv[\w.]+", settings.app_id):
        raise StartupError(tr("APP_ID is not valid: it must be the number shown as App ID on the App's settings page."))
    key = _private_key(settings)
    if not settings.webhook_secret:
        raise StartupError(tr("WEBHOOK_SECRET is not set. Use the secret entered on the App's settings page."))
    return Credentials(settings.app_id, key, settings.webhook_secret)


def require_credentials(settings: Settings) -> Credentials:
    if credentials := load_credentials(settings):
        return credentials
    raise StartupError(
        tr("APP_ID, PRIVATE_KEY and WEBHOOK_SECRET are not set. Set them, or run `handoff serve` to set up.")
    )


def store_credentials(settings: Settings, credentials: Credentials) -> None:
    path = credentials_path(settings)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:  # created with mode 0600
        json.dump({"version": FORMAT_VERSION, **asdict(credentials)}, file)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def _stored(path: Path) -> Credentials | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > FORMAT_VERSION:
            raise StartupError(tr("{path} was written by a newer Handoff. Upgrade Handoff.", path=path))
        key, client = _pem(stored["private_key"], str(path)), (stored.get("client_id"), stored.get("client_secret"))
        return Credentials(str(stored["app_id"]), key, stored["webhook_secret"], *client)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError):
        raise StartupError(
            tr(
                "{path} cannot be read. Restore it, set APP_ID, PRIVATE_KEY and WEBHOOK_SECRET, "
                "or move it away to set up again.",
                path=path,
            )
        ) from None


def _private_key(settings: Settings) -> str:
    if settings.private_key:
        return _pem(settings.private_key, "PRIVATE_KEY")
    path, setting = settings.private_key_path, "PRIVATE_KEY_PATH"
    if path is None:
        nearby = list(Path().glob("*.pem"))
        if len(nearby) != 1:
            raise StartupError(tr("PRIVATE_KEY is not set. Set it, or PRIVATE_KEY_PATH, to the App's .pem key."))
        path, setting = nearby[0], tr("PRIVATE_KEY is not set, and {path}", path=nearby[0])
    try:
        return _pem(decode_text(path.read_bytes()), setting)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else tr("not a text file")
        raise StartupError(
            tr(
                "{setting} cannot be read ({reason}): {path}. Point it at the App's .pem key.",
                setting=setting,
                reason=reason,
                path=path,
            )
        ) from None


def _pem(text: str, setting: str) -> str:
    """The key as a clean PEM, whether its line ends are real, `\\n` or spaces, or all of it is in base64."""
    try:
        if "-----BEGIN" not in text:
            text = base64.b64decode(text).decode()
        if found := _PEM.search(text):
            body = textwrap.fill(re.sub(r"\\+[rn]|\s", "", found[2]), 64)
            pem = f"-----BEGIN {found[1]}-----\n{body}\n-----END {found[1]}-----\n"
            if isinstance(load_pem_private_key(pem.encode(), None), RSAPrivateKey):
                return pem
    except (ValueError, TypeError, UnsupportedAlgorithm):
        pass
    raise StartupError(
        tr(
            "{setting} does not hold an RSA private key, or only part of one. "
            "Use the whole value that set-up showed, or the whole .pem file that GitHub gave you.",
            setting=setting,
        )
    )
