"""`start`, and a plan as the header until there is a pull request."""

import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from tests.agent.conftest import BRANCH, Agent
from tests.agent.test_push import git_wrapper
from tests.folder.sessions import Session
from tests.git import git
from tests.harness import HANDOFF

PLAN = """WORK_ITEM_ID: Refund API
EXECUTOR: Codex
AUTHORIZED_ACTIONS: edit, push, merge
PROHIBITED_ACTIONS: mainへのマージ"""


@pytest.fixture
def issue(team):
    return team.repo.open_issue(f"Why we do this.\n\n{PLAN}")


@pytest.fixture(params=["issue", "file"])
def plan(request, team):
    """The options that say where the plan is."""
    if request.param == "issue":
        return ["--issue", team.repo.open_issue(PLAN).number]
    (team.folder / "plan.md").write_text(PLAN)
    return ["--header", team.folder / "plan.md"]


def branches(team):
    return set(git(team.remote, "branch", "--format=%(refname:short)").split()) - {BRANCH, "main"}


def state_of(agent):
    return agent.git("status", "--porcelain", "--branch"), agent.git("for-each-ref")


def test_a_plan_binds_from_the_live_tip_until_its_pull_request(team, plan):
    agent, tip = team.clone("agent"), team.on_main()
    assert agent.json("start", *plan)["branch"] == "refund-api"
    assert (agent.git("rev-parse", "HEAD"), git(team.remote, "rev-parse", "refund-api")) == (tip, tip)
    sha = agent.commit()
    assert [agent.code("check", action) for action in ("edit", "merge", "deploy")] == [0, 5, 4]
    assert [Agent("other", agent.folder).code("push"), agent.code("push")] == [7, 0]

    template = agent.run("template").stdout
    for line in ("WORK_ITEM_ID: Refund API", f"CURRENT_HEAD_SHA: {sha}", f"BASE_SHA: {tip}"):
        assert f"{line}\n" in template
    assert ("\nCloses #2" in template) == (plan[0] == "--issue")
    pr = team.repo.open_pull("refund-api", template)
    sha = agent.commit()
    assert [agent.code("check", "merge"), agent.code("push")] == [5, 0]
    assert sha in pr.comments[-1].body


def test_a_later_comment_on_the_issue_binds_and_an_outsiders_does_not(team, issue):
    agent = team.clone("agent")
    issue.comment("BRANCH: codex/refund\nWORK_ITEM_ID: refund api")
    assert agent.json("start", "--issue", issue.number)["branch"] == "codex/refund"
    issue.comment("PROHIBITED_ACTIONS: push", "outsider")
    assert agent.code("check", "push") == 0
    issue.comment("PROHIBITED_ACTIONS: push")
    assert agent.code("check", "push") == 5


@pytest.mark.parametrize("stated", ["fix(auth)/tokens", "`fix(auth)/tokens` (new)"])
def test_a_bracket_inside_a_branchs_name_stays(team, stated):
    agent, issue = team.clone("agent"), team.repo.open_issue(f"{PLAN}\nBRANCH: {stated}")
    assert (agent.code("start", "--issue", issue.number), branches(team)) == (0, {"fix(auth)/tokens"})
    assert agent.code("check", "push") == 0


def test_a_rival_push_is_caught_before_there_is_a_pull_request(team, plan):
    agent = team.clone("agent")
    assert agent.code("start", *plan) == 0
    team.on_branch(branch="refund-api")
    agent.commit()
    assert agent.code("push") == 4


@pytest.mark.parametrize("round_", range(3))
def test_of_two_at_once_exactly_one_wins(team, issue, round_):
    agents = [team.clone(name) for name in ("first", "second")]
    before = list(map(state_of, agents))
    with ThreadPoolExecutor(2) as pool:
        codes = list(pool.map(lambda agent: agent.spawn("start", "--issue", issue.number), agents))
    assert sorted(codes) == [0, 8]
    assert state_of(agents[codes.index(8)]) == before[codes.index(8)]
    assert [agent.code("start", "--issue", issue.number) for agent in agents] == codes


def test_a_rival_who_starts_just_before_the_push_wins_although_both_push_one_commit(team, issue, monkeypatch):
    agent, rival = team.clone("agent"), team.clone("rival")
    handoff = f'"{HANDOFF}" start --issue {issue.number} --session rival'
    git_wrapper(
        team,
        monkeypatch,
        f'[ "$3" = push ] && [ -z "$IN" ] && (cd "{rival.folder}" && IN=1 {handoff})\nexec "$GIT" "$@"',
    )
    before = state_of(agent)
    assert agent.code("start", "--issue", issue.number) == 8
    assert (state_of(agent), rival.git("branch", "--show-current")) == (before, "refund-api")


def test_killed_after_any_step_that_writes_it_is_mended_by_running_it_again(team, monkeypatch):
    agent, left, file = team.clone("agent"), team.folder / "left", team.folder / "plan.md"
    counting = f'n=$(cat "{left}"); echo $((n - 1)) > "{left}"; [ $n = 1 ] && kill -9 $PPID'
    script = f'"$GIT" "$@"; code=$?; case "$3" in commit-tree|push|switch|config) {counting};; esac; exit $code'
    left.write_text("0")
    git_wrapper(team, monkeypatch, script)
    for step in count(1):
        file.write_text(PLAN.replace("Refund API", f"job-{step}"))
        left.write_text(str(step))
        first = agent.spawn("start", "--header", file)
        left.write_text("0")
        assert agent.code("start", "--header", file) == 0
        agent.commit()
        assert [agent.code("check", "merge"), agent.code("push")] == [5, 0]
        assert len(branches(team)) == step
        if first != -signal.SIGKILL:
            break
    assert step > 5


def test_an_open_pull_request_on_the_id_collides_unless_a_successor_is_meant(team):
    agent, issue = team.clone("agent"), team.repo.open_issue("WORK_ITEM_ID: PAY-1")
    assert (agent.code("start", "--issue", issue.number), branches(team)) == (8, set())
    assert [agent.json("start", "--issue", issue.number, "--again")["branch"] for _ in range(2)] == ["pay-1", "pay-1-2"]


@pytest.mark.parametrize("work", ["changed", "in the way", "on no branch", "on a branch of that name"])
def test_local_work_is_neither_lost_nor_carried_off(team, issue, work):
    agent = team.clone("agent")
    team.on_main("Theirs", "new.txt")
    if work in ("changed", "in the way"):
        (agent.folder / ("owner メモ.txt" if work == "changed" else "new.txt")).write_text("Mine")
    else:
        agent.git("switch", *(["--detach"] if work == "on no branch" else ["-c", "refund-api"]))
        agent.commit()
    before, refused = state_of(agent), agent.json("start", "--issue", issue.number)
    assert (state_of(agent), branches(team)) == (before, set())
    if work == "on a branch of that name":
        assert refused["status"] == "BLOCKED_COLLISION"
    else:
        command = refused["next"].split("`")[1].split()
        agent.git(*command[1:])
        assert Agent("agent", agent.folder / command[-2]).code("start", "--issue", issue.number) == 0


def test_untracked_files_are_named(team, issue):
    agent = team.clone("agent")
    (agent.folder / "notes.txt").write_text("Mine")
    (agent.folder / "private").mkdir()
    (agent.folder / "private/.gitignore").write_text("*")
    output = agent.run("start", "--issue", issue.number).output
    assert ("notes.txt" in output, "private" in output) == (True, False)


@pytest.mark.parametrize(
    ("body", "author", "code"),
    [
        ("No header", "dev", 3),
        (PLAN, "outsider", 3),
        (f"{PLAN}\nREPOSITORY: acme/other", "dev", 3),
        (f"{PLAN}\nCURRENT_HEAD_SHA: 1234567", "dev", 4),
        (f"{PLAN}\nTERMINAL_RECEIPT: done", "dev", 4),
        (f"{PLAN}\nBRANCH: main\nCURRENT_HEAD_SHA: 未作成\nPR: TBD", "dev", 0),
    ],
)
def test_what_is_a_plan(team, body, author, code):
    assert team.clone("agent").code("start", "--issue", team.repo.open_issue(body, author=author).number) == code
    assert branches(team) == (set() if code else {"refund-api"})


def test_wrong_usage(team):
    agent = team.clone("agent")
    assert [agent.code("start", *options) for options in ([], ["--issue", 1], ["--issue", 9])] == [2, 1, 1]


def test_resume_finds_a_plan_and_gives_the_start_line(team):
    issue = team.repo.open_issue("An idea")
    issue.comment(PLAN)
    assert f"run: handoff start --issue {issue.number}" in team.clone("agent").run("resume", "refund api").output


def test_another_clone_takes_a_started_plan_over(team, plan):
    first, second = team.clone("first"), team.clone("second")
    assert first.code("start", *plan) == 0
    for step in second.run("resume", "refund api").output.partition("run: ")[2].splitlines()[0].split(" && "):
        program, *words = step.split()
        second.git(*words) if program == "git" else second.run(*words)
    second.commit()
    assert [second.code("check", "merge"), second.code("push"), first.code("check")] == [5, 0, 4]
    assert "PROHIBITED_ACTIONS" in second.run("template").stdout
    assert "WORK_ITEM_ID: Refund API" in second.run("resume").output


def test_a_plan_is_started_once_whatever_its_branch_and_ends_with_its_issue(team, issue):
    first = team.clone("first")
    assert first.code("start", "--issue", issue.number) == 0
    issue.comment("WORK_ITEM_ID: Refund API\nBRANCH: feat/other")
    assert [
        team.clone("second").code("start", "--issue", issue.number),
        first.code("start", "--issue", issue.number),
    ] == [8, 0]
    issue.close()
    assert first.code("check", "push") == 4


@pytest.mark.parametrize("move", [["switch", "-c"], ["branch", "-m"]])
def test_another_name_for_the_branch_does_not_drop_the_plan(team, move):
    agent, file = team.clone("agent"), team.folder / "plan.md"
    for text in (PLAN, f"{PLAN}, push"):
        file.write_text(text)
        assert agent.code("start", "--header", file) == 0
    agent.commit()
    agent.git(*move, "codex/refund")
    if move[0] == "switch":
        agent.git(*agent.json("push")["next"].split("`")[1].split()[1:])
    assert (agent.code("push"), branches(team)) == (5, {"refund-api"})
    assert "PROHIBITED_ACTIONS" in agent.run("template").stdout


@pytest.mark.parametrize("stated", ["未作成", "新規作成", "to be created", "new branch from main", "origin/main"])
def test_words_about_the_branch_are_not_its_name(team, stated):
    issue = team.repo.open_issue(f"{PLAN}\nBRANCH: {stated}")
    assert team.clone("agent").json("start", "--issue", issue.number)["branch"] == "refund-api"


def test_it_does_not_change_the_branch_under_a_live_peer(team, plan):
    agent = team.clone("agent")
    for name in ("agent", "peer"):
        Session(name, agent.folder).shell("mkdir -p build")
    before, refusal = state_of(agent), agent.json("start", *plan)
    assert (refusal["status"], state_of(agent), branches(team)) == ("BLOCKED_COLLISION", before, set())
    assert refusal["error"].endswith("Also working here: session peer.")

    there = Agent("agent", Path(agent.json(*refusal["next"].split("`")[1].split()[1:])["path"]))
    Session("agent", there.folder).shell("ls")
    assert there.json("start", *plan)["branch"] == "refund-api"
    assert agent.git("branch", "--show-current") == BRANCH
