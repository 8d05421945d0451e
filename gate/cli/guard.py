"""`gate guard`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.core.errors import ConfigError, UsageError, quoted, suggest

if TYPE_CHECKING:
    from gate.guard.server import GuardServer
    from gate.guard.settings import GuardConfig
    from gate.guard.shield import RulesFor


@click.command()
@click.option("--config", type=click.Path(exists=True, path_type=Path), help="A gate.yml whose `guard` section to use.")
@click.option("--mode", type=click.Choice(["block", "report"]), help="In place of `guard.mode`, which is `block`.")
@click.option("--calls", type=click.Choice(["block", "report"]), help="In place of `guard.calls`, which is `report`.")
@click.option("--agent", metavar="NAME", help="Whose `always` checks hold. Default: known by prompt or tools.")
@click.option("--upstream", metavar="URL", help="The model's address, for OpenAI's APIs. Default: OPENAI_BASE_URL.")
@click.option("--anthropic-upstream", metavar="URL", help="The same for Anthropic's. Default: ANTHROPIC_BASE_URL.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 takes a free one.")
def guard(
    config: Path | None,
    mode: str | None,
    calls: str | None,
    agent: str | None,
    upstream: str | None,
    anthropic_upstream: str | None,
    host: str,
    port: int,
) -> None:
    """Screen a program's traffic to its model.

    Serves the Chat Completions, Responses and Messages APIs in front of a real model, until it is stopped. The
    program's own key is passed on. Prints a line of JSON for each text or tool call in which it finds something.
    """
    import asyncio
    import json

    from gate.guard.server import GuardServer
    from gate.guard.shield import guard_from
    from gate.model.formats.base import OPENAI
    from gate.model.formats.messages import ANTHROPIC
    from gate.model.formats.registry import PROVIDERS
    from gate.text.display import loggable_json

    settings, rules_for = _settings(
        config, agent, {key: it for key, it in {"mode": mode, "calls": calls}.items() if it}
    )
    given = {OPENAI: upstream, ANTHROPIC: anthropic_upstream}
    upstreams = {each: _address(given.get(each), each.address_variable, each.default_address) for each in PROVIDERS}
    screens = guard_from(settings, {**os.environ, OPENAI.address_variable: upstreams[OPENAI]})
    server = GuardServer(screens, upstreams, lambda entry: click.echo(loggable_json(json.dumps(entry))), rules_for)
    try:
        asyncio.run(_serve(server, host, port, settings.mode, blocks_calls=screens.blocks_calls))
    except OSError as error:
        raise UsageError(f"Cannot listen on {host}:{port}: {error.strerror}. Change --host or --port.") from None


async def _serve(server: "GuardServer", host: str, port: int, mode: str, *, blocks_calls: bool) -> None:
    import asyncio
    import signal
    from contextlib import suppress

    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    async with server.serving(host, port) as bound:
        url = f"http://{f'[{host}]' if ':' in host else host}:{bound}"
        click.echo(f"The guard is in {mode} mode. Set OPENAI_BASE_URL={url}/v1 or ANTHROPIC_BASE_URL={url}", err=True)
        if mode == "block" and not blocks_calls:
            click.echo("Tool calls are only reported on. To stop them, set `guard.calls: block`.", err=True)
        await stopped.wait()


def _address(given: str | None, variable: str, default: str) -> str:
    import re

    url = (given or os.environ.get(variable, "")).strip() or default
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\w:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?", url):
        source = "The upstream" if given else variable
        raise UsageError(f"{source} is not an http or https address. Write it in full, such as {default}.")
    return url


def _settings(config: Path | None, agent: str | None, given: dict[str, str]) -> tuple["GuardConfig", "RulesFor | None"]:
    """The guard's settings with those of the command line, and what holds for the agents' calls."""
    from gate.guard.settings import GuardConfig

    if config is None and not Path("gate.yml").is_file():
        if agent:
            raise UsageError("--agent names an agent of gate.yml, and there is none here. Give --config.")
        return GuardConfig().model_copy(update=given), None
    from gate.cli.jobs import Checkout
    from gate.guard.library import CallRules
    from gate.spec.load import load_config
    from gate.spec.recorded_agents import RecordedAgents

    checkout = Checkout.around(config or Path("gate.yml"))
    loaded = load_config(snapshot := checkout.snapshot(), checkout.config)
    settings = loaded.guard.model_copy(update=given)
    if agent and agent not in loaded.agents:
        raise UsageError(f"{checkout.config} has no agent {quoted(agent)}. {suggest(agent, loaded.agents)}")
    try:
        agents = RecordedAgents.load(loaded, snapshot, checkout.config)
    except ConfigError as error:
        if settings.calls == settings.mode == "block":
            raise
        # A guard may have been deployed with gate.yml alone, and must still start after an upgrade.
        click.echo(f"Calls are not held to the `always` checks, as the project cannot be loaded:\n{error}", err=True)
        agents = RecordedAgents()
    return settings, lambda trace: CallRules(agents.checks_on_call(trace, agent), agents.side_effects)
