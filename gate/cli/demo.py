"""`gate demo`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options

if TYPE_CHECKING:
    from gate.authoring.demo.story import Story
    from gate.core.run import Run


@click.command()
@click.option("--only", type=click.Choice(["rules", "figures"]), help="Show only that example.")
@click.option("--live", is_flag=True, help="Ask your own model, through OPENAI_BASE_URL and OPENAI_API_KEY.")
@click.option("--model", envvar="OPENAI_MODEL", metavar="NAME", help="The model for --live. [env: OPENAI_MODEL]")
@click.option("--top-up", is_flag=True, help="Record the replies that the pool lacks, from the example's model.")
@options.out
def demo(only: str | None, live: bool, model: str | None, top_up: bool, out: Path) -> None:
    """Gate two bad pull requests to example agents, with no key and no network."""
    from gate.authoring.demo.story import STORIES
    from gate.core.run import Verdict
    from gate.core.stored import clear_reports

    if live and top_up:
        raise click.UsageError("--top-up records the example's own model, so it cannot go with --live.")
    *earlier, last = [only] if only else STORIES
    folders = {**{name: out / name for name in earlier}, last: out}
    for folder in folders.values():
        clear_reports(folder)
    runs = [_tell(STORIES[name], folder, live=live, model=model, top_up=top_up) for name, folder in folders.items()]
    if not runs[-1] or runs[-1].verdict is Verdict.INCONCLUSIVE:
        click.echo("The model gave nothing to judge. Name one that your server has with --model.", err=True)
        raise SystemExit(3)


def _tell(story: "Story", out: Path, *, live: bool, model: str | None, top_up: bool) -> "Run | None":
    from gate.authoring.demo.story import Recordings
    from gate.core.errors import UsageError
    from gate.core.stored import write_files
    from gate.model.endpoint import Address, HttpEndpoint
    from gate.model.settings import missing_key
    from gate.pipeline.execute import execute
    from gate.pipeline.progress import shown_progress
    from gate.report.files import report_files
    from gate.spec.load import load_project
    from gate.text.display import loggable

    [example] = (agent.model for agent in load_project(story.repository, "gate.yml").agents.values())
    if (live or top_up) and (key := missing_key(example, os.environ)):
        raise UsageError(f"A real model needs {key}. Set it, or leave the option out to use the recordings.")
    recordings = Recordings(story.recordings, HttpEndpoint(Address.of(example, os.environ)) if top_up else None)
    click.echo(f"A pull request edits the prompt of {story.agent}:\n\n{story.diff()}")
    click.echo(f"The gate tests both sides, with {'your model' if live else recordings.source}.\n")
    job = story.pull_request(os.environ, model if live else None)
    try:
        with shown_progress() as progress:
            run = execute(job, connect=None if live else lambda _: recordings, progress=progress)
    except UsageError as error:  # A model that cannot write probes can still show the other example.
        if not live:
            raise
        click.echo(f"This example did not work with your model: {loggable(str(error))}\n", err=True)
        return None
    if not live:
        run = run.model_copy(update={"models": (recordings.label,)})
    files = report_files(run)
    write_files(out, files)
    click.echo(f"This is the comment that it would post:\n\n{loggable(files['comment.md'])}")
    click.echo(f"Every trace is in {click.format_filename(out / 'report.html')}.\n")
    return run
