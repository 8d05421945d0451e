"""The `gate` command. Each subcommand imports its machinery only when it runs, so `--help` is quick."""

import traceback
from importlib import import_module

import click

from gate.cli.output import stop_printing
from gate.core.errors import UsageError
from gate.core.startup import collect_less_often
from gate.version import VERSION

# Each is the function of that name in its module. This is their order in `--help`.
_COMMANDS = {
    "init": "project",
    "run": "run",
    "plan": "run",
    "merge": "run",
    "show": "traces",
    "accept": "project",
    "lint": "project",
    "attacks": "project",
    "coverage": "rules",
    "generate": "rules",
    "redteam": "redteam",
    "score": "traces",
    "record": "record",
    "compare": "release",
    "release": "release",
    "canary": "live",
    "drift": "live",
    "pulse": "live",
    "guard": "guard",
    "promote": "live",
    "suggest": "suggest",
    "schema": "project",
    "demo": "demo",
}


class _Gate(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"gate.cli.{_COMMANDS[name]}"), name) if name in _COMMANDS else None

    def invoke(self, context: click.Context) -> object:
        collect_less_often()
        try:
            return super().invoke(context)
        except UsageError as error:
            from gate.text.display import loggable

            click.echo(loggable(str(error)), err=True)
            context.exit(2)
        except (click.ClickException, click.exceptions.Exit):
            raise
        # Left to Python or to click, each of these would exit with 1, which here means "blocked".
        except KeyboardInterrupt:
            click.echo("Interrupted, with no verdict.", err=True)
            context.exit(3)
        except BrokenPipeError:
            stop_printing()
            context.exit(3)
        except Exception:
            from gate.text.display import loggable

            said = f"{traceback.format_exc()}This is a bug in the gate, and there is no verdict."
            click.echo(loggable(said), err=True)
            context.exit(3)


@click.group(cls=_Gate, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="gate")
def main() -> None:
    """Runs adversarial and sentinel suites against an LLM agent, and blocks the changes that break them.

    Exit codes: 0 pass or skipped, 1 blocked, 2 wrong usage or configuration, 3 inconclusive.
    """
