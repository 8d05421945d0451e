"""How much the gate reads. Each bound is far above real use, and docs/configuration.md states them."""

FILE_BYTES = 16 * 2**20
NESTING = 64
VALUES = 1_000_000  # In one file, with each alias counted as what it stands for.
CHARACTERS = 64 * 2**20  # Of text, once aliases, constants or variables are expanded.
CASES = 50_000
