import pytest

from gate.core.repository.git import Repository
from gate.github.approvals.reviews import MergeQueue, Reviews
from gate.github.event import MergeGroup
from gate.github.rest import UnansweredError
from tests.fakes.github.workflow import Workflow

METHODS = ["merge", "squash", "rebase"]


@pytest.fixture
def github(tmp_path, repo, hub):
    hub.origin = repo.path
    return Workflow(tmp_path, repo, hub, None)


def propose(github, number, name):
    """Two commits, of which the first adds the file `name`."""
    github.propose(lambda repo: repo.write(f"{name}-{number}", "text"), number=number)
    pull = github.propose(lambda repo: repo.write(f"more-{number}", "text"), number=number)
    pull.commits = 2
    return pull


def approver(github, rest, group):
    def loosens(parent, commit):
        return "loose" in github.repo.git("diff", "--name-only", parent, commit)

    parents = Repository(github.repo.path).parents
    return MergeQueue(rest, Reviews(rest, print), MergeGroup(**group), parents, loosens).approver()


@pytest.mark.parametrize("method", METHODS)
def test_those_that_loosen_need_an_approval_and_no_others(github, rest, method):
    first, plain, last = pulls = [propose(github, *each) for each in enumerate(["loose", "plain", "loose"], 1)]
    group = github.enqueue(pulls, method)
    last.review("maintainer")
    borrowed = plain.review("maintainer")
    assert approver(github, rest, group) is None
    first.review("maintainer")
    borrowed.state = "DISMISSED"
    assert approver(github, rest, group) == "maintainer"


@pytest.mark.parametrize("method", METHODS)
def test_an_entry_based_on_the_one_before_answers_for_itself(github, rest, method):
    _, last = pulls = [propose(github, 1, "loose"), propose(github, 2, "loose")]
    group = github.enqueue(pulls, method)
    group["base_sha"] = group["head_ref"].rpartition("-")[2]
    assert approver(github, rest, group) is None
    last.review("maintainer")
    assert approver(github, rest, group) == "maintainer"


def test_a_loosening_that_no_single_entry_explains_is_not_approved(github, rest):
    pulls = [propose(github, 1, "plain"), propose(github, 2, "plain")]
    for pull in pulls:
        pull.review("maintainer")
    assert approver(github, rest, github.enqueue(pulls)) is None


def test_without_its_branch_only_a_merge_commit_can_be_traced(github, repo, rest):
    first, _ = pulls = [propose(github, 1, "loose"), propose(github, 2, "plain")]
    first.review("maintainer")
    branch = f"gh-readonly-queue/main/pr-1-{github.tip}"
    group = github.enqueue(pulls)
    repo.git("branch", "-D", branch)
    assert approver(github, rest, group) == "maintainer"
    group = github.enqueue(pulls, "squash")
    repo.git("branch", "-D", branch)
    with pytest.raises(UnansweredError, match="cannot be traced"):
        approver(github, rest, group)


def test_an_approval_of_another_head_than_the_queued_one_does_not_count(github, rest):
    pull = propose(github, 1, "loose")
    group = github.enqueue([pull])
    github.propose(lambda repo: repo.write("later", "text"), number=1).review("maintainer")
    with pytest.raises(UnansweredError, match="cannot be traced"):
        approver(github, rest, group)
