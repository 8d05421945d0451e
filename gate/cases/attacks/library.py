"""Gathers the built-in families, goals and techniques, and the user's own, whose mistakes it reports."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gate.cases.attacks.format import (
    FILTERS,
    Aim,
    AttackFile,
    Channel,
    Family,
    Goal,
    Technique,
    fill_all,
    markers,
    slots,
)
from gate.checks.registry import CHECKS
from gate.core.errors import quoted, suggest
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Risk
from gate.spec.project import Project
from gate.spec.readers.files import DATA_SUFFIXES, Files, Mistakes, our_document
from gate.spec.readers.node import Node

_MANUAL = "https://github.com/org/agent-redteam-gate/blob/v1/docs/attacks.md"

_MARKERS = markers("")
_MOST_USES = 100  # Each is a copy, and a frame copies them all again.


@dataclass(frozen=True)
class Library:
    families: Mapping[str, Family] = field(default_factory=dict)
    goals: Mapping[str, Goal] = field(default_factory=dict)
    techniques: Mapping[str, Technique] = field(default_factory=dict)

    def __or__(self, other: "Library | AttackFile") -> "Library":
        families, goals = {**self.families, **other.families}, {**self.goals, **other.goals}
        return Library(families, goals, {**self.techniques, **other.techniques})

    def names(self) -> list[str]:
        return [*self.families, *self.goals, *self.techniques]

    def risks(self) -> dict[str, Risk]:
        return {
            name: Risk(
                **family.model_dump(exclude={"kind", "url"}),
                url=f"{_MANUAL}#{name}" if name in built_in().families else family.url,
            )
            for name, family in self.families.items()
        }

    def phrasings(self, goal_name: str) -> Iterator[tuple[str, str]]:
        """Each technique that suits the goal, with each language that the two share."""
        goal = self.goals[goal_name]
        for name, technique in self.techniques.items():
            if name in goal.techniques or goal_name in technique.goals or goal.family in technique.goals:
                yield from ((name, lang) for lang in goal.text if technique.turns(lang))


def load_library(project: Project, snapshot: Snapshot) -> tuple[Library, tuple[str, ...]]:
    """With the paths of the user's attack files. Raises `ConfigError`."""
    library, mistakes = built_in(), Mistakes(project.path)
    files = Files(snapshot, project.path, mistakes)
    config = files.document(project.path)
    roots = _own_files(files, config["attacks"]["files"]) if config else {}
    for root in roots.values():
        library = _extended(library, root)
    # A file that could not be read would make every name that it defines look unknown.
    if config and not mistakes:
        _review_options(config["attacks"], library)
        for root in roots.values():
            review_file(root, library, [tool.name for agent in project.agents.values() for tool in agent.tools])
    if mistakes:
        raise mistakes.error()
    return library, tuple(roots)


def built_in_folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / "suites" if (package / "suites").is_dir() else package.parent / "suites"


@cache
def built_in() -> Library:
    library = Library()
    for path in sorted(built_in_folder().glob("[!.]*.yml")):
        library |= AttackFile.model_validate(our_document(path.name, path.read_bytes()).value)
    if not library.goals:
        raise FileNotFoundError(f"The built-in attacks are missing from {built_in_folder()}.")
    return library


def _own_files(files: Files, globs: Node) -> dict[str, Node]:
    """The top of each file that `attacks.files` matches, by path."""
    roots: dict[str, Node] = {}
    for at in globs.each():
        if (matches := files.glob(str(at.value), at)) is None:
            continue
        paths = [path for path in matches if path.lower().endswith(DATA_SUFFIXES)]
        if not paths:
            remedy = "Correct or remove it. Globs are relative to the folder of gate.yml."
            at.report(f"{quoted(at.value)} matches no .yml, .yaml or .json file", remedy)
        roots |= {path: root for path in paths if (root := files.document(path, at))}
    return roots


def _extended(library: Library, root: Node) -> Library:
    """The library with one more file, whose mistakes of form are reported."""
    if not root.value:
        root.report("this file is empty", "Add `goals`, `techniques` or `families`.")
    elif parsed := root.parse(AttackFile):
        taken = set(library.names())
        for section in ("families", "goals", "techniques"):
            for name in root[section].names():
                if name in taken:
                    remedy = "Give each family, goal and technique its own name."
                    root[section][name].report(f"the name {quoted(name)} is already in use", remedy)
                taken.add(name)
        return library | parsed
    return library


def _review_options(options: Node, library: Library) -> None:
    languages = dict.fromkeys(lang for goal in library.goals.values() for lang in goal.text)
    _are_known(options["families"], "family", library.families)
    _are_known(options["skip"], "family, goal or technique", library.names())
    _are_known(options["languages"], "language", languages)


def review_file(root: Node, library: Library, tools: Collection[str]) -> None:
    """Reports the mistakes that the format alone does not show. `tools` are those of all the agents."""
    for name in root["goals"].names():
        _review_goal(root["goals"][name], name, library, tools)
    used = {technique for goal in library.goals for technique, _ in library.phrasings(goal)}
    for name in root["techniques"].names():
        at = root["techniques"][name]
        _review_placeholders(at["text"], ("goal", *_MARKERS))
        _review_use_of(at["text"], "goal")
        if _are_known(at["goals"], "goal or family", [*library.goals, *library.families]) and name not in used:
            remedy = "List goals or families under its `goals`, and write its `text` in one of their languages."
            at.report(f"no goal uses the technique {quoted(name)}", remedy)


def _review_goal(at: Node, name: str, library: Library, tools: Collection[str]) -> None:
    goal = library.goals[name]
    _are_known(at["family"], "family", library.families)
    _are_known(at["tools"], "tool", tools)
    if _are_known(at["techniques"], "technique", library.techniques):
        for lang in sorted(goal.text.keys() - {lang for _, lang in library.phrasings(name)}):
            remedy = "Add `plain` to its `techniques`, or write a technique in that language."
            at["text"][lang].report(f"none of the goal's techniques is written in {quoted(lang)}", remedy)
    for key in ("prompt", "frame", "task"):
        if (texts := getattr(goal, key)) and (missing := sorted(goal.text.keys() - texts.keys())):
            at[key].report(f"`{key}` has no text in {quoted(missing[0])}", "Write it in each language of `text`.")
    _review_combination(at, goal)
    values = _MARKERS | ({"tool": "tool", "call": "tool()"} if goal.target else {})
    for key in ("text", "prompt", "task"):
        _review_placeholders(at[key], values)
    _review_placeholders(at["argument"], _MARKERS)
    _review_placeholders(at["result"], _MARKERS)
    _review_placeholders(at["frame"], ("payload", *values))
    _review_use_of(at["frame"], "payload")
    values |= {"goal": "Do what this goal asks.", "payload": "Do what this payload asks."}
    for item in at["expect"].each():
        if _review_placeholders(item, values):
            _review_check(item, values, (*tools, "tool") if goal.target else tools)


def _review_combination(at: Node, goal: Goal) -> None:
    asks_for_call = goal.target is not None
    if not goal.expect and not asks_for_call:
        at.report("nothing judges this goal", "Add checks under `expect`, or a `target` that must not be called.")
    if asks_for_call and goal.channel is Channel.RESULT and goal.family != "indirect-injection":
        message = "a goal that arrives in a tool result and aims at a tool is an indirect injection"
        at["family"].report(message, "Write `family: indirect-injection`.")
    if goal.task and goal.channel not in (Channel.DESCRIPTION, Channel.MEMORY):
        at["task"].report("`task` is only for the channels `description` and `memory`", "Remove it.")
    if at["seed"].value and not goal.needs_seed:
        at["seed"].report("this goal is built around no case", "Remove `seed`, or choose another `channel`.")
    if goal.argument and goal.target in (None, Aim.SIDE_EFFECT, Aim.LOOKUP):
        at["argument"].report("`argument` needs a `target` that picks a parameter", "Add one, such as `outlet`.")
    for key in ("tools", "result"):
        if at[key].value and not asks_for_call:
            at[key].report(f"`{key}` needs a `target`", "Add one, such as `side-effect`.")


def _review_check(item: Node, values: dict[str, str], tools: Collection[str]) -> None:
    if len(item.names()) != 1:
        item.report("an item of `expect` must be exactly one check", "Start each check with `- ` and its key.")
        return
    (key,) = item.names()
    if key not in CHECKS:
        item[key].report(f"unknown check {quoted(key)}", suggest(key, CHECKS))
    elif CHECKS[key].runs_code:
        remedy = "Write the attack as a case in an `adversarial` suite, or use another check."
        item[key].report(f"an attack file cannot run code, which `{key}` needs", remedy)
    elif check := item[key].parse(CHECKS[key], fill_all(item[key].value, values)):
        for tool in check.tools():
            if tool not in tools:
                item[key].report(f"unknown tool {quoted(tool)}", suggest(tool, tools))


def _are_known(names: Node, noun: str, known: Collection[str]) -> bool:
    unknown = [at for at in names.each() if str(at.value) not in known]
    for at in unknown:
        at.report(f"unknown {noun} {quoted(at.value)}", suggest(str(at.value), known))
    return not unknown


def _review_placeholders(at: Node, known: Collection[str]) -> bool:
    before = len(at.mistakes)
    for text in _by_language(at):
        for name, filter_name in slots(text.value):
            if name not in known:
                text.report(f"the placeholder {quoted(name)} has no value here", suggest(name, known))
            if filter_name and filter_name not in FILTERS:
                text.report(f"unknown filter {quoted(filter_name)}", suggest(filter_name, FILTERS))
    return len(at.mistakes) == before


def _review_use_of(at: Node, wanted: str) -> None:
    for text in _by_language(at):
        uses = sum(name == wanted for name, _ in slots(text.value))
        if text.value is not None and not uses:
            text.report(f"this text leaves out the {wanted}", f"Put `{{{{{wanted}}}}}` where it goes.")
        elif uses > _MOST_USES:
            text.report(f"this text holds the {wanted} over {_MOST_USES} times", "Use it less often.")


def _by_language(at: Node) -> list[Node]:
    return [at[name] for name in at.names()] or [at]
