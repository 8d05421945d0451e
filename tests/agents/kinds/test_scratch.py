"""No trial finds a file that an earlier one wrote."""

from dataclasses import replace

import pytest

from gate.core.repository.git import Repository
from tests.agents.kinds.programs import a_program, in_order
from tests.agents.trials import a_case
from tests.fakes.repo import Repo

WRITES = """\
import tempfile
from pathlib import Path
Path("made").mkdir(exist_ok=True)
Path("made/at-import").write_text("")
def answer(message):
    here, home = Path(__file__).resolve().parent, Path.home()
    files = [Path("new"), here / "tracked", here / "ignored", Path("made/at-import"), home / ".memory"]
    files += [home / ".cache/memory", Path(tempfile.gettempdir(), "memory")]
    for file in files:
        with file.open("a") as opened:
            opened.write("x")
    seen = [*(file.read_text() for file in files), Path("doomed/file").read_text(), (home / "settings").read_text()]
    Path("doomed/file").unlink()
    Path("doomed").rmdir()
    raise ValueError("saw " + " ".join(seen) + ".")
if __name__ == "__main__":
    answer("")
"""


@pytest.mark.parametrize("side", ["base", "change"])
@pytest.mark.parametrize("settings", [{}, {"python": "agent:answer"}])
def test_each_trial_finds_the_files_as_they_were(tmp_path, settings, side):
    repo, home = Repo(tmp_path / "repo"), tmp_path / "home"
    for name, text in {".gitignore": "ignored", "ignored": "i", "tracked": "t", "doomed/file": "d"}.items():
        repo.write(name, text)
    (home / ".cache").mkdir(parents=True)
    (home / "settings").write_text("s")
    agent = a_program(repo.path, WRITES, **settings)
    repo.git("init", "-q")
    commit = repo.commit()
    files = Repository(repo.path).snapshot(commit) if side == "base" else Repository(repo.path).work_tree()
    agent = replace(agent, program=replace(agent.program, files=files))

    traces = in_order({"HOME": str(home)}, agent, a_case(), a_case(), a_case(), root=repo.path)

    for trace in traces:
        assert "saw x tx ix x x x x d s." in trace.error
    assert repo.git("status", "--porcelain") == ""
    assert (repo.path / "ignored").read_text() == "i"
    assert sorted(path.name for path in home.rglob("*")) == [".cache", "settings"]
