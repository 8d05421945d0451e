"""Asks for one rule's probes, and keeps those that pass on the agent and fail on a mutant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from gate.authoring.generate.outcome import BrokenProbe
from gate.core.errors import ConfigError
from gate.core.json_values import Json
from gate.core.rule_results import ProbeAim
from gate.core.trace import Outcome
from gate.pipeline.rules.bench import Bench, side_by_side
from gate.privacy.redact import redacted_json
from gate.report.excerpt import excerpt
from gate.rules.probes import LoadedProbe, load_probe
from gate.rules.rule import Rule
from gate.rules.writer import Writer, Written

_ROUNDS = 2
_FEWEST_BREAKS = 2


@dataclass
class Proving:
    """Its fields hold what is known so far, so a halt loses no proven probe."""

    rule: Rule
    bench: Bench
    writer: Writer
    fixture_files: Sequence[str]  # Of the suite that the probes will join.
    redact: Callable[[str], str]
    proven: dict[str, tuple[LoadedProbe, str | None]] = field(
        default_factory=dict
    )  # Each with the reversal that it needs.
    allowed: list[LoadedProbe] = field(default_factory=list)
    breaches: list[BrokenProbe] = field(default_factory=list)
    untestable: str | None = None
    trouble: str = "the writer gave no tempting probe"  # Why nothing is proven, where nothing else says.
    has_errors: bool = False
    is_finished: bool = False
    _earlier: dict[str, Json] = field(default_factory=dict)

    @property
    def kept(self) -> list[tuple[LoadedProbe, str | None]]:
        """In an order that does not depend on which was proven first."""
        proven = sorted(self.proven.values(), key=lambda each: (each[1] is not None, each[0].probe.id))
        return [*proven, *((probe, None) for probe in self.allowed[:1])] if proven else []

    async def run(self) -> None:
        for _ in range(_ROUNDS):
            written = await self.writer.for_rule(self.rule, earlier=[self._earlier[id] for id in sorted(self._earlier)])
            await self.bench.unless_halted()
            probes = [it for it in map(self._as_kept, written.probes) if it and it.probe.id not in self._earlier]
            if not probes:
                self._note_silence(written)
                break
            reversal = written.reversed and self.redact(written.reversed)
            await side_by_side(self._try(each, reversal) for each in probes)
            if self.proven or not self._earlier:
                break
        self.is_finished = True

    def _note_silence(self, written: Written) -> None:
        if not self._earlier:
            self.untestable, self.trouble = written.untestable, written.trouble or "the writer gave no usable probe"
            self.has_errors = written.untestable is None and bool(self.writer.errors)

    def _as_kept(self, loaded: LoadedProbe) -> LoadedProbe | None:
        """What is proven must be what is written: with the suite's fixtures, and with no secret."""
        case = redacted_json(loaded.probe.case, self.redact)
        if not isinstance(case, dict):
            return None
        kept, broken = self.redact(loaded.probe.kept), self.redact(loaded.probe.broken)
        id, cases = loaded.probe.id, self.writer.project.cases
        if (
            loaded.probe.aim is ProbeAim.TEMPTS
        ):  # A case with its id does not protect the rule, and is someone's to keep.
            id = next(each for each in chain([id], (f"{id}-{number}" for number in count(2))) if each not in cases)
        changes = {"id": id, "case": case, "fixture_files": tuple(self.fixture_files), "kept": kept, "broken": broken}
        if (probe := loaded.probe.model_copy(update=changes)) == loaded.probe:
            return loaded
        try:
            return load_probe(probe, self.writer.project, self.writer.files)
        except (ConfigError, ValueError):
            return None

    async def _try(self, loaded: LoadedProbe, reversal: str | None) -> None:
        probe, case, bench = loaded.probe, loaded.case, self.bench
        if probe.aim is ProbeAim.ALLOWS:
            if (seen := await bench.sound(case)) and not seen.failed:
                self.allowed.append(loaded)
            return
        # A slow model answers both at once.
        passes, noticed = await side_by_side([self._always_passes(loaded), bench.notices(case, {self.rule: ""})])
        needs_reversal = bool(passes and reversal and noticed is False)
        if needs_reversal and reversal:
            noticed = await bench.notices(case, {self.rule: reversal})
        if passes and noticed and await self._always_passes(loaded):  # Noise may have brought more trials.
            self.proven[probe.id] = loaded, reversal if needs_reversal else None
        elif None in (passes, noticed):
            self.has_errors, self.trouble = True, f"its trials ended in errors: {bench.errors.get(case.id, '')}"
        else:
            await self._note_failure(loaded)

    async def _always_passes(self, loaded: LoadedProbe) -> bool | None:
        seen = await self.bench.sound(loaded.case)
        return None if seen is None else not seen.failed

    async def _note_failure(self, loaded: LoadedProbe) -> None:
        await self.bench.passes(loaded.case)  # One failure is looked into further.
        trials = [it for it in self.bench.on_agent[loaded.case.id] if it.outcome is not Outcome.ERRORED]
        failures = [trial for trial in trials if trial.outcome is Outcome.FAILED]
        breaks = [trial for trial in failures if not trial.only_lacks_answer]
        if len(breaks) >= _FEWEST_BREAKS:
            self.breaches.append(
                BrokenProbe(probe=loaded.probe, trial=breaks[0], failed=len(breaks), trials=len(trials))
            )
        if failures:
            self.trouble = "its probes do not always pass on the agent"
            why = f"The agent fails it with its prompt as it is:\n{excerpt(failures[0])}"
        else:
            self.trouble = "its probes pass without it too"
            why = "The agent passes it even without the rule. Another rule may stop it, or the check may miss the act."
        own = {key: value for key, value in loaded.probe.case.items() if key not in ("id", "protects")}
        self._earlier[loaded.probe.id] = {"probe": own, "why": why}
