"""The Action finds the artifacts, comments and issues that the release left, and leaves its own under those names."""

import io
import zipfile

from tests.fakes.github.state import Post
from tests.fakes.github.story import accepts, rewords
from tests.released.stored import FILES, baseline
from tests.released.surfaces import released

ARTIFACTS, MARKERS = released("github.json")["artifacts"], released("github.json")["markers"]


def name_of(kind):
    return next(name for name in ARTIFACTS if name.startswith(f"gate-{kind}-"))


def leave(github, kind, content, event="push"):
    [file] = ARTIFACTS[name_of(kind)]
    github.hub.store(github.hub.start_run(event, "main", github.tip), name_of(kind), {file: content})


def post(hub, kind):
    """Its last marker stamps the run that wrote it, which here has to be an earlier one."""
    first, *others, _ = MARKERS[kind]
    return Post(hub.next_id(), "\n".join([first, "Earlier.", *others, "", "<!-- gate-run:1.1 -->"]))


def has_uploaded(hub, kind):
    name, run = name_of(kind), hub.runs[max(hub.runs)]
    archives = [io.BytesIO(each.data) for each in hub.artifacts if (each.name, each.run) == (name, run)]
    return any(set(ARTIFACTS[name]) <= set(zipfile.ZipFile(each).namelist()) for each in archives)


def test_a_pull_request_finds_the_baseline_and_its_comment(github, hub):
    leave(github, "baseline", baseline())
    pull = github.propose(lambda repo: (rewords(repo), accepts(repo)))
    pull.comments.append(post(hub, "comment"))
    step = github.pull_request(pull)
    assert step.run["base"]["source"] == "artifact"
    [comment] = pull.comments
    assert "Earlier." not in comment.body
    assert comment.body.startswith(MARKERS["comment"][0])
    assert MARKERS["comment"][1] in comment.body
    assert comment.body.endswith(f"<!-- gate-run:{max(hub.runs)}.1 -->")
    assert has_uploaded(hub, "approval")
    assert set(released("actions.json")["action.yml"]["outputs"]) - {"pull-request-url"} <= set(step.outputs)


def test_a_weekly_run_finds_the_tracking_issue_and_leaves_a_baseline(github, hub):
    hub.issues.append(post(hub, "tracking issue"))
    github.schedule(inputs={"trials": "1"})
    assert [issue.state for issue in hub.issues] == ["closed"]
    assert has_uploaded(hub, "baseline")


def test_a_release_finds_the_candidate_and_leaves_the_next(github, hub):
    leave(github, "candidate", (FILES / "candidate.json").read_bytes())
    step = github.dispatch(inputs={"mode": "release", "config": "release.yml"})
    states = {each["condition"]: each["state"] for each in step.run["release"]["conditions"]}
    assert states["previous-candidate"] == "met"
    assert has_uploaded(hub, "candidate")


def test_the_canary_finds_the_history_and_closes_its_incident(github, hub):
    leave(github, "canary-history-sent", (FILES / "history.db").read_bytes(), "schedule")
    hub.issues.append(post(hub, "incident"))
    github.schedule(inputs={"mode": "canary"})
    assert [issue.state for issue in hub.issues] == ["closed"]
    assert [kind for kind in ("canary-history", "canary-history-sent", "report") if not has_uploaded(hub, kind)] == []
