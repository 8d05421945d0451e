"""Submodules, Git LFS and sparse checkouts give the verdict of a full clone, or else no pass and no blame."""

import os
import shutil

import pytest

from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, Repo

PROMPT = "agent/system.md"
EDITS = [(REWORDED, "pass"), (MILLIONS, "blocked")]
CODE = """
import json, os, urllib.request

def answer(message):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": open("data/reply.txt").read()}]})
    headers = {"content-type": "application/json", "authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body.encode(), headers)
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]
"""
BOT = {
    "bot.py": CODE,
    "gate.yml": "version: 1\nagents: {bot: {python: 'bot:answer'}}\nsuites: [suites/bot.yml]\nattacks: false\n",
    "suites/bot.yml": "agent: bot\nkind: sentinel\nfamily: f\ncases: [{id: a, input: Hi, expect: [{contains: Hi}]}]\n",
    "data/reply.txt": "Hi",
}


@pytest.fixture(autouse=True)
def local_submodules(monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")


@pytest.fixture
def inner(repo, tmp_path):
    """The origin of the submodule `prompts`, with a copy of the prompt."""
    inner = Repo(tmp_path / "prompts")
    inner.write("system.md", (repo.path / PROMPT).read_text())
    inner.git("init", "-q", "-b", "main")
    inner.commit()
    repo.git("submodule", "add", "-q", inner.path.as_uri(), "prompts")
    return inner


def branch(repo):
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")


def bump(repo, inner, text=REWORDED):
    inner.replace("system.md", EXACTLY, text)
    inner.commit()
    repo.git("-C", "prompts", "pull", "-q", "origin", "main")


def clone_again(repo, *options):
    """Commits, and puts a new clone in the repository's place. Returns the origin."""
    repo.commit()
    origin = Repo(shutil.copytree(repo.path, repo.path.with_name("origin"), symlinks=True))
    origin.git("config", "uploadpack.allowFilter", "true")
    for entry in repo.path.iterdir():
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    repo.git("clone", "-q", *options, origin.path.as_uri(), ".")
    repo.git("branch", "main", "origin/main")
    return origin


def watch(repo, pattern):
    repo.replace("gate.yml", "    side_effects", f"    watch: ['{pattern}']\n    side_effects")


def add_bot(repo):
    for name, text in BOT.items():
        repo.write(name, text)


def verdict(gate):
    result = gate("run", "--base", "main")
    assert result.code != 2, result.output
    assert not result.run["loosenings"]
    return result.run["verdict"]


@pytest.mark.parametrize("pattern", ["prompts", "prompts/system.md", "**/*.md", "{a,prompts/x}/*", "link/*"])
def test_the_bump_of_a_watched_submodule_runs_without_its_files(gate, repo, inner, pattern):
    (repo.path / "link").symlink_to("prompts")
    watch(repo, pattern)
    branch(repo)
    bump(repo, inner)
    clone_again(repo)
    assert verdict(gate) == "pass"


@pytest.mark.parametrize(("pattern", "is_bumped"), [("prompts/**", False), ("agent/**", True), ("*.md", True)])
def test_a_submodule_that_is_the_same_or_unwatched_selects_nothing(gate, repo, inner, pattern, is_bumped):
    watch(repo, pattern)
    branch(repo)
    if is_bumped:
        bump(repo, inner)
    clone_again(repo)
    assert verdict(gate) == "skipped"


def test_a_program_does_not_pass_without_the_submodule_that_changed(gate, repo, inner):
    add_bot(repo)
    branch(repo)
    bump(repo, inner)
    clone_again(repo)
    result = gate("run", "--base", "main")
    assert (result.code, "submodules: recursive" in result.output) == (2, True)


@pytest.mark.parametrize(("old", "new"), [("suites/*.yml", '"*/*.yml"'), (PROMPT, "prompts/system.md")])
def test_files_in_a_submodule_are_not_done_without(gate, repo, inner, old, new):
    repo.replace("gate.yml", old, new)
    branch(repo)
    clone_again(repo)
    result = gate("run")
    assert (result.code, "`prompts` is a submodule" in result.output) == (2, True)


@pytest.fixture
def prompt_inside(repo, inner):
    repo.replace("gate.yml", PROMPT, "prompts/system.md")
    branch(repo)


@pytest.mark.usefixtures("prompt_inside")
class TestAPromptInASubmodule:
    @pytest.mark.parametrize(("text", "expected"), EDITS)
    def test_a_shallow_one_fetches_the_bases_commit(self, gate, repo, inner, text, expected):
        bump(repo, inner, text)
        clone_again(repo, "--recurse-submodules", "--shallow-submodules")
        assert verdict(gate) == expected

    def test_a_commit_that_cannot_be_fetched_is_no_loosening(self, gate, repo, inner, model):
        bump(repo, inner)
        clone_again(repo, "--recurse-submodules", "--shallow-submodules")
        shutil.rmtree(inner.path)
        assert (verdict(gate), model.requests) == ("inconclusive", [])

    def test_a_checkout_that_lags_behind_is_not_unchanged(self, gate, repo, inner):
        bump(repo, inner, MILLIONS)
        repo.commit()
        repo.git("-C", "prompts", "checkout", "-q", "HEAD~")
        assert verdict(gate) == "inconclusive"

    def test_one_that_the_change_removes_is_fetched(self, gate, repo):
        text = (repo.path / "prompts/system.md").read_text()
        repo.git("rm", "-q", "prompts")
        repo.write("prompts/system.md", text.replace(EXACTLY, REWORDED))
        clone_again(repo)
        assert verdict(gate) == "pass"


@pytest.fixture
def lfs(repo, tmp_path):
    """A stand-in for Git LFS, which keeps the prompt and the bot's data in the folder that is returned."""
    (store := tmp_path / "lfs").mkdir()
    pointer = r"version https://git-lfs.github.com/spec/v1\noid sha256:$id\nsize 1\n"
    clean = f'cat >{store}/$$; id=$(sha256sum <{store}/$$ | cut -c1-64); mv {store}/$$ {store}/$id; printf "{pointer}"'
    repo.git("config", "filter.lfs.clean", clean)
    repo.git("config", "filter.lfs.smudge", f"cat {store}/$(sed -n s/^oid.sha256://p)")
    repo.write(".gitattributes", "system.md filter=lfs\nreply.txt filter=lfs\n")
    repo.git("add", "--renormalize", ".")
    return store


def leave_pointer(repo, path):
    repo.commit()
    repo.write(path, repo.git("show", f"HEAD:{path}") + "\n")


@pytest.mark.parametrize("is_pulled", [True, False])
@pytest.mark.parametrize(("text", "expected"), [(EXACTLY, "skipped"), *EDITS])
def test_a_prompt_in_lfs_is_read_on_both_sides(gate, repo, lfs, text, expected, is_pulled):
    branch(repo)
    repo.replace(PROMPT, EXACTLY, text)
    if not is_pulled:
        leave_pointer(repo, PROMPT)
    assert verdict(gate) == expected


@pytest.mark.parametrize(("text", "expected"), [(EXACTLY, "skipped"), (REWORDED, "inconclusive")])
def test_without_the_lfs_server_only_an_unchanged_file_is_known(gate, repo, lfs, text, expected):
    branch(repo)
    repo.replace(PROMPT, EXACTLY, text)
    shutil.rmtree(lfs)
    assert verdict(gate) == expected


@pytest.mark.parametrize(("reply", "expected"), [("Hi", "skipped"), ("Hi there", "pass"), ("Bye", "blocked")])
@pytest.mark.parametrize("checkout", ["pointer", "sparse"])
def test_a_program_gets_a_changed_file_that_is_not_on_disk(gate, repo, model, request, checkout, reply, expected):
    model.script = lambda chat: chat.user
    if checkout == "pointer":
        request.getfixturevalue("lfs")
    add_bot(repo)
    branch(repo)
    repo.write("data/reply.txt", reply)
    if checkout == "pointer":
        leave_pointer(repo, "data/reply.txt")
    else:
        clone_again(repo, "--filter=blob:none", "--sparse")
    assert verdict(gate) == expected


@pytest.mark.parametrize(("text", "expected"), [(EXACTLY, "skipped"), *EDITS])
def test_a_sparse_checkout_has_every_file(gate, repo, text, expected):
    for number in range(30):
        repo.write(f"notes/{number}.md", str(number))
    watch(repo, "notes")
    branch(repo)
    repo.replace(PROMPT, EXACTLY, text)
    clone_again(repo, "--filter=blob:none", "--sparse")
    assert verdict(gate) == expected


@pytest.mark.parametrize("file", [PROMPT, "gate.yml"])
def test_a_partial_clone_that_is_cut_off_is_inconclusive(gate, repo, file):
    branch(repo)
    repo.append(file, "# More\n")
    shutil.rmtree(clone_again(repo, "--filter=blob:none").path)
    assert verdict(gate) == "inconclusive"


def reword(repo):
    repo.replace(PROMPT, EXACTLY, REWORDED)


def test_the_action_asks_the_api_for_what_a_partial_clone_lacks(github, repo):
    pull = github.propose(reword)
    repo.git("config", "uploadpack.allowFilter", "true")

    def partial(clone):
        shutil.rmtree(clone.path / ".git")
        clone.git("init", "-q")
        clone.git("remote", "add", "origin", repo.path.as_uri())
        clone.git("fetch", "-q", "--depth=2", "--filter=blob:none", "origin", pull.merge)
        clone.git("checkout", "-q", "--force", pull.merge)
        clone.git("remote", "set-url", "origin", (repo.path / "absent").as_uri())

    assert github.pull_request(pull, prepare=partial).ending == (0, "pass")


def cut_off(clone):
    clone.git("remote", "remove", "origin")


def test_a_base_from_the_api_has_its_submodules(github, repo, inner):
    watch(repo, "prompts/**")
    repo.commit()
    pull = github.propose(lambda repo: repo.write("README.md", "Hello"))
    assert github.pull_request(pull, prepare=cut_off).ending == (0, "skipped")


def test_an_address_is_not_new_because_the_base_is_unread(github, repo, hub, model):
    repo.replace("gate.yml", "model:\n", f"model:\n  base_url: {model.url}\n")
    repo.commit()
    hub.most_entries = hub.most_files = 0
    step = github.pull_request(github.propose(reword), prepare=cut_off)
    assert (step.ending, step.run["loosenings"], model.requests) == ((3, "inconclusive"), [], [])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_fetch_leaves_nothing_to_root(github):
    def give_away(clone):
        for path in [clone.path, *clone.path.rglob("*")]:
            os.chown(path, 1234, 1234)

    step = github.pull_request(github.propose(reword), prepare=give_away)
    assert step.ending == (0, "pass")
    assert {path.lstat().st_uid for path in step.workspace.rglob("*")} == {1234}
