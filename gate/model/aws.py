"""The job's AWS region and credentials, and Bedrock's signature on a request. Only this code knows botocore."""

# mypy: disable-error-code="import-untyped"

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from gate.model.faults import FaultKind, ModelError

_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


def region_in(env: Mapping[str, str]) -> str:
    """Empty when neither a variable nor the profile names one."""
    if region := env.get("AWS_REGION", "").strip() or env.get("AWS_DEFAULT_REGION", "").strip():
        return region
    if Path(env.get("AWS_CONFIG_FILE") or Path(env.get("HOME", "/"), ".aws/config")).is_file():
        with suppress(ModelError):
            return str(_asked(env.get("AWS_PROFILE") or None, "region") or "")
    return ""


@dataclass(frozen=True)
class Signer:
    """Without `keys`, botocore finds the credentials: a profile, a web identity, or the machine's role."""

    region: str
    profile: str | None
    keys: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, env: Mapping[str, str], region: str) -> "Signer":
        keys = tuple(env.get(name, "").strip() for name in _KEYS)
        return cls(region, env.get("AWS_PROFILE") or None, keys if all(keys[:2]) else ())

    @property
    def has_credentials(self) -> bool:
        try:
            # With no region nothing can be signed, and the search may take seconds.
            return bool(self.keys or (self.region and _asked(self.profile, "credentials")))
        except ModelError:
            return True  # The first request will say what is wrong with them.

    def signed(self, url: str, content: bytes) -> tuple[dict[str, str], list[str]]:
        """The headers for a POST, and the secrets behind them. It blocks while it renews credentials."""
        found = None if self.keys else _asked(self.profile, "credentials")
        try:
            from botocore.auth import SigV4Auth
            from botocore.awsrequest import AWSRequest
            from botocore.credentials import Credentials
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise _no_botocore() from None
        try:
            credentials = (found or Credentials(*self.keys)).get_frozen_credentials()
            request = AWSRequest("POST", url, {"Content-Type": "application/json"}, content)
            SigV4Auth(credentials, "bedrock", self.region).add_auth(request)
        except (BotoCoreError, ClientError, OSError) as error:
            raise _unusable(error) from None
        return dict(request.headers), [each for each in credentials[:3] if each]


@cache
def _asked(profile: str | None, what: str) -> Any:
    try:
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session
    except ImportError:
        raise _no_botocore() from None
    try:
        session = Session(profile=profile)
        return session.get_credentials() if what == "credentials" else session.get_config_variable(what)
    except (BotoCoreError, ClientError) as error:
        raise _unusable(error) from None


def _no_botocore() -> ModelError:
    remedy = "Install `agent-redteam-gate[bedrock]`, or set AWS_BEARER_TOKEN_BEDROCK."
    return ModelError(FaultKind.SETTINGS, f"Signing requests to Bedrock needs botocore. {remedy}")


def _unusable(error: Exception) -> ModelError:
    return ModelError(FaultKind.ACCOUNT, f"The AWS credentials cannot be used: {error}")
