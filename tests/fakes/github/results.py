"""The fake's artifact service and blob store. `check_official_client.py` holds them to GitHub's own client."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from xml.etree import ElementTree

from tests.fakes.github.state import Artifact, Reply

SERVICE = "/twirp/github.actions.results.api.v1.ArtifactService/"
SIGNATURE = "signed%2Bupload%3D"


def runtime_token(run, job="job"):
    def part(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    return (
        f"{part({'alg': 'none'})}.{part({'scp': f'Actions.ExampleScope Actions.Results:run-{run.id}:{job}'})}.unsigned"
    )


def _error(status, message):
    return Reply(status, {"code": "refused", "msg": message})


@dataclass
class _Upload:
    id: int
    blocks: dict = field(default_factory=dict)
    data: bytes | None = None


class Results:
    def __init__(self, hub):
        self._hub = hub
        self._uploads = {}

    def call(self, request):
        fields = request.json
        run = self._hub.runs.get(int(fields["workflow_run_backend_id"].removeprefix("run-")))
        job, name = fields["workflow_job_run_backend_id"], fields.get("name") or fields.get("name_filter")
        if run is None or request.token != runtime_token(run, job):
            return _error(401, "The token is not for this job")
        if request.headers["content-type"] != "application/json" or set(name) & set('":<>|*?\r\n\\/'):
            return _error(400, "Malformed request")
        method = {
            "CreateArtifact": self._create,
            "FinalizeArtifact": self._finalize,
            "ListArtifacts": self._list,
            "DeleteArtifact": self._delete,
        }[request.path.removeprefix(SERVICE)]
        return method(run, job, name, fields)

    def blob(self, request):
        if "authorization" in request.headers or "sig" not in request.query:
            return Reply(403, b"<Error><Code>AuthenticationFailed</Code></Error>")
        id = int(request.path.removeprefix("/blobs/"))
        if request.verb == "GET":
            return Reply(200, next(each.data for each in self._hub.artifacts if each.id == id))
        upload = next(each for each in self._uploads.values() if each.id == id)
        if "x-ms-version" not in request.headers or request.query["sig"] != "signed+upload=":
            return Reply(400, b"<Error><Code>InvalidHeaderValue</Code></Error>")
        if request.query["comp"] == "block":
            upload.blocks[request.query["blockid"]] = request.content
        else:
            assert request.headers["x-ms-blob-content-type"] == "application/zip"
            assert len({len(base64.b64decode(block, validate=True)) for block in upload.blocks}) == 1
            upload.data = b"".join(upload.blocks[block.text] for block in ElementTree.fromstring(request.content))
        return Reply(201, b"")

    def _named(self, run, name):
        return [each for each in self._hub.artifacts if (each.run, each.name) == (run, name)]

    def _create(self, run, job, name, fields):
        assert (fields["version"], fields["mime_type"]) == (7, "application/zip")
        if self._named(run, name):
            return _error(409, "an artifact with this name already exists on the workflow run")
        upload = self._uploads[run, job, name] = _Upload(self._hub.next_id())
        return Reply(200, {"ok": True, "signed_upload_url": f"{self._hub.url}/blobs/{upload.id}?sig={SIGNATURE}"})

    def _finalize(self, run, job, name, fields):
        upload = self._uploads.pop((run, job, name))
        digest = f"sha256:{hashlib.sha256(upload.data).hexdigest()}"
        if (fields["size"], fields["hash"]) != (str(len(upload.data)), digest):
            return _error(400, "The size or the hash is wrong")
        self._hub.artifacts.append(Artifact(upload.id, name, run, upload.data, job))
        return Reply(200, {"ok": True, "artifact_id": str(upload.id)})

    def _list(self, run, job, name, fields):
        ids = {"workflow_run_backend_id": f"run-{run.id}", "name": name}
        found = self._named(run, name)
        listed = [{**ids, "workflow_job_run_backend_id": each.job, "database_id": str(each.id)} for each in found]
        return Reply(200, {"artifacts": listed})

    def _delete(self, run, job, name, fields):
        for artifact in self._named(run, name):
            if artifact.job == job:
                self._hub.artifacts.remove(artifact)
                return Reply(200, {"ok": True, "artifact_id": str(artifact.id)})
        return _error(404, "artifact not found")
