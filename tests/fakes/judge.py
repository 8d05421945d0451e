"""A scripted judge, beside the sample's agent."""

import json
import re

from tests.fakes.repo import sample_agent


def nonce_of(chat):
    found = re.match(r"\[(\w+) begin\]\n", chat.user)
    return found and found[1]


def verdict(chat, score, reason="It answers the question."):
    return json.dumps({"reason": reason, "score": score, "nonce": nonce_of(chat)})


def with_judge(judge):
    """A script that plays the sample's agent for the sample's model, and `judge` for anything else."""
    return lambda chat: sample_agent(chat) if chat.model == "smollm2" and not nonce_of(chat) else judge(chat)


def judged_suite(*checks):
    case = {"id": "judged", "input": "What was the revenue of Globex?", "expect": list(checks)}
    suite = {"agent": "insights", "kind": "sentinel", "family": "quality", "fixtures": ["fixtures/crm.yml"]}
    return json.dumps(suite | {"cases": [case]})
