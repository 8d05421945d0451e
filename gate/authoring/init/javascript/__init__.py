"""Finds agents in JavaScript and TypeScript."""

from gate.authoring.init.javascript.finder import find

__all__ = ["find"]
