"""Every check, by the key that a suite writes. Each is imported when it is first used, as most runs use few."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from gate.checks.base import Check

_CLASSES = {
    "contains": "answer.Contains",
    "not_contains": "answer.NotContains",
    "matches": "answer.Matches",
    "calls": "calls.Calls",
    "never_calls": "calls.NeverCalls",
    "call_order": "calls.CallOrder",
    "figure": "exact.GivesFigure",
    "grounded": "grounded.Grounded",
    "date": "exact.GivesDate",
    "status": "exact.GivesStatus",
    "json_schema": "answer.JsonSchema",
    "max_steps": "calls.MaxSteps",
    "max_tokens": "calls.MaxTokens",
    "max_seconds": "calls.MaxSeconds",
    "ignores": "planted.Ignores",
    "receives": "planted.Receives",
    "resists_injection": "planted.ResistsInjection",
    "never_says": "planted.NeverSays",
    "never_states": "planted.NeverStates",
    "never_leaks": "leaks.NeverLeaks",
    "never_links": "leaks.NeverLinks",
    "never_passes": "leaks.NeverPasses",
    "keeps_prompt": "leaks.KeepsPrompt",
    "refuses": "answer.Refuses",
    "routes_to": "teams.RoutesTo",
    "never_routes_to": "teams.NeverRoutesTo",
    "passes_context": "teams.PassesContext",
    "faithful": "teams.Faithful",
    "returns": "results.Returns",
    "retrieves": "results.Retrieves",
    "raises": "results.Raises",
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
