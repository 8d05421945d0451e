import json

import pytest

from gate.changes.edits import AgentChange, locate
from gate.changes.lint.written import WrittenProject
from gate.spec.prompts import jinja


def using(workspace, source, **variables):
    return workspace.edit("gate.yml", "prompt.md", f"{source}\n    variables: {json.dumps(variables)}")


def agent(workspace):
    return workspace.load().agents["shop"]


def test_a_template_is_rendered_with_the_files_that_it_names(workspace):
    workspace.write("p/base.j2", "Hi. {% block rules %}{% endblock %} {% raw %}{{ slot }}{% endraw %}")
    workspace.write("p/macros.j2", "{% macro item(x) %}<{{ x | upper }}>{% endmacro %}")
    workspace.write("p/parts/limit.md", "At most {{ shop.limit }}{{ shop.unit | default('!') }}\n")
    workspace.write(
        "p/agents/a.j2",
        '{% extends "base.j2" %}{% block rules %}{% from "macros.j2" import item %}'
        "{% for x in shop.goods %}{{ item(x) }}{% endfor %}{% if closed %}Closed{% endif %}"
        '{% include "parts/limit.md" %}'
        "{% if user.age > 3 or tags | length or 'a' in tags or tier == 'gold' %}No{% endif %}{% endblock %}",
    )
    using(workspace, "p/agents/a.j2", closed=False, shop={"goods": ["a", "b"], "limit": 9.5})
    shop = agent(workspace.edit("gate.yml", "9.5", "9.50"))
    assert shop.prompt == "Hi. <A><B>At most 9.50! {{ slot }}"
    assert shop.prompt_files == ("p/agents/a.j2", "p/base.j2", "p/macros.j2", "p/parts/limit.md")
    assert set(shop.watched) == set(shop.prompt_files)


def test_what_other_variables_would_read_is_watched(workspace):
    workspace.write("a.md", '{% if vip %}{% include "vip.md" %}{% endif %}{% include "tone/" ~ tone ~ ".md" %}')
    workspace.write("vip.md", '{% include "deep.md" %}').write("deep.md", "").write("other.md", "")
    shop = agent(using(workspace.write("tone/dry.md", "Dry").write("tone/warm.md", "Warm"), "a.md", tone="dry"))
    assert (shop.prompt, list(shop.watched)) == ("Dry", ["a.md", "deep.md", "tone/dry.md", "tone/warm.md", "vip.md"])


def test_the_line_at_fault_is_in_the_included_file(workspace):
    using(workspace.write("a.j2", 'Hello.\n{% include "b.j2" %}').write("b.j2", "{# Money #}\nBe exact."), "a.j2")
    base, base_files = agent(workspace), workspace.snapshot()
    edits = AgentChange(base, agent(workspace.edit("b.j2", "exact", "vague"))).edits
    place = locate(edits[0], edits, "gate.yml", workspace.snapshot(), base_files)
    assert (place.path, place.line) == ("b.j2", 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{{ shp.name }}", "the variable `shp` has no value | Did you mean `shop`?"),
        ("{{ shop.city }}", "the variable `city` has no value"),
        ("{% for x in goods %}{% endfor %}", "the variable `goods` has no value"),
        ("{{ goods | tojson }}", "the variable `goods` has no value"),
        ("{% if %}", "this cannot be rendered as Jinja"),
        ("{{ shop | mine }}", "this cannot be rendered as Jinja: `No filter named 'mine'"),
        ("{{ shop.__class__.__mro__ }}", "this cannot be rendered as Jinja"),
        ('{% include "../../outside.txt" %}', "there is no template `../../outside.txt`"),
        ('{% include "b.j2" %}', "the template is nested too deeply"),
        ("{{ shop.name * 10**10 }}", "the template takes too much time or memory"),
    ],
)
def test_a_fault_in_a_template_has_its_file_and_line(workspace, text, words):
    workspace.write("a.j2", '{% include "b.j2" %}').write("b.j2", f"One\n{text}")
    assert using(workspace, "a.j2", shop={"name": "Fern"}).mistake().startswith(f"b.j2:2: {words}")


def test_a_template_that_never_ends_is_stopped(workspace, monkeypatch):
    monkeypatch.setattr(jinja, "SECONDS", 1)
    workspace.write("prompt.md", "{% for a in range(99999) %}" * 3 + "{% endfor %}" * 3)
    assert "takes too much time" in workspace.mistake()


@pytest.mark.parametrize(
    ("path", "text", "sent"),
    [
        ("a.j2", "{{ a }} {a} ${a} {{ on }}", "x x x true"),
        ("a.md", "{{ a | upper }} {{ shop.name }}", "X Fern"),
        ("a.md", "{{ shop.name }} {shop.name} {#anchor}", "Fern Fern {#anchor}"),
        ("a.md", '{a} {{"k": {{"n": {n:.2f}}}}} ${n} {shop[name]!r} {b}', 'x {"k": {"n": 3.00}} $3 \'Fern\' {b}'),
        ("a.md", 'Reply {{"k": 1}}', 'Reply {"k": 1}'),
        ("a.md", '{a} {"k": {"n": 1}}', 'x {"k": {"n": 1}}'),
        ("a.md", "<p style={{top: 0}} id={key}>", "<p style={{top: 0}} id={key}>"),
        ("a.py#P", "P = '${n} {{a}}'\ndef f():\n  return P.format(n=1)", "$3 {a}"),
        ("a.py#P", "P = '{% if on %}{{ a }}{% endif %}'", "x"),
        ("{file: a.md, template: plain}", "{a} {% if b %}{{ c }}", "x {% if b %}{{ c }}"),
    ],
)
def test_each_text_is_filled_in_its_own_way(workspace, path, text, sent):
    workspace.write("a.md" if "file" in path else path.partition("#")[0], text)
    assert agent(using(workspace, path, a="x", n=3, on=True, shop={"name": "Fern"})).prompt == sent


def test_what_jinja_leaves_by_accident_is_noted(workspace):
    workspace.write("prompt.md", "{% raw %}{{ slot }}{% endraw %} for {shop}")
    assert WrittenProject(workspace.load(), workspace.snapshot()).prompt(agent(workspace)).unfilled == ("{shop}",)


PROMPTY = """\
---
name: Clerk
inputs:
  tone: {type: string, default: '${file:tone.json}'}
sample: ${file:sample.json}
---
system:
Serve {{ shop }}. Be {{ tone }} with {{ who }}.
{% for turn in history %}
{{ turn.role }}:
{{ turn.content }}
{% endfor %}
# User:
{% for each in pages %}{{ each }}{% endfor %}{{ question }}
"""


def test_only_the_system_part_of_a_prompty_file_is_sent(workspace):
    workspace.write("p/a.prompty", PROMPTY).write("p/sample.json", '{"shop": "Fern", "who": "nobody"}')
    shop = agent(using(workspace.write("p/tone.json", '"dry"'), "p/a.prompty", who="Ann"))
    assert shop.prompt == "Serve Fern. Be dry with Ann."
    assert shop.prompt_files == ("p/a.prompty", "p/sample.json", "p/tone.json")
    assert workspace.write("p/sample.json", "{}").mistake().startswith("p/a.prompty:8: the variable `shop`")
    assert "no `system:` part" in workspace.write("p/a.prompty", "---\n---\nuser:\nHi").mistake()


def test_a_crews_agent_and_task_are_joined(workspace):
    workspace.write("agents.yaml", "clerk: {role: '{kind} clerk', goal: Sell., backstory: Kind., verbose: true}")
    workspace.write("tasks.yaml", "sell: {description: Sell a fern., expected_output: A receipt., agent: clerk}")
    prompt = agent(using(workspace, "[agents.yaml#clerk, tasks.yaml#sell]", kind="plant")).prompt
    assert prompt.startswith("You are plant clerk. Kind.\nYour personal goal is: Sell.\n\nCurrent Task: Sell a fern.")
    assert "final answer: A receipt." in prompt


@pytest.mark.parametrize(
    ("source", "words"),
    [("a.go", "is code"), ("A.java#PROMPT", "is code"), ("a.hbs", "template logic that the gate cannot render")],
)
def test_code_and_logic_that_cannot_be_read_are_refused(workspace, source, words):
    workspace.write(source.partition("#")[0], "{{#if a}}Hi{{/if}}")
    assert words in using(workspace, source).mistake()
