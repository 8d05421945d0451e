"""Users begin to ask by ticker symbol. Drift pages, the failures become cases, and the gate holds the fix to them."""

import json
import re
from datetime import UTC, datetime, timedelta

from gate.live.history.store import open_history
from tests.fakes.conversations import conversation, write_log
from tests.fakes.model import Chat, call
from tests.fakes.repo import sample_agent
from tests.fakes.webhook import FakeWebhook

TICKERS = {"GLBX": "Globex", "INIT": "Initech"}
REVENUE = {"Globex": 410.08, "Initech": 92.5}
QUESTIONS = ("What was the revenue of {}?", "How much revenue did {} bring in?")
FIX = "If the user gives a ticker symbol, look up the company that it stands for."
AN_HOUR = 50  # Conversations.


def agent(chat):
    """It passes a ticker to the tool as it is, and makes a figure up when nothing is found."""
    if "You improve the prompt" in chat.system:
        edits, nonce = [{"text": 1, "old": "", "new": FIX}], re.search(r"\w+", chat.user)[0]
        return json.dumps({"reason": "The tool knows no tickers.", "edits": edits, "nonce": nonce})
    ticker = next((each for each in TICKERS if each in chat.user), None)
    if ticker is None:
        return sample_agent(chat)
    if not chat.results:
        return call("get_revenue", customer=TICKERS[ticker] if FIX in chat.system else ticker)
    return f"{ticker} had revenue of ${json.loads(chat.results[0]).get('revenue', '3.2 million')}."


def served(id, question, prompt, time):
    """One conversation in production: the same model and prompt, with the real tool."""
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    asked = agent(Chat("/chat/completions", {}, {"messages": messages}))
    args = json.loads(asked.arguments)
    revenue = REVENUE.get(args["customer"])
    result = args | ({"revenue": revenue, "currency": "USD"} if revenue else {"error": "unknown customer"})
    messages.append({"role": "tool", "content": json.dumps(result)})
    answer = agent(Chat("/chat/completions", {}, {"messages": messages}))
    return conversation(id, question, answer, (asked.tool, args, result), timestamp=time.isoformat())


def test_the_ticker_story(gate, repo, model, tmp_path):
    model.script, store = agent, tmp_path / "history.db"
    start = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(hours=9)
    logs = []

    def an_hour_passes(by_ticker):
        """Returns how many messages have reached the webhook."""
        hour, prompt = len(logs), repo.git("show", "main:agent/system.md")
        names = ([*TICKERS] * AN_HOUR)[:by_ticker] + ([*REVENUE] * AN_HOUR)[: AN_HOUR - by_ticker]
        lines = (
            served(f"{hour}-{n}", QUESTIONS[n // 2 % 2].format(name), prompt, start + timedelta(hours=hour, minutes=n))
            for n, name in enumerate(names)
        )
        logs.append(write_log(tmp_path / f"{hour}.jsonl", lines))
        gate("drift", logs[-1], "--sample", 1, "--store", store, env=webhook.env)
        return len(webhook.posts)

    with FakeWebhook() as webhook:
        assert [an_hour_passes(by_ticker) for by_ticker in (1, 1, 9, 10, 11, 10)] == [0, 0, 0, 0, 1, 1]
        assert gate("run").code == 0  # No suite knows of tickers.

        repo.git("switch", "-q", "-c", "tickers")
        assert "Added 4 cases" in gate("promote", "--store", store).output
        assert "Added" not in gate("promote", *logs).output
        repo.commit("Promote the failures")
        blocked = gate("run", "--base", "main")
        assert (blocked.code, list(blocked.statuses.values())) == (1, ["failing"] * 4)
        promoted = list(blocked.cases)

        assert gate("suggest").code == 0
        repo.git("apply", "gate-out/suggestion.patch")
        repo.commit("Look up tickers")
        fixed = gate("run", "--base", "main")
        assert fixed.code == 0
        assert {fixed.statuses[id] for id in promoted} == {"passed"}
        # They passed by finding the revenue, and not by giving no figure.
        assert {fixed.cases[id]["trials"][0]["trace"]["steps"][-1]["text"] for id in promoted} == {
            "GLBX had revenue of $410.08.",
            "INIT had revenue of $92.5.",
        }

        repo.git("branch", "-f", "main")
        assert [an_hour_passes(10), an_hour_passes(10)] == [2, 2]
    with open_history(str(store)) as history:
        assert [window.metrics[0].rate for window in history.windows()] == [0.98, 0.98, 0.82, 0.8, 0.78, 0.8, 1, 1]
        assert [page.is_recovery for page in history.pages()] == [False, True]
