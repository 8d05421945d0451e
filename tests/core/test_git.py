import os

import pytest

from gate.core.repository.git import Folder, Repository
from tests.fakes.repo import Repo


@pytest.fixture(params=["work tree", "commit"])
def snapshot_of(request, repo):
    def take():
        commit = repo.commit()
        repository = Repository(repo.path)
        return repository.work_tree() if request.param == "work tree" else repository.snapshot(commit)

    return take


def test_odd_names_and_bytes_survive(repo, snapshot_of):
    (repo.path / "mi guía 2.md").write_bytes(b"\xff\x00\n")
    snapshot = snapshot_of()
    assert "mi guía 2.md" in snapshot.paths()
    assert snapshot.read("mi guía 2.md") == b"\xff\x00\n"


@pytest.mark.parametrize("path", ["absent", "agent", "gate.yml/inside", "two\nlines", "blob 12"])
def test_only_files_are_found(snapshot_of, path):
    snapshot = snapshot_of()
    with pytest.raises(FileNotFoundError):
        snapshot.read(path)
    assert snapshot.read("gate.yml").startswith(b"version")


def test_links_are_followed_only_inside_the_repository(repo, snapshot_of, tmp_path):
    (tmp_path / "secret").write_text("secret")
    (repo.path / "inside").symlink_to("agent")
    (repo.path / "outside").symlink_to("../secret")
    snapshot = snapshot_of()
    assert {"inside/system.md", "outside"} <= set(snapshot.paths())
    assert snapshot.read("inside/system.md") == snapshot.read("agent/system.md")
    with pytest.raises(PermissionError):
        snapshot.read("outside")


def test_a_submodules_files_are_part_of_the_snapshot(repo, snapshot_of, tmp_path):
    prompts = Repo(tmp_path / "prompts")
    prompts.write("system.md", "Be brief.")
    prompts.git("init", "-q")
    prompts.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", prompts.path, "prompts")
    snapshot = snapshot_of()
    assert "prompts/system.md" in snapshot.paths()
    assert snapshot.read("prompts/system.md") == b"Be brief."


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_checkout_that_another_user_owns_is_read(repo):
    commit = repo.commit()
    for path in [repo.path, *repo.path.rglob("*")]:
        os.chown(path, 1234, 1234)
    repository = Repository(repo.path)
    assert repository.work_tree().read("gate.yml") == repository.snapshot(commit).read("gate.yml")


def test_a_shallow_clone_knows_its_parent_and_can_fetch_it(repo, tmp_path):
    first, second = repo.git("rev-parse", "HEAD"), repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "clone")
    clone = Repository(tmp_path / "clone")
    assert (clone.parents(second), clone.resolve(first)) == ([first], None)
    assert clone.fetch(first)
    assert not clone.fetch("0" * 40)


def test_a_ref_is_never_an_option(repo):
    assert Repository(repo.path).resolve("--all") is None


def test_an_ignored_folder_is_no_part_of_the_repository(repo):
    repo.write("gate-out/gate.yml", "")
    assert Repository.holding(repo.path / "gate-out/gate.yml") is None
    assert Folder(repo.path / "gate-out").paths() == {"gate.yml"}
