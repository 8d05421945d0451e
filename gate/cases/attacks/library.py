"""Gathers the built-in families, goals and techniques, and the user's own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gate.cases.attacks.format import AttackFile, Family, Goal, Technique
from gate.core.errors import quoted
from gate.core.run import Risk
from gate.spec.readers.files import DATA_SUFFIXES, Files, our_document
from gate.spec.readers.node import Node

_MANUAL = "https://github.com/org/agent-redteam-gate/blob/v1/docs/attacks.md"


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


def own_files(files: Files, globs: Node) -> dict[str, Node]:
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


def extended(library: Library, root: Node) -> Library:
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
