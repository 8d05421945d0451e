import pytest

TOP = "model: {name: small, params: {temperature: 0}}"
GATEWAY = "model: {name: small, params: {seed: 1}, api_key_env: OURS, base_url: 'https://models.example.com/v1'}"


@pytest.mark.parametrize(
    ("api", "inherited"),
    [
        ("responses", ("OURS", "https://models.example.com/v1", {"seed": 1})),
        ("messages", ("ANTHROPIC_API_KEY", None, {})),
        ("gemini", ("GEMINI_API_KEY", None, {})),
    ],
)
def test_an_agent_inherits_a_key_only_from_its_own_provider(workspace, api, inherited):
    workspace.edit("gate.yml", TOP, GATEWAY).edit("gate.yml", "    tools:", f"    model: {{api: {api}}}\n    tools:")
    model = workspace.load().agents["shop"].model
    assert (model.name, model.api_key_env, model.base_url, model.params) == ("small", *inherited)


@pytest.mark.parametrize(
    ("api", "params", "left"),
    [
        ("chat", "{max_completion_tokens: 9, stop: x, seed: 1}", {"seed": 1}),
        ("messages", "{max_tokens: 9, stop_sequences: [x], top_k: 1}", {"top_k": 1}),
        ("converse", "{inferenceConfig: {maxTokens: 9, topP: 1}, toolConfig: {}}", {"inferenceConfig": {"topP": 1}}),
        (
            "gemini",
            "{generationConfig: {maxOutputTokens: 9, responseSchema: {}, topK: 1}}",
            {"generationConfig": {"topK": 1}},
        ),
    ],
)
def test_the_judge_does_not_inherit_what_shapes_the_agents_reply(workspace, api, params, left):
    workspace.edit("gate.yml", TOP, f"model: {{name: small, api: {api}, params: {params}}}")
    assert workspace.load().config.judging_model.params == left
