import re
import subprocess
import sys

import pytest

from gate.core.patterns import lazy_re, lazy_regex


def python(source):
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True).stdout.split()


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = lazy_re("(")
    with pytest.raises(re.error):
        broken.search("text")


def test_lazy_patterns_keep_their_flags_and_their_library():
    assert lazy_re("a+", re.IGNORECASE).findall("Aa b a") == ["Aa", "a"]
    assert lazy_regex(r"\p{Sc}").sub("", "€5") == "5"


def test_cycles_are_still_collected_after_start_up():
    source = """
import gc, weakref
from gate.core.startup import collect_less_often
collect_less_often()
kept = [[] for _ in range(250_000)]
class Cycle: pass
cycle = Cycle()
cycle.itself, seen = cycle, weakref.ref(cycle)
del cycle
kept += [[] for _ in range(30_000)]
print(seen(), gc.get_freeze_count())
"""
    assert python(source) == ["None", "0"]


@pytest.mark.parametrize(
    ("source", "unwanted"),
    [
        ("from gate.cli.main import main; main(['--help'], standalone_mode=False)", {"pydantic", "asyncio", "yaml"}),
        (
            "import gate.cli.jobs, gate.github.main",
            {"asyncio", "jinja2", "babel", "jsonschema", "github", "httpx", "regex"},
        ),
        ("import gate.github.main", {"gate.verdict.decide", "gate.model.formats.base", "gate.checks.calls"}),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(source, unwanted):
    loaded = set(python(f"{source}; import sys; print(*('loaded:' + name for name in sys.modules))"))
    never = {"openai", "httpx2", "aiohttp", "genai_prices", "mcp", "opentelemetry", "psycopg"}
    assert "loaded:gate" in loaded
    assert not loaded & {f"loaded:{name}" for name in unwanted | never}
