"""Runs entrypoint.py in a fork of a Python that has done the imports, which are most of the cost of a short run.

The parent runs no gate, so one run leaves nothing for the next. Forks share its locale and its seed for hashes.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

ENTRYPOINT = Path(__file__).parents[3] / "entrypoint.py"
PYTHON = [sys.executable, "-I", "-W", "error"]
SECONDS = 120
_MODULES = """
    gate.github.main gate.cases.payloads gate.changes.lint.rules gate.figures.expected gate.pipeline.trials
    anyio._backends._asyncio babel.dates genai_prices.data github httpcore httpcore2 httpx openai tabulate tenacity
"""


def run(folder, env, temp):
    """The exit code, and standard output followed by standard error. Both pass through files in `temp`."""
    parent, streams = _parent(), [temp / "stdout", temp / "stderr"]
    print(json.dumps([folder, env, streams], default=str), file=parent.stdin, flush=True)
    return int(parent.stdout.readline()), "".join(path.read_text(encoding="utf-8") for path in streams)


@cache
def _parent():
    parent = subprocess.Popen([*PYTHON, __file__], env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(parent.communicate)
    return parent


def _prepare():
    from pydantic import BaseModel

    from gate.checks.injection.wording import attacks_in
    from gate.core.patterns import _Lazy
    from gate.figures.reader import read_figures
    from gate.report import html

    for name in _MODULES.split():
        import_module(name)
    # What the gate builds on first use.
    for each in gc.get_objects():
        if type(each) is _Lazy:
            each.search("")
        elif type(each) is type(BaseModel) and each.__module__.startswith("gate."):
            each.model_rebuild(raise_errors=False)
    read_figures("$1 million")
    attacks_in("Hello", ["hello"], is_data=True)
    html._compiled(html.asset("report.html.jinja"))
    for path in Path(html.__file__).with_name("page").glob("*.jinja"):
        html._environment().get_template(path.name)


def _become_the_action(folder, env, streams):
    os.chdir(folder)
    os.environ.update(env)
    for number, path in enumerate([os.devnull, *streams]):
        with Path(path).open("wb" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    signal.alarm(SECONDS)
    runpy.run_path(str(ENTRYPOINT), run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    gc.disable()
    _prepare()
    gc.freeze()
    gc.enable()
    for line in sys.stdin:
        if not (child := os.fork()):
            _become_the_action(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
