"""Keeping the gettext catalogues in step with the source. `make messages` runs this."""

import io
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

import bot
from bot.cli import help
from bot.cli.main import main
from bot.core.config.languages import ENGLISH, LANGUAGES
from bot.core.message import Topic
from bot.init import texts
from bot.language import CATALOGUES, DOMAIN
from bot.render.policy import POLICY, paragraphs

TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]
_SOURCES = [("**.py", "python"), ("**/templates/*", "jinja2.ext:babel_extract")]
_KEYWORDS = {"tr": None, "N_": None, "ntr": (1, 2)}


def messages():
    """Every text that is shown to users."""
    found = Catalog()

    def add(text):
        found.add(text)
        return text

    options = {"**/templates/*": {"silent": "false"}}
    for _, _, text, _, _ in extract_from_dir(Path(bot.__file__).parent, _SOURCES, options, _KEYWORDS):
        add(text)
    for topic in set(Topic) - {Topic.BAD_VALUE}:  # that one has no words of its own
        add(topic.value)
    help.translated(main, add)
    for forms in help.CLICKS_PLURALS:
        add(forms)
    for text in (*paragraphs(texts.INSTRUCTIONS), *paragraphs(POLICY)):
        add(text)
    return found


def path_of(language, suffix):
    return CATALOGUES / language / "LC_MESSAGES" / f"{DOMAIN}.{suffix}"


def read(language):
    with path_of(language, "po").open("rb") as file:
        return read_po(file, language, abort_invalid=True)


def compiled(catalogue):
    write_mo(data := io.BytesIO(), catalogue, use_fuzzy=False)
    return data.getvalue()


if __name__ == "__main__":
    for language in TRANSLATED:
        catalogue = read(language)
        catalogue.update(messages(), no_fuzzy_matching=True, update_creation_date=False)
        with path_of(language, "po").open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True, sort_output=True)
        path_of(language, "mo").write_bytes(compiled(read(language)))
        missing = sum(not (each.string[0] if each.pluralizable else each.string) for each in catalogue if each.id)
        print(f"{path_of(language, 'po')}: {len(catalogue)} messages, {missing} to translate")
