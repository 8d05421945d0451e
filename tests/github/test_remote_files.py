import pytest

from gate.core.repository.git import Repository
from gate.github.event import PullRequest, Tip
from gate.github.remote_files import from_file_list, from_tree
from gate.github.rest import GitHubError
from tests.fakes.github.state import Pull


@pytest.fixture
def pull(hub, repo):
    """Edits, adds, deletes and renames, in the work tree of `repo`."""
    repo.write("é #1?.md", "before")
    repo.write("large.txt", "x" * 1_000_001)
    (repo.path / "link.md").symlink_to("agent/system.md")
    base = repo.commit()
    for name in ("é #1?.md", "large.txt", "agent/system.md", "new.md"):
        repo.write(name, f"after {name}")
    repo.git("mv", "agent/tools.json", "tools.json")
    repo.git("rm", "-q", "fixtures/crm.yml")
    hub.origin, hub.pulls[7] = repo.path, Pull(7, "change", repo.commit(), base)
    return PullRequest(number=7, head=Tip(sha=hub.pulls[7].head), base=Tip(sha=base))


def by_tree(rest, repo, pull):
    return from_tree(rest, pull.base.sha, Repository(repo.path).work_tree(), Repository(repo.path))


def by_list(rest, repo, pull):
    return from_file_list(rest, pull.base.sha, Repository(repo.path).work_tree(), Repository(repo.path), pull)


def contents(snapshot):
    return {path: snapshot.read(path) for path in snapshot.paths()}


@pytest.mark.parametrize("source", [by_tree, by_list])
def test_the_api_gives_what_git_would_and_is_asked_only_for_what_changed(hub, rest, repo, pull, source):
    snapshot = source(rest, repo, pull)
    assert contents(snapshot) == contents(Repository(repo.path).snapshot(pull.base.sha))
    assert len(hub.sent("blobs|contents")) <= 7
    with pytest.raises(FileNotFoundError):
        snapshot.read("new.md")


def test_links_to_folders_are_followed_but_not_out_of_the_repository(hub, rest, repo):
    for name, target in {"bot": "agent", "out": "../elsewhere", "loop": "loop"}.items():
        (repo.path / name).symlink_to(target)
    hub.origin = repo.path
    snapshot = from_tree(rest, repo.commit(), Repository(repo.path).work_tree(), Repository(repo.path))
    assert snapshot.read("bot/system.md") == snapshot.read("agent/system.md")
    with pytest.raises(PermissionError):
        snapshot.read("out")
    with pytest.raises(FileNotFoundError):
        snapshot.read("loop")


@pytest.mark.parametrize("source", [by_tree, by_list])
def test_a_truncated_list_is_not_taken_for_the_whole(hub, rest, repo, pull, source):
    hub.most_entries = hub.most_files = 3
    with pytest.raises(GitHubError, match="list"):
        source(rest, repo, pull)


def test_the_file_list_of_a_newer_commit_is_not_used(hub, rest, repo, pull):
    hub.pulls[7].head = repo.commit()
    with pytest.raises(GitHubError, match="newer commit"):
        by_list(rest, repo, pull)
