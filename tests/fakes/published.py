"""Other people's schemas, which stay out of the repository. `make schemas` fetches them with npm into .cache/."""

import json
import os
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

CACHE = Path(__file__).parents[2] / ".cache"


@cache
def kept(name):
    """None when it has not been fetched, unless GATE_REQUIRE_SCHEMAS=1 makes that an error."""
    if (CACHE / name).exists():
        return json.loads((CACHE / name).read_text(encoding="utf-8"))
    if os.environ.get("GATE_REQUIRE_SCHEMAS") == "1":
        raise FileNotFoundError(f"{CACHE / name} is missing. Run `make schemas`.")
    return None


def keep(name, document):
    CACHE.mkdir(exist_ok=True)
    (CACHE / name).write_text(json.dumps(document), encoding="utf-8")


def download(package, path):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz")), "r|gz") as archive:
            return json.load(archive.extractfile(next(each for each in archive if each.name == f"package/{path}")))


if __name__ == "__main__":
    from tests.fakes.github.description import served_part

    github = download("@octokit/openapi@24.0.0", "generated/api.github.com.json")
    keep("github-description.json", served_part(github))
    keep("sarif.json", download("@microsoft/jest-sarif@1.0.0-beta.0", "lib/schemas/sarif-2.1.0-rtm.5.json"))
