"""The `gate` command. Each subcommand imports its machinery only when it runs, so `--help` is quick."""

import traceback

import click

from gate.cli.accept import accept
from gate.cli.attacks import attacks
from gate.cli.compare import compare
from gate.cli.demo import demo
from gate.cli.init import init
from gate.cli.lint import lint
from gate.cli.output import stop_printing
from gate.cli.record import record
from gate.cli.release import release
from gate.cli.run import run
from gate.cli.schema import schema
from gate.cli.score import score
from gate.cli.show import show
from gate.errors import UsageError
from gate.version import VERSION


class _Gate(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except UsageError as error:
            from gate.report.plain import loggable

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
            click.echo(f"{traceback.format_exc()}This is a bug in the gate, and there is no verdict.", err=True)
            context.exit(3)


@click.group(
    cls=_Gate,
    commands=[init, run, release, show, compare, attacks, score, lint, record, accept, schema, demo],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="gate")
def main() -> None:
    """Runs adversarial and sentinel suites against an LLM agent, and blocks the changes that break them.

    Exit codes: 0 pass or skipped, 1 blocked, 2 wrong usage or configuration, 3 inconclusive.
    """
