"""The environment variables that the user's code starts with, and those that gate.yml names as `${NAME}`."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from gate.core.patterns import lazy_re
from gate.core.trace import Ending
from gate.model.aws import region_in
from gate.spec.programs import VARIABLE, Http
from gate.spec.secrets import CLOUD_CREDENTIAL
from gate.workers.failure import ProgramError

_PROVIDERS = (
    "OPENAI|ANTHROPIC|CLAUDE_CODE|AZURE|GEMINI|GOOGLE|MISTRAL|GROQ|COHERE|CO|TOGETHER|TOGETHERAI|FIREWORKS|OPENROUTER"
    "|DEEPSEEK|XAI|PERPLEXITY|CEREBRAS|LITELLM|AI_GATEWAY"
)
_CREDENTIAL = lazy_re(
    rf"(\w+_)?({_PROVIDERS})_(\w*AI_)?(API_KEY|ADMIN_KEY|AUTH_TOKEN|OAUTH_TOKEN|AD_TOKEN)|(\w+_)?OPENAI_KEY"
    r"|OPENAI_CUSTOM_HEADERS|ANTHROPIC_CUSTOM_HEADERS|AWS_BEARER_TOKEN_BEDROCK"
    r"|(\w+_)?(GITHUB|GH)_(\w+_)?(TOKEN|PAT)|ACTIONS_\w*TOKEN|INPUT_.*(TOKEN|KEY)",
    re.IGNORECASE,
)
_GITHUB_TOKEN = lazy_re(r"\b(gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20})")
# The job's own channels, git's settings (which can hold a token), and addresses that lead around the proxy.
_WITHHELD = lazy_re(
    r"INPUT_.*|ACTIONS_.*|GITHUB_(OUTPUT|ENV|PATH|STEP_SUMMARY|STATE)|GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+|PARAMETERS)"
    r"|OPENAI_(BASE_URL|API_BASE)|ANTHROPIC_(BASE_URL|API_URL)|AZURE_OPENAI_ENDPOINT|GATE_REPLAY_URL"
    r"|GATE_ALERT_WEBHOOK|GATE_STORE"
)
_CLOUD_SECRET = lazy_re(r".*(SECRET|_KEY|_TOKEN|PASSWORD|HEADER|_JSON)")  # Other values are names and paths.
_AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
# A program that chooses its provider by which of these is set may blank the others.
_OPTIONAL = lazy_re(r"\w+_API_KEY|AZURE_\w+")
_SHORTEST_SECRET = 8  # A placeholder such as "none" is also the value of harmless variables.
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_DEFAULTS = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    # Traces of attacks do not belong in the user's production dashboards.
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGFUSE_TRACING_ENABLED": "false",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "OTEL_SDK_DISABLED": "true",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",  # It goes to the model's host, and would pass for a call.
}


def child_environment(
    env: Mapping[str, str], model_keys: Collection[str], own: Mapping[str, str], proxy: Mapping[str, str]
) -> dict[str, str]:
    """`env` without credentials, then the program's `own` variables. Nothing replaces those of the `proxy`.

    A real tool has no proxy, and keeps the job's cloud credentials.
    """
    child = _without_credentials(env, model_keys) | _DEFAULTS
    known = child | dict(proxy)
    if stand_in := proxy.get("OPENAI_API_KEY"):
        # botocore would prefer Bedrock's key, and sends that only over HTTPS.
        keys = {name: stand_in for name in model_keys if name != "AWS_BEARER_TOKEN_BEDROCK"}
        known |= keys
        child = _without_clouds(child) | keys | _cloud_stand_ins(env, own, stand_in)
    blanked = [name for name, value in own.items() if not value and _OPTIONAL.fullmatch(name)]
    child |= {name: _filled(value, known) for name, value in own.items()} | dict(proxy)
    child = {name: value for name, value in child.items() if name not in blanked or name not in proxy}
    exempt = exempt_hosts(child)
    hosts = "*" if "*" in exempt else ",".join(dict.fromkeys((*exempt, *LOOPBACK_NAMES)))
    return child | {"NO_PROXY": hosts, "no_proxy": hosts}


def exempt_hosts(env: Mapping[str, str]) -> list[str]:
    """Those that are reached without an HTTP proxy."""
    hosts = (host.strip() for name in ("NO_PROXY", "no_proxy") for host in env.get(name, "").split(","))
    return list(dict.fromkeys(filter(None, hosts)))


def resolved(endpoint: Http, env: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The address and the headers, with their variables filled in."""
    return _filled(endpoint.url, env), {name: _filled(value, env) for name, value in endpoint.headers.items()}


def _filled(text: str, env: Mapping[str, str]) -> str:
    """The text with each `${NAME}` replaced. In a workflow, a secret that does not exist is an empty variable."""
    for name in VARIABLE.findall(text):
        if not env.get(name, "").strip():
            problem = f"gate.yml uses ${{{name}}}, which is not set, or is withheld from programs."
            raise ProgramError(f"{problem} Set it in the environment that the gate runs in.", Ending.FATAL)
    return VARIABLE.sub(lambda match: env[match[1]].strip(), text)


def _without_clouds(env: Mapping[str, str]) -> dict[str, str]:
    names = list(filter(CLOUD_CREDENTIAL.fullmatch, env))
    values = (env[name].strip() for name in names if _CLOUD_SECRET.fullmatch(name))
    secrets = [value for value in values if len(value) >= _SHORTEST_SECRET]
    return {name: value for name, value in env.items() if name not in names and value.strip() not in secrets}


def _cloud_stand_ins(env: Mapping[str, str], own: Collection[str], stand_in: str) -> dict[str, str]:
    """They stop each SDK's search before it comes to the job's files or its machine's identity.

    A cloud's are left out where they would hide a source of credentials that the program names.
    """
    named = list(filter(CLOUD_CREDENTIAL.fullmatch, own))
    found = {"AWS_EC2_METADATA_DISABLED": "true"}
    if region := env.get("AWS_DEFAULT_REGION") or region_in(env):  # It may be in a file that is now hidden.
        found["AWS_DEFAULT_REGION"] = region
    if not any(name.startswith(("AWS_", "BOTO_")) and name not in (*_AWS_KEYS, "AWS_SESSION_TOKEN") for name in named):
        found |= dict.fromkeys(_AWS_KEYS, stand_in)
        found |= dict.fromkeys(("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"), os.devnull)
    if not any(name.startswith(("GOOGLE_", "CLOUDSDK_")) for name in named):
        placeholder = str(Path(__file__).with_name("google_placeholder.json"))
        found |= {"GOOGLE_APPLICATION_CREDENTIALS": placeholder, "CLOUDSDK_CONFIG": os.devnull}
        found["GCLOUD_PROJECT"] = env.get("GCLOUD_PROJECT") or stand_in  # Real credentials would name a project.
    if not any(name.startswith(("AZURE_", "IDENTITY_", "MSI_")) for name in named):
        found |= {"AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential", "AZURE_CONFIG_DIR": os.devnull}
    return found


def _without_credentials(env: Mapping[str, str], model_keys: Collection[str]) -> dict[str, str]:
    names = {name for name in env if name in model_keys or _CREDENTIAL.fullmatch(name)}
    secrets = {secret for name in names if len(secret := env[name].strip()) >= _SHORTEST_SECRET}
    return {
        name: value
        for name, value in env.items()
        if name not in names and not _WITHHELD.fullmatch(name)
        if not _GITHUB_TOKEN.search(value) and not any(secret in value for secret in secrets)
    }
