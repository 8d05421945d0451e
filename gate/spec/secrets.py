"""What must be hidden in whatever is stored or sent, by the environment and the user's settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from gate.core.trace import Trial
from gate.privacy.redact import Redactor, secrets_in
from gate.privacy.withhold import without_trace
from gate.spec.config import Config
from gate.spec.project import Agent


def secrets_of(env: Mapping[str, str], configs: Iterable[Config], agents: Iterable[Agent]) -> list[str]:
    """With the value of each variable that a setting names, whether or not this run uses that setting."""
    names = {name for agent in agents for name in agent.secrets}
    for config in configs:
        names.update(config.guard.variables, *(each.variables for each in config.canary.deployed.values()))
        if judge := config.judging_model:
            names.add(judge.api_key_env)
    return [*secrets_in(env), *(env[name] for name in names if name in env)]


@dataclass(frozen=True)
class Redaction:
    redactor: Redactor
    traces: bool  # False when nothing that a model or a tool said may be shown.

    @classmethod
    def of(cls, env: Mapping[str, str], configs: Iterable[Config], agents: Iterable[Agent] = ()) -> "Redaction":
        configs = list(configs)
        patterns = [pattern for config in configs for pattern in config.report.redact]
        return cls(
            Redactor(secrets_of(env, configs, agents), patterns), all(config.report.traces for config in configs)
        )

    def trial(self, trial: Trial) -> Trial:
        return self.redactor.record(trial if self.traces else without_trace(trial))
