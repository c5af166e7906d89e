import os
import re
import shutil
from pathlib import Path

import pytest

from bot.core.refusal import RefusalError
from bot.folder.recovery import snapshots
from bot.folder.recovery.files import REGULAR, SIZE_LIMIT, Content, LeftAloneError
from bot.folder.recovery.restore import restore_snapshot
from bot.folder.recovery.snapshots import listing, take
from bot.folder.recovery.syntax import vet
from tests.folder.worktree import failures, new_tree, numbered


@pytest.fixture
def tree(tmp_path):
    with new_tree(tmp_path) as tree:
        tree.record({"a": numbered()})
        yield tree


def copy_named_in(detail, what="saved"):
    return Path(re.search(f"the {what} version is at ([^;]+)", detail)[1])


def test_lost_work_is_merged_with_newer_work_which_is_copied_first(tree):
    lost = tree.lose({"a": numbered(n2="lost")})
    tree.write({"a": numbered(n19="newer")})
    restored = restore_snapshot(tree, lost[:6], [])
    assert restored.files == (("a", True, "merged with newer changes"),)
    assert tree.read("a") == numbered(n2="lost", n19="newer")
    tree.wipe()
    restore_snapshot(tree, restored.backup.id, [])
    assert tree.read("a") == numbered(n19="newer")


@pytest.mark.parametrize(
    ("path", "saved", "newer"),
    [("a", numbered(n2="lost"), numbered(n2="newer")), ("new", b"lost", b"newer"), ("a", b"\0lost", b"\0newer")],
    ids=["same line", "both created", "binary"],
)
def test_a_conflict_leaves_the_file_alone_and_says_where_the_saved_version_is(tree, path, saved, newer):
    lost = tree.lose({path: saved, "other": b"fine"})
    tree.write({path: newer})
    copy = copy_named_in(failures(restore_snapshot(tree, lost, []))[path])
    assert (tree.read(path), tree.read("other"), copy.read_bytes()) == (newer, b"fine", saved)
    assert not copy.is_relative_to(tree.root)


def test_a_deletion_spares_newer_work(tree):
    lost = tree.lose({"a": None})
    tree.write({"a": b"newer"})
    assert "newer changes" in failures(restore_snapshot(tree, lost, []))["a"]
    assert tree.read("a") == b"newer"


@pytest.mark.parametrize("left", [None, b""], ids=["removed", "emptied"])
def test_a_removed_or_emptied_file_comes_back(tree, left):
    lost = tree.lose({"a": b"lost"})
    tree.write({"a": left})
    restore_snapshot(tree, lost, [])
    assert tree.read("a") == b"lost"


@pytest.mark.parametrize("newer", [{}, {"n19": "newer"}])
def test_unstaged_work_comes_back_after_a_checkout_left_the_staged_version(tree, newer):
    tree.stage({"a": numbered(n2="staged")})
    tree.write({"a": numbered(n2="unstaged")})
    lost = take(tree, "test").id
    tree.write({"a": numbered(n2="staged", **newer)})
    assert failures(restore_snapshot(tree, lost, [])) == {}
    assert tree.read("a") == numbered(n2="unstaged", **newer)


def test_staged_work_is_merged_into_a_later_commit(tree):
    tree.stage({"a": numbered(n2="staged")})
    lost = tree.lose({"a": numbered(n2="staged", n9="unstaged")})
    tree.record({"a": numbered(n19="newer")})
    assert failures(restore_snapshot(tree, lost, [])) == {}
    assert tree.run("show", ":a") == numbered(n2="staged", n19="newer")
    assert tree.read("a") == numbered(n2="staged", n9="unstaged", n19="newer")


def test_newer_staged_work_stays(tree):
    tree.stage({"a": numbered(n2="staged")})
    lost = tree.lose({"a": numbered(n9="unstaged")})
    tree.stage({"a": numbered(n2="newer")})
    detail = failures(restore_snapshot(tree, lost, []))["a"]
    assert tree.run("show", ":a") == numbered(n2="newer")
    assert copy_named_in(detail, "staged").read_bytes() == numbered(n2="staged")


def test_a_locked_index_does_not_keep_the_files_from_coming_back(tree):
    tree.stage({"a": b"lost"})
    lost = tree.lose({})
    (tree.common_dir / "index.lock").touch()
    (result,) = restore_snapshot(tree, lost, []).files
    assert (result.restored, tree.read("a")) == (True, b"lost")
    assert "not staged again" in result.detail


@pytest.mark.parametrize(("autocrlf", "ending"), [("true", b"\r\n"), ("false", b"\n")])
def test_line_endings_make_no_conflict(tree, autocrlf, ending):
    tree.run("config", "core.autocrlf", autocrlf)
    lost = tree.lose({"a": numbered(n2="lost").replace(b"\n", ending)})
    tree.write({"a": numbered(n19="newer").replace(b"\n", b"\r\n")})
    restore_snapshot(tree, lost, [])
    assert tree.read("a") == numbered(n2="lost", n19="newer").replace(b"\n", b"\r\n")


def test_a_newer_mode_stays(tree):
    lost = tree.lose({"a": b"lost"})
    (tree.root / "a").chmod(0o755)
    restore_snapshot(tree, lost, [])
    assert tree.files()["a"] == (0o755, b"lost")


def test_only_the_named_paths_come_back_with_their_owners(tree):
    tree.write({"src/x": b"1", "src/deep/y": b"2", "src2": b"3", "z": b"4"})
    lost = take(tree, "test", owners={"z": ["one"]}).id
    tree.wipe()
    assert restore_snapshot(tree, lost, ["src/", "./z"]).owners == {"z": ["one"]}
    assert set(tree.files()) == {"a", "src/x", "src/deep/y", "z"}


def test_mistakes_are_refused_before_anything_is_written(tree):
    lost = tree.lose({"b": b"x"})
    for name, paths, cause in (("nothing", [], "no snapshot"), ("", [], "no snapshot"), (lost, ["b", "c"], "to c")):
        with pytest.raises(RefusalError, match=cause):
            restore_snapshot(tree, name, paths)
    assert (set(tree.files()), len(listing(tree))) == ({"a"}, 1)


def test_an_ambiguous_id_is_refused(tree):
    tree.write({"a": b"x"})
    starts = [take(tree, "test", owners={"a": [str(number)]}).id[0] for number in range(17)]
    with pytest.raises(RefusalError, match="snapshots start with"):
        restore_snapshot(tree, max(starts, key=starts.count), [])


def test_nothing_is_written_through_a_symlink_or_over_a_folder(tree, tmp_path):
    lost = tree.lose({"out/x": b"1", "taken": b"2"})
    (tmp_path / "outside").mkdir()
    tree.write({"out": str(tmp_path / "outside"), "taken/newer": b"3"})
    assert set(failures(restore_snapshot(tree, lost, []))) == {"out/x", "taken"}
    assert (list((tmp_path / "outside").iterdir()), tree.read("taken/newer")) == ([], b"3")


def test_a_file_too_large_to_copy_is_not_overwritten(tree):
    lost = tree.lose({"a": b"lost"})
    os.truncate(tree.root / "a", SIZE_LIMIT + 1)
    assert "50 MB" in failures(restore_snapshot(tree, lost, []))["a"]
    assert (tree.root / "a").stat().st_size == SIZE_LIMIT + 1


def test_a_write_during_the_restore_is_not_overwritten(tree, monkeypatch):
    lost, take_backup = tree.lose({"a": b"lost"}), snapshots.take_backup

    def backup_then_write(*arguments):
        backup = take_backup(*arguments)
        tree.write({"a": b"just now"})
        return backup

    monkeypatch.setattr(snapshots, "take_backup", backup_then_write)
    assert "changed during" in failures(restore_snapshot(tree, lost, []))["a"]
    assert tree.read("a") == b"just now"


def test_a_merge_that_breaks_the_syntax_is_not_written(tree):
    tree.record({"m.py": b"x = [\n\n\n\n    3\n]\n"})
    lost = tree.lose({"m.py": b"x = [\n    1,\n\n\n\n    3\n]\n"})
    newer = b"x = [\n\n\n\n    3\n    for y in z]\n"
    tree.write({"m.py": newer})
    assert "syntax error" in failures(restore_snapshot(tree, lost, []))["m.py"]
    assert tree.read("m.py") == newer


def test_work_that_was_saved_broken_comes_back_with_a_remark(tree):
    tree.record({"m.py": b"pass\n"})
    (result,) = restore_snapshot(tree, tree.lose({"m.py": b"def half("}), []).files
    assert (result.restored, tree.read("m.py")) == (True, b"def half(")
    assert "saved with a syntax error" in result.detail


@pytest.mark.parametrize(
    ("path", "good", "bad"),
    [
        ("a.py", "open('ran', 'w')", "if:"),
        ("a.json", '\ufeff{"a": 1}', '{"a": 1,}'),
        ("a.sh", "touch ran; ls !(x)", "if true; then"),
        ("tool", "#!/usr/bin/env bash\ntouch ran", "#!/usr/bin/env bash\nfi"),
        ("a.js", "import fs from 'fs'; fs.writeFileSync('ran', '')", "function ("),
    ],
)
def test_syntax_is_checked_without_running_the_file(tmp_path, monkeypatch, path, good, bad):
    if path == "a.js" and not shutil.which("node"):
        pytest.skip("needs node")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LeftAloneError, match="syntax error"):
        vet(path, Content(REGULAR, good.encode()), Content(REGULAR, bad.encode()), exact=False)
    assert list(tmp_path.iterdir()) == []
