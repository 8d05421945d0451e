import re
import secrets
from dataclasses import replace

import pytest

from gate.github.artifacts.transfer import Uploads, artifact_name
from gate.github.rest import GitHubError
from tests.fakes.github.results import SIGNATURE, runtime_token
from tests.fakes.github.server import files_in
from tests.fakes.github.state import Reply, refused

FILES = {"run.json": "é"}


@pytest.fixture
def run(hub):
    return hub.start_run("push", "main", "a" * 40)


@pytest.fixture
def uploads(hub, run, retries):
    return Uploads(hub.url, runtime_token(run), retries, mask=lambda secret: None)


def test_a_large_upload_goes_in_blocks_and_its_signature_is_masked(hub, uploads):
    files, masked = {"run.json": secrets.token_hex(3000)}, []
    id = replace(uploads, block_bytes=1000, mask=masked.append).add("name", files)
    assert [(each.id, files_in(each)) for each in hub.artifacts] == [(id, files)]
    assert len(hub.sent("PUT")) > 3
    assert masked == ["signed+upload=", SIGNATURE]


def test_a_second_report_of_one_run_gets_a_number(hub, uploads):
    for _ in range(3):
        uploads.add("name", FILES)
    assert [each.name for each in hub.artifacts] == ["name", "name-2", "name-3"]


def test_a_second_baseline_of_one_job_replaces_the_first(hub, uploads):
    uploads.replace("name", {"run.json": "old"})
    uploads.replace("name", FILES)
    assert [files_in(each) for each in hub.artifacts] == [FILES]


def test_another_jobs_baseline_stays(hub, run, uploads):
    uploads.replace("name", FILES)
    with pytest.raises(GitHubError, match="another job"):
        replace(uploads, token=runtime_token(run, "other")).replace("name", {})
    assert [files_in(each) for each in hub.artifacts] == [FILES]


@pytest.mark.parametrize("step", ["CreateArtifact", "PUT", "FinalizeArtifact"])
@pytest.mark.parametrize("reply", [refused(503), None])
def test_each_step_is_retried(hub, uploads, step, reply):
    hub.fail(step, reply, times=2)
    uploads.add("name", FILES)
    assert [files_in(each) for each in hub.artifacts] == [FILES]


@pytest.mark.parametrize(
    ("step", "reply", "cause"),
    [
        ("Create", Reply(429, {"msg": "insufficient usage to create artifact"}), "insufficient usage"),
        ("Create", Reply(200, {"ok": False}), "declined CreateArtifact"),
        ("Create", Reply(200, b"<html>"), "not JSON"),
        ("PUT", Reply(403, b"<Error/>"), "403"),
    ],
)
def test_a_refusal_is_explained_without_the_signature(hub, uploads, pauses, step, reply, cause):
    hub.fail(step, reply)
    with pytest.raises(GitHubError, match=cause) as caught:
        uploads.add("name", FILES)
    assert "sig" not in str(caught.value)
    assert pauses == []


def test_a_token_without_the_scope_is_explained(uploads):
    with pytest.raises(GitHubError, match="no access to the artifact service"):
        replace(uploads, token="opaque").add("name", FILES)


def test_each_config_has_a_valid_name_of_its_own():
    names = {artifact_name("baseline", each) for each in ["a/gate.yml", "a-gate.yml", "a:gate.yml", "é/" * 200]}
    assert len(names) == 4
    assert all(re.fullmatch(r"[A-Za-z0-9._-]{1,100}", name) for name in names)
