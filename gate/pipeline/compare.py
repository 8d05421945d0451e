"""Runs, or reads, each variant on the cases that they all have, for a scorecard."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from gate.cases.sources import load
from gate.core.errors import UsageError
from gate.core.repository.snapshot import Overlay
from gate.core.run import Mode, Run
from gate.pipeline.execute import discovered, execute
from gate.pipeline.job import Job
from gate.pipeline.plan import case_hash
from gate.pipeline.progress import Progress, quiet
from gate.report.scorecard import label, left_out_line
from gate.spec.load import load_config
from gate.verdict.scorecard.build import CaseIdentity, build_scorecard, common_cases, identities_in, variant_of
from gate.verdict.scorecard.card import Scorecard

Source = Run | Job  # A job is that of a full run.


class Unfinished(Exception):
    """A variant's run was stopped, by a signal or by its budget."""


def with_model(job: Job, model: str) -> Job:
    """Each agent with a `prompt` asks for that model, at the same address and with the same parameters."""
    config = load(job.snapshot, job.config).config
    document = config.model_dump(mode="json", exclude_unset=True)
    names = [name for name, agent in config.agents.items() if agent.prompt]
    if not names:
        raise UsageError(
            f"model={model} would change nothing: each agent in {job.config} is a program, which names its own model. "
            "Compare two configurations or two git refs."
        )
    for name in names:
        document["agents"][name]["model"] = config.agents[name].model | {"name": model}
    return replace(job, snapshot=Overlay({job.config: json.dumps(document, ensure_ascii=False).encode()}, job.snapshot))


def compare(
    sources: Sequence[tuple[str, Source]],
    *,
    only: Sequence[str] = (),
    progress: Progress = quiet,
    keep: Callable[[int, Run], None] = lambda index, run: None,
) -> Scorecard:
    """`sources` have their names. `keep` gets each new run as soon as it ends."""
    for _, source in sources:  # Discovering a program's tools calls the model, so all mistakes come before it.
        if isinstance(source, Job):
            load(source.snapshot, source.config)
    forms = {label(index): _forms(source) for index, (_, source) in enumerate(sources)}
    if only:
        if unknown := [id for id in only if all(id not in cases for cases in forms.values())]:
            raise UsageError(f"No variant has a case `{unknown[0]}`. Use an `id` from a suite, or from `gate attacks`.")
        forms = {name: {id: cases[id] for id in only if id in cases} for name, cases in forms.items()}
    ids, left_out = common_cases(forms)
    if not ids:
        legend = [f"{label(index)} is {name}." for index, (name, _) in enumerate(sources)]
        lines = ["The variants have no case in common, so there is nothing to compare.", *legend]
        raise UsageError("\n".join([*lines, *map(left_out_line, left_out)]))
    variants = []
    for index, (name, source) in enumerate(sources):
        if isinstance(source, Run):
            variants.append(variant_of(name, source, ids))
            continue
        # As in a baseline, a failure is counted and not retested.
        run = execute(replace(source, mode=Mode.BASELINE, only=tuple(ids), shares_steps=False), progress=progress)
        keep(index, run)
        if run.partial:
            raise Unfinished(f"There is no scorecard, as {name} was not finished: {run.reason}.")
        variant = variant_of(name, run, ids)
        variants.append(replace(variant, notes=(*variant.notes, *run.notes, *_unchanged(source))))
    return build_scorecard(variants, left_out=left_out)


def _forms(source: Source) -> dict[str, CaseIdentity]:
    if isinstance(source, Run):
        return identities_in(source)
    project = discovered(source)
    return {
        case.id: CaseIdentity(case.kind, case_hash(case, project), "".join(case.turns[:1]))
        for case in project.cases.values()
    }


def _unchanged(job: Job) -> Iterator[str]:
    if isinstance(job.snapshot, Overlay):
        for name, agent in load_config(job.snapshot, job.config).agents.items():
            if not agent.prompt:
                yield f"Agent {name} is a program, and kept its own model."
