import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main

TEXT = "WORK_ITEM_ID: 請求-7\r\nROLE:\r\nCURRENT_HEAD_SHA: ABC1234\r\nAUTHORIZED_ACTIONS: 編集、push\r\n"
HEADER = {"WORK_ITEM_ID": "請求-7", "ROLE": None, "CURRENT_HEAD_SHA": "abc1234", "AUTHORIZED_ACTIONS": ["edit", "push"]}


def parse(*arguments, stdin=None):
    return CliRunner().invoke(main, ["parse", *map(str, arguments)], input=stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be", "cp932")),
        *(f"\ufeff{TEXT}".encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")),
    ],
)
def test_a_file_in_any_supported_encoding(tmp_path, data):
    (tmp_path / "header.md").write_bytes(data)
    result = parse(tmp_path / "header.md", "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout) == {"status": "OK", "header": HEADER, "problems": [], "notes": []}


@pytest.mark.parametrize(("name", "encoding"), [("Renée", "cp1252"), ("café", "cp1252"), ("田中", "cp932")])
def test_a_short_name_in_a_windows_encoding(name, encoding):
    data = f"WORK_ITEM_ID: inv-7\r\nEXECUTOR: {name}\r\n".encode(encoding)
    assert json.loads(parse("--json", stdin=data).stdout)["header"]["EXECUTOR"] == name


def test_unclear_actions_are_noted():
    text = "AUTHORIZED_ACTIONS: push; merge after review\nPROHIBITED_ACTIONS: deploy on Fridays"
    grant, prohibition = json.loads(parse("--json", stdin=text).stdout)["notes"]
    assert grant.startswith("No known action is granted by `merge-after-review`")
    assert "is read as prohibiting `deploy`" in prohibition


@pytest.mark.parametrize("arguments", [(), ("-",)])
def test_standard_input(arguments):
    assert json.loads(parse(*arguments, "--json", stdin=TEXT).stdout)["header"] == HEADER


def test_the_form_for_people():
    result = parse(stdin="WORK_ITEM_ID: inv-7\nROLE:\nBASE_SHA: main\nEXECUTER: Codex")
    lines = result.stdout.splitlines()
    assert result.exit_code == 0
    assert lines[:3] == ["WORK_ITEM_ID: inv-7", "ROLE:         (empty)", "BASE_SHA:     (unreadable)"]
    assert [line.split(":")[0] for line in lines[3:]] == ["Problem", "Note"]


def test_no_header_is_not_a_failure():
    result = parse(stdin="")
    assert result.exit_code == 0
    assert result.stdout.startswith("No header found.")


def test_a_patching_command_is_noted():
    result = json.loads(parse("--json", stdin="/handoff sync abc1234\n/handoff status").stdout)
    assert result["header"] is None
    assert ["`/handoff sync` patches `CURRENT_HEAD_SHA`" in note for note in result["notes"]] == [True]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "save it as UTF-8"),
        (TEXT.encode("utf-32"), "save it as UTF-8"),
        (b"a" * 262_145, "262,144 bytes"),
        ("あ".encode() * 400_000, "262,144 bytes"),
    ],
    ids=["missing", "binary", "utf-32", "long", "very long"],
)
def test_a_file_that_cannot_be_read(tmp_path, data, cause):
    path = tmp_path / "header.md"
    if data:
        path.write_bytes(data)
    plain, as_json = parse(path), parse(path, "--json")
    assert (plain.exit_code, as_json.exit_code) == (1, 1)
    assert [cause in line for line in plain.stderr.splitlines()] == [True]
    assert json.loads(as_json.stdout) == {"status": "ERROR", "error": plain.stderr.removeprefix("Error: ").strip()}
