"""What only the cycle with no clone meets: GitHub's rights, lag and limits, and a server's own files."""

import os
import threading

import pytest

from bot.cycle import running as steps
from bot.cycle import stage
from tests.cycle.world import CONTEXT, OURS, STATE, only_on_github
from tests.git import git

pytestmark = only_on_github
STALE = "BLOCKED_STALE_STATE"


def test_prepare_reads_thirty_files_in_one_round_trip(world):
    world.rival({f"ops/rules/{number}.md": f"Rule {number}.\n" for number in range(27)})
    handle, together, blobs = world.gh.handle, threading.Barrier(30, timeout=20), []

    def gathering(request):
        if "/git/blobs/" in request.path:
            blobs.append(request.path)
            if len(blobs) > 1:  # the first is the context file
                together.wait()
        return handle(request)

    world.gh.handle = gathering
    assert len(world.run("prepare")["files"]) == 30
    assert len(world.gh.calls) - 29 == 5


def test_a_large_repository_is_read_only_where_the_cycle_works(world):
    world.rival({f"vendor/{folder}/{number}.js": "x" for folder in "abc" for number in range(4)})
    world.rival({"ops/rules/link.md": "../../README.md"}, mode="120000")
    everything = world.run("prepare", "--record", "**/*.js")["files"]
    world.repo.most_tree_entries = 8
    assert world.run("prepare", "--record", "**/*.js")["files"] == everything
    vendor = world.repo.store.tree_sha({f"{folder}/{number}.js": b"x" for folder in "abc" for number in range(4)})
    assert any(vendor in call.path for call in world.gh.calls)
    world.gh.calls.clear()
    world.begin()
    assert "README.md is a file" in world.refusal("stage", "--add", f"README.md/x={world.file('x')}")
    world.stage()
    assert [world.run("apply")["commit"]] == world.our_commits()
    assert not any(vendor in call.path for call in world.gh.calls)
    assert (world.show("ops/state.md").decode(), world.show("vendor/c/3.js")) == (OURS, b"x")
    world.repo.most_tree_entries = 3
    assert "more files than GitHub will list" in world.refusal("prepare", expect="UNVERIFIED")


def test_too_many_files_are_refused_before_they_spend_the_quota(world, monkeypatch):
    monkeypatch.setattr("bot.cycle.remote.files._MOST_FILES", 2)
    assert "3 files" in world.refusal("prepare")
    assert sum("/blobs/" in call.path for call in world.gh.calls) == 1


def test_an_empty_repository_and_names_that_are_no_branch(world):
    for name in ("../../../../user", "main/..", "a b", "main?x", "/main"):
        assert "no branch" in world.refusal("prepare", "--branch", name)
    assert {call.path for call in world.gh.calls} == {"/repos/acme/shop"}
    git(world.remote, "update-ref", "-d", "refs/heads/main")
    assert "no default branch" in world.refusal("prepare")


def test_only_the_context_file_is_staged_under_dot_github(world):
    world.rival({"conf/policy.yml": "mode: enforce\n", "ci/test.yml": "on: push\n"})
    links = {".github/handoff.yml": "../conf/policy.yml", ".github/workflows": "../ci", "hub": ".github"}
    world.rival(links | {"ci/next.yml": "../absent.yml"}, mode="120000")
    world.begin()
    file = world.file("entry: [README.md]\n")
    spellings = [".github/x", "./.github//x", ".GitHub/x", ".github", ".github./x", ".github\\x", "GITHUB~1/x"]
    for path in (
        *spellings,
        ".git\u200chub/x",
        CONTEXT.upper(),
        f"{CONTEXT}/x",
        "conf/policy.yml",
        "ci/a",
        "absent.yml",
    ):
        for option in ("--add", "--update", "--append"):
            assert "may write only" in world.refusal("stage", option, f"{path}={file}"), path
    assert "`..`" in world.refusal("stage", "--add", f"ops/../.github/x={file}")
    assert "hub is a symbolic link" in world.refusal("stage", "--add", f"hub/x={file}")
    others = [word for path in ("docs/.github/x", ".github-notes", "conf/x") for word in ("--add", f"{path}={file}")]
    world.run("read", "--record", CONTEXT)
    world.run("stage", "--update", f"./{CONTEXT}={file}", *others)
    assert len(world.run("apply")["files"]) == 4


def test_no_argument_names_a_file_of_the_server(running):
    file = running.file("Private.\n")
    calls = [(steps.submit, "judge", file), (steps.say, "judge", "-")]
    calls += [(stage.stage, stage.Request([pair], (), (), (), (), False)) for pair in (f"a={file}", ("a", file))]
    assert all("No file can be read here" in running.call(*call).text for call in calls)
    assert "No file on main" in running.refusal("read", "--record", file)


@pytest.mark.parametrize("lacking", ["App", "person", "archive", "ruleset"])
def test_a_refused_apply_says_why_and_keeps_the_work(world, lacking):
    gh, repo = world.gh, world.repo
    holder, key, value, said = {
        "App": (gh.app_permissions, "contents", "read", "App lacks the permission `contents: write`"),
        "person": (repo.permissions, "tester", "read", "tester has no write access to acme/shop"),
        "archive": (vars(repo), "archived", True, "is archived"),
        "ruleset": (vars(repo), "rulesets", [], "rule violations found If main is protected"),
    }[lacking]
    before, holder[key] = holder[key], value
    repo.add_ruleset("main" if lacking == "ruleset" else "other", ["ci"])
    world.begin()
    world.stage()
    assert said in world.refusal("apply")
    holder[key] = before
    assert [world.run("apply")["commit"]] == world.our_commits()


def test_a_failure_at_any_call_of_apply_leads_to_one_commit(world):
    """Each call fails in turn, before and after its effect, and GitHub then stays away until the next `apply`."""
    handle, mutations = world.gh.handle, set()
    world.unmirror()
    for number in range(100):
        world.run("prepare")
        world.run("start")
        world.run("stage", "--append", "log.md=-", stdin=f"{number}\n")
        calls, faults, before = iter(range(100)), [], world.repo.branches["main"]

        def failing(request, number=number, calls=calls, faults=faults):
            if next(calls) == number // 2:
                faults.append(world.gh.fail("*", "", status=0, after_effect=number % 2))
                faults.append(world.gh.fail("*", "", times=None))
            return handle(request)

        world.gh.handle = failing
        first = world.run("apply", expect=None)
        world.gh.handle = handle
        if not faults:
            break
        assert first["mutation"] != "NOT_PERFORMED" or world.repo.branches["main"] == before
        mutations.add(first["mutation"])
        faults[1].clear()
        commit = world.repo.store.commits[world.run("apply")["commit"]]
        assert (commit.sha, commit.parents) == (world.repo.branches["main"], (before,))
        assert commit.files["log.md"].split() == [b"%d" % each for each in range(number + 1)]
    assert (first["status"], mutations) == ("OK", {"NOT_PERFORMED", "UNKNOWN", "PERFORMED"})


@pytest.mark.parametrize("branch", ["main", "results"])
@pytest.mark.parametrize(("lag", "lost", "first"), [(3, False, "OK"), (3, True, "OK"), (7, True, "UNVERIFIED")])
def test_reads_that_trail_the_push(running, branch, lag, lost, first):
    running.run("stage", "--append", "records/old.md=-", stdin="Ours.\n")
    running.repo.lag["ref"] = lag
    running.gh.fail("*", "/git/refs", status=0, after_effect=True, times=int(lost))
    if (result := running.run("apply", "--to", branch, expect=first))["status"] != "OK":
        result = running.run("apply", "--to", branch)
    assert [result["commit"]] == running.our_commits(branch)
    assert running.show("records/old.md", branch) == b"An old record.\nOurs.\n"


def test_a_branch_that_is_rewound_during_apply_does_not_get_its_commit_back(staged):
    staged.rival({"secret.md": "Pushed by mistake.\n"})
    handle = staged.gh.handle

    def rewinding(request):
        if request.method == "POST" and not staged.our_commits():
            git(staged.remote, "update-ref", "refs/heads/main", staged.first)
        return handle(request)

    staged.gh.handle = rewinding
    staged.run("apply")
    assert git(staged.remote, "rev-parse", "main^") == staged.first
    assert not any(call.body["force"] for call in staged.gh.calls if call.method == "PATCH")


@pytest.mark.parametrize(("has_git", "said"), [(True, "edits conflict"), (False, "has no git")])
def test_edits_that_are_not_merged_come_with_the_branchs_version(staged, has_git, said):
    staged.rival({"ops/state.md": STATE.replace("step 1" if has_git else "step 9", "theirs")})
    staged.repo.fetch()
    path = os.environ["PATH"]
    os.environ["PATH"] = path if has_git else ""
    refusal = staged.refusal("stage", "--onto-tip", expect=STALE)
    assert all(text in refusal for text in (said, "theirs\n"))
    staged.stage("--onto-tip", *refusal.split()[-2:], state="Both.\n")
    os.environ["PATH"] = path
    staged.run("apply")
    assert staged.show("ops/state.md") == b"Both.\n"


def test_a_long_history_shows_its_new_entry_but_not_a_rewrite(world):
    history = "".join(f"{number % 150}\n" for number in range(6000))
    world.rival({"log.md": history})
    world.begin()
    diff = world.run("stage", "--append", "log.md=-", stdin="New.")["diff"]
    assert diff.endswith("@@ -5998,3 +5998,4 @@\n 147\n 148\n 149\n+New.\n")
    world.run("read", "--record", "log.md")
    assert "not shown" in world.run("stage", "--update", f"log.md={world.file(history[::-1])}")["diff"]
