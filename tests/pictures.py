"""`make pictures`: the README's pictures of a summary and the board, as a phone shows them. It needs Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt

from tests.demo import demo_app
from tests.examples import visible
from tests.fake_github import clock
from tests.week import board_of, week

FOLDER = Path(__file__).parents[1] / "docs/images"
WIDTH, HEIGHT = 390, 760
STYLE = """
body { margin: 0; background: #fff; color: #1f2328; font: 14px/1.5 "Liberation Sans", Arial, sans-serif; }
article { box-sizing: border-box; width: 374px; height: calc(100vh - 16px); margin: 8px; overflow: hidden; }
article { border: 1px solid #d0d7de; border-radius: 6px; overflow-wrap: break-word; }
header { padding: 8px 14px; background: #f6f8fa; border-bottom: 1px solid #d0d7de; color: #59636e; }
header b { color: #1f2328; }
main { padding: 0 14px; }
h3, p, ul, pre, details, hr { margin: 10px 0; }
ul { padding-left: 22px; }
a { color: #0969da; text-decoration: none; }
hr { border: 0; border-top: 2px solid #d0d7de; }
code { padding: 2px 4px; border-radius: 5px; background: #eff1f3; font: 12px/1.45 "Liberation Mono", monospace; }
pre { padding: 10px; border-radius: 6px; background: #f6f8fa; white-space: pre-wrap; word-break: break-all; }
pre code { display: block; padding: 0; background: none; }
"""
QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server --hide-scrollbars"
)


def comments():
    """Each picture's caption and Markdown. The week stops at its first block, with work added under each heading."""
    with demo_app() as app:
        step = next(step for step in week(app) if step.name == "during review")
        repo = step.place.repo
        repo.open_issue("WORK_ITEM_ID: invoices\nEXECUTOR: Codex", "Send invoices by email")
        app.settle()
        clock.skip(4 * 3600)
        header = "WORK_ITEM_ID: search\nEXECUTOR: Cursor\nNEXT_ACTION: index the product names"
        repo.open_pull("cursor/search", header, title="Try a faster search")
        app.settle()
        clock.skip(60)
        app.sweep()
        board = board_of(repo)
        return {
            "summary": (f"<b>Handoff</b> commented on #{step.place.number}", step.comment),
            "board": (f"<b>{board.title}</b> #{board.number}", board.body),
        }


def page(caption, markdown):
    body = MarkdownIt(options_update={"breaks": True}).enable("table").render(visible(markdown))
    return f"<!doctype html><meta charset=utf-8><style>{STYLE}</style><article><header>{caption}</header><main>{body}"


def photograph(chromium, html, picture):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source = Path(folder, "page.html")
        source.write_text(html, encoding="utf-8")
        flags = [*QUIET.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile"]
        flags += [f"--window-size={WIDTH},{HEIGHT}", "--force-device-scale-factor=2", f"--screenshot={picture}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)  # Chromium does not start as root without it.
        done = subprocess.run([chromium, *flags, source.as_uri()], capture_output=True, text=True, timeout=120)
    if done.returncode:
        sys.exit(f"Chromium could not save {picture.name}:\n{done.stderr}")


def main():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("Put chromium on PATH.")
    FOLDER.mkdir(exist_ok=True)
    for name, (caption, markdown) in comments().items():
        photograph(chromium, page(caption, markdown), FOLDER / f"{name}.png")
        print(f"docs/images/{name}.png")


if __name__ == "__main__":
    main()
