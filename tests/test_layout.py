"""The shape that docs/architecture.md describes. `make lint` holds the order of imports."""

import ast
from collections import Counter
from pathlib import Path

GATE = Path(__file__).parents[1] / "gate"
MODULES = {path.relative_to(GATE).as_posix(): ast.parse(path.read_bytes()) for path in GATE.rglob("*.py")}


def modules_with(holds):
    return sorted(name for name, tree in MODULES.items() if any(map(holds, ast.walk(tree))))


def test_no_folder_is_a_heap():
    files = Counter(path.parent for path in GATE.rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert [folder for folder, number in files.items() if number > 20] == []
    assert sorted(path.name for path in GATE.glob("*.py")) == ["__init__.py", "__main__.py", "version.py"]


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, number in names.items() if number > 1] == []


def test_only_conclude_makes_a_conclusion():
    def makes_one(node):
        return isinstance(node, ast.Call) and ast.unparse(node.func) == "Conclusion"

    assert modules_with(makes_one) == ["verdict/conclude.py"]
