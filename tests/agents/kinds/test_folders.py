"""The base says "old" and the checkout says "new". Whichever way the code is found, the base must say "old"."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from gate.agents.kinds.folders import Folders
from gate.core.repository.git import Repository
from gate.core.repository.snapshot import Overlay
from gate.spec.config import AgentConfig
from gate.spec.project import Program
from gate.workers.failure import ProgramError
from tests.agents.kinds.programs import ENV
from tests.fakes.repo import Repo

IMPORTS = ["-c", "import shop; print(shop.SIDE)"]
SITE = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
FINDER = """\
import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "shop" else None
sys.meta_path.append(Finder())
"""


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "my repo")
    repo.write(".gitignore", ".venv\nnode_modules\ndist/\n__pycache__\n.env\n")
    repo.write("src/shop/__init__.py", "SIDE = 'old'")
    repo.write("packages/shop/index.js", "module.exports = 'old'")
    repo.write("tool", "echo old")
    (repo.path / "tool").chmod(0o755)
    repo.git("init", "-q")
    repo.commit()
    for name in ("src/shop/__init__.py", "packages/shop/index.js", "tool"):
        repo.replace(name, "old", "new")
    return repo


@pytest.fixture
def folders(repo):
    with closing(Folders(repo.path)) as folders:
        yield folders


def program(files, folder=""):
    return Program(AgentConfig(command=("x",)), files, folder)


def base(repo):
    return program(Repository(repo.path).snapshot(repo.git("rev-parse", "HEAD")))


def head(repo):
    return program(Repository(repo.path).work_tree())


def says(folders, side, command, **env):
    launch = folders.launch(side, list(map(str, command)), ENV | env)
    done = subprocess.run(launch.command, cwd=launch.folder, env=launch.env, capture_output=True, text=True)
    assert not done.stderr
    return done.stdout.strip()


def both_say(folders, repo, command, **env):
    return [says(folders, side(repo), command, **env) for side in (base, head)]


def test_the_checkout_is_used_in_place(repo, folders):
    assert folders.of(program(head(repo).files, "src")) == repo.path / "src"


def test_equal_overlays_share_one_copy_which_is_removed(repo, folders):
    under = head(repo).files
    one, same, other = (folders.of(program(Overlay({"tool": text}, under))) for text in (b"1", b"1", b"2"))
    assert one == same != other
    assert ((one / "tool").read_text(), (one / "src/shop/__init__.py").read_text()) == ("1", "SIDE = 'new'")
    folders.close()
    assert not one.parent.exists()


def test_no_path_leads_out_of_the_copy(tmp_path, folders):
    top = folders.of(program(Overlay({"../out": b"", str(tmp_path / "out"): b"", "in": b""})))
    assert [path.name for path in top.parent.rglob("*") if path.is_file()] == ["in"]
    assert not (tmp_path / "out").exists()


def test_modes_links_and_absolute_paths(repo, folders):
    assert both_say(folders, repo, ["sh", "-c", f"'{repo.path}/tool'"]) == ["old", "new"]
    (repo.path / "alias").symlink_to("src/shop/__init__.py")
    repo.commit()
    top = folders.of(base(repo))
    assert (top / "alias").resolve() == top / "src/shop/__init__.py"


def test_pythonpath_into_the_checkout(repo, folders):
    assert both_say(folders, repo, ["python", *IMPORTS], PYTHONPATH=str(repo.path / "src")) == ["old", "new"]


@pytest.mark.parametrize("install", ["path", "finder", "copy"])
def test_a_project_that_is_installed(repo, folders, install):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    repo.write(f"{SITE}/dependency.py", "")
    if install == "path":
        repo.write(f"{SITE}/shop.pth", str(repo.path / "src"))
    elif install == "finder":
        repo.write(f"{SITE}/finder.py", FINDER.format(str(repo.path / "src/shop/__init__.py")))
        repo.write(f"{SITE}/shop.pth", "import finder")
    else:
        shutil.copytree(repo.path / "src/shop", repo.path / SITE / "shop")
        repo.write(f"{SITE}/shop-1.dist-info/direct_url.json", json.dumps({"url": repo.path.as_uri(), "dir_info": {}}))
    command = [".venv/bin/python", "-c", f"import dependency; {IMPORTS[1]}"]
    assert both_say(folders, repo, command) == ["old", "new"]


def test_the_user_s_own_sitecustomize_still_runs(repo, folders):
    repo.write("hooks/sitecustomize.py", "print('hooked')")
    repo.commit()
    assert says(folders, base(repo), ["python", "-c", ""], PYTHONPATH="hooks") == "hooked"


def test_bytecode_is_left_behind(repo, folders):
    repo.write("src/shop/__pycache__/__init__.pyc", "")
    repo.write("dist/__pycache__/built.pyc", "")
    assert not list(folders.of(base(repo)).rglob("*.pyc"))


@pytest.mark.parametrize("name", ["shop", "@acme/shop"])
def test_a_workspace_package_is_the_base_s_and_a_dependency_is_shared(repo, folders, name):
    repo.write("node_modules/@acme/dependency/index.js", "")
    (repo.path / "node_modules" / name).symlink_to(repo.path / "packages/shop")
    modules = folders.of(base(repo)) / "node_modules"
    assert "old" in (modules / name / "index.js").read_text()
    assert (modules / "@acme/dependency").resolve() == repo.path / "node_modules/@acme/dependency"


def test_ignored_files_are_there_and_a_build_leaves_the_checkout_alone(repo, folders):
    repo.write(".env", "settings")
    repo.write("dist/built", "new")
    assert says(folders, base(repo), ["sh", "-c", "./tool > dist/built; cat .env dist/built"]) == "settingsold"
    assert (repo.path / "dist/built").read_text() == "new"


def test_the_checkout_s_build_does_not_stand_in_for_the_base(repo, folders):
    repo.write("dist/agent.py", "print('new')")
    assert says(folders, head(repo), ["python", "dist/agent.py"]) == "new"
    with pytest.raises(ProgramError, match=r"dist/agent\.py is ignored by git"):
        says(folders, base(repo), ["python", "./dist/agent.py"])


def test_an_installed_library_is_compiled_once_and_the_projects_code_never(repo, folders):
    repo.write(f"{SITE}/library.py", "import shop")
    side, paths = base(repo), f"{repo.path / SITE}:{repo.path / 'src'}"
    says(folders, side, ["python", "-c", "import library"], PYTHONPATH=paths, PYTHONDONTWRITEBYTECODE="1")
    compiled = (it.name.partition(".")[0] for top in (repo.path, folders.of(side)) for it in top.rglob("*.pyc"))
    assert set(compiled) == {"library"}
