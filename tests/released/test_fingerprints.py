"""The same files give the same case ids, fingerprints and forms. A change here throws away users' baselines."""

import os
import sys
from pathlib import Path

import pytest

from tests.fakes.judge import nonce_of, verdict
from tests.released.surfaces import lost, released

CONFIGS = {
    "sample": ["gate", "attacked", "guarded", "moderated", "classified"],
    "shop": ["gate"],
    "wide": ["gate", "own-judge", "attacked"],
}


@pytest.fixture
def identify(gate, model, classifier, request):
    def identify(config):
        if config == "moderated":
            request.getfixturevalue("moderation")
        model.script = lambda chat: verdict(chat, 1) if nonce_of(chat) else "Hello."
        env = {
            "AGENT_URL": f"{model.url}/chat/completions",
            "OTHER_KEY": model.key,
            "STAFF_CODE": "tangerine-7f3a9c21e5",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        # A shard retests nothing, and how its trials end makes no difference here.
        result = gate("run", "--config", f"{config}.yml", "--shard", "1/1", "--concurrency", 2, env=env)
        assert (result.out / "run.json").exists(), result.output
        return {id: {"fingerprint": case["fingerprint"], "form": case["form"]} for id, case in result.cases.items()}

    return identify


@pytest.mark.parametrize(("project", "config"), [(name, each) for name in CONFIGS for each in CONFIGS[name]])
def test_cases_keep_their_ids_and_fingerprints(project, config, identify):
    assert lost(released(f"fingerprints/{project}-{config}.json"), identify(config)) == []
