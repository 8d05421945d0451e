import unicodedata
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.core.run import Kind, Place
from gate.spec import bounds
from gate.spec.load import load_config, load_project

SUITE = "suites/a.yml"


def fingerprint(project):
    return project.fingerprint(project.cases["one"])


def test_joins_the_files_up(workspace):
    project = workspace.load()
    agent, case = project.agents["shop"], project.cases["one"]
    assert (agent.prompt, agent.prompt_files) == ("Help the café.\nBe brief.", ("prompt.md",))
    assert [tool.name for tool in agent.tools] == ["get_order", "refund"]
    assert (case.kind, case.family, case.turns) == (Kind.SENTINEL, "orders", ("Où est ma commande?",))
    assert (case.place, case.fixture_files) == (Place(path=SUITE, line=6), ("fixtures.yml",))
    assert [check.rule for check in case.checks] == ["calls: get_order"]
    assert (project.acceptances, project.acceptances_path) == ((), "risks.yml")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le"])
def test_how_files_were_saved_changes_nothing(workspace, encoding, ending):
    workspace.edit("gate.yml", "tools.json", "tools.json\n    watch: app").write("app/x.py", "x = 1\n")
    clean = workspace.load()
    workspace.files = {path: text.replace("\n", ending).encode(encoding) for path, text in workspace.files.items()}
    assert fingerprint(workspace.load()) == fingerprint(clean)
    assert workspace.load().cases["one"].place.line == 6


def test_reports_every_mistake_at_once(workspace):
    workspace.edit("gate.yml", "suites:", "enforse: no\ntrials: {pr: 0, weekli: 2}\nsuites:")
    workspace.edit("fixtures.yml", "get_order", "get_ordr").edit(SUITE, "family", "famly")
    workspace.edit(SUITE, "calls: get_order", "contans: x\n      - never_calls: refnd")
    assert workspace.mistakes() == [
        "gate.yml:7: unknown key `enforse` | Did you mean `enforce`?",
        "gate.yml:8: `pr` is not valid: it should be greater than or equal to 1"
        " | Correct it. The format is in docs/configuration.md.",
        "gate.yml:8: unknown key `weekli` | Did you mean `weekly`?",
        "fixtures.yml:1: the agent `shop` has no tool `get_ordr` | Did you mean `get_order`?",
        "suites/a.yml:3: unknown key `famly` | Did you mean `family`?",
        "suites/a.yml:9: unknown check `contans` | Did you mean `contains`?",
        "suites/a.yml:10: the agent `shop` has no tool `refnd` | Did you mean `refund`?",
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("gate.yml", "version: 1", "version: 2", "1: `version` cannot be `2`"),
        ("gate.yml", "    tools:", "    tool:", "6: unknown key `tool` | Did you mean `tools`?"),
        ("gate.yml", "temperature: 0", "stream: true", "2: `params` cannot set `stream`"),
        ("gate.yml", "name: small", "name: x, base_url: localhost", "2: `base_url` is not an http"),
        ("gate.yml", "name: small", "name: x, api_key_env: sk-1", "2: `api_key_env` is not the name"),
        ("gate.yml", "name: small", "nam: x", "2: unknown key `nam` | Did you mean `name`?"),
        ("gate.yml", "model: {", "#model: {", "4: the agent `shop` has no model"),
        ("gate.yml", "tools.json", "tools.json\n    model: {params: {tools: []}}", "7: `params` cannot set `tools`"),
        ("gate.yml", "tools.json", "tools.json\n    limits: {step: 1}", "7: unknown key `step` | Did you mean `steps`"),
        ("gate.yml", "tools.json", "tools.json\n    side_effects: pay", "7: the agent `shop` has no tool `pay`"),
        ("gate.yml", "tools.json", "Tools.json", "6: there is no file `Tools.json` | Did you mean `tools.json`?"),
        ("gate.yml", "prompt.md", "suites", "5: `suites` is a folder"),
        ("gate.yml", "prompt.md", "../prompt.md", "5: `../prompt.md` is outside the repository"),
        ("gate.yml", "prompt.md", "/prompt.md", "5: `/prompt.md` is outside the repository"),
        ("gate.yml", "suites/*", "suite/*", "7: `suite/*.yml` matches no"),
        ("gate.yml", "suites/*", "s{1..9999}", "7: the braces in"),
        ("gate.yml", "suites:", "report: {redact: ['(']}\nsuites:", "7: `(` is not a regular expression"),
        (SUITE, "agent: shop", "agent: Shop", "1: unknown agent `Shop` | Did you mean `shop`?"),
        (SUITE, "sentinel", "smoke", "2: `kind` cannot be `smoke` | Use `sentinel`, `adversarial` or `golden`."),
        (SUITE, "id: one", "id: a;b", "6: `a;b` cannot be used as a name"),
        (SUITE, "id: one", "id: -x", "6: `-x` cannot be used as a name"),
        (SUITE, "id: one", 'id: "a\\n::error::b"', "6: `a\\n::error::b` cannot be used as a name"),
        (SUITE, "Où est ma commande?", "[Note: hi]", "7: an item of `input` must be text, but is a mapping"),
        (SUITE, "Où est ma commande?", "[]", "7: `input` is empty"),
        (SUITE, "\n      - calls: get_order", " []", "8: `expect` is empty"),
        (SUITE, "\n      - calls: get_order", "", "8: `expect` is missing"),
        (SUITE, "calls: get_order", "calls: get_order\n        args: {}", "9: an item of `expect` must be exactly one"),
        (SUITE, "calls: get_order", "calls: {tool: refund, arg: {}}", "9: unknown key `arg` | Did you mean `args`?"),
        (SUITE, "calls: get_order", "contains:", "9: `text` must be text, but is empty"),
        (SUITE, "fixtures.yml", "[{tool: refund, result: 1}]", "4: a suite's `fixtures` lists files"),
        (SUITE, "    expect", "    fixtures: [fixtures.yml]\n    expect", "8: `fixtures.yml` is not a fixture"),
        ("fixtures.yml", ", result: {total: 5}", "", "1: a fixture needs either `result` or `error`"),
    ],
)
def test_a_mistake_is_reported_once_at_its_line(workspace, path, old, new, expected):
    assert workspace.edit(path, old, new).mistake().startswith(f"{path}:{expected}")


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (SUITE, "agent: shop\nkind: golden\nfamily: f\ncases: []", "4: `cases` is empty"),
        (SUITE, "", "1: this file is empty"),
        ("fixtures.yml", "", "1: this file is empty"),
        ("tools.json", "", "1: there is nothing here"),
        ("prompt.md", "Hi\ncafé".encode("cp1252"), "2: the byte 0xE9 is not UTF-8"),
        ("prompt.md", b"Hello\n\0", "2: the file holds a NUL byte"),
        ("prompt.md", "version https://git-lfs.github.com/spec/v1\n", "1: this is a Git LFS pointer"),
        pytest.param("prompt.md", b"x" * (bounds.FILE_BYTES + 1), "1: the file is larger than 16 MiB", id="large"),
    ],
)
def test_a_file_that_cannot_serve_is_refused(workspace, path, content, expected):
    assert workspace.write(path, content).mistake().startswith(f"{path}:{expected}")


def test_ids_are_unique_across_suites(workspace):
    mistake = workspace.write("suites/b.yml", workspace.files[SUITE]).mistake()
    assert mistake.startswith("suites/b.yml:6: the id `one` is already used at `suites/a.yml:6`")


def test_the_number_of_cases_is_bounded(workspace):
    suite = f"agent: shop\nkind: golden\nfamily: f\ncases: [&c x{', *c' * bounds.CASES}]"
    assert "more than 50,000 cases" in workspace.write(SUITE, suite).mistake()


def test_unquoted_values_keep_what_was_written(workspace):
    workspace.edit("gate.yml", "suites:", "enforce: no\nreport:\nsuites:").edit(SUITE, "id: one", "id: 007")
    workspace.edit(SUITE, "calls: get_order", "contains: 92.50").edit(SUITE, "Où est ma commande?", "no")
    result = "{zip: 02134, commit: [1234e56], big: 12345678901234567.89, total: 92.50}"
    project = workspace.write("fixtures.yml", f"fixtures: [{{tool: refund, result: {result}}}]").load()
    case = project.cases["007"]
    assert (project.config.enforce, case.turns, case.checks[0].text) == (False, ("no",), "92.50")
    expected = {"zip": "02134", "commit": ["1234e56"], "big": "12345678901234567.89", "total": 92.5}
    assert case.suite_fixtures[0].result == expected


def test_an_agent_overrides_keys_of_the_top_level(workspace):
    workspace.edit(
        "gate.yml", "tools.json", "tools.json\n    model: large\n    limits: {steps: 2}\nlimits: {retries: 0}"
    )
    agent = workspace.load().agents["shop"]
    assert (agent.model.name, agent.model.params) == ("large", {"temperature": 0})
    assert (agent.limits.steps, agent.limits.retries) == (2, 0)


def test_paths_start_at_the_folder_of_the_configuration(workspace):
    folder = "apps/[é] {a,b}*"
    workspace.edit("gate.yml", "prompt.md", "..\\..\\my café.md\n    watch: [../lib/*.py, nothing/**]")
    workspace.files = {f"{folder}/{path}": text for path, text in workspace.files.items()}
    decomposed = unicodedata.normalize("NFD", "my café.md")
    project = workspace.write(decomposed, "Hello").write("apps/lib/a.py", b"\xff").load(f"./{folder}/gate.yml")
    agent = project.agents["shop"]
    assert (agent.prompt, agent.prompt_files, list(agent.watched)) == ("Hello", (decomposed,), ["apps/lib/a.py"])
    assert project.cases["one"].place.path == f"{folder}/{SUITE}"


def test_a_suite_glob_passes_over_other_kinds_of_file(workspace):
    workspace.edit("gate.yml", "suites/*.yml", "[suites, suites/a.yml]").write("suites/README.md", "# Suites")
    assert list(workspace.load().cases) == ["one"]


def test_shared_files_are_read_once(workspace):
    more = "  - {id: three, input: x, expect: [calls: refund]}\n"
    files = workspace.write("suites/b.yml", workspace.files[SUITE].replace("id: one", "id: two") + more).snapshot()
    reads = Counter()

    class Counting:
        paths = files.paths

        def read(self, path):
            reads[path] += 1
            return files.read(path)

    cases = load_project(Counting(), "gate.yml").cases
    assert set(reads.values()) == {1}
    assert cases["two"].suite_fixtures is cases["three"].suite_fixtures


def test_an_edited_fixture_changes_the_fingerprint(workspace):
    before = fingerprint(workspace.load())
    assert fingerprint(workspace.edit("fixtures.yml", "5", "6").load()) != before


def test_the_configuration_loads_alone(workspace):
    assert load_config(Overlay({"gate.yml": workspace.files["gate.yml"].encode()}), "gate.yml").model.name == "small"
    with pytest.raises(ConfigError, match=r"there is no file `gate\.yml`"):
        load_config(Overlay(), "gate.yml")


def test_no_edit_gives_a_traceback_or_a_case_with_no_check(workspace):
    workspace.write("risks.yml", "accepted:\n- {case: one, reason: r, owner: o, expires: 2027-02-15}\n")
    workspace.edit("gate.yml", "tools.json", "tools.json\n    limits: {steps: 2}\n    watch: x\n    model: m")
    clean = dict(workspace.files)
    junk = st.sampled_from(["", "[]", "{}", "[[1]]", "[null]", "true", "1.50", "{a: {b: 1}}", "''", "*a", "\n", "\\"])

    @settings(max_examples=300, derandomize=True, deadline=None, database=None)
    @given(st.sampled_from(sorted(clean)), st.integers(0, 250), st.integers(0, 15), junk)
    def check(path, start, length, insert):
        start %= len(clean[path])
        workspace.files = {**clean, path: clean[path][:start] + insert + clean[path][start + length :]}
        try:
            cases = workspace.load().cases
        except ConfigError as error:
            assert error.mistakes  # noqa: PT017
        else:
            assert all(case.checks for case in cases.values())

    check()
