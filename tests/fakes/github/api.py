"""The fake's REST operations. Commits and files come from a real git repository."""

import base64
import os
import subprocess
import tempfile
from urllib.parse import urlencode

from tests.fakes.github import shapes
from tests.fakes.github.state import Post, Pull, Reply, refused

OPERATIONS = {}
NOT_FOUND = refused(404, "Not Found")
FORBIDDEN = refused(403, "Resource not accessible by integration")
_STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


def operation(verb, path, permission):
    template = path if path.startswith("/") else f"/repos/{{owner}}/{{repo}}/{path}"
    return lambda handler: OPERATIONS.setdefault((verb, template), (handler, permission))[0]


def _page(hub, request, items, wrap=lambda items: items):
    size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    following = f"{hub.url}{request.path}?{urlencode({**request.query, 'page': page + 1})}"
    headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
    return Reply(200, wrap(items[(page - 1) * size : page * size]), headers)


def _git(hub, *arguments, **options):
    return subprocess.run(["git", *arguments], cwd=hub.origin, check=True, capture_output=True, **options).stdout


def _word(hub, *arguments, **options):
    return _git(hub, *arguments, **options).decode().strip()


def changed_files(hub, pull):
    fields = iter(_git(hub, "diff", "--name-status", "-z", "-M", f"{pull.base}...{pull.head}").decode().split("\0"))
    files = []
    while status := next(fields):
        previous = next(fields) if status[0] == "R" else None
        files.append(shapes.changed_file(hub.url, _STATUSES[status[0]], next(fields), previous))
    return files


def _blob(hub, name):
    sha, content = _word(hub, "rev-parse", name), _git(hub, "cat-file", "blob", name)
    return shapes.blob(hub.url, sha, base64.encodebytes(content).decode(), len(content))


def _too_long(request):
    return len(request.json.get("body", "")) > 65_536


_TOO_LONG = Reply(422, {"message": "Body is too long (maximum is 65536 characters)", "documentation_url": ""})


@operation("GET", "/user", None)
def get_user(hub, request):
    return FORBIDDEN if hub.login.endswith("[bot]") else Reply(200, shapes.profile(hub.url, hub.login))


@operation("GET", "/repos/{owner}/{repo}", "metadata: read")
def get_repository(hub, request):
    counts = {"network_count": 0, "subscribers_count": 0, "has_discussions": False, "pushed_at": shapes.WHEN}
    return Reply(200, shapes.repository(hub.url) | counts | {"private": hub.is_private})


@operation("GET", "collaborators/{username}/permission", "metadata: read")
def get_access(hub, request, username):
    access = hub.access.get(username)
    return Reply(200, {"permission": access, "role_name": access, "user": None}) if access else NOT_FOUND


@operation("GET", "actions/runs/{run_id}/artifacts", "actions: read")
@operation("GET", "actions/artifacts", "actions: read")
def list_artifacts(hub, request, run_id=None):
    named = [each for each in hub.artifacts if request.query.get("name") in (None, each.name)]
    listed = [shapes.artifact(hub.url, each) for each in named if run_id in (None, str(each.run.id))]
    return _page(hub, request, listed, lambda page: {"total_count": len(listed), "artifacts": page})


@operation("GET", "actions/artifacts/{artifact_id}/{archive_format}", "actions: read")
def download_artifact(hub, request, artifact_id, archive_format):
    if not any(each.id == int(artifact_id) and not each.expired for each in hub.artifacts):
        return refused(410, "Artifact has expired")
    return Reply(302, b"", {"Location": f"{hub.url}/blobs/{artifact_id}?sig=download"})


@operation("GET", "actions/runs/{run_id}", "actions: read")
def get_run(hub, request, run_id):
    run = hub.runs.get(int(run_id))
    return Reply(200, shapes.workflow_run(hub.url, run)) if run else NOT_FOUND


@operation("GET", "actions/runs", "actions: read")
def list_runs(hub, request):
    wanted = request.query["event"], request.query["head_sha"]
    listed = [shapes.workflow_run(hub.url, run) for run in hub.runs.values() if (run.event, run.sha) == wanted]
    return _page(hub, request, listed[::-1], lambda page: {"total_count": len(listed), "workflow_runs": page})


@operation("POST", "actions/runs/{run_id}/rerun", "actions: write")
def rerun(hub, request, run_id):
    run = hub.runs[int(run_id)]
    if run.conclusion is None:
        return refused(403, "This workflow is already running")
    run.conclusion, run.attempt = None, run.attempt + 1
    return Reply(201, {})


@operation("GET", "git/commits/{commit_sha}", "contents: read")
def get_commit(hub, request, commit_sha):
    tree, *parents = _word(hub, "rev-parse", f"{commit_sha}^{{tree}}", f"{commit_sha}^@").split()
    return Reply(200, shapes.git_commit(hub.url, commit_sha, tree, parents))


@operation("POST", "git/blobs", "contents: write")
def create_blob(hub, request):
    sha = _word(hub, "hash-object", "-w", "--stdin", input=base64.b64decode(request.json["content"]))
    return Reply(201, {"sha": sha, "url": hub.url})


@operation("POST", "git/trees", "contents: write")
def create_tree(hub, request):
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"GIT_INDEX_FILE": f"{folder}/index"}
        assert _word(hub, "cat-file", "-t", request.json["base_tree"]) == "tree"
        _git(hub, "read-tree", request.json["base_tree"], env=env)
        for each in request.json["tree"]:
            _git(hub, "update-index", "--add", "--cacheinfo", each["mode"], each["sha"], each["path"], env=env)
        return Reply(201, {"sha": _word(hub, "write-tree", env=env), "tree": [], "truncated": False})


@operation("POST", "git/commits", "contents: write")
def create_commit(hub, request):
    tree, (parent,) = request.json["tree"], request.json["parents"]
    author = ("-c", "user.name=author", "-c", "user.email=author@example.com")
    sha = _word(hub, *author, "commit-tree", "-p", parent, "-m", request.json["message"], tree)
    return Reply(201, shapes.git_commit(hub.url, sha, tree, [parent]))


@operation("POST", "git/refs", "contents: write")
def create_ref(hub, request):
    name, sha = request.json["ref"], request.json["sha"]
    if _word(hub, "for-each-ref", name):
        return Reply(422, {"message": "Reference already exists", "documentation_url": ""})
    _git(hub, "update-ref", name, sha)
    return Reply(
        201, {"ref": name, "url": hub.url, "node_id": "N", "object": {"sha": sha, "type": "commit", "url": hub.url}}
    )


@operation("POST", "pulls", "pull-requests: write")
def create_pull(hub, request):
    head, base = request.json["head"], request.json["base"]
    pull = Pull(hub.next_id(), head, _word(hub, "rev-parse", head), _word(hub, "rev-parse", base), base_branch=base)
    hub.pulls[pull.number] = pull
    return Reply(201, shapes.pull_request(hub.url, pull, 1))


@operation("GET", "git/matching-refs/{ref}", "contents: read")
def list_refs(hub, request, ref):
    lines = _word(hub, "for-each-ref", f"refs/{ref}").splitlines()
    link = {"url": hub.url, "node_id": "N"}
    refs = [
        {**link, "ref": name, "object": {**link, "sha": sha, "type": kind}} for sha, kind, name in map(str.split, lines)
    ]
    return Reply(200, refs)


@operation("GET", "compare/{basehead}", "contents: read")
def compare(hub, request, basehead):
    base, head = basehead.split("...")
    behind, ahead = map(int, _word(hub, "rev-list", "--left-right", "--count", basehead).split())
    merge_base = _word(hub, "merge-base", base, head)
    return Reply(200, shapes.comparison(hub.url, _word(hub, "rev-parse", base), merge_base, ahead, behind))


@operation("GET", "git/trees/{tree_sha}", "contents: read")
def get_tree(hub, request, tree_sha):
    deep = ["-r", "-t"] if "recursive" in request.query else []
    lines = filter(None, _git(hub, "ls-tree", "-z", *deep, tree_sha).decode().split("\0"))
    tree = [dict(zip(("mode", "type", "sha", "path"), line.split(maxsplit=3), strict=True)) for line in lines]
    return Reply(200, {"sha": tree_sha, "tree": tree[: hub.most_entries], "truncated": len(tree) > hub.most_entries})


@operation("GET", "git/blobs/{file_sha}", "contents: read")
def get_blob(hub, request, file_sha):
    return Reply(200, _blob(hub, file_sha))


@operation("GET", "contents/{path}", "contents: read")
def get_content(hub, request, path):
    name = f"{request.query['ref']}:{path}"
    followed = subprocess.run(
        ["git", "cat-file", "--batch-check", "--follow-symlinks"],
        cwd=hub.origin,
        input=name.encode(),
        capture_output=True,
    )
    return Reply(200, shapes.file_content(hub.url, path, _blob(hub, followed.stdout.decode().split()[0])))


@operation("GET", "pulls/{pull_number}", "pull-requests: read")
def get_pull(hub, request, pull_number):
    pull = hub.pulls[int(pull_number)]
    return Reply(200, shapes.pull_request(hub.url, pull, len(changed_files(hub, pull)) if hub.origin else 1))


@operation("GET", "pulls", "pull-requests: read")
def list_pulls(hub, request):
    pulls = [pull for pull in hub.pulls.values() if request.query["state"] in ("all", pull.state)]
    pulls = [pull for pull in pulls if request.query.get("head") in (None, f"acme:{pull.branch}")]
    return _page(hub, request, [shapes.pull_request(hub.url, pull, 1) for pull in pulls])


@operation("GET", "pulls/{pull_number}/reviews", "pull-requests: read")
def list_reviews(hub, request, pull_number):
    reviews = enumerate(hub.pulls[int(pull_number)].reviews, 1)
    return _page(hub, request, [shapes.review(hub.url, id, review) for id, review in reviews])


@operation("GET", "pulls/{pull_number}/files", "pull-requests: read")
def list_files(hub, request, pull_number):
    return _page(hub, request, changed_files(hub, hub.pulls[int(pull_number)])[: hub.most_files])


@operation("GET", "issues/{issue_number}/comments", "pull-requests: read")
def list_comments(hub, request, issue_number):
    return _page(hub, request, [shapes.comment(hub.url, each) for each in hub.pulls[int(issue_number)].comments])


@operation("POST", "issues/{issue_number}/comments", "pull-requests: write")
def create_comment(hub, request, issue_number):
    if _too_long(request):
        return _TOO_LONG
    post = Post(hub.next_id(), request.json["body"], hub.login)
    hub.pulls[int(issue_number)].comments.append(post)
    return Reply(201, shapes.comment(hub.url, post))


@operation("PATCH", "issues/comments/{comment_id}", "pull-requests: write")
def update_comment(hub, request, comment_id):
    if _too_long(request):
        return _TOO_LONG
    post = next(each for pull in hub.pulls.values() for each in pull.comments if each.number == int(comment_id))
    post.body = request.json["body"]
    return Reply(200, shapes.comment(hub.url, post))


@operation("DELETE", "issues/comments/{comment_id}", "pull-requests: write")
def delete_comment(hub, request, comment_id):
    for pull in hub.pulls.values():
        pull.comments[:] = [each for each in pull.comments if each.number != int(comment_id)]
    return Reply(204, b"")


@operation("GET", "issues", "issues: read")
def list_issues(hub, request):
    state, creator = request.query.get("state", "open"), request.query.get("creator")
    posts = [each for each in hub.issues if state in ("all", each.state) and creator in (None, each.author)]
    return _page(hub, request, [shapes.issue(hub.url, each) for each in reversed(posts)])


@operation("POST", "issues", "issues: write")
def create_issue(hub, request):
    if _too_long(request):
        return _TOO_LONG
    hub.issues.append(Post(hub.next_id(), request.json["body"], hub.login, request.json["title"]))
    return Reply(201, shapes.issue(hub.url, hub.issues[-1]))


@operation("PATCH", "issues/{issue_number}", "issues: write")
def update_issue(hub, request, issue_number):
    if _too_long(request):
        return _TOO_LONG
    post = next(each for each in hub.issues if each.number == int(issue_number))
    post.body, post.state = request.json.get("body", post.body), request.json.get("state", post.state)
    return Reply(200, shapes.issue(hub.url, post))
