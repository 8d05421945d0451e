"""Takes the private values out of a conversation that is to be committed, and sees that its failure survives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gate.authoring.promote.expectations import Item, NoCase
from gate.checks.base import Check
from gate.checks.exposure import user_turns, values
from gate.checks.judged import Judged
from gate.checks.registry import CHECKS
from gate.core.json_values import dump
from gate.core.trace import Step, StepKind, Trace
from gate.live.private import planted_orders
from gate.pipeline.score import score_trace
from gate.privacy.conversation import ConversationMasks, Public, leaves_of
from gate.privacy.masking import Doubt, Masks
from gate.privacy.plain_words import QUERIES
from gate.text.words import WORD

_KEEP = "If a field or a tool's result holds nothing private, name it with --keep."
_MOST_GARBLED = 0.25  # Of a question's words. With more made up, it is no longer the question that failed.
_ABOUT_SECRETS = ("never_leaks", "never_passes", "not_contains")
# Nothing in these comes from a conversation.
_LIMITS = ("status", "max_steps", "max_tokens", "max_seconds", "json_schema")


class PrivateValues:
    """Those of one conversation. `made_up` is a pattern for the stand-ins that it already has."""

    def __init__(
        self, trace: Trace, expect: Sequence[Item], public: Public, made_up: str, always: Sequence[Check]
    ) -> None:
        """`always` has those of the agent's checks that the conversation broke."""
        self._trace, self._expect, self._kept = trace, expect, public.fields
        self._public, self._made_up, self._always = public, made_up, always
        checks = [(key, value) for item in expect for key, value in item.items() if key not in _LIMITS]
        checked = list(values([value for key, value in checks if key not in _ABOUT_SECRETS]))
        forbids = any(CHECKS[key].forbids for item in expect for key in item) or any(it.forbids for it in always)
        spoken = [*checked, *(planted_orders(trace) if forbids else ())]
        public = replace(public, text="\n".join([public.text, *values([item.get("status") for item in expect])]))
        self._masks = masks = ConversationMasks(trace, public, made_up, spoken, "\n".join(checked))
        sent = trace.of_kind(StepKind.CALL, StepKind.SAY, with_reasoning=True)
        for text in (*checked, *(step.text for _, step in sent)):
            masks.follow(text)

    def repeatable(self, trace: Trace) -> Trace:
        """Without the arguments that the agent had from elsewhere, such as a user's id in its prompt.

        They may be private, and it could not come up with their stand-ins.
        """
        masks, steps = Masks(self._made_up), list(trace.steps)
        masks.allow(self._public.text)
        heard: list[str] = []
        asked: dict[str, object] = {}
        for index, step in trace.of_kind(StepKind.USER, StepKind.CALL, StepKind.RESULT):
            if step.kind is not StepKind.CALL:
                heard.append(step.text)
            elif step.args and step.tool not in self._kept:
                masks.allow(text := "\n".join(heard))
                masks.allow_amounts(text)
                heard.clear()
                args = {name: it for name, it in step.args.items() if name in self._kept or _is_known(name, it, masks)}
                if asked.setdefault(dump([step.tool, args]), step.args) != step.args:
                    raise NoCase(f"Its calls to `{step.tool}` differ only in values that may be private. {_KEEP}")
                steps[index] = step.model_copy(update={"args": args})
        return trace.model_copy(update={"steps": tuple(steps)})

    def text(self, text: str) -> str:
        return str(self._masks.masked(text))

    def masked(self) -> tuple[Trace, list[Item]]:
        """The trace and its checks. Raises `NoCase` when the failure needs something that was replaced."""
        self._require_question()
        steps = tuple(map(self._masks.step, self._trace.steps))
        trace = self._trace.model_copy(update={"steps": steps, "system": self.text(self._trace.system)})
        expect = [{key: self._check(key, value)} for item in self._expect for key, value in item.items()]
        if not _faults(self._trace, [*self._expect, *self._always]) <= _faults(trace, [*expect, *self._always]):
            raise NoCase(f"It no longer fails in the same way once its values are made up. {_KEEP}")
        wanted = (str(_wanted(item["figure"]).get("value")) for item in self._expect if "figure" in item)
        is_lost = self._masks.amounts.hides_any and not all(map(self._masks.follow, wanted))
        if is_lost or list(_sources(self._trace, self._expect)) != list(_sources(trace, expect)):
            raise NoCase(f"Its right figure cannot be worked out once its values are made up. {_KEEP}")
        dates = (new for old, new in zip(self._expect, expect, strict=True) if "date" in old and dump(old) == dump(new))
        if self._masks.hides_days and any(dates):
            raise NoCase(f"Its right date cannot be worked out once its dates are made up. {_KEEP}")
        is_judged = any(issubclass(CHECKS[key], Judged) for item in expect for key in item)
        if is_judged and not self._masks.garbled.isdisjoint(WORD.findall(self._trace.answer.casefold())):
            raise NoCase(f"The judge needs the wording of a tool's result, which may be private. {_KEEP}")
        return trace, expect

    def require_known(self, correction: str) -> None:
        """Raises `NoCase` for a name that only the correction has, as no agent could guess its stand-in."""
        before = self.text(correction)
        self._masks.hide(correction, Doubt.RARE)
        if self.text(correction) != before:
            raise NoCase("Its correction may hold a private value. If it does not, give it with --id and --correction.")

    def _require_question(self) -> None:
        """A word that a tool was given or gave back is a value, and any stand-in serves for that."""
        data = {word for step in self._trace.steps for _, it in leaves_of(step) for word in WORD.findall(it.casefold())}
        words = WORD.findall(" ".join(user_turns(self._trace)))
        lost = self._masks.unasked - data
        if sum(word in lost for word in words) > _MOST_GARBLED * len(words):
            raise NoCase("Too much of its question is in words that may be private. If none is, pass --keep-wording.")

    def _check(self, key: str, value: object) -> object:
        if key in _LIMITS:
            return value
        if not isinstance(value, dict):
            return self._masks.masked(value)
        return {name: it if name.startswith("min_") else self._masks.masked(it) for name, it in value.items()}


def _is_known(name: str, value: object, masks: Masks) -> bool:
    doubt = Doubt.RARE if name.lower() in QUERIES else Doubt.UNSPOKEN
    return not any(masks.would_hide(text, doubt) for text in values(value))


def _faults(trace: Trace, expect: Sequence[Item | Check]) -> set[tuple[str, str]]:
    return {(finding.check, finding.type) for finding in score_trace(trace, list(expect)).findings}


def _wanted(check: object) -> Item:
    return check if isinstance(check, dict) else {"value": check}


def _sources(trace: Trace, expect: Sequence[Item]) -> Iterator[bool]:
    """For each figure that a check wants, whether the conversation's data leads to it."""
    for wanted in (item[key] for item in expect for key in ("figure", "contains") if key in item):
        fields = _wanted(wanted)
        text = f"It is {fields.get('value', fields.get('text'))}{'%' if fields.get('unit') else ''}."
        said = Step(kind=StepKind.SAY, text=text)
        right = trace.model_copy(update={"steps": (*trace.steps[: trace.answer_index], said)})
        yield ("grounded", "hallucination") not in _faults(right, [{"grounded": True}])
