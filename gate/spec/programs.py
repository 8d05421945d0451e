"""The formats that point the gate at the user's own code: a function, an HTTP endpoint, a real tool."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gate.core.errors import Problem, quoted
from gate.core.frozen import OneOrMany, Section, Text, Word
from gate.core.patterns import lazy_re

VARIABLE = lazy_re(r"\$\{(\w+)\}")


def _function(target: str) -> str:
    if not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", target):
        raise Problem(f"{quoted(target)} does not name a function", "Write `package.module:function`.")
    return target


def _arguments(command: object) -> object:
    if isinstance(command, str):
        raise Problem("a command is a list of arguments, and no shell reads it", "Write it like `[python, agent.py]`.")
    return command


def _address(url: str) -> str:
    if not re.match(r"https?://\S|\$\{\w+\}", url, re.IGNORECASE):
        raise Problem(f"{quoted(url)} is not an http or https address", "Write it in full, or as `${VARIABLE}`.")
    return url


Function = Annotated[Word, AfterValidator(_function)]
Command = Annotated[tuple[Text, ...], BeforeValidator(_arguments), Field(min_length=1)]


class Http(Section):
    """An endpoint. `${NAME}` in its address or a header stands for that environment variable."""

    url: Annotated[Word, AfterValidator(_address)]
    headers: dict[str, Text] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _bare_address(cls, value: object) -> object:
        return {"url": value} if isinstance(value, str) else value

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(sorted({name for text in (self.url, *self.headers.values()) for name in VARIABLE.findall(text)}))


class Deployment(Http):
    """A deployed agent."""

    body: Any = None  # JSON in which `{{input}}` and `{{messages}}` are filled in. By default, `{messages: [...]}`.
    answer: Word | None = None  # A dotted path into the reply.
    attacks: bool = False  # Its tools are live, so built-in attacks have to be asked for.


class ToolEndpoint(Http):
    method: Literal["GET", "POST"] = "POST"


class RealTool(Section):
    """Where a tool really runs. Only tool-level suites and `gate record` go there."""

    python: Function | None = None
    url: ToolEndpoint | None = None
    mcp: Command | None = None  # Starts a server that speaks on standard input and output.
    mcp_url: Http | None = None
    name: Word | None = None  # What an MCP server calls it, where that differs.
    returns: dict[str, Any] | None = None  # A JSON Schema that every response must fit.
    watch: OneOrMany[Word] = ()
    env: dict[str, Text] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _runs_in_one_place(self) -> Self:
        exactly_one(self, "python", "url", "mcp", "mcp_url")
        return self

    @property
    def endpoint(self) -> Http | None:
        return self.url or self.mcp_url


def exactly_one(section: Section, *keys: str) -> None:
    given = [key for key in keys if getattr(section, key)]
    if len(given) != 1:
        problem = f"it has both `{given[0]}` and `{given[1]}`" if given else "it does not say what to run"
        raise Problem(problem, f"Give exactly one of {', '.join(f'`{key}`' for key in keys)}.")
