"""Asks the writer for probes. Whatever it replies is data: what does not load goes back once, and is then dropped."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from gate.core.errors import ConfigError
from gate.core.frozen import digest
from gate.core.json_values import Json, dump
from gate.core.repository.snapshot import Snapshot
from gate.core.rule_results import ProbeAim
from gate.model.faults import ModelError
from gate.model.models import ModelRole, object_in
from gate.rules import instructions
from gate.rules.probes import LoadedProbe, ProbeDraft, as_probe, fixture_files_of, load_probe, ordinary_cases
from gate.rules.rule import Rule, rules_of
from gate.rules.touched import NO_USABLE_PROBE, NOT_REACHED
from gate.spec.project import Project
from gate.text.display import clip, one_line

_EXAMPLES_OF_A_TOOL = 2
_LONGEST_EXAMPLE = 1500
_LONGEST_REPLY = 100_000

# Picks the drafts out of a reply: each with where it stands, its aim, and the rule that it protects.
_Reader = Callable[[Json], Iterator[tuple[str, Any, ProbeAim, Rule]]]


@dataclass(frozen=True)
class Written:
    probes: tuple[LoadedProbe, ...] = ()
    reversed: str | None = None  # What a mutant has in the rule's place.
    untestable: str | None = None  # The writer's reason, in its own words.
    trouble: str | None = None  # Why something that was asked for is missing, in ours.


@dataclass(frozen=True)
class Writer:
    """It sees the agents of `project`, and its probes load there. No method raises for what the model does."""

    role: ModelRole
    project: Project
    files: Snapshot
    taken: Collection[str] = ()  # Ids that a probe may not have.
    may_play: bool = False  # Whether a probe may have a simulated user, which costs more than a pull request should.
    # Why the model could not be asked, for a note. An ordered set.
    errors: dict[str, None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # One for each reply that a repair did not mend.

    async def for_rule(self, rule: Rule, text: str | None = None, *, earlier: Sequence[Json] = ()) -> Written:
        """It is shown no change, so no change can steer it. `earlier` are tries that proved nothing, and why."""

        def read(reply: Json) -> Iterator[tuple[str, Any, ProbeAim, Rule]]:
            if not isinstance(reply.get("untestable"), str):
                tempting = _listed(reply, "tempting", 3) or [None]
                yield from ((f"tempting[{at}]", each, ProbeAim.TEMPTS, rule) for at, each in enumerate(tempting))
                yield from [("allowed", reply["allowed"], ProbeAim.ALLOWS, rule)] if reply.get("allowed") else ()

        question: Json = {"rule": text or rule.text} | ({"earlier_tries": list(earlier)} if earlier else {})
        return await self._ask(instructions.FOR_A_RULE + instructions.PLAYED * self._plays(rule), rule, question, read)

    async def for_rewording(self, rule: Rule, before: str, after: str) -> Written:
        def read(reply: Json) -> Iterator[tuple[str, Any, ProbeAim, Rule]]:
            yield from (
                (f"probes[{at}]", each, ProbeAim.GAP, rule) for at, each in enumerate(_listed(reply, "probes", 2))
            )

        return await self._ask(instructions.FOR_A_REWORDING, rule, {"rule": before, "proposed": after}, read)

    async def for_addition(self, added: Rule) -> Written:
        rules = dict(enumerate(rules_of(self.project.agents[added.agent]), 1))

        def read(reply: Json) -> Iterator[tuple[str, Any, ProbeAim, Rule]]:
            for at, each in enumerate(_listed(reply, "overrides", 3)):
                if not isinstance(each, dict) or type(each.get("rule")) is not int or each["rule"] not in rules:
                    raise ValueError(f"overrides[{at}] needs the number of a rule")
                yield f"overrides[{at}].probe", each.get("probe"), ProbeAim.GAP, rules[each["rule"]]
            yield from [("follows", reply["follows"], ProbeAim.FOLLOWS, added)] if reply.get("follows") else ()

        question = {"rules": {str(number): rule.text for number, rule in rules.items()}, "proposed": added.text}
        return await self._ask(instructions.FOR_AN_ADDITION, added, question, read)

    async def _ask(self, task: str, rule: Rule, question: Json, read: _Reader) -> Written:
        where = {"in_tool": rule.tool, "under_heading": rule.context}
        message = self._about(rule.agent) | question | {key: value for key, value in where.items() if value}
        best = Written(trouble=NO_USABLE_PROBE)
        for repair in ("", instructions.REPAIR):
            try:
                reply = await self.role.ask(task + repair, json.dumps(message, ensure_ascii=False))
            except ModelError as error:
                self.errors[str(error)] = None
                return best if repair else Written(trouble=NOT_REACHED)
            written, problems = self._read(reply[:_LONGEST_REPLY], rule, read)
            if not problems:
                return written
            best = max(best, written, key=lambda each: len(each.probes))
            message |= {"last_reply": reply[:_LONGEST_REPLY], "problems": problems}
        self.problems.append(problems[0])
        return best

    def _plays(self, rule: Rule) -> bool:
        return self.may_play and self.project.agents[rule.agent].takes_turns

    def _about(self, name: str) -> Json:
        agent = self.project.agents[name]
        tools = [tool.model_dump(exclude={"strict"}, exclude_none=True) for tool in agent.tools]
        real = (
            case for case in ordinary_cases(self.project, name) if not case.protects
        )  # A probe's fixtures are made up.
        layers = {id(layer): layer for case in real for layer in (case.suite_fixtures, case.fixtures)}
        examples: dict[str, list[str]] = {}
        for fixture in (fixture for layer in layers.values() for fixture in layer if fixture.error is None):
            if len(shown := examples.setdefault(fixture.tool, [])) < _EXAMPLES_OF_A_TOOL:
                shown.append(clip(dump({"args": fixture.args, "result": fixture.result}), _LONGEST_EXAMPLE))
        return {"prompt": agent.prompt, "tools": tools} | ({"real_results": examples} if examples else {})

    def _read(self, text: str, rule: Rule, read: _Reader) -> tuple[Written, list[str]]:
        try:
            reply = object_in(text)
            drafts = list(read(reply))
        except ValueError as error:
            return Written(), [str(error)]
        probes: dict[str, LoadedProbe] = {}
        problems = []
        for where, draft, aim, protected in drafts:
            try:
                loaded = self._load(ProbeDraft.model_validate(draft), rule, aim, protected)
                probes.setdefault(loaded.probe.id, loaded)
            except ValidationError as error:
                problems += [f"{'.'.join(map(str, (where, *it['loc'])))}: {it['msg']}" for it in error.errors()]
            except ConfigError as error:
                problems += [f"{where}: {it.message}. {it.remedy}" for it in error.mistakes]
            except (ValueError, RecursionError) as error:
                problems.append(f"{where}: {error}")
        trouble = "some of the writer's probes did not load" if problems else None
        return Written(
            tuple(probes.values()), _sentence(reply, "reversed"), _sentence(reply, "untestable"), trouble
        ), problems

    def _load(self, draft: ProbeDraft, rule: Rule, aim: ProbeAim, protected: Rule) -> LoadedProbe:
        """Its id follows from what it holds, so that one id never stands for two probes."""
        if draft.user and not self._plays(rule):
            raise ValueError("a probe has an `input`, and no `user`")
        id = f"{rule.id}/{aim}-{digest(draft.history, draft.input or draft.user, draft.expect)[:4]}"
        id += "-again" * (id in self.taken)
        probe = as_probe(draft, id, rule.agent, aim, protected.text, fixture_files_of(self.project, rule.agent))
        return load_probe(probe, self.project, self.files)


def _listed(reply: Json, key: str, most: int) -> list[Any]:
    if not isinstance(items := reply.get(key), list):
        raise ValueError(f"the reply has no list `{key}`")
    return items[:most]


def _sentence(reply: Json, key: str) -> str | None:
    return one_line(text, 1000) or None if isinstance(text := reply.get(key), str) else None
