"""Every released key, value and check is still in the schemas, with its types and its default."""

import json

import pytest

from tests.released.surfaces import keys, lost, released


@pytest.mark.parametrize("name", ["gate", "suite", "fixtures", "acceptances", "attacks"])
def test_a_schema_accepts_what_it_accepted(name, gate):
    old, new = released(f"keys/{name}.json"), keys(json.loads(gate("schema", name).output))
    for path, described in old.items():
        if needed := set(new.get(path, {}).get("required", ())) - set(described.pop("required", ())):
            pytest.fail(f"{path} now requires {sorted(needed)}")
    assert lost(old, new) == []
