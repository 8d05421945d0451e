"""`gate init`."""

import os
import re
from pathlib import Path

import click

from gate.cli.output import say


@click.command()
@click.option(
    "--model", metavar="NAME", help="The model of agents that are prompts. By default, one that the code names."
)
@click.option("--owner", metavar="@NAME", help="The user or team that reviews changes to the gate, for CODEOWNERS.")
def init(model: str | None, owner: str | None) -> None:
    """Find the agents in this folder, and write what the gate needs. Overwrites nothing."""
    from gate.authoring.init.setup import Setup
    from gate.authoring.init.workspace import FileWriter
    from gate.cli.checkout import Checkout
    from gate.text.display import loggable

    if owner is not None and not re.fullmatch(r"[\w.+-]*@[\w./-]+", owner):
        raise click.UsageError("--owner must be @user, @org/team or an email address.")
    checkout = Checkout.around(Path("gate.yml"))
    workspace = FileWriter(checkout.root, checkout.repository)
    project, found, advice = Setup(workspace, checkout.snapshot(), checkout.config, model, owner).run()
    keys = {agent.model.api_key_env for agent in project.agents.values() if agent.calls_a_model}
    steps = [*(f"export {key}=..." for key in sorted(keys) if not os.environ.get(key)), "gate run"]
    parts = [found, workspace.report, ["To do:", *_indented(advice)], ["Next:", *_indented(steps)]]
    say(loggable("\n\n".join("\n".join(lines) for lines in parts if lines)))


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]
