"""Whether GitHub can send webhooks to HANDOFF_PUBLIC_URL."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address
from typing import Literal
from urllib.parse import urlsplit

from bot.language import tr
from bot.server.settings import Settings, StartupError

_PRIVATE_DOMAINS = (".local", ".localdomain", ".internal", ".lan", ".home.arpa")


def check_public_address(settings: Settings) -> None:
    """Refuses an address that no App can be registered with."""
    if not (url := settings.handoff_public_url):
        return
    if re.search(r"[?#\s]", url):
        raise StartupError(tr("HANDOFF_PUBLIC_URL is not valid: it holds a ?, a # or a space. Give only the address."))
    host = urlsplit(url).hostname or ""
    reach, enterprise_server = _reach(host), settings.github_api_url.endswith("/api/v3")
    if reach == "loopback" or (reach == "private" and not enterprise_server):
        raise StartupError(
            tr(
                "HANDOFF_PUBLIC_URL is not valid: {host} is a {reach} address, so GitHub cannot send webhooks to it. "
                "Give an address that GitHub can reach, or unset it to register an App that needs no webhooks.",
                host=host,
                reach=tr("loopback") if reach == "loopback" else tr("private"),
            )
        )


def _reach(host: str) -> Literal["loopback", "private", "public"]:
    """Judges a host by its spelling alone. It is never resolved or contacted."""
    host = host.rstrip(".")
    address: IPv4Address | IPv6Address
    try:
        # Unlike IPv4Address, inet_aton also reads short forms such as 127.1.
        address = IPv6Address(host) if ":" in host else IPv4Address(socket.inet_aton(host))
    except (OSError, ValueError):
        if host.rpartition(".")[2] == "localhost":
            return "loopback"
        return "private" if "." not in host or host.endswith(_PRIVATE_DOMAINS) else "public"
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback or address.is_unspecified:
        return "loopback"
    return "public" if address.is_global else "private"
