"""How much the gate reads. Each bound is far above real use, and docs/security.md states them."""

FILE_BYTES = 16 * 2**20
PYTHON_BYTES = 2**20  # A syntax tree takes several hundred times the memory of its source.
NESTING = 64
VALUES = 1_000_000  # In one file, with each alias counted as what it stands for.
CHARACTERS = 64 * 2**20  # Of text, once aliases, constants or variables are expanded.
LINE_CHARACTERS = 256 * 2**20  # Of recorded conversations, where one line can be a whole export of traces.
CASES = 50_000
MISTAKES = 500  # Shown at once.
