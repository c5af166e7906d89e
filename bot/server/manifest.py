"""The App's manifest, `app.yml`."""

from pathlib import Path
from typing import Any

import yaml


def load_manifest() -> dict[str, Any]:
    packaged = Path(__file__).with_name("app.yml")  # the build copies it here from the repository's root
    path = packaged if packaged.exists() else Path(__file__).parents[2] / "app.yml"
    manifest: dict[str, Any] = yaml.safe_load(path.read_bytes())
    return manifest
