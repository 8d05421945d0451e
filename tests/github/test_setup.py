import os
import sys
from pathlib import Path

import pytest

from gate.core.errors import UsageError
from gate.core.ownership import handing_back
from gate.github.setup import apart_from_the_gate, set_up

ENV = {"PATH": os.environ["PATH"]}
RUNNER = 1001


@pytest.mark.parametrize(
    ("command", "how"),
    [
        ("false\ntrue", "exited with code 1"),
        ("(exit 4) | cat", "exited with code 4"),
        ("no-such-installer", "exited with code 127"),
        ("kill -9 $$", "was killed by signal 9"),
    ],
)
def test_any_failure_within_the_command_counts(tmp_path, command, how):
    with pytest.raises(UsageError, match=how), set_up(command, tmp_path, ENV, print):
        pass


def test_a_command_that_hangs_is_ended(tmp_path):
    with pytest.raises(UsageError, match="did not end"), set_up("sleep 600", tmp_path, ENV, print, seconds=0.05):
        pass


def test_a_missing_bash_is_named(tmp_path):
    with pytest.raises(UsageError, match="needs bash"), set_up("true", tmp_path, {"PATH": str(tmp_path)}, print):
        pass


def test_every_line_is_logged_whatever_its_bytes(tmp_path):
    lines = []
    with set_up(r"cat; echo a; echo a >&2; printf 'b\r\xff\r\nc'", tmp_path, ENV, lines.append):
        pass
    assert lines == ["a", "a", "b", "\ufffd", "c"]


def test_what_it_starts_in_the_background_lasts_only_for_the_run(tmp_path):
    os.mkfifo(tmp_path / "held")
    reader = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    with set_up("exec 3>held; sleep 600 &", tmp_path, ENV, print), pytest.raises(BlockingIOError):
        os.read(reader, 1)
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""
    os.close(reader)


@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="The gate has no environment of its own")
def test_the_gates_own_environment_is_out_of_reach():
    env = {"PATH": f"{sys.prefix}/bin/:/usr/bin", "VIRTUAL_ENV": sys.prefix}
    assert apart_from_the_gate(env) == {"PATH": "/usr/bin"}


def test_the_jobs_active_environment_comes_first():
    env = {"PATH": "/usr/bin:/job/venv/bin", "VIRTUAL_ENV": "/job/venv"}
    assert apart_from_the_gate(env) == {**env, "PATH": "/job/venv/bin:/usr/bin"}


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root makes root's files")
def test_only_roots_new_files_are_handed_back_even_after_a_failure(tmp_path):
    workspace, outside = tmp_path / "workspace", tmp_path / "outside"
    for file in (workspace / "earlier", outside / "file"):
        file.parent.mkdir()
        file.touch()
    os.chown(workspace, RUNNER, RUNNER)
    command = "mkdir -p a/b; touch a/b/c; ln -s ../outside link; false"
    folders = [workspace, outside, Path("missing")]
    with pytest.raises(UsageError), handing_back(folders), set_up(command, workspace, ENV, print):
        pass
    owners = {name: (workspace / name).lstat().st_uid for name in ("a", "a/b", "a/b/c", "link", "earlier", "link/file")}
    assert owners == {"a": RUNNER, "a/b": RUNNER, "a/b/c": RUNNER, "link": RUNNER, "earlier": 0, "link/file": 0}
    assert outside.stat().st_uid == 0
