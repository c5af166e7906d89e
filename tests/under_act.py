"""`make action`: lints action.yml and the workflow that `init` writes, and runs both under act.

pip first fetches the packages. All the rest happens in a network namespace with only loopback, and a new home.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from bot.init import workflow
from tests.conditions import starts_job
from tests.fake_github import FakeGitHub
from tests.real_tools.isolation import loopback_up, run_isolated
from tests.runner import PINS, ROOT, fetch_action

USES = "acme/handoff@" + "5d41402abc4b2a76b9719d911017c592ae0f3b11"
TOOLS = ("act", "actionlint", "zizmor")
# A job of a team's own: its folder has modules that would break Handoff, and its last step shows what it was left with.
OWN_JOB = f"""
on: pull_request
jobs:
  own:
    runs-on: ubuntu-slim
    steps:
      - run: |
          for name in bot click pip venv yaml; do echo 'raise SystemExit(9)' > $name.py; done
          echo "PYTHONPATH=$PWD" >> "$GITHUB_ENV"
          echo "$PATH" $(ls -A) > "$RUNNER_TEMP/before"
      - id: handoff
        uses: {USES}
      - env:
          VERDICT: ${{{{ steps.handoff.outputs.verdict }}}}
        run: echo "$PATH" $(ls -A) | diff - "$RUNNER_TEMP/before" && echo "the verdict is $VERDICT"
"""


def prepare(folder):
    """Lays the packages out as an index, and links the tools."""
    uv = re.search(r"uv==\S+", (ROOT / "action.yml").read_text())[0]
    fetch = ["download", "--quiet", "--no-deps", "--only-binary", ":all:", "--dest", folder / "wheels", uv, *PINS]
    subprocess.run([sys.executable, "-m", "pip", *fetch], check=True)
    for wheel in list((folder / "wheels").iterdir()):
        project = folder / "index" / wheel.name.partition("-")[0].lower().replace("_", "-")
        project.mkdir(parents=True)
        wheel.rename(project / wheel.name)
    for name in ("bin", "home"):
        (folder / name).mkdir()
    for tool in TOOLS:
        (folder / "bin" / tool).symlink_to(shutil.which(tool) or sys.exit(f"{tool} is not on PATH. Run `make action`."))


class Index(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def run(*command, cwd):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def expect(holds, what, log=""):
    print("ok    " if holds else f"{log}\nFAILED", what, flush=True)
    if not holds:
        sys.exit(1)


def check(folder, gh, index):
    action, project = fetch_action(folder / "action"), folder / "shop"
    run("git", "init", project, cwd=folder)
    run("handoff", "init", "--action", USES, cwd=project)
    run("actionlint", workflow.PATH, cwd=project)
    run("zizmor", "--offline", "--strict-collection", workflow.PATH, action / "action.yml", cwd=project)
    print("ok     actionlint and zizmor find nothing")

    gh.slug = "github-actions"
    repo = gh.add_repo("acme/shop")
    repo.commit("main", {".github/handoff.yml": (project / ".github/handoff.yml").read_text()})
    (job,) = yaml.safe_load((project / workflow.PATH).read_text())["jobs"].values()
    permissions = {"metadata": "read"} | {name.replace("-", "_"): level for name, level in job["permissions"].items()}

    def act(event, file=workflow.PATH):
        """Runs the latest such event, and returns the log."""
        payload = next(each.payload for each in reversed(gh.deliveries) if each.event == event)
        (folder / "event.json").write_text(json.dumps(payload))
        log = run(
            *("act", event, "-W", file, "-e", folder / "event.json", "-P", "ubuntu-slim=-self-hosted"),
            *("--local-repository", f"{USES}={action}", "-s", f"GITHUB_TOKEN={gh.workflow_token(repo, permissions)}"),
            *("--env", f"GITHUB_API_URL={gh.url}", "--env", "GITHUB_REPOSITORY=acme/shop"),
            *("--env", f"PIP_INDEX_URL={index}", "--env", "PIP_CONFIG_FILE=/dev/null"),
            *("--no-cache-server", "--container-daemon-socket", "-", "--action-offline-mode"),
            cwd=project,
        )
        assert ("Job succeeded" in log) == starts_job(event, payload), f"tests/conditions.py disagrees:\n{log}"
        return log

    pr = repo.open_pull("claude/refund", "WORK_ITEM_ID: refund-api\nEXECUTOR: Claude Code")
    log = act("pull_request")
    expect(pr.status and pr.status.state == "success", "a pull request gets its status", log)

    pr.comment(f"／ｈａｎｄｏｆｆ　ｃｈｅｃｋ　ｍｅｒｇｅ\n\n'\"$(touch {folder}/ran)")
    log = act("issue_comment")
    expect("STATUS = BLOCKED_AUTHORITY" in pr.bot_comments[-1].body, "a full-width command is answered", log)
    expect(not (folder / "ran").exists(), "its text reaches no shell")

    pr.comment("Looks good to me, thanks! ありがとうございます。")
    calls, log = len(gh.calls), act("issue_comment")
    expect("Set up job" not in log and len(gh.calls) == calls, "a chatty comment starts no job", log)

    (folder / "own.yml").write_text(OWN_JOB)
    log = act("pull_request", folder / "own.yml")
    expect("| the verdict is OK" in log, "a team's own job gets the verdict, and neither disturbs the other", log)


def main():
    if len(sys.argv) == 1:
        with tempfile.TemporaryDirectory() as scratch:
            prepare(Path(scratch))
            sys.exit(run_isolated(["-m", "tests.under_act", scratch], Path(scratch) / "home"))
    loopback_up()
    folder = Path(sys.argv[1])
    os.environ.update(PATH=f"{folder / 'bin'}:{os.environ['PATH']}", ACT_DISABLE_VERSION_CHECK="1")
    index = ThreadingHTTPServer(("127.0.0.1", 0), partial(Index, directory=folder / "index"))
    threading.Thread(target=index.serve_forever, daemon=True).start()
    with FakeGitHub() as gh:
        os.environ["GITHUB_API_URL"] = gh.url
        check(folder, gh, f"http://127.0.0.1:{index.server_port}")


if __name__ == "__main__":
    main()
