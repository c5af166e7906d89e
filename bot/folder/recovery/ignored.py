"""Choosing the ignored files to copy: hand-made ones such as `.env`, but not those that a build can recreate."""

import os
from collections.abc import Sequence
from pathlib import Path

from bot.folder.recovery.files import SIZE_LIMIT, is_inside

_REBUILT_FOLDERS = frozenset(
    {
        *("node_modules", "bower_components", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache"),
        *(".venv", "venv", "__pycache__", ".tox", ".nox", ".eggs", ".hypothesis", "htmlcov"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".gradle", ".terraform"),
        *("build", "_build", "dist", "target", "obj", "coverage", "vendor", "Pods", "DerivedData", ".git"),
    }
)
_REBUILT_ENDINGS = (".pyc", ".pyo", ".o", ".so", ".class", ".egg-info", ".tsbuildinfo", ".DS_Store")
_REBUILT_MARKERS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"})
_MOST_FILES = 500


def worth_keeping(root: Path, ignored: Sequence[str]) -> tuple[list[str], list[str]]:
    """Returns the files to copy, and the paths that may be hand-made but are too large, too many or unreadable."""
    kept: list[str] = []
    skipped: list[str] = []
    for path in map(os.path.normpath, ignored):
        if not is_inside(path) or is_rebuilt(path):
            continue
        if (root / path).is_dir() and not (root / path).is_symlink():
            _search(root, path, kept, skipped)
        else:
            kept.append(path)
    return kept, skipped


def is_rebuilt(path: str) -> bool:
    parts = path.split("/")
    if parts[-1].startswith(".env"):
        return False
    return any(part in _REBUILT_FOLDERS or part.endswith(_REBUILT_ENDINGS) for part in parts)


def _search(root: Path, top: str, kept: list[str], skipped: list[str]) -> None:
    """Adds the files under `top` to `kept`, shallow and small ones first, and what does not fit to `skipped`.

    Their number and size are limited, so that a folder of data cannot hold up the agent's command.
    """
    folders, files_left, bytes_left = [top], _MOST_FILES, SIZE_LIMIT
    for folder in folders:
        try:
            with os.scandir(root / folder) as listing:
                children = {f"{folder}/{child.name}": child for child in listing}
            if any(child.name in _REBUILT_MARKERS for child in children.values()):
                continue
            wanted = {path: child for path, child in children.items() if not is_rebuilt(path)}
            if len(wanted) > files_left:
                skipped.append(f"{folder}/")
                wanted = {path: child for path, child in wanted.items() if child.name.startswith(".env")}
            sizes = {path: child.stat(follow_symlinks=False).st_size for path, child in wanted.items()}
        except OSError:
            skipped.append(f"{folder}/")
            continue
        files_left = max(files_left - len(wanted), 0)
        for path in sorted(wanted, key=sizes.__getitem__):
            if wanted[path].is_dir(follow_symlinks=False):
                folders.append(path)
            elif sizes[path] <= bytes_left:
                kept.append(path)
                bytes_left -= sizes[path]
            else:
                skipped.append(path)
