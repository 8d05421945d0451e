"""`gate demo`."""

import os
from pathlib import Path

import click

from gate.cli import options


@click.command()
@click.option("--live", is_flag=True, help="Ask your own model, through OPENAI_BASE_URL and OPENAI_API_KEY.")
@click.option("--model", envvar="OPENAI_MODEL", metavar="NAME", help="The model for --live. [env: OPENAI_MODEL]")
@click.option("--top-up", is_flag=True, help="Record the replies that the pool lacks, from the example's model.")
@options.out
def demo(live: bool, model: str | None, top_up: bool, out: Path) -> None:
    """Gate a bad pull request to an example agent, with no key and no network."""
    from gate.authoring.demo import story
    from gate.authoring.demo.story import Recordings
    from gate.core.errors import UsageError
    from gate.core.run import Verdict
    from gate.core.stored import clear_reports, write_files
    from gate.model.endpoint import Address, SdkEndpoint
    from gate.model.settings import missing_key
    from gate.pipeline.execute import execute
    from gate.pipeline.progress import shown_progress
    from gate.report.files import report_files
    from gate.spec.load import load_project
    from gate.text.display import loggable

    if live and top_up:
        raise click.UsageError("--top-up records the example's own model, so it cannot go with --live.")
    clear_reports(out)
    example = load_project(story.REPOSITORY, "gate.yml").agents["insights"].model
    if (live or top_up) and (key := missing_key(example, os.environ)):
        raise UsageError(f"A real model needs {key}. Set it, or leave the option out to use the recordings.")
    recordings = Recordings(live=SdkEndpoint(Address.of(example, os.environ)) if top_up else None)
    source = "your model" if live else f"recordings of a real model, each used once:\n{recordings.label}"
    click.echo(f"A pull request edits the prompt of a sales agent:\n\n{story.diff()}")
    click.echo(f"The gate runs the agent's suites on both sides. Replies come from {source}.\n")
    job = story.pull_request(os.environ, model if live else None)
    with shown_progress() as progress:
        run = execute(job, connect=None if live else lambda _: recordings, progress=progress)
    if not live:
        run = run.model_copy(update={"models": (recordings.label,)})
    files = report_files(run)
    write_files(out, files)
    click.echo(f"This is the comment that it would post:\n\n{loggable(files['comment.md'])}")
    click.echo(f"Every trace is in {click.format_filename(out / 'report.html')}.")
    if run.verdict is Verdict.INCONCLUSIVE:
        click.echo("The model gave nothing to judge. Name one that your server has with --model.", err=True)
        raise SystemExit(3)
