from dataclasses import replace
from datetime import UTC, datetime

import pytest

from gate.core.run import CaseResult, Run, Status, Verdict
from gate.github.artifacts.baselines import Baselines
from gate.github.artifacts.transfer import Downloads, artifact_name
from tests.fakes.github.server import TOKEN
from tests.fakes.github.shapes import FORK_ID, REPOSITORY
from tests.fakes.github.state import Artifact, refused

NAME = artifact_name("baseline", "gate.yml")


def run_json(label, status=Status.PASSED, config="gate.yml"):
    cases = (CaseResult(id="case", family="figures", status=status),)
    return Run(
        verdict=Verdict.PASS, cases=cases, created=datetime.now(UTC), reason=label, config=config
    ).model_dump_json()


@pytest.fixture
def commits(hub, repo):
    hub.origin = repo.path
    return [repo.commit() for _ in range(4)]


@pytest.fixture
def store(hub):
    def store(label, commit, event="push", branch="main", text=None, **details):
        run = hub.start_run(event, branch, commit, **details)
        return hub.store(run, NAME, {"run.json": text or run_json(label)})

    return store


@pytest.fixture
def baselines(hub, rest, retries):
    return Baselines(rest, Downloads(hub.url, REPOSITORY, TOKEN, retries))


def found(baselines, commit):
    baseline = baselines.find("gate.yml", "main", commit)
    return baseline.run.reason if baseline.run else baseline.note


def test_the_nearest_ancestor_wins_whatever_the_order(baselines, store, commits):
    store("nearest", commits[1])
    store("later", commits[3])
    store("uploaded last", commits[0])
    assert found(baselines, commits[2]) == "nearest"


def test_the_newest_of_the_base_itself_wins_on_any_page_with_no_comparing(hub, baselines, store, commits):
    old = store("old", commits[0])
    hub.artifacts += [replace(old, id=id) for id in range(120)]
    store("push", commits[1])
    store("weekly", commits[1], "schedule", workflow="weekly.yml")
    assert found(baselines, commits[1]) == "weekly"
    assert not hub.sent("compare")


@pytest.mark.parametrize(
    "origin",
    [
        {"head_repository": FORK_ID},
        {"branch": "side"},
        {"event": "pull_request"},
        {"event": "pull_request_target"},
        {"event": "workflow_run"},
        {"event": "issue_comment"},
    ],
)
def test_what_only_looks_like_main_is_not_trusted(hub, baselines, store, commits, origin):
    store("genuine", commits[0])
    store("impostor", commits[1], **origin)
    assert found(baselines, commits[1]) == "genuine"
    assert len(hub.sent("/zip")) == 1


def test_a_tag_named_main_and_a_lost_commit_are_not_ancestors(repo, baselines, store, commits):
    repo.git("checkout", "-q", "--detach", commits[0])
    store("tag", repo.commit("Elsewhere"))
    store("force-pushed away", "f" * 40)
    assert found(baselines, commits[3]) == f"There is no baseline of main at or before {commits[3][:7]}."


def test_the_workflows_can_be_narrowed(baselines, store, commits):
    store("listed", commits[0], workflow="gate.yml@refs/heads/main")
    store("other", commits[1], workflow="other.yml")
    assert found(replace(baselines, workflows=(".github/workflows/gate.yml",)), commits[1]) == "listed"


def test_expired_is_told_from_missing(baselines, store, commits):
    store("old", commits[0]).expired = True
    assert found(baselines, commits[0]) == "The baseline of main has expired."


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda artifact: setattr(artifact, "digest", "sha256:00"), "does not match its digest"),
        (lambda artifact: vars(artifact).update(data=artifact.data[:40], digest=None), "damaged zip"),
        (
            lambda artifact: vars(artifact).update(data=artifact.data.replace(b"run.", b"ran."), digest=None),
            "no run.json",
        ),
        (lambda artifact: vars(artifact).update(data=b"nonsense", digest=None), "is not JSON"),
    ],
)
def test_a_damaged_baseline_is_reported_and_the_next_is_used(baselines, store, commits, damage, cause):
    damage(store("damaged", commits[1]))
    assert "could not be read" in found(baselines, commits[1])
    assert cause in found(baselines, commits[1])
    store("older", commits[0])
    assert found(baselines, commits[1]) == "older"


@pytest.mark.parametrize(
    "text", [run_json("x", Status.ERRORED), run_json("x", config="other.yml")], ids=["errored", "other"]
)
def test_a_run_that_is_no_baseline_is_passed_over(baselines, store, commits, text):
    store("older", commits[0])
    store("", commits[1], text=text)
    assert found(baselines, commits[1]) == "older"


@pytest.mark.parametrize("cap", ["most_bytes", "most_unpacked_bytes"])
def test_size_is_capped(baselines, store, commits, cap):
    store("large", commits[0])
    capped = replace(baselines, downloads=replace(baselines.downloads, **{cap: 100}))
    assert "larger than 100 bytes" in found(capped, commits[0])


def test_a_bare_file_is_read_and_the_token_stays_away_from_storage(hub, baselines, commits):
    hub.artifacts.append(Artifact(1, NAME, hub.start_run("push", "main", commits[0]), run_json("bare").encode()))
    hub.fail("blobs", refused(503), times=1)
    assert found(baselines, commits[0]) == "bare"
    assert ["authorization" in request.headers for request in hub.sent("blobs")] == [False, False]


@pytest.mark.parametrize("permission", ["actions: read", "contents: read"])
def test_a_missing_permission_is_not_taken_for_no_baseline(hub, baselines, store, commits, permission):
    store("hidden", commits[0])
    hub.permissions.remove(permission)
    assert found(baselines, commits[1]) == (
        "The baseline of main could not be read: GitHub answered 403 (Resource not accessible by integration). "
        f"The job needs the permission `{permission}`."
    )
