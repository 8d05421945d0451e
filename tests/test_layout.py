"""The shape that docs/architecture.md describes. `make lint` holds the order of imports."""

import ast
from collections import Counter
from pathlib import Path

GATE = Path(__file__).parents[1] / "gate"


def nodes():
    """Each node of the source, with the name of its file."""
    for path in sorted(GATE.rglob("*.py")):
        name = path.relative_to(GATE).as_posix()
        yield from ((name, node) for node in ast.walk(ast.parse(path.read_bytes())))


def modules_with(holds):
    return sorted({name for name, node in nodes() if holds(node)})


def test_no_folder_is_a_heap():
    files = Counter(path.parent for path in GATE.rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert [folder for folder, number in files.items() if number > 20] == []
    assert sorted(path.name for path in GATE.glob("*.py")) == ["__init__.py", "__main__.py", "version.py"]


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in nodes() if isinstance(node, ast.ClassDef))
    assert [name for name, number in names.items() if number > 1] == []


def test_only_conclude_makes_a_conclusion():
    def makes_one(node):
        return isinstance(node, ast.Call) and ast.unparse(node.func) == "Conclusion"

    assert modules_with(makes_one) == ["verdict/conclude.py"]
