"""Any mix of edits selects exactly the cases that those edits can affect, however the files are saved."""

from hypothesis import given
from hypothesis import strategies as st

from gate.changes.selection import select
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project
from tests.properties.seeded import SEEDED

AGENTS, KINDS = ("a", "b"), ("sentinel", "adversarial", "golden")
FILES = {"gate.yml": "version: 1\nmodel: {name: small}\nsuites: suites/*.yml\nagents:\n", "README.md": "Hello\n"}
# Each edit's file, old text and new text, with the cases that it must select.
EDITS = [("README.md", "Hello", "Bye", set())]
for agent in AGENTS:
    FILES["gate.yml"] += (
        f"  {agent}: {{prompt: {agent}.md, tools: {agent}.yml, watch: {agent}/*.txt, limits: {{steps: 5}}}}\n"
    )
    FILES |= {f"{agent}.md": "Help.\nBe brief.\n", f"{agent}.yml": "- {name: look, description: Looks}\n"}
    FILES[f"{agent}/notes.txt"] = "One\n"
    on_a_pr = {f"{agent}-{kind}-{number}" for kind in KINDS[:2] for number in (1, 2)}
    EDITS += [
        (f"{agent}.md", "brief", "long", on_a_pr),
        (f"{agent}.yml", "Looks", "Finds", on_a_pr),
        (f"{agent}.yml", "}\n", "}  # A comment.\n", set()),
        (f"{agent}/notes.txt", "One", "Two", on_a_pr),
        ("gate.yml", f"{agent}/*.txt, limits: {{steps: 5", f"{agent}/*.txt, limits: {{steps: 6", on_a_pr),
        (
            "gate.yml",
            "name: small",
            "name: large",
            {f"{a}-{kind}-{n}" for a in AGENTS for kind in KINDS[:2] for n in (1, 2)},
        ),
    ]
    for kind in KINDS:
        name = f"{agent}-{kind}"
        suite, fixtures = f"suites/{name}.yml", f"fixtures/{name}.yml"
        cases = "".join(f"  - {{id: {name}-{n}, input: Ask {n}, expect: [contains: Say {n}]}}\n" for n in (1, 2))
        FILES[suite] = f"agent: {agent}\nkind: {kind}\nfamily: all\nfixtures: {fixtures}\ncases:\n{cases}"
        FILES[fixtures] = "- {tool: look, result: Old}\n"
        EDITS += [
            (suite, "Ask 1", "Ask again", {f"{name}-1"}),
            (suite, "Say 2", "Say more", {f"{name}-2"}),
            (suite, "cases:\n", f"cases:\n  - {{id: {name}-3, input: Hi, expect: [contains: Hi]}}\n", {f"{name}-3"}),
            (suite, "family: all\n", "family:   'all'\n\n", set()),
            (fixtures, "Old", "New", {f"{name}-1", f"{name}-2"}),
        ]
BASE = load_project(Overlay({path: text.encode() for path, text in FILES.items()}), "gate.yml")


@SEEDED
@given(
    st.lists(st.sampled_from(EDITS), max_size=4, unique_by=lambda edit: edit[:2]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_edits_select_what_they_can_affect_and_nothing_else(edits, encoding, line_end, renames):
    files = dict(FILES)
    for path, old, new, _ in edits:
        assert old in files[path]
        files[path] = files[path].replace(old, new)
    saved = {
        path.replace("suites/", "suites/new-" if renames else "suites/"): text.replace("\n", line_end).encode(encoding)
        for path, text in files.items()
    }
    selected = {case.id for case in select(load_project(Overlay(saved), "gate.yml"), BASE)}
    assert selected == {id for *_, ids in edits for id in ids}
