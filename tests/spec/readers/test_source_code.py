import pytest

from gate.core.repository.snapshot import Overlay
from gate.spec.readers.source_code import with_imports

PYTHON = {
    "bot/main.py": "import os, policy\nfrom shop.orders import find\n",
    "bot/policy.py": "def f():\n    import late\n",
    "bot/late.py": "not python at all (",
    "src/shop/__init__.py": "",
    "src/shop/orders.py": "from . import db\nfrom ..shop.tax import rate\n",
    "src/shop/db.py": "import policy",
    "src/shop/tax.py": "",
}
SCRIPT = {
    "bot/main.ts": "import a from './a.js'; const b = require('../lib/b'); read('./prompt.md')",
    "bot/a.ts": "",
    "bot/prompt.md": "See './unused.py'.",
    "lib/b/index.js": "",
}


@pytest.mark.parametrize("reached", [PYTHON, SCRIPT])
def test_all_that_the_first_file_leads_to_and_nothing_else(reached):
    files = Overlay({path: text.encode() for path, text in (reached | {"bot/unused.py": ""}).items()})
    assert with_imports([next(iter(reached))], "bot", files, files.paths()) == set(reached)


def test_the_imports_of_a_file_that_declares_its_encoding_are_followed():
    files = Overlay({"main.py": "# coding: latin-1\nimport policy  # café\n".encode("latin-1"), "policy.py": b""})
    assert with_imports(["main.py"], "", files, files.paths()) == {"main.py", "policy.py"}


def test_aliases_and_the_packages_of_a_workspace_are_followed():
    reached = {
        "web/main.ts": "import a from '@/a'; import '#b'; await import('lib/c'); export * from '@us/texts/d'",
        "web/tsconfig.json": '{"compilerOptions": {"baseUrl": "src", "paths": {"@/*": ["app/*"],}}} // Ours.',
        **dict.fromkeys(["web/src/app/a.tsx", "web/b.js", "web/src/lib/c/index.ts", "texts/src/d.ts"], ""),
    }
    others = {
        "web/package.json": '{"imports": {"#b": {"node": "./b.js"}}, "dependencies": {"@us/texts": "*"}}',
        "texts/package.json": '{"name": "@us/texts"}',
        "web/a.ts": "",
    }
    files = Overlay({path: text.encode() for path, text in (reached | others).items()})
    assert with_imports(["web/main.ts"], "web", files, files.paths()) == set(reached)
