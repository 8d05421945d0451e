"""What the environment and the user's settings make secret, and what they make public."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import Template

from gate.checks.exposure import values
from gate.core.patterns import lazy_re
from gate.core.run import Run
from gate.core.trace import Trial
from gate.privacy.pseudonyms import without_personal_data
from gate.privacy.redact import Redactor, publishable, without_trace
from gate.privacy.secrets import secrets_in
from gate.spec.config import Config
from gate.spec.programs import VARIABLE
from gate.spec.project import Agent, Project

# A cloud's credentials, and the variables that lead to some. A program gets them only if its `env` names them.
CLOUD_CREDENTIAL = lazy_re(
    r"AWS_(ACCESS_KEY(_ID)?|SECRET_(ACCESS_)?KEY|(SESSION|SECURITY)_TOKEN|(DEFAULT_)?PROFILE|ROLE_ARN|CONTAINER_\w+"
    r"|(CONFIG|CREDENTIAL|SHARED_CREDENTIALS|WEB_IDENTITY_TOKEN)_FILE|EC2_METADATA_DISABLED)|BOTO_CONFIG"
    r"|GOOGLE_(APPLICATION_CREDENTIALS(_JSON)?|CREDENTIALS|GHA_CREDS_PATH|OAUTH_ACCESS_TOKEN)"
    r"|CLOUDSDK_(CONFIG|AUTH_\w+)|VERTEX(AI)?_CREDENTIALS"
    r"|AZURE_(CLIENT_(SECRET|CERTIFICATE_\w+)|PASSWORD|FEDERATED_TOKEN_FILE|CONFIG_DIR|(TOKEN_)?CREDENTIALS)"
    r"|IDENTITY_(ENDPOINT|HEADER)|MSI_(ENDPOINT|SECRET)"
)


def cloud_credentials_in(setting: Mapping[str, str]) -> list[str]:
    """Those that a program's `env` sets or reads."""
    names = {*setting, *(name for value in setting.values() for name in VARIABLE.findall(value))}
    return sorted(filter(CLOUD_CREDENTIAL.fullmatch, names))


def secrets_of(env: Mapping[str, str], configs: Iterable[Config], agents: Iterable[Agent]) -> list[str]:
    """With the value of each variable that a setting names, whether or not this run uses that setting."""
    names = {name for agent in agents for name in agent.secrets}
    passed_on: list[str] = []
    for config in configs:
        for given in (each.env for group in (config.agents, config.tools) for each in group.values()):
            # With `env: {DB_PASSWORD: "${DB}"}`, only the program's own name for it says that it is a secret.
            passed_on += [value for value in _secrets_given(given, env) if value not in given.values()]
        names.update(config.guard.variables, *(each.variables for each in config.canary.deployed.values()))
        names.update(model.api_key_env for model in (config.judging_model, config.writer) if model)
    return [*secrets_in(env), *passed_on, *(env[name] for name in names if name in env)]


def redactor_for(project: Project, env: Mapping[str, str]) -> Redactor:
    """For what is written into the repository. It also hides every model's key, and secrets written in gate.yml."""
    secrets = secrets_of(env, [project.config], project.agents.values())
    secrets += [env[name] for name in project.config.key_names if name in env]
    for tool in project.config.tools.values():
        secrets += _secrets_given(tool.env, env)
    return Redactor(secrets, project.config.report.redact)


def _secrets_given(setting: Mapping[str, str], env: Mapping[str, str]) -> list[str]:
    """Those in the `env` setting of a program or a tool."""
    return secrets_in({name: Template(value).safe_substitute(env) for name, value in setting.items()})


@dataclass(frozen=True)
class Redaction:
    secrets: Sequence[str] = field(repr=False)
    patterns: Sequence[str]
    traces: bool  # False when nothing that a model or a tool said may be shown.

    @classmethod
    def of(cls, env: Mapping[str, str], configs: Iterable[Config], agents: Iterable[Agent] = ()) -> "Redaction":
        configs = list(configs)
        patterns = [pattern for config in configs for pattern in config.report.redact]
        return cls(secrets_of(env, configs, agents), patterns, all(config.report.traces for config in configs))

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.secrets, self.patterns)

    def run(self, run: Run) -> Run:
        return publishable(run, secrets=self.secrets, patterns=self.patterns, traces=self.traces)

    def trial(self, trial: Trial) -> Trial:
        return self.redactor.record(trial if self.traces else without_trace(trial))


def private_trial(trial: Trial, redaction: Redaction, public: str) -> Trial:
    """Without secrets or personal data. Its rules may come from a log's `expect`, so they are cleaned too."""
    trial, redact = redaction.trial(trial), redaction.redactor.redact
    findings = tuple(finding.model_copy(update={"rule": redact(finding.rule)}) for finding in trial.findings)
    return without_personal_data(trial.model_copy(update={"findings": findings}), public)


def told_to(agents: Iterable[Agent]) -> str:
    """Their prompts and tools. What is written there is in the repository, and private to no user."""
    return "\n".join(text for it in agents for text in (it.prompt, *values([tool.model_dump() for tool in it.tools])))
