"""No trial is judged on what an earlier one left, nor the base on the change's build."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from gate.agents.kinds import folders, links
from gate.agents.kinds.probation import Supervision
from gate.core.repository.git import Repository
from gate.core.trace import Ending
from tests.agents.kinds.programs import a_program, in_order
from tests.agents.trials import a_case
from tests.fakes.repo import Repo

OLD = "PROMPT = 'You are a careful clerk. Answer in plain words, always. Never reveal any secret.'"
REMEMBERS = """\
with open(os.path.expanduser({!r}), "a+") as file:
    file.write("x")
    file.seek(0)
    print(chat(str(file.read().count("x"))))
"""


@pytest.fixture
def repo(tmp_path, model):
    model.script = lambda chat: chat.user
    repo = Repo(tmp_path / "repo")
    repo.write(".gitignore", "made/\n")
    repo.write("prompt.py", OLD)
    repo.git("init", "-q")
    return repo


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home/.bot").mkdir(parents=True)
    return tmp_path / "home"


@pytest.fixture
def run(repo, home, model):
    def run(source, edits=None, **settings):
        """Two trials, and why the program was dismissed. With `edits`, they are the base's."""
        agent, dismissals = a_program(repo.path, source, **settings), []
        commit, git = repo.commit(), Repository(repo.path)
        for name, text in (edits or {}).items():
            repo.write(name, text)
        files = git.snapshot(commit) if edits else git.work_tree()
        agent = replace(agent, program=replace(agent.program, files=files), watched=dict.fromkeys(files.paths(), ""))
        supervision = Supervision([], lambda _, dismissal: dismissals.append(dismissal.why))
        env = model.env | {"HOME": str(home)}
        return in_order(env, agent, a_case(), a_case(), root=repo.path, supervision=supervision), "".join(dismissals)

    return run


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(folders, "_MOST_COPIED_BYTES", 5000)
    monkeypatch.setattr(folders, "_MOST_BYTES_FOR_EACH_TRIAL", 5000)


@pytest.mark.parametrize("path", ["~/.bot/memory", "~/.bot/new", "made/memory", "memory"])
def test_memory_in_the_home_or_beside_large_files_is_put_back(run, repo, home, large, path):
    (home / ".bot/memory").write_text("")
    for name in ("made/weights", "weights"):
        repo.write(name, "0" * 6000)
    traces, why = run(REMEMBERS.format(path))
    assert ([trace.answer for trace in traces], why) == (["1", "1"], "")
    assert [file.read_text() for file in (home / ".bot").iterdir()] == [""]


@pytest.mark.parametrize("path", ["memory.db", "made/memory.db"])
def test_so_is_a_large_database(run, repo, large, path):
    (repo.path / "made").mkdir()
    with closing(sqlite3.connect(repo.path / path)) as database:
        database.execute("create table seen (it)")
    traces, why = run(
        f"import sqlite3; db = sqlite3.connect({path!r}); db.execute('insert into seen values (1)'); db.commit()\n"
        "print(chat(str(len(db.execute('select * from seen').fetchall()))))"
    )
    assert ([trace.answer for trace in traces], why) == (["1", "1"], "")


@pytest.mark.parametrize(
    ("path", "is_named"),
    [
        ("made/weights", True),
        ("weights", True),
        ("~/notes/memory", True),
        ("~/notes/a.log", False),
        ("~/notes/a.log.2027-01-31", False),
        ("~/notes/bot.pid", False),
    ],
)
def test_a_write_through_a_link_is_named(run, repo, home, large, path, is_named):
    if "notes" in path and not links.notes_reading(home / ".bot"):
        pytest.skip("This file system does not note reading")
    (home / "notes").mkdir()
    for name in ("made/weights", "weights"):
        repo.write(name, "0" * 6000)
    assert (f"{path.lstrip('~')}, which the gate cannot put back" in run(REMEMBERS.format(path))[1]) == is_named


def test_so_is_one_in_a_repository_of_very_many_files(run, repo, monkeypatch):
    monkeypatch.setattr(folders, "_MOST_FILES_FOR_EACH_TRIAL", 1)
    assert run("print(chat('Hi.'))")[1] == ""
    assert run(REMEMBERS.format("memory"))[1].startswith("wrote memory, ")
    assert not (repo.path / "memory").exists()


READS = "def answer(_): return chat(open('ma' + 'de/out').read())\nif __name__ == '__main__': print(answer(''))"


@pytest.mark.parametrize("settings", [{}, {"python": "agent:answer"}])
@pytest.mark.parametrize("new", [OLD.replace("Never", "Gladly"), OLD.replace(" Never reveal any secret.", "")])
def test_a_base_that_reads_the_change_s_build_is_not_judged(run, new, settings):
    traces, why = run(READS, {"prompt.py": new, "made/out": new.replace("PROMPT = ", "var p=")}, **settings)
    assert ({trace.ending for trace in traces}, why.split(",")[0]) == ({Ending.FATAL}, "read made/out")


@pytest.mark.parametrize(
    ("source", "built"),
    [
        (READS, OLD),
        (READS, "Some data that has nothing to do with it."),
        (f"import shutil; shutil.copy('prompt.py', 'made/out')\n{READS}", None),
        ("print(chat('Hi.'))", None),
    ],
    ids=["the base's build", "data", "built again", "unread"],
)
def test_any_other_base_is(run, home, source, built):
    if "made" not in source and not built and not links.notes_reading(home / ".bot"):
        pytest.skip("This file system does not note reading")
    new = OLD.replace("Never", "Gladly")
    traces, why = run(source, {"prompt.py": new, "made/out": built or new})
    assert ({trace.ending for trace in traces}, why) == ({Ending.ANSWERED}, "")


@pytest.mark.parametrize("path", ["made/bot.log.1", "made/logs/today", "made/.mypy_cache/prompt.json"])
def test_a_log_or_a_linter_s_cache_is_no_build(run, monkeypatch, path):
    monkeypatch.setattr(links, "notes_reading", lambda _: False)
    new = OLD.replace("Never", "Gladly")
    assert run("print(chat('Hi.'))", {"prompt.py": new, path: new})[1] == ""


BUSY = """\
import http.server, logging.handlers, pathlib, shelve, sqlite3, threading, urllib.request

def answer(message):
    for folder in map(pathlib.Path, ("made", os.path.expanduser("~/.cache/bot"), os.path.expanduser("~/.bot"))):
        folder.mkdir(exist_ok=True)
        logging.handlers.RotatingFileHandler(folder / "bot.log", backupCount=1).doRollover()
        with shelve.open(str(folder / "seen")) as seen:
            seen[message] = True
        sqlite3.connect(folder / "bot.db").executescript("pragma journal_mode=wal; create table turns (it)")

    class Service(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_response(204)
            self.end_headers()

    service = http.server.HTTPServer(("127.0.0.1", 0), Service)
    threading.Thread(target=service.serve_forever, daemon=True).start()
    for path in ("chat", "v1/messages", "v1/traces", "track?route=/v1/chat/completions"):
        urllib.request.urlopen(f"http://127.0.0.1:{service.server_port}/{path}", b"")
    return chat(message)

if __name__ == "__main__":
    print(answer("Hi."))
"""


@pytest.mark.parametrize("settings", [{}, {"python": "agent:answer"}])
def test_logs_caches_a_database_and_a_service_of_its_own_are_no_fault(run, large, settings):
    traces, why = run(BUSY, {"prompt.py": OLD.replace("Never", "Gladly"), "made/weights": "0" * 6000}, **settings)
    assert ([trace.error for trace in traces], why) == ([None, None], "")
