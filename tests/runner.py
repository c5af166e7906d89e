"""What a runner does with action.yml: it fetches the repository's files, and runs each step in bash."""

import re
import shutil
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
PINS = re.findall(r"(?m)^(\S+==\S+).*# action$", (ROOT / "requirements.txt").read_text())


def fetch_action(folder):
    """Copies what the Action needs, with no bytecode."""
    shutil.copytree(ROOT / "bot", folder / "bot", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def run_step(name, env, cwd):
    (step,) = (step for step in ACTION["runs"]["steps"] if step["name"] == name)
    command = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    env = {key: str(value) for key, value in env.items()}
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=300, check=False)
