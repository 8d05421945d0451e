import asyncio
import sys

import pytest

from gate.agents.kinds.host import Host
from gate.agents.runner import Runner
from gate.core.trace import Ending
from gate.model.models import Models
from gate.workers.failure import FunctionError
from tests.agents.kinds.programs import ENV, PARENT, a_program, all_ended, in_order
from tests.agents.trials import a_case
from tests.fakes.model import FakeModel

NAMES_ITSELF = "def answer(text): return f'{chat(text)} {os.getppid()}'\n"


@pytest.fixture
def model():
    with FakeModel(lambda chat: chat.user) as model:
        yield model


def a_function(folder, source, **settings):
    return a_program(folder, source, python="agent:answer", **settings)


@pytest.mark.parametrize(
    "source",
    [
        "def answer(text): return chat(text)",
        "async def answer(text): return chat(text)",
        "def answer(text): yield from chat(text)",
        "async def answer(text):\n  for letter in chat(text): yield letter",
        "import asyncio\nasync def inner(text): return chat(text)\ndef answer(text): return asyncio.run(inner(text))",
        """print('gate-reply {}')\ndef answer(text): os.system('echo gate-reply {}; cat'); return chat(text)""",
    ],
)
def test_the_ways_to_write_it(tmp_path, model, source):
    traces = in_order(model.env, a_function(tmp_path, source), a_case("één\ntwee"), a_case("drie"))
    assert [trace.answer for trace in traces] == ["één\ntwee", "drie"]


def test_with_json_it_gets_the_messages(tmp_path, model):
    agent = a_function(tmp_path, "def answer(all): return {'said': chat(all), 'of': len(all)}", stdin="json")
    [trace] = in_order(model.env, agent, a_case("a", "b"))
    assert trace.answer == '{"said": "b", "of": 3}'


@pytest.mark.skipif(sys.platform != "linux", reason="Only there are workers forked")
def test_workers_are_kept_and_trials_do_not_mix(tmp_path, model):
    agent = a_function(tmp_path, NAMES_ITSELF)

    async def main():
        async with Runner(Host(Models(ENV | model.env))) as runner:

            async def lane(name):
                return [await runner.trial(agent, a_case(f"{name}{number}")) for number in range(4)]

            return [trace for traces in await asyncio.gather(*map(lane, "abc")) for trace in traces]

    traces = asyncio.run(main())
    assert all(step.text.startswith(trace.steps[0].text) for trace in traces for step in trace.steps)
    assert len({trace.answer.split()[1] for trace in traces}) == 3


@pytest.mark.parametrize(
    ("setup", "remember"),
    [
        ("seen = []", "seen.append(text) or len(seen)"),
        ("", "len(os.environ.__setitem__('SEEN', os.environ.get('SEEN', '') + 'x') or os.environ['SEEN'])"),
        ("import tempfile; file = tempfile.TemporaryFile(buffering=0)", "file.write(b'x') and file.tell()"),
        ("import tempfile; at = tempfile.mkdtemp(dir='.')", "tempfile.mkdtemp(dir=at) and len(os.listdir(at))"),
        ("import mmap; memory = mmap.mmap(-1, 9)", "memory.__setitem__(0, memory[0] + 1) or memory[0]"),
        (
            "from concurrent.futures import ThreadPoolExecutor as P; pool = P(1); seen = pool.submit(list).result()",
            "pool.submit(seen.append, text).result() or len(seen)",
        ),
        (
            "import asyncio; loop = asyncio.new_event_loop(); seen = []",
            "loop.run_until_complete(asyncio.to_thread(seen.append, text)) or len(seen)",
        ),
        (
            "import asyncio; loop = asyncio.get_event_loop(); seen = []",
            "loop.run_until_complete(asyncio.to_thread(seen.append, text)) or len(seen)",
        ),
    ],
    ids=["global", "variable", "open file", "folder", "shared memory", "thread", "own loop", "our loop"],
)
def test_turns_share_state_and_trials_do_not(tmp_path, model, setup, remember):
    agent = a_function(tmp_path, f"{setup}\ndef answer(text): return chat(str({remember}))", stdin="json")
    traces = in_order(model.env, agent, *[a_case("a", "b")] * 3)
    assert [trace.error or trace.answer for trace in traces] == ["2"] * 3


def test_what_a_trial_leaves_running_ends_with_it(tmp_path, model):
    agent = a_function(tmp_path, PARENT + "def answer(text): spawn(); return chat(text)")

    async def main():
        async with Runner(Host(Models(ENV | model.env))) as runner:
            return (await runner.trial(agent, a_case("Hi"))).answer, await asyncio.to_thread(all_ended, tmp_path)

    assert asyncio.run(main()) == ("Hi", True)


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("1 / 0", "agent:answer raised ZeroDivisionError"),
        ("os._exit(3)", "exited with code 3"),
        ("time.sleep(60)", "no answer in 3 s"),
        ("None", "answer was empty"),
        ("object()", "neither text nor JSON"),
    ],
)
def test_a_worker_that_fails_is_replaced(tmp_path, model, fault, error):
    source = PARENT + f"def answer(text):\n  if chat(text) == 'good': return 'Fine'\n  spawn(); return {fault}"
    agent = a_function(tmp_path, source, limits={"seconds": 3 if "sleep" in fault else 30})
    bad, good = in_order(model.env, agent, a_case("bad"), a_case("good"))
    assert (bad.ending, bad.usage.calls, good.answer) == (Ending.ERROR, 1, "Fine")
    assert error in bad.error
    assert all_ended(tmp_path)


@pytest.mark.parametrize(
    ("source", "error"),
    [("import absent", "'absent'"), ("", "no attribute 'answer'"), ("answer = 1", "not a function")],
)
def test_a_function_that_cannot_be_imported(tmp_path, model, source, error):
    [trace] = in_order(model.env, a_function(tmp_path, source), a_case())
    assert trace.ending is Ending.FATAL
    assert error in trace.error


@pytest.mark.parametrize(("variable", "value"), [("VIRTUAL_ENV", "env"), ("PATH", "env/bin"), ("PATH", "empty")])
def test_it_runs_in_the_user_s_python_or_else_in_ours(tmp_path, model, variable, value):
    python = tmp_path / "env/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nprintf Welcome\nWHOSE=theirs exec "{sys.executable}" -S "$@"')
    python.chmod(0o755)
    agent = a_function(tmp_path, "def answer(text): return chat(os.environ.get('WHOSE', 'ours'))")
    [trace] = in_order(model.env | {variable: str(tmp_path / value)}, agent, a_case())
    assert trace.answer == ("ours" if value == "empty" else "theirs")


def test_a_worker_takes_keyword_arguments_and_outlasts_an_exception(tmp_path, model):
    source = "import datetime\ndef answer(*, day): return [datetime.date(2025, 1, day), os.getppid()]"
    agent = a_function(tmp_path, source)

    async def main():
        host = Host(Models(ENV | model.env))

        async def call(day):
            async with host.workers.lease(agent) as worker:
                return await worker.call(day=day)

        try:
            first = await call(1)
            with pytest.raises(FunctionError, match="ValueError"):
                await call(32)
            assert await call(2) == ["2025-01-02", first[1]]
        finally:
            await host.close()

    asyncio.run(main())
