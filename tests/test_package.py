"""The package works away from the checkout, and its deployment files tell the truth."""

import os
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path

from tests.browser import Browser
from tests.harness import HANDOFF, Server, open_with_header
from tests.mcp.conftest import connect  # noqa: F401

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    subprocess.run([*map(str, command)], check=True, capture_output=True, timeout=300, **options)


def install_and_init(tmp_path, wheel):
    """The new environment borrows the dependencies, but a plain path skips the link to this checkout."""
    home = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    next(home.glob("lib/*/site-packages")).joinpath("dependencies.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(home / "bin/python", "-m", "pip", *install, wheel)

    project = tmp_path / "shop"
    run("git", "init", project)
    run(
        home / "bin/handoff", "init", "codex", "--language", "ja", cwd=project, env=os.environ | {"HOME": str(tmp_path)}
    )
    assert "引き継ぐ" in (project / "AGENTS.md").read_text()
    return home, project


def test_installed_from_a_wheel_init_mcp_serve_and_check_work_in_japanese(gh, tmp_path, own_git, connect):  # noqa: F811
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    home, project = install_and_init(tmp_path, *tmp_path.glob("*.whl"))
    assert "ありません" in connect(project, home / "bin/handoff", HANDOFF_LANGUAGE="ja")("resume", "ERROR")["error"]

    repo = gh.add_repo("acme/shop")
    repo.commit("main", {".github/handoff.yml": (project / ".github/handoff.yml").read_text()})
    with Server(gh, tmp_path, executable=home / "bin/handoff", configured=False) as server:
        assert server.get(Browser(server).register().removeprefix(server.url)).ok
        gh.webhook_url, gh.app_events = f"{server.url}/api/github/webhooks", ["pull_request"]
        pr = open_with_header(repo, "a")
        server.settle()
        assert server.stop() == 0
    assert (pr.status.state, "**OK**: ヘッダー" in pr.summary) == ("success", True)

    handed = pr.head
    pr.push()
    check = [home / "bin/handoff", "check", "--repo", "acme/shop", "--pr", "1", "--expect", handed]
    env = os.environ | {"GITHUB_API_URL": gh.url, "GH_TOKEN": gh.user_token("dev")}
    stale = subprocess.run(check, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)
    assert (stale.returncode, "BLOCKED_STALE_STATE" in stale.stdout) == (4, True)


def test_no_package_has_more_than_16_modules():
    sizes = Counter(file.parent for file in (ROOT / "bot").rglob("*.py") if file.stem != "__init__")
    assert {package: size for package, size in sizes.items() if size > 16} == {}


def test_the_procfile_starts_a_server(gh, tmp_path):
    kind, command = (ROOT / "Procfile").read_text().strip().split(": ", 1)
    path = f"{Path(HANDOFF).parent}{os.pathsep}{os.environ['PATH']}"
    with Server(gh, tmp_path, ("-c", command), executable="sh", PATH=path) as server:
        assert (kind, server.get("/readyz").ok) == ("web", True)
