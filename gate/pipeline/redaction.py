"""What must be hidden in whatever is stored or sent, by the environment and the user's settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from gate.report.redact import Redactor, secrets_in
from gate.report.withhold import without_trace
from gate.spec.config import Config
from gate.spec.project import Agent
from gate.telemetry.export import Export
from gate.trace import Trial


@dataclass(frozen=True)
class Redaction:
    redactor: Redactor
    traces: bool  # False when nothing that a model or a tool said may be shown.

    @classmethod
    def of(cls, env: Mapping[str, str], configs: Iterable[Config], agents: Iterable[Agent] = ()) -> "Redaction":
        configs = list(configs)
        names = {name for agent in agents for name in agent.secrets}
        names |= {judge.api_key_env for config in configs if (judge := config.judging_model)}
        secrets = [*secrets_in(env), *(env[name] for name in names if name in env)]
        patterns = [pattern for config in configs for pattern in config.report.redact]
        return cls(Redactor(secrets, patterns), all(config.report.traces for config in configs))

    def trial(self, trial: Trial) -> Trial:
        return self.redactor.record(trial if self.traces else without_trace(trial))

    def export(self, env: Mapping[str, str]) -> Export:
        return Export(env, self.trial if self.traces else None)
