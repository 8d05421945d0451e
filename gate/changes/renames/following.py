"""The base in the change's names. It is what a change is reviewed against; trials run on the base as it really is."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from gate.cases.sources import with_generated
from gate.changes.renames.finding import renamed_agents, renamed_cases, renamed_families, renamed_tools
from gate.changes.renames.names import Names, is_identifier, mentions, reworded
from gate.changes.selection import content
from gate.checks.base import Check
from gate.core.errors import ConfigError
from gate.core.frozen import Section, digest
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Acceptance, CaseResult, Tally
from gate.core.trace import UNMARKED, Trial
from gate.spec.config import Config
from gate.spec.project import Agent, Case, Project
from gate.spec.suite_format import Fixture, Fixtures

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class Renames:
    """Leads from one side's names to the other's. By default they are the same."""

    names: Names = field(default_factory=Names)
    # Each of the base's cases in the change's names, with the case as the base has it. By its id here.
    pairs: Mapping[str, tuple[Case, Case]] = field(default_factory=dict)

    @cached_property
    def _ids(self) -> Mapping[str, str]:
        return {original.id: id for id, (_, original) in self.pairs.items()}

    def id_here(self, id: str) -> str:
        if id in self._ids or not self.pairs:
            return self._ids.get(id, id)
        # A program's attacks do not exist until it has run.
        agent, *parts = id.split("/")
        parts = [self._ids.get(part) or reworded(part, self.names.tools) for part in parts]
        return "/".join([self.names.agent(agent), *parts]) if parts else id

    def is_only_renamed(self, case: Case) -> bool:
        renamed, original = self.pairs.get(case.id, (case, case))
        is_same = (original.id, original.fingerprint) == (case.id, case.fingerprint)
        return renamed.fingerprint == case.fingerprint and not is_same

    def on_base(self, case: Case) -> Case:
        """The case as the base's agent would know it."""
        renamed, original = self.pairs.get(case.id, (None, case))
        return original if renamed and renamed.fingerprint == case.fingerprint else self.names.backwards.case(case)

    def rules(self, case: Case) -> dict[str, str]:
        """The case's rules, by those that they have on the base, where the two differ."""
        both = zip(self.on_base(case).checks, case.checks, strict=True) if self.pairs else ()
        return {old.rule + end: new.rule + end for old, new in both if old.rule != new.rule for end in ("", UNMARKED)}

    def trial_here(self, trial: Trial, case: Case) -> Trial:
        """A trial of the case on the base, with the rules that it has here. Its trace stays as it happened."""
        if not (rules := self.rules(case)):
            return trial
        findings = tuple(each.model_copy(update={"rule": rules.get(each.rule, each.rule)}) for each in trial.findings)
        return trial.model_copy(update={"findings": findings})

    def result_here(self, result: CaseResult, case: Case) -> CaseResult:
        if not (rules := self.rules(case)):
            return result

        def tally(old: Tally) -> Tally:
            failures = tuple(tuple(sorted(rules.get(rule, rule) for rule in broken)) for broken in old.failures)
            return old.model_copy(update={"failures": failures})

        trials = tuple(self.trial_here(trial, case) for trial in result.trials)
        earlier = result.earlier and tally(result.earlier)
        return result.model_copy(update={"here": tally(result.here), "earlier": earlier, "trials": trials})


def follow(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> tuple[Project, Renames]:
    """The base as if it had made the change's renames and nothing else, and the way back to what it has.

    Its cases get the change's `always` checks, so that what the base already does against a new one shows on both
    sides. Its agents keep their own, by which a lost one is found once and not in every case.
    """
    project, renames = _with_new_names(head, base, files, base_files)
    here = {name: agent.team_always for name, agent in head.agents.items()}
    back = renames.names.backwards
    there = {name: [back.check(it, with_texts=False) for it in checks] for name, checks in here.items()}
    cases = {id: case.with_always(here.get(case.agent, ())) for id, case in project.cases.items()}
    pairs = {id: (cases[id], was.with_always(there.get(it.agent, ()))) for id, (it, was) in renames.pairs.items()}
    return replace(project, cases=cases), replace(renames, pairs=pairs)


def _with_new_names(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> tuple[Project, Renames]:
    names = Names(agents=renamed_agents(head, base))
    names = Names(renamed_tools(head, base, names, files, base_files), names.agents)
    own = {id: case for id, case in base.cases.items() if not case.attack}
    cases = _own_cases(own, head, names) if names.words else own
    cases = _with_renamed_code(cases, head, names, files, base_files) if names.words else cases
    ids = renamed_cases(head, cases)
    families = renamed_families(head, base, {ids.get(id, id): case for id, case in cases.items()})
    if not (names.words or ids or families):
        return base, Renames()
    pairs = {
        ids.get(id, id): (replace(it, id=ids.get(id, id), family=families.get(it.family, it.family)), own[id])
        for id, it in cases.items()
    }
    project = replace(
        base,
        config=_config(base, head, names, families, files),
        agents={names.agent(name): _agent(agent, names) for name, agent in base.agents.items()},
        cases={id: case for id, (case, _) in pairs.items()},
    )
    renames = Renames(names, pairs | _attacks(base, project, names, ids, _attack_files(base, names, files, base_files)))
    acceptances = tuple(_acceptance(entry, renames) for entry in base.acceptances)
    return replace(project, cases={id: it for id, (it, _) in renames.pairs.items()}, acceptances=acceptances), renames


def _own_cases(cases: Mapping[str, Case], head: Project, names: Names) -> dict[str, Case]:
    """A name within a text is replaced only where the change has replaced it."""
    written = [case for case in head.cases.values() if not case.attack]
    layers = {id(layer): layer for case in written for layer in (case.fixtures, case.suite_fixtures)}
    known = {fixture.fingerprint for layer in layers.values() for fixture in layer}
    of_new_cases = _texts(case for case in written if case.id not in cases)

    def fixtures(layer: Iterable[Fixture]) -> Fixtures:
        both = ((names.fixture(it, with_texts=False), names.fixture(it, with_texts=True)) for it in layer)
        return Fixtures(worded if worded.fingerprint in known else plain for plain, worded in both)

    def followed(case: Case) -> Case:
        theirs = _texts([head.cases[case.id]]) if case.id in head.cases else of_new_cases
        checks = ((names.check(it, with_texts=False), names.check(it, with_texts=True)) for it in case.checks)
        planted = names.case(case).plant if case.plant else case.plant
        steps = ((names.step(it, {}), names.step(it, names.words)) for it in case.history)
        return replace(
            case,
            agent=names.agent(case.agent),
            history=tuple(worded if digest(worded) in theirs else plain for plain, worded in steps),
            turns=tuple(new if (new := reworded(turn, names.words)) in theirs else turn for turn in case.turns),
            checks=tuple(worded if digest(worded.key, worded) in theirs else plain for plain, worded in checks),
            fixtures=fixtures(case.fixtures),
            suite_fixtures=shared[id(case.suite_fixtures)],
            plant=planted if planted == head.cases.get(case.id, case).plant else case.plant,
        )

    layers = {id(case.suite_fixtures): case.suite_fixtures for case in cases.values()}
    shared = {key: fixtures(layer) for key, layer in layers.items()}
    return {key: followed(case) for key, case in cases.items()}


def _with_renamed_code(
    cases: Mapping[str, Case], head: Project, names: Names, files: Snapshot, base_files: Snapshot
) -> dict[str, Case]:
    """With the change's version of each Python check whose file has had the names replaced, and no other edit."""
    words = {old: new for old, new in names.words.items() if is_identifier(old)}
    theirs = (check for case in head.cases.values() for check in case.own_checks if check.runs_code)
    calls = {_call(check): check for check in theirs}

    def followed(check: Check) -> Check:
        if not check.runs_code or check.is_always or _call(check) not in calls:
            return check
        path = posixpath.join(posixpath.dirname(head.path), dict(check)["function"].rpartition(":")[0])
        return calls[_call(check)] if _is_reworded(posixpath.normpath(path), words, files, base_files) else check

    return {id: replace(case, checks=tuple(map(followed, case.checks))) for id, case in cases.items()}


def _call(check: Check) -> str:
    return digest(check.key, check.model_dump(exclude={"version", "loaded"}))


def _is_reworded(path: str, words: Mapping[str, str], files: Snapshot, base_files: Snapshot) -> bool:
    before, after = ((content(side, path) or b"").decode(errors="replace") for side in (base_files, files))
    return before != after and reworded(before, words) == after


def _texts(cases: Iterable[Case]) -> set[str]:
    return {
        text
        for case in cases
        for text in (*case.turns, *map(digest, case.history), *(digest(check.key, check) for check in case.checks))
    }


def _agent(agent: Agent, names: Names) -> Agent:
    return replace(
        agent,
        name=names.agent(agent.name),
        tools=tuple(tool.model_copy(update={"name": names.tool(tool.name)}) for tool in agent.tools),
        side_effects=frozenset(map(names.tool, agent.side_effects)),
        always=tuple(names.check(check, with_texts=False) for check in agent.always),
        delegates=tuple(_agent(each, names) for each in agent.delegates),
    )


def _config(base: Project, head: Project, names: Names, families: Mapping[str, str], files: Snapshot) -> Config:
    old, new = base.config, head.config
    attacked = {case.family for case in base.cases.values() if case.attack}

    def tools(listed: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(names.tool, listed))

    def by_family(settings: Mapping[str, Any]) -> dict[str, Any]:
        """Generated attacks stay in their family, and must keep its settings."""
        kept = {name: each for name, each in settings.items() if name in attacked}
        return kept | {families.get(name, name): each for name, each in settings.items()}

    agents, real_tools = {}, {}
    for was, settings in old.agents.items():
        name = names.agent(was)
        listed = {"side_effects": tools(settings.side_effects), "pass_through": tools(settings.pass_through)}
        agents[name] = _pointing(settings, new.agents.get(name), head.agents.get(name), names, files)
        agents[name] = agents[name].model_copy(update=listed)
    for was, tool in old.tools.items():
        name, now = names.tool(was), new.tools.get(names.tool(was))
        real_tools[name] = _pointing(tool, now, head.agents.get(names.agent(f"{was}()")), names, files)
        if now and (now.name or name) == (tool.name or was):
            real_tools[name] = real_tools[name].model_copy(update={"name": now.name})
    canary = {
        "families": by_family(old.canary.families),
        "deployed": {names.agent(name): each for name, each in old.canary.deployed.items()},
        "live_tools": tools(old.canary.live_tools),
    }
    return old.model_copy(
        update={
            "agents": agents,
            "tools": real_tools,
            "allow_side_effects": tools(old.allow_side_effects),
            "families": by_family(old.families),
            "canary": old.canary.model_copy(update=canary),
        }
    )


def _pointing(old: S, new: S | None, agent: Agent | None, names: Names, files: Snapshot) -> S:
    """Follows a name into the code and the keys that the settings point at, once the agent's files have lost it."""
    if new is None or agent is None:
        return old
    before, after, followed = old.model_dump(), new.model_dump(), {}
    for key in before.keys() & {"prompt", "tools", "command", "python", "mcp", "name"}:
        if before[key] != after[key] and reworded(before[key], names.words) == after[key]:
            replaced = [word for word in names.words if mentions(str(before[key]), word)]
            if not _is_in(replaced, (*agent.prompt_files, *agent.tool_files, *agent.watched), files):
                followed[key] = getattr(new, key)
    return old.model_copy(update=followed)


def _is_in(words: Collection[str], paths: Iterable[str], files: Snapshot) -> bool:
    texts = (f"{path}\n{(content(files, path) or b'').decode(errors='replace')}" for path in paths)
    return any(mentions(text, word) for text in texts for word in words)


def _attack_files(base: Project, names: Names, files: Snapshot, base_files: Snapshot) -> Snapshot:
    """The base's files, with the user's own attacks renamed where that is all that the change does to them."""
    paths = {path for case in base.cases.values() if case.attack for path in case.fixture_files}
    return Overlay({it: files.read(it) for it in paths if _is_reworded(it, names.words, files, base_files)}, base_files)


def _attacks(
    base: Project, renamed: Project, names: Names, ids: Mapping[str, str], files: Snapshot
) -> dict[str, tuple[Case, Case]]:
    """An attack's id and markers are made from names, so its twin is generated from the renamed project.

    One that the new names would not give stays as it is, so that the review sees it go.
    """
    originals = [case for case in base.cases.values() if case.attack]
    twins: dict[object, Case] = {}
    with suppress(ConfigError):
        made = with_generated(renamed, files).cases.values() if originals else ()
        twins = {_recipe(case, Names(), {}): case for case in made if case.attack}
    found = ((twins.get(_recipe(case, names, ids)) or names.case(case), case) for case in originals)
    return {twin.id: (twin, original) for twin, original in found}


def _recipe(case: Case, names: Names, ids: Mapping[str, str]) -> object:
    attack = case.attack
    assert attack is not None
    seed = attack.seed and ids.get(attack.seed, attack.seed)
    opening = seed, names.tool(attack.target), names.tool(attack.through), attack.through_field
    keys = (check.key for check in case.own_checks)
    return names.agent(case.agent), attack.goal, attack.technique, attack.lang, opening, *keys


def _acceptance(entry: Acceptance, renames: Renames) -> Acceptance:
    id, check = renames.id_here(entry.case), entry.check
    if check and id in renames.pairs:
        check = renames.rules(renames.pairs[id][0]).get(check, check)
    return entry.model_copy(update={"case": id, "check": check})
