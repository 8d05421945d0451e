"""Holds the fake's artifact service to GitHub's own client: `python -m tests.fakes.github.check_official_client`.

Needs Node. The gate's uploader is tested against the same fake, and here the two are compared request by request.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from gate.github.artifacts.transfer import Uploads
from gate.github.rest import RetryBudget
from tests.fakes.github.results import runtime_token
from tests.fakes.github.server import FakeGitHub, files_in

PACKAGE = "@actions/artifact@6.3.1"
FILES = {"run.json": '{"verdict": "pass"}'}
SCRIPT = """
import client from "@actions/artifact";
const upload = () => client.uploadArtifact("checked", ["run.json"], ".", { retentionDays: 14 });
await upload();
const second = await upload().then(() => "accepted", (error) => error.message);
if (!second.includes("409")) throw new Error(`A second upload of one name gave: ${second}`);
await client.deleteArtifact("checked");
await upload();
"""


def outline(hub):
    """Each request's step, and the name and type of everything that it sent."""
    steps = set()
    for request in hub.sent("^(PUT|POST)(?!.*ListArtifacts)"):
        if request.verb == "PUT":
            steps.add((request.query["comp"], *sorted(request.query)))
        else:
            fields = sorted(f"{name}: {type(value).__name__}" for name, value in request.json.items())
            steps.add((request.path.rpartition("/")[2], *fields))
    return steps


def official(hub, token):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, PACKAGE], check=True)
        for name, text in {**FILES, "upload.mjs": SCRIPT}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        env = {"PATH": os.environ["PATH"], "ACTIONS_RESULTS_URL": hub.url, "ACTIONS_RUNTIME_TOKEN": token}
        subprocess.run(["node", "upload.mjs"], cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL, timeout=120)


def ours(hub, token):
    uploads = Uploads(hub.url, token, RetryBudget(), mask=lambda secret: None, days=14)
    uploads.replace("checked", FILES)
    uploads.replace("checked", FILES)


def observe(client):
    with FakeGitHub() as hub:
        client(hub, runtime_token(hub.start_run("push", "main", "0" * 40)))
        assert [files_in(artifact) for artifact in hub.artifacts] == [FILES]
        return outline(hub)


if __name__ == "__main__":
    expected, actual = observe(official), observe(ours)
    assert actual == expected, json.dumps(sorted(actual ^ expected), indent=2)
    print(f"{PACKAGE} and the gate upload, collide and delete alike, in {len(actual)} kinds of request.")
