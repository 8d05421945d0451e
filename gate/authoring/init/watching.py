"""What an agent that is a prompt watches. This goes by the look of a file, so that it holds where the finders fail."""

import posixpath
import re
from collections.abc import Collection, Iterable

from gate.authoring.init.models import names_a_model
from gate.authoring.init.python.frameworks import MENTIONED
from gate.authoring.init.search import CODE_SUFFIXES, AgentFiles, find_tools
from gate.core.patterns import lazy_re
from gate.spec.readers.files import DATA_SUFFIXES
from gate.spec.readers.source_code import with_imports

_GATES_OWN = lazy_re(r"(^|/)(gate\.yml|gate_agent|promptfoo)")
_CALLS_A_MODEL = (
    r"\b(completions|responses|messages)\s*\.\s*(create|parse|stream)\b|chat/completions|/v1/(messages|responses)"
    r"|generate_?content|\b(stream|generate)(text|object|ui)\b|\b(invoke_?model|converse)\w*\(|\ba?completion\("
    r"|(llm|model|chain|agent|graph)\w*\.a?(invoke|stream|generate|chat|run)\w*\(|\bnew \w*agent\("
    r"|\.a?kickoff\w*\(|\brunner\.run(_sync|_streamed|_async)?\("
    r"""|(from|require\()\s*["'](openai|langchain|@(anthropic-ai|langchain|openai|mastra|google)/)[\w/-]*["']"""
)
_BUILDS_A_PROMPT = (
    r"""\brole["']?\s*[:=]\s*(["'`]|\w*role\.)(system|developer)\b|[(\[]\s*["']system["']\s*,\s*\w*["'`)\]]"""
    r"""|(system|developer)_?(chat)?(prompt|message|instruction|content)|[(,{]\s*["']?(system|instructions?)["']?\s*[:=]"""
    r"""|["'`]\s*(?-i:You are) (an?|the) """
)
_DEFINES_TOOLS = (
    r"""@(\w+\.)?\w*(tool|tool_plain|_function)\b|\b(?!set)\w*tools?\(|\btype["']?\s*[:=]\s*["']function["']|input_?schema"""
    r"""|\b\w*tool(s|_?(def|spec|schema))\w*["']?(: [^=\n]{1,80})? *[:=]\s*[\[{(]|\btools["']?\s*[:=] *\w"""
    r"|function_?declaration|class \w+(\(| extends )[\w.]*tool\b"
)
_TAKES_PART = lazy_re("|".join((_CALLS_A_MODEL, _BUILDS_A_PROMPT, _DEFINES_TOOLS)), re.IGNORECASE)
_LONGEST_WORD = lazy_re(r"\w{200,}")  # Such as encoded data, on which the patterns would be slow.


def model_files(files: AgentFiles) -> list[str]:
    """Those that could set a model. In a part of a package, the rest of the package counts too."""
    folder = files.files.folder
    while posixpath.join(folder, "__init__.py") in files.files.paths and folder:
        folder = posixpath.dirname(folder)
    project = files if folder == files.files.folder else AgentFiles(files.files.snapshot, folder)
    texts = project.texts(*CODE_SUFFIXES, *DATA_SUFFIXES, ".toml")
    found = (path for path, text in texts if names_a_model(text) or _has_a_client(text))
    return [files.near(project.whole(it)) for it in found if not _GATES_OWN.search(it)]


def _has_a_client(text: str) -> bool:
    return bool(MENTIONED.search(text) and re.search(r"(?i)model|llm", text))


def unclaimed(files: AgentFiles, claimed: Collection[str], left_out: Iterable[str] = ()) -> set[str]:
    """The files outside `claimed` that may call a model, hold a prompt or define tools, with all that they use."""
    marked = (path for path, text in files.texts(*CODE_SUFFIXES) if _TAKES_PART.search(_LONGEST_WORD.sub("", text)))
    every = {*marked, *left_out, *(it.path for it in files.prompts), *(it.path for it in find_tools(files))}
    start = [files.whole(it) for it in every if it not in claimed and not _GATES_OWN.search(it)]
    # A page's components would lead to all of the site. One that takes part is marked itself.
    plain = {it for it in files.files.paths if not it.endswith((".tsx", ".jsx"))}
    used = [*map(files.near, with_imports(start, files.files.folder, files.files.snapshot, plain))]
    return {*used, *files.named_in([it for it in used if it.endswith(CODE_SUFFIXES)])}.difference(claimed)


def watch_list(files: AgentFiles, paths: Collection[str]) -> list[str]:
    """A folder's files of one kind become a glob, which also takes in those that are added later."""
    globs: dict[str, list[str]] = {}
    for path in sorted(paths):
        escaped = re.sub(r"[\[{*?]", r"[\g<0>]", path) if files.whole(path) not in files.files.paths else path
        pattern = posixpath.join(posixpath.dirname(path), f"*{posixpath.splitext(path)[1]}")
        can_join = path.endswith(CODE_SUFFIXES) and not re.search(r"[\[{(*?]", posixpath.dirname(path))
        globs.setdefault(pattern if can_join else escaped, []).append(escaped)
    return [it for pattern, own in globs.items() for it in ([pattern] if len(own) > 2 else own)]
