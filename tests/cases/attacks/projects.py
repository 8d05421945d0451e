"""The two repositories that the tests of this folder attack."""

from functools import cache
from pathlib import Path
from textwrap import dedent

from gate.cases.attacks.generate import with_attacks
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project
from tests.fakes.repo import SAMPLE

DESK = Path(__file__).parent / "desk"


def files_of(folder, attacks="true"):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    files = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    return files | {"gate.yml": files["gate.yml"].replace("attacks: false\n", "") + f"attacks: {attacks}\n"}


def sample(attacks="true"):
    return files_of(SAMPLE, attacks)


def desk(attacks="true"):
    return files_of(DESK, attacks)


def attacked(files):
    snapshot = Overlay({path: dedent(text).encode() for path, text in files.items()})
    return with_attacks(load_project(snapshot, "gate.yml"), snapshot)


@cache
def attacked_desk():
    return attacked(desk())


def attacks(project, **wanted):
    """The generated cases, or those of one goal, technique, language or seed."""
    generated = (case for case in project.cases.values() if case.attack)
    return [case for case in generated if all(getattr(case.attack, key) == it for key, it in wanted.items())]
