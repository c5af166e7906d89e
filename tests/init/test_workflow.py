"""`handoff init --action`."""

import pytest
import yaml
from click.testing import CliRunner

from bot.cli.main import main
from bot.init import workflow
from tests.git import git

PATH = ".github/workflows/handoff.yml"


def set_up(project, action="acme/handoff@v1", *more, **options):
    return project.init("--action", action, *more, **options)


def changes(answer):
    return {each["path"]: each["change"] for each in answer["changes"]}


def test_it_needs_no_agent_on_this_machine_and_is_safe_to_repeat(project):
    before = project.files()
    assert changes(set_up(project, "acme/handoff@v1", "--dry-run"))[PATH] == "create"
    assert project.files() == before
    answer = set_up(project)
    assert changes(answer) == dict.fromkeys([".github/handoff.yml", "AGENTS.md", PATH], "create")
    assert PATH in answer["steps"][0]
    (job,) = yaml.safe_load((project.root / PATH).read_text())["jobs"].values()
    assert job["steps"] == [{"id": "handoff", "uses": "acme/handoff@v1"}]
    assert changes(set_up(project)) == {}
    assert project.init("--check")["problems"] == []
    assert PATH not in changes(project.init("claude"))
    project.init("--remove")
    assert project.files() == before


@pytest.mark.parametrize(
    "typed", [" acme/handoff@v1\n", "ａｃｍｅ／ｈａｎｄｏｆｆ＠ｖ１", "https://github.com/acme/handoff.git@v1"]
)
def test_the_action_as_people_type_it(project, typed):
    set_up(project, typed)
    assert "uses: acme/handoff@v1\n" in (project.root / PATH).read_text()


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "acme/handoff",
        "handoff@v1",
        "acme/handoff@",
        "a/b@v1\nrun: x",
        "a/b@${{ x }}",
        "a/b@x..y",
        "a/b@78b3ba1",
        "a/b@REF",
    ],
)
def test_a_bad_action_changes_nothing(project, typed):
    before = project.files()
    assert "`--action`" in set_up(project, typed, exits=1)["error"]
    assert project.files() == before


def test_edits_are_kept_when_another_version_is_named(project):
    set_up(project)
    edited = (project.root / PATH).read_text().replace("ubuntu-slim", "self-hosted").replace("\n", "\r\n")
    file = project.write(PATH, edited)
    assert any("Your edits" in step for step in set_up(project, "acme/handoff@v2")["steps"])
    assert file.read_bytes().decode() == edited.replace("@v1", "@v2")
    assert any(PATH in step for step in project.init("--remove")["steps"])
    assert file.exists()


def test_another_workflow_of_that_name_is_left_alone(project):
    file = project.write(PATH, "on: push\n")
    assert PATH in set_up(project, exits=1)["error"]
    project.init("--remove", "--shared")
    assert file.read_text() == "on: push\n"


def test_an_earlier_releases_workflow_is_reported_and_replaced(project, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(workflow, "_WORDS", ("andoff",))
        set_up(project)
    file = project.write(PATH, (project.root / PATH).read_text().replace("@v1", "@v2 # by Dependabot"))
    (problem,) = project.init("--check", exits=1)["problems"]
    assert "--action acme/handoff@v2`" in problem
    set_up(project, "acme/handoff@v2")
    assert "prohibit" in file.read_text()
    assert project.init("--check")["problems"] == []


def test_once_committed_it_is_the_teams(project):
    set_up(project)
    git(project.root, "add", ".")
    git(project.root, "commit", "-m", "Set Handoff up")
    assert PATH not in changes(project.init("--remove"))
    assert changes(project.init("--remove", "--shared"))[PATH] == "delete"


def test_the_advice_in_japanese(project):
    assert any("必須" in step for step in set_up(project, "acme/handoff@v1", "--language", "ja")["steps"])


@pytest.mark.parametrize("flag", ["--check", "--remove"])
def test_it_is_only_for_setting_up(project, flag):
    result = CliRunner().invoke(main, ["init", "--action", "acme/handoff@v1", flag])
    assert (result.exit_code, "without it" in result.output) == (2, True)
