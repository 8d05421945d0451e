"""Printing to a reader that may have gone, as `head` does."""

import os
import sys

import click


def say(text: str) -> None:
    """Prints if anyone is reading, so that the exit code still gives the verdict."""
    try:
        click.echo(text)
    except BrokenPipeError:
        stop_printing()


def stop_printing() -> None:
    """Python flushes once more as it exits, and would change the exit code if that failed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
