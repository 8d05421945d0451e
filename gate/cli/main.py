"""The `gate` command. Each subcommand imports its machinery only when it runs, so `--help` is quick."""

import traceback
from importlib import import_module

import click

from gate.cli.output import stop_printing
from gate.core.errors import UsageError
from gate.core.startup import collect_less_often
from gate.version import VERSION

# As `--help` lists them. Each is the function of that name in its module.
_SECTIONS = {
    "Everyday commands": {
        "demo": "demo",
        "init": "project",
        "run": "run",
        "plan": "run",
        "show": "traces",
        "accept": "project",
    },
    "Find what is not tested": {"coverage": "rules", "generate": "rules", "redteam": "redteam"},
    "Work on suites and prompts": {
        "lint": "project",
        "attacks": "project",
        "record": "record",
        "promote": "live",
        "suggest": "suggest",
        "compare": "release",
        "schema": "project",
        "merge": "run",
    },
    "After the merge": {
        "release": "release",
        "canary": "live",
        "drift": "live",
        "pulse": "live",
        "score": "traces",
        "guard": "guard",
    },
}
_COMMANDS = {name: module for section in _SECTIONS.values() for name, module in section.items()}


class _Gate(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"gate.cli.{_COMMANDS[name]}"), name) if name in _COMMANDS else None

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = ((name, self.get_command(context, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:8}", it.get_short_help_str(formatter.width)) for name, it in commands if it]
                )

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
