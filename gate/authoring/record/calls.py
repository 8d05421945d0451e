"""Turns one call into a fixture by really making it, or says why not."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gate.agents.runner import Runner
from gate.agents.tools.response import misfit
from gate.authoring.record.files import reads_back
from gate.checks.base import CannotJudge
from gate.core.candidate import CaseSource
from gate.core.json_values import Json, dump
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.core.trace import Ending, Step, StepKind, Trace
from gate.privacy.pseudonyms import content_of
from gate.privacy.redact import REDACTED, json_or_text, redacted_json
from gate.privacy.responses import PrivateResponses
from gate.spec.project import Case, Project, tool_subject
from gate.spec.secrets import told_to
from gate.spec.suite_format import Fixture
from gate.text.display import as_json, excerpt

# Errors that are about the moment or the credentials, and say nothing of the arguments.
_TRANSIENT = lazy_re(r"HTTP (40[1378]|429|5\d\d)\b|\w*(Connect|Timeout)\w*:")
_KEEP = "If that is a made-up value, and its field holds nothing private, name the field with --keep."


class Refusal(Exception):
    """Why a call has no fixture."""


@dataclass
class RealCalls:
    project: Project
    runner: Runner
    redact: Callable[[str], str]
    allowed: Collection[str]
    private: PrivateResponses
    _made: dict[tuple[str, str], Trace] = field(default_factory=dict)

    def has_side_effects(self, tool: str) -> bool:
        """In any agent's view, and under either of its names."""
        real = self.project.config.tools.get(tool)
        return any({tool, real and real.name} & agent.side_effects for agent in self.project.agents.values())

    def require_real(self, case: Case, before: Sequence[Step], args: Json) -> None:
        """Raises `Refusal` for a value that the agent read in those steps, and that the real tool would not know."""
        typed = [step.text for step in before if step.kind is StepKind.USER]
        heard = [(step.tool or "", content_of(step)) for step in before if step.kind is StepKind.RESULT]
        told = told_to(self.project.agents[case.agent].team)
        is_promoted = case.source is CaseSource.PRODUCTION
        if is_promoted and self.private.unrestored(args, [("", typed), *heard], told) is not None:
            raise Refusal("It has a value that was made up when the case was promoted. Write this fixture yourself.")
        if tool := self.private.unrestored(args, heard, "\n".join([told, *typed])):
            raise Refusal(
                f"It has a made-up value from a fixture of {tool}, which the real tool would not know. Delete that"
                " fixture, and record both without --misses. If the value is real, name its field with --keep."
            )

    async def fixture(self, tool: str, args: Json) -> Fixture:
        """Raises `Refusal`. However often it is asked for a call, it makes it once."""
        self._require_callable(tool, args)
        if (key := (tool, as_json(args))) not in self._made:
            case = Case(
                tool, tool_subject(tool), "", (dump(self.private.restored(args)),), (), Place(path=self.project.path)
            )
            self._made[key] = await self.runner.trial(self.project.agents[case.agent], case)
        trace = self._made[key]
        if trace.error or trace.ending is not Ending.ANSWERED:
            raise Refusal(trace.error)
        [(_, result)] = trace.of_kind(StepKind.RESULT)
        if result.is_error and _TRANSIENT.match(result.text):
            raise Refusal(f"The tool failed, and may not next time: {excerpt(self.redact(result.text), 200)}")
        if result.is_error:
            response = {"error": self.private.masked(tool, args, self.redact(result.text))}
        else:
            response = {"result": self._result(tool, args, result.text)}
        fixture = Fixture.model_validate({"tool": tool, "args": args, **response})
        if not reads_back(fixture):
            raise Refusal("The response or the arguments would not read back from YAML as they are.")
        return fixture

    def _require_callable(self, tool: str, args: Json) -> None:
        if tool not in self.project.config.tools:
            raise Refusal("It is not among the `tools` in gate.yml, which say where each really runs.")
        if self.has_side_effects(tool) and tool not in self.allowed:
            raise Refusal(f"It has side effects. To really call it, add `--allow {tool}`.")
        if REDACTED in dump(args):
            raise Refusal("Its arguments have been redacted. Write this fixture yourself, with made-up values.")
        if redacted_json(args, self.redact) != args:
            raise Refusal("Its arguments hold a secret, or match `report.redact`, so no file can hold them.")

    def _result(self, tool: str, args: Json, text: str) -> Any:
        result = self.private.masked(tool, args, redacted_json(json_or_text(text), self.redact))
        team = (each for name, agent in self.project.agents.items() for each in agent.tools if not name.endswith("()"))
        for schema in (each.output_schema for each in team if each.name == tool and each.output_schema):
            # `gate lint` holds fixtures to the same schema, and reports one that cannot be applied.
            with suppress(ValueError, CannotJudge):
                is_wrapped = list(schema.get("properties", ())) == ["result"] and not isinstance(result, dict)
                if reason := misfit(dump({"result": result} if is_wrapped else result), schema):
                    raise Refusal(f"The response does not fit the tool's output schema. {reason} {_KEEP}")
        return result
