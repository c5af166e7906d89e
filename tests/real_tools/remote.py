"""Each client is given only the address of `handoff serve`. It signs in, and calls tools as that person."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from bot.server.store.tables import tokens
from tests.chats.clients import agree, browser_for, chat_server
from tests.harness import HANDOFF, wait_for
from tests.real_tools.checks import check
from tests.real_tools.puppets import WAIT, Claude


class TypeScript:
    name = "typescript"

    def __init__(self, world, server):
        (world.repo / "node_modules").symlink_to(world.programs["claude"].parents[1])
        script = shutil.copy(Path(__file__).with_name("client.mjs"), world.repo)
        self.process = world.start(["node", script, f"{server.url}/mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        print(_way_back(server, self.process.stdout.readline().strip()), file=self.process.stdin, flush=True)

    def mcp(self, name, **given):
        print(json.dumps({"name": name, "arguments": given}), file=self.process.stdin, flush=True)
        return self.process.stdout.readline()

    def end(self):
        self.process.communicate(timeout=WAIT)


def remote(world, tool, _):
    with chat_server(world.gh, world.root / "server", executable=HANDOFF) as server:
        shop = world.gh.add_repo("acme/shop")
        shop.permissions["aki"] = "write"
        agent = TypeScript(world, server) if tool is TypeScript else _logged_in(world, tool, server)
        said = agent.mcp("plan", title="Refunds", header="WORK_ITEM_ID: refunds\nEXECUTOR: Codex", body="Round them.")
        authors = [issue.author for issue in shop.issues.values()]
        check(authors == ["aki"], f"{tool.name}: signs in to the server, and files a plan as that person", said)
        server.kill()
        server.start()
        with server.engine.begin() as connection:
            connection.execute(tokens.delete().filter_by(kind="access"))
        said = agent.mcp("list")
        check("refunds" in said, f"{tool.name}: carries on after a restart and the end of its token", said)
        agent.end()


def _logged_in(world, tool, server):
    program, url = str(world.programs[tool.name]), f"{server.url}/mcp"
    world.sh("git init -q")
    if tool is Claude:
        world.sh(shlex.join([program, "mcp", "add", "--transport", "http", "handoff", url]))
    else:
        with world.config.open("a") as config:
            config.write(f'[mcp_servers.handoff]\nurl = "{url}"\ndefault_tools_approval_mode = "approve"\n')
    ours, theirs = pty.openpty()  # Both want a terminal to paste into.
    login = world.start(
        [program, "mcp", "login", "--no-browser", "handoff"], stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = bytearray()

    def read():
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown.extend(chunk)

    threading.Thread(target=read, daemon=True).start()
    try:
        found = wait_for(lambda: re.search(rb"(http://[\d.:]+/authorize\?[!-~]+)[^!-~]", bytes(shown)), WAIT)
        os.write(ours, _way_back(server, found[1].decode()).encode() + b"\r")
        is_done = login.wait(WAIT) == 0
    except (TimeoutError, subprocess.TimeoutExpired):
        is_done = False
    if not is_done:
        raise RuntimeError(shown.decode(errors="replace"))
    return tool(world)


def _way_back(server, url):
    """The address that the browser is sent to at the end."""
    browser = browser_for(server)
    return browser.session.get(agree(browser, url, "aki"), allow_redirects=False, timeout=WAIT).headers["location"]
