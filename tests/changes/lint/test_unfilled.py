import pytest


@pytest.mark.parametrize("syntax", ["{{ shop }}", "{shop}", "${shop}", "{{#if vip}}", "{{> rules}}", "{{ .Shop }}"])
def test_syntax_that_reaches_the_model_is_a_warning(project, syntax):
    after = project.prompt(f"Help.\nServe {syntax} well.")
    assert after.lint(project)[0].startswith(f"prompt.md:2: warning: The model gets `{syntax}` as it is written.")
    assert after.lint(after) == []


@pytest.mark.parametrize(
    "text",
    ['Reply {"a": {"b": 1}}', "See /orders/{id}", "Keep {% raw %}{{ slot }}{% endraw %}", r"Write \frac{ab}{cd}"],
)
def test_other_braces_are_not(project, text):
    assert project.prompt(text).lint() == []
