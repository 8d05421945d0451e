import re
import time
import uuid

import httpx
import pytest

from gate.live.alerts.delivery import DeliveryError, deliver
from gate.live.alerts.webhook import Webhook, slack_message
from gate.live.history.store import open_history
from gate.live.pager import Pager, step
from gate.live.window import Failure
from tests.fakes.records.windows import failed_trial, window
from tests.fakes.webhook import FakeWebhook

REPORT = "https://ci.example/report.html"


def page(**fields):
    return step(Pager(), window(1, "B", **{"report": REPORT} | fields), 1)[1][0]


def test_a_page_in_slack():
    sent = page(notes=("Agent insights differs.",))
    assert slack_message(sent)["text"].splitlines() == [
        ":rotating_light: *Canary (gate.yml): a under threshold for one window*",
        "a: 8/10 passed (80%); threshold 90%",
        f"Incident {sent.incident.id}, since 2026-01-05 00:30 UTC.",
        "Agent insights differs.",
        "```",
        "case/a",
        "1  user   What was the revenue?",
        "2  agent  It was $5 million.",
        "          ^ Not that figure. [figure: 5]",
        "```",
        f"<{REPORT}#case-case%2Fa|Open the failing trace>",
    ]


def test_a_models_text_cannot_mention_or_link():
    said = "``` <!channel> <@U1> @here <https://evil.example|click> www.evil.example a@evil.example &lt;"
    text = slack_message(page(failures=(Failure(id="<!here>", trial=failed_trial(said)),), report=None))["text"]
    assert text.count("```") == 2
    assert not re.search(r"[<>]|@\w|://|evil\.example", text)
    assert "&amp;lt;" in text


def test_an_outage_is_tried_again_at_once(webhook):
    statuses, pauses = [503, 429, 200], []
    webhook.answer, webhook.headers = lambda body: statuses.pop(0), {"Retry-After": "9999"}
    Webhook(webhook.url, sleep=pauses.append).send(page())
    assert (len(webhook.posts), pauses) == (1, [20, 20])


@pytest.mark.parametrize(
    ("status", "tries", "message"),
    [(500, 3, "answered 500"), (404, 1, "Check the address"), (302, 1, "not followed"), (None, 1, "no answer")],
)
def test_a_failure_is_explained_without_the_address(webhook, status, tries, message):
    webhook.answer, webhook.reply = lambda body: status, webhook.url
    with pytest.raises(DeliveryError, match=message) as caught:
        Webhook(webhook.url, sleep=lambda seconds: None).send(page())
    assert len(webhook.paths) == tries
    assert not re.search(r"secret|127\.0", str(caught.value))


def test_a_receiver_that_has_stopped_is_not_reached():
    with FakeWebhook() as gone:
        pass
    with pytest.raises(DeliveryError, match="was not reached"):
        Webhook(gone.url, sleep=lambda seconds: None).send(page())


@pytest.mark.parametrize(
    "address", ["hooks.example/secret", "ftp://x/secret", "http://", "http://x:port/", "http://x:99999"]
)
def test_a_wrong_address_is_named_before_anything_is_sent(address):
    assert Webhook(address).problem == "GATE_ALERT_WEBHOOK is not an http or https address."


@pytest.mark.parametrize(
    ("given", "format", "path"),
    [("/api/v2/alerts", "", "/api/v2/alerts"), ("/am/", "alertmanager", "/am/api/v2/alerts")],
)
def test_alertmanager_is_chosen_by_address_or_by_setting(webhook, given, format, path):
    Webhook(webhook.origin + given, format).send(page())
    assert (webhook.paths, webhook.posts[0][0]["labels"]["alertname"]) == ([path], "GatePassRateLow")


def test_a_real_alertmanager_fires_until_the_recovery(alertmanager, tmp_path):
    config, channel = f"{uuid.uuid4().hex}.yml", Webhook(f"{alertmanager}/api/v2/alerts")

    def after(number, marks):
        history.record(window(number, marks, config=config, report=REPORT), windows=1)
        assert [each.problem for each in deliver(history, [channel], config)] == [None]
        return firing()

    def firing():
        return httpx.get(channel.address, params={"filter": f'config="{config}"'}).json()

    with open_history(str(tmp_path / "h.db")) as history:
        [alert] = after(1, "B")
        assert alert["generatorURL"] == f"{REPORT}#case-case%2Fa"
        assert "It was $5 million." in alert["annotations"]["excerpt"]
        time.sleep(1.2)  # Past its `resolve_timeout`.
        assert after(2, "B") == [alert]
        # As after a restart, it no longer has the alert.
        [sent] = history.pages()
        closed = sent.incident.model_copy(update={"closed": sent.incident.opened})
        channel.send(sent.model_copy(update={"incident": closed}))
        assert firing() == []
        assert [each["labels"] for each in after(3, "B")] == [alert["labels"]]
        assert after(4, "G") == []
