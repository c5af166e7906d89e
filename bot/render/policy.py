"""The recommended policy, which `init` writes and the last set-up page shows."""

from pathlib import Path

from bot.core.config.languages import ENGLISH
from bot.language import speaking, translation

POLICY = Path(__file__).with_name("handoff.yml").read_text()


def first_policy(language: str) -> str:
    if language == ENGLISH:
        return POLICY
    return in_language(POLICY, language).replace("\n", f"\nlanguage: {language}\n", 1)


def in_language(text: str, language: str) -> str:
    with speaking(language):
        return "\n\n".join(map(translation, paragraphs(text))) + "\n"


def paragraphs(text: str) -> list[str]:
    return text.rstrip("\n").split("\n\n")
