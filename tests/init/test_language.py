"""`init --language`."""

from dataclasses import replace

import pytest

from bot.core.config.policy_file import read_policy

POLICY = ".github/handoff.yml"


def policy_of(project):
    return read_policy((project.root / POLICY).read_bytes())


def block_of(project):
    return (project.root / "AGENTS.md").read_text()


def test_it_sets_the_language_which_later_runs_keep(project):
    before = project.files()
    project.init("claude")
    english, block = policy_of(project), block_of(project)
    assert "HANDOFF_LANGUAGE=ja" in "".join(project.init("claude", "--language", "ja")["steps"])
    assert (policy_of(project), "作業を引き継ぐ" in block_of(project)) == (replace(english, language="ja"), True)
    assert (project.init("claude")["changes"], project.init("--check")["problems"]) == ([], [])
    project.init("claude", "--language", "en")
    assert (policy_of(project), block_of(project)) == (english, block)
    project.init("claude", "--language", "ja")
    project.init("--remove")
    assert project.files() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("mode: observe  # for now", "mode: observe  # for now\nlanguage: ja\n"),
        ("\ufeffmode: observe\r\n", "\ufeffmode: observe\r\nlanguage: ja\r\n"),
        ('language: "en"  # ours\nmode: observe\n', "language: ja  # ours\nmode: observe\n"),
        ("language: 日本語\n", "language: 日本語\n"),
        ("language：en　# 英語\n", "language: ja　# 英語\n"),
        ("language:  # later\n", "language: ja  # later\n"),
        ("", "language: ja\n"),
        ("mode: strict\n", "mode: strict\nlanguage: ja\n"),
    ],
)
def test_only_the_language_of_a_teams_policy_changes(project, before, after):
    policy = project.write(POLICY, before)
    steps = project.init("codex", "--language", "ja")["steps"]
    assert ("1 行目" in steps[0]) == ("strict" in before)
    assert (policy.read_bytes(), "作業を引き継ぐ" in block_of(project)) == (after.encode(), True)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [(POLICY, b"{mode: observe}\n", "language: ja"), ("AGENTS.md", "# 約束\n".encode("cp932"), "UTF-8")],
)
def test_a_file_that_cannot_take_it_is_left_as_it_is(project, name, data, cause):
    project.write(name, data)
    before = project.files()
    assert cause in project.init("codex", "--language", "ja", exits=1)["error"]
    assert project.files() == before
