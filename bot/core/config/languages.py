"""The languages that Handoff speaks. The hook loads this, so it imports nothing."""

ENGLISH = "en"
LANGUAGES = (ENGLISH, "ja")
_OTHER_NAMES = {"english": ENGLISH, "英語": ENGLISH, "japanese": "ja", "日本語": "ja", "jp": "ja"}


def language_named(name: str) -> str | None:
    """The language that a code, a locale or a name stands for: `ja`, `ja-JP`, `ja_JP.UTF-8`, `Japanese`, `日本語`."""
    name = name.strip().lower()
    for separator in "-_.@":
        name = name.partition(separator)[0]
    return name if name in LANGUAGES else _OTHER_NAMES.get(name)
