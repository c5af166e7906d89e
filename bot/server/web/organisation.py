"""Reads an organisation's name from whatever was typed or pasted."""

import re
import unicodedata
from urllib.parse import urlsplit

NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
_GITHUBS_OWN_PAGES = {"apps", "enterprises", "organizations", "orgs", "settings", "users"}


def read_organisation(text: str, github_web_url: str) -> str | None:
    """The name in `acme`, `@acme`, `acme/shop` or an address on GitHub. Empty for no text, and None for no name."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not text:
        return ""
    host = re.escape(urlsplit(github_web_url).netloc)
    site = rf"(?:\w+://)?(?:git@|www\.)?(?:github\.com|{host})[/:]"
    # The possessive `?+` keeps a host that matched from being read as the name instead.
    found = re.fullmatch(rf"(?:{site})?+[/@]?(?:orgs/|organizations/)?({NAME})(?:[/?#]\S*)?", text, re.I | re.ASCII)
    return found[1] if found and found[1].lower() not in _GITHUBS_OWN_PAGES else None
