import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.fakes.repo import Repo

ROOT = Path(__file__).parent.parent
IMAGE = f"registry.example/acme/gate@sha256:{'a' * 64}"


@pytest.fixture
def released(tmp_path):
    """An origin with the tag v1.9.0, and a clone of it."""
    origin = Repo(tmp_path / "origin")
    origin.path.mkdir()
    origin.git("init", "-q", "-b", "main")
    origin.write("gate/version.py", 'VERSION = "1.9.0"\n')
    shutil.copy(ROOT / "action.yml", origin.path)
    origin.commit()
    origin.git("tag", "v1.9.0")
    origin.git("clone", "-q", ".", str(tmp_path / "clone"))
    return origin


def script(origin, *arguments):
    command = ["bash", ROOT / "scripts/move_major.sh", *arguments]
    return subprocess.run(command, cwd=origin.path.parent / "clone", capture_output=True, text=True)


def test_the_major_tag_pulls_the_image_and_main_still_builds_it(released):
    released.git("tag", "v1")
    assert script(released, "move", "v1.9.0", IMAGE).returncode == 0
    built, pulled = (yaml.safe_load(released.git("show", f"{ref}:action.yml")) for ref in ("main", "v1"))
    assert built["runs"]["image"] == "Dockerfile"
    assert pulled == built | {"runs": {"using": "docker", "image": f"docker://{IMAGE}"}}
    assert released.git("rev-parse", "v1^") == released.git("rev-parse", "v1.9.0")


@pytest.mark.parametrize(("other", "moves"), [("v1.10.0", False), ("v2.0.0", True), ("v1.10.0-rc1", True)])
def test_the_tag_never_moves_back(released, other, moves):
    released.git("tag", other)
    assert script(released, "move", "v1.9.0", IMAGE).returncode == 0
    assert ("v1" in released.git("tag").split()) is moves


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "v1.9.1"], "does not say 1.9.1"),
        (["check", "main"], "is not a release's tag"),
        (["move", "v1.9.0", "registry.example/acme/gate:latest"], "is not an image with its digest"),
    ],
)
def test_a_wrong_release_is_refused(released, arguments, message):
    done = script(released, *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert released.git("tag") == "v1.9.0"
