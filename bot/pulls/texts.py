"""What one text says to the gate. Each text is parsed once, however often its pull request is read."""

import hashlib
import threading
from typing import NamedTuple

from cachetools import LRUCache, cached

from bot.core.header.model import Reading
from bot.core.header.reader import read_header
from bot.core.header.slash_commands import Command, read_commands

OUTSIDER_CHARACTERS = 2000  # how much is parsed of a text whose author's word does not count
_CACHE_CHARACTERS = 16 * 2**20
_ENTRY_CHARACTERS = 500  # what an entry costs besides the text that it keeps


class Parsed(NamedTuple):
    reading: Reading
    commands: tuple[Command, ...]
    length: int

    @property
    def speaks(self) -> bool:
        """Whether the text has anything to say to the gate."""
        return bool(self.reading.header or self.reading.notes or self.commands)

    @property
    def patches(self) -> bool:
        return bool(self.reading.header) or any(command.patch for command in self.commands)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


@cached(
    LRUCache(_CACHE_CHARACTERS, getsizeof=lambda parsed: _ENTRY_CHARACTERS + parsed.length * parsed.speaks),
    key=lambda text, is_description=False: (digest(text), is_description),
    lock=threading.Lock(),
)
def parse(text: str, *, is_description: bool = False) -> Parsed:
    commands = () if is_description else read_commands(text)
    return Parsed(read_header(text, expected=is_description), commands, len(text))
