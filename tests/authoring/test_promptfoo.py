import json
from textwrap import dedent

import pytest

from gate.authoring.promptfoo.importing import import_promptfoo
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project
from gate.spec.readers.files import Files

CONFIG = "evals/promptfooconfig.yaml"
ASKS = "prompts: ['Answer: {{q}}']\nproviders: [openai:small]\n"
HELLO = "{type: icontains, value: hello}"


def imported(config, **others):
    """The result, and the project that it makes."""
    texts = {CONFIG: config} | {f"evals/{name.replace('_', '.')}": text for name, text in others.items()}
    files = {path: dedent(text).encode() for path, text in texts.items()}
    result = import_promptfoo(Files(Overlay(files), "gate.yml"), CONFIG, "shop")
    if not (result.suite and result.prompt):
        return result, None
    agent = {"prompt": result.prompt, "variables": result.variables, "tools": result.tools}
    settings = {"version": 1, "model": result.model, "judge": "big", "agents": {"shop": agent}, "suites": "s.yml"}
    files |= {"gate.yml": json.dumps(settings).encode(), "s.yml": result.suite.encode()}
    return result, load_project(Overlay(files), "gate.yml")


def test_a_whole_configuration_becomes_a_project():
    config = """\
        prompts: [file://chat.json]
        providers:
          - id: openai:chat:small
            config: {temperature: 0.50, tools: file://tools.yaml}
        defaultTest:
          vars: {shop: Acme}
          assert: [{$ref: '#/shared/polite'}]
        shared:
          polite: {type: llm-rubric, value: 'Speaks for {{shop}}', threshold: 0.90}
        tests:
          - vars: {q: [Hi, Ho]}
            assert:
              - {type: assert-set, assert: [{type: latency, threshold: 1500}]}
              - {type: javascript, value: output.length > 2}
          - file://*.csv
          - file://more.jsonl
        """
    result, project = imported(
        config,
        chat_json='[{"role": "system", "content": "Help at {{shop}}."}, {"role": "user", "content": "{{q}}"}]',
        tools_yaml="[{type: function, function: {name: refund}}]",
        tests_csv="q,__expected\nfile://long.txt,similar: Hello\n",
        more_jsonl='{"vars": {"q": "Bye"}}\n{"vars": {"q": "No"}, "threshold": 0.5}\n',
        long_txt="A letter\n",
    )
    agent, cases = project.agents["shop"], list(project.cases.values())
    assert (agent.prompt, agent.prompt_files, agent.tool_files) == (
        "Help at Acme.",
        ("evals/chat.json",),
        ("evals/tools.yaml",),
    )
    assert result.model == {"name": "small", "params": {"temperature": 0.5}}
    assert [case.turns for case in cases] == [("Hi",), ("Ho",), ("A letter",), ("Bye",)]
    assert [check.subject() for check in cases[0].checks] == ["Speaks for Acme (at least 0.9)", "1.5"]
    assert (result.cases, result.assertions, result.needs_judge) == (4, 2, True)
    assert [(it.what, it.path, it.line) for it in result.left_out] == [
        ("assertion", CONFIG, 14),
        ("assertion", "evals/tests.csv", 2),
        ("test", "evals/more.jsonl", 2),
    ]


def test_a_prompt_that_holds_the_question_is_not_copied():
    tests = f"tests: [{{vars: {{q: Hi, answer: hello}}, assert: [{HELLO}]}}]"
    result, project = imported(f"prompts: [p.txt]\nproviders: [openai:small]\n{tests}", p_txt="Be kind.\n{{q}}")
    assert project.agents["shop"].prompt == "Be kind.\n(the q in the user's message)"
    assert [case.turns for case in project.cases.values()] == [("Hi",)]
    assert not result.left_out


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("openai:responses:big", {"name": "big", "api": "responses"}),
        ("anthropic:messages:big", {"name": "big", "api": "messages"}),
        ("bedrock:us.big-v1:0", {"name": "us.big-v1:0", "api": "converse"}),
        (
            "{id: 'google:big', config: {temperature: 0, apiKey: secret}}",
            {"name": "big", "api": "gemini", "params": {"generationConfig": {"temperature": 0}}},
        ),
        ("file://provider.py", None),
        ("openai:image:big", None),
    ],
)
def test_the_provider_gives_the_model(provider, model):
    assert imported(f"providers:\n- {provider}")[0].model == model


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (f"{ASKS}tests: file://make.py:tests", "is code, which is not run"),
        (f"{ASKS}tests: https://example.com/sheet", "is not in the repository"),
        (f"{ASKS}tests: gone.csv", "there is no file"),
        (f"{ASKS}tests: [{{vars: {{q: Hi}}}}]", "it has no assertion"),
        (f"{ASKS}tests: [{{vars: {{q: Hi}}, assert: [{{type: equals, value: a, weight: 0}}]}}]", "the weight 0"),
        (f"{ASKS}tests: [{{vars: {{q: Hi}}, assert: [{{type: equals, value: a, transform: x}}]}}]", "`transform`"),
        (f"{ASKS}defaultTest: {{options: {{transform: x}}}}\ntests: [{{assert: [{HELLO}]}}]", "`options.transform`"),
        ("prompts: ['{% if q %}A{% endif %}']\ntests: [{vars: {q: a}}, {vars: {q: b}}]", "template logic on `q`"),
        ("prompts: [A, B]\ntests: [{}]", "only the first is used"),
        ("", "it has no `tests`"),
        ("redteam: {plugins: [pii]}", "`redteam` is not imported"),
        ("tests: [", "YAML"),
    ],
)
def test_what_is_not_carried_over_is_listed(config, words):
    result, _ = imported(config)
    assert result.suite is None
    assert words in result.left_out[0].reason
