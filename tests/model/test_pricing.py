import subprocess
import sys
from datetime import UTC, datetime

import genai_prices
import pytest

from gate.core.usage import Price, PriceList, Usage
from gate.model.formats.reply import usage_of
from gate.model.pricing import Pricer

OWN = (Price(model="big", input=10, output=100, cached_input=1), Price(model="small", input=1, output=2))


def reply(model, tokens=1000, *, asked=None, address=None, **usage):
    body = {"model": model, "usage": {"prompt_tokens": tokens, "completion_tokens": tokens and 100, **usage}}
    return usage_of(body, "prompt_tokens", "completion_tokens").of_request(asked or model, address, 1)


def cost(*replies, address=""):
    return Pricer(PriceList(own=OWN, address=address), datetime.now(UTC).date()).usage(sum(replies, Usage())).cost


def listed(model, tokens=1000, provider=None, **usage):
    usage = genai_prices.Usage(input_tokens=tokens, output_tokens=100, **usage)
    return float(genai_prices.calc_price(usage, model, provider_id=provider).total_price)


def test_each_model_in_a_trial_has_its_own_price():
    assert cost(reply("big"), reply("small"), reply("big"), reply("gpt-4o")) == pytest.approx(0.0412 + listed("gpt-4o"))


@pytest.mark.parametrize(
    "other", [reply("unheard-of"), reply("big", 0), reply("deepseek-r1:7b"), reply("", asked=""), Usage(calls=1)]
)
def test_one_call_with_no_price_or_no_tokens_leaves_the_cost_unknown(other):
    assert cost(reply("big"), other) is None


def test_the_model_that_answered_is_the_one_that_is_billed():
    assert cost(reply("gpt-4o-mini", asked="my-deployment")) == pytest.approx(listed("gpt-4o-mini"))
    assert cost(reply("/models/local.gguf", asked="gpt-4o")) is None
    assert cost(reply("/models/local.gguf", asked="small")) == cost(reply(None, asked="small")) == pytest.approx(0.0012)


@pytest.mark.parametrize(
    "model",
    [
        "openai.gpt-oss-120b",
        "us.anthropic.claude-sonnet-4-20250514-v1:0",
        "models/gemini-2.5-flash",
        "anthropic/claude-haiku-4.5",
        "ft:gpt-4o-mini-2024-07-18:acme::a1",
    ],
)
def test_a_name_says_whose_prices_apply_behind_a_gateway(model):
    assert cost(reply(model)) > 0


def test_the_address_says_whose_prices_apply():
    model, address = "llama-3.3-70b-versatile", "https://api.groq.com/openai/v1"
    expected = pytest.approx(listed(model, provider="groq"))
    assert (cost(reply(model), address=address), cost(reply(model, address=address))) == (expected, expected)
    assert cost(reply(model)) is None


@pytest.mark.parametrize(
    ("keys", "usage"),
    [
        (
            ("prompt_tokens", "completion_tokens"),
            {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 800}},
        ),
        (("prompt_tokens", "completion_tokens"), {"prompt_tokens": 1000, "cache_read_input_tokens": 800}),
        (("input_tokens", "output_tokens"), {"input_tokens": 1000, "input_tokens_details": {"cached_tokens": 800}}),
        (("input_tokens", "output_tokens"), {"input_tokens": 200, "cache_read_input_tokens": 800}),
    ],
    ids=["chat", "gateway", "responses", "messages"],
)
def test_cached_input_costs_less_on_every_api(keys, usage):
    own, known = (usage_of({"model": model, "usage": usage | {keys[1]: 100}}, *keys) for model in ("big", "gpt-4o"))
    assert (cost(own), cost(known)) == pytest.approx((0.0128, listed("gpt-4o", cache_read_tokens=800)))


def test_more_cached_tokens_than_tokens_is_no_refund():
    assert cost(reply("big", prompt_tokens_details={"cached_tokens": 10**6})) == pytest.approx(0.011)


def test_only_a_long_request_pays_the_price_of_one():
    model, sizes = "gemini-2.5-pro", (150_000, 150_001, 250_000, 10)
    assert cost(*(reply(model, size) for size in sizes)) == pytest.approx(sum(listed(model, size) for size in sizes))


def test_a_long_run_keeps_one_charge_for_like_calls():
    assert [charge.calls for charge in sum((reply("big", n) for n in range(1, 500)), Usage()).charges] == [499]


def test_the_library_is_not_loaded_until_there_is_something_to_price():
    code = "import sys, gate.cli.main, gate.pipeline.compare; sys.exit('genai_prices' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
