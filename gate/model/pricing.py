"""What a run's model calls cost. The prices are the user's, or those that ship in genai-prices; none is fetched."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any

from gate.core.patterns import lazy_re
from gate.core.trace import Trial
from gate.core.usage import Charge, Price, PriceList, Usage
from gate.model.settings import Rates

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

# Some providers charge less at night. One hour for all runs keeps that from looking like a change in the agent.
_HOUR = time(8, tzinfo=UTC)
_BEDROCK_ID = lazy_re(r"([a-z-]+\.){1,2}[a-z][\w.-]*(:\w+)*")  # Such as us.anthropic.claude-sonnet-4-20250514-v1:0.


def price_list(rates: Mapping[str, Rates], env: Mapping[str, str]) -> PriceList:
    own = tuple(Price(model=name, **each.model_dump()) for name, each in rates.items())
    return PriceList(own=own, address=env.get("OPENAI_BASE_URL", "").strip())


@dataclass(frozen=True)
class Pricer:
    prices: PriceList
    day: date
    _listed: dict[tuple[str, str], "ModelPrice | None"] = field(default_factory=dict)

    def trial(self, trial: Trial) -> Trial:
        playing = trial.trace.user_usage and self.usage(trial.trace.user_usage)
        trace = trial.trace.model_copy(update={"usage": self.usage(trial.trace.usage), "user_usage": playing})
        judging = trial.judge_usage and self.usage(trial.judge_usage)
        return trial.model_copy(update={"trace": trace, "judge_usage": judging})

    def usage(self, usage: Usage) -> Usage:
        """With a `cost` in place of its charges, or None for one unless every call has a price."""
        if not usage.charges:
            return usage
        costs = [cost for charge in usage.charges if (cost := self.cost(charge)) is not None]
        is_whole = len(costs) == len(usage.charges) and sum(charge.calls for charge in usage.charges) == usage.calls
        return usage.model_copy(update={"cost": round(sum(costs), 12) if is_whole else None, "charges": ()})

    def charges(self, usage: Usage) -> list[Charge]:
        """Each with its cost, and without its address."""
        return [
            it.model_copy(update={"cost": self.cost(it), "saved": self._saved(it), "address": ""})
            for it in usage.charges
        ]

    def _saved(self, charge: Charge) -> float | None:
        if not (charge.cached_tokens or charge.cache_write_tokens) or (cost := self.cost(charge)) is None:
            return None
        return (self.cost(charge.model_copy(update={"cached_tokens": 0, "cache_write_tokens": 0})) or cost) - cost

    def cost(self, charge: Charge) -> float | None:
        """In US dollars."""
        if not charge.input_tokens:
            return None
        for name in (charge.answered, charge.asked):
            if own := next((price for price in self.prices.own if price.model == name), None):
                return _at_own_price(charge, own)
        key = charge.model, charge.address or self.prices.address
        if key not in self._listed:
            self._listed[key] = _look_up(*key, datetime.combine(self.day, _HOUR)) if charge.model else None
        listed = self._listed[key]
        return None if listed is None else _at_listed_price(charge, listed)


def _at_own_price(charge: Charge, price: Price) -> float:
    fresh = charge.input_tokens - charge.cached_tokens - charge.cache_write_tokens
    parts = (
        (fresh, price.input),
        (charge.cached_tokens, price.cached_input),
        (charge.cache_write_tokens, price.cache_write),
        (charge.output_tokens, price.output),
    )
    return sum(tokens * (price.input if rate is None else rate) for tokens, rate in parts) / 1e6


def _at_listed_price(charge: Charge, price: "ModelPrice") -> float | None:
    import genai_prices

    # One call at a time, since a long request costs more for each token.
    usual = genai_prices.Usage(
        input_tokens=charge.input_tokens / charge.calls,
        cache_read_tokens=charge.cached_tokens / charge.calls,
        cache_write_tokens=charge.cache_write_tokens / charge.calls,
        output_tokens=charge.output_tokens / charge.calls,
    )
    try:
        # The library also lists models with no price, and that is not the same as free.
        return float(price.calc_price(usual)["total_price"]) * charge.calls or None
    except ValueError:
        return None


def _look_up(model: str, address: str, when: datetime) -> "ModelPrice | None":
    """The price at that address. Behind a gateway that the library does not know, the price of the model's maker."""
    import genai_prices

    for name, place in [(model, {"provider_api_url": address}), *_elsewhere(model)]:
        with suppress(LookupError, ValueError):
            usage = genai_prices.Usage(input_tokens=1)
            return genai_prices.calc_price(usage, name, genai_request_timestamp=when, **place).model_price
    return None


def _elsewhere(model: str) -> list[tuple[str, dict[str, Any]]]:
    """The names and the providers that its own name points to."""
    if model.startswith("ft:"):
        return [(model, {"provider_id": "openai"})]
    if _BEDROCK_ID.fullmatch(model):  # Bedrock's OpenAI-style host leaves the version out.
        return [(name, {"provider_id": "aws"}) for name in (model, f"{model}-1:0")]
    if ":" in model:  # A tag, as in `deepseek-r1:7b`, marks a local copy, which its maker does not bill.
        return []
    return [(model.removeprefix("models/"), {}), (model, {"provider_id": "openrouter"})]
