"""A registered client, and where it may have a browser sent back to."""

import re
import unicodedata

from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

CHAT_HOSTS = frozenset({"chatgpt.com", "claude.ai", "claude.com"})
OFFLINE_ACCESS = "offline_access"
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str]:
        """GitHub decides what a person may do, so a scope neither grants nor withholds anything."""
        return list(dict.fromkeys([*(requested_scope or "").split(), OFFLINE_ACCESS]))

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A program on the person's computer listens on whichever port is free (RFC 8252)."""
        if redirect_uri and is_loopback(redirect_uri):
            registered = [_without_port(each) for each in self.redirect_uris or ()]
            if _without_port(redirect_uri) in registered:
                return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def redirect_hosts(setting: str) -> frozenset[str]:
    """The chats' own, and those in HANDOFF_REDIRECT_HOSTS, which may be given as whole addresses."""
    entries = re.findall(r"""[^\s,;、"']+""", unicodedata.normalize("NFKC", setting).lower())
    return CHAT_HOSTS | {re.split("[:/]", entry.split("://", 1)[-1])[0] for entry in entries}


def may_return_to(uri: AnyUrl, hosts: frozenset[str]) -> bool:
    is_plain = not (uri.username or uri.password) and uri.fragment is None
    return is_plain and (is_loopback(uri) or (uri.scheme == "https" and uri.host in hosts))


def is_loopback(uri: AnyUrl) -> bool:
    return uri.scheme in ("http", "https") and uri.host in _LOOPBACK


def _without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return uri.scheme, uri.username, uri.password, uri.host, uri.path, uri.query, uri.fragment
