import asyncio
import os
import signal
import subprocess
import sys

import pytest

from gate.workers.process import Launch, Processes
from tests.agents.kinds.programs import ENV, PARENT, all_ended, eventually

HANGS = PARENT + "spawn(); print('up', flush=True); time.sleep(60)"
GATE = """
import asyncio, pathlib, sys
from gate.workers.process import Launch, Processes

async def main():
    processes = Processes()
    await processes.start(Launch((sys.executable, "-c", sys.argv[1]), pathlib.Path(sys.argv[2]), {}), 100)
    await asyncio.sleep(60)

asyncio.run(main())
"""
FORKING_GATE = """
import asyncio, pathlib, sys
from gate.workers.pool import ForgetfulWorker, worker_command
from gate.workers.process import Launch, Processes

async def main():
    pathlib.Path(sys.argv[2], "agent.py").write_text(f"def answer(): exec({sys.argv[1]!r}, {{}})")
    launch = Launch(worker_command("agent:answer", {}), pathlib.Path(sys.argv[2]), {})
    await ForgetfulWorker("agent:answer", await Processes().start(launch, 1000)).call()

asyncio.run(main())
"""
CHECKING_GATE = """
import marshal, sys
from gate.checks.python_host import CheckWorker

source = f"import os; os.chdir({sys.argv[2]!r})\\n{sys.argv[1]}"
CheckWorker(60).call(marshal.dumps(compile(source, "checks.py", "exec")), "check", {}, {})
"""


def with_child(folder, source, use):
    async def main():
        processes = Processes()
        try:
            return await use(await processes.start(Launch((sys.executable, "-c", source), folder, ENV), 100))
        finally:
            await processes.close()

    return asyncio.run(main())


def test_closing_ends_the_whole_group(tmp_path):
    assert with_child(tmp_path, HANGS, lambda child: child.line()) == b"up"
    assert all_ended(tmp_path)


def test_a_helper_that_holds_the_pipes_neither_delays_the_answer_nor_stays(tmp_path):
    source = PARENT + "spawn(); print('done')"
    assert with_child(tmp_path, source, lambda child: asyncio.wait_for(child.output(), 30)) == b"done\n"
    assert all_ended(tmp_path)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("source", [GATE, FORKING_GATE, CHECKING_GATE], ids=["program", "fork", "check"])
def test_nothing_outlives_a_gate_that_is_killed(tmp_path, source, how):
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", source, HANGS, tmp_path], env=env) as gate:
        has_started = eventually((tmp_path / "pids").exists)
        gate.send_signal(how)
    assert has_started
    assert all_ended(tmp_path)
