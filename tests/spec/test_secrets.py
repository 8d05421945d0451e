import pytest


@pytest.mark.parametrize(
    "setting",
    [
        "guard: {secrets: [HOUSE]}",
        "guard: {moderation: {api_key_env: HOUSE}}",
        "canary: {deployed: {insights: {url: 'http://127.0.0.1/ask', headers: {X-House: '${HOUSE}'}}}}",
        "tools: {lookup: {mcp: [server], env: {DB_PASSWORD: '${HOUSE}'}}}",
    ],
)
def test_a_variable_that_an_unused_setting_names_is_redacted(gate, repo, model, setting):
    repo.append("gate.yml", f"{setting}\n")
    model.script = lambda chat: "It is plumtreegarden."
    result = gate("run", "--case", "globex-revenue", env={"HOUSE": "plumtreegarden"})
    assert "It is [redacted]." in result.comment
    assert [path.name for path in result.out.iterdir() if "plumtreegarden" in path.read_text()] == []
