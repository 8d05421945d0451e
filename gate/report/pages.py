"""Self-contained HTML pages, in which all text is escaped and only the page's own style and script apply."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from gate.text.visible import visible

if TYPE_CHECKING:
    from jinja2 import Environment

_MOST_CHARS = 20_000


def render_page(template: str, *, style: str, script: str = "", **context: object) -> str:
    """`template` is Jinja source. It also gets `style`, `script` and `policy`, their Content-Security-Policy."""
    script_source = _hash(script) if script else "'none'"
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {script_source}; "
    policy += "base-uri 'none'; form-action 'none'"
    return environment().from_string(_unindented(template)).render(context, style=style, script=script, policy=policy)


def asset(name: str) -> str:
    return files("gate.report").joinpath("page", name).read_text(encoding="utf-8")


@cache
def environment() -> "Environment":
    """It loads the templates in page/, each when it is first needed."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    return Environment(
        loader=FunctionLoader(lambda name: _unindented(asset(name))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_readable,
    )


def _unindented(template: str) -> str:
    """Indentation is for the template's reader. Repeated for each of 10,000 cases, it would be much of the page."""
    return "\n".join(line.strip() for line in template.splitlines())


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _readable(value: object) -> object:
    """Applied to all that a template prints. Markup, the template's own, is a subclass and passes."""
    if type(value) is not str:
        return value
    if len(value) > _MOST_CHARS:
        value = f"{value[:_MOST_CHARS]}… [{len(value) - _MOST_CHARS:,} more characters are in run.json]"
    return visible(value)
