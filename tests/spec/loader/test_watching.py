import pytest

from gate.changes.selection import differ
from gate.core.repository.git import Repository
from gate.spec.load import load_project


@pytest.mark.parametrize("target", ["../{}", "/no-such-folder/{}", "ignored/{}"])
def test_a_link_that_cannot_be_read_changes_with_its_target(repo, target):
    def point_at(name):
        (repo.path / "hop").unlink(missing_ok=True)
        (repo.path / "hop").symlink_to(target.format(name))

    def is_changed():
        sides = Repository(repo.path).work_tree(), Repository(repo.path).snapshot("HEAD")
        now, before = (load_project(side, "gate.yml").agents["insights"].fingerprint for side in sides)
        return now != before, differ("data", *sides)

    repo.replace("gate.yml", "    side_effects:", "    watch: [data]\n    side_effects:")
    (repo.path / "data").symlink_to("hop")
    point_at("one")
    repo.commit()
    assert is_changed() == (False, False)
    point_at("two")
    assert is_changed() == (True, True)
