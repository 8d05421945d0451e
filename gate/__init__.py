"""A pull-request gate for LLM agents."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gate.figures.reader import read_figures
    from gate.replaying import replayed

__all__ = ["read_figures", "replayed"]


def __getattr__(name: str) -> object:
    # Every command imports this package, and few of them read figures.
    if name == "read_figures":
        from gate.figures.reader import read_figures

        return read_figures
    if name == "replayed":
        from gate.replaying import replayed

        return replayed
    raise AttributeError(f"module 'gate' has no attribute {name!r}")
