"""Where a mail client starts quoting the message that is being answered."""

import re
from collections.abc import Sequence

_ADDRESS = r"[\w*]@[\w*-]++\.[\w*]"  # GitHub masks an address as ***@***.***
_SEPARATOR = re.compile(
    r"-{2,}+ ?(?:original message|forwarded message|reply message"
    r"|元のメッセージ|オリジナル ?メッセージ|転送メッセージ) ?-{2,}+$"
    r"|begin forwarded message:$"
    r"|on .*\bwrote ?:$"
    rf"|\d{{4}}[年/-].*(?:{_ADDRESS}.*|のメール|のメッセージ|wrote)[:：]$"
    r"|.*(?:さんは書きました|が書きました)[:：]$",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"on .*\d|\d{4}年", re.IGNORECASE)
_FROM = re.compile(r"\**(?:from|差出人|送信者)\** ?[:：]", re.IGNORECASE)
_SENT = re.compile(r"\**(?:sent|送信日時)\** ?[:：]", re.IGNORECASE)
_MAIL_FIELD = re.compile(r"\**(?:date|to|cc|subject|日時|日付|宛先|件名)\** ?[:：]", re.IGNORECASE)
_LONGEST = 300


def starts_quote(lines: Sequence[str], at: int) -> bool:
    """Whether this line is a client's separator. `From: Claude` above `To: Codex` is a handoff, and is not one."""
    line = lines[at].strip()
    if not 4 < len(line) <= _LONGEST:
        return False
    if _FROM.match(line):
        below = [other[:_LONGEST].strip() for other in lines[at + 1 : at + 5]]
        has_address = re.search(_ADDRESS, line)
        return any(_SENT.match(other) or (has_address and _MAIL_FIELD.match(other)) for other in below)
    if line.endswith((":", "：", "-")):
        return bool(_SEPARATOR.match(line))
    following = lines[at + 1].strip() if at + 1 < len(lines) else ""
    return bool(_WRAPPED.match(line) and len(following) <= _LONGEST and _SEPARATOR.match(f"{line} {following}"))
