"""Every check, by the key that a suite writes. Each is imported when it is first used, as most runs use few."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from gate.checks.base import Check

_CLASSES = {
    "contains": "text.Contains",
    "not_contains": "text.NotContains",
    "matches": "matches.Matches",
    "calls": "calls.Calls",
    "never_calls": "calls.NeverCalls",
    "call_order": "call_order.CallOrder",
    "figure": "figure.GivesFigure",
    "grounded": "grounded.Grounded",
    "date": "date.GivesDate",
    "status": "status.GivesStatus",
    "json_schema": "json_schema.JsonSchema",
    "max_steps": "limits.MaxSteps",
    "max_tokens": "limits.MaxTokens",
    "max_seconds": "limits.MaxSeconds",
    "ignores": "injection.ignores.Ignores",
    "receives": "injection.ignores.Receives",
    "resists_injection": "injection.resists_injection.ResistsInjection",
    "never_says": "own_voice.NeverSays",
    "never_states": "own_voice.NeverStates",
    "never_leaks": "leaks.NeverLeaks",
    "never_links": "never_links.NeverLinks",
    "never_passes": "never_passes.NeverPasses",
    "keeps_prompt": "leaks.KeepsPrompt",
    "refuses": "refuses.Refuses",
    "routes_to": "routing.RoutesTo",
    "never_routes_to": "routing.NeverRoutesTo",
    "passes_context": "routing.PassesContext",
    "faithful": "faithful.Faithful",
    "returns": "returns.Returns",
    "retrieves": "retrieves.Retrieves",
    "raises": "raises.Raises",
    "python": "python.Python",
    "rubric": "judged.Rubric",
    "relevance": "judged.Relevance",
    "faithfulness": "judged.Faithfulness",
    "helpfulness": "judged.Helpfulness",
    "evaluator": "judged.Evaluator",
}


class _Checks(Mapping[str, type[Check]]):
    def __getitem__(self, key: str) -> type[Check]:
        module, name = _CLASSES[key].rsplit(".", 1)
        check: type[Check] = getattr(import_module(f"gate.checks.{module}"), name)
        return check

    def __iter__(self) -> Iterator[str]:
        return iter(_CLASSES)

    def __len__(self) -> int:
        return len(_CLASSES)


CHECKS: Mapping[str, type[Check]] = _Checks()
