"""What chats cost: a webhook's wait beside slow tool calls, the round trips of preparing a cycle, and memory."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.app import ROUND_TRIP, resident_megabytes, row, unsent
from tests.chats.clients import Steps, chat_server, works
from tests.fake_github import FakeGitHub
from tests.harness import HANDOFF, open_with_header

SLOW_CALLS, FILES, MEMORY_CALLS = 20, 30, 1000
CONTEXT = "entry: [README.md]\nstate: [ops/state.md]\nrules: [ops/rules/*/*.md]\n"


def acknowledgements(server, client, repo):
    """Rounds alone and beside the calls take turns, so that a change in the machine's load falls on both."""
    gh, alone, beside = server.gh, [], []
    payload = unsent(gh, lambda: open_with_header(repo, "a")).payload

    def timed():
        server.settle()
        start = time.monotonic()
        assert server.post("pull_request", payload).status_code == 202
        return (time.monotonic() - start) * 1000

    with ThreadPoolExecutor(SLOW_CALLS) as pool:
        for _ in range(10):
            alone += [timed() for _ in range(10)]
            holds = [gh.hold("GET", "/user/installations") for _ in range(SLOW_CALLS)]
            calls = [pool.submit(client.call) for _ in holds]
            assert all(hold.reached.wait(30) for hold in holds)
            beside += [timed() for _ in range(10)]
            assert not any(call.done() for call in calls)
            for hold in holds:
                hold.release()
            assert all(works(call.result()) for call in calls)
    without, during = statistics.median(alone), statistics.median(beside)
    measured = f"{during / without:.2f} ({during:.1f} / {without:.1f} ms)"
    row(f"A webhook's answer beside {SLOW_CALLS} slow calls against alone", measured, "<= 1.2", during <= 1.2 * without)


def preparing(server, client, repo, label, /, **named):
    """Round trips are what the network's delay adds to the time. Each call has new files, so that no cache helps."""

    def seconds(latency):
        paths = ["README.md", "ops/state.md", *(f"ops/rules/{n % 4}/{n}.md" for n in range(FILES - 2))]
        new = time.monotonic()
        files = {path: f"{path} {new}\n" + "根拠を示す。\n" * 100 for path in paths}
        repo.commit("main", files | {".github/handoff-context.yml": CONTEXT})
        server.settle()
        server.gh.latency, start = latency, time.monotonic()
        answer = client.call("cycle_prepare", **named)
        server.gh.latency, took = 0, time.monotonic() - start
        assert all(f"{path} {new}" in answer.text for path in paths), answer.text
        assert works(client.call("cycle_discard"))
        return took

    near, far = map(statistics.median, zip(*[(seconds(0), seconds(ROUND_TRIP)) for _ in range(7)], strict=True))
    trips = (far - near) / ROUND_TRIP
    measured = f"{trips:.1f} round trips, {far:.2f} s in all"
    row(f"`cycle_prepare` of {FILES} files {label}, median of 7", measured, "<= 8", trips <= 8)


def memory(server, client, before):
    sizes = [before]
    server.gh.remaining["dev"] = 10**6
    with ThreadPoolExecutor(SLOW_CALLS) as pool:
        for _ in range(2):
            assert all(pool.map(lambda _: works(client.call()), range(MEMORY_CALLS // 2)))
            sizes.append(resident_megabytes(server))
    measured = " / ".join(f"{size:.0f}" for size in sizes) + " MB"
    figure = f"Memory before any chat / after {MEMORY_CALLS // 2:,} / {MEMORY_CALLS:,} calls"
    row(figure, measured, "<= 250", max(sizes) <= 250)


def report():
    with (
        FakeGitHub() as gh,
        tempfile.TemporaryDirectory() as folder,
        chat_server(gh, folder, executable=HANDOFF) as server,
    ):
        repo = gh.add_repo("acme/shop")
        server.settle()
        before, client = resident_megabytes(server), Steps(server).sign_in()
        acknowledgements(server, client, repo)
        preparing(server, client, repo, "without `repo`")
        preparing(server, client, repo, "with `repo`", repo=repo.full_name)
        memory(server, client, before)


if __name__ == "__main__":
    report()
