"""Saving on real computers, and which files an output may replace."""

import errno
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

from explorer import api, files
from explorer.cli import main
from explorer.errors import Refusal
from explorer.files import replacing
from explorer.outputs import check_target

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no groups or modes.")


@pytest.fixture
def target(tmp_path):
    path = tmp_path / "work.txt"
    path.write_text("the old content")
    return path


@pytest.fixture
def shared_target(target):
    """A file whose group is not the one that a new file gets."""
    groups = {54321} if os.geteuid() == 0 else set(os.getgroups()) - {target.stat().st_gid}
    if not groups:
        pytest.skip("This user is in only one group.")
    os.chown(target, -1, min(groups))
    target.chmod(0o660)
    return target


def save(path, text="new"):
    with replacing(path) as temporary:
        temporary.write_text(text)


def failing(code):
    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    return fail


def access(path):
    found = path.stat()
    return found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)


def pretend_owned_by_others(monkeypatch, path):
    """Its owner and group are not ours, and we may give a file to neither."""
    real = Path.stat

    def changed(self, **options):
        found = real(self, **options)
        return os.stat_result((*found[:4], 54321, 54321, *found[6:])) if self == path else found

    monkeypatch.setattr(Path, "stat", changed)
    monkeypatch.setattr(os, "chown", failing(errno.EPERM))


def test_a_file_that_is_busy_for_a_moment_is_saved(target, monkeypatch):
    attempts = [os.replace, failing(errno.EBUSY), failing(errno.EACCES)]
    monkeypatch.setattr(os, "replace", lambda *paths: attempts.pop()(*paths))
    save(target)
    assert target.read_text() == "new" and list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(("code", "retried"), [(errno.EACCES, True), (errno.ENOSPC, False)])
def test_a_lasting_failure_is_reported_soon(target, monkeypatch, code, retried):
    waits = []
    monkeypatch.setattr(files.time, "sleep", waits.append)
    monkeypatch.setattr(os, "replace", failing(code))
    with pytest.raises(Refusal, match="Nothing was changed"):
        save(target)
    assert bool(waits) == retried and sum(waits) < 2
    assert target.read_text() == "the old content" and list(target.parent.iterdir()) == [target]


@posix
def test_saving_works_where_permissions_cannot_be_set(target, monkeypatch):
    target.chmod(0o600)
    before = access(target)
    for name in ("chmod", "chown"):
        monkeypatch.setattr(os, name, failing(errno.ENOTSUP))
    save(target)
    assert target.read_text() == "new" and access(target) == before


@posix
def test_saving_keeps_the_group_and_the_owner(shared_target):
    if os.geteuid() == 0:
        os.chown(shared_target, 54321, -1)
    before, inode = access(shared_target), shared_target.stat().st_ino
    save(shared_target)
    assert access(shared_target) == before and shared_target.stat().st_ino != inode


@posix
@pytest.mark.parametrize("text", ["short", "longer than the old content was"])
def test_a_file_whose_group_cannot_be_copied_is_written_in_place(target, monkeypatch, text):
    inode = target.stat().st_ino
    pretend_owned_by_others(monkeypatch, target)
    save(target, text)
    assert target.read_text() == text and target.stat().st_ino == inode
    assert list(target.parent.iterdir()) == [target]


@posix
def test_a_full_disk_does_not_damage_a_file_that_is_written_in_place(target, monkeypatch):
    def fill_up(source, file):
        file.write(source.read(3))
        failing(errno.ENOSPC)()

    pretend_owned_by_others(monkeypatch, target)
    monkeypatch.setattr(shutil, "copyfileobj", fill_up)
    with pytest.raises(Refusal, match="Nothing was changed"):
        save(target, "longer than the old content was")
    assert target.read_text() == "the old content"


@pytest.mark.parametrize(("kind", "suffix"), [("project", ".sgdx"), ("lesson", ".sgdlesson")])
@pytest.mark.parametrize("way", ["name", "copy", "hard link", pytest.param("link", marks=posix)])
def test_no_output_replaces_a_project_or_a_lesson(tmp_path, capsys, kind, suffix, way):
    content = f'{{"format": "sgd-explorer {kind}", "version": 1}}'
    work, output = tmp_path / f"work{suffix}", tmp_path / "output.csv"
    work.write_text(content)
    if way == "name":
        output = work
    else:
        {"copy": shutil.copy, "hard link": os.link, "link": os.symlink}[way](work, output)
    for command, option in (("train", "--model"), ("render", "--out")):
        assert main([command, "--sample", "tiny", option, str(output)]) == 1
        said = capsys.readouterr().err
        assert f"is the name of a {kind}" in said or (command, way) == ("render", "name")
    with pytest.raises(Refusal, match=f"is the name of a {kind}"):
        api.train(["good", "bad"], ["a", "b"]).save(output)
    assert work.read_text() == output.read_text() == content
    check_target(output, suffixes=[suffix])
