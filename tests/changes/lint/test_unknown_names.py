import pytest


@pytest.mark.parametrize(
    ("prompt", "severity"),
    [
        ("Give look the `client` argument.", "error"),
        ('Call look(customer="A", client="B").', "error"),
        ("Llama a look con el parámetro `client`.", "error"),
        ("Set the `client` argument.", "warning"),
        ("Use the get_client tool.", "warning"),
    ],
)
def test_a_name_that_no_tool_has_is_reported_when_it_is_new(project, prompt, severity):
    head = project.prompt(f"Help.\n{prompt}")
    (found,) = head.lint(project)
    assert found.startswith(f"prompt.md:2: {severity}: The prompt names the ")
    assert head.prompt(f"{prompt} Be brief.").lint(head) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Give look the `customer` argument.",
        "After look, quote `net_total` and set mode=brief.",
        "look has no `client` argument.",
        'Call look(customer="region=EU, tier=1").',
        "After look, write print(end=1).",
    ],
)
def test_other_code_is_no_fault(project, prompt):
    assert project.prompt(prompt).lint() == []


@pytest.mark.parametrize(
    "schema", [{}, {"properties": {"a": {}}, "additionalProperties": True}, {"properties": {"a": {"type": "object"}}}]
)
def test_a_tool_that_takes_unlisted_names_may_have_it(project, schema):
    assert project.tools(look={"parameters": schema}).prompt("Give look the `client` argument.").lint() == []
