"""Forward."""
# ruff: noqa
from gate.github.rest import GitHubError as GitHubError, RetryBudget as RetryBudget, T as T, TIMEOUT_SECONDS as TIMEOUT_SECONDS, UnansweredError as UnansweredError, _PAUSES as _PAUSES, _SECONDARY_LIMIT_SECONDS as _SECONDARY_LIMIT_SECONDS, _wait as _wait, needing as needing, refusal as refusal
