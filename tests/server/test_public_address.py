import re

import pytest

from bot.server.public_address import check_public_address
from bot.server.settings import Settings, StartupError
from tests.harness import HANDOFF, Server


def test_an_address_that_github_cannot_reach_stops_start_up_with_one_line(gh, tmp_path):
    server = Server(
        gh, tmp_path, executable=HANDOFF, configured=False, HANDOFF_PUBLIC_URL="http://localhost:3000"
    ).launch()
    try:
        assert server.process.wait(30) == 1
    finally:
        server.kill()
    assert re.fullmatch(r".*HANDOFF_PUBLIC_URL.*localhost is a loopback address.*unset it.*\n", server.log)


LOOPBACK = ["LOCALHOST.", "app.localhost", "127.0.0.2:3000", "127.1", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
PRIVATE = ["10.0.0.5", "172.16.0.1", "192.168.1.2", "100.64.0.1", "[fd00::1]", "nas", "nas.local", "ci.corp.internal"]


@pytest.mark.parametrize(
    ("host", "on_github", "on_enterprise_server"),
    [(host, "loopback", "loopback") for host in LOOPBACK]
    + [(host, "private", None) for host in PRIVATE]
    + [("handoff.example/setup?token=x", "only the address", "only the address")]
    + [(host, None, None) for host in ("handoff.example", "localhost.example", "10.example", "172.32.0.1")],
)
def test_an_address_is_judged_by_its_spelling(host, on_github, on_enterprise_server):
    for path, cause in (("", on_github), ("/api/v3", on_enterprise_server)):
        settings = Settings(github_api_url=f"http://127.0.0.1:9{path}", handoff_public_url=f"http://{host}")
        if cause:
            with pytest.raises(StartupError, match=cause):
                check_public_address(settings)
        else:
            assert check_public_address(settings) is None
