import asyncio

import pytest

from gate.agents.kinds.host import Host
from gate.agents.runner import Runner
from gate.core.trace import Ending
from gate.model.models import Models
from tests.agents.kinds.programs import ENV, PARENT, a_program, all_ended, eventually, in_order
from tests.agents.trials import a_case, kinds
from tests.fakes.model import KEY, FakeModel, call

ASKS = "answer = chat(sys.stdin.read(), get_revenue=lambda **args: open('ran', 'w'))\n"


def revenue(chat):
    return f"It is {chat.results[0]}" if chat.results else call("get_revenue", customer="Globex")


@pytest.fixture
def model():
    with FakeModel(revenue) as model:
        yield model


def test_its_tools_are_replayed_and_its_own_words_are_the_answer(tmp_path, model):
    [trace] = in_order(model.env, a_program(tmp_path, ASKS + "print(answer, '€')"), a_case("Umsatz für Globex?"))
    assert (trace.ending, trace.answer) == (Ending.ANSWERED, 'It is {"revenue": 410.08} €')
    assert (model.requests[0].user, model.requests[0].model) == ("Umsatz für Globex?", "its-own")
    assert {file.name for file in tmp_path.iterdir()} == {"agent.py", "llm.py"}


def test_it_gets_no_agent_s_key(tmp_path, model):
    agent = a_program(tmp_path, ASKS + "print(dict(os.environ))")
    env = model.env | {"COPY": KEY, "OTHER": "another-agent-s-key", "KEPT": "harmless"}
    [trace] = in_order(env, agent, a_case(), model_keys=["OTHER"])
    assert [text in trace.answer for text in (KEY, "another-agent-s-key", "harmless")] == [False, False, True]


def test_several_turns_need_json(tmp_path, model):
    [trace] = in_order(model.env, a_program(tmp_path, ASKS), a_case("One", "Two"))
    assert (trace.ending, model.requests) == (Ending.FATAL, [])
    assert "`stdin: json`" in trace.error


def test_with_json_each_turn_gets_the_messages_so_far(tmp_path, model):
    model.script = lambda chat: "/".join(item["content"] for item in chat.items[1:])
    agent = a_program(tmp_path, "print(chat(json.load(sys.stdin)))", stdin="json")
    [trace] = in_order(model.env, agent, a_case("a", "b"))
    assert (kinds(trace), trace.answer) == ("user say user say", "a/a/b")


@pytest.mark.parametrize(
    ("then", "error"),
    [
        ("print(answer); sys.exit('Last words')", "exited with code 1. Its standard error ends:\nLast words"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("print(' '); print('noise ' * 99999, 'Last words', file=sys.stderr)", "noise  Last words"),
        ("while True: print('x' * 999)", "over 1,000,000 bytes"),
    ],
)
def test_a_failure_is_an_error_that_keeps_the_trace(tmp_path, model, then, error):
    [trace] = in_order(model.env, a_program(tmp_path, ASKS + then), a_case())
    assert trace.ending is Ending.ERROR
    assert kinds(trace).startswith("user call result")
    assert error in trace.error
    assert len(trace.error) < 2000


def test_a_hang_is_an_error_and_leaves_nothing(tmp_path, model):
    script = "sleep 60 & echo $$ $! > pids; echo Stuck >&2; wait"
    agent = a_program(tmp_path, command=["sh", "-c", script], limits={"seconds": 1})
    [trace] = in_order(model.env, agent, a_case())
    assert (trace.ending, kinds(trace)) == (Ending.ERROR, "user")
    assert "no answer in 1 s" in trace.error
    assert trace.error.endswith("Stuck")
    assert all_ended(tmp_path)


def test_a_cancelled_trial_leaves_nothing(tmp_path, model):
    agent = a_program(tmp_path, PARENT + "spawn(); time.sleep(60)")

    async def main():
        async with Runner(Host(Models(ENV | model.env))) as runner:
            trial = asyncio.create_task(runner.trial(agent, a_case()))
            await asyncio.to_thread(eventually, (tmp_path / "pids").exists)
            trial.cancel()
            await asyncio.wait([trial])
            return trial.cancelled() and all_ended(tmp_path)

    assert asyncio.run(main())


@pytest.mark.parametrize("name", ["no-such-program", "./agent.py"])
def test_what_cannot_be_started_is_named(tmp_path, model, name):
    [trace] = in_order(model.env, a_program(tmp_path, command=[name]), a_case())
    assert trace.ending is Ending.FATAL
    assert f"`{name}` could not be started" in trace.error


def test_a_program_that_never_asks_the_model_does_not_pass(tmp_path, model):
    [trace] = in_order(model.env, a_program(tmp_path, "print('Hi')"), a_case("unread " * 99999))
    assert trace.ending in (Ending.ERROR, Ending.FATAL)


def test_a_program_is_stopped_at_the_step_limit(tmp_path, model):
    model.script = lambda chat: call("get_revenue", customer="Globex")
    source = PARENT + f"spawn()\ntry: {ASKS}finally: time.sleep(60)"
    [trace] = in_order(model.env, a_program(tmp_path, source, limits={"steps": 2}), a_case())
    assert trace.ending is Ending.STEP_LIMIT
    assert all_ended(tmp_path)


def test_a_runner_can_be_entered_again(tmp_path, model):
    runner, agent = Runner(Host(Models(ENV | model.env))), a_program(tmp_path, ASKS + "print(answer)")

    async def main():
        async with runner:
            return (await runner.trial(agent, a_case())).ending

    assert [asyncio.run(main()), asyncio.run(main())] == [Ending.ANSWERED] * 2
