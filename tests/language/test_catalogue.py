"""Every catalogue is complete, and keeps what programs and users must be able to type."""

import ast
import re
from pathlib import Path
from string import Formatter

import click
import pytest
from markdown_it import MarkdownIt

from bot.cli.help import CLICKS_MESSAGES, CLICKS_PLURALS
from bot.core.header.reader import read_header
from bot.core.header.slash_commands import read_commands
from tests import catalogue

each_language = pytest.mark.parametrize("language", catalogue.TRANSLATED)
# Code, tags, options, field names and settings, and the words that agents are told to look for.
_VERBATIM = re.compile(r"`[^`]*`|</?\w+>|(?<![\w-])--[a-z][a-z-]*|\b[A-Z]+(?:_[A-Z]+)+\b|^Next:|\|", re.ASCII)


@pytest.fixture(scope="module")
def used():
    return {each.id for each in catalogue.messages() if each.id}


def pairs(language):
    """Each English text with its translation. Japanese has one form, which stands for the plural."""
    for each in catalogue.read(language):
        if each.id:
            english, translated = (each.id[1], each.string[0]) if each.pluralizable else (each.id, each.string)
            yield english, "" if each.fuzzy else translated


def placeholders(text):
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


@each_language
def test_every_message_is_translated(language, used):
    assert {each.id for each in catalogue.read(language) if each.id} == used, "run `make messages`"
    assert [english for english, translated in pairs(language) if not translated.strip()] == []


@each_language
def test_a_translation_has_the_placeholders_of_its_original(language):
    assert [(a, b) for a, b in pairs(language) if placeholders(a) != placeholders(b)] == []


@each_language
def test_a_translation_keeps_what_is_typed_or_searched_for(language):
    assert [(a, b) for a, b in pairs(language) if sorted(_VERBATIM.findall(a)) != sorted(_VERBATIM.findall(b))] == []


@each_language
def test_a_sentence_that_is_pasted_into_a_comment_is_no_command_or_header(language):
    def is_read(text):
        shown = text.replace("`", "")
        return bool(read_commands(shown) or read_header(shown).header)

    assert [translated for english, translated in pairs(language) if is_read(translated) > is_read(english)] == []


@each_language
def test_bold_words_are_still_bold(language):
    """Markdown takes `**` beside Japanese punctuation for plain stars."""
    bold = [translated.replace("{count}", "2") for english, translated in pairs(language) if "**" in english]
    assert bold
    assert [text for text in bold if "<strong>" not in MarkdownIt().render(text)] == []


@each_language
def test_the_compiled_catalogue_is_up_to_date(language):
    assert catalogue.path_of(language, "mo").read_bytes() == catalogue.compiled(catalogue.read(language))


def test_click_still_says_what_was_translated():
    said = {
        node.value
        for file in Path(click.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant)
    }
    assert {*CLICKS_MESSAGES, *(form for forms in CLICKS_PLURALS for form in forms)} <= said
