"""Variants of an agent, side by side in five dimensions. No I/O."""
