"""Whether a file parses. Nothing here runs it."""

import ast
import json
import os
import re
import shutil
import subprocess
import warnings
from pathlib import PurePosixPath

from bot.folder.recovery.files import Content, LeftAloneError

_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".sh", ".bash"), "bash"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "node"),
    ".json": "json",
}
_SHEBANG = re.compile(rb"#!.*?\b(python|bash|sh|node)[\d.]*\b")
_SECONDS = 20


def vet(path: str, before: Content | None, after: Content | None, *, exact: bool) -> str:
    """A remark if the result does not parse. Refuses a merge that breaks a file; `exact` means that it is no merge."""
    if not (problem := _problem(path, after)):
        return ""
    if exact or before is None:
        return f"it was saved with a syntax error ({problem})"
    if _problem(path, before):
        return f"it did not parse before, and still does not ({problem})"
    raise LeftAloneError(f"the result would have a syntax error ({problem})")


def _problem(path: str, content: Content | None) -> str | None:
    if content is None or content.is_link:
        return None
    shebang = _SHEBANG.match(content.data)
    match _BY_SUFFIX.get(PurePosixPath(path).suffix.lower()) or (shebang and shebang[1].decode()):
        case "python":
            return _python(content.data)
        case "json":
            return _json(content.data)
        case "bash" | "sh":
            return _ask(["bash", "-O", "extglob", "-n"], content.data)
        case "node":
            # Which of the two a file is depends on files around it, so either will do.
            as_script = _ask(["node", "--check", "--input-type=commonjs"], content.data)
            return as_script and _ask(["node", "--check", "--input-type=module"], content.data)
    return None


def _python(data: bytes) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(data)
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "too deeply nested"
    return None


def _json(data: bytes) -> str | None:
    try:
        json.loads(data)
    except (ValueError, RecursionError) as error:
        return str(error)
    return None


def _ask(command: list[str], data: bytes) -> str | None:
    if not (program := shutil.which(command[0])):
        return None
    # NODE_OPTIONS and BASH_ENV could name code to run first.
    environment = {name: value for name, value in os.environ.items() if name not in ("NODE_OPTIONS", "BASH_ENV")}
    try:
        done = subprocess.run(
            [program, *command[1:]], input=data, capture_output=True, env=environment, timeout=_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    # Any other failure is the checker's, and says nothing about the file.
    said = re.search(r"SyntaxError: .*|line \d+: (?!warning).*", done.stderr.decode(errors="replace"))
    return said[0] if done.returncode and said else None
