import pytest

from bot.core.config.policy import Policy
from bot.core.gate.judge import judge
from bot.core.gate.question import Question, read_question
from bot.core.header.slash_commands import read_commands
from tests.core.cases import GOOD, HEAD, OLD, case


def verdict(fields, asked, **others):
    (command,) = read_commands(f"/handoff check {asked}")
    return judge(case(GOOD + fields, question=read_question(command.argument), **others)).verdict


@pytest.mark.parametrize(
    "typed",
    ["push {}", "{} push", "push ({})", "push SHA={}", "push at `{}`", "--expect {} push", "プッシュ {}。", "push@{}"],
)
def test_spellings_of_one_question(typed):
    assert read_question(typed.format(HEAD)) == Question(("push",), HEAD, asked=True)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("push and commit", "OK"),
        ("push\n\nThanks, merge later", "OK"),
        (f"{HEAD} merge", "BLOCKED_AUTHORITY"),
        (f"push {HEAD} and merge", "BLOCKED_AUTHORITY"),
        ("\nmerge", "BLOCKED_AUTHORITY"),
        ("{{action}}", "BLOCKED_AUTHORITY"),
        (f"push\n{OLD}", "BLOCKED_STALE_STATE"),
        (f"push {HEAD} {OLD}", "BLOCKED_STALE_STATE"),
    ],
)
def test_no_part_of_a_question_is_dropped(asked, expected):
    assert verdict("AUTHORIZED_ACTIONS: push, commit", asked) == expected


@pytest.mark.parametrize(
    "item", ["push", "no push", "do not push", "push禁止", "push (until review)", "プッシュ（承認まで）"]
)
def test_a_prohibition_holds_however_it_is_worded(item):
    assert verdict(f"AUTHORIZED_ACTIONS: push\nPROHIBITED_ACTIONS: {item}", "push") == "BLOCKED_AUTHORITY"


@pytest.mark.parametrize("item", ["force push", "push to main", "push (to main)", "mainへのpush禁止"])
def test_a_narrower_prohibition_leaves_the_action_alone(item):
    assert verdict(f"AUTHORIZED_ACTIONS: push\nPROHIBITED_ACTIONS: {item}", "push") == "OK"


@pytest.mark.parametrize(
    ("grants", "expected"),
    [("push, no merge", "OK"), ("push to feat/refund", "OK"), ("merge to main", "BLOCKED_AUTHORITY")],
)
def test_a_role_caps_only_what_would_be_granted(grants, expected):
    policy = Policy(roles={"implementer": frozenset({"push"})})
    assert verdict(f"ROLE: Implementer (backend)\nAUTHORIZED_ACTIONS: {grants}", "", policy=policy) == expected
