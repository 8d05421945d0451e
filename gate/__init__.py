"""A pull-request gate for LLM agents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gate.agents.replayed import replayed
    from gate.figures.reader import read_figures
    from gate.guard.filters import Classifier, Moderation
    from gate.guard.library import Guard

__all__ = ["Classifier", "Guard", "Moderation", "read_figures", "replayed"]
# Every command imports this package, and few of them need any of these.
_HOMES = {
    "Classifier": "guard.filters",
    "Guard": "guard.library",
    "Moderation": "guard.filters",
    "read_figures": "figures.reader",
    "replayed": "agents.replayed",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'gate' has no attribute {name!r}")
    return getattr(import_module(f"gate.{_HOMES[name]}"), name)
