"""Checking whether a file parses, without running it."""

import ast
import json
import os
import re
import shutil
import subprocess
import warnings
from pathlib import PurePosixPath

from bot.folder.recovery.files import Content, LeftAloneError
from bot.language import tr

_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".sh", ".bash"), "bash"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "node"),
    ".json": "json",
}
_SHEBANG = re.compile(rb"#!.*?\b(python|bash|sh|node)[\d.]*\b")
_SECONDS = 20


def vet(path: str, before: Content | None, after: Content | None, *, exact: bool) -> str:
    """Returns a remark if the restored file does not parse, and refuses a merge that would break a file that did.

    `exact` means that `after` is the saved version itself and not a merge.
    """
    if not (problem := _problem(path, after)):
        return ""
    if exact or before is None:
        return tr("it was saved with a syntax error ({problem})", problem=problem)
    if _problem(path, before):
        return tr("it did not parse before, and still does not ({problem})", problem=problem)
    raise LeftAloneError(tr("the result would have a syntax error ({problem})", problem=problem))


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
            return _check_with(["bash", "-O", "extglob", "-n"], content.data)
        case "node":
            # Other files decide whether this one is a script or a module, so it passes if it parses as either.
            as_script = _check_with(["node", "--check", "--input-type=commonjs"], content.data)
            return as_script and _check_with(["node", "--check", "--input-type=module"], content.data)
    return None


def _python(data: bytes) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(data)
    except SyntaxError as error:
        return tr("line {number}: {error}", number=error.lineno, error=error.msg)
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or tr("too deeply nested")
    return None


def _json(data: bytes) -> str | None:
    try:
        json.loads(data)
    except (ValueError, RecursionError) as error:
        return str(error)
    return None


def _check_with(command: list[str], data: bytes) -> str | None:
    if not (program := shutil.which(command[0])):
        return None
    # NODE_OPTIONS and BASH_ENV are dropped, because they can name code that the checker would run first.
    environment = {name: value for name, value in os.environ.items() if name not in ("NODE_OPTIONS", "BASH_ENV")}
    environment["LANGUAGE"] = "en"  # The checker's report is searched below.
    try:
        done = subprocess.run(
            [program, *command[1:]], input=data, capture_output=True, env=environment, timeout=_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    # Only a reported syntax error counts. Any other failure of the checker says nothing about the file.
    said = re.search(r"SyntaxError: .*|line \d+: (?!warning).*", done.stderr.decode(errors="replace"))
    return said[0] if done.returncode and said else None
