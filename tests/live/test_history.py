import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from gate.live.alerts.delivery import deliver
from gate.live.history.database import StoreError
from gate.live.history.store import open_history
from gate.live.window import Failure, WindowSource
from gate.verdict.rates import PassRate
from tests.fakes.records.windows import Inbox, failed_trial, window

CONFIG = "gate.yml"
# Records bad windows and delivers to a file. It is killed before the Nth statement or send, if it gets that far.
PROCESS = """
import itertools, os, signal, sys
from gate.live.alerts.delivery import deliver
from gate.live.history.store import open_history
from tests.fakes.records.windows import window

store, inbox, death, *numbers = sys.argv[1:]
steps = itertools.count(1)

def mortal(work):
    return lambda *given: os.kill(os.getpid(), signal.SIGKILL) if next(steps) == int(death) else work(*given)

class File:
    name = "file"

    @mortal
    def send(self, page):
        with open(inbox, "a") as file:
            print(page.id, file=file)

def main():
    with open_history(store) as history:
        history._run = history._database.run = mortal(history._run)
        for number in numbers:
            history.record(window(int(number), "B"))
            deliver(history, [File()], "gate.yml")

if death != "each":
    print(flush=True)
    sys.stdin.read()
    sys.exit(main())
for death in itertools.count(1):
    if not (child := os.fork()):
        main()
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    store, inbox = sys.stdin.readline().split() or sys.exit()
"""


def start(*arguments):
    command, root = [sys.executable, "-c", PROCESS, *map(str, arguments)], Path(__file__).parents[2]
    return subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def fill(history, marks, first=1, **fields):
    return [page for at, each in enumerate(marks, first) for page in history.record(window(at, each, **fields))]


def test_what_is_recorded_is_read_back(store):
    odd = window(5, "B", id="it's ? 100% é", failures=(Failure(id="x", trial=failed_trial("nul \0 ? %s 😀")),))
    with open_history(store) as history:
        pages = fill(history, "BBBG")
        history.record(odd)
    with open_history(store, create=False) as history:
        assert history.streams() == [(WindowSource.CANARY, CONFIG)]
        assert [each.id for each in history.windows(last=3)] == ["w3", "w4", odd.id]
        assert history.window(WindowSource.CANARY, CONFIG, odd.id) == odd
        assert history.pages() == pages
        assert [(each.window, each.closed_by) for each in history.incidents()] == [("w3", "w4")]


def test_a_repeated_window_counts_once(store):
    with open_history(store) as history:
        assert [history.record(window(1, "B")) for _ in range(3)] == [(), (), ()]
        assert len(fill(history, "BBB")) == 1
        assert history.record(window(3, "G")) == ()
        assert len(history.pager(WindowSource.CANARY, CONFIG).incidents) == 1


def test_a_window_of_drift_is_replaced_when_more_of_it_has_been_judged(store):
    with open_history(store) as history:
        assert fill(history, "BB?", source=WindowSource.DRIFT) == []
        [page] = fill(history, "BBB", source=WindowSource.DRIFT)
        fuller = window(3, "B", WindowSource.DRIFT, metrics=(PassRate(name="a", judged=50),), failures=())
        assert history.record(fuller) == ()
        stored = history.window(WindowSource.DRIFT, CONFIG, "w3")
        assert (stored.judged, stored.failures[0].id) == (50, page.incident.failure)


def test_sources_and_configurations_are_apart(store):
    inbox = Inbox()
    with open_history(store) as history:
        assert fill(history, "BB") + fill(history, "BB", 3, source=WindowSource.DRIFT) == []
        assert len(fill(history, "BBB", config="other/gate.yml")) == 1
        deliver(history, [inbox], CONFIG)
    assert inbox.pages == []


def test_each_channel_gets_each_page_once_and_in_order(store):
    well, down = Inbox("well"), Inbox("down")
    down.is_down = True
    with open_history(store) as history:
        pages = fill(history, "BBBG")
        first, second = deliver(history, [down, well], CONFIG)
        assert (first.waiting, first.problem, second.sent) == (2, "It is down.", tuple(pages))
    down.is_down = False
    with open_history(store) as history:
        deliver(history, [down, well], CONFIG)
        deliver(history, [down, well], CONFIG)
    assert well.pages == down.pages == pages


def test_a_new_channel_hears_of_no_incident_that_is_long_over(store):
    old, new = Inbox("old"), Inbox("new")
    with open_history(store) as history:
        deliver(history, [old], CONFIG)
        pages = fill(history, "BBBGBBB")
        history._run("UPDATE gate_pages SET committed = 0")
        deliver(history, [old, new], CONFIG)
    assert (old.pages, new.pages) == (pages, pages[2:])


def test_old_windows_and_traces_go_and_an_incidents_stay(store, monkeypatch):
    monkeypatch.setattr("gate.live.history.store.MOST_WINDOWS", 6)
    monkeypatch.setattr("gate.live.history.store.MOST_WITH_TRACES", 2)
    with open_history(store) as history:
        fill(history, "B" * 12)
        kept = {each.id: history.window(each.source, CONFIG, each.id).failures for each in history.windows()}
        assert len(history.pages()) == 1
    assert list(kept) == ["w3", "w7", "w8", "w9", "w10", "w11", "w12"]
    assert [id for id, failures in kept.items() if failures] == ["w3", "w11", "w12"]


def test_a_huge_window_is_cut_and_keeps_the_failure_that_its_page_points_at(store):
    many = [Failure(id=str(number), trial=failed_trial("x" * 50_000)) for number in range(40)]
    cited = Failure(id="cited", metrics=("a",), trial=failed_trial())
    with open_history(store) as history:
        history.record(window(1, "B", failures=(*many, cited)), windows=1)
        stored = history.window(WindowSource.CANARY, CONFIG, "w1")
    assert stored.failures[0] == cited
    assert len(stored.model_dump_json()) < 200_000


def test_a_later_schema_is_refused_and_left_alone(store):
    with open_history(store) as history:
        history._run("UPDATE gate_schema SET version = 99")
    for _ in range(2):
        with pytest.raises(StoreError, match=r"schema version 99.*Upgrade the gate"), open_history(store):
            pass


def test_processes_at_once_lose_nothing_and_page_once(store, tmp_path):
    inbox = tmp_path / "inbox"
    processes = [start(store, inbox, 0, *numbers) for numbers in ((1, 2, 3, 4), (1, 2, 3, 5), (6, 7, 3, 8))]
    for process in processes:
        process.stdout.readline()
    for process in processes:  # All start together, on a store that does not exist yet.
        process.stdin.close()
    for process in processes:
        with process:
            assert process.wait(60) == 0
    with open_history(store) as history:
        assert len(history.windows()) == 8
        assert inbox.read_text().split() == [page.id for page in history.pages()]
        assert len(history.pages()) == 1


def test_a_process_killed_at_any_step_loses_nothing(store, tmp_path):
    inbox, tables = tmp_path / "inbox", ("windows", "traces", "pagers", "pages", "channels", "deliveries")

    def two_bad_windows():
        inbox.write_text("")
        with open_history(store) as history, history._database.alone():
            for table in tables:
                history._run(f"DELETE FROM gate_{table}")
        with open_history(store) as history:
            fill(history, "BB")

    two_bad_windows()
    copies = []
    with start(store, inbox, "each", 3) as process:
        while int(process.stdout.readline()) == -signal.SIGKILL:
            rest = Inbox("file")
            with open_history(store) as history:
                assert len(history.pages()) == len(history.windows()) - 2
                history.record(window(3, "B"))
                deliver(history, [rest], CONFIG)
                [page] = history.pages()
            received = inbox.read_text().split() + [each.id for each in rest.pages]
            assert set(received) == {page.id}
            copies.append(len(received))
            two_bad_windows()
            print(store, inbox, file=process.stdin, flush=True)
    assert len(copies) > 15
    # Only between the receiver's answer and the commit of its mark, two statements, can a page be sent again.
    assert copies.count(2) == 2


def test_the_file_alone_carries_the_history(tmp_path):
    with open_history(str(tmp_path / "new" / "a.db")) as history:
        fill(history, "BB")
    [file] = (tmp_path / "new").iterdir()
    with open_history(str(shutil.copy(file, tmp_path / "b.db"))) as history:
        assert len(fill(history, "B", 3)) == 1


def test_another_programs_tables_are_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "h.db")) as connection:
        connection.executescript("CREATE TABLE windows (x); INSERT INTO windows VALUES (1)")
        with open_history(str(tmp_path / "h.db")) as history:
            fill(history, "G")
        assert connection.execute("SELECT x FROM windows").fetchall() == [(1,)]


@pytest.mark.parametrize("damage", [lambda data: b"Not a database.\n" * 100, lambda data: data[:5000]])
def test_a_damaged_file_is_named_and_kept(tmp_path, damage):
    file = tmp_path / "h.db"
    with open_history(str(file)) as history:
        fill(history, "BB")
    file.write_bytes(before := damage(file.read_bytes()))
    with pytest.raises(StoreError, match=r"h\.db cannot be used.*left as it is"), open_history(str(file)) as history:
        history.windows()
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("store", "message"),
    [
        ("", "empty"),
        (".", "cannot be used"),
        ("mysql://gate:hunter2@127.0.0.1/x", "starts with `postgresql://`"),
        ("postgresql://gate:hunter2%zz@127.0.0.1/x", "cannot be read"),
        ("postgresql://gate:a@hunter2@127.0.0.1/x", "cannot be read"),
        ("postgresql://gate:hunter2/a@127.0.0.1/x", "cannot be read"),
    ],
)
def test_a_wrong_store_is_explained_without_its_password(store, message):
    with pytest.raises(StoreError, match=message) as caught, open_history(store):
        pass
    assert "hunter2" not in str(caught.value)


def test_a_refused_connection_is_explained_without_its_password(postgres):
    url = postgres.replace("gate@", "gate:hunter2@").replace("/postgres?", "/absent?")
    with pytest.raises(StoreError, match='"absent" does not exist') as caught, open_history(url):
        pass
    assert "hunter2" not in str(caught.value)


def test_reading_creates_nothing(tmp_path):
    with pytest.raises(StoreError, match="There is no history"), open_history(str(tmp_path / "h.db"), create=False):
        pass
    assert list(tmp_path.iterdir()) == []
