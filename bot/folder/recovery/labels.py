"""Naming a command in a snapshot's label without repeating a secret that it may hold."""

import os
import re

_SEPARATORS = ("&&", "||", ";", "|")
_LONGEST = 100


def outline(command: str, folder: str) -> str:
    """The command up to its first word that is not a program, git's verb, a bare option or a path in `folder`."""
    words, shown = command.split(), list[str]()
    for word in command.strip().partition("\n")[0][:_LONGEST].split():
        before = shown[-1] if shown else ";"
        if before in _SEPARATORS:
            plain = re.fullmatch(r"[\w./-]+", word)
        else:
            plain = re.fullmatch(r"[a-z-]+" if before == "git" else r"--[a-z-]*|-[a-zA-Z]{1,3}|&&|\|\|?|;|>", word)
        if not (plain or os.path.lexists(f"{folder}/{word}")):
            break
        shown.append(word)
    return " ".join(shown if shown == words else [*shown, "…"])
