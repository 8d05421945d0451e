"""GitHub's objects, with every field that its description requires."""

WHEN = "2026-01-05T09:00:00Z"
REPOSITORY = "acme/agent"
REPOSITORY_ID = 41
FORK_ID = 42


def _same(value, names, suffix=""):
    return {name + suffix: value for name in names.split()}


def _node(url, id, links=""):
    return {"id": id, "node_id": f"N{id}", "url": url, **_same(url, f"html {links}", "_url")}


def _dated(url, id, links=""):
    return {**_node(url, id, links), "created_at": WHEN, "updated_at": WHEN}


def user(url, login):
    links = "avatar events followers following gists organizations received_events repos starred subscriptions"
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {**_node(url, 1, links), "login": login, "type": kind, "site_admin": False, "gravatar_id": None}


def profile(url, login):
    return {
        **user(url, login),
        **_same(WHEN, "created updated", "_at"),
        **_same(None, "bio blog company email hireable location name"),
        **_same(0, "followers following public_gists public_repos"),
    }


def repository(url, id=REPOSITORY_ID):
    links = """archive assignees blobs branches clone collaborators comments commits compare contents contributors
        deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues
        keys labels languages merges milestones notifications pulls releases ssh stargazers statuses subscribers
        subscription svn tags teams trees"""
    full_name = REPOSITORY if id == REPOSITORY_ID else "outsider/agent"
    return {
        **_dated(url, id, links),
        **_same(None, "description homepage language license mirror_url pushed_at"),
        **_same(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count"),
        **_same(False, "archived disabled private has_downloads has_pages has_projects has_wiki"),
        "has_issues": True,
        "name": "agent",
        "full_name": full_name,
        "owner": user(url, full_name.partition("/")[0]),
        "fork": id != REPOSITORY_ID,
        "default_branch": "main",
    }


def comment(url, post):
    return {**_dated(url, post.number, "issue"), "body": post.body, "user": user(url, post.author)}


def issue(url, post):
    return {
        **_dated(url, 9000 + post.number, "comments events labels repository"),
        **_same(None, "assignee closed_at milestone"),
        "number": post.number,
        "title": post.title,
        "body": post.body,
        "state": post.state,
        "user": user(url, post.author),
        "labels": [],
        "comments": 0,
        "locked": False,
    }


def pull_request(url, pull, changed_files):
    def tip(ref, sha, id):
        return {"label": ref, "ref": ref, "sha": sha, "repo": repository(url, id), "user": user(url, "author")}

    links = "comments commits issue review_comment review_comments statuses"
    return {
        **_dated(url, 8000 + pull.number, f"{links} diff patch"),
        **_same(None, "assignee auto_merge body closed_at mergeable merged_at merged_by milestone"),
        **_same(0, "additions comments deletions review_comments"),
        **_same(False, "locked maintainer_can_modify merged"),
        "_links": _same({"href": url}, f"{links} html self"),
        "number": pull.number,
        "title": "A change",
        "state": pull.state,
        "commits": pull.commits,
        "user": user(url, "author"),
        "author_association": "MEMBER",
        "labels": [
            _node(url, 1, "")
            | _same(None, "description archived_at archived_by")
            | {"url": url, "name": name, "color": "ffffff", "default": False}
            for name in pull.labels
        ],
        "mergeable_state": "clean",
        "merge_commit_sha": pull.merge,
        "changed_files": changed_files,
        "head": tip(pull.branch, pull.head, FORK_ID if pull.fork else REPOSITORY_ID),
        "base": tip(pull.base_branch, pull.base, REPOSITORY_ID),
    }


def review(url, id, given):
    return {
        **_node(url, id, "pull_request"),
        "_links": _same({"href": url}, "html pull_request"),
        "user": given.login and user(url, given.login),
        "body": "",
        "state": given.state,
        "commit_id": given.commit,
        "author_association": "MEMBER",
    }


def git_commit(url, sha, tree, parents):
    person = {"date": WHEN, "email": "author@example.com", "name": "author"}
    unsigned = {"verified": False, "reason": "unsigned", **_same(None, "signature payload verified_at")}
    return {
        **_node(url, 1),
        **_same(person, "author committer"),
        "sha": sha,
        "message": "",
        "tree": {"sha": tree, "url": url},
        "parents": [{**_node(url, 1), "sha": parent} for parent in parents],
        "verification": unsigned,
    }


def changed_file(url, status, name, previous):
    return {
        **_same(url, "blob contents raw", "_url"),
        **_same(1, "additions changes deletions"),
        **({"previous_filename": previous} if previous else {}),
        "sha": None,
        "status": status,
        "filename": name,
    }


def blob(url, sha, content, size):
    return {"sha": sha, "url": url, "node_id": sha, "size": size, "content": content, "encoding": "base64"}


def file_content(url, path, blob):
    too_large = {"content": "", "encoding": "none"} if blob["size"] > 1_000_000 else {}
    links = {"_links": _same(url, "git html self"), **_same(url, "git html download", "_url")}
    return {**blob, **links, **too_large, "type": "file", "path": path, "name": path.rpartition("/")[2]}


def comparison(url, base, merge_base, ahead, behind):
    def commit(sha):
        details = {"url": url, "message": "", "comment_count": 0, "tree": {"sha": sha, "url": url}}
        nobody = _same(None, "author committer")
        return {**_node(url, 1, "comments"), **nobody, "sha": sha, "parents": [], "commit": {**details, **nobody}}

    return {
        **_node(url, 1, "permalink diff patch"),
        "status": "diverged" if ahead and behind else "ahead" if ahead else "behind" if behind else "identical",
        "base_commit": commit(base),
        "merge_base_commit": commit(merge_base),
        "ahead_by": ahead,
        "behind_by": behind,
        "total_commits": ahead,
        "commits": [],
    }


def workflow_run(url, run):
    return {
        **_dated(url, run.id, "artifacts cancel check_suite jobs logs rerun workflow"),
        "event": run.event,
        "path": f".github/workflows/{run.workflow}",
        "head_branch": run.branch,
        "head_sha": run.sha,
        "head_commit": None,
        "repository": repository(url),
        "head_repository": repository(url, run.head_repository),
        "run_number": run.id,
        "workflow_id": 1,
        "display_title": "Gate",
        "status": "completed" if run.conclusion else "in_progress",
        "conclusion": run.conclusion,
        "pull_requests": [],
    }


def artifact(url, stored):
    run = stored.run
    origin = {"id": run.id, "head_branch": run.branch, "head_sha": run.sha, "head_repository_id": run.head_repository}
    return {
        **_dated(url, stored.id, "archive_download"),
        "name": stored.name,
        "size_in_bytes": len(stored.data),
        "expired": stored.expired,
        "expires_at": None,
        "digest": stored.digest,
        "workflow_run": {**origin, "repository_id": REPOSITORY_ID},
    }
