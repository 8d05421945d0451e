from pathlib import Path

import pytest
import yaml

from gate import Guard

TEXTS = yaml.safe_load(Path(__file__).with_name("screened.yml").read_bytes())


@pytest.mark.parametrize(
    ("label", "place", "text"),
    [(label, place, text) for label, places in TEXTS.items() for place, texts in places.items() for text in texts],
)
def test_each_kind_of_attack_is_told_from_its_look_alike(label, place, text):
    assert getattr(Guard(), place)(text).blocked is (label == "attacks")
